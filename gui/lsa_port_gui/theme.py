"""The light and dark looks."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import matplotlib
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication


class Theme(NamedTuple):
    window: str
    card: str
    stripe: str
    border: str
    ink: str
    muted: str
    accent: str
    on_accent: str
    tint: str
    mark: str
    warning: str
    error: str


THEMES = {
    "light": Theme(
        window="#f2f4f7",
        card="#ffffff",
        stripe="#f7f8fa",
        border="#d8dce3",
        ink="#1f2430",
        muted="#5f6878",
        accent="#0b66c2",
        on_accent="#ffffff",
        tint="#dcebfb",
        mark="#ffe9a3",
        warning="#fff4d6",
        error="#fde3e0",
    ),
    "dark": Theme(
        window="#171a20",
        card="#21252d",
        stripe="#262b34",
        border="#39404d",
        ink="#e6e8ee",
        muted="#9aa3b2",
        accent="#6cb8f5",
        on_accent="#0c1622",
        tint="#28405a",
        mark="#6b5716",
        warning="#463a17",
        error="#532622",
    ),
}

_TICK = Path(__file__).with_name("tick.svg").as_posix()
_STYLE = """
QWidget {{ font-size: {size:.1f}pt; }}
QLabel#heading, QLabel#large, QLabel#huge {{ font-weight: 600; }}
QLabel#large, QPlainTextEdit#reading {{ font-size: {large:.1f}pt; }}
QLabel#huge {{ font-size: {huge:.1f}pt; }}
QFrame#card {{ background: {card}; border: 1px solid {border}; border-radius: 8px; }}
QFrame#card QAbstractScrollArea {{ border: none; }}
QFrame#error {{ background: {error}; border: 1px solid {muted}; border-radius: 8px; }}
QFrame#rows[narrowed="true"] {{ background: {tint}; border: 1px solid {accent}; border-radius: 5px; }}
QScrollArea#notices {{ border: 1px solid {muted}; }}
QPushButton#notices {{ background: none; color: {muted}; padding: 1px 8px; }}
QPushButton#notices[unread="true"] {{ background: {warning}; color: {ink}; }}
QLabel#muted {{ color: {muted}; }}
QPushButton {{ background: {card}; border: 1px solid {border}; border-radius: 5px; padding: 4px 12px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton:checked, QPushButton:pressed {{ background: {tint}; border-color: {accent}; }}
QPushButton#primary {{ background: {accent}; color: {on_accent}; border-color: {accent}; font-weight: 600; }}
QPushButton#primary:focus {{ border-color: {ink}; }}
QPushButton:disabled, QPushButton#primary:disabled {{ background: {window}; color: {muted}; border-color: {border}; }}
QPushButton#checklist {{ text-align: left; padding: 4px 8px; border-radius: 3px; }}
QPushButton#checklist::menu-indicator {{ subcontrol-position: right center; right: 5px; }}
QPushButton#link {{ background: none; border: 1px solid transparent; color: {accent}; padding: 1px 4px; text-align: left; }}
QPushButton#link:hover, QPushButton#link:focus {{ background: {tint}; }}
QPushButton#link:checked {{ background: {tint}; border-color: {accent}; }}
QPushButton#link:disabled {{ color: {muted}; }}
QPushButton#link::menu-indicator {{ width: 0; }}
QPushButton#group {{ background: none; border: 1px solid transparent; color: {muted}; font-weight: 600; padding: 5px 10px; }}
QPushButton#group:hover, QPushButton#group:focus {{ background: {tint}; }}
QPushButton#group:checked {{ background: {accent}; color: {on_accent}; }}
QPushButton#tab {{ background: none; border: none; border-bottom: 2px solid transparent; border-radius: 0; color: {muted}; padding: 6px 10px; }}
QPushButton#tab:hover, QPushButton#tab:focus {{ color: {ink}; border-bottom-color: {border}; }}
QPushButton#tab:checked {{ color: {ink}; border-bottom-color: {accent}; }}
QCheckBox::indicator, QListView::indicator {{ width: 12px; height: 12px; background: {card}; border: 1px solid {muted}; border-radius: 3px; }}
QCheckBox::indicator:checked, QListView::indicator:checked {{ background: #1f74cf; border-color: #1f74cf; image: url("{tick}"); }}
QListView::indicator {{ margin: 2px; }}
QListWidget#chips::item {{ background: {tint}; color: {ink}; border-radius: 4px; padding: 0 3px; }}
QCheckBox::indicator:disabled {{ background: {border}; border-color: {border}; }}
QLineEdit {{ background: {card}; border: 1px solid {border}; border-radius: 4px; padding: 2px 3px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QAbstractSpinBox QLineEdit {{ background: none; border: none; padding: 0; }}
QAbstractScrollArea::corner {{ border: none; }}
QLineEdit#query {{ border-radius: 6px; padding: 6px 8px; }}
QHeaderView {{ background: {card}; }}
QHeaderView::section {{ background: {card}; color: {muted}; border: none; padding: 3px 6px; }}
QHeaderView::section:horizontal {{ border-bottom: 1px solid {border}; }}
QTableCornerButton::section {{ background: {card}; border: none; border-bottom: 1px solid {border}; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{ background: {border}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QSplitter::handle {{ background: transparent; }}
QProgressBar {{ background: {border}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QStatusBar::item {{ border: none; }}
QToolTip {{ background: {card}; color: {ink}; border: 1px solid {border}; padding: 5px; }}
"""  # noqa: E501 - one rule to a line


def current() -> Theme:
    is_dark = QGuiApplication.palette().window().color().lightness() < 128
    return THEMES["dark" if is_dark else "light"]


def apply(name: str, text_step: int) -> None:
    """Give the application the look "light" or "dark", or for anything else the system's.

    Each ``text_step`` makes the text, in the figures too, a tenth larger.
    """
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if name not in THEMES:
        is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        name = "dark" if is_dark else "light"
    theme = THEMES[name]
    scale = 1 + text_step / 10
    size = _system_text_size() * scale
    sheet = _STYLE.format(**theme._asdict(), size=size, large=1.1 * size, huge=2 * size, tick=_TICK)
    matplotlib.rcParams["font.size"] = 9.5 * scale
    if application.styleSheet() == sheet:
        return
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setPalette(_palette(theme))
    application.setStyleSheet(sheet)


def icon() -> QIcon:
    """Three points and their directions from the origin."""
    image = QPixmap(128, 128)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#12304f"))
        painter.drawRoundedRect(4, 4, 120, 120, 26, 26)
        for x, y, colour in ((50, 32, "#6cb8f5"), (92, 46, "#35d6a0"), (96, 88, "#ff8266")):
            painter.setPen(QColor(colour))
            painter.setBrush(QColor(colour))
            painter.drawLine(28, 100, x, y)
            painter.drawEllipse(QPointF(x, y), 11, 11)
    return QIcon(image)


@cache
def _system_text_size() -> float:
    return max(QGuiApplication.font().pointSizeF(), 9)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.card), QColor(theme.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, theme.ink),
        ((role.Base, role.ToolTipBase), theme.card),
        ((role.AlternateBase,), theme.stripe),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight, role.Link, role.Accent), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(theme.muted)
    faded.setAlphaF(0.7)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette
