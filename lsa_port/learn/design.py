"""Tests and intervals for documents that come in units, as in a survey that samples clusters.

Documents of one unit are alike, so they tell less than as many independent ones. The *design
effect* is the factor by which that raises a variance. A test divides its counts by it (Rao and
Scott), and an interval its size (Korn and Graubard). Independent documents have an effect of 1, and
so get Fisher's exact test and Wilson's interval.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special

from lsa_port.text.numbering import ranges

MIN_UNITS = 5
"""With fewer on either side, a difference is described and not tested."""

_UPPER_QUANTILE = 0.975


class Design:
    """The unit of each document, and its weight in a test, by which copies count once.

    In its methods, ``hits`` is a sparse array with a column for each document, and ``trials`` has
    the most hits that each document could have: 1 for presence, or its number of words for a rate.
    A document without trials takes no part.
    """

    def __init__(self, units: np.ndarray, weights: np.ndarray | None = None) -> None:
        self.units = pd.factorize(np.asarray(units))[0]
        self.weights = np.ones(len(self.units)) if weights is None else weights

    def take(self, documents: np.ndarray) -> Design:
        return Design(self.units[documents], self.weights[documents])

    @cached_property
    def membership(self) -> sparse.csr_array:
        """Documents × units."""
        count = len(self.units)
        shape = (count, self.units.max(initial=-1) + 1)
        return sparse.csr_array((np.ones(count), self.units, np.arange(count + 1)), shape)

    def count_units(self, mask: np.ndarray) -> int:
        return int(np.count_nonzero(np.bincount(self.units[mask])))

    def count_units_with(self, hits: Any, mask: np.ndarray) -> np.ndarray:
        """For each row, the number of units with a hit in the documents of a mask."""
        by_unit = hits @ self.membership.multiply(mask[:, None])
        return np.diff(sparse.csr_array(by_unit > 0).indptr)

    def can_compare(self, inside: np.ndarray, is_known: np.ndarray) -> bool:
        """Whether a group and the other known documents both have enough units for a test."""
        sides = inside & is_known, ~inside & is_known
        return min(map(self.count_units, sides)) >= MIN_UNITS

    def effects(self, hits: Any, trials: np.ndarray, predictor: np.ndarray) -> np.ndarray:
        """For each row, the design effect of its slope on a number that each document has.

        It is the variance of the score from the units' totals, over that from single trials, and at
        least 1. The residuals are those of no slope, so that a few units cannot seem to agree
        closely by luck.
        """
        sizes = self.weights * trials
        if self.membership.shape[1] == len(trials) and trials.max(initial=0) <= 1:
            return np.ones(hits.shape[0])
        weights = self.weights * (trials > 0)
        contrast = predictor - sizes @ predictor / sizes.sum()
        share = hits @ weights / sizes.sum()
        scale = weights * contrast * leverage_factors(sizes @ self.membership)[self.units]
        by_unit = hits @ sparse.csr_array(self.membership.multiply(scale[:, None]))
        expected = (scale * trials) @ self.membership
        of_units = by_unit.power(2).sum(axis=1) - 2 * share * (by_unit @ expected)
        of_units += share**2 * (expected @ expected)
        of_trials = (1 - 2 * share) * (hits @ (weights * contrast**2))
        of_trials += share**2 * (sizes @ contrast**2)
        return np.fmax(ratio(of_units, of_trials), 1)

    def effect_on_mean(self, values: np.ndarray, predictor: np.ndarray) -> float:
        """As `effects`, for a number that each document has in place of hits."""
        scores = values - np.average(values, weights=self.weights)
        scores = scores * (predictor - np.average(predictor, weights=self.weights))
        by_unit = np.bincount(self.units, self.weights * scores)
        by_unit *= leverage_factors(np.bincount(self.units, self.weights))
        return float(np.fmax(ratio(by_unit @ by_unit, self.weights @ scores**2), 1))

    def tables(self, hits: Any, trials: np.ndarray, inside: np.ndarray) -> np.ndarray:
        """Four weighted counts for each row: hits and misses in a group, and then outside it."""
        cells = []
        for side in (inside, ~inside):
            weights = self.weights * (side & (trials > 0))
            found = hits @ weights
            cells += [found, np.maximum(weights @ trials - found, 0)]
        return np.array(cells)

    def effective_tables(self, hits: Any, trials: np.ndarray, inside: np.ndarray) -> np.ndarray:
        """The `tables` of independent trials that would tell as much, in whole numbers."""
        return np.rint(self.tables(hits, trials, inside) / self.effects(hits, trials, inside))

    def compare(self, hits: Any, trials: np.ndarray, inside: np.ndarray) -> np.ndarray:
        """For each row, the p of its share in a group against that in the other documents.

        It is NaN if the units are too few, or if the row has only hits or only misses.
        """
        if not hits.shape[0] or not self.can_compare(inside, trials > 0):
            return np.full(hits.shape[0], np.nan)
        found = hits @ (trials > 0).astype(float)
        p = fisher_exact(self.effective_tables(hits, trials, inside))
        return np.where((found > 0) & (found < trials.sum()), p, np.nan)

    def share_interval(self, hits: Any, trials: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The 95% interval of each row's share of the trials, of which every document's count.

        It is NaN if there are too few units to show how alike their trials are.
        """
        sizes, total = trials @ self.membership, trials.sum()
        units, counts = np.count_nonzero(sizes), hits @ (trials > 0).astype(float)
        if units == total:
            return wilson(counts, np.asarray(total))
        if units < MIN_UNITS:
            return np.full(len(counts), np.nan), np.full(len(counts), np.nan)
        share, effective_units = counts / total, effective_number(sizes)
        by_unit = hits @ sparse.csr_array(self.membership.multiply((trials > 0)[:, None]))
        squares = by_unit.power(2).sum(axis=1) - 2 * share * (by_unit @ sizes)
        squares += share**2 * (sizes @ sizes)
        variance = squares / total**2 * effective_units / (effective_units - 1)
        # A share of 0 or 1 does not show how alike a unit's trials are, so they count as one.
        size = np.minimum(share * (1 - share) / np.maximum(variance, 1e-300) + 1, total)
        size = np.where((counts > 0) & (counts < total), size, effective_units)
        size = size * (t_quantile(total - 1) / t_quantile(max(effective_units - 1, 1))) ** 2
        return wilson(share * size, size)


