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
from lsa_port_gui.menus import Actions, menus_of
from lsa_port_gui.navigation import PAGES, Navigation
from lsa_port_gui.pages.document_actions import offer_document_actions
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.prepare import KControl, PreparePanel
from lsa_port_gui.pages.welcome import Welcome
from lsa_port_gui.recovery import Recovery
from lsa_port_gui.status import Status
from lsa_port_gui.widgets.basics import STRETCH, Card, boxed, button, column, row
from lsa_port_gui.widgets.notices import ErrorNote

# GATHERED from undo_keys: Shares the keys for Undo and Redo between text fields and the study.


_Key = QKeySequence.StandardKey


class UndoKeys(QObject):
    """Qt gives the keys to the field in focus even when it has no typing to take back."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        field: Any = watched if isinstance(watched, QLineEdit) else watched.findChild(QLineEdit)
        if isinstance(watched, QPlainTextEdit):
            field = watched.document()
        return (event.matches(_Key.Undo) and not field.isUndoAvailable()) or (
            event.matches(_Key.Redo) and not field.isRedoAvailable()
        )

    def _follow(self, _old: QWidget | None, new: QWidget | None) -> None:
        kinds = ("QLineEdit", "QPlainTextEdit", "QAbstractSpinBox")
        if new is not None and any(map(new.inherits, kinds)):
            new.installEventFilter(self)


_TEXT_STEPS = range(-2, 9)


class Window(QMainWindow):
    def __init__(self, memory: QSettings, copies: Path | None = None) -> None:
        """``copies`` is the folder in which unsaved work is kept against a crash."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(theme.icon())
        self.memory = memory
        self._apply_theme()
        self._may_close = False
        self.controller = controller = Controller(self)
        self.files = Files(self, controller, memory)
        self.recovery = Recovery(self, controller, self.files, copies)
        self.welcome, self.navigation = Welcome(), Navigation()
        self.prepare, self.k_control = PreparePanel(controller), KControl(controller)
        self.pages: dict[str, Any] = {}
        self.status = Status(controller)
        self._lay_out()
        self.menus = Actions(self.menuBar(), menus_of(self))
        self._connect()
        self._restore_layout()
        self._undo_keys = UndoKeys(self)
        self.show_page("themes")

    @property
    def page(self) -> Page:
        page = self._views.currentWidget()
        assert isinstance(page, Page)
        return page

    def show_page(self, name: str) -> None:
        if name not in self.pages:
            # Building all the views would more than double the time to start.
            self._add_page(next(page for page in PAGES if page.name == name)(self.controller))
        self.navigation.show_page(name)
        self._views.setCurrentWidget(self.pages[name])
        self.page.setFocus()
        self.error.hide()
        self._show_state()

    def toggle_panel(self) -> None:
        self.prepare.setVisible(self.prepare.isHidden())

    def toggle_full_screen(self) -> None:
        self.showNormal() if self.isFullScreen() else self.showFullScreen()

    def set_theme(self, name: str) -> None:
        self.memory.setValue("theme", name)
        self._apply_theme()

    def resize_text(self, step: int) -> None:
        if (size := self._text_size() + step) in _TEXT_STEPS:
            self.memory.setValue("text size", size)
            self._apply_theme()

    def _text_size(self) -> int:
        size: Any = self.memory.value("text size", 0, int)
        return size if size in _TEXT_STEPS else 0

    def _apply_theme(self) -> None:
        theme.apply(str(self.memory.value("theme", "system")), self._text_size())

    def _lay_out(self) -> None:
        self._views = QStackedWidget()
        panel = button("☰", self.toggle_panel, "group", "Show or hide the side panel (Ctrl+B).")
        panel.setAccessibleName("Side panel")
        header = row(panel, self.navigation, STRETCH, self.k_control, spacing=2)
        header.setStretchFactor(self.k_control, 3)
        views = column(header, self._views)
        views.setContentsMargins(6, 8, 10, 0)
        self._workspace = boxed(row(self.prepare, views, spacing=0))
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        self._stack.addWidget(self._workspace)
        self.setCentralWidget(whole := boxed(column(self._stack)))
        self.error = ErrorNote(whole)
        self.setStatusBar(self.status)

    def _connect(self) -> None:
        controller, files, welcome = self.controller, self.files, self.welcome
        controller.changed.connect(self._show_state)
        controller.changed.connect(self.menus.refresh)
        controller.began.connect(self.error.hide)
        controller.failed.connect(self.error.say)
        controller.opened.connect(lambda: self.navigation.begin(controller.state))
        controller.page_wanted.connect(self.show_page)
        controller.export_wanted.connect(files.export)
        controller.labelling_wanted.connect(files.label_file)
        controller.report_wanted.connect(files.write_report)
        self.navigation.page_wanted.connect(self.show_page)
        welcome.file_wanted.connect(files.choose_file)
        welcome.folder_wanted.connect(files.choose_folder)
        welcome.typing_wanted.connect(files.type_matrix)
        welcome.example_wanted.connect(files.open_example)
        welcome.path_wanted.connect(files.open_path)
        files.recent_changed.connect(lambda: welcome.show_recent(files.recent))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        welcome.show_recent(files.recent)

    def _add_page(self, page: Page) -> None:
        self.pages[page.name] = page
        self._views.addWidget(page)
        offer_document_actions(page, self.controller)
        for card in page.findChildren(Card):
            card.copy_wanted.connect(self.files.copy_card)
            card.export_wanted.connect(self.files.export_card)
            card.data_wanted.connect(self.files.export_table)
            if hasattr(card.content, "failed"):
                card.content.failed.connect(self.controller.failed)
        for splitter in page.findChildren(QSplitter):
            self._remember_sizes(splitter, f"panes/{splitter.objectName()}")

    def _remember_sizes(self, splitter: QSplitter, key: str) -> None:
        if isinstance(sizes := self.memory.value(key), QByteArray):
            splitter.restoreState(sizes)
        splitter.splitterMoved.connect(lambda: self.memory.setValue(key, splitter.saveState()))

    def _show_state(self) -> None:
        origin = self.controller.state.origin
        self._stack.setCurrentWidget(self.welcome if origin is None else self._workspace)
        title = f"{origin.title.replace('[*]', '[*][*]')}[*] – " if origin else "[*]"
        self.setWindowTitle(f"{title}lsa_port")
        self.setWindowModified(self.controller.has_unsaved_work)
        self.status.show_state(self.page.follows_rows)

    def _restore_layout(self) -> None:
        self.resize(self.screen().availableSize().boundedTo(QSize(1280, 720)))
        stored: Any = self.memory.value
        if geometry := stored("geometry"):
            self.restoreGeometry(geometry)
        self.prepare.setVisible(stored("panel", True, bool))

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
            self.files.unless_work_is_lost(self._close_anyway)
        else:
            self.memory.setValue("geometry", self.saveGeometry())
            self.memory.setValue("panel", not self.prepare.isHidden())
            self.hide()
            self.recovery.close()
            self.controller.jobs.shut_down()

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()
