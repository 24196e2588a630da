"""Matrix Market files, with the names of terms and documents in two files beside them.

The user names only the matrix. So the matrix records a checksum of each list of names that was
written with it, and no other file is ever replaced.
"""

import hashlib
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lsa_port.core.errors import LsaError, Quoted, Setting, list_items, warn
from lsa_port.core.memory import require_floats
from lsa_port.io.archives import explain_read_errors
from lsa_port.io.atomic import atomic_path, explain_encoding_errors
from lsa_port.io.limits import require_at_most
from lsa_port.io.matrices.orientation import make_named_matrix, warn_of_turned_rows
from lsa_port.io.matrices.word_vectors import NUMBER
from lsa_port.io.sources import Options, Source, open_source
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.table.cells import as_label
from lsa_port.text.files import read_bytes

_MAX_SIDE = 20_000_000

_BANNER = re.compile(r"\s*%+ ?matrixmarket(.*)", re.IGNORECASE)
# gensim leaves room for the sizes, which it knows only at the end, and has a row for each document.
_GENSIM_START = re.compile(r"%%MatrixMarket matrix coordinate real general\n(?=.{50}\n)[\d ]+ \n")
# SciPy reads 2.5 as 2 if the banner says "integer".
_REAL_FIELDS = re.compile(r"\b(?:unsigned-integer|integer|double)\b")
_SIZE_LINE = re.compile(r"\s*.*")

# What the lists of names may be called. The first is what we write.
_PATTERNS = {
    "term": ("{}.terms.txt", "{}.terms", "{}_terms.txt", "terms.txt", "vocab.txt"),
    "document": ("{}.docs.txt", "{}.docs", "{}_docs.txt", "docs.txt", "documents.txt"),
}
_HEAD_BYTES = 1024


class _NameFile(NamedTuple):
    """A list of names that is about to be written."""

    path: Path
    content: bytes
    previous: bytes | None
    comment: str
    """The line by which the matrix claims the file. Empty if it is the user's own."""


def is_matrix_market(source: Source) -> bool:
    return bool(_BANNER.match(source.opening))


def read_matrix_market(source: Source) -> TextMatrix:
    cells = _parse_cells(source.text, source.name)
    lists = {kind: _read_names(source, kind) for kind in ("term", "document")}
    counts = {kind: len(found[1]) for kind, found in lists.items() if found}
    is_turned = _rows_are_documents(source, cells.shape, counts)
    names: dict[str, list[str]] = {}
    if is_turned:
        cells = cells.T
    for kind, count in zip(("term", "document"), cells.shape, strict=True):
        path, names[kind] = lists[kind] or (_usual_path(source.path, kind), [])
        if not lists[kind]:
            warn(
                f"The {kind}s of ",
                source.quoted_name,
                " are numbered. To name them, add ",
                Quoted(repr(path.name)),
                ".",
            )
        elif counts[kind] != count:
            raise LsaError(
                f"{path.name!r} has {counts[kind]:,} names, but {source.name!r} has {count:,} "
                f"{kind}s. If its rows are {'terms' if is_turned else 'documents'}, give ",
                Setting("docs_in_rows", not is_turned),
                ".",
            )
    m = make_named_matrix(cells, names["term"], names["document"], False, source.name)
    m.require_finite()
    return m


def write_matrix_market(m: TextMatrix, path: Path, keep: list[Path]) -> None:
    from scipy.io import mmwrite

    with explain_encoding_errors(path):
        files = [
            _plan_name_file(path, kind, names.tolist(), keep)
            for kind, names in (("term", m.terms), ("document", m.docs))
        ]
    comments = [" Terms in rows, documents in columns.", *(file.comment for file in files)]
    # The matrix takes its place last, so a failure at any point leaves the old set of files.
    with ExitStack() as names, atomic_path(path) as temporary:
        with temporary.open("wb") as stream:
            comment = "\n".join(filter(None, comments))
            mmwrite(stream, sparse.coo_array(m.cells), comment, field="real", symmetry="general")
        names.enter_context(_write_name_files(files))


def is_kept(path: Path, keep: list[Path]) -> bool:
    """Whether an existing file is one of these, or lies in one of these folders."""
    places = [path, *path.resolve().parents] if path.exists() else []
    return any(kept.exists() and kept.samefile(place) for kept in keep for place in places)


def _rows_are_documents(source: Source, shape: tuple[int, ...], counts: dict[str, int]) -> bool:
    """What the user says; else what the lengths of the lists of names show, or the writer."""
    if source.options.docs_in_rows is not None:
        return source.options.docs_in_rows
    fits_as_is, fits_turned = (
        counts.items() <= dict(zip(("term", "document"), sides, strict=True)).items()
        for sides in (shape, shape[::-1])
    )
    if fits_turned and not fits_as_is:
        warn_of_turned_rows(source.name, "only then do the lists of names fit")
    elif fits_turned and _GENSIM_START.match(source.opening):
        warn_of_turned_rows(source.name, "gensim wrote it")
    else:
        return False
    return True


