"""The semantic space: fitting it, choosing its size, and comparing things in it."""

from lsa_port.space.association import associate
from lsa_port.space.comparing import Coherence, coherence, score_essays, similarity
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

__all__ = [
    "Coherence",
    "LSASpace",
    "Rotation",
    "as_textmatrix",
    "associate",
    "coherence",
    "cosine",
    "curvature",
    "dimcalc_fraction",
    "dimcalc_kaiser",
    "dimcalc_knee",
    "dimcalc_ndocs",
    "dimcalc_raw",
    "dimcalc_share",
    "fold_in",
    "knee_candidates",
    "lsa",
    "match_words",
    "score_essays",
    "similarity",
    "varimax",
    "whole_spectrum",
]
