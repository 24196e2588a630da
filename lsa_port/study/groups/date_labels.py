"""Makes classes of a column of dates."""

import pandas as pd

from lsa_port.errors import warn
from lsa_port.io import column_labels
from lsa_port.io.tables.details import details_of
from lsa_port.study.groups.columns import Column, read_column
from lsa_port.study.groups.dates import ORDERS
from lsa_port.study.groups.periods import (
    choose_period,
    period_name,
    periods_of,
    without_outlying_dates,
)
from lsa_port.study.settings import Settings
from lsa_port.text import Corpus

_MOST_CLASSES = 20


def with_dates_as_periods(corpus: Corpus, settings: Settings) -> Corpus:
    """The same documents, labelled by period if their labels are more dates than make classes."""
    heading, table = settings.label, corpus.table
    if corpus.labels is None or table is None or list(table.columns).count(heading) != 1:
        return corpus
    kind = settings.column_kinds.get(str(heading))
    periods = None
    if kind in (None, "date", *ORDERS):
        column = read_column(table[heading], details_of(table).get(heading, {}), kind)
        if column.kind != "date":
            return corpus
        periods = _periods(column)
    # A saved corpus has the labels that were shown, so those as typed are read anew.
    labels = periods or column_labels(corpus, heading)
    if labels == corpus.labels:
        return corpus
    return Corpus(corpus.texts, corpus.names, labels, table=table)


def _periods(column: Column) -> tuple[str | None, ...] | None:
    if column.values.nunique() <= _MOST_CLASSES or column.unit == "year":
        return None
    if column.question is not None:
        warn("Each date is a class of its own. ", column.question.message)
        return None
    column, strays = without_outlying_dates(column)
    for fault in filter(None, [column.fault, *strays]):
        warn(f"{fault} They have no label.")
    periods = periods_of(column.values, choose_period(column, None, _MOST_CLASSES))
    return tuple(None if pd.isna(name) else name for name in periods.rename_categories(period_name))
