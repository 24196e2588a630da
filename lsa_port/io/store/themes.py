"""The record of a study's themes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lsa_port.io.store.container import Reader, Record, Writer, field
from lsa_port.matrix.labels import name_index


@dataclass(frozen=True, eq=False)
class Partition:
    """Each document is in a part, or in none (-1), and each part in a theme.

    A theme has several parts once it is merged. ``stability`` and ``theme_of`` are by part.
    ``names`` has the user's name for each theme, or ``None``. ``number`` is how many themes were
    asked for, and ``fingerprint`` tells whether the data that they were found in has changed.
    """

    method: str
    number: int | None
    fingerprint: str
    docs: pd.Index
    parts: np.ndarray
    stability: np.ndarray
    theme_of: np.ndarray
    names: tuple[str | None, ...]
    is_edited: bool

    @cached_property
    def themes(self) -> np.ndarray:
        """Each document's theme, or -1."""
        return np.append(self.theme_of, -1)[self.parts]

    @property
    def division(self) -> object:
        """Equal for partitions that differ only in their names and merges."""
        return self.method, self.parts.astype(np.int32).tobytes()


def write_partition(partition: Partition, writer: Writer, name: str) -> Record:
    plain = ("method", "number", "fingerprint", "names", "is_edited")
    arrays = ("parts", "stability", "theme_of")
    return (
        {key: getattr(partition, key) for key in plain}
        | {key: writer.array(f"{name}/{key}", getattr(partition, key)) for key in arrays}
        | {"docs": writer.strings(f"{name}/docs", partition.docs)}
    )


def read_partition(record: Record, reader: Reader) -> Partition:
    found = Partition(
        field(record, "method", str),
        None if record.get("number") is None else field(record, "number", int),
        field(record, "fingerprint", str),
        name_index(reader.strings(record, "docs")),
        reader.array(record, "parts", kinds="i"),
        reader.array(record, "stability"),
        reader.array(record, "theme_of", kinds="i"),
        tuple(None if name is None else str(name) for name in field(record, "names", list)),
        field(record, "is_edited", bool),
    )
    parts = len(found.theme_of)
    if (
        len(found.docs) != len(found.parts)
        or not found.docs.is_unique
        or len(found.stability) != parts
        or not np.array_equal(np.unique(np.append(found.parts, -1)), np.arange(-1, parts))
        or not np.array_equal(np.unique(found.theme_of), np.arange(len(found.names)))
    ):
        raise ValueError("the parts of the themes do not agree")
    return found
