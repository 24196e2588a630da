"""Reads and writes spaces in the formats of other programs."""

from lsa_port.errors import LsaError
from lsa_port.io.formats import format_for, grid_of, output_suffixes
from lsa_port.io.matrices.word_vectors import (
    space_in_grid,
    space_of_rows,
    word_space,
    write_word2vec,
)
from lsa_port.io.r.writing import write_r_space
from lsa_port.io.sources import Options, Source, inapplicable, opened, suffix_of
from lsa_port.io.tables.writing import output_path
from lsa_port.learn.checks import require_whole
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.files import PathLike

SPACE_FORMATS = output_suffixes("space")


def read_space(
    path: PathLike,
    *,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    max_words: int | None = None,
    progress: Progress = silent,
) -> LSASpace:
    """An R ``LSAspace``, or word vectors: word2vec, GloVe, or any matrix of terms × dimensions.

    Parameters
    ----------
    path
        The file. word2vec may be text or binary.
    name
        The object to read, in an R file that holds several.
    sheet
        The sheet of a workbook.
    encoding
        That of the words, where it is not UTF-8.
    max_words
        Read only the first so many word vectors. Published files start with the commonest words.
    progress
        Called as the vectors are read.

    Returns
    -------
    LSASpace
        Word vectors make a space without documents, whose ``tk`` they are and whose ``sk`` is 1.

    Examples
    --------
    >>> with open("glove.txt", "w") as file:
    ...     print("ship 0.9 0.1", "boat 0.8 0.2", "tree -0.1 0.9", sep="\\n", file=file)
    >>> list(lp.read_space("glove.txt").neighbors("ship", top=1).index)
    ['boat']
    """
    if max_words is not None:
        require_whole("The number of words", max_words, least=1)
    options = Options(name=name, sheet=sheet, encoding=encoding, rows=max_words, progress=progress)
    with opened(path, options) as source:
        space = space_from(source)
        if max_words is None or len(space.terms) <= max_words:
            return space
        if not space.docs.empty:
            raise inapplicable("max_words", source, "a space with documents")
        return word_space(space.terms[:max_words], space.term_coordinates()[:max_words])


def space_from(source: Source) -> LSASpace:
    found = format_for(source, "space")
    if found.read_space:
        return found.read_space(source)
    if found.read_matrix:
        return space_of_rows(found.read_matrix(source), source.name)
    return space_in_grid(grid_of(source), source)


def write_space(space: LSASpace, path: PathLike) -> None:
    """Write a space for another program. To keep it for this library, with its recipe, use `save`.

    Parameters
    ----------
    space
        A fitted space, or word vectors.
    path
        With ``.rds``, an ``LSAspace`` for R. With ``.vec`` or ``.txt``, the rows of ``UΣ`` as
        word2vec text.

    Examples
    --------
    >>> lp.write_space(lp.lsa(lp.example("ship"), 2), "ship.vec")
    >>> lp.read_space("ship.vec").k
    2
    """
    target = output_path(path, "a space", SPACE_FORMATS)
    if not isinstance(space, LSASpace):
        raise LsaError(f"Expected an LSASpace, not a {type(space).__name__}.")
    (write_r_space if suffix_of(target) == ".rds" else write_word2vec)(space, target)
