"""Intervals, and tests of what is beyond chance. Arrays only."""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from lsa_port.learn.term_scores import fisher_p

LEVEL = 0.05
"""In each table, the most that the chance of any false mark may be."""

PERIODS_FOR_TREND = 6
"""With fewer, even a strong trend can seldom be told from swings."""

INDEPENDENCE = "Documents are taken to be independent."
"""What all these tests assume, for an account of the methods."""

_FEWEST_FOR_TREND = 5
_FEWEST_FOR_MEAN = 5


def ratio(part: Any, whole: Any) -> np.ndarray:
    """NaN where the whole is nothing."""
    return part / np.where(whole > 0, whole, np.nan)


def wilson(count: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval of a share."""
    z = special.ndtri(1 - LEVEL / 2)
    centre = (count + z * z / 2) / (size + z * z)
    half = z * np.sqrt(ratio(count * (size - count), size) + z * z / 4) / (size + z * z)
    share = ratio(count, size)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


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


def cell_p(counts: np.ndarray, rows: np.ndarray, columns: np.ndarray, total: int) -> np.ndarray:
    """Fisher's p of each cell against the rest, or NaN where it could not have been otherwise."""
    p = np.full(counts.shape, np.nan)
    varying = np.flatnonzero((rows > 0) & (rows < total))
    if not len(varying):
        return p
    for at in np.flatnonzero((columns > 0) & (columns < total)):
        p[varying, at] = fisher_p(counts[varying, at], rows[varying], int(columns[at]), total)
    return p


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


def compare_means(members: Any, values: np.ndarray) -> Means:
    """Each group's mean with its t interval, and its corrected p against all the other documents.

    Welch's test alone marks small groups far too often if the numbers are skewed, as counts of
    likes are. So the p is the larger of his and of the rank-sum test's, and they must agree.
    """
    total, centre = len(values), values.mean()
    centred = values - centre
    size, sums, squares = (members @ each for each in (np.ones(total), centred, centred**2))
    rest, all_squares = total - size, centred @ centred
    mean, other = ratio(sums, size), ratio(-sums, rest)
    spread = np.maximum(ratio(squares - size * mean**2, size - 1), 0)
    other_spread = np.maximum(ratio(all_squares - squares - rest * other**2, rest - 1), 0)
    # A few equal answers do not show that the mean is known exactly.
    usual = all_squares / max(total - 1, 1)
    spread = np.where(spread <= 1e-12 * usual, usual, spread)
    error, other_error = ratio(spread, size), ratio(other_spread, rest)
    half = special.stdtrit(size - 1, 1 - LEVEL / 2) * np.sqrt(error)
    both = error + other_error
    freedom = ratio(both**2, ratio(error**2, size - 1) + ratio(other_error**2, rest - 1))
    welch = 2 * special.stdtr(freedom, -ratio(np.abs(mean - other), np.sqrt(both)))

    _, which, ties = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - (ties - 1) / 2)[which] - (total + 1) / 2
    excess = members @ ranks
    deviation = np.sqrt(size * rest * (ranks @ ranks) / max(total * (total - 1), 1))
    by_rank = 2 * special.ndtr(-ratio(np.maximum(np.abs(excess) - 0.5, 0), deviation))

    p = np.where(excess * (mean - other) > 0, np.maximum(welch, by_rank), 1)
    p = holm(np.where(np.minimum(size, rest) >= _FEWEST_FOR_MEAN, p, np.nan))
    low, high = (np.clip(centre + mean + x, values.min(), values.max()) for x in (-half, half))
    return Means(size.astype(int), centre + mean, low, high, centre + other, p)


def trend_test(counts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row of shares by period: the straight line through them, and the p of its slope.

    This is Cochran and Armitage's test. Real shares swing from one period to the next by more than
    sampling explains, and that test takes any swing for a trend. So the slope is also held against
    the swings around the line, and two periods, which show none, have no p. A curve is far from the
    line, so if its steps all go one way, the chance of that order counts where it is smaller.
    """
    total, totals = sizes.sum(), counts.sum(axis=1)
    time = np.arange(len(sizes)) - sizes @ np.arange(len(sizes)) / total
    share, spread = totals / total, sizes @ time**2
    score = counts @ time
    line = share[:, None] + np.nan_to_num(ratio(score, spread))[:, None] * time
    variance = share * (1 - share)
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
    is_testable = (np.minimum(totals, total - totals) >= _FEWEST_FOR_TREND) & (periods > 2)
    return np.clip(line, 0, 1), np.where(is_testable, p, np.nan)


def binomial_p(counts: np.ndarray, sizes: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Twice the smaller exact tail."""
    below = special.bdtr(counts, sizes, share)
    above = special.bdtr(sizes - counts, sizes, 1 - share)
    return np.minimum(2 * np.minimum(below, above), 1)
