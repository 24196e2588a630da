"""What a row is: two pandas objects are matched by their indexes, or refused."""

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, listed


def match_rows(given: pd.Index, wanted: pd.Index, what: str) -> np.ndarray:
    """For each of the ``wanted`` rows, its position among those that were ``given``.

    Equal indexes match row by row, even where a label repeats. Otherwise each wanted label must be
    given exactly once, and other rows are passed over. ``what`` names the given object in a
    refusal, as in "the labels".
    """
    if given.equals(wanted):
        return np.arange(len(wanted))
    advice = f"Give {what} the same index, or pass a list to match by position."
    is_wanted = given.isin(wanted)
    found = given[is_wanted]
    for index in (found, wanted):
        if not index.is_unique:
            repeated = index[index.duplicated()].unique()
            raise LsaError(
                f"Cannot match {what} to the rows by index, since {listed(repeated)} stands for "
                f"several rows. {advice}"
            )
    positions = found.get_indexer(wanted)
    if (positions < 0).any():
        missing = wanted[positions < 0]
        raise LsaError(f"The index of {what} has no entry for {listed(missing)}. {advice}")
    return np.flatnonzero(is_wanted)[positions]
