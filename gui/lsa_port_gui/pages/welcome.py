"""The screen before any work is open: ways to begin."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QLayout, QPushButton, QWidget

from lsa_port_gui import theme
from lsa_port_gui.files import Files
from lsa_port_gui.model.sources import EXAMPLES
from lsa_port_gui.widgets.basics import (
    STRETCH,
    LayoutItem,
    button,
    caption,
    clear_layout,
    column,
    heading,
    label,
    row,
)

_MOST_RECENT = 6


class Welcome(QWidget):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files = files
        self.examples: dict[str, QPushButton] = {}
        self._recent = column(spacing=2)
        grid = QGridLayout()
        grid.setSpacing(12)
        grid.addLayout(_banner(), 0, 0, 1, 2)
        grid.addWidget(self._make_opening_panel(), 1, 0, 1, 2)
        grid.addWidget(self._make_examples_panel(), 2, 0)
        grid.addWidget(_panel("Recent", self._recent), 2, 1)
        grid.setRowMinimumHeight(0, 88)
        grid.setColumnMinimumWidth(0, 430)
        grid.setColumnMinimumWidth(1, 290)
        self.setLayout(column(STRETCH, row(STRETCH, grid, STRETCH), STRETCH, STRETCH))
        files.recent_changed.connect(self._show_recent)
        self._show_recent()

    def _show_recent(self) -> None:
        paths = self._files.recent
        clear_layout(self._recent)
        for path in paths[:_MOST_RECENT]:
            open_it = partial(self._files.open_path, path)
            link = button(caption(Path(path).name), open_it, "link", path)
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)
        if not paths:
            note = label("Files that you open will be listed here.", muted=True, wrap=True)
            self._recent.addWidget(note)

    def _make_opening_panel(self) -> QFrame:
        self.open_button = button("Open a file…", self._files.choose_file, "primary")
        folder_button = button("Open a folder…", self._files.choose_folder)
        self.typing_button = button("Type texts or a matrix…", self._files.type_documents)
        buttons = row(self.open_button, folder_button, self.typing_button, STRETCH)
        formats = (
            "Or drop it here: a spreadsheet or survey export, Word, PDF or text files or their "
            "folder, a literature export, a matrix, an R file, or saved work."
        )
        return _panel("Your own texts", buttons, label(formats, muted=True, wrap=True))

    def _make_examples_panel(self) -> QFrame:
        entries = []
        for name, example in EXAMPLES.items():
            open_it = partial(self._files.open_example, name)
            self.examples[name] = button(example.title, open_it, "link")
            about = label(example.summary, muted=True, wrap=True)
            about.setIndent(5)
            entries.append(column(row(self.examples[name], STRETCH), about, spacing=0))
        return _panel("Try an example", *entries)


def _banner() -> QLayout:
    logo = QLabel(pixmap=theme.icon().pixmap(64, 64))
    purpose = label("See what your texts are about, and search them by meaning.", muted=True)
    title = column(STRETCH, heading("lsa_port", "huge"), purpose, STRETCH, spacing=2)
    return row(logo, title, STRETCH, spacing=16)


def _panel(title: str, *items: LayoutItem) -> QFrame:
    panel = QFrame()
    panel.setObjectName("card")
    name = heading(title, "large")
    panel.setLayout(column(name, *items, STRETCH, spacing=10, margins=(18, 14, 18, 14)))
    return panel
