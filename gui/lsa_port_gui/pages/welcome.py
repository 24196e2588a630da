"""The first view: ways to begin."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from lsa_port_gui import theme
from lsa_port_gui.model.sources import EXAMPLES
from lsa_port_gui.widgets.basics import STRETCH, button, caption, clear, column, heading, label, row


class Welcome(QWidget):
    file_wanted = Signal()
    folder_wanted = Signal()
    typing_wanted = Signal()
    example_wanted = Signal(str)
    path_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        logo = QLabel(pixmap=theme.icon().pixmap(64, 64))
        title = column(
            STRETCH,
            heading("lsa_port", "huge"),
            label("See what your texts are about, and search them by meaning.", muted=True),
            STRETCH,
            spacing=2,
        )
        self.open_button = button("Open a file…", self.file_wanted.emit, "primary")
        self.typing_button = button("Type or paste a matrix…", self.typing_wanted.emit)
        formats = label(
            "Or drop it here: a spreadsheet or survey export, Word, PDF or text files or their "
            "folder, a literature export, a matrix, an R file, or saved work.",
            muted=True,
            wrap=True,
        )
        folder = button("Open a folder…", self.folder_wanted.emit)
        own = _panel(
            "Your own texts", row(self.open_button, folder, self.typing_button, STRETCH), formats
        )

        self.examples = {}
        examples = []
        for name, (example_title, summary) in EXAMPLES.items():
            link = button(example_title, lambda name=name: self.example_wanted.emit(name), "link")  # type: ignore[misc]
            self.examples[name] = link
            about = label(summary, muted=True, wrap=True)
            about.setIndent(5)
            examples.append(column(row(link, STRETCH), about, spacing=0))
        self._recent = column(spacing=2)

        grid = QGridLayout()
        grid.setSpacing(12)
        grid.addLayout(row(logo, title, STRETCH, spacing=16), 0, 0, 1, 2)
        grid.setRowMinimumHeight(0, 88)
        grid.addWidget(own, 1, 0, 1, 2)
        grid.addWidget(_panel("Try an example", *examples), 2, 0)
        grid.addWidget(_panel("Recent", self._recent), 2, 1)
        for at, width in enumerate((430, 290)):
            grid.setColumnMinimumWidth(at, width)
        self.setLayout(column(STRETCH, row(STRETCH, grid, STRETCH), STRETCH, STRETCH))

    def show_recent(self, paths: list[str]) -> None:
        clear(self._recent)
        for path in paths[:6]:
            name = caption(Path(path).name)
            link = button(name, lambda path=path: self.path_wanted.emit(path), "link", path)  # type: ignore[misc]
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)
        if not paths:
            self._recent.addWidget(
                label("Files that you open will be listed here.", muted=True, wrap=True)
            )


def _panel(title: str, *items: object) -> QFrame:
    panel = QFrame()
    panel.setObjectName("card")
    layout = column(heading(title, "large"), *items, STRETCH, spacing=10)  # type: ignore[arg-type]
    layout.setContentsMargins(18, 14, 18, 14)
    panel.setLayout(layout)
    return panel
