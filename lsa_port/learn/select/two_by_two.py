"""The 2×2 table of a term and a class, and its statistics. The formulas take arrays too."""

from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.html_views import html_view

LEAST_EXPECTED = 5
_LEVELS = (0.1, 0.05, 0.01, 0.005, 0.001)


def chi_square_of(n11: Any, doc_freq: Any, size: Any, total: float, yates: bool = False) -> Any:
    """χ² of ``total`` documents: ``doc_freq`` have the term, ``size`` the class, ``n11`` both."""
    gap = np.abs(n11 * total - doc_freq * size)
    if yates:
        gap = np.maximum(gap - total / 2, 0)
    margins = doc_freq * (total - doc_freq) * (size * (total - size))
    return total * gap * gap / np.where(margins > 0, margins, 1)


def information_of(n11: Any, doc_freq: Any, size: Any, total: float) -> Any:
    """Mutual information in bits, from the counts that `chi_square_of` takes."""
    absent, rest = total - doc_freq, total - size
    bits = 0.0
    for observed, margins in (
        (n11, doc_freq * size),
        (doc_freq - n11, doc_freq * rest),
        (size - n11, absent * size),
        (absent - size + n11, absent * rest),
    ):
        ratio = np.where(observed > 0, observed * total, 1) / np.where(observed > 0, margins, 1)
        bits = bits + observed * np.log2(ratio)
    return np.maximum(bits / total, 0)


def least_expected(doc_freq: Any, size: Any, total: float) -> Any:
    return np.minimum(doc_freq, total - doc_freq) * np.minimum(size, total - size) / total


def chi_square_p(statistic: Any) -> Any:
    from scipy.special import erfc

    return erfc(np.sqrt(statistic / 2))


def critical_values() -> pd.Series:
    """The χ² of each usual level p, at one degree of freedom. They rise."""
    from scipy.special import erfcinv

    return pd.Series(2 * erfcinv(_LEVELS) ** 2, pd.Index(_LEVELS, name="p"))


def highest_exceeded(statistic: np.ndarray) -> dict[str, np.ndarray]:
    """The highest ``critical`` value that each χ² exceeds, and its ``level``; or else NaN."""
    critical = critical_values()
    passed = critical.searchsorted(statistic)
    return {
        "critical": np.append(np.nan, critical)[passed],
        "level": np.append(np.nan, critical.index)[passed],
    }


def fisher_p(n11: np.ndarray, doc_freq: np.ndarray, size: int, total: int) -> np.ndarray:
    """Fisher's two-sided p for each term: the chance of a table no likelier than its own."""
    from scipy.special import gammaln

    p = np.empty(len(n11))
    for count, terms in pd.Series(doc_freq).groupby(doc_freq).indices.items():
        x = np.arange(max(0, count + size - total), min(count, size) + 1)
        cells = np.array([x, count - x, size - x, total - count - size + x])
        logs = -gammaln(cells + 1).sum(axis=0)
        probabilities = np.exp(logs - logs.max())
        rising = np.sort(probabilities)
        # Tables that are equally likely differ by rounding.
        own = probabilities[(n11[terms] - x[0]).astype(np.intp)] * (1 + 1e-7)
        tails = rising.cumsum()
        p[terms] = tails[np.searchsorted(rising, own, side="right") - 1] / tails[-1]
    return p


@dataclass(frozen=True)
class Contingency:
    """Documents counted by whether they hold a term, and whether they are in a class.

    Parameters
    ----------
    n11
        Those that hold the term and are in the class.
    n10
        Those that hold the term and are not in the class.
    n01
        Those that lack the term and are in the class.
    n00
        Those that lack the term and are not in the class.

    Examples
    --------
    >>> lp.Contingency(8, 2, 2, 8).chi_square
    7.2
    >>> lp.Contingency(8, 2, 2, 8).critical_values.loc[[0.01, 0.001]].round(2)
           critical  exceeds
    p
    0.010      6.63     True
    0.001     10.83    False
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
        _, doc_freq, size, total = self._counts
        return _table(np.outer([doc_freq, total - doc_freq], [size, total - size]) / total)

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
    def critical_values(self) -> pd.DataFrame:
        """For each usual level p, the ``critical`` χ², and whether `chi_square` ``exceeds`` it."""
        critical = critical_values()
        return pd.DataFrame({"critical": critical, "exceeds": self.chi_square > critical})

    @property
    def fisher_p_value(self) -> float:
        """Fisher's exact two-sided p, which holds where `low_expected` does too."""
        n11, doc_freq, size, total = map(int, self._counts)
        return float(fisher_p(np.array([n11]), np.array([doc_freq]), size, total)[0])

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

    def __str__(self) -> str:
        return "\n".join([self.observed.to_string(), *self._verdict()])

    def _repr_html_(self) -> str:
        tables = {"Observed": self.observed, "Expected": self.expected}
        return html_view(
            f"Contingency: {self._counts[-1]:,.0f} documents", tables, *self._verdict()
        )

    def _verdict(self) -> list[str]:
        levels = self.critical_values
        critical = ", ".join(f"{value:.2f} at {p:g}" for p, value in levels["critical"].items())
        passed = levels.index[levels["exceeds"]]
        finding = f"significant at {passed[-1]:g}" if len(passed) else "not significant at 0.1"
        lines = [f"χ² = {self.chi_square:.2f}, {finding}. Critical values: {critical}."]
        if self.low_expected:
            lines.append(
                f"An expected count is below {LEAST_EXPECTED}, so go by Fisher's exact "
                f"p = {self.fisher_p_value:.3g}."
            )
        return lines

    @property
    def _counts(self) -> tuple[float, float, float, float]:
        n11 = float(self.n11)
        return n11, n11 + self.n10, n11 + self.n01, n11 + self.n10 + self.n01 + self.n00


def contingency_of(n11: Any, doc_freq: Any, size: Any, total: int) -> Contingency:
    """The table of the counts that `chi_square_of` takes."""
    return Contingency(n11, doc_freq - n11, size - n11, total - doc_freq - size + n11)


def _table(values: Any) -> pd.DataFrame:
    rows = pd.Index(["present", "absent"], name="term")
    return pd.DataFrame(values, rows, pd.Index(["in class", "elsewhere"], name="document"))
