"""`Finding`: one result of comparing groups or periods, as a record, and its sentence."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import isnan, nan
from typing import Any, Literal, TypeAlias, assert_never

import pandas as pd

from lsa_port.core.errors import format_count
from lsa_port.learn.design import MIN_UNITS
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
    "few_units",
]

Per: TypeAlias = Literal["documents", "sentences", "1,000 words"]


@dataclass(frozen=True)
class Finding:
    """One thing that differs between groups or over time. ``str`` puts it into words.

    Parameters
    ----------
    kind
        Of groups: "share" (of a theme in a group), "mean" (of the column in a theme) or "terms"
        (that set a group apart). Over time: "trend", "peak" (a theme stood out in a period) or
        "busiest". Where nothing was found: "no_share", "no_mean", "no_terms", "no_trend"; or
        "few_periods" or "few_units" if there are too few to test.
    column
        The heading of the groups or the dates.
    subject
        The theme or term that it is about, if any.
    group
        The group, or the `pandas.Period`. For "few_periods", the kind of period, such as "week".
    direction
        1 for more, higher or rising, and -1 for the opposite.
    value, reference
        The share, rate or mean, and that in all other documents. For a trend, those in the second
        and in the first half of the time.
    interval
        The 95% interval of ``value``, where it has one.
    size
        The number of documents in the group or period; for a mean in the theme, and for a trend in
        all. For "few_periods", the number of periods, and for "few_units" that of the units.
    p
        The corrected p.
    terms
        The terms that set the group apart, best first.
    per
        What a share or rate is of: "documents", "sentences" or "1,000 words".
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
    per: Per = "documents"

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
                interval = "" if isnan(self.interval[0]) else f" (95% interval {low} to {high})"
                return (
                    f"The mean of {column} is {higher} in {subject}: {_number(self.value)}"
                    f"{interval}, against {_number(self.reference)} elsewhere."
                )
            case "terms":
                return f"{quote(self.group)} is set apart by {', '.join(map(quote, self.terms))}."
            case "trend":
                rising = "rising" if self.direction > 0 else "falling"
                return (
                    f"{subject} is {rising}: {self._amount(self.reference)} in the first half of "
                    f"the time, and {format_estimate(self.value, self.per)} in the second."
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
            case "few_units":
                return (
                    f"There are too few independent units to test what differs by {column}: a test "
                    f"needs {MIN_UNITS} in a group or period and {MIN_UNITS} outside it. With "
                    f"{self.size:,} in all, the figures only describe these documents."
                )
            case _:
                assert_never(self.kind)

    def _shares(self) -> str:
        documents = format_count(self.size, "document")
        reference = format_estimate(self.reference, self.per)
        if self.per == "documents":
            return f"{percent(self.value)} of {documents}, against {reference}"
        return f"{self._amount(self.value)} in {documents}, against {reference}"

    def _amount(self, value: float) -> str:
        base = "uses per" if self.per == "1,000 words" else "of the"
        return f"{format_estimate(value, self.per)} {base} {self.per}"


def format_estimate(value: float, per: Per) -> str:
    """A share in per cent, or a number of uses."""
    if per != "1,000 words":
        return percent(value)
    return f"{value:.2f}" if 0 < value < 0.995 else f"{value:.1f}"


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
