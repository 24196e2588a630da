"""The record of one format. Each subfolder lists its own in its ``formats.py``."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

import pandas as pd

from lsa_port.io.sources import Source
from lsa_port.io.tables.grid import Grid
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace

Kind: TypeAlias = Literal["texts", "table", "matrix", "space", "saved"]
Output: TypeAlias = Kind | Literal["report"]

_COLUMN_OPTIONS = ("text", "label", "name")
_ONLY_FOR: dict[str, tuple[Kind, ...]] = {
    "header": ("table", "matrix"),
    "separator": ("table", "matrix"),
    "decimal": ("matrix",),
    "docs_in_rows": ("matrix",),
}


@dataclass(frozen=True, eq=False, repr=False)
class Format:
    """A format of files, as `formats` lists it and `format_of` finds it.

    Parameters
    ----------
    name
        What people call it, such as "Excel workbook".
    suffixes
        Its usual endings, in lower case. A folder has none, nor has a format known by content only.
    options
        The reading options that it has of its own, among "sheet", "encoding", "header",
        "separator", "decimal", "docs_in_rows" and "name" (of an object). See `options_for`.
    writes
        For each kind of thing that can be written in it, the endings that ask for that.
    recognises
        A quick test of the source's ``head`` or ``opening``. It settles between formats with the
        same ending, and finds the format under an ending that says little, such as ``.txt``.
    is_generic
        Whether its endings say little, so that the test of any other format goes first.
    advice
        For a format that cannot be read: what to do instead, as a sentence.
    read_files
        Gives the files within a folder or an archive, in order, each from ``source.member``.
    read_text
        Gives the one text of a document, with an empty line between its paragraphs.
    read_turns
        Gives that text as pairs of a speaker, who may be ``None``, and what they say.
    read_table
        Gives a row for each text. `with_columns` says which column is which, if that is known.
    read_grid
        Gives rows of cells, which may be a table of texts, a matrix or word vectors.
    read_matrix
        Gives terms × documents.
    read_space
        Gives a space. Without it, a matrix is read as terms × dimensions.
    kind_of
        Says what a file holds, where that is not always the first of `kinds`.
    is_saved
        Whether this is the format that `save` writes.
    """

    name: str
    suffixes: tuple[str, ...] = ()
    _: KW_ONLY
    options: tuple[str, ...] = ()
    writes: Mapping[Output, tuple[str, ...]] = field(default_factory=dict)
    recognises: Callable[[Source], bool] | None = None
    is_generic: bool = False
    advice: str | None = None
    read_files: Callable[[Source], Iterable[Source]] | None = None
    read_text: Callable[[Source], str] | None = None
    read_turns: Callable[[Source], list[tuple[str | None, str]]] | None = None
    read_table: Callable[[Source], pd.DataFrame] | None = None
    read_grid: Callable[[Source], Grid] | None = None
    read_matrix: Callable[[Source], TextMatrix] | None = None
    read_space: Callable[[Source], LSASpace] | None = None
    kind_of: Callable[[Source], Kind] | None = None
    is_saved: bool = False

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        """What it can be read as, in the words of `file_kind`. Empty if it cannot be read."""
        if self.is_saved:
            return ("saved",)
        readers: dict[Kind, object] = {
            "texts": self.read_files or self.read_text,
            "table": self.read_files or self.read_table or self.read_grid,
            "matrix": self.read_matrix or self.read_grid,
            "space": self.read_space or self.read_matrix or self.read_grid,
        }
        return tuple(kind for kind, reader in readers.items() if reader)

    def options_for(self, kind: Kind) -> tuple[str, ...]:
        """The arguments of `read` that apply when a file in this format is read as ``kind``.

        Parameters
        ----------
        kind
            One of `kinds`.

        Returns
        -------
        tuple of str
            Such as ``("text", "label", "name", "sheet", "header")``.
        """
        general = {"texts": ("split",), "table": _COLUMN_OPTIONS}.get(kind, ())
        own = (option for option in self.options if kind in _ONLY_FOR.get(option, (kind,)))
        if kind == "texts":
            own = (option for option in own if option != "sheet")
        return tuple(dict.fromkeys([*general, *own]))

    def __repr__(self) -> str:
        return f"<Format: {' '.join([self.name, *self.suffixes])}>"
