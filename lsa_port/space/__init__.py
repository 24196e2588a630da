"""The semantic space: fitting it, choosing its size, and comparing things in it."""

from lsa_port.space.association import associate
from lsa_port.space.comparing.coherence import Coherence, coherence
from lsa_port.space.comparing.composition import compose
from lsa_port.space.comparing.essays import score_essays
from lsa_port.space.comparing.layouts import word_layout
from lsa_port.space.comparing.neighborhoods import Neighborhood, neighborhood, sample_words
from lsa_port.space.comparing.pairs import distance, multiple_choice, similarity
from lsa_port.space.comparing.ratings import Agreement, score_ratings
from lsa_port.space.cosines import cosine, match_words
from lsa_port.space.dimcalc import (
    dimcalc_fraction,
    dimcalc_kaiser,
    dimcalc_knee,
    dimcalc_ndocs,
    dimcalc_raw,
    dimcalc_share,
)
from lsa_port.space.fitting import lsa, whole_spectrum
from lsa_port.space.folding import as_textmatrix, fold_in
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.rotation import Rotation, varimax
from lsa_port.space.spectrum import curvature, knee_candidates
from lsa_port.space.summaries import summarize

__all__ = [
    "Agreement",
    "Coherence",
    "LSASpace",
    "Neighborhood",
    "Rotation",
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
    "fold_in",
    "knee_candidates",
    "lsa",
    "match_words",
    "multiple_choice",
    "neighborhood",
    "sample_words",
    "score_essays",
    "score_ratings",
    "similarity",
    "summarize",
    "varimax",
    "whole_spectrum",
    "word_layout",
]
