"""Words in a Qt text: where they stand, and their highlight."""

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QColor, QTextCharFormat, QTextLayout

from lsa_port_gui import theme


def in_utf16(text: str, marks: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Qt counts an emoji as two characters, and Python as one."""
    if text.isascii():
        return marks
    shifted, done, units = [], 0, 0
    for start, end in marks:
        before, word = (
            len(part.encode("utf-16-le", "surrogatepass")) // 2
            for part in (text[done:start], text[start:end])
        )
        shifted.append((units + before, units + before + word))
        done, units = end, units + before + word
    return shifted


def position_at(layout: QTextLayout, place: QPoint) -> int | None:
    """Qt's position of the character at a place in a text that has been laid out."""
    for line in map(layout.lineAt, range(layout.lineCount())):
        if line.naturalTextRect().contains(QPointF(place)):
            return line.xToCursor(place.x(), line.CursorPosition.CursorOnCharacter)
    return None


def marker() -> QTextCharFormat:
    style = QTextCharFormat()
    style.setBackground(QColor(theme.current().mark))
    return style
