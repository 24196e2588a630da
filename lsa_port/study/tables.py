"""The user's table within a study: the columns that give its texts and labels, and added columns.

What a cell means is decided in `lsa_port.table`. No function here changes a cell that was read.
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lsa_port import io
from lsa_port.core.errors import (
    LsaError,
    Message,
    Quoted,
    Setting,
    collected_warnings,
    list_items,
    warn,
)
from lsa_port.io.tables.columns import labels_of
from lsa_port.study.settings import Settings
from lsa_port.table.categories import usual_spellings
from lsa_port.table.columns import Column, Table, as_list
from lsa_port.table.details import details_of
from lsa_port.table.headings import fold_text, free_heading
from lsa_port.table.hidden import is_hidden_column, unasked_rows
from lsa_port.table.periods import choose_period, period_name, periods_of, without_outlying_dates
from lsa_port.table.storage import object_series
from lsa_port.text import Corpus

# With more different dates than this, labels are periods.
_MAX_DATE_CLASSES = 20
_SUMMARY_TYPES = {
    "kind": object,
    "distinct": int,
    "missing": int,
    "unreadable": int,
    "ambiguous": bool,
    "note": object,
}


def table_of(corpus: Corpus | None) -> pd.DataFrame:
    """The user's table, with its rows numbered from 0. Columns may be set, but no single cell.

    Texts that came with labels alone have the one column "label".
    """
    if corpus is None:
        return pd.DataFrame()
    if corpus.positional_table is not None:
        return corpus.positional_table.copy(deep=False)
    if corpus.labels is None:
        return pd.DataFrame()
    return pd.DataFrame({"label": pd.Series(corpus.labels)})


def whole_table(corpus: Corpus) -> pd.DataFrame:
    """The table, or one made of the names and texts, with a column for labels that had none."""
    if corpus.positional_table is not None:
        table = table_of(corpus)
    else:
        columns = {"name": object_series(corpus.names), "text": object_series(corpus.texts)}
        table = pd.DataFrame(columns)
        table.attrs = {"columns": {"text": "text", "name": "name"}, "typed_labels": True}
    if corpus.labels is not None and "label" not in columns_of(corpus):
        heading = free_heading("label", table.columns)
        table[heading] = pd.Series(corpus.labels, dtype=object)
        set_role(table, "label", heading)
    return table


def describe_columns(corpus: Corpus | None, table: Table) -> pd.DataFrame:
    """The table of `Study.columns`."""
    frame = table_of(corpus)
    rows = [_summarize(table.column_at(at)) for at in range(frame.shape[1])]
    summary = pd.DataFrame(rows, frame.columns.rename("column"), list(_SUMMARY_TYPES))
    hidden = [name for name, details in details_of(frame).items() if is_hidden_column(details)]
    return summary.astype(_SUMMARY_TYPES).assign(hidden=summary.index.isin(hidden))


def is_shareable(corpus: Corpus | None, documents: int) -> np.ndarray:
    """A mask of the documents to report on or to share: no hidden row that was not asked for.

    A study that was saved with such rows keeps them, so that its answers stay as they were.
    """
    if corpus is None or corpus.positional_table is None:
        return np.ones(documents, bool)
    return ~unasked_rows(corpus.positional_table)


def columns_of(corpus: Corpus | None) -> dict[str, Any]:
    """The columns that the texts and the labels were taken from, as settings."""
    if corpus is None or corpus.positional_table is None:
        return {}
    roles = corpus.positional_table.attrs.get("columns", {})
    return {role: roles[role] for role in ("text", "label") if roles.get(role) is not None}


def find_heading(corpus: Corpus, wanted: Hashable, setting: str) -> Any:
    """A heading as the table spells it. An unknown one is refused in the name of ``setting``."""
    return Table(_require_table(corpus, setting)).heading(wanted, setting=setting)


def find_kind_headings(kinds: Mapping[str, Any], corpus: Corpus) -> dict[str, Any]:
    """``column_kinds`` with the headings as the table spells them."""
    if not kinds:
        return {}
    table = Table(table_of(corpus))
    return {str(table.heading(name, setting="column_kinds")): kind for name, kind in kinds.items()}


def set_role(table: pd.DataFrame, role: str, heading: Any) -> None:
    """Record which column gives the "text" or the "label"."""
    table.attrs["columns"] = table.attrs.get("columns", {}) | {role: heading}


def set_details(table: pd.DataFrame, heading: Hashable, details: Any) -> None:
    table.attrs["details"] = {**details_of(table), heading: details}


def copy_reading_details(table: pd.DataFrame, heading: Hashable) -> dict[str, Any]:
    """The details that say how a column's cells are read, for a column that takes them over."""
    details = details_of(table).get(heading, {}).items()
    return {key: value for key, value in details if key in ("missing", "formats", "decimal")}


def drop_false_roles(corpus: Corpus) -> Corpus:
    """A table remembers its columns even when it is put beside other texts or labels."""
    claimed = columns_of(corpus)
    true = {role: column for role, column in claimed.items() if _has_role(corpus, role, column)}
    if len(true) == len(claimed):
        return corpus
    table = table_of(corpus)
    table.attrs["columns"] = true
    return corpus.with_table(table, corpus.labels)


def with_texts(corpus: Corpus, columns: Any) -> Corpus:
    """The same documents with the texts of other columns of their table."""
    if columns is None:
        return corpus
    wanted = [find_heading(corpus, each, "text") for each in text_headings(columns)]
    if wanted == as_list(columns_of(corpus).get("text")):
        return corpus
    table = table_of(corpus)
    other = io.corpus_from_table(table, wanted, False, False)
    set_role(table, "text", columns_of(other)["text"])
    documents = Corpus(other.texts, corpus.names, table=corpus.table, row_index=corpus.row_index)
    return documents.with_table(table, corpus.labels)


