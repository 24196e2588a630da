"""Maps of points, which stay readable and quick to redraw at any size and any zoom."""

from lsa_port.plot.maps.coloring import category_colors
from lsa_port.plot.maps.documents import DocumentMap, document_map
from lsa_port.plot.maps.space import Map, space_map

__all__ = ["DocumentMap", "Map", "category_colors", "document_map", "space_map"]
