"""What is in the menu bar, and the shortcuts."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from lsa_port_gui.dialogs.about import show_about, show_glossary
from lsa_port_gui.model.exports import WHOLE_WORK
from lsa_port_gui.model.sources import EXAMPLES
from lsa_port_gui.navigation import GROUPS
from lsa_port_gui.widgets.basics import caption

# GATHERED from actions: Menus made from records. Knows nothing of what the actions do.


class Action(NamedTuple):
    """``is_enabled``, ``is_checked`` and ``detail``, which follows the text, are asked anew."""

    id: str
    text: str
    run: Callable[[], object]
    keys: str | QKeySequence.StandardKey | None = None
    is_enabled: Callable[[], bool] = lambda: True
    is_checked: Callable[[], bool] | None = None
    detail: Callable[[], str | None] | None = None


class Menu(NamedTuple):
    """``entries`` may be a function, which gives captions and their actions each time it opens."""

    text: str
    entries: "list[Entry] | Callable[[], list[tuple[str, Any]]]"


SEPARATOR = None
Entry: TypeAlias = Action | Menu | None


class Actions:
    def __init__(self, bar: QMenuBar, menus: Iterable[Menu]) -> None:
        self.by_id: dict[str, QAction] = {}
        self._records: list[Action] = []
        for menu in menus:
            self._fill(bar.addMenu(menu.text), menu)
        self.refresh()

    def refresh(self) -> None:
        for record in self._records:
            self.by_id[record.id].setEnabled(record.is_enabled())
            self.by_id[record.id].setChecked(bool(record.is_checked and record.is_checked()))
            if record.detail is not None:
                detail = caption(record.detail() or "")
                self.by_id[record.id].setText(f"{record.text} {detail}".strip())

    def _fill(self, menu: QMenu, record: Menu) -> None:
        if callable(entries := record.entries):
            menu.aboutToShow.connect(lambda: _fill_anew(menu, entries()))
            return
        menu.aboutToShow.connect(self.refresh)
        for entry in entries:
            if isinstance(entry, Menu):
                self._fill(menu.addMenu(entry.text), entry)
            elif entry is SEPARATOR:
                menu.addSeparator()
            else:
                self._add(menu, entry)

    def _add(self, menu: QMenu, record: Action) -> None:
        action = self.by_id[record.id] = menu.addAction(record.text)
        self._records.append(record)
        action.setCheckable(record.is_checked is not None)
        action.triggered.connect(lambda: record.run())
        if isinstance(record.keys, str):
            action.setShortcut(QKeySequence(record.keys))
        elif record.keys is not None:
            action.setShortcuts(record.keys)


def _fill_anew(menu: QMenu, entries: list[tuple[str, Any]]) -> None:
    menu.clear()
    for text, run in entries:
        menu.addAction(caption(text)).triggered.connect(lambda _=False, run=run: run())
    if menu.isEmpty():
        menu.addAction("None here").setEnabled(False)


_Key = QKeySequence.StandardKey
# macOS keeps F11 for itself.
_FULL_SCREEN = _Key.FullScreen if sys.platform == "darwin" else "F11"


def menus_of(window: Any) -> list[Menu]:
    files, controller, step_k = window.files, window.controller, window.k_control.step
    recovery = window.recovery

    def with_space(*fields: Any, needs: Callable[[Any], bool] = lambda state: True) -> Action:
        def is_enabled() -> bool:
            return controller.state.space is not None and needs(controller.state)

        return Action(*fields)._replace(is_enabled=is_enabled)

    def cards(title: str, use: Callable[[Any], None]) -> list[Menu]:
        def entries(kind: str) -> list[tuple[str, Any]]:
            return [(card.title.text(), partial(use, card)) for card in window.page.cards(kind)]

        return [Menu(title.format(kind), partial(entries, kind)) for kind in ("table", "figure")]

    def search() -> None:
        window.show_page("search")
        window.page.field.selectAll()

    def theme(name: str) -> Action:
        action = Action(f"theme.{name}", f"&{name.title()}", partial(window.set_theme, name))
        return action._replace(is_checked=lambda: name == window.memory.value("theme", "system"))

    def step(name: str, keys: Any, detail: Callable[[], str | None]) -> Action:
        action = Action(name, f"&{name.title()}", getattr(controller, name), keys)
        return action._replace(is_enabled=lambda: detail() is not None, detail=detail)

    examples: list[Entry] = [
        Action(f"example.{name}", title, partial(files.open_example, name))
        for name, (title, _) in EXAMPLES.items()
    ]
    exports = [
        with_space(
            f"export.{kind}",
            f"{way.title}…",
            partial(files.export, kind),
            way.keys,
            needs=way.is_possible,
        )
        for kind, way in WHOLE_WORK.items()
    ]
    views: list[Entry] = []
    for number, (group, pages) in enumerate(GROUPS.items(), 1):
        go = partial(window.navigation.step_into, group)
        views.append(with_space(f"group.{group}", group, go, f"Ctrl+{number}"))
        for page in pages:
            show = partial(window.show_page, page.name)
            views.append(with_space(f"view.{page.name}", f"    {page.title}", show))
        views.append(SEPARATOR)
    file_menu: list[Entry] = [
        Action("open", "&Open…", files.choose_file, _Key.Open),
        Action("open_folder", "Open &folder…", files.choose_folder, "Ctrl+Shift+O"),
        Action("type_matrix", "&Type or paste a matrix…", files.type_matrix, _Key.New),
        Menu("E&xamples", examples),
        Menu(
            "&Recent", lambda: [(Path(p).name, partial(files.open_path, p)) for p in files.recent]
        ),
        Action(
            "recover", "Reco&ver unsaved work…", recovery.offer, None, lambda: recovery.has_offer
        ),
        SEPARATOR,
        with_space("add", "A&dd documents…", files.add_documents),
        with_space("refit", "F&it anew", controller.release, needs=lambda state: state.can_refit),
        with_space("use_settings", "&Use words and settings from…", files.use_settings),
        SEPARATOR,
        with_space("save", "&Save", files.save, _Key.Save),
        with_space("save_as", "Save &as…", lambda: files.save(ask=True), "Ctrl+Shift+S"),
        with_space(
            "report",
            "Write a re&port…",
            files.write_report,
            "Ctrl+R",
            needs=lambda state: len(state.study.docs) > 1,
        ),
        Menu("&Export", [*cards("A &{}", files.export_card), SEPARATOR, *exports]),
        SEPARATOR,
        Action("quit", "&Quit", window.close, "Ctrl+Q"),
    ]
    edit_menu: list[Entry] = [
        step("undo", _Key.Undo, lambda: controller.undo_name),
        step("redo", _Key.Redo, lambda: controller.redo_name),
        SEPARATOR,
        *cards("Copy &{}", files.copy_card),
        SEPARATOR,
        with_space("search", "&Search", search, _Key.Find),
        with_space("more_dimensions", "&More dimensions", partial(step_k, +1), "Ctrl+Up"),
        with_space("fewer_dimensions", "Fe&wer dimensions", partial(step_k, -1), "Ctrl+Down"),
        SEPARATOR,
        Action("cancel", "&Cancel", controller.jobs.cancel_all, "Esc"),
    ]
    panel = Action("panel", "Side &panel", window.toggle_panel, "Ctrl+B")
    views += [
        panel._replace(is_checked=lambda: not window.prepare.isHidden()),
        Action("larger_text", "&Larger text", lambda: window.resize_text(+1), _Key.ZoomIn),
        Action("smaller_text", "S&maller text", lambda: window.resize_text(-1), _Key.ZoomOut),
        Action("full_screen", "&Full screen", window.toggle_full_screen, _FULL_SCREEN),
        Menu("&Theme", [theme(name) for name in ("system", "light", "dark")]),
    ]
    help_menu: list[Entry] = [
        Action("glossary", "&Terms of art", lambda: show_glossary(window), _Key.HelpContents),
        Action("about", "&About lsa_port", lambda: show_about(window)),
    ]
    menus = {"&File": file_menu, "&Edit": edit_menu, "&View": views, "&Help": help_menu}
    return [Menu(*pair) for pair in menus.items()]