def _parse_cells(text: str, name: str) -> np.ndarray | sparse.coo_array:
    from scipy.io import mminfo, mmread

    banner = _BANNER.match(text)
    if not banner:
        raise LsaError(f"{name!r} does not start with %%MatrixMarket, as such a file must.")
    kind = _REAL_FIELDS.sub("real", " ".join(banner[1].lower().split()))
    if "complex" in kind or kind.startswith("vector"):
        held = "complex numbers" if "complex" in kind else "a vector"
        raise LsaError(f"{name!r} holds {held}. Only a matrix of real numbers can be read.")
    body = re.sub(r"\n[ \t]*%.*", "\n", text[banner.end() :])
    _require_numbers(body, kind, name, text.count("\n", 0, banner.end()) + 1)
    data = f"%%MatrixMarket {kind}{body}\n".encode()
    del body
    try:
        rows, columns, entries, *_ = mminfo(io.BytesIO(data))
        require_at_most(
            max(rows, columns), _MAX_SIDE, "rows or columns", name, "Save a part of it."
        )
        if not rows or not columns:
            raise LsaError(f"{name!r} is empty: it has {rows:,} rows and {columns:,} columns.")
        # A symmetric matrix gives only half of its cells.
        if entries > 2 * len(data):
            raise ValueError(f"it is too short for the {entries:,} cells that it announces")
        require_floats(20 * (rows + columns), f"Naming the rows of {name!r}", "Keep fewer terms.")
        cells = mmread(io.BytesIO(data))
    except LsaError:
        raise
    except (ValueError, OverflowError) as error:
        raise LsaError(f"Cannot read {name!r}: {str(error).rstrip('.')}.") from error
    if sparse.issparse(cells):
        cells = sparse.coo_array(cells)
        given = cells.nnz
        cells.sum_duplicates()
        if cells.nnz < given:
            warn("Cells that ", Quoted(repr(name)), " gives more than once were added up.")
    return cells


def _require_numbers(body: str, kind: str, name: str, first_line: int) -> None:
    """SciPy reads "2,5" as 2, and passes over whatever else follows a cell on its line."""
    parts = {"its row": r"\d+", "its column": r"\d+"} if "coordinate" in kind else {}
    if "pattern" not in kind:
        parts["one number with a decimal point"] = NUMBER
    cell = r"[ \t]+".join(parts.values())
    odd_line = re.compile(rf"\n(?![ \t]*+(?:{cell}[ \t]*)?$)(.*)", re.MULTILINE | re.ASCII)
    sizes = _SIZE_LINE.match(body)
    odd = odd_line.search(body, sizes.end()) if sizes else None
    if odd:
        line = first_line + body.count("\n", 0, odd.start()) + 1
        raise LsaError(
            f"Line {line:,} of {name!r} is {odd[1][:60]!r}. In this kind of file a cell is "
            f"{', '.join(parts)}, and nothing else."
        )


def _usual_path(matrix: Path, kind: str) -> Path:
    """Where the names of a ``kind``, "term" or "document", are written."""
    return _candidates(matrix, kind)[0]


def _read_names(source: Source, kind: str) -> tuple[Path, list[str]] | None:
    """The file with the names of a ``kind`` and those names, if there is one."""
    path = next(filter(Path.is_file, _candidates(source.path, kind)), None)
    if path is None:
        return None
    content = read_bytes(path)
    if _is_claimed(source.head, kind, content):
        # We wrote it, so nothing in it is a byte-order mark or padding.
        return path, content.decode(errors="replace").split("\n")[:-1]
    with open_source(path, Options(encoding=source.options.encoding)) as file:
        return path, list(filter(None, map(as_label, file.text.split("\n"))))


def _plan_name_file(matrix: Path, kind: str, names: Sequence[str], keep: list[Path]) -> _NameFile:
    """What is to be written beside ``matrix``, or the error that it would replace another file."""
    broken = [name for name in names if "\n" in name or "\r" in name]
    if broken:
        raise LsaError(
            f"Names with a line break cannot go in a list of names: {list_items(broken)}."
        )
    path, content = _usual_path(matrix, kind), "".join(f"{name}\n" for name in names).encode()
    previous = read_bytes(path) if path.is_file() else None
    if previous is None:
        is_ours = not os.path.lexists(path)
    else:
        is_ours = _is_claimed(_read_head(matrix), kind, previous)
    if previous != content and (is_kept(path, keep) or not is_ours):
        why = "is an input" if is_kept(path, keep) else "was not written with it, or has changed"
        raise LsaError(
            f"The names of the {kind}s of {matrix.name!r} would replace {path.name!r}, which "
            f"{why}. Choose another name for the matrix, or move that file."
        )
    return _NameFile(path, content, previous, _checksum_comment(kind, content) if is_ours else "")


@contextmanager
def _write_name_files(files: Iterable[_NameFile]) -> Iterator[None]:
    """Write the files, and put back what was there if that or the block fails."""
    written = []
    try:
        for file in files:
            if file.content != file.previous:
                written.append(file)
                _replace(file.path, file.content)
        yield
    except BaseException:
        for file in written:
            with suppress(LsaError, OSError):
                if file.previous is None:
                    file.path.unlink()
                else:
                    _replace(file.path, file.previous)
        raise


def _replace(path: Path, content: bytes) -> None:
    with atomic_path(path) as temporary:
        temporary.write_bytes(content)


def _candidates(matrix: Path, kind: str) -> list[Path]:
    stem = Path(re.sub(r"(?i)\.gz$", "", matrix.name)).stem
    paths = (matrix.with_name(pattern.format(stem)) for pattern in _PATTERNS[kind])
    return [path for path in paths if path != matrix]


def _checksum_comment(kind: str, content: bytes) -> str:
    return f" SHA-256 of the list of {kind}s: {hashlib.sha256(content).hexdigest()}"


def _is_claimed(head: bytes, kind: str, content: bytes) -> bool:
    """Whether the matrix that starts with ``head`` was written with this list of names."""
    return _checksum_comment(kind, content).encode() in head[:_HEAD_BYTES]


def _read_head(matrix: Path) -> bytes:
    if not matrix.is_file():
        return b""
    with explain_read_errors(matrix), matrix.open("rb") as file:
        return file.read(_HEAD_BYTES)
