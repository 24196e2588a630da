"""The menu bar and its shortcuts, and the two windows of the Help menu."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QMessageBox, QTextBrowser, QWidget

import lsa_port as lp
from lsa_port_gui.model.exports import WHOLE_WORK
from lsa_port_gui.model.sources import EXAMPLES
from lsa_port_gui.model.state import State
from lsa_port_gui.navigation import GROUPS
from lsa_port_gui.widgets.basics import Callback, Card, caption, column

_Key = QKeySequence.StandardKey
_Keys = str | QKeySequence.StandardKey | None
_Test = Callable[[], bool]
# macOS keeps F11 for itself.
_FULL_SCREEN = _Key.FullScreen if sys.platform == "darwin" else "F11"
_GLOSSARY = {
    "LSA": "Latent semantic analysis. It counts words, then keeps only the strongest patterns in "
    "the counts, so that words used in like company come to lie close together.",
    "Term": "A word, a stem or a run of words, after stop words are left out.",
    "Weighting": "Rescales the counts, so that telling words count for more than common ones.",
    "Dimension": "One pattern: terms and documents at one end, set against those at the other.",
    "Singular value": "How much of the matrix a dimension holds.",
    "k": "The number of dimensions kept.",
    "Folding in": "Placing new documents in a space without fitting it again.",
    "Knee": "A k after which the singular values stop falling steeply.",
    "Cosine": "How nearly two things point the same way from the origin: 1 is alike, 0 unrelated. "
    "It is taken in all k dimensions, of which a map shows two.",
    "Frobenius error": "The distance from the matrix to what k dimensions give back.",
    "Label, class": "A group that you know a document to be in, such as its topic or its stars.",
    "χ² and mutual information": "Two measures of how strongly a term goes with a class.",
    "Precision and recall": "Of the documents put in a class, the share that belong there; and of "
    "those that belong there, the share found. F₁ is their harmonic mean.",
    "Cross-validation": "Each part of the documents in turn is predicted by a model trained on the "
    "rest, so that no model is tested on what it has seen.",
    "Theme": "A group of like documents, found without labels: a cluster.",
    "Stability": "How well a theme comes back when the analysis is repeated on samples, up to 1.",
    "WCSS": "Within-cluster sum of squares: how far documents lie from their cluster's centre.",
    "Purity": "The share of documents that have their theme's commonest label.",
    "R-precision": "For R relevant documents, their share of a query's best R hits.",
    "MAP": "Mean average precision: the precision at each relevant document's rank, averaged over "
    "those documents and then over the queries.",
}


class Menus:
    """Fills the window's menu bar, and keeps its ``actions`` up to date."""

    def __init__(self, window: Any) -> None:
        self.actions: list[QAction] = []
        self._window = window
        self._updates: list[Callback] = []
        bar = window.menuBar()
        self._fill_file_menu(self._add_menu(bar, "&File"))
        self._fill_edit_menu(self._add_menu(bar, "&Edit"))
        self._fill_view_menu(self._add_menu(bar, "&View"))
        menu = self._add_menu(bar, "&Help")
        self._add(menu, "&Terms of art", partial(_show_glossary, window), _Key.HelpContents)
        self._add(menu, "&About lsa_port", partial(_show_about, window))
        self.refresh()

    def refresh(self) -> None:
        for update in self._updates:
            update()

    def _fill_file_menu(self, menu: QMenu) -> None:
        window, add, has_space = self._window, self._add, self._when_fitted()
        files, recovery = window.files, window.recovery

        def list_recent() -> list[tuple[str, Callback]]:
            return [(Path(path).name, partial(files.open_path, path)) for path in files.recent]

        add(menu, "&Open…", files.choose_file, _Key.Open)
        add(menu, "Open &folder…", files.choose_folder, "Ctrl+Shift+O")
        add(menu, "&Type texts or a matrix…", files.type_documents, _Key.New)
        examples = self._add_menu(menu, "E&xamples")
        for name, example in EXAMPLES.items():
            add(examples, example.title, partial(files.open_example, name))
        _add_changing_menu(menu, "&Recent", list_recent)
        add(menu, "Reco&ver unsaved work…", recovery.offer, when=lambda: recovery.has_offer)

        menu.addSeparator()
        can_refit = self._when_fitted(lambda state: state.can_refit)
        add(menu, "A&dd documents…", files.add_documents, when=has_space)
        add(menu, "F&it anew", window.controller.refit, when=can_refit)
        add(menu, "&Use words and settings from…", files.use_settings, when=has_space)

        menu.addSeparator()
        can_report = self._when_fitted(lambda state: len(state.study.docs) > 1)
        add(menu, "&Save", files.save, _Key.Save, has_space)
        add(menu, "Save &as…", lambda: files.save(ask=True), "Ctrl+Shift+S", has_space)
        add(menu, "Write a re&port…", files.write_report, "Ctrl+R", can_report)
        exports = self._add_menu(menu, "&Export")
        self._add_card_menus(exports, "A", files.export_card)
        exports.addSeparator()
        for kind, export in WHOLE_WORK.items():
            is_possible = self._when_fitted(export.is_possible)
            add(exports, f"{export.title}…", partial(files.export, kind), export.keys, is_possible)

        menu.addSeparator()
        add(menu, "&Quit", window.close, "Ctrl+Q")

    def _fill_edit_menu(self, menu: QMenu) -> None:
        window, add, has_space = self._window, self._add, self._when_fitted()
        controller, step_k = window.controller, window.k_control.step
        undo = add(menu, "&Undo", controller.undo, _Key.Undo)
        redo = add(menu, "&Redo", controller.redo, _Key.Redo)
        self._updates.append(lambda: _name_step(undo, "&Undo", controller.undo_name))
        self._updates.append(lambda: _name_step(redo, "&Redo", controller.redo_name))

        def search() -> None:
            controller.choose("judgements", is_on=False)
            window.show_page("search")
            window.page.field.selectAll()

        menu.addSeparator()
        self._add_card_menus(menu, "Copy", window.files.copy_card)
        menu.addSeparator()
        add(menu, "&Search", search, _Key.Find, has_space)
        add(menu, "&More dimensions", partial(step_k, +1), "Ctrl+Up", has_space)
        add(menu, "Fe&wer dimensions", partial(step_k, -1), "Ctrl+Down", has_space)
        menu.addSeparator()
        add(menu, "&Cancel", controller.jobs.cancel_all, "Esc")

    def _fill_view_menu(self, menu: QMenu) -> None:
        window, add, has_space = self._window, self._add, self._when_fitted()
        for number, (group, pages) in enumerate(GROUPS.items(), 1):
            go = partial(window.navigation.step_into, group)
            add(menu, group, go, f"Ctrl+{number}", has_space)
            for page in pages:
                add(menu, f"    {page.title}", partial(window.show_page, page.name), when=has_space)
            menu.addSeparator()

        panel = add(menu, "Side &panel", window.toggle_panel, "Ctrl+B")
        self._tick(panel, lambda: not window.prepare.isHidden())
        add(menu, "&Larger text", partial(window.resize_text, +1), _Key.ZoomIn)
        add(menu, "S&maller text", partial(window.resize_text, -1), _Key.ZoomOut)
        add(menu, "&Full screen", window.toggle_full_screen, _FULL_SCREEN)
        themes = self._add_menu(menu, "&Theme")
        for name in ("system", "light", "dark"):
            action = add(themes, f"&{name.title()}", partial(window.set_theme, name))
            self._tick(action, partial(lambda own: own == window.theme_name, name))

    def _add_menu(self, parent: Any, text: str) -> QMenu:
        menu = parent.addMenu(text)
        menu.aboutToShow.connect(self.refresh)
        return menu

    def _add(
        self, menu: QMenu, text: str, run: Callback, keys: _Keys = None, when: _Test | None = None
    ) -> QAction:
        """Add an action, which is enabled only ``when`` a test holds."""
        action = menu.addAction(text)
        action.triggered.connect(lambda: run())
        if isinstance(keys, str):
            action.setShortcut(QKeySequence(keys))
        elif keys is not None:
            action.setShortcuts(keys)
        if when is not None:
            self._updates.append(lambda: action.setEnabled(when()))
        self.actions.append(action)
        return action

    def _tick(self, action: QAction, when: _Test) -> None:
        action.setCheckable(True)
        self._updates.append(lambda: action.setChecked(when()))

    def _when_fitted(self, condition: Callable[[State], bool] = lambda state: True) -> _Test:
        """A test of whether the work has its space, and meets the condition."""
        controller = self._window.controller
        return lambda: controller.state.space is not None and condition(controller.state)

    def _add_card_menus(self, menu: QMenu, prefix: str, use: Callable[[Card], None]) -> None:
        """A menu of the tables that are on show, and one of the figures."""

        def list_cards(kind: str) -> list[tuple[str, Callback]]:
            cards = self._window.page.cards(kind)
            return [(card.title.text(), partial(use, card)) for card in cards]

        for kind in ("table", "figure"):
            _add_changing_menu(menu, f"{prefix} &{kind}", partial(list_cards, kind))


