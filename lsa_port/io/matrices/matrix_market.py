"""Matrix Market files, with the names of terms and documents in two files beside them."""

import io
import re
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from scipy import sparse

from lsa_port.errors import LsaError, Setting, TooLargeError, warn
from lsa_port.io.atomic import atomic_path
from lsa_port.io.matrices.name_files import (
    name_files_written,
    plan_name_file,
    read_names,
    usual_path,
)
from lsa_port.io.matrices.orientation import named_matrix, report_turned
from lsa_port.io.matrices.vector_layouts import NUMBER
from lsa_port.io.sources import Source
from lsa_port.io.tables.writing import encodable
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.memory import require_floats

MAX_SIDE = 20_000_000

_BANNER = re.compile(r"\s*%+ ?matrixmarket(.*)", re.IGNORECASE)
# gensim leaves room for the sizes, which it knows only at the end, and has a row for each document.
_GENSIM_START = re.compile(r"%%MatrixMarket matrix coordinate real general\n(?=.{50}\n)[\d ]+ \n")
# SciPy reads 2.5 as 2 if the banner says "integer".
_REAL_FIELDS = re.compile(r"\b(?:unsigned-integer|integer|double)\b")
_SIZE_LINE = re.compile(r"\s*.*")


def is_matrix_market(source: Source) -> bool:
    return bool(_BANNER.match(source.opening))


def read_matrix_market(source: Source) -> TextMatrix:
    cells = _cells(source.text, source.name)
    lists = {kind: read_names(source, kind) for kind in ("term", "document")}
    counts = {kind: len(found[1]) for kind, found in lists.items() if found}
    is_turned = _rows_are_documents(source, cells.shape, counts)
    names: dict[str, list[str]] = {}
    for kind, count in zip(
        ("term", "document"), cells.shape[:: -1 if is_turned else 1], strict=True
    ):
        path, names[kind] = lists[kind] or (usual_path(source.path, kind), [])
        if not lists[kind]:
            warn(f"The {kind}s of {source.name!r} are numbered. To name them, add {path.name!r}.")
        elif counts[kind] != count:
            raise LsaError(
                f"{path.name!r} has {counts[kind]:,} names, but {source.name!r} has {count:,} "
                f"{kind}s. If its rows are {'terms' if is_turned else 'documents'}, give ",
                Setting("docs_in_rows", not is_turned),
                ".",
            )
    cells = cells.T if is_turned else cells
    m = named_matrix(cells, names["term"], names["document"], False, source.name)
    m.require_finite()
    return m


def write_matrix_market(m: TextMatrix, path: Path, keep: list[Path]) -> None:
    from scipy.io import mmwrite

    with encodable(path):
        files = [
            plan_name_file(path, kind, names.tolist(), keep)
            for kind, names in (("term", m.terms), ("document", m.docs))
        ]
    comments = [" Terms in rows, documents in columns.", *(file.comment for file in files)]
    # The matrix takes its place last, so a failure at any point leaves the old set of files.
    with ExitStack() as names, atomic_path(path) as temporary:
        with temporary.open("wb") as stream:
            comment = "\n".join(filter(None, comments))
            mmwrite(stream, sparse.coo_array(m.cells), comment, field="real", symmetry="general")
        names.enter_context(name_files_written(files))


def _rows_are_documents(source: Source, shape: tuple[int, ...], counts: dict[str, int]) -> bool:
    """What the user says; else what the lengths of the lists of names show, or the writer."""
    if source.options.docs_in_rows is not None:
        return source.options.docs_in_rows
    fits_as_is, fits_turned = (
        counts.items() <= dict(zip(("term", "document"), sides, strict=True)).items()
        for sides in (shape, shape[::-1])
    )
    if fits_turned and not fits_as_is:
        report_turned(source.name, "only then do the lists of names fit")
    elif fits_turned and _GENSIM_START.match(source.opening):
        report_turned(source.name, "gensim wrote it")
    else:
        return False
    return True


def _cells(text: str, name: str) -> np.ndarray | sparse.coo_array:
    from scipy.io import mminfo, mmread

    if not (banner := _BANNER.match(text)):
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
        if max(rows, columns) > MAX_SIDE:
            raise TooLargeError(f"{name!r} is over the limit of {MAX_SIDE:,} rows or columns.")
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
        given = (cells := sparse.coo_array(cells)).nnz
        cells.sum_duplicates()
        if cells.nnz < given:
            warn(f"Cells that {name!r} gives more than once were added up.")
    return cells


def _require_numbers(body: str, kind: str, name: str, first_line: int) -> None:
    """SciPy reads "2,5" as 2, and passes over whatever else follows a cell on its line."""
    parts = {"its row": r"\d+", "its column": r"\d+"} if "coordinate" in kind else {}
    parts |= {} if "pattern" in kind else {"one number with a decimal point": NUMBER}
    cell = r"[ \t]+".join(parts.values())
    odd_line = re.compile(rf"\n(?![ \t]*+(?:{cell}[ \t]*)?$)(.*)", re.MULTILINE | re.ASCII)
    if (sizes := _SIZE_LINE.match(body)) and (odd := odd_line.search(body, sizes.end())):
        line = first_line + body.count("\n", 0, odd.start()) + 1
        raise LsaError(
            f"Line {line:,} of {name!r} is {odd[1][:60]!r}. In this kind of file a cell is "
            f"{', '.join(parts)}, and nothing else."
        )
