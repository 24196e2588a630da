"""Errors and notices. Neither moves a control."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea, QWidget

from lsa_port_gui.model.captions import Remark, counted
from lsa_port_gui.widgets.basics import STRETCH, boxed, button, column, label, row, tooltip

_WIDTH = 520
_MOST_LETTERS = 600
_MARGIN = 12


class ErrorNote(QFrame):
    """Floats over the foot of its parent, until the user does something else."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("error")
        self.hide()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(self.text, button("Dismiss", self.hide, "link"))
        layout.setStretch(0, 1)
        layout.setContentsMargins(14, 10, 8, 10)
        self.setLayout(layout)
        parent.installEventFilter(self)

    def say(self, message: str) -> None:
        self.text.setText(message[:_MOST_LETTERS])
        self.show()
        self.raise_()
        self._place(self.parent())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place(watched)
        return False

    def _place(self, parent: QObject | None) -> None:
        assert isinstance(parent, QWidget)
        width = min(_WIDTH + 100, parent.width() - 2 * _MARGIN)
        height = self.heightForWidth(width)
        top = parent.height() - height - _MARGIN
        self.setGeometry((parent.width() - width) // 2, top, width, height)


class Notices(QPushButton):
    """Counts the notices, stands out while some are unread, and opens their list."""

    documents_wanted = Signal(object, str)

    def __init__(self) -> None:
        super().__init__(autoDefault=False)
        self.setObjectName("notices")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.hide()
        self.notices: Sequence[Remark] = ()
        self.links: list[QPushButton] = []
        self._read: set[Remark] = set()
        self._docs: Collection[str] = ()
        self._entries = QScrollArea(widgetResizable=True)
        self._entries.setObjectName("notices")
        # As a popup itself, a scroll area would not close on Esc or on a click elsewhere.
        self.list = QWidget(self, Qt.WindowType.Popup)
        self.list.setLayout(column(self._entries))
        self.clicked.connect(self.open)

    def show_notices(self, notices: Sequence[Remark], docs: Collection[str]) -> None:
        """Only names that are among ``docs`` are linked to."""
        self._docs = docs
        if notices != self.notices:
            self.notices = notices
            self.setText(counted(notices, "notice"))
            self.setToolTip(tooltip("\n".join(each.text[:200] for each in notices[-3:])))
            self.setVisible(bool(notices))
            self._show_unread()

    def open(self) -> None:
        self.links = []
        layout = column(*map(self._entry, reversed(self.notices)), STRETCH, spacing=12)
        layout.setContentsMargins(14, 12, 14, 12)
        self._entries.setWidget(content := boxed(layout))
        height = min(content.heightForWidth(_WIDTH - 4) + 6, self.window().height() * 2 // 3)
        self.list.resize(_WIDTH, height)
        self.list.move(self.mapToGlobal(QPoint(self.width() - _WIDTH, -height - 4)))
        self.list.show()
        self._read = set(self.notices)
        self._show_unread()

    def _entry(self, notice: Remark) -> QWidget:
        text = label(notice.text[:_MOST_LETTERS], wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        text.setIndent(4)
        layout = column(text, spacing=2)
        if names := [name for name in notice.documents if name in self._docs]:
            what = "the document" if len(names) == 1 else f"the {len(names):,} documents"
            title = notice.text.partition(",")[0].rstrip(".")
            self.links.append(button(f"Show {what}", partial(self._follow, names, title), "link"))
            layout.addLayout(row(self.links[-1], STRETCH))
        return boxed(layout)

    def _follow(self, names: list[str], title: str) -> None:
        self.list.hide()
        self.documents_wanted.emit(names, title)

    def _show_unread(self) -> None:
        self.setProperty("unread", not self._read.issuperset(self.notices))
        self.style().polish(self)