def _add_changing_menu(
    parent: QMenu, text: str, list_entries: Callable[[], list[tuple[str, Callback]]]
) -> None:
    """A menu whose captions and actions are listed anew each time that it opens."""
    menu = parent.addMenu(text)

    def fill() -> None:
        menu.clear()
        for name, run in list_entries():
            menu.addAction(caption(name)).triggered.connect(lambda _=False, run=run: run())
        if menu.isEmpty():
            menu.addAction("None here").setEnabled(False)

    menu.aboutToShow.connect(fill)


def _name_step(action: QAction, verb: str, step: str | None) -> None:
    action.setEnabled(step is not None)
    action.setText(f"{verb} {caption(step or '')}".strip())


def _show_glossary(parent: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Terms of art")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    text = QTextBrowser()
    text.setHtml("".join(f"<p><b>{term}.</b> {meaning}</p>" for term, meaning in _GLOSSARY.items()))
    text.document().setDocumentMargin(16)
    dialog.setLayout(column(text))
    dialog.resize(560, 560)
    dialog.show()


def _show_about(parent: QWidget) -> None:
    box = QMessageBox(parent, text=f"lsa_port {lp.__version__}")
    box.setWindowTitle("About lsa_port")
    box.setInformativeText(
        "Latent semantic analysis with the numbers of R's lsa package.\n"
        f"MIT licence. Uses Qt {qVersion()} under the LGPL."
    )
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
