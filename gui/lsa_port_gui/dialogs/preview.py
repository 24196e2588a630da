"""Shows the start of a file, and lets the user say how to read it."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

import lsa_port as lp
from lsa_port_gui.dialogs.base import Dialog
from lsa_port_gui.jobs import Job, Jobs
from lsa_port_gui.model.captions import LANGUAGES, ROWS, caption_of
from lsa_port_gui.model.sources import Preview, Reading, preview, title_of
from lsa_port_gui.widgets.basics import Card, Checklist, Choice, boxed, column, label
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
_CHOICES: dict[str, dict[Any, str]] = {
    "encoding": _ENCODINGS,
    "separator": {",": "Comma", ";": "Semicolon", "tab": "Tab", "|": "Bar", "space": "Space"}
    | {"none": "None: one column"},
    "header": {False: "None"} | {row: f"Row {row}" for row in range(1, 31)},
    "split": {None: "Each file", "paragraphs": "Each paragraph", "lines": "Each line"},
    "docs_in_rows": ROWS,
    "decimal": {".": "Point: 1.5", ",": "Comma: 1,5"},
}
_TITLES = {"kind": "The file holds", "object": "R object", "more_text": "Joined with"}
_ACROSS = 5


class PreviewDialog(Dialog):
    """``columns`` are those of the present study, which are proposed if the file has them too."""

    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        first: Preview,
        action: str = "Open",
        columns: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(parent, f"{action} {title_of(first.reading.paths)}", action)
        self._jobs, self._asks_language, self._columns = jobs, action == "Open", columns or {}
        self._wanted = replace(first.reading, kind=None, options={})
        self._job: Job | None = None
        choices = {"sheet": {name: name for name in first.sheets}} | _CHOICES
        self.fields: dict[str, Any] = {
            "kind": Choice({k: _KINDS[k] for k in first.kinds}, width=12)
        }
        self.fields["kind"].picked.connect(
            lambda kind: self._look(replace(self._wanted, kind=kind))
        )
        for option, names in choices.items():
            self.fields[option] = choice = Choice({None: "Automatic", **names}, width=12)
            choice.picked.connect(lambda value, option=option: self._change(option, value))
        name = self.fields["object"] = QLineEdit(placeholderText="The only one")
        name.editingFinished.connect(lambda: self._change("name", name.text() or None))
        self.fields |= {
            "text": Choice(tip="The column that holds the texts.", width=12),
            "more_text": Checklist({}, "More columns to add to each text."),
            "label": Choice(tip="A class for each text, such as its topic or its stars.", width=12),
            "name": Choice(tip="What to call each text. Without one, they are numbered.", width=12),
            "language": Choice({"auto": "Automatic", **LANGUAGES}, "Of stop words and stems.", 12),
        }
        self.fields["text"].picked.connect(lambda: self._follow_text())
        self._boxes = {
            field: boxed(
                column(label(_TITLES.get(field, caption_of(field)), muted=True), control, spacing=2)
            )
            for field, control in self.fields.items()
        }
        self._grid = QGridLayout()
        for at, box in enumerate(self._boxes.values()):
            self._grid.addWidget(box, *divmod(at, _ACROSS))
            self._grid.setColumnStretch(at % _ACROSS, 1)
        self.table = FrameView(stretch=-1)
        self.card = Card("Preview", self.table, exportable=False)
        self.summary = label(muted=True, wrap=True)
        self.lay_out(self._grid, self.card, beside_buttons=self.summary)
        self.finished.connect(lambda: jobs.drop(self._job))
        self._show(first)
        self.resize(900, 560)

    def reading(self) -> Reading:
        def value(field: str) -> Any:
            return self.fields[field].value()

        reading = self._preview.reading
        options = dict(reading.options)
        if reading.kind == "table":
            texts = list(dict.fromkeys([value("text"), *value("more_text")]))
            options |= {"text": texts if texts[1:] else texts[0], "label": value("label") or False}
            options["name"] = options.get("name") or value("name") or False
        return replace(reading, options=options, language=value("language"))

    def _change(self, option: str, value: Any) -> None:
        if value != self._wanted.options.get(option):
            self._look(replace(self._wanted, options=self._wanted.options | {option: value}))

    def _look(self, wanted: Reading) -> None:
        self._wanted = wanted
        self._jobs.drop(self._job)
        self.ok.setEnabled(False)
        self.summary.setText("Reading…")

        def fail(message: str | None) -> None:
            self._show(self._preview._replace(problem=message or "Cancelled."))

        job = Job("side", lambda progress: preview(wanted, progress), self._show, fail, "Reading")
        self._job = self._jobs.start(job)

    def _show(self, found: Preview) -> None:
        self._preview, kind, options = found, found.reading.kind, found.reading.options
        self.fields["kind"].show_value(kind)
        is_shown = {option: option in options for option in _CHOICES} | {
            "kind": len(found.kinds) > 1,
            "sheet": len(found.sheets) > 1,
            "object": "name" in options,
            "language": self._asks_language and kind in ("texts", "table"),
        }
        shown = [box for field, box in self._boxes.items() if is_shown.get(field, kind == "table")]
        for box in self._boxes.values():
            self._grid.removeWidget(box)
            box.setVisible(box in shown)
        for at, box in enumerate(shown):
            self._grid.addWidget(box, *divmod(at, _ACROSS))
        if kind == "table":
            self._offer_columns(found)
        self.table.show_table(found.sample)
        self.card.say(found.problem) if found.problem else self.card.show_content()
        self._follow_text()

    def _offer_columns(self, found: Preview) -> None:
        columns = {name: str(name) for name in found.sample.columns}
        guesses = lp.guess_columns(found.sample)._asdict()
        for role, own in self._columns.items():
            if isinstance(own, tuple) and set(own) <= columns.keys():
                guesses[role] = list(own)
            elif own in columns or role == "label":
                guesses[role] = own if own in columns else None
        guesses["text"], *more = text if isinstance(text := guesses["text"], list) else [text]
        ticked = (
            self.fields["more_text"].value() if self.fields["text"].value() in columns else more
        )
        self.fields["more_text"].offer(columns)
        self.fields["more_text"].show_value(ticked)
        for role, guess in guesses.items():
            field = self.fields[role]
            kept = field.value()
            field.offer({None: "Choose…" if role == "text" else "None", **columns})
            field.show_value(kept if kept in columns else guess)

    def _follow_text(self) -> None:
        found = self._preview
        needs_text = found.reading.kind == "table" and self.fields["text"].value() is None
        self.ok.setEnabled(not (found.problem or needs_text))
        advice = "Choose the column that holds the texts. " * (needs_text and not found.problem)
        self.summary.setText(advice + found.summary)
