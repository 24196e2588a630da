"""Shows how a file or a typed matrix will be read, and lets the user correct that."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QWidget

import lsa_port as lp
from lsa_port_gui.dialogs.base import Dialog
from lsa_port_gui.jobs import Job, Jobs
from lsa_port_gui.model.calls import Call
from lsa_port_gui.model.captions import HIDDEN_ROWS, LANGUAGES, ROWS, caption_of, format_message
from lsa_port_gui.model.sources import Preview, Reading, preview, sample_of, title_of, typed_source
from lsa_port_gui.widgets.basics import STRETCH, Card, box, column, delay_timer, label, row
from lsa_port_gui.widgets.fields import Checklist, Choice
from lsa_port_gui.widgets.tables import FrameView

_KINDS = {
    "table": "A table with texts",
    "texts": "Plain texts",
    "matrix": "A matrix of counts",
    "space": "A space or word vectors",
}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac_roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
_SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "tab": "Tab",
    "|": "Bar",
    "space": "Space",
    "none": "None: one column",
}
_CHOICES: dict[str, dict[Any, str]] = {
    "encoding": _ENCODINGS,
    "separator": _SEPARATORS,
    "header": {False: "None"} | {number: f"Row {number}" for number in range(1, 31)},
    "split": {
        None: "Each whole text",
        "paragraphs": "Each paragraph",
        "lines": "Each line",
        "sentences": "Each sentence",
    },
    "docs_in_rows": ROWS,
    "include_hidden": HIDDEN_ROWS,
    "decimal": {".": "Point: 1.5", ",": "Comma: 1,5"},
}
_TITLES = {"kind": "The file holds", "object": "R object", "more_text": "Joined with"}
_FIELDS_ACROSS = 6
_AS_POINTS = "Without texts, each row is a labelled point."
_TYPED_KINDS = {
    None: "Lines: automatic",
    "texts": "Each line is a text",
    "terms": "Each line is a term's counts",
    "documents": "Each line is a document's counts",
}
_TYPED_EXAMPLES = (
    "Kyoto Osaka Taiwan\nJapan Kyoto\n\nor\n\n       d1 d2 d3\nship    1  0  1\nboat    0  1  0"
)


class PreviewDialog(Dialog):
    """The start of a file, under the choices for reading it.

    ``columns`` are those of the present study, which are proposed if the file has them too.
    """

    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        first: Preview,
        action: str = "Open",
        columns: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(parent, f"{action} {title_of(first.reading.paths)}", action)
        self._jobs = jobs
        self._starts_work = action == "Open"
        self._study_columns = columns or {}
        self._wanted = replace(first.reading, kind=None, options={})
        self.fields = self._make_file_fields(first) | self._make_column_fields()
        self._boxes: dict[str, QWidget] = {}
        self._grid = QGridLayout()
        for at, (field, control) in enumerate(self.fields.items()):
            title = label(_TITLES.get(field, caption_of(field)), muted=True)
            self._boxes[field] = box(column(title, control, spacing=2))
            self._grid.addWidget(self._boxes[field], *divmod(at, _FIELDS_ACROSS))
            self._grid.setColumnStretch(at % _FIELDS_ACROSS, 1)
        self.table = FrameView(stretch=-1)
        self.card = Card("Preview", self.table, exportable=False)
        self.summary = label(muted=True, wrap=True)
        self.lay_out(self._grid, self.card, beside_buttons=self.summary)
        self.finished.connect(lambda: jobs.clear("preview"))
        self._show(first)
        self.resize(900, 560)

    def reading(self) -> Reading:
        """How to read the file, with the columns and the language that are chosen."""
        reading, fields = self._preview.reading, self.fields
        options = dict(reading.options)
        if reading.kind == "table":
            texts = list(dict.fromkeys([fields["text"].value(), *fields["more_text"].value()]))
            options["text"] = texts if len(texts) > 1 else texts[0]
            options["label"] = self._column_for("label")
            # In an R file, this option is there already, as the name of the object.
            options.setdefault("name", self._column_for("name"))
        return replace(reading, options=options, language=fields["language"].value())

    def _column_for(self, role: str) -> Any:
        """The chosen heading, or ``False`` for none: ``None`` would have the library guess."""
        heading = self.fields[role].value()
        return False if heading is None else heading

    def _make_file_fields(self, first: Preview) -> dict[str, Any]:
        """The choices for which the file must be read again."""
        kinds = Choice({kind: _KINDS[kind] for kind in first.kinds}, width=12)
        kinds.picked.connect(lambda kind: self._read(replace(self._wanted, kind=kind)))
        fields: dict[str, Any] = {"kind": kinds}
        choices = {"sheet": {name: name for name in first.sheets}, **_CHOICES}
        for option, names in choices.items():
            fields[option] = Choice({None: "Automatic", **names}, width=12)
            fields[option].picked.connect(partial(self._set_option, option))
        r_object = QLineEdit(placeholderText="The only one")
        r_object.editingFinished.connect(lambda: self._set_option("name", r_object.text() or None))
        fields["object"] = r_object
        return fields

    def _make_column_fields(self) -> dict[str, Any]:
        text = Choice(tip="The column that holds the texts.", width=12)
        fields: dict[str, Any] = {
            "text": text,
            "more_text": Checklist({}, "More columns to add to each text."),
            "label": Choice(tip="A class for each text, such as its topic or its stars.", width=12),
            "name": Choice(tip="What to call each text. Without one, they are numbered.", width=12),
            "language": Choice({"auto": "Automatic", **LANGUAGES}, "Of stop words and stems.", 12),
        }
        fields["label"].picked.connect(self._free_for_labels)
        for role in ("text", "label", "name"):
            fields[role].picked.connect(lambda: self._show_summary())
        return fields

    def _free_for_labels(self, heading: Any) -> None:
        """The one column of words in a table of points is at first taken for its texts."""
        if heading == self.fields["text"].value():
            self.fields["text"].show_value(None)

    def _set_option(self, option: str, value: Any) -> None:
        if value != self._wanted.options.get(option):
            self._read(replace(self._wanted, options=self._wanted.options | {option: value}))

    def _read(self, wanted: Reading) -> None:
        self._wanted = wanted
        self.ok.setEnabled(False)
        self.summary.setText("Reading…")

        def fail(message: str | None) -> None:
            self._show(self._preview._replace(problem=message or "Cancelled."))

        look = partial(preview, wanted)
        self._jobs.start(Job("side", look, self._show, fail, "Reading", slot="preview"))

    def _show(self, found: Preview) -> None:
        self._preview = found
        self.fields["kind"].show_value(found.reading.kind)
        self._show_fields(found)
        if found.reading.kind == "table":
            self._offer_columns(found.sample)
        self.table.show_table(found.sample)
        if found.problem:
            self.card.say(found.problem)
        else:
            self.card.show_content()
        self._show_summary()

    def _show_fields(self, found: Preview) -> None:
        """Show those that apply to this kind of file, without gaps between them."""
        kind, options = found.reading.kind, found.reading.options
        applies = {option: option in options for option in _CHOICES}
        applies["kind"] = len(found.kinds) > 1
        applies["sheet"] = len(found.sheets) > 1
        applies["include_hidden"] &= "include_hidden" in {*found.advised, *self._wanted.options}
        applies["object"] = "name" in options
        applies["name"] = kind == "table" and "name" not in options
        applies["language"] = self._starts_work and kind in ("texts", "table")
        shown = []
        for field, widget in self._boxes.items():
            is_shown = applies.get(field, kind == "table")
            self._grid.removeWidget(widget)
            widget.setVisible(is_shown)
            if is_shown:
                shown.append(widget)
        for at, widget in enumerate(shown):
            self._grid.addWidget(widget, *divmod(at, _FIELDS_ACROSS))

    def _offer_columns(self, sample: pd.DataFrame) -> None:
        """List the table's columns. A choice stays if its column is still there."""
        columns = {name: str(name) for name in sample.columns}
        guesses = self._guess_columns(sample)
        more_text = []
        if isinstance(guesses["text"], list):
            guesses["text"], *more_text = guesses["text"]
        if self.fields["text"].value() in columns:
            more_text = self.fields["more_text"].value()
        self.fields["more_text"].offer(columns)
        self.fields["more_text"].show_value(more_text)
        for role, guess in guesses.items():
            field = self.fields[role]
            chosen = field.value()
            field.offer({None: "Choose…" if role == "text" else "None", **columns})
            field.show_value(chosen if chosen in columns else guess)

    def _guess_columns(self, sample: pd.DataFrame) -> dict[str, Any]:
        """The library's guess for each role, unless the study's own column is in the table."""
        guesses = lp.guess_columns(sample)._asdict()
        headings = set(sample.columns)
        for role, own in self._study_columns.items():
            if isinstance(own, tuple) and set(own) <= headings:
                guesses[role] = list(own)
            elif own is not False and own in headings:
                guesses[role] = own
            elif role == "label":
                guesses[role] = None
        return guesses

    def _show_summary(self) -> None:
        found = self._preview
        lacks_text = found.reading.kind == "table" and self.fields["text"].value() is None
        needs_text = lacks_text and not self._are_points()
        self.ok.setEnabled(not (found.problem or needs_text))
        advice = ""
        if lacks_text and not found.problem:
            advice = "Choose the column that holds the texts." if needs_text else _AS_POINTS
        self.summary.setText(f"{advice} {found.summary}".strip())

    def _are_points(self) -> bool:
        """Whether the table has labels, perhaps names, and otherwise only numbers."""
        labels, names = self.fields["label"].value(), self.fields["name"].value()
        others = self._preview.sample.drop(columns=[labels, names], errors="ignore")
        are_numbers = not others.empty and all(map(pd.api.types.is_numeric_dtype, others.dtypes))
        return self._starts_work and labels is not None and are_numbers


