"""Shows the start of a file, and lets the user say how to read it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from lsa_port_gui.dialogs.base import Dialog
from lsa_port_gui.jobs import Job, Jobs
from lsa_port_gui.model.preview import READERS, Look, Preview, likely_language, preview
from lsa_port_gui.model.settings import LANGUAGES, Preparation
from lsa_port_gui.model.sources import Reading
from lsa_port_gui.widgets.basics import Choice, boxed, column, label
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.frame_view import FrameView

_KINDS = {
    "table": "A table with texts",
    "texts": "Plain texts",
    "matrix": "A matrix of counts",
    "space": "A space or word vectors",
}
_ENCODINGS = {
    None: "Automatic",
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac_roman": "Western (Mac)",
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
_SPLITS = {None: "Each file", "paragraphs": "Each paragraph", "lines": "Each line"}
_ACROSS = 4


class PreviewDialog(Dialog):
    def __init__(
        self, parent: QWidget, jobs: Jobs, look: Look, first: Preview, asks_language: bool
    ) -> None:
        super().__init__(parent, f"Open {Path(look.path).name}", "Open")
        self._jobs, self._look, self._asks_language = jobs, look, asks_language
        self._job: Job | None = None
        self.fields: dict[str, Any] = {
            "kind": Choice({kind: _KINDS[kind] for kind in look.kinds}, width=12),
            "sheet": Choice({None: "Automatic"} | {name: name for name in first.sheets}, width=12),
            "encoding": Choice(_ENCODINGS, "Change this if letters look wrong.", 12),
            "split": Choice(_SPLITS, width=12),
            "docs_in_rows": Choice({False: "Terms", True: "Documents"}, width=12),
            "decimal": Choice({None: "Automatic", ".": "Point: 1.5", ",": "Comma: 1,5"}, width=12),
        }
        for field, choice in self.fields.items():
            choice.picked.connect(lambda value, field=field: self._look_again(**{field: value}))
        name = self.fields["object_name"] = QLineEdit(placeholderText="The only one")
        name.editingFinished.connect(lambda: self._look_again(object_name=name.text() or None))
        self.fields |= {
            "text": Choice(tip="The column that holds the texts.", width=12),
            "label": Choice(tip="A class for each text, such as its topic or its stars.", width=12),
            "name": Choice(tip="What to call each text. Without one, they are numbered.", width=12),
            "language": Choice(LANGUAGES, "Decides the stop words. You can change it later.", 12),
        }
        self.fields["language"].show_value(Preparation.language)
        self.fields["text"].picked.connect(lambda: self._follow_text())
        titles = {
            "kind": "The file holds",
            "split": "A document is",
            "docs_in_rows": "The rows are",
            "decimal": "Decimal sign",
            "object_name": "R object",
            "text": "Texts",
            "label": "Labels",
            "name": "Names",
        }
        self._boxes = {
            field: boxed(
                column(label(titles.get(field, field.title()), muted=True), control, spacing=2)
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
        self.resize(860, 540)

    def reading(self) -> Reading:
        kind = self._preview.kind
        options = self._look.options(kind)
        if kind == "table":
            options |= {
                role: self.fields[role].value() or False for role in ("text", "label", "name")
            }
        return Reading(self._look.path, READERS[kind], options, self.fields["language"].value())

    def _look_again(self, **changes: Any) -> None:
        if (look := replace(self._look, **changes)) == self._look:
            return
        self._look = look
        self._jobs.drop(self._job)
        self.ok.setEnabled(False)
        self.summary.setText("Reading…")

        def fail(message: str | None) -> None:
            self._show(replace(self._preview, problem=message or "Cancelled."))

        job = Job("side", lambda progress: preview(look, progress), self._show, fail, "Reading")
        self._job = self._jobs.start(job)

    def _show(self, found: Preview) -> None:
        self._preview, look, kind = found, self._look, found.kind
        self.fields["kind"].show_value(kind)
        self.fields["sheet"].show_value(look.sheet)
        is_shown = {
            "kind": len(look.kinds) > 1,
            "sheet": len(found.sheets) > 1,
            "encoding": look.has_encoding,
            "object_name": look.has_objects,
            "split": kind == "texts",
            "docs_in_rows": kind == "matrix",
            "decimal": kind == "matrix" and look.has_encoding and look.suffix != ".mtx",
            "language": self._asks_language and kind in ("texts", "table"),
        }
        shown = [box for field, box in self._boxes.items() if is_shown.get(field, kind == "table")]
        for box in self._boxes.values():
            self._grid.removeWidget(box)
            box.setVisible(box in shown)
        for at, box in enumerate(shown):
            self._grid.addWidget(box, *divmod(at, _ACROSS))
        columns = {name: str(name) for name in found.sample.columns}
        for role, guess in found.columns._asdict().items():
            field = self.fields[role]
            kept = field.value()
            field.offer({None: "Choose…" if role == "text" else "None", **columns})
            field.show_value(kept if kept in columns else guess)
        self.table.show_table(found.sample)
        self.card.say(found.problem) if found.problem else self.card.show_content()
        self._follow_text()

    def _follow_text(self) -> None:
        found = self._preview
        text = self.fields["text"].value() if found.kind == "table" else "text"
        if text in found.sample and found.kind in ("texts", "table"):
            self.fields["language"].show_value(likely_language(found.sample[text]))
        self.ok.setEnabled(found.problem is None and text is not None)
        needs_text = text is None and not found.problem
        self.summary.setText(
            "Choose the column that holds the texts." if needs_text else found.summary
        )
