"""A list of documents with snippets, and the pane in which one of them is read."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import pandas as pd
from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QModelIndex,
    QPoint,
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
    QKeyEvent,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QListView,
    QPlainTextEdit,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QTextEdit,
)

import lsa_port as lp
from lsa_port_gui import theme
from lsa_port_gui.model.searching import Listing, text_of, tokenizer_of
from lsa_port_gui.model.sheet import fields_of
from lsa_port_gui.model.state import State
from lsa_port_gui.widgets.basics import Card, box, button, column
from lsa_port_gui.widgets.tables import selected_rows

_PAD = 6
_STAR_WIDTH = 24
_LONGEST_SHOWN = 100_000
_LONGEST_UNBROKEN = 24
_ANY_HEIGHT = 2**24 - 1
_MOST_MARKED = 500
# A grey that reads in both themes, since formatted text does not follow a change of theme.
_HEADING_COLOUR = "#7a8494"


class DocumentList(QListView):
    """Snippets are made only for the rows on screen, so the list can be of any length."""

    exports = "table"
    picked = Signal(str)
    star_toggled = Signal(str)
    listed = Signal()
    availability_changed = Signal(bool)
    offers_labelling = True
    text_lines = 2
    link: QPushButton

    def __init__(self) -> None:
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._model = _Model(self)
        self.setModel(self._model)
        self._rows = _DocumentRow(self)
        self.setItemDelegate(self._rows)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)

    @property
    def listing(self) -> Listing:
        return self._model.listing

    @property
    def names(self) -> pd.Index:
        return self._model.names

    @property
    def selected(self) -> pd.Index:
        return self.names[selected_rows(self)]

    @property
    def can_be_labelled(self) -> bool:
        return self.listing.state.can_be_labelled and len(self.names) > 0

    def show_listing(self, listing: Listing) -> None:
        self._model.set_listing(listing)
        self.scrollToTop()
        self.listed.emit()

    def table(self) -> pd.DataFrame:
        return self.listing.table()

    def text_at(self, place: QPoint) -> tuple[str, int] | None:
        """A row's snippet and Qt's position in it, if ``place`` is on that."""
        index = self.indexAt(place)
        if not index.isValid():
            return None
        snippet, body = self._rows.cut_snippet(self.visualRect(index), self.font(), index)
        at = position_at(_lay_out_snippet(snippet, body, self.font()), place - body.topLeft())
        return None if at is None else (snippet.text, at)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # A card disables its list while that is out of date.
        if event.type() == QEvent.Type.EnabledChange:
            self.availability_changed.emit(self.isEnabled())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        can_star = before.isValid() and self.listing.starred is not None
        if event.key() == Qt.Key.Key_Space and can_star:
            self.star_toggled.emit(self.names[before.row()])
            return
        super().keyPressEvent(event)
        if self.currentIndex().isValid() and self.currentIndex() != before:
            self._pick(self.currentIndex())

    def _pick(self, index: QModelIndex) -> None:
        if index.row() < self._model.rowCount():
            self.picked.emit(self._model.names[index.row()])


class Reader(Card):
    """One document's whole text, with some terms marked, and the rest of its row.

    It is hidden until there is a document to read.
    """

    more_wanted = Signal(str)

    def __init__(self) -> None:
        self.view = QPlainTextEdit(readOnly=True)
        self.fields = _RowFields()
        self._parts = column(self.view, self.fields, spacing=2)
        tip = "Search for the documents that are most like this one."
        self.more = button("More like this", lambda: self.more_wanted.emit(self.name), "link", tip)
        self.close_button = button("✕", None, "link", "Close")
        super().__init__("", box(self._parts), self.more, self.close_button)
        self.name = ""
        self._terms: Sequence[str] = ()
        self._shown_counts: object = None
        self._shown_corpus: object = None
        self._shown_labels: object = None
        self.close_button.clicked.connect(self.hide)
        self.hide()

    def follow(self, documents: DocumentList) -> None:
        """Show each document that is picked in a list."""
        documents.picked.connect(
            lambda name: self.read(documents.listing.state, name, documents.listing.terms)
        )

    def read(self, state: State, name: str, terms: Sequence[str] = ()) -> None:
        self.name, self._terms = name, terms
        tokenizer = tokenizer_of(state) or lp.Tokenizer(min_word_length=None)
        whole = tokenizer.readable(text_of(state, name)).replace("\r\n", "\n").strip()
        text = whole[:_LONGEST_SHOWN]
        if text != whole:
            self.view.setPlainText(f"{text} […]")
        else:
            self.view.setPlainText(text or "This document has no text.")
        selections = []
        for start, end in to_utf16(text, lp.marked_words(text, terms, tokenizer)[:_MOST_MARKED]):
            selection: Any = QTextEdit.ExtraSelection()
            selection.cursor = self._cursor_over(start, end)
            selection.format = _highlight_format()
            selections.append(selection)
        self.view.setExtraSelections(selections)
        self._show_row(state)
        self.show()

    def select(self, start: int, end: int) -> None:
        """Select a part of the text on show, and scroll to it."""
        (span,) = to_utf16(self.view.toPlainText(), [(start, end)])
        self.view.setTextCursor(self._cursor_over(*span))
        self.view.centerCursor()

    def scroll_to_first_mark(self) -> None:
        marks: Any = self.view.extraSelections()
        if marks:
            start = marks[0].cursor.selectionStart()
            self.view.setTextCursor(self._cursor_over(start, start))
            self.view.ensureCursorVisible()

    def select_passage(self, passage: str) -> None:
        """Select a passage, if the text on show has it."""
        start = self.view.toPlainText().find(passage)
        if start >= 0:
            self.select(start, start + len(passage))

    def show_state(self, state: State) -> None:
        """Show the same document as it is now, or hide if it is gone."""
        has_same_words = self._shown_counts is state.counts
        is_current = has_same_words and self._shown_corpus is state.corpus
        is_current &= self._shown_labels is state.labels
        if self.isHidden() or is_current or not self.name:
            return
        if has_same_words:
            # A new label must not take the reader back to the top of a long text.
            self._show_row(state)
        elif state.space is not None and self.name in state.space.docs:
            self.read(state, self.name, self._terms)
        else:
            self.hide()

    def say_instead(self, text: str) -> None:
        self.name = ""
        self.show_empty(text)
        self.show()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        is_wide = self.width() > max(3 * self.height(), 40 * self.fontMetrics().height())
        direction = QBoxLayout.Direction
        self._parts.setDirection(direction.LeftToRight if is_wide else direction.TopToBottom)
        self._parts.setStretch(0, 3)
        self._parts.setStretch(1, 2)
        self.fields.is_beside = is_wide
        self.fields.fit_height()

    def _show_row(self, state: State) -> None:
        self._shown_counts, self._shown_corpus = state.counts, state.corpus
        self._shown_labels = state.labels
        self.fields.show_fields(fields_of(state.study, self.name))
        parts = lp.one_line(self.name), lp.one_line(state.label_text(self.name))
        self.show_content(" · ".join(part for part in parts if part))

    def _cursor_over(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.view.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor


def label_action_text(names: pd.Index, is_all: bool = False) -> str:
    """The words of the action that labels some documents, in a menu."""
    if len(names) == 1:
        return "Label this document…"
    return f"Label {'all' if is_all else 'these'} {len(names):,} documents…"


def to_utf16(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Spans of a text, in order, as Qt counts: an emoji is two characters there, and one here."""
    if text.isascii():
        return spans
    converted = []
    last_end = last_qt_end = 0
    for start, end in spans:
        qt_start = last_qt_end + _utf16_length(text[last_end:start])
        qt_end = qt_start + _utf16_length(text[start:end])
        converted.append((qt_start, qt_end))
        last_end, last_qt_end = end, qt_end
    return converted