class TypingDialog(Dialog):
    """Shows how typed texts or a typed matrix are read, and accepts only what can be."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Type or paste texts or a matrix", "Open")
        self.editor = QPlainTextEdit(placeholderText=_TYPED_EXAMPLES)
        self.editor.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.kind = Choice(_TYPED_KINDS)
        self.table = FrameView(stretch=-1)
        self.card = Card("As it will be read", self.table, exportable=False)
        advice = (
            "On each line, type a text, or a term and its counts; or paste cells from a "
            "spreadsheet. You can type labels once it is open."
        )
        self.lay_out(
            label(advice, muted=True, wrap=True),
            self.editor,
            self.card,
            beside_buttons=box(row(self.kind, STRETCH)),
        )
        pause = delay_timer(self, 150, self._check)
        self.editor.textChanged.connect(pause.start)
        self.kind.picked.connect(lambda: self._check())
        self._check()
        self.resize(620, 520)

    def source(self) -> Call:
        return typed_source(self.editor.toPlainText(), self.kind.value())

    def accept(self) -> None:
        self._check()
        super().accept()

    def _check(self) -> None:
        self.ok.setEnabled(False)
        if not self.editor.toPlainText().strip():
            self.card.show_empty("Nothing yet.")
            return
        try:
            with lp.collected_warnings():
                content = self.source().run(None, lambda stage, done: None)
        except lp.LsaError as error:
            self.card.show_empty(format_message(error.message))
            return
        sample, summary = sample_of(content)
        self.table.show_table(sample)
        self.card.show_content(note=summary)
        self.ok.setEnabled(True)
