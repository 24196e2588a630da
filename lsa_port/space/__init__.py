"""The semantic space: fitting it, choosing its size, and comparing things in it."""

from lsa_port.space.comparing import (
    Agreement,
    distance,
    multiple_choice,
    score_essays,
    score_ratings,
    similarity,
)
from lsa_port.space.cosines import associate, cosine, match_words
from lsa_port.space.dimensions import (
    curvature,
    dimcalc_fraction,
    dimcalc_kaiser,
    dimcalc_knee,
    dimcalc_ndocs,
    dimcalc_raw,
    dimcalc_share,
    knee_candidates,
)
from lsa_port.space.discourse import Coherence, coherence, summarize
from lsa_port.space.fitting import as_textmatrix, fold_in, lsa, whole_spectrum
from lsa_port.space.lsa_space import LSASpace, as_space
from lsa_port.space.neighborhoods import (
    Neighborhood,
    analogy,
    compose,
    neighborhood,
    neighbors,
    sample_words,
    word_layout,
)
from lsa_port.space.retrieval import (
    RankingEvaluation,
    SearchEvaluation,
    evaluate_ranking,
    evaluate_search,
)
from lsa_port.space.rotation import Rotation, varimax

__all__ = [
    "Agreement",
    "Coherence",
    "LSASpace",
    "Neighborhood",
    "RankingEvaluation",
    "Rotation",
    "SearchEvaluation",
    "analogy",
    "as_space",
    "as_textmatrix",
    "associate",
    "coherence",
    "compose",
    "cosine",
    "curvature",
    "dimcalc_fraction",
    "dimcalc_kaiser",
    "dimcalc_knee",
    "dimcalc_ndocs",
    "dimcalc_raw",
    "dimcalc_share",
    "distance",
    "evaluate_ranking",
    "evaluate_search",
    "fold_in",
    "knee_candidates",
    "lsa",
    "match_words",
    "multiple_choice",
    "neighborhood",
    "neighbors",
    "sample_words",
    "score_essays",
    "score_ratings",
    "similarity",
    "summarize",
    "varimax",
    "whole_spectrum",
    "word_layout",
]
