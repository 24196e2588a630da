"""Every figure, drawn on the Axes that it is given, in colours that suit its background.

A figure takes a finished result; the work that makes the result belongs elsewhere.
"""

from lsa_port.core.keywords import explain_keywords
from lsa_port.plot.clusters import (
    decision_boundaries,
    dendrogram,
    kmeans_round,
    term_axes,
    wcss_curve,
)
from lsa_port.plot.groups import cell_at, group_means, group_shares, row_at, trend_lines
from lsa_port.plot.heat import (
    MAX_HEAT_MAP_SIZE,
    confusion_matrix,
    heat_map,
    similarity_map,
)
from lsa_port.plot.map_points import category_colors
from lsa_port.plot.maps import DocumentMap, Map, document_map, space_map
from lsa_port.plot.neighborhoods import coherence_trace, neighbor_map, word_map
from lsa_port.plot.retrieval import precision_recall, search_by_k
from lsa_port.plot.scores import explanation_map, explanation_steps, score_curve, term_scores
from lsa_port.plot.spectra import move_k, share_kept, spectrum
from lsa_port.plot.style import as_typed, shorten

__all__ = [
    "MAX_HEAT_MAP_SIZE",
    "DocumentMap",
    "Map",
    "as_typed",
    "category_colors",
    "cell_at",
    "coherence_trace",
    "confusion_matrix",
    "decision_boundaries",
    "dendrogram",
    "document_map",
    "explanation_map",
    "explanation_steps",
    "group_means",
    "group_shares",
    "heat_map",
    "kmeans_round",
    "move_k",
    "neighbor_map",
    "precision_recall",
    "row_at",
    "score_curve",
    "search_by_k",
    "share_kept",
    "shorten",
    "similarity_map",
    "space_map",
    "spectrum",
    "term_axes",
    "term_scores",
    "trend_lines",
    "wcss_curve",
    "word_map",
]

explain_keywords(__name__)
