"""Reads and writes spaces in the formats of other programs."""

from lsa_port.errors import LsaError
from lsa_port.io.formats import format_for, grid_of, output_suffixes
from lsa_port.io.matrices.from_tables import matrix_in
from lsa_port.io.matrices.word_vectors import word_space, write_word2vec
from lsa_port.io.r.writing import write_r_space
from lsa_port.io.sources import Options, Source, opened, suffix_of
from lsa_port.io.tables.writing import output_path
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.files import PathLike

SPACE_FORMATS = output_suffixes("space")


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
    with opened(path, Options(name=name, sheet=sheet, encoding=encoding)) as source:
        return space_from(source)


def space_from(source: Source) -> LSASpace:
    found = format_for(source, "space")
    if found.read_space:
        return found.read_space(source)
    if found.read_matrix:
        return word_space(found.read_matrix(source), source.name)
    return word_space(matrix_in(grid_of(source), expects_names=False), source.name)


def write_space(space: LSASpace, path: PathLike) -> None:
    """Write an ``LSAspace`` for R (``.rds``), or the rows of ``UΣ`` as word2vec text (``.vec``).

    To keep the space for this library, with its recipe, use `save`.
    """
    target = output_path(path, "a space", SPACE_FORMATS)
    if not isinstance(space, LSASpace):
        raise LsaError(f"Expected an LSASpace, not a {type(space).__name__}.")
    (write_r_space if suffix_of(target) == ".rds" else write_word2vec)(space, target)
