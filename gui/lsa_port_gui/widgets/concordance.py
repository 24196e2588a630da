"""The uses of a word, one to a line, aligned on the word."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate

import lsa_port as lp
from lsa_port_gui import theme
from lsa_port_gui.widgets.basics import tooltip
from lsa_port_gui.widgets.tables import Role, RowTable


class _Column(NamedTuple):
    """A click on the heading sorts by ``order``. The sides are in the direction of reading."""

    heading: str
    order: str
    alignment: Qt.AlignmentFlag
    elision: Qt.TextElideMode


_Align = Qt.AlignmentFlag
_Elide = Qt.TextElideMode
_COLUMNS = {
    "document": _Column("doc", "text", _Align.AlignLeading, _Elide.ElideMiddle),
    "left": _Column("before", "left", _Align.AlignTrailing, _Elide.ElideLeft),
    "match": _Column("word", "match", _Align.AlignHCenter, _Elide.ElideRight),
    "right": _Column("after", "right", _Align.AlignLeading, _Elide.ElideRight),
}
_NAMES = list(_COLUMNS)
_PAD = 3
_LONGEST_WORD = 18
_LINES_MEASURED = 300


class ConcordanceView(RowTable):
    """``picked`` gives a line, and ``order_wanted`` a clicked heading's order."""

    order_wanted = Signal(object)
    _model: "_Model"

    def __init__(self) -> None:
        super().__init__()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Cell(self))
        header = self.horizontalHeader()
        header.setSectionResizeMode(header.ResizeMode.Stretch)
        header.sectionClicked.connect(lambda at: self.order_wanted.emit(_COLUMNS[_NAMES[at]].order))
        self.show_lines(pd.DataFrame(columns=_NAMES), np.arange(0), "text", False)

    def show_lines(
        self,
        uses: pd.DataFrame,
        order: np.ndarray,
        sorted_by: str,
        is_right_to_left: bool,
        keeps_place: bool = False,
    ) -> None:
        """With ``keeps_place``, these are more of the same lines."""
        top_line, current_line = self._place() if keeps_place else (-1, -1)
        directions = Qt.LayoutDirection
        direction = directions.RightToLeft if is_right_to_left else directions.LeftToRight
        self.setLayoutDirection(direction)
        self._replace_model(_Model(uses, order, sorted_by, direction))
        self.scrollToTop()
        top_rows = np.flatnonzero(order == top_line).tolist()
        if top_rows:
            self.scrollTo(self._model.index(top_rows[0], 0), self.ScrollHint.PositionAtTop)
        current_rows = np.flatnonzero(order == current_line).tolist()
        if current_rows:
            self.selectRow(current_rows[0])

    def table(self) -> pd.DataFrame:
        return self._model.uses.iloc[self._model.order].set_index("document")

    def _place(self) -> tuple[int, int]:
        """The line at the top and the current line, each -1 if the user has not gone to one."""
        top, current = self.rowAt(0), self.currentIndex().row()
        has_moved = current >= 0 or self.verticalScrollBar().value() > 0
        order = self._model.order
        top_line = order[top] if has_moved and top >= 0 else -1
        current_line = order[current] if current >= 0 else -1
        return top_line, current_line

    def _measure(self) -> None:
        super()._measure()
        uses, header, line = self._model.uses, self.horizontalHeader(), self.fontMetrics().height()
        sample = uses.iloc[:: max(len(uses) // _LINES_MEASURED, 1)]
        for name, widest in (("document", 5 * line), ("match", 12 * line)):
            metrics = QFontMetrics(_font_of(name, self.font()))
            widths = [metrics.horizontalAdvance(text) + 2 * _PAD + 2 for text in set(sample[name])]
            widths.append(self.fontMetrics().horizontalAdvance(f"{_COLUMNS[name].heading} ▾") + 14)
            header.setSectionResizeMode(_NAMES.index(name), header.ResizeMode.Interactive)
            self.setColumnWidth(_NAMES.index(name), min(max(widths), widest))

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        return self.table().iloc[rows]

    def _value_at(self, row: int) -> pd.Series:
        return self._model.uses.iloc[self._model.order[row]]


def cut_between_words(metrics: QFontMetrics, text: str, side: Qt.TextElideMode, width: int) -> str:
    """Shorten a text to a width, at a space. One without spaces is cut where the room ends."""
    shown = metrics.elidedText(text, side, width)
    if shown == text or side == _Elide.ElideMiddle:
        return shown
    # A text that is cut on the left is reversed, so that one rule serves both sides.
    step = -1 if side == _Elide.ElideLeft else 1
    kept = shown[::step].rpartition("…")[0]
    space = text[::step].rfind(" ", max(len(kept) - _LONGEST_WORD, 1), len(kept) + 1)
    if space < 0:
        return shown
    return f"{kept[:space]}…"[::step]


class _Model(QAbstractTableModel):
    def __init__(
        self, uses: pd.DataFrame, order: np.ndarray, sorted_by: str, direction: Qt.LayoutDirection
    ) -> None:
        super().__init__()
        self.uses = uses
        self.order = order
        self._sorted_by = sorted_by
        self._direction = direction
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
        column = _COLUMNS[_NAMES[section]]
        if role == Role.TextAlignmentRole:
            return QStyle.visualAlignment(self._direction, column.alignment | _Align.AlignVCenter)
        if role == Role.DisplayRole:
            return f"{column.heading} ▾" if column.order == self._sorted_by else column.heading
        return None


class _Cell(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        name, tones = _NAMES[index.column()], theme.current()
        column, font = _COLUMNS[name], _font_of(name, option.font)
        area = option.rect.adjusted(_PAD, 0, -_PAD, 0)
        colour = {"document": tones.muted, "match": tones.accent}.get(name, tones.ink)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(tones.tint))
        painter.setFont(font)
        painter.setPen(QColor(colour))
        # The painter's direction orders the line, whichever script it happens to start with.
        painter.setLayoutDirection(option.direction)
        text = cut_between_words(QFontMetrics(font), index.data(), column.elision, area.width())
        painter.drawText(area, column.alignment | _Align.AlignVCenter, text)
        painter.restore()


def _font_of(column: str, font: QFont) -> QFont:
    font = QFont(font)
    font.setBold(column == "match")
    return font
