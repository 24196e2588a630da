"""The views in their groups, and the row of buttons that leads to them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.views.choose_k import KPage
from lsa_port_gui.pages.views.classify import ClassifyPage
from lsa_port_gui.pages.views.coding import CodingPage
from lsa_port_gui.pages.views.compare import ComparePage
from lsa_port_gui.pages.views.dimensions import DimensionsPage
from lsa_port_gui.pages.views.documents import DocumentsPage
from lsa_port_gui.pages.views.explain import ExplainPage
from lsa_port_gui.pages.views.map import MapPage
from lsa_port_gui.pages.views.matrix import MatrixPage
from lsa_port_gui.pages.views.search import SearchPage
from lsa_port_gui.pages.views.themes import ThemesPage
from lsa_port_gui.pages.views.words import WordsPage
from lsa_port_gui.widgets.basics import button, make_exclusive, row

GROUPS: dict[str, list[type[Page]]] = {
    "Data": [DocumentsPage, WordsPage, MatrixPage],
    "Explore": [ThemesPage, MapPage, SearchPage, ComparePage],
    "Model": [KPage, DimensionsPage],
    "Learn": [CodingPage, ClassifyPage, ExplainPage],
}
PAGES = [page for pages in GROUPS.values() for page in pages]
_GROUP_OF = {page.name: group for group, pages in GROUPS.items() for page in pages}


class Navigation(QWidget):
    """Only the views of one group show at a time. A group goes back to its last view."""

    page_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._last = {group: pages[0].name for group, pages in GROUPS.items()}
        self.groups = {group: self._group_button(group) for group in GROUPS}
        self.tabs = {page.name: self._tab_button(page) for page in PAGES}
        make_exclusive(self, self.groups.values())
        make_exclusive(self, self.tabs.values())
        groups = row(*self.groups.values(), spacing=0)
        tabs = row(*self.tabs.values(), spacing=0)
        self.setLayout(row(groups, tabs, spacing=18))

    def show_page(self, name: str) -> None:
        group = _GROUP_OF[name]
        self._last[group] = name
        self.groups[group].setChecked(True)
        # With two groups' tabs showing even for a moment, the window would grow to hold them.
        for page in PAGES:
            if page not in GROUPS[group]:
                self.tabs[page.name].hide()
        for page in GROUPS[group]:
            self.tabs[page.name].show()
        self.tabs[name].setChecked(True)

    def begin(self, state: State) -> None:
        """Go to the first view of new work: its own, the themes of texts, or else the map."""
        assert state.origin is not None
        has_texts = state.corpus is not None
        self._last["Data"] = DocumentsPage.name if has_texts else MatrixPage.name
        self._last["Explore"] = ThemesPage.name if has_texts else MapPage.name
        self._last["Learn"] = ExplainPage.name if state.is_toy else CodingPage.name
        self.page_wanted.emit(state.origin.view or self._last["Explore"])

    def step_into(self, group: str) -> None:
        """Go to a group or, if that is on show, to its next view."""
        names = [page.name for page in GROUPS[group]]
        at = names.index(self._last[group])
        if self.groups[group].isChecked():
            at = (at + 1) % len(names)
        self.page_wanted.emit(names[at])

    def _group_button(self, group: str) -> QPushButton:
        tip = ", ".join(page.title for page in GROUPS[group])
        return button(group, lambda: self.page_wanted.emit(self._last[group]), "group", tip)

    def _tab_button(self, page: type[Page]) -> QPushButton:
        return button(page.title, lambda: self.page_wanted.emit(page.name), "tab", page.tip)
