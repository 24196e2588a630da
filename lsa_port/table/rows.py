"""What a row is: two pandas objects are matched by their indexes, or refused."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, list_items
from lsa_port.table.headings import fold_text


def match_rows(given: pd.Index, wanted: pd.Index, what: str) -> np.ndarray:
    """For each of the ``wanted`` rows, its position among those that were ``given``.

    Equal indexes match row by row, even where a label repeats. Otherwise each wanted label must be
    given exactly once, and other rows are passed over. ``what`` names the given object in a
    refusal, as in "the labels".
    """
    if given.equals(wanted):
        return np.arange(len(wanted))
    advice = f"Give {what} the same index, or pass a list to match by position."
    given, wanted = _make_comparable(given, wanted)
    is_wanted = given.isin(wanted)
    found = given[is_wanted]
    for index in (found, wanted):
        if not index.is_unique:
            repeated = index[index.duplicated()].unique()
            raise LsaError(
                f"Cannot match {what} to the rows by index, since {list_items(repeated)} stands "
                f"for several rows. {advice}"
            )
    positions = found.get_indexer(wanted)
    if (positions < 0).any():
        missing = wanted[positions < 0]
        raise LsaError(f"The index of {what} has no entry for {list_items(missing)}. {advice}")
    return np.flatnonzero(is_wanted)[positions]


def is_among(index: pd.Index, other: pd.Index) -> np.ndarray:
    """A mask of the labels of ``index`` that ``other`` has too, as `match_rows` compares them."""
    index, other = _make_comparable(index, other)
    return index.isin(other)


def _make_comparable(first: pd.Index, second: pd.Index) -> tuple[pd.Index, pd.Index]:
    """Two indexes whose labels match only where they are equal.

    Left to itself, pandas reads a text as a date, and finds a number within an interval.
    """
    is_plain = first.nlevels == second.nlevels == 1 and not isinstance(first, pd.IntervalIndex)
    if is_plain and first.dtype == second.dtype and not first.hasnans:
        return first, second
    return _as_objects(first), _as_objects(second)


def _as_objects(index: pd.Index) -> pd.Index:
    labels = np.array(index.to_flat_index().astype(object))
    # Each type of index has a missing value of its own, and these are all one label.
    labels[pd.isna(labels)] = np.nan
    return pd.Index(labels, dtype=object, tupleize_cols=False)


# GATHERED from lsa_port.table.repeats: What a repeat is: the same text again, apart from letter
# case, spacing and Unicode form.
#
# A blank text repeats nothing. Texts may lie on disk, so each is read once and only its digest
# kept.


_DIGEST_BYTES = 16


def group_repeats(texts: Iterable[str]) -> np.ndarray:
    """A number for each text, which its repeats share. They count from 0, by first appearance."""
    digests = np.fromiter(map(_digest, texts), f"S{_DIGEST_BYTES}")
    groups = np.unique(digests, return_inverse=True)[1]
    blanks = np.flatnonzero(digests == _digest(""))
    groups[blanks] = -1 - blanks
    return pd.factorize(groups)[0]


def is_repeat(texts: Iterable[str]) -> np.ndarray:
    """A mask of the texts that repeat an earlier one."""
    return pd.Index(group_repeats(texts)).duplicated()


def _digest(text: str) -> bytes:
    return blake2b(
        fold_text(text).encode(errors="surrogatepass"), digest_size=_DIGEST_BYTES
    ).digest()