def text_headings(text: Any) -> list[Any]:
    """The setting ``text`` as a list."""
    return list(text) if isinstance(text, tuple) else as_list(text)


def is_matrix(frame: pd.DataFrame) -> bool:
    """Whether a DataFrame holds numbers alone, and so is counts and no table of texts."""
    return all(map(pd.api.types.is_numeric_dtype, frame.dtypes))


def with_labels(corpus: Corpus, column: Any, kind: Any = None) -> Corpus:
    """The same documents with the labels of a column of their table.

    As for the setting ``label``, ``None`` keeps the labels and ``False`` removes them.
    """
    if column is None:
        return corpus
    if column is False:
        return _with_label_column(corpus, None, None)
    if column == columns_of(corpus).get("label"):
        return corpus
    return _with_label_column(corpus, column, io.column_labels(corpus, column, kind))


def apply_labels(corpus: Corpus, settings: Settings) -> Corpus:
    """The documents with the labels that the settings ask for. Many dates become periods."""
    heading, table = settings.label, table_of(corpus)
    if heading is None:
        return _merge_spellings(corpus)
    if heading is False or list(table.columns).count(heading) != 1:
        return with_labels(corpus, heading, settings.column_kinds.get(str(heading)))
    column = Table(table, settings.column_kinds).column(heading)
    if heading != columns_of(corpus).get("label"):
        corpus = _with_label_column(corpus, heading, labels_of(column))
    if corpus.labels is None:
        return corpus
    table = table_of(corpus)
    periods = _period_labels(column) if column.kind == "date" else None
    if periods is not None:
        return corpus.with_table(table, periods)
    if column.gives(corpus.labels):
        return corpus
    # The labels were read, or saved, when the column had another kind.
    return corpus.with_table(table, column.labels)


def revise_label_warnings(
    notes: list[Message], corpus: Corpus, kinds: Mapping[str, Any]
) -> list[Message]:
    """A reader's ``notes``, with those on the labels made true for the kind that the user gave."""
    heading = columns_of(corpus).get("label")
    kinds = find_kind_headings(kinds, corpus)
    if not notes or str(heading) not in kinds:
        return notes
    with collected_warnings() as outdated:
        labels_of(Table(table_of(corpus)).column(heading))
    with collected_warnings() as revised:
        labels_of(Table(table_of(corpus), kinds).column(heading))
    return [note for note in notes if note not in outdated] + revised


def _merge_spellings(corpus: Corpus) -> Corpus:
    """Among labels that came from no column, as in one, "Good" and "good" are one class."""
    uses: Counter[str] = Counter()
    for entry, count in Counter(corpus.labels or ()).items():
        for label in entry if isinstance(entry, tuple) else [entry]:
            if isinstance(label, str):
                uses[label] += count
    usual = usual_spellings(uses, fold_text)
    others = sorted(label for label in usual if usual[label] != label)
    if not others:
        return corpus
    warn("Some labels count as one with another spelling: ", Quoted(list_items(others)), ".")

    def respell(entry: Any) -> Any:
        if isinstance(entry, tuple):
            return tuple(dict.fromkeys(map(respell, entry)))
        return usual.get(entry, entry)

    return corpus.with_table(corpus.positional_table, tuple(map(respell, corpus.labels or ())))


def _require_table(corpus: Corpus, setting: str) -> pd.DataFrame:
    if corpus.positional_table is None:
        raise LsaError(Setting(setting), " names a column, but these texts came without a table.")
    return corpus.positional_table


def _has_role(corpus: Corpus, role: str, column: Any) -> bool:
    table = table_of(corpus)
    try:
        with collected_warnings():
            if role == "text":
                return io.corpus_from_table(table, column, False, False).texts == corpus.texts
            return Table(table).column(column).gives(corpus.labels)
    except LsaError:
        return False


def _with_label_column(corpus: Corpus, heading: Any, labels: tuple[Any, ...] | None) -> Corpus:
    if corpus.positional_table is None:
        return corpus.with_table(None, labels)
    table = table_of(corpus)
    set_role(table, "label", heading)
    return corpus.with_table(table, labels)


def _period_labels(dates: Column) -> tuple[str | None, ...] | None:
    """``None`` if each date is to be a class."""
    if dates.values.nunique() <= _MAX_DATE_CLASSES or dates.unit == "year":
        return None
    if dates.question is not None:
        warn("Each date is a class of its own. ", dates.question.message)
        return None
    dates, outliers = without_outlying_dates(dates)
    for fault in filter(None, [dates.fault, *outliers]):
        warn("Some dates give no label. ", Quoted(fault))
    periods = periods_of(dates.values, choose_period(dates, None, _MAX_DATE_CLASSES))
    return tuple(None if pd.isna(name) else name for name in periods.rename_categories(period_name))


def _summarize(column: Column) -> dict[str, Any]:
    values, unreadable = column.values, sum(column.unreadable.values())
    has_several_answers = column.kind == "category" and values.dtype == object
    remark = column.remark.rstrip(".")
    if remark and column.fault and not remark.endswith("?"):
        remark += "."
    return {
        "kind": column.kind,
        "distinct": (values.explode() if has_several_answers else values).nunique(),
        "missing": values.isna().sum() - unreadable,
        "unreadable": unreadable,
        "ambiguous": column.question is not None,
        "note": f"{remark} {column.fault}".strip(),
    }
