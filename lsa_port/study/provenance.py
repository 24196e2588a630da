"""Keeps a record of what a study reads, and of what the readers said."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lsa_port.errors import Message, collected_warnings, warn
from lsa_port.io.store.provenance import Provenance


@contextmanager
def overheard_warnings() -> Iterator[list[Message]]:
    """As `collected_warnings`, but they are also passed on at the end."""
    with collected_warnings() as notes:
        yield notes
    for note in notes:
        warn(note)


def with_reading(
    before: Provenance, paths: Sequence[Path], documents: int, notes: Sequence[Message]
) -> Provenance:
    """It has no folders and no lists of documents, since a report is handed to others."""
    return Provenance(
        (*before.files, *(path.name for path in paths)),
        before.documents + documents,
        (*before.notes, *(str(note.unlisted) for note in notes)),
    )
