"""A study's dimensions: their number where none was given, and their columns in an export."""

import numpy as np
import pandas as pd

from lsa_port.matrix import TextMatrix
from lsa_port.progress import Progress
from lsa_port.space import LSASpace, dimcalc_share, varimax
from lsa_port.space.spectrum import ACCURACY, least_sum
from lsa_port.text.names import numbered

MOST_BY_DEFAULT = 100
# With less of its sum of squares than this, a document only borrows the direction of others.
_LEAST_KEPT = 0.1
_DOCUMENTS_AT_ONCE = 2**12


def choose_k(space: LSASpace, weighted: TextMatrix) -> int:
    """R's share rule, raised until no document is lost, and at most `MOST_BY_DEFAULT`.

    ``space`` has that many dimensions, or all that there are. Nothing more is computed.
    """
    most = min(space.k, MOST_BY_DEFAULT)
    k = min(max(_by_share(space), 2), most)
    if k == most:
        return k
    s, dk, lengths = space.sk[:most], space.dk.to_numpy(), weighted.lengths
    with_terms, will_do = np.flatnonzero(lengths), np.ones(most, bool)
    for some in np.split(
        with_terms, range(_DOCUMENTS_AT_ONCE, len(with_terms), _DOCUMENTS_AT_ONCE)
    ):
        parts = dk[some, :most] * s / lengths[some, None]
        will_do &= np.square(parts).cumsum(axis=1).min(axis=0) >= _LEAST_KEPT
    # Of equal values none comes first, so a cut between them would keep an arbitrary mixture.
    will_do[:-1] &= -np.diff(s) > ACCURACY * s[0]
    will_do[-1] = True
    return k + int(will_do[k - 1 :].argmax())


def _by_share(space: LSASpace) -> int:
    """The values that were not computed count as the least that they can sum to."""
    assert space.norm is not None
    known = space.spectrum
    return dimcalc_share()(np.append(known, least_sum(known, space.norm) - known.sum()))


def coordinates_of(space: LSASpace, what: str, rotated: bool, progress: Progress) -> pd.DataFrame:
    """Those of the "terms" or the "documents", headed dim1, ... or, if rotated, topic1, ..."""
    if rotated:
        rotation = varimax(space, progress=progress)
        table = rotation.terms if what == "terms" else rotation.docs
    else:
        table = space.term_coordinates() if what == "terms" else space.doc_coordinates()
    return table.set_axis(numbered("topic" if rotated else "dim", space.k), axis=1)
