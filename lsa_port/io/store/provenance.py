"""What a study was read from, which its report states."""

from typing import NamedTuple

from lsa_port.io.store.container import Record, field, only_strings


class Provenance(NamedTuple):
    """The ``files`` by name, their number of ``documents``, and ``notes`` on what was left out."""

    files: tuple[str, ...] = ()
    documents: int = 0
    notes: tuple[str, ...] = ()


def read_provenance(record: Record) -> Provenance:
    files, notes = (
        tuple(only_strings(field(record, key, list), key)) for key in ("files", "notes")
    )
    return Provenance(files, field(record, "documents", int), notes)
