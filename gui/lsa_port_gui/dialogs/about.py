"""Help: the terms of art, and the version."""

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QWidget

import lsa_port as lp
from lsa_port_gui.widgets.basics import column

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


def show_glossary(parent: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Terms of art")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    text = QTextBrowser()
    text.setHtml("".join(f"<p><b>{term}.</b> {meaning}</p>" for term, meaning in _GLOSSARY.items()))
    text.document().setDocumentMargin(16)
    dialog.setLayout(column(text))
    dialog.resize(560, 560)
    dialog.show()


def show_about(parent: QWidget) -> None:
    box = QMessageBox(parent, text=f"lsa_port {lp.__version__}")
    box.setWindowTitle("About lsa_port")
    box.setInformativeText(
        "Latent semantic analysis with the numbers of R's lsa package.\n"
        f"MIT licence. Uses Qt {qVersion()} under the LGPL."
    )
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
