"""Spaces of words alone: from a matrix of terms × dimensions, and as word2vec text."""

import re
from pathlib import Path

import numpy as np

from lsa_port.errors import LsaError, listed, warn
from lsa_port.io.atomic import atomic_path
from lsa_port.io.matrices.from_tables import matrix_in
from lsa_port.io.naming import distinct_names
from lsa_port.io.sources import Source, lines_of
from lsa_port.io.tables.grid import as_label, text_grid
from lsa_port.io.tables.writing import encodable
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.files import PathLike
from lsa_port.text.names import numbered, repeated

_SIZE_LINE = re.compile(r"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t]*\n\s*")


def word_space(vectors: TextMatrix, path: PathLike) -> LSASpace:
    """The space whose term coordinates are the rows of the matrix that was read from ``path``."""
    words = vectors.terms.tolist()
    if words == numbered("t", len(words)):
        raise LsaError(
            f"The vectors in {Path(path).name!r} have no words. Start each row with its word, "
            "or in R give the words as row names."
        )
    return _of_words(words, np.asarray(vectors))


def is_word2vec(text: str) -> bool:
    """Whether a line with the number of words and of dimensions is followed by such a vector."""
    if not (size := _SIZE_LINE.match(text)):
        return False
    return len(next(lines_of(text, size.end()), "").split()) == int(size[2]) + 1


def read_word2vec(source: Source) -> LSASpace:
    text, path = source.text, source.path
    if not is_word2vec(text):
        return word_space(matrix_in(text_grid(source), expects_names=False), path)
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
    return _of_words(distinct_names(words, "term", repr(path.name)), np.array(vectors))


def write_word2vec(space: LSASpace, path: Path) -> None:
    words = [re.sub(r"\s", "_", term) or "_" for term in space.terms]
    if clashes := repeated(words):
        raise LsaError(
            f"word2vec has _ for a space, so these terms would occur twice: {listed(clashes)}. "
            "Write an .rds file instead."
        )
    with (
        atomic_path(path) as temporary,
        encodable(path),
        temporary.open("w", encoding="utf-8", newline="\n") as file,
    ):
        file.write(f"{len(words)} {space.k}\n")
        for word, row in zip(words, space.tk.to_numpy(), strict=True):
            file.write(f"{word} {' '.join(map(repr, (row * space.sk).tolist()))}\n")
    if changed := [term for term, word in zip(space.terms, words, strict=True) if term != word]:
        warn(f"word2vec has no spaces within a word, so these got _ instead: {listed(changed)}.")


def _of_words(words: list[str], vectors: np.ndarray) -> LSASpace:
    k = vectors.shape[1]
    return LSASpace(vectors, np.ones(k), np.empty((0, k)), words, [])
