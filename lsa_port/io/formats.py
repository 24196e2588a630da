"""The one table of formats, joined from those of the subfolders."""

from functools import lru_cache

from lsa_port.errors import LsaError
from lsa_port.io.documents import formats as documents
from lsa_port.io.file_format import Format, Kind, Output
from lsa_port.io.matrices import formats as matrices
from lsa_port.io.r import formats as r
from lsa_port.io.sources import Options, Source, inapplicable
from lsa_port.io.store import formats as store
from lsa_port.io.tables import formats as tables
from lsa_port.io.tables.grid import Grid
from lsa_port.text.files import PathLike, existing_path

_FORMATS = (*tables.FORMATS, *documents.FORMATS, *matrices.FORMATS, *r.FORMATS, *store.FORMATS)
_NOUNS: dict[Kind, str] = {
    "texts": "texts",
    "table": "a table of texts",
    "matrix": "a matrix",
    "space": "a space",
    "saved": "a saved space",
}


def formats() -> tuple[Format, ...]:
    """All the formats that are known, with those that are known only to be refused.

    Returns
    -------
    tuple of Format
        Those that cannot be read have no ``kinds``.

    Examples
    --------
    >>> endings = {end for each in lp.formats() if each.kinds for end in each.suffixes}
    >>> {".csv", ".xlsx", ".rds"} <= endings
    True
    """
    return _FORMATS


def format_of(path: PathLike) -> Format:
    """The format of a file or folder, by its ending and its first bytes.

    Parameters
    ----------
    path
        A file or folder that exists. A pipe is used up by this; `read` looks and reads in one go.

    Returns
    -------
    Format
        Plain text, if it is nothing else.

    Examples
    --------
    >>> lp.write_matrix(lp.example("ship"), "ship.mtx")
    >>> lp.format_of("ship.mtx").kinds
    ('matrix', 'space')
    """
    return Source(existing_path(path), Options()).once(find_format)


def output_suffixes(kind: Output) -> tuple[str, ...]:
    """The endings under which a kind of thing can be written.

    Parameters
    ----------
    kind
        "table", "matrix", "space", "report", or "saved" for what `save` writes.

    Returns
    -------
    tuple of str
        In lower case, with their dots.

    Examples
    --------
    >>> lp.output_suffixes("table")
    ('.csv', '.tsv', '.xlsx')
    """
    return tuple(suffix for each in _FORMATS for suffix in each.writes.get(kind, ()))


def find_format(source: Source) -> Format:
    """The ending decides. The content does between formats that share it, or if it says little."""
    if source.is_folder:
        return documents.FOLDER
    tested, otherwise = _candidates(source.suffix)
    for each in tested:
        if each.recognises and each.recognises(source):
            return each
    return otherwise


@lru_cache(256)
def _candidates(suffix: str) -> tuple[list[Format], Format]:
    """The formats to test a file with this ending for, and the one that it is if all tests fail."""
    named = [each for each in _FORMATS if suffix in each.suffixes]
    untested = [each for each in named if not each.recognises]
    is_settled = any(not each.is_generic for each in untested)
    tested = [each for each in (named if is_settled else (*named, *_FORMATS)) if each.recognises]
    return tested, (*untested, *named, documents.PLAIN_TEXT)[0]


def readable_format(source: Source) -> Format:
    """The format of ``source``, or the error that names it and says what to do."""
    found = source.once(find_format)
    if not found.kinds:
        raise LsaError(
            f"{source.name!r} is in a format that cannot be read: {found.name}. {found.advice}"
        )
    return found


def format_for(source: Source, kind: Kind) -> Format:
    """The format of ``source``, which must be able to hold ``kind`` and take the given options."""
    found = readable_format(source)
    if kind not in found.kinds and not (kind == "space" and found.is_saved):
        raise LsaError(
            f"{source.name!r} holds {_NOUNS[found.kinds[0]]} ({found.name}), not {_NOUNS[kind]}. "
            "Open it with read()."
        )
    for option in source.options.given():
        # An encoding is harmless where there is none, and a script may give it for every file.
        if option not in found.options_for(kind) and option != "encoding":
            raise inapplicable(option, source, f"read as {_NOUNS[kind]} ({found.name})")
    return found


def grid_of(source: Source) -> Grid:
    """The rows of cells in a source, which are parsed once however often they are asked for."""
    found = readable_format(source)
    if not found.read_grid:
        raise LsaError(f"{source.name!r} has no rows and columns ({found.name}).")
    return source.once(found.read_grid)
