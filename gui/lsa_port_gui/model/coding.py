"""Labelling by hand: the columns that can take labels, and the edits that give them."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import lsa_port as lp
from lsa_port_gui.model.captions import counted, each_label, label_text
from lsa_port_gui.model.edits import Edit
from lsa_port_gui.model.sheet import label_column, text_columns
from lsa_port_gui.model.state import label_columns


def labelling(names: Sequence[str], label: Any, column: Any) -> tuple[str, Edit]:
    """The name of the step, and its edit."""
    what = names[0] if len(names) == 1 else counted(names, "document")
    title = f"Clear the label of {what}" if label is None else f"Label {what} “{label_text(label)}”"
    return title, Edit.call("code", list(names), label, column=column)


def in_use(edit: Edit, column: Any, is_new: bool) -> Edit:
    """An edit that labels in ``column``, and makes those the study's labels."""

    def apply(study: lp.Study, progress: lp.Progress) -> lp.Study:
        if is_new:
            return edit.apply(study, progress).replace(label=column)
        return edit.apply(study.replace(label=column), progress)

    use = f".replace(label={column!r})"
    return Edit(apply, edit.code + use if is_new else edit.code.replace("study", f"study{use}", 1))


def written_column(study: lp.Study, column: Any) -> Any:
    """The column of codes that labels for ``column`` go into, or ``None`` if there is none yet."""
    pairs = study.coded_columns.items()
    return next((name for name, own in pairs if column in (name, own)), None)


def all_columns(study: lp.Study) -> list[Any]:
    table = None if study.corpus is None else study.corpus.subset([0]).table
    if table is not None:
        return table.columns.tolist()
    return ["name", "text"] + ["label"] * (study.labels is not None)


def columns_to_label(study: lp.Study) -> list[Any]:
    """Those that hold labels or could, the one in use first. A corrected one gives way."""
    if study.corpus is None:
        return []
    found = [label_column(study), *study.coded_columns, *label_columns(study.corpus)]
    found = [each for each in found if each is not None and each not in text_columns(study)]
    return list(dict.fromkeys(written_column(study, each) or each for each in found))


def coded_subject(study: lp.Study) -> str | None:
    """The labels in use, under one name before and after their first correction."""
    column = label_column(study)
    return None if column is None else str(study.coded_columns.get(column) or column)


def labels_in(study: lp.Study, column: Any) -> tuple[Any, ...]:
    """What a column holds now, with its corrections. One that does not exist is blank."""
    assert study.corpus is not None
    column = written_column(study, column) or column
    if column == label_column(study) and study.labels is not None:
        return study.labels
    try:
        with lp.collected_warnings():
            return lp.column_labels(study.corpus, column)
    except lp.LsaError:
        return (None,) * len(study.docs)


def label_counts(labels: Sequence[Any] | None) -> Counter[str]:
    """By their texts."""
    counts: Counter[str] = Counter()
    for entry, count in Counter(labels or ()).items():
        for each in each_label(entry):
            counts[str(each)] += count
    return counts


def in_own_order(label: str) -> tuple[float, str]:
    """A key that sorts whole numbers by size, and then words."""
    return len(label) if label.isdecimal() else math.inf, label.casefold()


def in_known_spelling(typed: str, known: Sequence[Any]) -> Any:
    """A typed "Refund" is the label "refund" if there is one. Nothing typed is no label."""
    typed = typed.strip()
    same = [each for each in known if str(each) == typed]
    alike = [each for each in known if str(each).strip().casefold() == typed.casefold()]
    return next(iter(same + alike), typed or None)


def typed_label(typed: str, labels: Sequence[Any]) -> Any:
    """The label that was typed for a column. Where rows have several, commas part them."""
    known = list(label_counts(labels))
    if typed.strip() in known or not any(isinstance(each, tuple) for each in labels):
        return in_known_spelling(typed, known)
    return (
        tuple(in_known_spelling(each, known) for each in typed.split(",") if each.strip()) or None
    )
