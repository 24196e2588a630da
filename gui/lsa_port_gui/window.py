"""The main window: puts the parts together, and remembers its layout."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, QSize
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QMainWindow,
    QPlainTextEdit,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from lsa_port_gui import theme
from lsa_port_gui.controller import Controller
from lsa_port_gui.files import Files
from lsa_port_gui.menus import Menus
from lsa_port_gui.navigation import PAGES, Navigation
from lsa_port_gui.overrides import guard_overrides
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.prepare import KControl, PreparePanel
from lsa_port_gui.pages.welcome import Welcome
from lsa_port_gui.recovery import Recovery
from lsa_port_gui.status import ErrorNote, Status
from lsa_port_gui.widgets.basics import STRETCH, box, button, column, row

_TEXT_STEPS = range(-2, 9)


class Window(QMainWindow):
    """``memory`` keeps the user's preferences, and the folder ``copies`` their unsaved work."""

    def __init__(self, memory: QSettings, copies: Path | None = None) -> None:
        guard_overrides()
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(theme.icon())
        self.memory = memory
        self._apply_theme()
        self._may_close = False
        self.controller = Controller(self)
        self.files = Files(self, self.controller, memory)
        self.recovery = Recovery(self, self.controller, self.files, copies)
        self.welcome = Welcome(self.files)
        self.navigation = Navigation()
        self.prepare = PreparePanel(self.controller)
        self.k_control = KControl(self.controller)
        self.status = Status(self.controller)
        self.pages: dict[str, Any] = {}
        self._lay_out()
        self.menus = Menus(self)
        self._connect()
        self._restore_layout()
        self._undo_keys = _UndoKeys(self)
        self.show_page("themes")

    @property
    def page(self) -> Page:
        page = self._views.currentWidget()
        assert isinstance(page, Page)
        return page

    @property
    def theme_name(self) -> str:
        """One of "system", "light" and "dark"."""
        return str(self.memory.value("theme", "system"))

    def show_page(self, name: str) -> None:
        if name not in self.pages:
            # Building all the views would more than double the time to start.
            kind = next(page for page in PAGES if page.name == name)
            self._add_page(kind(self.controller, self.files))
        self.navigation.show_page(name)
        self._views.setCurrentWidget(self.pages[name])
        self.page.setFocus()
        self.error.hide()
        self._show_state()

    def toggle_panel(self) -> None:
        self.prepare.setVisible(self.prepare.isHidden())

    def toggle_full_screen(self) -> None:
        if self.isFullScreen():
            self.showNormal()
        else:
            self.showFullScreen()

    def set_theme(self, name: str) -> None:
        self.memory.setValue("theme", name)
        self._apply_theme()

    def resize_text(self, step: int) -> None:
        size = self._text_size() + step
        if size in _TEXT_STEPS:
            self.memory.setValue("text size", size)
            self._apply_theme()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        self.files.open_path(*paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.controller.is_writing:
            # A save may yet fail, and the work must then still be here.
            event.ignore()
            self.controller.after_writing(self.close)
        elif self.files.has_unsaved_work() and not self._may_close:
            event.ignore()
            self.files.confirm_leaving(self._close_anyway)
        else:
            self.memory.setValue("geometry", self.saveGeometry())
            self.memory.setValue("panel", not self.prepare.isHidden())
            self.hide()
            self.recovery.close()
            self.controller.jobs.shut_down()

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _text_size(self) -> int:
        size: Any = self.memory.value("text size", 0, int)
        return size if size in _TEXT_STEPS else 0

    def _apply_theme(self) -> None:
        theme.apply(self.theme_name, self._text_size())

    def _lay_out(self) -> None:
        self._views = QStackedWidget()
        panel = button("☰", self.toggle_panel, "group", "Show or hide the side panel (Ctrl+B).")
        panel.setAccessibleName("Side panel")
        header = row(panel, self.navigation, STRETCH, self.k_control, spacing=2)
        header.setStretchFactor(self.k_control, 3)
        views = column(header, self._views, margins=(6, 8, 10, 0))
        self._workspace = box(row(self.prepare, views, spacing=0))
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        self._stack.addWidget(self._workspace)
        whole = box(column(self._stack))
        self.setCentralWidget(whole)
        self.error = ErrorNote(whole)
        self.setStatusBar(self.status)

    def _connect(self) -> None:
        controller = self.controller
        controller.changed.connect(self._show_state)
        controller.changed.connect(self.menus.refresh)
        controller.began.connect(self.error.hide)
        controller.failed.connect(self.error.say)
        controller.opened.connect(lambda: self.navigation.begin(controller.state))
        controller.page_wanted.connect(self.show_page)
        self.status.notices.hidden_rows_wanted.connect(self.files.include_hidden_rows)
        self.navigation.page_wanted.connect(self.show_page)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _add_page(self, page: Page) -> None:
        self.pages[page.name] = page
        self._views.addWidget(page)
        page.refreshed.connect(self._offer_settings)
        for splitter in page.findChildren(QSplitter):
            self._remember_sizes(splitter)

    def _remember_sizes(self, splitter: QSplitter) -> None:
        key = f"panes/{splitter.objectName()}"
        sizes = self.memory.value(key)
        if isinstance(sizes, QByteArray):
            splitter.restoreState(sizes)
        splitter.splitterMoved.connect(lambda: self.memory.setValue(key, splitter.saveState()))

    def _show_state(self) -> None:
        origin = self.controller.state.origin
        # Qt puts its mark for unsaved work in place of [*], and reads two of those as a plain one.
        if origin is None:
            self._stack.setCurrentWidget(self.welcome)
            self.setWindowTitle("[*]lsa_port")
        else:
            self._stack.setCurrentWidget(self._workspace)
            title = origin.title.replace("[*]", "[*][*]")
            self.setWindowTitle(f"{title}[*] – lsa_port")
        self.setWindowModified(self.controller.has_unsaved_work)
        self._offer_settings()
        self.status.show_state(self.page.follows_rows)

    def _offer_settings(self) -> None:
        """k and the weights are never shown beside a result that they do not change."""
        state = self.controller.state
        offered = ("weights",) if state.space is None else self.page.depends_on(state)
        self.k_control.setVisible("k" in offered)
        self.prepare.weights.setVisible("weights" in offered and not state.is_fixed)

    def _restore_layout(self) -> None:
        self.resize(self.screen().availableSize().boundedTo(QSize(1280, 720)))
        geometry = self.memory.value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        self.prepare.setVisible(bool(self.memory.value("panel", True, bool)))


class _UndoKeys(QObject):
    """Passes the keys for Undo and Redo on to the menu when a field has no typing to take back.

    Qt would give them to the field in focus in any case.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        field: Any
        if isinstance(watched, QPlainTextEdit):
            field = watched.document()
        elif isinstance(watched, QLineEdit):
            field = watched
        else:
            field = watched.findChild(QLineEdit)
        if event.matches(QKeySequence.StandardKey.Undo):
            return not field.isUndoAvailable()
        if event.matches(QKeySequence.StandardKey.Redo):
            return not field.isRedoAvailable()
        return False

    def _follow(self, _old: QWidget | None, new: QWidget | None) -> None:
        kinds = ("QLineEdit", "QPlainTextEdit", "QAbstractSpinBox")
        if new is not None and any(map(new.inherits, kinds)):
            new.installEventFilter(self)
