"""Asks for one name."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from lsa_port_gui.dialogs.base import Dialog
from lsa_port_gui.widgets.basics import label


def ask_for_name(
    parent: QWidget, title: str, name: str, hint: str, then: Callable[[str], object]
) -> None:
    dialog, field = Dialog(parent, title, "Rename"), QLineEdit(name)
    field.setMinimumWidth(320)
    field.selectAll()
    dialog.lay_out(field, label(hint, muted=True))
    dialog.accepted.connect(lambda: then(field.text().strip()))
    field.setFocus()
    dialog.open()