def position_at(layout: QTextLayout, place: QPoint) -> int | None:
    """Qt's position of the character at a place in a text that has been laid out."""
    for line in map(layout.lineAt, range(layout.lineCount())):
        if line.naturalTextRect().contains(QPointF(place)):
            return line.xToCursor(place.x(), line.CursorPosition.CursorOnCharacter)
    return None


class _Model(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.set_listing(Listing.of(State(), []))

    def set_listing(self, listing: Listing) -> None:
        self.beginResetModel()
        self.listing = listing
        self.snippet = lru_cache(256)(listing.snippet)
        self.names = listing.scores.index
        self.values = listing.scores.to_numpy()
        self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.names)

    def scores_of(self, row: int) -> list[str]:
        """The first score bare, and any others after their names."""
        texts = [f"{value:z.2f}" for value in self.values[row]]
        named = zip(self.listing.scores.columns[1:], texts[1:], strict=True)
        return texts[:1] + [f"{name} {text}" for name, text in named]

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return "  ".join([self.names[index.row()], *self.scores_of(index.row())])
        return None


class _DocumentRow(QStyledItemDelegate):
    """Paints one row of a list: a line with the scores, the name and the star, over a snippet."""

    def __init__(self, view: DocumentList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: Any, index: Any) -> QSize:
        lines = 1 + (self._view.text_lines if index.model().listing.state.corpus is not None else 1)
        return QSize(120, lines * option.fontMetrics.lineSpacing() + 2 * _PAD + 3)

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        tones = theme.current()
        painter.save()
        painter.setClipRect(option.rect)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(tones.tint))
        elif option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(option.rect, QColor(tones.stripe))
        painter.setPen(QColor(tones.border))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        self._paint_first_line(painter, option, index)

        snippet, body = self.cut_snippet(option.rect, option.font, index)
        painter.setPen(QColor(tones.ink if snippet.text else tones.muted))
        if not snippet.text and index.model().listing.state.corpus is not None:
            snippet = snippet._replace(text="(no text)")
        _lay_out_snippet(snippet, body, option.font).draw(painter, body.topLeft())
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

    def _paint_first_line(self, painter: QPainter, option: Any, index: Any) -> None:
        tones, model = theme.current(), index.model()
        listing, name = model.listing, model.names[index.row()]
        line = option.rect.adjusted(_PAD - 2, _PAD, -_PAD, -_PAD)
        line.setHeight(option.fontMetrics.lineSpacing())
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        score, *others = model.scores_of(index.row()) or [""]
        if listing.starred is not None:
            star, colour = ("★", tones.accent) if name in listing.starred else ("☆", tones.muted)
            _draw_text(painter, line, star, bold, colour, from_right=True)
        _draw_text(painter, line, "   ".join(others), option.font, tones.muted, from_right=True)
        _draw_text(painter, line, score, bold, tones.accent)
        _draw_text(painter, line, lp.one_line(name), bold, tones.ink)
        _draw_text(painter, line, listing.note_on(name), option.font, tones.muted)
        title, _ = listing.title_and_text(name)
        title = QFontMetrics(bold).elidedText(title, Qt.TextElideMode.ElideRight, line.width())
        _draw_text(painter, line, title, bold, tones.ink)

    def cut_snippet(self, row: QRect, font: QFont, index: Any) -> tuple[lp.Snippet, QRect]:
        """As much of the text as a row has room for, and that room."""
        metrics, model = QFontMetrics(font), index.model()
        body = row.adjusted(_PAD - 2, _PAD + metrics.lineSpacing() + 2, -_PAD, -_PAD)
        # Wrapping leaves some of each line unused.
        room = 0.85 * self._view.text_lines * body.width()
        letters = int(room / metrics.horizontalAdvance("abcde fghi")) * 10
        return model.snippet(index.row(), max(letters, 20)), body


