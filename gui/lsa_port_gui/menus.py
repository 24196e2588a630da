"""The menu bar and the shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from lsa_port_gui.dialogs.about import show_about, show_glossary
from lsa_port_gui.model.exports import WHOLE_WORK
from lsa_port_gui.model.sources import EXAMPLES
from lsa_port_gui.navigation import GROUPS, PAGES
from lsa_port_gui.widgets.basics import caption

if TYPE_CHECKING:
    from lsa_port_gui.window import Window

_Key = QKeySequence.StandardKey


class Menus:
    """``actions`` holds every fixed entry by its text, without & and …"""

    def __init__(self, window: Window) -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[Any], bool]] = {}
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        help_menu = bar.addMenu("&Help")
        self._add(help_menu, "&Terms of art", lambda: show_glossary(window), _Key.HelpContents)
        self._add(help_menu, "&About lsa_port", lambda: show_about(window))
        window.controller.changed.connect(self._enable)
        self._enable()

    def _fill_file(self, menu: QMenu) -> None:
        files = self._window.files
        self._add(menu, "&Open…", files.choose_file, _Key.Open)
        self._add(menu, "Open &folder…", files.choose_folder, "Ctrl+Shift+O")
        self._add(menu, "&Type or paste a matrix…", files.type_matrix, _Key.New)
        examples = menu.addMenu("E&xamples")
        for name, (title, _) in EXAMPLES.items():
            self._add(examples, title, partial(files.open_example, name))
        self._on_demand(
            menu.addMenu("&Recent"),
            lambda: [(Path(path).name, partial(files.open_path, path)) for path in files.recent],
        )
        menu.addSeparator()
        self._add_for_space(menu, "&Save", files.save, _Key.Save)
        self._add_for_space(menu, "Save &as…", lambda: files.save(ask=True), "Ctrl+Shift+S")
        export = menu.addMenu("&Export")
        for kind in ("table", "figure"):
            self._on_demand(
                export.addMenu(f"&{kind.title()}"), partial(self._cards, kind, files.export_card)
            )
        export.addSeparator()
        for kind, way in WHOLE_WORK.items():
            keys = "Ctrl+E" if kind == "script" else None
            action = self._add(export, f"{way.title}…", partial(files.export, kind), keys)
            self._conditions[action] = way.is_possible
        menu.addSeparator()
        self._add(menu, "&Quit", self._window.close, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        window = self._window
        for kind in ("table", "figure"):
            self._on_demand(
                menu.addMenu(f"Copy &{kind}"), partial(self._cards, kind, window.files.copy_card)
            )
        menu.addSeparator()
        self._add_for_space(menu, "&Search", lambda: window.show_page("search"), _Key.Find)
        self._add_for_space(menu, "&More dimensions", partial(window.k_control.step, +1), "Ctrl+Up")
        self._add_for_space(
            menu, "Fe&wer dimensions", partial(window.k_control.step, -1), "Ctrl+Down"
        )
        menu.addSeparator()
        self._add(menu, "&Cancel", window.controller.jobs.cancel_all, "Esc")

    def _fill_view(self, menu: QMenu) -> None:
        window = self._window
        for pages in GROUPS.values():
            for page in pages:
                keys = f"Ctrl+{(PAGES.index(page) + 1) % 10}"
                self._add_for_space(menu, page.title, partial(window.show_page, page.name), keys)
            menu.addSeparator()
        panel = self._add(menu, "Side &panel", window.toggle_panel, "Ctrl+B")
        panel.setCheckable(True)
        menu.aboutToShow.connect(lambda: panel.setChecked(not window.prepare.isHidden()))
        self._add(menu, "&Larger text", lambda: window.resize_text(+1), _Key.ZoomIn)
        self._add(menu, "S&maller text", lambda: window.resize_text(-1), _Key.ZoomOut)
        self._add(menu, "&Full screen", window.toggle_full_screen, "F11")
        themes, one_of = menu.addMenu("&Theme"), QActionGroup(menu)
        for name in ("system", "light", "dark"):
            action = self._add(themes, f"&{name.title()}", partial(window.set_theme, name))
            action.setCheckable(True)
            action.setChecked(name == window.memory.value("theme", "system"))
            one_of.addAction(action)

    def _add(self, menu: QMenu, text: str, run: Callable[[], object], keys: Any = None) -> QAction:
        action = menu.addAction(text)
        action.triggered.connect(lambda: run())
        if keys is not None:
            action.setShortcuts(
                QKeySequence.keyBindings(keys) if isinstance(keys, _Key) else [QKeySequence(keys)]
            )
        self.actions[text.replace("&", "").removesuffix("…")] = action
        return action

    def _add_for_space(self, menu: QMenu, text: str, run: Callable[[], object], keys: Any) -> None:
        self._conditions[self._add(menu, text, run, keys)] = lambda state: True

    def _on_demand(self, menu: QMenu, entries: Callable[[], list[tuple[str, Any]]]) -> None:
        def fill() -> None:
            menu.clear()
            for text, run in entries():
                menu.addAction(caption(text)).triggered.connect(lambda _=False, run=run: run())
            if menu.isEmpty():
                menu.addAction("None here").setEnabled(False)

        menu.aboutToShow.connect(fill)

    def _cards(self, kind: str, use: Callable[[Any], None]) -> list[tuple[str, Any]]:
        return [(card.title.text(), partial(use, card)) for card in self._window.page.cards(kind)]

    def _enable(self) -> None:
        state = self._window.controller.state
        for action, is_possible in self._conditions.items():
            action.setEnabled(state.space is not None and is_possible(state))
