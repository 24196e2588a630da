"""Spaces of words alone: made from a matrix of terms × dimensions, and written as word2vec text."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from lsa_port.errors import LsaError, listed, warn
from lsa_port.io.atomic import atomic_path
from lsa_port.io.matrices.from_tables import matrix_in
from lsa_port.io.sources import Source
from lsa_port.io.tables.grid import Grid
from lsa_port.io.tables.writing import encodable
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.names import numbered, repeated


def word_space(words: Iterable[str], vectors: ArrayLike) -> LSASpace:
    """The space whose term coordinates are these vectors."""
    k = np.shape(vectors)[1]
    return LSASpace(vectors, np.ones(k), np.empty((0, k)), words, [])


def space_of_rows(vectors: TextMatrix, file: str) -> LSASpace:
    words = vectors.terms.tolist()
    if words == numbered("t", len(words)):
        raise LsaError(
            f"The vectors in {file!r} have no words. Start each row with its word, "
            "or in R give the words as row names."
        )
    return word_space(words, np.asarray(vectors))


def space_in_grid(grid: Grid, source: Source) -> LSASpace:
    options = replace(source.options, docs_in_rows=False)
    return space_of_rows(matrix_in(grid, options, expects_names=False), source.name)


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
