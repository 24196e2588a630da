"""Gives each term and document of a file a name of its own."""

from collections.abc import Sequence

from lsa_port.errors import listed, warn
from lsa_port.text.names import made_unique, repeated


def distinct_names(names: Sequence[str | None], kind: str, where: str) -> list[str]:
    """``names`` with blanks and repeats numbered. A warning says ``where`` they were found."""
    filled = [name or f"{kind[0]}{at}" for at, name in enumerate(names, 1)]
    if any(names) and (given := [new for old, new in zip(names, filled, strict=True) if not old]):
        warn(f"Some {kind}s in {where} have no name, and are called {listed(given)}.")
    if repeats := repeated(filled):
        warn(
            f"Some {kind}s occur more than once in {where}. Each is kept, and the later ones got "
            f"a number: {listed(repeats)}."
        )
    return made_unique(filled)
