"""Paints one row of a list of documents: its scores, name, star and snippet."""

from typing import Any

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyle, QStyledItemDelegate

import lsa_port as lp
from lsa_port_gui import theme
from lsa_port_gui.widgets.marks import in_utf16, marker, position_at

_PAD = 6
_STAR_WIDTH = 24


class DocumentRow(QStyledItemDelegate):
    star_toggled = Signal(str)

    @property
    def _text_lines(self) -> int:
        owner: Any = self.parent()
        return owner.text_lines

    def sizeHint(self, option: Any, index: Any) -> QSize:
        lines = 1 + (self._text_lines if index.model().listing.state.corpus is not None else 1)
        return QSize(120, lines * option.fontMetrics.lineSpacing() + 2 * _PAD + 3)

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        tones, model = theme.current(), index.model()
        listing, name = model.listing, model.names[index.row()]
        painter.save()
        painter.setClipRect(option.rect)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            is_selected = option.state & QStyle.StateFlag.State_Selected
            painter.fillRect(option.rect, QColor(tones.tint if is_selected else tones.stripe))
        painter.setPen(QColor(tones.border))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())

        area = option.rect.adjusted(_PAD - 2, _PAD, -_PAD, -_PAD)
        line = QRect(area.left(), area.top(), area.width(), option.fontMetrics.lineSpacing())
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        score, *others = model.scores_of(index.row()) or [""]
        if listing.starred is not None:
            star, colour = ("★", tones.accent) if name in listing.starred else ("☆", tones.muted)
            _put(painter, line, star, bold, colour, from_right=True)
        _put(painter, line, "   ".join(others), option.font, tones.muted, from_right=True)
        _put(painter, line, score, bold, tones.accent)
        _put(painter, line, lp.one_line(name), bold, tones.ink)
        _put(painter, line, listing.note_on(name), option.font, tones.muted)
        title, _ = listing.title_and_text(name)
        shown = QFontMetrics(bold).elidedText(title, Qt.TextElideMode.ElideRight, line.width())
        _put(painter, line, shown, bold, tones.ink)

        snippet, body = self._snippet(option.rect, option.font, index)
        painter.setPen(QColor(tones.ink if snippet.text else tones.muted))
        if not snippet.text and listing.state.corpus is not None:
            snippet = snippet._replace(text="(no text)")
        _laid_out(snippet, body, option.font).draw(painter, body.topLeft())
        painter.restore()

    def text_at(self, row: QRect, font: QFont, index: Any, place: QPoint) -> tuple[str, int] | None:
        """The row's snippet and Qt's position in it, if ``place`` is on that."""
        snippet, body = self._snippet(row, font, index)
        at = position_at(_laid_out(snippet, body, font), place - body.topLeft())
        return None if at is None else (snippet.text, at)

    def _snippet(self, row: QRect, font: QFont, index: Any) -> tuple[lp.Snippet, QRect]:
        """As much of the text as a row has room for, and that room."""
        metrics, model = QFontMetrics(font), index.model()
        body = row.adjusted(_PAD - 2, _PAD + metrics.lineSpacing() + 2, -_PAD, -_PAD)
        # Wrapping leaves some of each line unused.
        room = 0.85 * self._text_lines * body.width()
        letters = int(room / metrics.horizontalAdvance("abcde fghi")) * 10
        return model.snippet(model.names[index.row()], max(letters, 20)), body

    def editorEvent(self, event: Any, model: Any, option: Any, index: Any) -> bool:
        if model.listing.starred is None or event.type() != QEvent.Type.MouseButtonRelease:
            return False
        corner = QRect(
            option.rect.right() - _STAR_WIDTH, option.rect.top(), _STAR_WIDTH, _STAR_WIDTH
        )
        if not corner.contains(event.position().toPoint()):
            return False
        self.star_toggled.emit(model.names[index.row()])
        return True


def _put(
    painter: QPainter, line: QRect, text: str, font: QFont, colour: str, from_right: bool = False
) -> None:
    """Write at one end of ``line``, and take the room used off it."""
    metrics = QFontMetrics(font)
    if not text or line.width() < min(
        metrics.horizontalAdvance(text), 10 * metrics.averageCharWidth()
    ):
        return
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, line.width())
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(
        line, Qt.AlignmentFlag.AlignRight if from_right else Qt.AlignmentFlag.AlignLeft, text
    )
    used = metrics.horizontalAdvance(text) + 8
    line.adjust(0 if from_right else used, 0, -used if from_right else 0, 0)


def _laid_out(snippet: lp.Snippet, area: QRect, font: QFont) -> QTextLayout:
    layout = QTextLayout(snippet.text, font)
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(wrapping)
    ranges = []
    for start, end in in_utf16(*snippet):
        marked = QTextLayout.FormatRange()
        marked.start, marked.length, marked.format = start, end - start, marker()
        ranges.append(marked)
    layout.setFormats(ranges)
    spacing = QFontMetrics(font).lineSpacing()
    layout.beginLayout()
    for number in range(max(round(area.height() / spacing), 1)):
        if (line := layout.createLine()).isValid():
            line.setLineWidth(area.width())
            line.setPosition(QPointF(0, number * spacing))
    layout.endLayout()
    return layout
