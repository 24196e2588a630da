"""The ``lsa-port`` command."""

from lsa_port.cli.stopping import main

__all__ = ["main"]
