"""A filter of rows: its words, the values that it can pick, and a fit to its rows alone."""

from collections import Counter
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.captions import each_label, format_count
from lsa_port_gui.model.sheet import as_typed, own_headings, text_columns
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
        parts.append((format_count(rule.names, "chosen row"), rule.replace(names=None)))
    conditions = _conditions_of(rule)
    for column, condition in conditions.items():
        others = {name: each for name, each in conditions.items() if name != column}
        parts.append((f"{column} {_describe(condition)}", rule.replace(columns=others)))
    if rule.search:
        parts.append((f"has {rule.search}", rule.replace(search="")))
    if rule.skip_blanks:
        parts.append(("no blank texts", rule.replace(skip_blanks=False)))
    if rule.skip_repeats:
        parts.append(("no repeats", rule.replace(skip_repeats=False)))
    return [(lp.one_line(words), rest) for words, rest in parts]


def with_condition(rule: lp.Filter, column: Any, condition: Any) -> lp.Filter:
    return rule.replace(columns={**rule.columns, str(column): condition})


def without_values(rule: lp.Filter, column: Any, values: list[Any]) -> lp.Filter:
    """Leaves out more values, and keeps what was already left out of that column."""
    before = _conditions_of(rule).get(str(column), {})
    if isinstance(before, list):
        left_out = {lp.category_key(value) for value in values}
        kept = [value for value in before if lp.category_key(value) not in left_out]
        return with_condition(rule, column, kept)
    return with_condition(rule, column, {"not": [*before.get("not", []), *values]})


def within(rule: lp.Filter, names: pd.Index) -> lp.Filter:
    """The filter that also leaves out all but these documents."""
    kept = names if rule.names is None else names[names.isin(rule.names)]
    return rule.replace(names=kept.tolist())


def describe_filter(rule: lp.Filter) -> str:
    return "; ".join(words for words, _ in parts_of(rule))


def refit_on(rows: Rows) -> tuple[str, Edit]:
    """The name of the step, and its edit."""
    edit = Edit.call("subset", rows.rule, scope=rows.description)
    return f"Refit on {format_count(rows.names, 'row')}", edit


def columns_to_filter(study: lp.Study) -> list[Any]:
    headings = own_headings(study)
    if headings is None:
        return [] if study.labels is None else ["label"]
    texts = text_columns(study)
    return [each for each in headings.drop_duplicates(keep=False).tolist() if each not in texts]


def values_of(study: lp.Study, heading: Any) -> Counter[Any]:
    """Each value as text, with its number of rows. Blanks come first, as ``None``.

    A few values stand in their own order, and many with the commonest first.
    """
    column = study.read_column(heading)
    counts = Counter({str(label): count for label, count in column.label_counts.items()})
    values: Counter[Any] = Counter()
    blanks = int(column.rows_with(None).sum())
    if blanks:
        values[None] = blanks
    values.update(counts if len(counts) <= _FEW_VALUES else dict(counts.most_common()))
    return values


def values_in(study: lp.Study, heading: Any, name: str) -> list[Any]:
    """Those of `values_of` that one document has."""
    entry = study.read_column(heading).labels[study.docs.get_loc(name)]
    return [str(label) for label in each_label(entry)] or [None]


def range_of(study: lp.Study, heading: Any) -> tuple[str, str, int] | None:
    """The first and last of a column's numbers or dates, as text, and how many differ."""
    try:
        column = study.read_column(heading)
    except lp.LsaError:
        return None
    if column.kind not in ("number", "rating", "date") or column.question is not None:
        return None
    values = (column.values if column.kind == "date" else column.numbers).dropna()
    if values.empty:
        return None
    low, high = values.min(), values.max()
    if column.kind == "date":
        low, high = low.date(), high.date()
    return as_typed(low), as_typed(high), values.nunique()


def _conditions_of(rule: lp.Filter) -> dict[str, Any]:
    """Those on columns, as plain lists and dicts."""
    return rule.to_dict().get("columns", {})


def _describe(condition: Any) -> str:
    if isinstance(condition, list):
        return f"is {_either(condition)}"
    if "not" in condition:
        return f"is not {_either(condition['not'])}"
    if len(condition) == 2:
        return f"from {condition['from']} to {condition['to']}"
    return f"from {condition['from']}" if "from" in condition else f"up to {condition['to']}"


def _either(values: list[Any]) -> str:
    """As in "a, b or 5 others"."""
    names = ["blank" if each is None else str(each) for each in values]
    if not names:
        return "anything"
    if len(names) == 1:
        return names[0]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1:,} others"]
    return f"{', '.join(names[:-1])} or {names[-1]}"
