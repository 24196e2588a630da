"""Passages of a text: its sentences, and the snippet that best shows some terms."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import regex

from lsa_port.core.errors import LsaError
from lsa_port.core.notebook import html_marked
from lsa_port.text.corpus import Tokens
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.words import HAS_WORD

# Control characters go too, so that a text cannot steer the terminal it is printed on.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")

_LIST_MARKER = r"(?:[-–*•]|\d{1,2}[.)])[ \t]"
_BLOCK_END = regex.compile(rf"\n[^\S\n]*+(?:\n|(?={_LIST_MARKER}))|\u2029")
_CLOSERS = r"[\p{Pe}\p{Pf}\p{Pi}\"']*+"
_STOP = regex.compile(
    rf"(?<![.!?…])(?P<signs>[.!?…।؟։።]++){_CLOSERS}(?=\s|$)|[。！？]++[\p{{Pe}}\p{{Pf}}]*+"
    # People often leave out the space: "Nice room.Awful food."
    r"|(?<=\p{Ll}{2})[.!?](?=\p{Lu}\p{Ll})"
)
_LAST_WORD = regex.compile(r"(?r)[\w.]*$")
_NEXT_SIGN = regex.compile(r"\s*+(.?)")
_INITIALS = regex.compile(r"(?:\p{L}{1,2}\.)+\p{L}|(?!I)\p{Lu}")

# Abbreviations, by where their full stop can also end a sentence.
_TITLES = {"mr", "mrs", "ms", "dr", "prof", "st", "mt", "sig", "dott", "sr", "sra", "mme"}
_NEVER_LAST = _TITLES | {"vs", "cf", "bzw", "vgl", "ca", "approx"}
_LAST_BEFORE_A_CAPITAL = {"etc", "ecc", "usw", "al", "inc", "ltd", "co", "corp", "jr", "a.m", "p.m"}
_NOT_LAST_BEFORE_A_NUMBER = {"no", "nr", "fig", "p", "pp", "vol", "ch", "art", "eq"}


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
    """The sentences of ``text``, each on one line. Letter case hardly matters.

    One ends at a full stop, question or exclamation mark, a blank line or a list item, but not at
    an initial or a common abbreviation. A mere line break ends one only in a paragraph without any
    such mark.
    """
    found: list[str] = []
    for block in _BLOCK_END.split(text.replace("\r\n", "\n").replace("\r", "\n")):
        ends = list(_sentence_ends(block))
        if ends:
            found += (block[start:end] for start, end in pairwise([0, *ends, len(block)]))
        else:
            found += block.splitlines()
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


def _sentence_ends(block: str) -> Iterator[int]:
    for stop in _STOP.finditer(block):
        before = block[max(stop.start() - 20, 0) : stop.start()]
        word = _LAST_WORD.search(before)[0]  # type: ignore[index]
        following = _NEXT_SIGN.match(block, stop.end())[1]  # type: ignore[index]
        if not following:
            yield stop.end()
        elif stop[0] == ".":
            is_list_marker = word.isdigit() and len(word) < 3 and before.strip() == word
            if not is_list_marker and not _is_abbreviation(word, following):
                yield stop.end()
        # Otherwise it ends one, unless a quotation or a pause runs on: "Really?" she asked.
        elif stop["signs"] is None or not following.islower() or stop[0][-1] in "!?":
            yield stop.end()


def _is_abbreviation(word: str, following: str) -> bool:
    spelling = word.lower()
    if spelling in _LAST_BEFORE_A_CAPITAL:
        return not following.isupper()
    if spelling in _NOT_LAST_BEFORE_A_NUMBER and following.isdigit():
        return True
    return spelling in _NEVER_LAST or bool(_INITIALS.fullmatch(word))
