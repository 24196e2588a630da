"""The ``lsa-port`` command."""

from lsa_port.cli.program import main

__all__ = ["main"]