def leverage_factors(sizes: np.ndarray) -> np.ndarray:
    """For each unit, what makes up for its pull on the overall mean.

    A large unit draws that mean towards its own, and so hides how far off it is. This is the
    jackknife's correction, scaled so that units of one size have 1.
    """
    return (1 - 1 / np.count_nonzero(sizes)) / np.maximum(1 - sizes / sizes.sum(), 1e-9)


def effective_number(sizes: np.ndarray) -> float:
    """How many units of equal size are worth as much as these (Kish)."""
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def t_quantile(freedom: Any) -> Any:
    """The half width of a 95% interval, in standard errors."""
    return special.stdtrit(freedom, _UPPER_QUANTILE)


def ratio(part: Any, whole: Any) -> np.ndarray:
    """NaN where the whole is nothing."""
    return part / np.where(whole > 0, whole, np.nan)


def wilson(count: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval of a share."""
    z = special.ndtri(_UPPER_QUANTILE)
    centre = (count + z * z / 2) / (size + z * z)
    half = z * np.sqrt(ratio(count * (size - count), size) + z * z / 4) / (size + z * z)
    share = ratio(count, size)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


def fisher_exact(tables: np.ndarray) -> np.ndarray:
    """Fisher's two-sided p: the chance of a table no likelier than each of these.

    ``tables`` has four rows of whole numbers, as from `Design.tables`.
    """
    distinct, table_of = np.unique(tables.astype(np.int64), axis=1, return_inverse=True)
    own, total = distinct[0], distinct.sum(axis=0)
    size, count = own + distinct[1], own + distinct[2]
    least = np.maximum(count + size - total, 0)
    lengths = np.minimum(count, size) - least + 1
    starts, table = lengths.cumsum() - lengths, np.repeat(np.arange(len(own)), lengths)
    x = ranges(least, lengths)
    cells = x, count[table] - x, size[table] - x, (total - count - size)[table] + x
    logs = -sum(special.gammaln(cell + 1) for cell in cells)
    chances = np.exp(logs - np.maximum.reduceat(logs, starts)[table])
    # The margin lets in tables that are equally likely, but differ by rounding.
    is_as_rare = chances <= chances[starts + own - least][table] * (1 + 1e-7)
    p = np.bincount(table, chances * is_as_rare) / np.bincount(table, chances)
    return p[table_of.ravel()]
