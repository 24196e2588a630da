"""Menus made from records. Knows nothing of what the actions do."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from lsa_port_gui.widgets.basics import caption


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
