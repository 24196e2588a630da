"""Figures. Each is drawn on the Axes that it is given, in colours that suit its background."""

from lsa_port.plot.maps import space_map
from lsa_port.plot.spectra import share_kept, spectrum

__all__ = ["share_kept", "space_map", "spectrum"]
