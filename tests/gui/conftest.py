"""A user who works the real window, and the means to hold the library's work at any point."""

import gc
import inspect
import os
import runpy
import sys
import threading
from copy import deepcopy
from functools import wraps
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox

import lsa_port as lp
from lsa_port.core.progress import silent
from lsa_port.learn import layout
from lsa_port.linalg.threads import blas_threads
from lsa_port.study.themes import finding
from lsa_port_gui.navigation import PAGES
from lsa_port_gui.window import Window

LEFT = Qt.MouseButton.LeftButton
MOST_TURNS = 12_000


class User:
    """Works the window with clicks and keys. Only the system's file dialogs are stood in for."""

    views = tuple(page.name for page in PAGES)

    def __init__(self, qtbot, folder):
        self.qtbot, self.folder, self.chosen_files = qtbot, folder, []
        self.start()

    def start(self, copies=None):
        memory = QSettings(str(self.folder / "app.ini"), QSettings.Format.IniFormat)
        self.window = Window(memory, copies)
        # Otherwise Python's collector would destroy it in a later test, perhaps on a job's thread.
        memory.setParent(self.window)
        self.controller = self.window.controller
        self.window.resize(1280, 720)
        self.window.show()
        self.window.activateWindow()
        self.settle()

    def stop(self):
        self.window.recovery.close()
        self.controller.jobs.shut_down()
        self.window.hide()
        self.pause(5)
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def state(self):
        return self.controller.state

    @property
    def page(self):
        return self.window.page

    @property
    def message(self):
        """The error on show, or else the notices."""
        if self.window.error.isVisible():
            return self.window.error.text.text()
        return "\n".join(each.text for each in self.window.status.notices.notices) or None

    def pause(self, milliseconds):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def until(self, condition):
        """It counts turns and not seconds, so a busy machine gets longer."""
        for turn in range(MOST_TURNS):
            # Most conditions hold as soon as the events that are waiting have been handled.
            self.pause(5 if turn else 0)
            if condition():
                return
        pytest.fail("the app did not get there")

    def settle(self):
        """The second round is for the jobs that drawing the first one's results has started."""
        for _ in range(2):
            self.until(lambda: not self.controller.jobs.active)

    def click(self, widget, place=None, wait=True):
        assert widget.isVisible()
        assert widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT, pos=place or QPoint(8, widget.height() // 2))
        if wait:
            self.settle()

    def type(self, widget, text, wait=True):
        widget.setFocus()
        widget.selectAll()
        self.qtbot.keyClick(widget, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(widget, str(text))
        self.qtbot.keyClick(widget, Qt.Key.Key_Return)
        if wait:
            self.settle()

    def paste(self, editor, text):
        QApplication.clipboard().setText(text)
        editor.setFocus()
        editor.selectAll()
        self.qtbot.keyClick(editor, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        self.until(lambda: not any(pause.isActive() for pause in editor.findChildren(QTimer)))
        self.settle()

    def pick(self, choice, text):
        assert choice.isVisible()
        self.qtbot.keyClick(choice, Qt.Key.Key_Space)
        view = choice.view()
        view.setCurrentIndex(view.model().index(choice.findText(text), 0))
        self.qtbot.keyClick(view, Qt.Key.Key_Return)
        assert choice.currentText() == text
        self.settle()

    def click_row(self, view, row, from_right=None):
        index = view.model().index(row, 0)
        view.scrollTo(index)
        area = view.visualRect(index)
        place = area.center() if from_right is None else area.topRight() + QPoint(-from_right, 12)
        self.click(view.viewport(), place)

    def place_in(self, figure, x, y):
        across, up = figure.ax.transData.transform((x, y)) / figure.device_pixel_ratio
        return QPoint(round(across), round(figure.height() - up))

    def menu(self, entry, *files, wait=True):
        self.chosen_files += files
        actions = self.window.menus.actions
        (action,) = (a for a in actions if a.text().replace("&", "").removesuffix("…") == entry)
        assert action.isEnabled()
        action.trigger()
        if wait:
            self.settle()

    def go(self, name):
        """By the View menu, since a group's button would first draw another of its views."""
        self.menu(next(f"    {page.title}" for page in PAGES if page.name == name))
        return self.page

    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog) if each.isVisible()), None)

    def answer(self, button, *files):
        self.chosen_files += files
        self.click(self.dialog().button(getattr(QMessageBox.StandardButton, button)))

    def example(self, name):
        self.click(self.window.welcome.examples[name])

    def open(self, path, **picks):
        self.menu("Open", path)
        dialog = self.dialog()
        if dialog is not None and not isinstance(dialog, QMessageBox):
            for field, text in picks.items():
                self.pick(dialog.fields[field], text)
            self.click(dialog.ok)

    def search(self, text):
        self.type(self.go("search").field, text)
        return self.page.hits.listing.scores

    def exported_script(self):
        """The variables of the exported script, after running it."""
        self.menu("As Python script", self.folder / "script.py")
        return runpy.run_path(str(self.folder / "script.py"))


