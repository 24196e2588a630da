"""Files in and out, and the bundled examples."""

from lsa_port.io.examples import example

__all__ = ["example"]
