"""A list of documents with snippets, and a pane to read one in."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import pandas as pd
from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QModelIndex,
    QPointF,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QPlainTextEdit,
    QStyle,
    QStyledItemDelegate,
    QTextEdit,
)

import lsa_port as lp
from lsa_port.text.snippets import marked_words, one_line
from lsa_port_gui import theme
from lsa_port_gui.model.findings import label_of, text_of
from lsa_port_gui.model.state import State
from lsa_port_gui.widgets.basics import button
from lsa_port_gui.widgets.card import Card

_PAD = 6
_STAR_WIDTH = 24
_LONGEST_SEARCHED = 20_000
_LONGEST_SHOWN = 100_000


@dataclass(frozen=True, eq=False)
class Listing:
    """Documents to list. ``scores`` has their names as its index, and up to two columns."""

    state: State
    scores: pd.DataFrame
    terms: Sequence[str] = ()
    starred: Collection[str] | None = None
    note: Callable[[str], str] | None = field(default=None)

    @classmethod
    def of(
        cls, state: State, names: Sequence[str] | pd.Index, terms: Sequence[str] = ()
    ) -> "Listing":
        return cls(state, pd.DataFrame(index=pd.Index(names, dtype=object)), terms)

    def snippet(self, name: str, width: int) -> lp.Snippet:
        text = text_of(self.state, name)[:_LONGEST_SEARCHED]
        return lp.snippet(text, self.terms, _tokenizer(self.state), width)

    def note_on(self, name: str) -> str:
        return one_line(self.note(name) if self.note else label_of(self.state, name))


def _tokenizer(state: State) -> lp.Tokenizer | None:
    return state.space.recipe.tokenizer if state.space else None


def _in_utf16(text: str, marks: list[tuple[int, int]]) -> list[tuple[int, int]]:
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


def _marker() -> QTextCharFormat:
    style = QTextCharFormat()
    style.setBackground(QColor(theme.current().mark))
    return style


class _Model(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.set_listing(Listing.of(State(), []))

    def set_listing(self, listing: Listing) -> None:
        self.beginResetModel()
        self.listing, self.snippet = listing, lru_cache(256)(listing.snippet)
        self.names, self.values = listing.scores.index, listing.scores.to_numpy()
        self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.names)

    def scores_of(self, row: int) -> list[str]:
        """The first score bare, and any second one after its name."""
        texts = [f"{value:z.2f}" for value in self.values[row]]
        return texts[:1] + [f"{self.listing.scores.columns[1]} {text}" for text in texts[1:]]

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return "  ".join([self.names[index.row()], *self.scores_of(index.row())])
        return None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "DocumentList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: Any, index: Any) -> QSize:
        lines = 3 if self._view.listing.state.corpus is not None else 2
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
        score, other = [*model.scores_of(index.row()), "", ""][:2]
        if listing.starred is not None:
            is_starred = name in listing.starred
            _put(
                painter,
                line,
                "★" if is_starred else "☆",
                bold,
                tones.accent if is_starred else tones.muted,
                True,
            )
        _put(painter, line, other, option.font, tones.muted, from_right=True)
        _put(painter, line, score, bold, tones.accent)
        _put(painter, line, one_line(name), bold, tones.ink)
        _put(painter, line, listing.note_on(name), option.font, tones.muted)

        letters = int(1.7 * area.width() / option.fontMetrics.horizontalAdvance("abcde fghi") * 10)
        painter.setPen(QColor(tones.ink))
        body = area.adjusted(0, line.height() + 2, 0, 0)
        _put_snippet(painter, body, model.snippet(name, max(letters // 10 * 10, 20)), option.font)
        painter.restore()

    def editorEvent(self, event: Any, model: Any, option: Any, index: Any) -> bool:
        if model.listing.starred is None or event.type() != QEvent.Type.MouseButtonRelease:
            return False
        corner = QRect(
            option.rect.right() - _STAR_WIDTH, option.rect.top(), _STAR_WIDTH, _STAR_WIDTH
        )
        if not corner.contains(event.position().toPoint()):
            return False
        self._view.star_toggled.emit(model.names[index.row()])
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


def _put_snippet(painter: QPainter, area: QRect, snippet: lp.Snippet, font: QFont) -> None:
    layout = QTextLayout(snippet.text, font)
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(wrapping)
    ranges = []
    for start, end in _in_utf16(*snippet):
        marked = QTextLayout.FormatRange()
        marked.start, marked.length, marked.format = start, end - start, _marker()
        ranges.append(marked)
    layout.setFormats(ranges)
    spacing = QFontMetrics(font).lineSpacing()
    layout.beginLayout()
    for number in range(max(round(area.height() / spacing), 1)):
        if (line := layout.createLine()).isValid():
            line.setLineWidth(area.width())
            line.setPosition(QPointF(0, number * spacing))
    layout.endLayout()
    layout.draw(painter, area.topLeft())


class DocumentList(QListView):
    """Snippets are made only for the rows on screen, so the list can be of any length."""

    exports = "table"
    picked = Signal(str)
    star_toggled = Signal(str)

    def __init__(self) -> None:
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)

    @property
    def listing(self) -> Listing:
        return self._model.listing

    def show_listing(self, listing: Listing) -> None:
        self._model.set_listing(listing)
        self.scrollToTop()

    def table(self) -> pd.DataFrame:
        listing = self.listing
        state, table = listing.state, listing.scores.rename_axis("document")
        if listing.note or state.labels is not None:
            table = table.assign(label=list(map(listing.note_on, table.index)))
        if state.corpus is None:
            return table
        texts = pd.Series(state.corpus.texts, state.corpus.names, dtype=object)[table.index]
        return table.assign(start=[one_line(text[:300]) for text in texts])

    def keyPressEvent(self, event: Any) -> None:
        before = self.currentIndex()
        if (
            event.key() == Qt.Key.Key_Space
            and before.isValid()
            and self.listing.starred is not None
        ):
            self.star_toggled.emit(self._model.names[before.row()])
            return
        super().keyPressEvent(event)
        if self.currentIndex().isValid() and self.currentIndex() != before:
            self._pick(self.currentIndex())

    def _pick(self, index: QModelIndex) -> None:
        if index.row() < self._model.rowCount():
            self.picked.emit(self._model.names[index.row()])


class Reader(Card):
    """One document's whole text, with some terms marked. Hidden until there is one."""

    more_wanted = Signal(str)

    def __init__(self) -> None:
        self.view = QPlainTextEdit(readOnly=True)
        self.name = ""
        tip = "Search for the documents that are most like this one."
        self.more = button("More like this", lambda: self.more_wanted.emit(self.name), "link", tip)
        close = button("✕", None, "link", "Close")
        super().__init__("", self.view, self.more, close)
        close.clicked.connect(self.hide)
        self.hide()

    def read(self, state: State, name: str, terms: Sequence[str] = ()) -> None:
        self.name = name
        tokenizer = _tokenizer(state) or lp.Tokenizer(min_word_length=None)
        whole = tokenizer.readable(text_of(state, name)).replace("\r\n", "\n").strip()
        text = whole[:_LONGEST_SHOWN]
        self.view.setPlainText(text + " […]" * (text != whole) or "This document has no text.")
        selections = []
        for start, end in _in_utf16(text, marked_words(text, terms, tokenizer)[:500]):
            cursor = QTextCursor(self.view.document())
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            selection: Any = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = cursor, _marker()
            selections.append(selection)
        self.view.setExtraSelections(selections)
        self.show_content(" · ".join(filter(None, map(one_line, [name, label_of(state, name)]))))
        self.show()

    def follow(self, documents: DocumentList) -> None:
        """Show each document that is picked in a list."""
        documents.picked.connect(
            lambda name: self.read(documents.listing.state, name, documents.listing.terms)
        )
