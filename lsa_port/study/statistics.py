"""Tests of means and trends, and corrections for many tests. Arrays only."""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from lsa_port.learn.design import (
    MIN_UNITS,
    Design,
    effective_number,
    leverage_factors,
    ratio,
    t_quantile,
)

LEVEL = 0.02
"""The corrected p below which something is marked.

Shares, means, terms, trends and peaks are corrected apart, and share one 5%. An exact test uses
less than its level, so by simulation this is low enough.
"""

PERIODS_FOR_TREND = 6
"""With fewer, even a strong trend can seldom be told from swings."""

_FEWEST_FOR_TREND = 5
# Cochran's rule: a t interval holds if there are this many values for each unit of skewness².
_VALUES_FOR_SKEW = 25
# An interval reaches further into a tail by this many half widths, times skewness / √units, less
# an allowance for the skewness that symmetric numbers show by chance. Both come from simulation.
_STRETCH_FOR_SKEW = 10
_STRETCH_ALLOWANCE = 0.5


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's corrected p. NaN stands for no test."""
    flat, corrected = p.ravel(), np.full(p.size, np.nan)
    order = np.argsort(flat)[: (~np.isnan(flat)).sum()]
    corrected[order] = np.maximum.accumulate(flat[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1).reshape(p.shape)


def benjamini_hochberg(p: np.ndarray, tests: int) -> np.ndarray:
    """The corrected p of some among ``tests``, of which the others are taken to have a p of 1."""
    order, corrected = np.argsort(p), np.empty(len(p))
    scaled = p[order] * tests / np.arange(1, len(p) + 1)
    corrected[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return np.minimum(corrected, 1)


def marks_of(p: np.ndarray, excess: np.ndarray) -> np.ndarray:
    """1 for more than chance would give, -1 for less, and 0."""
    return np.where(p < LEVEL, np.sign(excess), 0).astype(int)


class Means(NamedTuple):
    documents: np.ndarray
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray
    mean_elsewhere: np.ndarray
    p: np.ndarray


def compare_means(members: Any, values: np.ndarray, design: Design, is_rating: bool) -> Means:
    """Each group's mean with its interval, and its corrected p against all the other documents."""
    _, which = np.unique(values, return_inverse=True)
    ties = np.bincount(which, design.weights)
    ranks = (ties.cumsum() - ties / 2)[which]
    # Where most are 0, the numbers are counts, as of likes, and have no top as a scale has.
    is_scale = is_rating and not (values.min() == 0 and 2 * ties[0] > ties.sum())
    # A scale starts at 1 or below, even if these few answers are all near its top.
    lowest = min(values.min(), 1) if is_scale else values.min()
    table = np.full((members.shape[0], 6), np.nan)
    for at, row in enumerate(table):
        inside = members[[at]].toarray()[0] > 0
        own, others = values[inside], values[~inside]
        row[:2] = len(own), ratio(own.sum(), len(own))
        row[4] = ratio(others.sum(), len(others))
        units = design.take(np.flatnonzero(inside)).units
        if len(own) and effective_number(np.bincount(units)) >= MIN_UNITS and len(ties) > 1:
            if is_scale:
                row[2:4] = _interval_on_scale(own, units, lowest, values.max())
            else:
                row[2:4] = _interval_of_numbers(own, units, values)
        if design.can_compare(inside, np.ones(len(values), bool)):
            row[5] = _mean_p(values, ranks, inside, design)
    size, mean, low, high, elsewhere, p = table.T
    return Means(size.astype(int), mean, low, high, elsewhere, holm(p))


def t_interval(values: np.ndarray, units: np.ndarray) -> tuple[float, float]:
    """The 95% interval of a mean, from the totals of its units, which are numbered from 0.

    It is never narrower than for independent values. Unequal units count as fewer equal ones.
    """
    residuals, count = values - values.mean(), len(values)
    sizes = np.bincount(units)
    totals = np.bincount(units, residuals) * leverage_factors(sizes)
    effective = effective_number(sizes)
    variance = max(
        totals @ totals * effective / (effective - 1), residuals @ residuals * count / (count - 1)
    )
    half = t_quantile(effective - 1) * np.sqrt(variance) / count
    return values.mean() - half, values.mean() + half


def _interval_on_scale(
    values: np.ndarray, units: np.ndarray, lowest: float, highest: float
) -> tuple[float, float]:
    """Answers that crowd at one end may lack the few at the other. So a unit is added at each."""
    low, high = t_interval(values, units)
    sizes = np.bincount(units)
    is_varied = values.max() - values.min() > (highest - lowest) / 2
    needed = _VALUES_FOR_SKEW * max(_skewness(values) ** 2, 0.8)
    if not is_varied or effective_number(sizes) < needed:
        # The added unit is as large as that of an average answer.
        added = np.ones(round(sizes[units].mean()), int)
        units = np.append(units, len(sizes) * added)
        low = min(low, t_interval(np.append(values, lowest * added), units)[0])
        high = max(high, t_interval(np.append(values, highest * added), units)[1])
    return max(low, lowest), min(high, highest)


def _interval_of_numbers(
    values: np.ndarray, units: np.ndarray, column: np.ndarray
) -> tuple[float, float]:
    """A t interval, stretched towards the tail of the values, their units or their whole column.

    To leave out the samples that look skewed would not do: those that remain are the very ones that
    lack their tail. It is NaN only if the units are too few to show the column's skewness at all.
    """
    sizes = np.bincount(units)
    count = effective_number(sizes)
    if values.min() == values.max() or _skewness(column) ** 2 > count:
        return np.nan, np.nan
    skewnesses = [_skewness(each) for each in (values, np.bincount(units, values) / sizes, column)]
    tails = np.array([-min(skewnesses), max(skewnesses)])
    low, high = t_interval(values, units)
    stretch = np.maximum(_STRETCH_FOR_SKEW * tails / np.sqrt(count) - _STRETCH_ALLOWANCE, 0)
    below, above = stretch * (high - low) / 2
    low, high = max(low, column.min()) - below, min(high, column.max()) + above
    return (low if column.min() < 0 else max(low, 0)), high


def _skewness(values: np.ndarray) -> float:
    residuals = values - values.mean()
    return float(np.nan_to_num(ratio(np.mean(residuals**3), np.mean(residuals**2) ** 1.5)))


def _mean_p(values: np.ndarray, ranks: np.ndarray, inside: np.ndarray, design: Design) -> float:
    """The larger of Welch's p and the rank-sum test's, each with its design effect.

    Welch's test alone marks small groups far too often if the numbers are skewed, as counts of
    likes are. The two must also agree with the plain means on the direction.
    """
    weights = design.weights
    sides = np.array([inside, ~inside]) * weights
    sizes, total = sides.sum(axis=1), weights.sum()
    values, ranks = values - weights @ values / total, ranks - total / 2
    if sizes.min() <= 1 or not ranks.any():
        return np.nan
    means, usual = sides @ values / sizes, weights @ values**2 / (total - 1)
    spreads = (sides @ values**2 - sizes * means**2) / (sizes - 1)
    # A few equal answers do not show that the mean is known exactly.
    errors = np.where(spreads <= 1e-12 * usual, usual, spreads) / sizes
    freedom = errors.sum() ** 2 / (errors**2 / (sizes - 1)).sum()
    difference = means[0] - means[1]
    variance = errors.sum() * design.effect_on_mean(values, inside)
    welch = 2 * special.stdtr(freedom, -abs(difference) / np.sqrt(variance))

    excess = sides[0] @ ranks
    variance = sizes.prod() * (weights @ ranks**2) / (total * (total - 1))
    variance *= design.effect_on_mean(ranks, inside)
    by_rank = 2 * special.ndtr(-max(abs(excess) - 0.5, 0) / np.sqrt(variance))
    plain = values[inside].mean() - values[~inside].mean()
    return float(max(welch, by_rank)) if excess * plain > 0 and difference * plain > 0 else 1.0


def trend_test(
    counts: np.ndarray, sizes: np.ndarray, effects: Any = 1
) -> tuple[np.ndarray, np.ndarray]:
    """For each row of shares by period: the straight line through them, and the p of its slope.

    This is Cochran and Armitage's test, with each row's design effect.

    Real shares swing from one period to the next by more than sampling explains, and that test
    takes any swing for a trend. So the slope is also held against the swings around the line, and
    two periods, which show none, have no p. A curve is far from the line, so if its steps all go
    one way, the chance of that order counts where it is smaller.
    """
    total, totals = sizes.sum(), counts.sum(axis=1)
    time = np.arange(len(sizes)) - sizes @ np.arange(len(sizes)) / total
    share, spread = totals / total, sizes @ time**2
    score = counts @ time
    line = share[:, None] + np.nan_to_num(ratio(score, spread))[:, None] * time
    variance = share * (1 - share) * effects
    distance = np.maximum(np.abs(score) - 0.5, 0)
    p = 2 * special.ndtr(-ratio(distance, np.sqrt(variance * spread)))
    periods = np.count_nonzero(sizes)
    if periods > 2:
        squares = (counts - sizes * line) ** 2
        pooled = spread * np.nansum(ratio(squares, sizes), axis=1) / (periods - 2)
        # Pooling trusts a busy period too far, since a swing does not shrink with its size.
        sandwich = squares @ ratio(time**2, 1 - sizes / total - sizes * time**2 / spread)
        deviation = np.sqrt(np.fmax(np.fmax(pooled, sandwich), 1e-12))
        steps = np.sign(np.diff(ratio(counts, sizes)[:, sizes > 0]))
        is_steady = np.abs(steps.sum(axis=1)) == periods - 1
        with_swings = 2 * special.stdtr(periods - 2, -distance / deviation)
        of_order = np.where(is_steady, 2 * special.rgamma(periods + 1), 1)
        p = np.maximum(p, np.minimum(with_swings, of_order))
    fewest = np.minimum(totals, total - totals) / effects
    is_testable = (fewest >= _FEWEST_FOR_TREND) & (periods > 2)
    return np.clip(line, 0, 1), np.where(is_testable, p, np.nan)


def binomial_p(counts: np.ndarray, sizes: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Twice the smaller exact tail."""
    below = special.bdtr(counts, sizes, share)
    above = special.bdtr(sizes - counts, sizes, 1 - share)
    return np.minimum(2 * np.minimum(below, above), 1)
