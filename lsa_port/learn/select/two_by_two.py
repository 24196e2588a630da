"""The 2×2 table of a term and a class, and its statistics. The formulas take arrays too."""

from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError

LEAST_EXPECTED = 5


def chi_square_of(both: Any, holders: Any, size: Any, total: float, yates: bool = False) -> Any:
    """χ² where, of ``total`` documents, ``holders`` hold the term and ``size`` are in the class."""
    gap = np.abs(both * total - holders * size)
    if yates:
        gap = np.maximum(gap - total / 2, 0)
    margins = holders * (total - holders) * (size * (total - size))
    return total * gap * gap / np.where(margins > 0, margins, 1)


def information_of(both: Any, holders: Any, size: Any, total: float) -> Any:
    """Mutual information in bits, from the counts that `chi_square_of` takes."""
    lackers, rest = total - holders, total - size
    bits = 0.0
    for observed, margins in (
        (both, holders * size),
        (holders - both, holders * rest),
        (size - both, lackers * size),
        (lackers - size + both, lackers * rest),
    ):
        ratio = np.where(observed > 0, observed * total, 1) / np.where(observed > 0, margins, 1)
        bits = bits + observed * np.log2(ratio)
    return np.maximum(bits / total, 0)


def least_expected(holders: Any, size: Any, total: float) -> Any:
    return np.minimum(holders, total - holders) * np.minimum(size, total - size) / total


def chi_square_p(statistic: Any) -> Any:
    from scipy.special import erfc

    return erfc(np.sqrt(statistic / 2))


def fisher_p(both: np.ndarray, holders: np.ndarray, size: int, total: int) -> np.ndarray:
    """Fisher's two-sided p for each term: the chance of a table no likelier than its own."""
    from scipy.special import gammaln

    p = np.empty(len(both))
    for count, terms in pd.Series(holders).groupby(holders).indices.items():
        x = np.arange(max(0, count + size - total), min(count, size) + 1)
        cells = np.array([x, count - x, size - x, total - count - size + x])
        logs = -gammaln(cells + 1).sum(axis=0)
        chances = np.exp(logs - logs.max())
        rising = np.sort(chances)
        # Tables that are equally likely differ by rounding.
        own = chances[(both[terms] - x[0]).astype(np.intp)] * (1 + 1e-7)
        tails = rising.cumsum()
        p[terms] = tails[np.searchsorted(rising, own, side="right") - 1] / tails[-1]
    return p


@dataclass(frozen=True)
class Contingency:
    """Documents counted by whether they hold a term, and whether they are in a class.

    ``n11`` hold it and are in the class, ``n10`` hold it and are not, ``n01`` lack it and are in
    the class, and ``n00`` are neither.
    """

    n11: int
    n10: int
    n01: int
    n00: int

    def __post_init__(self) -> None:
        for field in fields(self):
            count = getattr(self, field.name)
            if not isinstance(count, Real) or not 0 <= float(count) < 2**53 or count % 1:
                raise LsaError(f"{field.name} counts documents, so it cannot be {count!r}.")
            object.__setattr__(self, field.name, int(float(count)))
        if not self._counts[-1]:
            raise LsaError("The table holds no documents.")

    @property
    def observed(self) -> pd.DataFrame:
        return _table([[self.n11, self.n10], [self.n01, self.n00]])

    @property
    def expected(self) -> pd.DataFrame:
        """The counts if the term and the class were independent."""
        _, holders, size, total = self._counts
        return _table(np.outer([holders, total - holders], [size, total - size]) / total)

    @property
    def chi_square(self) -> float:
        return float(chi_square_of(*self._counts))

    @property
    def yates_chi_square(self) -> float:
        """χ² with Yates' correction for continuity."""
        return float(chi_square_of(*self._counts, yates=True))

    @property
    def p_value(self) -> float:
        """The p of `chi_square`, at one degree of freedom."""
        return float(chi_square_p(self.chi_square))

    @property
    def fisher_p_value(self) -> float:
        """Fisher's exact two-sided p, which holds where `low_expected` does too."""
        both, holders, size, total = map(int, self._counts)
        return float(fisher_p(np.array([both]), np.array([holders]), size, total)[0])

    @property
    def mutual_information(self) -> float:
        """In bits."""
        return float(information_of(*self._counts))

    @property
    def direction(self) -> int:
        """1 if the class holds the term more often than expected, -1 if less often, else 0."""
        excess = self.n11 * self.n00 - self.n10 * self.n01
        return (excess > 0) - (excess < 0)

    @property
    def low_expected(self) -> bool:
        """Whether an expected count is below 5, which makes `p_value` unreliable."""
        return bool(least_expected(*self._counts[1:]) < LEAST_EXPECTED)

    @property
    def _counts(self) -> tuple[float, float, float, float]:
        both = float(self.n11)
        return both, both + self.n10, both + self.n01, both + self.n10 + self.n01 + self.n00


def contingency_of(both: Any, holders: Any, size: Any, total: int) -> Contingency:
    """The table of the counts that `chi_square_of` takes."""
    return Contingency(both, holders - both, size - both, total - holders - size + both)


def _table(values: Any) -> pd.DataFrame:
    rows = pd.Index(["present", "absent"], name="term")
    return pd.DataFrame(values, rows, pd.Index(["in class", "elsewhere"], name="document"))