@pytest.fixture(scope="session")
def known_themes():
    return {}


@pytest.fixture
def quick_library(request, monkeypatch, known_themes):
    """Spares the work that every opening of texts causes, and that the library's tests check."""
    monkeypatch.setattr(layout, "_FEWEST_FOR_TSNE", 10**6)
    propose = finding.propose_themes

    def propose_once(counts, document, number, progress):
        key = counts.toarray().tobytes(), counts.shape, document.tobytes(), number
        if key not in known_themes:
            known_themes[key] = propose(counts, document, number, progress)
        return deepcopy(known_themes[key])

    # A test that holds a step of the library must reach it, whichever tests ran before.
    if "hold" not in request.fixturenames:
        monkeypatch.setattr(finding, "propose_themes", propose_once)
    # On data this small, more threads of BLAS only spin, and take the core of another test.
    with blas_threads(1):
        yield


@pytest.fixture(scope="module")
def quick_collection():
    """Python's collector would go through all the loaded modules again in nearly every test."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch, quick_library, quick_collection):
    threads = set(threading.enumerate())
    user = User(qtbot, tmp_path)

    def choose(*_):
        return str(user.chosen_files.pop(0)) if user.chosen_files else "", ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", choose)
    monkeypatch.setattr(
        QFileDialog, "getOpenFileNames", lambda *_: (list(filter(None, choose()[:1])), "")
    )
    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: choose()[0])
    yield user
    user.stop()
    assert {each for each in threading.enumerate() if not each.daemon} <= threads


class Gate:
    """Holds a library call on its thread until it is opened, while letting it be cancelled."""

    def __init__(self, monkeypatch, name):
        self.reached, self.opened = threading.Event(), threading.Event()
        # Each module that uses a function holds it under its own name.
        modules = [module for key, module in sys.modules.items() if key.startswith("lsa_port")]
        found = getattr(lp, name, None) or next(vars(m)[name] for m in modules if name in vars(m))
        real = inspect.unwrap(found)

        # A recorded call looks at the signature to see whether to pass progress.
        @wraps(real)
        def held(*arguments, **options):
            progress = options.get("progress", arguments[-1] if callable(arguments[-1]) else silent)
            self.reached.set()
            while not self.opened.wait(0.002):
                progress("Held", 0.5)
            return real(*arguments, **options)

        for module in modules:
            if inspect.unwrap(vars(module).get(name)) is real:
                monkeypatch.setattr(module, name, held)


@pytest.fixture
def hold(monkeypatch):
    return lambda name: Gate(monkeypatch, name)


@pytest.fixture
def italian_csv(tmp_path):
    """Model-written reviews, as an Italian Excel saves them."""
    rows = [
        "Recensioni del ristorante;;",
        "codice;commento;stelle",
        "a1;Il servizio è lento e il cameriere è scortese;1",
        "a2;Cameriere scortese, attesa lunga per il caffè;1",
        "a3;;3",
        "a4;La pizza è ottima e il caffè è buono;5",
        "a5;Ottima pizza, dolci buoni <b>davvero</b> $x$;5",
        "a6;Attesa lunga, il servizio è lento;1",
        "a7;I dolci sono buoni, la pizza è perfetta;5",
    ]
    path = Path(tmp_path, "recensioni.csv")
    path.write_bytes("\r\n".join(rows).encode("cp1252"))
    return path


@pytest.fixture(scope="session")
def reviews():
    """The bundled reviews, their counts and their space, as the library makes them."""
    corpus = lp.example("reviews")
    counts = lp.count_corpus(corpus, lp.StudyTokenizer("english", True, stopwords=lp.stopwords()))
    return corpus, counts, lp.lsa(lp.weight(counts), 20)
