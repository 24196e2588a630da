"""The uses of a word, one to a line, aligned on the word."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate

import lsa_port as lp
from lsa_port_gui import theme
from lsa_port_gui.widgets.basics import tooltip
from lsa_port_gui.widgets.tables import Role, Table

_Align, _Elide = Qt.AlignmentFlag, Qt.TextElideMode
# Each column's heading, its order, and the edge that it keeps to and the end that it gives up.
# Those two are in the direction of reading.
_COLUMNS = {
    "document": ("doc", "text", _Align.AlignLeading, _Elide.ElideMiddle),
    "left": ("before", "left", _Align.AlignTrailing, _Elide.ElideLeft),
    "match": ("word", "match", _Align.AlignHCenter, _Elide.ElideRight),
    "right": ("after", "right", _Align.AlignLeading, _Elide.ElideRight),
}
_NAMES = list(_COLUMNS)
_PAD = 3
_LONGEST_WORD = 18
_LINES_MEASURED = 300


class _Model(QAbstractTableModel):
    def __init__(
        self, uses: pd.DataFrame, order: np.ndarray, sorted_by: str, direction: Qt.LayoutDirection
    ) -> None:
        super().__init__()
        self._direction = direction
        self.uses, self.order, self._sorted_by = uses, order, sorted_by
        self._cells = [uses[name].array for name in _NAMES]

    def rowCount(self, parent: Any = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Any = None) -> int:
        return len(_NAMES)

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        line = self.order[index.row()]
        if role == Role.ToolTipRole:
            name, *parts = (cells[line] for cells in self._cells)
            return tooltip(f"{name}\n{' '.join(parts)}")
        return lp.one_line(self._cells[index.column()][line]) if role == Role.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        heading, order, alignment, _ = _COLUMNS[_NAMES[section]]
        if role == Role.TextAlignmentRole:
            return QStyle.visualAlignment(self._direction, alignment | _Align.AlignVCenter)
        return heading + " ▾" * (order == self._sorted_by) if role == Role.DisplayRole else None


class _Cell(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        name, tones = _NAMES[index.column()], theme.current()
        *_, alignment, elision = _COLUMNS[name]
        area, font = option.rect.adjusted(_PAD, 0, -_PAD, 0), _font_of(name, option.font)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(tones.tint))
        painter.setFont(font)
        painter.setPen(
            QColor({"document": tones.muted, "match": tones.accent}.get(name, tones.ink))
        )
        # The painter's direction orders the line, whichever script it happens to start with.
        painter.setLayoutDirection(option.direction)
        text = cut_between_words(QFontMetrics(font), index.data(), elision, area.width())
        painter.drawText(area, alignment | _Align.AlignVCenter, text)
        painter.restore()


def cut_between_words(metrics: QFontMetrics, text: str, side: Qt.TextElideMode, width: int) -> str:
    """A script without spaces, or a link, is cut wherever the room ends."""
    shown = metrics.elidedText(text, side, width)
    if shown == text or side == _Elide.ElideMiddle:
        return shown
    way = -1 if side == _Elide.ElideLeft else 1
    kept = shown[::way].rpartition("…")[0]
    gap = text[::way].rfind(" ", max(len(kept) - _LONGEST_WORD, 1), len(kept) + 1)
    return shown if gap < 0 else f"{kept[:gap]}…"[::way]


def _font_of(column: str, font: QFont) -> QFont:
    font = QFont(font)
    font.setBold(column == "match")
    return font


class ConcordanceView(Table):
    """``picked`` gives a line, and ``order_wanted`` a clicked heading's order."""

    picked = Signal(object)
    order_wanted = Signal(object)
    _model: _Model

    def __init__(self) -> None:
        super().__init__()
        self.verticalHeader().hide()
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Cell(self))
        header = self.horizontalHeader()
        header.setSectionResizeMode(header.ResizeMode.Stretch)
        header.sectionClicked.connect(lambda at: self.order_wanted.emit(_COLUMNS[_NAMES[at]][1]))
        self.show_lines(pd.DataFrame(columns=_NAMES), np.arange(0), "text", False)
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)

    def show_lines(
        self,
        uses: pd.DataFrame,
        order: np.ndarray,
        sorted_by: str,
        is_right_to_left: bool,
        keeps_place: bool = False,
    ) -> None:
        """With ``keeps_place``, these are more of the same lines."""
        row = self.currentIndex().row()
        top = self.rowAt(0) if row >= 0 or self.verticalScrollBar().value() else -1
        marked = [self._model.order[at] for at in (top, row) if at >= 0 and keeps_place]
        directions = Qt.LayoutDirection
        self.setLayoutDirection(
            directions.RightToLeft if is_right_to_left else directions.LeftToRight
        )
        self._replace_model(_Model(uses, order, sorted_by, self.layoutDirection()))
        self.scrollToTop()
        if rows := [at for line in marked for at in np.flatnonzero(order == line).tolist()]:
            self.scrollTo(self._model.index(rows[0], 0), self.ScrollHint.PositionAtTop)
        if len(rows) > 1:
            self.selectRow(rows[1])

    def table(self) -> pd.DataFrame:
        return self._model.uses.iloc[self._model.order].set_index("document")

    def keyPressEvent(self, event: Any) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before:
            self._pick(self.currentIndex())

    def _measure(self) -> None:
        super()._measure()
        uses, header, line = self._model.uses, self.horizontalHeader(), self.fontMetrics().height()
        sample = uses.iloc[:: max(len(uses) // _LINES_MEASURED, 1)]
        for name, widest in (("document", 5 * line), ("match", 12 * line)):
            width_of = QFontMetrics(_font_of(name, self.font())).horizontalAdvance
            widths = [width_of(text) + 2 * _PAD + 2 for text in set(sample[name])]
            least = self.fontMetrics().horizontalAdvance(f"{_COLUMNS[name][0]} ▾") + 14
            header.setSectionResizeMode(_NAMES.index(name), header.ResizeMode.Interactive)
            self.setColumnWidth(_NAMES.index(name), min(max([least, *widths]), widest))

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        return self.table().iloc[rows]

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(self._model.uses.iloc[self._model.order[index.row()]])
