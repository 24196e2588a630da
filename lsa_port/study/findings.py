"""`Finding`: one result of comparing groups or periods, as a record, and its sentence."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import nan
from typing import Any, Literal, TypeAlias, assert_never

import pandas as pd

from lsa_port.core.errors import format_count
from lsa_port.table.periods import period_name

MAX_FINDINGS = 8
"""The most findings of one kind in a result."""

Kind: TypeAlias = Literal[
    "share",
    "mean",
    "terms",
    "trend",
    "peak",
    "busiest",
    "no_share",
    "no_mean",
    "no_terms",
    "no_trend",
    "few_periods",
]


@dataclass(frozen=True)
class Finding:
    """One thing that differs between groups or over time. ``str`` puts it into words.

    Parameters
    ----------
    kind
        Of groups: "share" (of a theme in a group), "mean" (of the column in a theme) or "terms"
        (that set a group apart). Over time: "trend", "peak" (a theme stood out in a period) or
        "busiest". Where nothing was found: "no_share", "no_mean", "no_terms", "no_trend", or
        "few_periods" if there are too few to tell.
    column
        The heading of the groups or the dates.
    subject
        The theme or term that it is about, if any.
    group
        The group, or the `pandas.Period`. For "few_periods", the kind of period, such as "week".
    direction
        1 for more, higher or rising, and -1 for the opposite.
    value, reference
        The share or mean, and that in all other documents. For a trend, the shares in the second
        and in the first half of the time.
    interval
        The 95% interval of ``value``, where it has one.
    size
        The number of documents in the group or period; for a mean in the theme, and for a trend in
        all. For "few_periods", the number of periods.
    p
        The corrected p.
    terms
        The terms that set the group apart, best first.
    """

    kind: Kind
    column: Hashable
    subject: Hashable = None
    group: Any = None
    direction: int = 0
    value: float = nan
    reference: float = nan
    interval: tuple[float, float] = (nan, nan)
    size: int = 0
    p: float = nan
    terms: tuple[str, ...] = ()

    def __str__(self) -> str:
        column, subject = quote(self.column), quote(self.subject)
        match self.kind:
            case "share":
                more = "more" if self.direction > 0 else "less"
                return (
                    f"{subject} is {more} common where {column} is {quote(self.group)}: "
                    f"{self._shares()} elsewhere."
                )
            case "mean":
                higher = "higher" if self.direction > 0 else "lower"
                low, high = map(_number, self.interval)
                return (
                    f"The mean of {column} is {higher} in {subject}: {_number(self.value)} (95% "
                    f"interval {low} to {high}), against {_number(self.reference)} elsewhere."
                )
            case "terms":
                return f"{quote(self.group)} is set apart by {', '.join(map(quote, self.terms))}."
            case "trend":
                rising = "rising" if self.direction > 0 else "falling"
                return (
                    f"{subject} is {rising}: {percent(self.reference)} of the documents in the "
                    f"first half of the time, and {percent(self.value)} in the second."
                )
            case "peak":
                return f"{subject} stood out {_when(self.group)}: {self._shares()} at other times."
            case "busiest":
                return f"There were most documents {_when(self.group)}: {self.size:,}."
            case "no_share":
                return f"No share differs by {column} beyond chance."
            case "no_mean":
                return f"No mean of {column} differs from the rest beyond chance."
            case "no_terms":
                return f"No term differs by {column} beyond chance."
            case "no_trend":
                return "Nothing rises or falls steadily beyond chance."
            case "few_periods":
                if self.size == 1:
                    return f"All the documents are of one {self.group}, so no change can be seen."
                periods = format_count(self.size, self.group)
                return f"{periods} are too few to tell a rise or fall from a swing."
            case _:
                assert_never(self.kind)

    def _shares(self) -> str:
        documents = format_count(self.size, "document")
        return f"{percent(self.value)} of {documents}, against {percent(self.reference)}"


def quote(name: object) -> str:
    """A name on one line, in quotation marks."""
    return f"“{' '.join(str(name).split())}”"


def percent(share: float) -> str:
    """A share in whole per cent, or with a decimal if it is small or would round to 100."""
    needs_decimal = 0 < share < 0.0995 or 0.995 <= share < 1
    return f"{share:.1%}" if needs_decimal else f"{share:.0%}"


def _number(value: float) -> str:
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.2f}" if abs(value) >= 0.1 else f"{value:.3f}"


def _when(period: pd.Period) -> str:
    prepositions = {"h": "in the hour from", "D": "on", "W": "in the"}
    return f"{prepositions.get(period.freqstr[0], 'in')} {period_name(period)}"
