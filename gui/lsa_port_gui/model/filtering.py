"""A filter of rows: its words, the rows that it picks, and a fit to those alone."""

from collections import Counter
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.coding import in_own_order, label_counts
from lsa_port_gui.model.sheet import as_typed, text_columns
from lsa_port_gui.model.state import Rows

BLANK = "(blank)"
_MOST_NAMED = 3
_FEW_VALUES = 30


def filter_of(rows: Rows | None) -> lp.Filter:
    return lp.Filter() if rows is None else rows.rule


def parts_of(rule: lp.Filter) -> list[tuple[str, lp.Filter]]:
    """Each condition in words, with the filter that is left without it."""
    parts = []
    if rule.names is not None:
        parts.append((counted(rule.names, "chosen row"), rule.replace(names=None)))
    for column, condition in rule.columns.items():
        others = {name: each for name, each in rule.columns.items() if name != column}
        parts.append((f"{column} {_worded(condition)}", rule.replace(columns=others)))
    if rule.search:
        parts.append((f"has {rule.search}", rule.replace(search="")))
    if rule.skip_blanks:
        parts.append(("no blank texts", rule.replace(skip_blanks=False)))
    if rule.skip_repeats:
        parts.append(("no repeats", rule.replace(skip_repeats=False)))
    return [(lp.one_line(words), rest) for words, rest in parts]


def _worded(condition: Any) -> str:
    if isinstance(condition, list):
        return f"is {_either(condition)}"
    if "not" in condition:
        return f"is not {_either(condition['not'])}"
    if len(condition) == 2:
        return f"from {condition['from']} to {condition['to']}"
    return f"from {condition['from']}" if "from" in condition else f"up to {condition['to']}"


def _either(values: list[Any]) -> str:
    names = ["blank" if each is None else str(each) for each in values]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1:,} others"]
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "anything"


def with_condition(rule: lp.Filter, column: Any, condition: Any) -> lp.Filter:
    return rule.replace(columns={**rule.columns, str(column): condition})


def without_values(rule: lp.Filter, column: Any, values: list[Any]) -> lp.Filter:
    """Leaves out more values, and keeps what was already left out of that column."""
    before = rule.columns.get(str(column), {})
    if isinstance(before, list):
        return with_condition(rule, column, [each for each in before if each not in values])
    return with_condition(rule, column, {"not": [*before.get("not", []), *values]})


def within(rule: lp.Filter, names: pd.Index) -> lp.Filter:
    kept = names if rule.names is None else names[names.isin(rule.names)]
    return rule.replace(names=kept.tolist())


def rows_picked(study: lp.Study, rule: lp.Filter) -> Rows:
    with lp.collected_warnings():
        return Rows.picked(study, rule, "; ".join(words for words, _ in parts_of(rule)))


def refit_on(rows: Rows) -> tuple[str, Edit]:
    edit = Edit.call("subset", rows.rule, scope=rows.description)
    return f"Refit on {counted(rows.names, 'row')}", edit


def columns_to_filter(study: lp.Study) -> list[Any]:
    if study.corpus is None:
        return []
    table = study.corpus.subset([0]).table
    if table is None:
        return ["label"] * (study.labels is not None)
    return [
        each
        for each in table.columns.drop_duplicates(keep=False)
        if each not in text_columns(study)
    ]


def values_of(study: lp.Study, column: Any) -> Counter[Any]:
    """Each value with its number of rows: the commonest first, but a few in their own order."""
    cells = _cells(study.corpus, column)
    counts = label_counts(cells)
    blanks = {None: count} if (count := cells.count(None) + cells.count(())) else {}
    ordered = sorted(counts.items(), key=lambda pair: in_own_order(pair[0]))
    return Counter(blanks | dict(ordered if len(counts) <= _FEW_VALUES else counts.most_common()))


def values_in(study: lp.Study, column: Any, name: str) -> list[Any]:
    assert study.corpus is not None
    return list(label_counts(_cells(study.corpus.subset([name]), column))) or [None]


def _cells(corpus: lp.Corpus | None, column: Any) -> tuple[Any, ...]:
    assert corpus is not None
    if corpus.subset([0]).table is None:
        return corpus.labels or ()
    with lp.collected_warnings():
        return lp.column_labels(corpus, column)


def range_of(study: lp.Study, column: Any) -> tuple[str, str, int] | None:
    """The first and last of a column's numbers or dates, as text, and how many differ."""
    try:
        with lp.collected_warnings():
            values = study.column(column).dropna()
    except lp.LsaError:
        return None
    if isinstance(values.dtype, pd.CategoricalDtype) and values.dtype.ordered:
        values = pd.to_numeric(values.astype(str), errors="coerce").dropna()
    if values.empty or values.dtype.kind not in "ifM":
        return None
    low, high = (
        each.date() if values.dtype.kind == "M" else each for each in (values.min(), values.max())
    )
    return as_typed(low), as_typed(high), values.nunique()
