"""The side panel: how texts become a weighted matrix."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QFormLayout, QFrame, QLineEdit, QScrollArea, QWidget

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.model.findings import counted
from lsa_port_gui.model.settings import GLOBAL_WEIGHTS, LANGUAGES, LOCAL_WEIGHTS, NGRAMS
from lsa_port_gui.model.state import State, label_columns
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Choice,
    Number,
    Switch,
    boxed,
    button,
    column,
    heading,
    label,
    row,
    with_tip,
)

_USUAL_WIDTH = 236


class PreparePanel(QScrollArea):
    word_file_wanted = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(widgetResizable=True)
        self._content = QWidget()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.controller = controller
        self._corpus: lp.Corpus | None = None
        self.preparation: dict[str, Any] = {
            "language": Choice(LANGUAGES, "Decides the stop words and the stems.", 8),
            "use_stopwords": Switch(
                "Leave out stop words", "Words such as “the” and “of”, which say little of a topic."
            ),
            "stemming": Switch(
                "Reduce words to stems", "Count “sail”, “sails” and “sailing” as one term."
            ),
            "remove_numbers": Switch("Leave out numbers", "Words that consist of digits alone."),
            "remove_xml": Switch("Remove HTML tags", "For web pages and XML."),
            "ngrams": Choice(
                NGRAMS,
                "N-grams: count runs of neighbouring words, such as not_bad, as terms too.",
                8,
            ),
            "min_word_length": Number(1, 99, tip="The fewest letters in a term."),
            "max_word_length": Number(1, 999, "any", "The most letters in a term."),
            "min_glob_freq": Number(2, 10**6, "1", "Drop terms that are in fewer documents."),
            "max_glob_freq": Number(1, 10**6, "all", "Drop terms that are in more documents."),
        }
        self.weighting: dict[str, Any] = {
            "local": Choice(
                LOCAL_WEIGHTS, "Local weight: how a term's count in one document is scored.", 8
            ),
            "global_weight": Choice(
                GLOBAL_WEIGHTS,
                "Global weight: how much a term matters overall. 1 − entropy and idf favour terms "
                "that few documents share; R's 1 + entropy favours evenly spread ones.",
                8,
            ),
            "unit_length": Switch(
                "Documents at unit length", "So that long documents do not outweigh short ones."
            ),
        }
        for group in ("preparation", "weighting"):
            for field, control in getattr(self, group).items():
                control.picked.connect(lambda value, g=group, f=field: self._change(g, f, value))
        self.own_stopwords = QLineEdit(placeholderText="Your own stop words", maxLength=2**30)
        with_tip(self.own_stopwords, "More words to leave out, with spaces or commas between them.")
        self.own_stopwords.editingFinished.connect(self._take_own_stopwords)
        self.label_column = Choice(
            tip="The column that says which class a document is in.", width=8
        )
        self.label_column.picked.connect(lambda name: controller.change(label_column=name))
        self.title, self.summary = heading("", "large"), label(muted=True, wrap=True)
        self.title.setWordWrap(True)
        self.title.setMinimumWidth(40)
        self._lay_out()
        controller.changed.connect(self.refresh)

    def add_stopwords(self, words: list[str]) -> None:
        own = self.controller.wanted.preparation.own_stopwords
        self._change("preparation", "own_stopwords", tuple(dict.fromkeys([*own, *words])))

    def refresh(self) -> None:
        state, wanted = self.controller.state, self.controller.wanted
        for group in ("preparation", "weighting"):
            for field, control in getattr(self, group).items():
                control.show_value(getattr(getattr(wanted, group), field))
        if not self.own_stopwords.isModified():
            self.own_stopwords.setText(" ".join(wanted.preparation.own_stopwords))
        for field, has in (("use_stopwords", "stopwords"), ("stemming", "stemming")):
            self.preparation[field].setEnabled(wanted.preparation.language in lp.languages()[has])
        if state.corpus is not self._corpus:
            self._corpus = state.corpus
            self.label_column.offer(_label_columns(state))
        self.label_column.show_value(wanted.label_column)
        self._labels.setVisible(self.label_column.count() > 1)
        self._words.setVisible(state.corpus is not None and not state.is_fixed)
        self._weights.setVisible(not state.is_fixed)
        self._fixed.setVisible(state.is_fixed)
        self.release.setVisible(state.counts is not None)
        self._selected.setVisible(wanted.selection is not None)
        if wanted.selection is not None:
            self._selected_text.setText(f"Only the best {wanted.selection.terms:,} terms")
        self.title.setText(state.origin.title if state.origin else "")
        self.summary.setText(_summary(state))

    def _lay_out(self) -> None:
        controls = self.preparation
        word_file = button(
            "File…", self.word_file_wanted.emit, "link", "Add stop words from a file."
        )
        self._labels = _form(("Labels", self.label_column))
        self._words = _form(
            heading("Words"),
            ("Language", controls["language"]),
            controls["use_stopwords"],
            row(self.own_stopwords, word_file, spacing=2),
            controls["stemming"],
            controls["remove_numbers"],
            controls["remove_xml"],
            ("Terms", controls["ngrams"]),
            ("Letters", _span(controls["min_word_length"], controls["max_word_length"])),
            ("In docs", _span(controls["min_glob_freq"], controls["max_glob_freq"])),
        )
        self._weights = _form(
            heading("Weighting"),
            ("Local", self.weighting["local"]),
            ("Global", self.weighting["global_weight"]),
            self.weighting["unit_length"],
        )
        self._selected_text = label(wrap=True)
        self.keep_all = button("Keep all", lambda: self.controller.change(selection=None), "link")
        self._selected = boxed(row(self._selected_text, self.keep_all))
        self.release = button("Fit anew", self.controller.release, tip="Fit a new space here.")
        explanation = (
            "This space was fitted elsewhere. You can explore it and use fewer dimensions."
        )
        self._fixed = boxed(column(label(explanation, muted=True, wrap=True), self.release))
        layout = column(
            column(self.title, self.summary, spacing=2),
            *(self._labels, self._words, self._weights, self._selected, self._fixed, STRETCH),
            spacing=14,
        )
        layout.setContentsMargins(12, 12, 6, 8)
        self._content.setLayout(layout)
        self.setWidget(self._content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(_USUAL_WIDTH)

    def eventFilter(self, watched: Any, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            # Larger text needs more room, and so may a scroll bar.
            self.setFixedWidth(max(_USUAL_WIDTH, self._content.minimumSizeHint().width() + 10))
        return super().eventFilter(watched, event)

    def _change(self, group: str, field: str, value: Any) -> None:
        changed = replace(getattr(self.controller.wanted, group), **{field: value})
        if field == "language" and value not in lp.languages()["stemming"]:
            changed = replace(changed, stemming=False)
        self.controller.change(**{group: changed})

    def _take_own_stopwords(self) -> None:
        if self.own_stopwords.isModified():
            self.own_stopwords.setModified(False)
            words = self.own_stopwords.text().replace(",", " ").replace(";", " ").split()
            self._change("preparation", "own_stopwords", tuple(dict.fromkeys(words)))


def _span(least: Number, most: Number) -> Any:
    for number in (least, most):
        number.setMinimumWidth(54)
    layout = row(least, label("to", muted=True), most, spacing=4)
    layout.setStretch(0, 1)
    layout.setStretch(2, 1)
    return layout


def _form(*rows: Any) -> QWidget:
    form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(6)
    for entry in rows:
        form.addRow(*entry) if isinstance(entry, tuple) else form.addRow(entry)
    return boxed(form)


def _label_columns(state: State) -> dict[str | None, str]:
    has_own = state.corpus is not None and state.corpus.labels is not None
    columns: dict[str | None, str] = {name: str(name) for name in label_columns(state.corpus)}
    return {None: "As opened" if has_own else "None", **columns}


def _summary(state: State) -> str:
    if state.space is not None:
        return f"{counted(state.space.docs, 'document')}, {counted(state.space.terms, 'term')}"
    return counted(state.corpus, "document") if state.corpus else ""
