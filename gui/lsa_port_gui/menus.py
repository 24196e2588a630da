"""The menu bar and its shortcuts, as records, and the two windows of the Help menu."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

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
# macOS keeps F11 for itself.
_FULL_SCREEN = _Key.FullScreen if sys.platform == "darwin" else "F11"
_SEPARATOR = None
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
    "R-precision": "For a class of R documents, its share of a query's best R hits.",
}


class _Action(NamedTuple):
    """``detail`` follows the text. It and the two tests are asked anew after each change."""

    id: str
    text: str
    run: Callback
    keys: _Keys = None
    is_enabled: Callable[[], bool] = lambda: True
    is_checked: Callable[[], bool] | None = None
    detail: Callable[[], str | None] | None = None


class _Menu(NamedTuple):
    text: str
    entries: "list[_Entry]"


class _ChangingMenu(NamedTuple):
    """``entries`` gives captions and their actions each time that the menu opens."""

    text: str
    entries: Callable[[], list[tuple[str, Callback]]]


_Entry: TypeAlias = _Action | _Menu | _ChangingMenu | None


class Menus:
    """Fills the window's menu bar. ``by_id`` has each action under the id of its record."""

    def __init__(self, window: Any) -> None:
        self.by_id: dict[str, QAction] = {}
        self._records: list[_Action] = []
        menus = {
            "&File": _file_entries(window),
            "&Edit": _edit_entries(window),
            "&View": _view_entries(window),
            "&Help": _help_entries(window),
        }
        for text, entries in menus.items():
            self._fill(window.menuBar().addMenu(text), entries)
        self.refresh()

    def refresh(self) -> None:
        for record in self._records:
            action = self.by_id[record.id]
            action.setEnabled(record.is_enabled())
            if record.is_checked is not None:
                action.setChecked(record.is_checked())
            if record.detail is not None:
                detail = caption(record.detail() or "")
                action.setText(f"{record.text} {detail}".strip())

    def _fill(self, menu: QMenu, entries: list[_Entry]) -> None:
        menu.aboutToShow.connect(self.refresh)
        for entry in entries:
            if isinstance(entry, _Action):
                self._add(menu, entry)
            elif isinstance(entry, _Menu):
                self._fill(menu.addMenu(entry.text), entry.entries)
            elif isinstance(entry, _ChangingMenu):
                submenu = menu.addMenu(entry.text)
                submenu.aboutToShow.connect(partial(_fill_anew, submenu, entry))
            else:
                menu.addSeparator()

    def _add(self, menu: QMenu, record: _Action) -> None:
        action = menu.addAction(record.text)
        action.setCheckable(record.is_checked is not None)
        action.triggered.connect(lambda: record.run())
        if isinstance(record.keys, str):
            action.setShortcut(QKeySequence(record.keys))
        elif record.keys is not None:
            action.setShortcuts(record.keys)
        self.by_id[record.id] = action
        self._records.append(record)


def _fill_anew(menu: QMenu, record: _ChangingMenu) -> None:
    menu.clear()
    for text, run in record.entries():
        menu.addAction(caption(text)).triggered.connect(lambda _=False, run=run: run())
    if menu.isEmpty():
        menu.addAction("None here").setEnabled(False)


def _file_entries(window: Any) -> list[_Entry]:
    files, controller, recovery = window.files, window.controller, window.recovery
    has_space = _when_fitted(window)
    can_refit = _when_fitted(window, lambda state: state.can_refit)
    can_report = _when_fitted(window, lambda state: len(state.study.docs) > 1)

    def list_recent() -> list[tuple[str, Callback]]:
        return [(Path(path).name, partial(files.open_path, path)) for path in files.recent]

    def can_recover() -> bool:
        return recovery.has_offer

    examples: list[_Entry] = [
        _Action(f"example.{name}", title, partial(files.open_example, name))
        for name, (title, _) in EXAMPLES.items()
    ]
    exports = [*_card_menus(window, "A", files.export_card), _SEPARATOR]
    for kind, export in WHOLE_WORK.items():
        run = partial(files.export, kind)
        is_enabled = _when_fitted(window, export.is_possible)
        exports.append(_Action(f"export.{kind}", f"{export.title}…", run, export.keys, is_enabled))
    return [
        _Action("open", "&Open…", files.choose_file, _Key.Open),
        _Action("open_folder", "Open &folder…", files.choose_folder, "Ctrl+Shift+O"),
        _Action("type_matrix", "&Type or paste a matrix…", files.type_matrix, _Key.New),
        _Menu("E&xamples", examples),
        _ChangingMenu("&Recent", list_recent),
        _Action("recover", "Reco&ver unsaved work…", recovery.offer, None, can_recover),
        _SEPARATOR,
        _Action("add", "A&dd documents…", files.add_documents, None, has_space),
        _Action("refit", "F&it anew", controller.release, None, can_refit),
        _Action(
            "use_settings", "&Use words and settings from…", files.use_settings, None, has_space
        ),
        _SEPARATOR,
        _Action("save", "&Save", files.save, _Key.Save, has_space),
        _Action("save_as", "Save &as…", lambda: files.save(ask=True), "Ctrl+Shift+S", has_space),
        _Action("report", "Write a re&port…", files.write_report, "Ctrl+R", can_report),
        _Menu("&Export", exports),
        _SEPARATOR,
        _Action("quit", "&Quit", window.close, "Ctrl+Q"),
    ]


