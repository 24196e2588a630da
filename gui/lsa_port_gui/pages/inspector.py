"""The pane that tells about one term, one document or a set of documents."""

from PySide6.QtWidgets import QWidget

from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.findings import HITS, documents_with, neighbors_of, where
from lsa_port_gui.model.listing import Listing
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.term_menu import TermMenu
from lsa_port_gui.widgets.basics import Card, button, column, split
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.tables import FrameView


def cosine_tip(state: State) -> str:
    k = state.space.k if state.space else 0
    return f"Cosine in all {k} dimensions" if k > 1 else "Cosine in one dimension"


def close_terms_tip(state: State) -> str:
    least = state.study.neighbor_min_docs
    return cosine_tip(state) + f", of terms in {least} or more documents" * (least > 1)


class Inspector(QWidget):
    """It follows the state, so what it shows never belongs to an earlier k."""

    def __init__(self, page: Page, invitation: str) -> None:
        super().__init__(minimumWidth=230)
        self._page, self._invitation = page, invitation
        self.subject: tuple[str, tuple[str, ...]] | None = None
        self.terms, self.documents = FrameView(2), DocumentList()
        search = button("Search", self._search, "link", "Search for this term.")
        self.terms_card = Card("", self.terms, search, tip="The terms that point the same way.")
        self.documents_card = Card("", self.documents)
        self.reader = page.reader(self.documents)
        panes = {self.terms_card: 4, self.documents_card: 5, self.reader: 4}
        self.setLayout(column(split(f"{page.name}-inspector", panes, vertical=True)))
        self.terms.picked.connect(lambda term: self.inspect("term", term))
        TermMenu(page.controller, self.terms)
        TermMenu(page.controller, self.terms_card.title, lambda _: self.names_of("term"))
        page.controller.opened.connect(self._forget)

    def names_of(self, kind: str) -> tuple[str, ...]:
        """The term or document in view, if it is of this kind."""
        return self.subject[1] if self.subject and self.subject[0] == kind else ()

    def inspect(self, kind: str, *names: str) -> None:
        """``kind`` is "term", "document" or "documents"."""
        self.subject = kind, names
        self.reader.hide()
        if kind == "document":
            self.reader.read(self._page.state, names[0])
        self._page.refresh()

    def show_state(self, state: State) -> None:
        space = state.space
        assert space is not None
        known = {"term": space.terms, "document": space.docs}
        if any(name not in known[kind] for kind in known for name in self.names_of(kind)):
            self._forget()
        if not self._page.is_new("inspector", space, state.labels, state.rows, self.subject):
            return
        kind, names = self.subject or ("", ())
        self.terms_card.setVisible(kind == "term")
        if kind == "term":
            self._show_term(state, names[0])
        elif kind == "document":
            hits = state.study.similar_documents(
                names[0], HITS, by="meaning", snippet_width=None, **where(state)
            )
            similar = hits["meaning"].to_frame("cosine")
            self.documents.show_listing(Listing(state, similar))
            self.documents_card.show_content(f"Like {names[0]}", cosine_tip(state))
        elif names:
            self.documents.show_listing(Listing.of(state, names))
            self.documents_card.show_content(f"{len(names):,} in the lasso", "")
        else:
            self.documents_card.show_content("Details", "")
            self.documents_card.say("The lasso holds no documents." if kind else self._invitation)

    def _show_term(self, state: State, term: str) -> None:
        self.terms.show_table(neighbors_of(state, term).rename_axis("term"))
        self.terms_card.show_content(f"Near “{term}”", close_terms_tip(state))
        uses = documents_with(state, term)
        self.documents.show_listing(Listing.of(state, uses, [term]))
        self.documents_card.show_content(f"Used in {counted(uses, 'document')}", "")
        if state.counts is None:
            self.documents_card.show_content("Uses")
            self.documents_card.say("This space came without its texts.")

    def _search(self) -> None:
        self._page.controller.search(" ".join(self.names_of("term")))

    def _forget(self) -> None:
        self.subject = None