class _RowFields(QPlainTextEdit):
    """Headings with their cells. Under a text it takes only the lines that it needs."""

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName("The rest of the row")
        self.is_beside = False

    def show_fields(self, fields: list[tuple[str, str]]) -> None:
        self.clear()
        cursor = self.textCursor()
        plain, faint = QTextCharFormat(), QTextCharFormat()
        faint.setForeground(QColor(_HEADING_COLOUR))
        for heading, cell in fields:
            cursor.insertText(f"{lp.one_line(heading)}:\N{NO-BREAK SPACE}", faint)
            text = lp.one_line(cell[:_LONGEST_SHOWN])
            if len(text) <= _LONGEST_UNBROKEN:
                text = text.replace(" ", "\N{NO-BREAK SPACE}")
            cursor.insertText(f"{text}     ", plain)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.setVisible(bool(fields))
        self.fit_height()

    def fit_height(self) -> None:
        # Unlike the count of lines, this lays the text out first if its width has changed.
        height = round(self.blockBoundingRect(self.document().firstBlock()).height()) + 8
        self.setMaximumHeight(_ANY_HEIGHT if self.is_beside else height)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self.fit_height()

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().lineSpacing() + 8)


def _draw_text(
    painter: QPainter, line: QRect, text: str, font: QFont, colour: str, from_right: bool = False
) -> None:
    """Write at one end of ``line``, and take the room used off it."""
    metrics = QFontMetrics(font)
    least_width = min(metrics.horizontalAdvance(text), 10 * metrics.averageCharWidth())
    if not text or line.width() < least_width:
        return
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, line.width())
    used = metrics.horizontalAdvance(text) + 8
    painter.setFont(font)
    painter.setPen(QColor(colour))
    if from_right:
        painter.drawText(line, Qt.AlignmentFlag.AlignRight, text)
        line.adjust(0, 0, -used, 0)
    else:
        painter.drawText(line, Qt.AlignmentFlag.AlignLeft, text)
        line.adjust(used, 0, 0, 0)


def _lay_out_snippet(snippet: lp.Snippet, area: QRect, font: QFont) -> QTextLayout:
    layout = QTextLayout(snippet.text, font)
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(wrapping)
    ranges = []
    for start, end in to_utf16(*snippet):
        marked = QTextLayout.FormatRange()
        marked.start = start
        marked.length = end - start
        marked.format = _highlight_format()
        ranges.append(marked)
    layout.setFormats(ranges)
    spacing = QFontMetrics(font).lineSpacing()
    layout.beginLayout()
    for number in range(max(round(area.height() / spacing), 1)):
        line = layout.createLine()
        if line.isValid():
            line.setLineWidth(area.width())
            line.setPosition(QPointF(0, number * spacing))
    layout.endLayout()
    return layout


def _highlight_format() -> QTextCharFormat:
    style = QTextCharFormat()
    style.setBackground(QColor(theme.current().mark))
    return style


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
