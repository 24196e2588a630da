"""Moved to `lsa_port_gui.dialogs.preview`."""

__all__ = ["MatrixEntry"]

from lsa_port_gui.dialogs.preview import MatrixEntry
