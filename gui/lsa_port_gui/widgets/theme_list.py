"""The themes as a list of bars, with their sizes and how stable they are."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from PySide6.QtCore import QItemSelectionModel, QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate

import lsa_port as lp
from lsa_port_gui import theme
from lsa_port_gui.widgets.basics import tooltip

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_PAD = 6


class ThemeList(QListWidget):
    """Several can be selected. ``rows`` is a table as `lp.Themes.table`."""

    exports = "table"
    selected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.rows, self._assignments = pd.DataFrame(), pd.Series()
        self._colours: dict[str, dict[Any, str]] = {}
        self.setItemDelegate(_Bar(self))
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemSelectionChanged.connect(self.selected)

    @property
    def chosen(self) -> list[str]:
        return list(self.rows.index[sorted(map(self.row, self.selectedItems()))])

    def show_themes(self, rows: pd.DataFrame, assignments: pd.Series) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.rows, self._assignments, self._colours = rows, assignments, {}
            for name, row in rows.iterrows():
                self.addItem(item := QListWidgetItem(f"{name}, {row['size']:,} documents"))
                stability = f"Stability {row['stability']:.2f}: {row['verdict']}"
                about = [row["terms"], stability] if row["verdict"] else ["They fit no theme."]
                item.setToolTip(tooltip("\n".join([str(name), *about])))

    def choose(self, names: list[str]) -> None:
        """Select these without a signal."""
        with QSignalBlocker(self):
            self.clearSelection()
            for name in reversed(names):
                at = self.rows.index.get_loc(name)
                self.setCurrentRow(at, QItemSelectionModel.SelectionFlag.Select)

    def colour_of(self, name: str) -> str:
        """As on the map."""
        if (ground := theme.current().card) not in self._colours:
            ax = Figure().add_subplot(facecolor=ground)
            self._colours[ground] = lp.plot.category_colors(self._assignments, ax)
        return self._colours[ground].get(name, theme.current().muted)

    def table(self) -> pd.DataFrame:
        return self.rows


class _Bar(QStyledItemDelegate):
    def sizeHint(self, option: Any, index: Any) -> QSize:
        return QSize(120, option.fontMetrics.height() + 4)

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        owner: Any = self.parent()
        tones, metrics = theme.current(), option.fontMetrics
        name, row = owner.rows.index[index.row()], owner.rows.iloc[index.row()]
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(tones.tint))
        line: QRect = option.rect.adjusted(2, 0, -2, 0)
        most = owner.rows["size"].max()
        for text, widest, colour, side in (
            (row["verdict"], "unstable", tones.muted, _LEFT),
            (
                "<1%" if 0 < row["share"] <= 0.005 else f"{row['share']:.0%}",
                "<1%",
                tones.ink,
                _RIGHT,
            ),
            (f"{row['size']:,}", f"{most:,}", tones.muted, _RIGHT),
        ):
            width = max(map(metrics.horizontalAdvance, (text, widest))) + 2
            painter.setPen(QColor(colour))
            painter.drawText(line.adjusted(line.width() - width, 0, 0, 0), side, text)
            line.adjust(0, 0, -width - _PAD, 0)
        hue, bar = QColor(owner.colour_of(name)), line.adjusted(0, 1, 0, -1)
        painter.fillRect(QRect(bar.topLeft(), QSize(_PAD, bar.height())), hue)
        hue.setAlphaF(0.22)
        bar.setWidth(round(bar.width() * row["size"] / max(most, 1)))
        painter.fillRect(bar, hue)
        line.adjust(2 * _PAD, 0, 0, 0)
        painter.setPen(QColor(tones.ink))
        text = metrics.elidedText(lp.one_line(name), Qt.TextElideMode.ElideRight, line.width())
        painter.drawText(line, _LEFT, text)
        painter.restore()
