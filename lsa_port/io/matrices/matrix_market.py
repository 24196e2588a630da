"""Matrix Market files, with the names of terms and documents in two files beside them."""

import io
import re
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from scipy import sparse

from lsa_port.errors import LsaError, TooLargeError, listed, warn
from lsa_port.io.atomic import atomic_path
from lsa_port.io.matrices.from_tables import named_matrix
from lsa_port.io.sources import Source, read_text
from lsa_port.io.tables.grid import as_label
from lsa_port.io.tables.writing import encodable
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.memory import require_floats

MAX_SIDE = 20_000_000

_NAME_FILES = {
    "term": ("{}.terms.txt", "{}.terms", "{}_terms.txt", "terms.txt", "vocab.txt"),
    "document": ("{}.docs.txt", "{}.docs", "{}_docs.txt", "docs.txt", "documents.txt"),
}
_NO_NUMBER = re.compile(r"[^0-9.eE+\-\s]")


def read_matrix_market(source: Source) -> TextMatrix:
    path, docs_in_rows, encoding = source.path, source.options.docs_in_rows, source.options.encoding
    cells = _cells(source.text, source.name)
    kinds = ("document", "term") if docs_in_rows else ("term", "document")
    rows, columns = (
        _names(path, kind, count, encoding) for kind, count in zip(kinds, cells.shape, strict=True)
    )
    m = named_matrix(cells, rows, columns, docs_in_rows, path.name)
    m.require_finite()
    return m


def write_matrix_market(m: TextMatrix, path: Path) -> None:
    from scipy.io import mmwrite

    if broken := [name for name in (*m.terms, *m.docs) if "\n" in name or "\r" in name]:
        raise LsaError(f"Names with a line break cannot go in a list of names: {listed(broken)}.")
    # No file is replaced until all three are written.
    with ExitStack() as stack, encodable(path):
        with stack.enter_context(atomic_path(path)).open("wb") as file:
            mmwrite(file, sparse.coo_array(m.cells), field="real", symmetry="general")
        for kind, names in (("term", m.terms), ("document", m.docs)):
            beside = path.with_name(_NAME_FILES[kind][0].format(path.stem))
            text = "".join(f"{name}\n" for name in names)
            stack.enter_context(atomic_path(beside)).write_text(text, "utf-8", newline="\n")


def _cells(text: str, name: str) -> np.ndarray | sparse.coo_array:
    from scipy.io import mminfo, mmread

    banner, _, body = text.lstrip().partition("\n")
    if not banner.lower().startswith("%%matrixmarket"):
        raise LsaError(f"{name!r} does not start with %%MatrixMarket, as such a file must.")
    body = re.sub(r"(?m)^%.*", "", body)
    # SciPy reads "2,5" as 2, and "2.5" too if the banner says "integer".
    if odd := _NO_NUMBER.search(body):
        line = body.count("\n", 0, odd.start()) + 2
        raise LsaError(
            f"Line {line:,} of {name!r} holds {odd[0]!r}. Matrix Market has only numbers, with a "
            "decimal point and spaces between them."
        )
    banner = " ".join(["%%MatrixMarket", *banner.lower().replace("integer", "real").split()[1:]])
    data = f"{banner}\n{body}\n".encode()
    try:
        rows, columns, entries, *_ = mminfo(io.BytesIO(data))
        if max(rows, columns) > MAX_SIDE:
            raise TooLargeError(f"{name!r} is over the limit of {MAX_SIDE:,} rows or columns.")
        if entries > len(data):
            raise ValueError(f"it is too short for the {entries:,} cells that it announces")
        require_floats(20 * (rows + columns), f"Naming the rows of {name!r}", "Keep fewer terms.")
        cells = mmread(io.BytesIO(data))
    except LsaError:
        raise
    except (ValueError, OverflowError) as error:
        raise LsaError(f"Cannot read {name!r}: {str(error).rstrip('.')}.") from error
    if sparse.issparse(cells):
        given = (cells := sparse.coo_array(cells)).nnz
        cells.sum_duplicates()
        if cells.nnz < given:
            warn(f"Cells that {name!r} gives more than once were added up.")
    return cells


def _names(path: Path, kind: str, count: int, encoding: str | None) -> list[str]:
    stem = Path(re.sub(r"(?i)\.gz$", "", path.name)).stem
    files = [path.with_name(pattern.format(stem)) for pattern in _NAME_FILES[kind]]
    if (file := next(filter(Path.is_file, files), None)) is None:
        warn(f"The {kind}s of {path.name!r} are numbered. To name them, add {files[0].name!r}.")
        return []
    names = list(filter(None, map(as_label, read_text(file, encoding).split("\n"))))
    if len(names) != count:
        raise LsaError(
            f"{file.name!r} has {len(names):,} names, but {path.name!r} has {count:,} {kind}s. "
            "If its rows are documents, give the option 'docs_in_rows'."
        )
    return names
