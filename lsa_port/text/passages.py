"""Passages of a text: its sentences, and the snippet that best shows some terms."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lsa_port.core.errors import LsaError
from lsa_port.core.notebook import html_marked
from lsa_port.text.corpus import Tokens
from lsa_port.text.sentences import find_passages
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.words import HAS_WORD

# Control characters go too, so that a text cannot steer the terminal it is printed on.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


class Snippet(NamedTuple):
    """One line of a text, with some of its words marked.

    Parameters
    ----------
    text
        The line.
    marks
        The start and end of each matched word in it.
    """

    text: str
    marks: list[tuple[int, int]]

    def _repr_html_(self) -> str:
        return html_marked(self.text, self.marks)


def one_line(text: str) -> str:
    """Make a text fit to show in a cell or on a terminal.

    Parameters
    ----------
    text
        Any text.

    Returns
    -------
    str
        With one space for each run of white space and control characters.
    """
    return _BLANKS.sub(" ", text).strip()


def marked_words(text: str, terms: Iterable[str], tokenizer: Tokenizer) -> list[tuple[int, int]]:
    """The start and end of each word in ``text`` that stands for one of ``terms``.

    Parameters
    ----------
    text
        A text that is `Tokenizer.readable`.
    terms
        Terms, as they are shown.
    tokenizer
        The one that made them.

    Returns
    -------
    list of (int, int)
        In the order of the text.
    """
    return tokenizer.mark(text, terms)


def snippet(
    text: str, terms: Iterable[str] = (), tokenizer: Tokenizer | None = None, width: int = 160
) -> Snippet:
    """Find the passage of a text where the most of some terms stand close together.

    Parameters
    ----------
    text
        The text.
    terms
        The terms to mark, or the text of a query.
    tokenizer
        The one that made the terms, so that "ships" is found for "ship".
    width
        About how many characters to show.

    Returns
    -------
    Snippet
        The passage on one line, and where the terms stand in it.

    Examples
    --------
    >>> lp.snippet("Two ships sail", ["ship"], lp.Tokenizer(stemming=True))
    Snippet(text='Two ships sail', marks=[(4, 9)])
    """
    tokenizer = tokenizer or Tokenizer(min_word_length=None)
    if not isinstance(text, str) or not isinstance(tokenizer, Tokenizer):
        raise LsaError("snippet takes a text, terms, and a tokenizer such as m.recipe.tokenizer.")
    if isinstance(terms, str):
        terms = tokenizer(terms)
    line: str
    if isinstance(text, Tokens):
        line = Tokens(map(one_line, text.tokens))
    else:
        line = one_line(tokenizer.readable(text))
    marks = marked_words(line, terms, tokenizer)
    start, end = _choose_passage(line, marks, width)
    opening = "…" if start else ""
    closing = "…" if end < len(line) else ""
    shift = len(opening) - start
    return Snippet(
        opening + line[start:end] + closing,
        [(first + shift, last + shift) for first, last in marks if start <= first and last <= end],
    )


def sentences(text: str) -> list[str]:
    """The whole sentences of ``text`` that have a word, each on one line."""
    found = find_passages([text], cut_long=False).texts([text])
    return [one_line(each) for each in found if HAS_WORD.search(each)]


def _choose_passage(line: str, marks: list[tuple[int, int]], width: int) -> tuple[int, int]:
    """Where the snippet starts and ends, which is between words if that is possible."""
    lead = width // 4
    anchor = _densest_start(line, marks, width - lead)
    start = max(0, min(anchor - lead, len(line) - width))
    if start:
        next_space = line.find(" ", start - 1, anchor)
        word_start = line.rfind(" ", 0, start) + 1
        if next_space >= 0:
            start = next_space + 1
        elif anchor - word_start < width // 2:
            start = word_start
    end = start + width
    if end < len(line):
        last_space = line.rfind(" ", anchor + 1, end + 1)
        if last_space >= 0:
            end = last_space
    return start, end


def _densest_start(line: str, marks: list[tuple[int, int]], width: int) -> int:
    """The start of the first stretch of ``width`` characters with the most different words."""
    words = [line[start:end].lower() for start, end in marks]
    inside: Counter[str] = Counter()
    best_start = best_count = first = 0
    for last, (_, end) in enumerate(marks):
        inside[words[last]] += 1
        while first < last and end - marks[first][0] > width:
            inside -= Counter([words[first]])
            first += 1
        if len(inside) > best_count:
            best_start, best_count = marks[first][0], len(inside)
    return best_start
