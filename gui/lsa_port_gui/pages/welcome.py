"""The screen before any work is open: ways to begin."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QLayout, QPushButton, QWidget

from lsa_port_gui import theme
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
    file_wanted = Signal()
    folder_wanted = Signal()
    typing_wanted = Signal()
    example_wanted = Signal(str)
    path_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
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

    def show_recent(self, paths: list[str]) -> None:
        clear_layout(self._recent)
        for path in paths[:_MOST_RECENT]:
            open_it = partial(self.path_wanted.emit, path)
            link = button(caption(Path(path).name), open_it, "link", path)
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)
        if not paths:
            note = label("Files that you open will be listed here.", muted=True, wrap=True)
            self._recent.addWidget(note)

    def _make_opening_panel(self) -> QFrame:
        self.open_button = button("Open a file…", self.file_wanted.emit, "primary")
        folder_button = button("Open a folder…", self.folder_wanted.emit)
        self.typing_button = button("Type or paste a matrix…", self.typing_wanted.emit)
        buttons = row(self.open_button, folder_button, self.typing_button, STRETCH)
        formats = (
            "Or drop it here: a spreadsheet or survey export, Word, PDF or text files or their "
            "folder, a literature export, a matrix, an R file, or saved work."
        )
        return _panel("Your own texts", buttons, label(formats, muted=True, wrap=True))

    def _make_examples_panel(self) -> QFrame:
        entries = []
        for name, (title, summary) in EXAMPLES.items():
            self.examples[name] = button(title, partial(self.example_wanted.emit, name), "link")
            about = label(summary, muted=True, wrap=True)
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
    layout = column(heading(title, "large"), *items, STRETCH, spacing=10)
    layout.setContentsMargins(18, 14, 18, 14)
    panel.setLayout(layout)
    return panel
