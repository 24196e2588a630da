"""The passage of a text that best shows some terms."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lsa_port.core.errors import LsaError
from lsa_port.core.notebook import html_marked
from lsa_port.text.corpus import Tokens
from lsa_port.text.r_tokenizers import StepTokenizer
from lsa_port.text.study_tokenizer import StudyTokenizer, TermFinder
from lsa_port.text.tokenizer import Tokenizer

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
    if isinstance(tokenizer, StudyTokenizer):
        return _marked_by_key(text, terms, tokenizer)
    wanted = set(map(tokenizer._spelling, terms))
    # A phrase or n-gram is marked through its words.
    wanted |= {part for term in wanted for part in tokenizer.words(term.replace("_", " "))}
    if not wanted:
        return []

    def hits_among(spellings: list[str]) -> set[str]:
        stems = tokenizer.terms_of(list(map(tokenizer._spelling, spellings)))
        return {spelling for spelling, stem in zip(spellings, stems, strict=True) if stem in wanted}

    if isinstance(tokenizer, StepTokenizer):
        located = tokenizer._locate(text)
        found_terms = tokenizer.terms_of([each.word for each in located])
        return [each[:2] for each, term in zip(located, found_terms, strict=True) if term in wanted]
    if text.isascii() and tokenizer.remove_punctuation and not tokenizer.pretokenized:
        # Several times as fast, which a list of hits needs to keep up with typing.
        blanked = tokenizer._blanked(f" {text} ")
        hits = sorted(hits_among(list(set(blanked.split()))))
        pattern = rf"\n(?:{'|'.join(map(re.escape, hits))})(?=\n)"
        found = re.finditer(pattern, blanked) if hits else ()
        return [(match.start(), match.end() - 1) for match in found]
    spans = list(tokenizer.spans(text))
    marked = hits_among(list({text[start:end] for start, end in spans}))
    return [(start, end) for start, end in spans if text[start:end] in marked]


def _marked_by_key(
    text: str, terms: Iterable[str], tokenizer: StudyTokenizer
) -> list[tuple[int, int]]:
    # An n-gram is marked through its words, and a phrase as a whole.
    asked = [
        word
        for term in terms
        for word in tokenizer.words(term.replace("_", " ") if tokenizer.pretokenized else term)
        + ([term] if tokenizer.pretokenized else [])
    ]
    wanted = {key for key, reason in zip(*tokenizer._analyze(asked), strict=True) if not reason}
    # The two words of "weren't" have one place.
    return list(dict.fromkeys(TermFinder(tokenizer, wanted).spans(text))) if wanted else []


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
    terms = tokenizer(terms) if isinstance(terms, str) else terms
    line = one_line(tokenizer.readable(text))
    if isinstance(text, Tokens):
        line = Tokens(map(one_line, text.tokens))
    marks = marked_words(line, terms, tokenizer)
    lead = width // 4
    anchor = _densest(line, marks, width - lead)
    start = max(0, min(anchor - lead, len(line) - width))
    if start and (gap := line.find(" ", start - 1, anchor)) >= 0:
        start = gap + 1
    elif start and anchor - (word := line.rfind(" ", 0, start) + 1) < width // 2:
        start = word
    end = start + width
    if end < len(line) and (gap := line.rfind(" ", anchor + 1, end + 1)) >= 0:
        end = gap
    opening = "…" if start else ""
    shift = len(opening) - start
    return Snippet(
        opening + line[start:end] + ("…" if end < len(line) else ""),
        [(first + shift, last + shift) for first, last in marks if start <= first and last <= end],
    )


def _densest(line: str, marks: list[tuple[int, int]], width: int) -> int:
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
