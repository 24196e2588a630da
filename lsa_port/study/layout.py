"""A study's map. It is made from the space alone, so it can bear out the themes or fail to."""

import numpy as np

from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress
from lsa_port.learn.clustering import rows_in_space
from lsa_port.learn.layout import lay_out
from lsa_port.linalg import unit_rows
from lsa_port.space import LSASpace


def lay_out_documents(space: LSASpace, is_fitted: np.ndarray, progress: Progress) -> np.ndarray:
    """Documents × 2, by their directions in the space. One outside the space gets NaN."""
    if space.docs.empty:
        raise LsaError("This is a space of words alone, without documents.", setting="contents")
    directions = unit_rows(rows_in_space(space.doc_coordinates(), space))
    return lay_out(directions, is_fitted, progress)
