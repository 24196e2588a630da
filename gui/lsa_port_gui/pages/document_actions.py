"""What can be done with documents from any view: labelling them, and seeing their rows."""

from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtWidgets import QWidget

from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.labelling import LabelDialog
from lsa_port_gui.pages.term_menu import add_word_actions
from lsa_port_gui.widgets.basics import Card, button
from lsa_port_gui.widgets.documents import DocumentList

# A search ranks every document, and few of them are hits.
_USUAL_HITS = 10
_LABEL_TIP = "Give these documents a label, or only those that are selected."


def ask_for_label(
    parent: QWidget,
    controller: Controller,
    names: Any,
    first: int | None = None,
) -> None:
    """The one way to "Label these documents…", for any view."""
    state = controller.state
    names = pd.Index(names, object)
    if state.corpus is None or not len(names := names[names.isin(state.study.docs)]):
        return
    dialog = LabelDialog(parent, state, names, first)
    dialog.chosen.connect(controller.change)
    dialog.open()


def offer_document_actions(page: QWidget, controller: Controller) -> None:
    """Answer every list of documents on a page, and give its card a link to label them."""
    for card in page.findChildren(Card):
        for documents in card.findChildren(DocumentList):
            documents.labelling_wanted.connect(partial(_label_listed, documents, controller))
            documents.word_clicked.connect(partial(add_word_actions, controller))
            documents.table_wanted.connect(
                lambda names, card=card: controller.show_documents(names, card.title.text())
            )
            if documents is card.content and documents.offers_labelling:
                _add_link(card, documents)


def _add_link(card: Card, documents: DocumentList) -> None:
    link = documents.link = button("Label…", documents.ask_to_label, "link", _LABEL_TIP)
    card.add_tool(link)
    link.hide()
    documents.listed.connect(lambda: link.setVisible(documents.can_be_labelled))
    documents.availability_changed.connect(link.setEnabled)


def _label_listed(documents: DocumentList, controller: Controller, names: pd.Index) -> None:
    is_search = documents.listing.starred is not None and len(names) == len(documents.names)
    ask_for_label(documents, controller, names, _USUAL_HITS if is_search else None)
