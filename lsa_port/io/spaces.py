"""Reads and writes spaces in the formats of other programs."""

import re
from pathlib import Path

import numpy as np

from lsa_port.errors import LsaError, listed, warn
from lsa_port.io.atomic import atomic_path
from lsa_port.io.grid import Grid, as_label
from lsa_port.io.matrices import read_matrix
from lsa_port.io.matrix_tables import distinct_names, matrix_in
from lsa_port.io.r_files import read_r_space, write_r_space
from lsa_port.io.saved import read_content
from lsa_port.io.sources import (
    JSON,
    R_FILES,
    WORKBOOKS,
    lines_of,
    read_text,
    refuse_options,
    suffix_of,
)
from lsa_port.io.table_writing import encodable, output_path
from lsa_port.progress import silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.files import PathLike, existing_path
from lsa_port.text.names import numbered, repeated

_SIZE_LINE = re.compile(r"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t]*\n\s*")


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
        return _from_word2vec(text, path)
    else:
        m = matrix_in(Grid.of_text(text, path.name), expects_names=False)
    if list(m.terms) == numbered("t", m.shape[0]):
        raise LsaError(f"The vectors in {path.name!r} have no words. Start each row with its word.")
    return _of_words(list(m.terms), np.asarray(m))


def write_space(space: LSASpace, path: PathLike) -> None:
    """Write an ``LSAspace`` for R (``.rds``), or the rows of ``UΣ`` as word2vec text (``.vec``).

    To keep the space for this library, with its recipe, use `save`.
    """
    target = output_path(path, "a space", [".rds", ".vec", ".txt"])
    if not isinstance(space, LSASpace):
        raise LsaError(f"Expected an LSASpace, not a {type(space).__name__}.")
    if suffix_of(target) == ".rds":
        write_r_space(space, target)
        return
    words = [re.sub(r"\s", "_", term) or "_" for term in space.terms]
    if clashes := repeated(words):
        raise LsaError(
            f"word2vec has _ for a space, so these terms would occur twice: {listed(clashes)}. "
            "Write an .rds file instead."
        )
    with (
        atomic_path(target) as temporary,
        encodable(target),
        temporary.open("w", encoding="utf-8", newline="\n") as file,
    ):
        file.write(f"{len(words)} {space.k}\n")
        for word, row in zip(words, space.tk.to_numpy(), strict=True):
            file.write(f"{word} {' '.join(map(repr, (row * space.sk).tolist()))}\n")
    if changed := [term for term, word in zip(space.terms, words, strict=True) if term != word]:
        warn(f"word2vec has no spaces within a word, so these got _ instead: {listed(changed)}.")


def is_word2vec(text: str) -> bool:
    """Whether a line with the number of words and of dimensions is followed by such a vector."""
    if not (size := _SIZE_LINE.match(text)):
        return False
    return len(next(lines_of(text, size.end()), "").split()) == int(size[2]) + 1


def _from_word2vec(text: str, path: Path) -> LSASpace:
    lines = ((number, line) for number, line in enumerate(lines_of(text), 1) if line.strip())
    count, k = map(int, next(lines)[1].split())
    words, vectors = [], []
    for number, line in lines:
        word, *cells = line.replace("\t", " ").strip(" \n").split(" ", 1)
        try:
            vector = np.array("".join(cells).split(), dtype=np.float64)
        except ValueError:
            vector = np.empty(0)
        if len(vector) != k or not np.isfinite(vector).all():
            raise LsaError(
                f"Line {number:,} of {path.name!r}, for {word[:60]!r}, is not a word and {k:,} "
                "numbers with decimal points."
            )
        words.append(as_label(word) or word)
        vectors.append(vector)
    if len(words) != count:
        raise LsaError(
            f"{path.name!r} announces {count:,} words in its first line, and has {len(words):,}. "
            "Check that it is complete, or correct that line."
        )
    return _of_words(distinct_names(words, "term", path.name), np.array(vectors))


def _of_words(words: list[str], vectors: np.ndarray) -> LSASpace:
    k = vectors.shape[1]
    return LSASpace(vectors, np.ones(k), np.empty((0, k)), words, [])
