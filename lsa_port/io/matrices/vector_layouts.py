"""Recognises word2vec and GloVe by their first lines."""

import re

from lsa_port.io.matrices.orientation import are_row_numbers
from lsa_port.io.sources import Source

NUMBER = r"[-+]?(?:\d++(?:\.\d*+)?|\.\d++)(?:[eE][-+]?\d++)?"

_SAMPLE_LINES = 20
_SIZE_LINE = re.compile(r"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t]*\n\n*", re.ASCII)
_VECTOR = re.compile(rf"([^ \t]+)[ \t]({NUMBER}(?: {NUMBER})+) *", re.ASCII)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def word2vec_shape(source: Source) -> tuple[int, int] | None:
    """The numbers of words and dimensions, if the first line has them and such a vector follows."""
    if not (size := _SIZE_LINE.match(source.opening)):
        return None
    count, k = map(int, size.groups())
    line, end, _ = source.opening[size.end() :].partition("\n")
    cells = re.split(r"[ \t]+", line.strip(" \t"))[1:]
    # A very long line goes on beyond the opening.
    is_cut_off = not end and 1000 < len(cells) <= k
    are_numbers = all(re.fullmatch(NUMBER, cell) for cell in cells[: len(cells) - is_cut_off])
    return (count, k) if cells and are_numbers and (is_cut_off or len(cells) == k) else None


def is_binary_word2vec(source: Source) -> bool:
    if not re.match(rb"\d{1,12} \d{1,12}\n[^ ]* ", source.head) or word2vec_shape(source):
        return False
    return source.suffix == ".bin" or bool(_CONTROL.search(source.head))


def glove_dimensions(source: Source) -> int:
    """How many numbers follow the word on most lines; 0 without fractions, or with a header."""
    options = source.options
    if options.split or options.text or options.separator or options.decimal or options.header:
        return 0
    if not _VECTOR.match(source.opening.lstrip(" \n")):
        return 0
    lines = [line for line in source.opening.split("\n", _SAMPLE_LINES)[:-1] if line.strip(" ")]
    if not lines or not _VECTOR.fullmatch(lines[0]):
        return 0
    rows = [(row[1], row[2].split()) for row in map(_VECTOR.fullmatch, lines) if row]
    if are_row_numbers(rows[0][1]):
        return 0
    k = len(rows[0][1])
    alike = [(word, cells) for word, cells in rows if len(cells) == k]
    # R's write.table quotes every name.
    are_words = not all(re.fullmatch(rf'".*"|{NUMBER}', word) for word, _ in alike)
    has_fractions = any("." in cell for _, cells in alike for cell in cells)
    return k if 2 * len(alike) > len(lines) and are_words and has_fractions else 0
