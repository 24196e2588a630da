"""Which rows are the same: those with one label in their indexes, and those that repeat a text.

A document has a *name*, which is text and never repeats. If it came in a pandas object, it also has
a label in the *row index*, which may be anything and may repeat. Two pandas objects are matched by
these, or refused.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, list_items
from lsa_port.table.headings import fold_text

_DIGEST_BYTES = 16


def match_rows(
    given: pd.Index, wanted: pd.Index, what: str, *, partial: bool = False
) -> np.ndarray:
    """For each of the ``wanted`` rows, its position among those that were ``given``.

    Equal indexes match row by row, even where a label repeats. Otherwise each wanted label must be
    given exactly once, and other rows are passed over. If ``given`` may be ``partial``, a row that
    it lacks has the position -1. ``what`` names the given object in a refusal, as in "the labels".
    """
    if given.equals(wanted):
        return np.arange(len(wanted))
    advice = f"Give {what} the same index, or pass a list to match by position."
    given, wanted = _make_comparable(given, wanted)
    is_wanted, is_given = given.isin(wanted), wanted.isin(given)
    found = given[is_wanted]
    for index in (found, wanted[is_given]):
        if not index.is_unique:
            repeated = index[index.duplicated()].unique()
            raise LsaError(
                f"Cannot match {what} to the rows by index, since {list_items(repeated)} stands "
                f"for several rows. {advice} A table loses its repeats by reset_index()."
            )
    if not partial and not is_given.all():
        missing = list_items(wanted[~is_given])
        raise LsaError(f"The index of {what} has no entry for {missing}. {advice}")
    return np.append(np.flatnonzero(is_wanted), -1)[found.get_indexer(wanted)]


def match_documents(
    given: pd.Index,
    names: Sequence[str] | pd.Index,
    row_index: pd.Index | None,
    what: str,
    *,
    partial: bool = False,
) -> np.ndarray:
    """For each document, its position in a user's Series or DataFrame with the index ``given``.

    The documents are looked for by their ``row_index``, or by their ``names`` if more are found so.
    Those that never had an index are taken by position, if ``given`` names none of them. ``what``
    and ``partial`` are as for `match_rows`, but an index that has none of the documents is refused.
    """
    if row_index is not None and given.equals(row_index):
        return np.arange(len(given))
    own = row_index
    # An index of numbers names nothing, and to look a million names up in it would take a while.
    if not pd.api.types.is_numeric_dtype(given):
        names = pd.Index(names, dtype=object)
        by_label = 0 if row_index is None else is_among(row_index, given).sum()
        if is_among(names, given).sum() > by_label:
            own = names
    if own is None:
        if len(given) != len(names):
            raise LsaError(
                f"There are {len(given):,} entries in {what} for {len(names):,} documents."
            )
        return np.arange(len(names))
    if len(given) and len(own) and not is_among(own, given).any():
        raise LsaError(
            f"The index of {what} has no entry for any of the rows, which are "
            f"{list_items(own, 3)}. To take it in their order, pass its values, as from "
            ".to_numpy()."
        )
    return match_rows(given, own, what, partial=partial)


def resolve_rows(which: Any, names: Sequence[str] | pd.Index, row_index: pd.Index | None) -> Any:
    """A choice of documents that no longer depends on a pandas index.

    A boolean Series becomes a mask in the order of the documents, in which a missing value is
    false. An Index of row labels becomes their positions. Any other choice stays as it is.
    """
    if is_mask(which):
        order = match_documents(which.index, names, row_index, "the mask")
        return which.astype("boolean").to_numpy(bool, na_value=False)[order]
    if not isinstance(which, pd.Index) or row_index is None or which.inferred_type == "boolean":
        return which
    if which.inferred_type == "string" and not is_among(which, row_index).all():
        # These are the names of documents.
        return which
    if which.equals(row_index):
        return np.arange(len(which))
    distinct = which.unique()
    return match_rows(row_index, distinct, "the documents")[distinct.get_indexer(which)]


def labels_or_names(row_index: pd.Index | None, names: pd.Index) -> pd.Index:
    """The index of a result with a row for each document."""
    return names if row_index is None else row_index


def is_mask(which: Any) -> bool:
    """Whether this is a Series of truth values, of which some may be missing."""
    return isinstance(which, pd.Series) and pd.api.types.infer_dtype(which) == "boolean"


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


def group_repeats(texts: Iterable[str]) -> np.ndarray:
    """A number for each text, which its repeats share. They count from 0, by first appearance.

    A repeat is the same text apart from letter case, spacing and Unicode form. A blank text repeats
    nothing.
    """
    # Texts may lie on disk, so each is read once and only its digest is kept.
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