def _edit_entries(window: Any) -> list[_Entry]:
    controller, has_space = window.controller, _when_fitted(window)
    more = partial(window.k_control.step, +1)
    fewer = partial(window.k_control.step, -1)

    def history_action(name: str, run: Callback, keys: _Keys, step: Callable[[], Any]) -> _Action:
        return _Action(name, f"&{name.title()}", run, keys, lambda: step() is not None, detail=step)

    def search() -> None:
        window.show_page("search")
        window.page.field.selectAll()

    return [
        history_action("undo", controller.undo, _Key.Undo, lambda: controller.undo_name),
        history_action("redo", controller.redo, _Key.Redo, lambda: controller.redo_name),
        _SEPARATOR,
        *_card_menus(window, "Copy", window.files.copy_card),
        _SEPARATOR,
        _Action("search", "&Search", search, _Key.Find, has_space),
        _Action("more_dimensions", "&More dimensions", more, "Ctrl+Up", has_space),
        _Action("fewer_dimensions", "Fe&wer dimensions", fewer, "Ctrl+Down", has_space),
        _SEPARATOR,
        _Action("cancel", "&Cancel", controller.jobs.cancel_all, "Esc"),
    ]


def _view_entries(window: Any) -> list[_Entry]:
    def theme_action(name: str) -> _Action:
        run = partial(window.set_theme, name)
        return _Action(
            f"theme.{name}", f"&{name.title()}", run, is_checked=lambda: name == window.theme_name
        )

    def has_panel() -> bool:
        return not window.prepare.isHidden()

    has_space = _when_fitted(window)
    views: list[_Entry] = []
    for number, (group, pages) in enumerate(GROUPS.items(), 1):
        go = partial(window.navigation.step_into, group)
        views.append(_Action(f"group.{group}", group, go, f"Ctrl+{number}", has_space))
        for page in pages:
            show = partial(window.show_page, page.name)
            views.append(_Action(f"view.{page.name}", f"    {page.title}", show, None, has_space))
        views.append(_SEPARATOR)
    return [
        *views,
        _Action("panel", "Side &panel", window.toggle_panel, "Ctrl+B", is_checked=has_panel),
        _Action("larger_text", "&Larger text", partial(window.resize_text, +1), _Key.ZoomIn),
        _Action("smaller_text", "S&maller text", partial(window.resize_text, -1), _Key.ZoomOut),
        _Action("full_screen", "&Full screen", window.toggle_full_screen, _FULL_SCREEN),
        _Menu("&Theme", [theme_action(name) for name in ("system", "light", "dark")]),
    ]


def _help_entries(window: QWidget) -> list[_Entry]:
    return [
        _Action("glossary", "&Terms of art", partial(_show_glossary, window), _Key.HelpContents),
        _Action("about", "&About lsa_port", partial(_show_about, window)),
    ]


def _when_fitted(
    window: Any, condition: Callable[[State], bool] = lambda state: True
) -> Callable[[], bool]:
    """A test of whether the work has its space, and meets the condition."""

    def test() -> bool:
        state = window.controller.state
        return state.space is not None and condition(state)

    return test


def _card_menus(window: Any, prefix: str, use: Callable[[Card], None]) -> list[_Entry]:
    """A menu of the tables that are on show, and one of the figures."""

    def list_cards(kind: str) -> list[tuple[str, Callback]]:
        return [(card.title.text(), partial(use, card)) for card in window.page.cards(kind)]

    return [
        _ChangingMenu(f"{prefix} &{kind}", partial(list_cards, kind))
        for kind in ("table", "figure")
    ]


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
