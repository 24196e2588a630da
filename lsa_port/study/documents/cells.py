"""Changes one cell of the matrix that a study was given."""

import math
from numbers import Real

import numpy as np
from scipy import sparse

from lsa_port.errors import LsaError
from lsa_port.matrix.labels import position_of
from lsa_port.study import opening
from lsa_port.study.defaults import NO_DATA
from lsa_port.study.sources import Source
from lsa_port.study.stages import Stages


def edit_cell(stages: Stages, term: str | int, doc: str | int, value: float) -> Stages:
    if (m := stages.source.matrix) is None:
        why = "its counts follow from its texts" if stages.source.has_data else f"it is {NO_DATA}"
        raise LsaError(f"This study has no matrix of its own to edit: {why}.")
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise LsaError(f"A cell holds a number, not {value!r:.80}.")
    row, column = position_of(term, m.terms, "term"), position_of(doc, m.docs, "document")
    if sparse.issparse(m.cells):
        # Taking the old number away first leaves no rounding error.
        one = sparse.csc_array(([1.0], ([row], [column])), m.shape)
        cells = sparse.csc_array(m.cells - one * m[row, column] + one * float(value))
    else:
        cells = np.array(m.cells, np.float64)
        cells[row, column] = value
    edited = opening.start(Source(matrix=m.with_cells(cells, m.recipe)), stages.settings)
    edited.folded = 0 if stages.is_fixed else stages.folded
    return edited
