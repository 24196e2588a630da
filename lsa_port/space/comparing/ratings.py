"""Scores a space against people's ratings of how alike pairs of words or texts are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, listed, unknown_name
from lsa_port.html_views import html_view
from lsa_port.progress import Progress, silent
from lsa_port.space.comparing.entries import place, unknown_words
from lsa_port.space.comparing.scaling import pair_cosines
from lsa_port.space.lsa_space import LSASpace

_FEWEST_PAIRS = 3
# Cosines that differ only by rounding are ties.
_DIGITS = 12


@dataclass(frozen=True, eq=False)
class Agreement:
    """What `score_ratings` returns.

    Parameters
    ----------
    spearman, pearson
        The correlations of the cosines with the ratings, over the pairs that were scored.
    coverage
        The share of the rated pairs that were scored: those whose sides both have a place in the
        space. Correlations compare only at a like coverage.
    scored, rated
        The two numbers of pairs.
    unknown
        The words that the space lacks.
    _table
        What `pairs` gives a copy of.
    """

    spearman: float
    pearson: float
    coverage: float
    scored: int
    rated: int
    unknown: tuple[str, ...] = field(repr=False)
    _table: pd.DataFrame = field(repr=False)

    @property
    def pairs(self) -> pd.DataFrame:
        """For each row of the ratings: ``first``, ``second``, ``rating`` and ``cosine`` or NaN."""
        return self._table.copy()

    def _repr_html_(self) -> str:
        return html_view(
            f"Agreement with ratings: Spearman {self.spearman:.3f}, Pearson {self.pearson:.3f}",
            f"{self.scored:,} of {self.rated:,} rated pairs were scored ({self.coverage:.0%}).",
            f"Not in the vocabulary: {listed(self.unknown)}." if self.unknown else None,
            self._table,
        )


def score_ratings(
    space: LSASpace,
    ratings: pd.DataFrame | Iterable[tuple[str, str, float]],
    columns: Sequence[Any] | None = None,
    *,
    summed: bool = False,
    progress: Progress = silent,
) -> Agreement:
    """How well the cosines of a space agree with people's ratings, such as those of WordSim353.

    Parameters
    ----------
    space
        A fitted space, or word vectors.
    ratings
        A table, as from `read_table`, or a list of rows: two words or texts, and their rating.
        A row without a rating is not counted.
    columns
        The names of those three columns, if the table has more or has them in another order.
    summed
        Take a text for the sum of its words' vectors, as in `similarity`.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    Agreement
        The correlations, the coverage and the cosine of each pair.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> rows = [("ship", "boat", 9), ("boat", "wood", 4), ("boat", "tree", 2), ("ship", "cat", 1)]
    >>> agreement = lp.score_ratings(space, rows)
    >>> round(agreement.spearman, 2), agreement.coverage
    (1.0, 0.75)
    """
    table = _rated_pairs(ratings, columns)
    # A column of numbers would be taken for one vector.
    texts = (table[side].astype(object) for side in ("first", "second"))
    left, right = (place(space, side, progress, summed=summed) for side in texts)
    table["cosine"] = pair_cosines(space, left, right)
    unknown = tuple(unknown_words(left, right))
    known = table[["rating", "cosine"]].dropna().round({"cosine": _DIGITS})
    rated = int(table["rating"].count())
    if len(known) < _FEWEST_PAIRS:
        lacking = f" It lacks {listed(unknown)}." if unknown else ""
        raise LsaError(
            f"A correlation needs {_FEWEST_PAIRS} pairs, and the space can score {len(known)} of "
            f"the {rated:,} that are rated.{lacking}"
        )
    for name, values in known.items():
        if values.nunique() == 1:
            raise LsaError(f"Every pair has the same {name}, so there is no correlation.")
    spearman, pearson = (float(np.corrcoef(each.T)[0, 1]) for each in (known.rank(), known))
    return Agreement(spearman, pearson, len(known) / rated, len(known), rated, unknown, table)


def _rated_pairs(ratings: Any, columns: Sequence[Any] | None) -> pd.DataFrame:
    try:
        table = pd.DataFrame(ratings)
    except (TypeError, ValueError) as error:
        raise LsaError(
            "The ratings are a table, or a list of (word, word, rating). Open a file with "
            "read_table(path)."
        ) from error
    if columns is not None:
        names = [columns] if isinstance(columns, str) else list(columns)
        for name in names:
            if name not in table.columns:
                raise unknown_name("column", name, map(str, table.columns))
        table = table[names]
    if table.shape[1] != 3:
        raise LsaError(
            "The ratings need three columns: two of words and one of numbers. These are "
            f"{listed(table.columns) or 'none'}; name the three with ",
            Setting("columns"),
            ".",
        )
    given = table.iloc[:, 2]
    numbers = pd.to_numeric(given, errors="coerce").astype(np.float64)
    is_bad = ~np.isfinite(numbers) & given.notna() & (given.astype(str).str.strip() != "")
    if is_bad.any():
        raise LsaError(
            f"The column {given.name!r} holds the ratings, but {str(given[is_bad].iloc[0])!r} is "
            "not a number. Name the columns in their order with ",
            Setting("columns"),
            ".",
        )
    return table.set_axis(["first", "second", "rating"], axis=1).assign(rating=numbers.to_numpy())
