"""The controls that are in reach from every view: the side panel of settings, and k."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QScrollArea, QSizePolicy, QSlider, QWidget

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.model.captions import (
    GLOBAL_WEIGHTS,
    LANGUAGES,
    LEFT_OUT,
    LOCAL_WEIGHTS,
    NGRAMS,
    caption_of,
    format_count,
)
from lsa_port_gui.model.coding import label_sources, unit_sources
from lsa_port_gui.model.state import State
from lsa_port_gui.model.words import summary_of_edits
from lsa_port_gui.widgets.basics import (
    STRETCH,
    box,
    button,
    column,
    delay_timer,
    heading,
    label,
    row,
    with_tip,
)
from lsa_port_gui.widgets.fields import Checklist, Choice, Number, Switch

_USUAL_WIDTH = 236
_SLIDER_REACH = 300
_UNIT_TIP = (
    "What is independent in tests, intervals and folds: choose the column of the respondent if "
    "one gave several rows. Automatic takes one text's parts, one speaker, or repeats as one."
)
_K_TIP = (
    "k is the number of dimensions kept. Few give a broad picture in which related words merge; "
    "many come close to plain word matching."
)


class PreparePanel(QScrollArea):
    """The settings by which texts become a weighted matrix."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(widgetResizable=True)
        self._content = QWidget()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.controller = controller
        self._corpus: lp.Corpus | None = None
        self.title = heading("", "large")
        self.title.setWordWrap(True)
        self.title.setMinimumWidth(40)
        self.summary = label(muted=True, wrap=True)
        self.label_column = Choice(tip="The column that holds each document's class.", width=8)
        self.label_column.picked.connect(partial(self._change, "label"))
        self.unit = Choice(tip=_UNIT_TIP, width=8)
        self.unit.picked.connect(partial(self._change, "unit"))
        self.controls = _setting_controls()
        for setting, control in self.controls.items():
            control.picked.connect(partial(self._change, setting))
        self.stop_list = button(
            "List", lambda: self._show_words("Stop list"), "link", "See and edit the stop list."
        )
        tip = "Drop, keep or merge words, or make phrases; and see those edits."
        self.edits = button("", lambda: self._show_words("Edits"), "link", tip)
        self.edits.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.left_out = Checklist(LEFT_OUT, "What does not count as a word.")
        self.left_out.picked.connect(
            lambda ticked: controller.change(**{name: name in ticked for name in LEFT_OUT})
        )
        self.r_rules = Switch(caption_of("word_rules"), "R splits at every sign, and shows stems.")
        self.r_rules.picked.connect(
            lambda is_on: controller.change(word_rules="r" if is_on else "readable")
        )
        self.keep_all = button("Keep all", lambda: controller.change(best_terms=None), "link")
        self.refit = button("Fit anew", controller.refit, tip="Fit a new space here.")
        self._lay_out()
        controller.changed.connect(self.refresh)

    def refresh(self) -> None:
        state, wanted = self.controller.state, self.controller.wanted
        if state.origin is None:
            return
        self.title.setText(state.origin.title)
        self.summary.setText(_describe_size(state))
        if state.corpus is not self._corpus:
            self._corpus = state.corpus
            self.label_column.offer(label_sources(state))
            self.unit.offer(unit_sources(state.study))
        self._show_settings(wanted)
        form = self._columns.layout()
        assert isinstance(form, QFormLayout)
        form.setRowVisible(self.label_column, self.label_column.count() > 1)
        form.setRowVisible(self.unit, self.unit.count() > 1)
        self._columns.setVisible(state.corpus is not None)
        self._words.setVisible(state.corpus is not None and not state.is_fixed)
        self._best_terms.setVisible(wanted.best_terms is not None)
        self._fixed.setVisible(state.is_fixed)
        self.refit.setVisible(state.counts is not None)

    def eventFilter(self, watched: Any, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            # Larger text needs more room, and so may a scroll bar.
            self.setFixedWidth(max(_USUAL_WIDTH, self._content.minimumSizeHint().width() + 10))
        return super().eventFilter(watched, event)

    def _show_settings(self, settings: lp.Settings) -> None:
        self.label_column.show_value(settings.label)
        self.unit.show_value(settings.unit)
        values = {name: getattr(settings, name) for name in self.controls}
        values["stopwords"] = bool(settings.stopwords)
        for name, control in self.controls.items():
            if values[name] != "auto":
                control.show_value(values[name])
        for name, languages in lp.languages().items():
            self.controls[name].setEnabled(settings.language in languages)
        self.edits.setText(summary_of_edits(settings))
        self.left_out.show_value([name for name in LEFT_OUT if getattr(settings, name)])
        self.r_rules.show_value(settings.word_rules == "r")
        if settings.best_terms is not None:
            self._best_terms_text.setText(f"Only the best {settings.best_terms:,} terms")

    def _change(self, setting: str, value: Any) -> None:
        self.controller.change(**{setting: value})

    def _show_words(self, listed: str) -> None:
        self.controller.choose("words", listed=listed)
        self.controller.page_wanted.emit("words")

    def _lay_out(self) -> None:
        controls = self.controls
        self._columns = _form(("Labels", self.label_column), ("Units", self.unit))
        self._words = _form(
            heading("Words"),
            ("Language", controls["language"]),
            row(controls["stopwords"], STRETCH, self.stop_list, spacing=0),
            controls["stemming"],
            ("Leave out", self.left_out),
            ("Your own", self.edits),
            ("Terms", controls["ngrams"]),
            ("Letters", _span(controls["min_word_length"], controls["max_word_length"])),
            ("In docs", _span(controls["min_docs"], controls["max_docs"])),
            self.r_rules,
        )
        self.weights = _form(
            heading("Weighting"),
            ("Local", controls["local"]),
            ("Global", controls["global_weight"]),
            controls["unit_length"],
        )
        self._best_terms_text = label(wrap=True)
        self._best_terms = box(row(self._best_terms_text, self.keep_all))
        explanation = (
            "This space was fitted elsewhere. You can explore it and use fewer dimensions."
        )
        self._fixed = box(column(label(explanation, muted=True, wrap=True), self.refit))
        parts = self._columns, self._words, self.weights, self._best_terms, self._fixed
        titles = column(self.title, self.summary, spacing=2)
        self._content.setLayout(column(titles, *parts, STRETCH, spacing=14, margins=(12, 12, 6, 8)))
        self.setWidget(self._content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(_USUAL_WIDTH)


class KControl(QWidget):
    """A slider and a number for k. One drag of the slider is one step for Undo."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMinimum(1)
        self.slider.setMinimumWidth(90)
        self.slider.setMaximumWidth(260)
        self.slider.setAccessibleName("Number of dimensions")
        self.number = Number(1, 1)
        self.number.setMinimumWidth(56)
        # A drag sends values faster than a large map can be drawn; only the latest matters.
        self._pause = delay_timer(self, 0, self._send)
        self._drag: object = None
        self.slider.valueChanged.connect(lambda: self._pause.start())
        self.slider.sliderPressed.connect(self._begin_drag)
        self.slider.sliderReleased.connect(self._end_drag)
        self.number.picked.connect(lambda k: controller.change(k=k))
        layout = row(STRETCH, heading("k"), self.slider, self.number)
        layout.setStretch(2, 100)
        self.setLayout(layout)
        with_tip(self, _K_TIP)
        controller.changed.connect(self.refresh)

    def step(self, by: int) -> None:
        self.number.setValue(self.number.value() + by)

    def refresh(self) -> None:
        state = self.controller.state
        if state.space is None or self._pause.isActive():
            return
        largest = state.study.largest_k
        k = min(self.controller.wanted.k or state.space.k, largest)
        self.number.show_value(k, largest)
        reach = max(_SLIDER_REACH, state.study.full_space.k, k)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(min(largest, reach))
            self.slider.setPageStep(max(self.slider.maximum() // 30, 1))
            self.slider.setValue(k)

    def _send(self) -> None:
        self._pause.stop()
        self.controller.change(k=self.slider.value(), gesture=self._drag)

    def _begin_drag(self) -> None:
        self._drag = object()

    def _end_drag(self) -> None:
        if self._pause.isActive():
            self._send()
        self._drag = None


def _setting_controls() -> dict[str, Any]:
    """The controls that each stand for one field of `Settings`, by its name."""
    return {
        "language": Choice(LANGUAGES, "Decides the stop words and the stems.", 8),
        "stopwords": Switch(
            "Leave out stop words", "Words such as “the” and “of”, which say little of a topic."
        ),
        "stemming": Switch(
            "Join the forms of a word", "Count “sail”, “sails” and “sailing” as one term."
        ),
        "ngrams": Choice(
            NGRAMS, "N-grams: count runs of neighbouring words, such as not_bad, as terms too.", 8
        ),
        "min_word_length": Number(1, 99, tip="The fewest letters in a term."),
        "max_word_length": Number(1, 999, "any", "The most letters in a term."),
        "min_docs": Number(2, 10**6, "1", "Drop terms that are in fewer documents."),
        "max_docs": Number(1, 10**6, "all", "Drop terms that are in more documents."),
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


def _span(least: Number, most: Number) -> Any:
    for number in (least, most):
        number.setMinimumWidth(54)
    layout = row(least, label("to", muted=True), most, spacing=4)
    layout.setStretch(0, 1)
    layout.setStretch(2, 1)
    return layout


def _form(*rows: Any) -> QWidget:
    """Each row is a caption with its control, or one thing that takes the whole width."""
    form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(6)
    for entry in rows:
        if isinstance(entry, tuple):
            form.addRow(*entry)
        else:
            form.addRow(entry)
    return box(form)


def _describe_size(state: State) -> str:
    if state.space is not None:
        documents = format_count(state.space.docs, "document")
        return f"{documents}, {format_count(state.space.terms, 'term')}"
    return format_count(state.corpus, "document") if state.corpus else ""
