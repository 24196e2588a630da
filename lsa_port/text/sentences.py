"""Moved to snippets."""

from lsa_port.text.snippets import sentences

__all__ = ["sentences"]
