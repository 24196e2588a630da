"""Reads and writes spaces in the formats of other programs."""

from lsa_port.errors import LsaError
from lsa_port.io.matrices.files import read_matrix
from lsa_port.io.matrices.from_tables import matrix_in
from lsa_port.io.matrices.word_vectors import is_word2vec, read_word2vec, word_space, write_word2vec
from lsa_port.io.r.files import read_r_space
from lsa_port.io.r.writing import write_r_space
from lsa_port.io.sources import (
    JSON,
    R_FILES,
    WORKBOOKS,
    read_text,
    refuse_options,
    suffix_of,
)
from lsa_port.io.store.files import read_content
from lsa_port.io.tables.grid import Grid
from lsa_port.io.tables.writing import output_path
from lsa_port.progress import silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.files import PathLike, existing_path

SPACE_FORMATS = (".rds", ".vec", ".txt")


def read_space(
    path: PathLike,
    *,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> LSASpace:
    """An R ``LSAspace``, or word vectors: word2vec text, or any matrix of terms × dimensions.

    Word vectors make a space without documents, whose ``tk`` they are and whose ``sk`` is all 1.
    ``name`` picks one of the objects in an R file.
    """
    path = existing_path(path)
    suffix = suffix_of(path)
    if suffix in R_FILES:
        refuse_options(path, "an R file", sheet=sheet)
        return read_r_space(path, name)
    refuse_options(path, "not an R file", name=name)
    if suffix not in WORKBOOKS:
        refuse_options(path, "not a workbook", sheet=sheet)
    if suffix == ".lsa":
        return read_content(path, "space", [], silent)["space"]
    if path.is_dir() or suffix in JSON | {".mtx", ".zip"}:
        m = read_matrix(path, encoding=encoding)
    elif suffix in WORKBOOKS:
        m = matrix_in(Grid.of_file(path, sheet, encoding), expects_names=False)
    elif is_word2vec(text := read_text(path, encoding)):
        return read_word2vec(text, path)
    else:
        m = matrix_in(Grid.of_text(text, path.name), expects_names=False)
    return word_space(m, path)


def write_space(space: LSASpace, path: PathLike) -> None:
    """Write an ``LSAspace`` for R (``.rds``), or the rows of ``UΣ`` as word2vec text (``.vec``).

    To keep the space for this library, with its recipe, use `save`.
    """
    target = output_path(path, "a space", SPACE_FORMATS)
    if not isinstance(space, LSASpace):
        raise LsaError(f"Expected an LSASpace, not a {type(space).__name__}.")
    (write_r_space if suffix_of(target) == ".rds" else write_word2vec)(space, target)
