"""Every use of a term or a phrase with the text around it, and ways to sort those lines."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import TypeAlias

import numpy as np
import pandas as pd
import regex

from lsa_port.core.checks import check_count, check_top
from lsa_port.core.errors import LsaError, Setting, unknown_name
from lsa_port.core.progress import Progress, check_progress
from lsa_port.matrix.building import count_corpus
from lsa_port.matrix.text_matrix import TextMatrix, Texts
from lsa_port.text.collation import collation_key
from lsa_port.text.corpus import Corpus, as_corpus
from lsa_port.text.passages import one_line
from lsa_port.text.tokenizer import Span, Tokenizer, tokenizer_for
from lsa_port.text.words import BLANK_LINE, HAS_WORD, UNSPACED, Located

_Finder: TypeAlias = Callable[[str], Iterator[Span]]
"""Takes a `Tokenizer.readable` text, and gives the start and end of what it finds there."""

# A sign between two words parts them, unless it is a hyphen or an apostrophe.
_PARTS_WORDS = regex.compile(rf"[[\p{{P}}\p{{S}}]--[\-_'’‐‑]]|{BLANK_LINE.pattern}", regex.V1)
# This many times the width is read, since runs of white space shrink to one.
_SLACK = 8

_SIDES = ("left", "match", "right")
_WORDS_COMPARED = 3
_LETTER = rf"[\w--{UNSPACED.pattern}]"
_WORD = regex.compile(rf"{UNSPACED.pattern}\p{{M}}*|{_LETTER}+(?:['’]{_LETTER}+)*", regex.V1)


def concordance(
    corpus: Texts,
    tokenizer: Tokenizer,
    term: str,
    width: int = 60,
    *,
    counts: TextMatrix | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """List every use of a term or a phrase, with the text to its left and right.

    Parameters
    ----------
    corpus
        The texts.
    tokenizer
        How a text becomes terms.
    term
        A term in any of its forms, which has as many uses as it has counts. Or any other word, or
        words, which are then found where they stand side by side.
    width
        The most characters on each side.
    counts
        This corpus as counted by this tokenizer, which saves counting it again.
    progress
        Called with the share that is done.

    Returns
    -------
    pandas.DataFrame
        A row for each use, in the order of the texts: the ``document``, its ``row`` in the corpus
        from 0, and ``left``, ``match`` and ``right`` as they were written, but for markup.

    Examples
    --------
    >>> corpus = lp.Corpus(["No ships", "The Ship sank."])
    >>> lp.concordance(corpus, lp.StudyTokenizer("english", True), "ship")
      document  row left  match  right
    0       d1    0   No  ships
    1       d2    1  The   Ship  sank.
    """
    corpus = as_corpus(corpus)
    tokenizer = tokenizer_for(corpus, tokenizer)
    if counts is not None and counts.docs.tolist() != list(corpus.names):
        raise LsaError(Setting("counts"), " must have the documents of the corpus, in its order.")
    _check_arguments(term, width)
    # The counts that were given may have been trimmed of this term.
    if counts is None or _term_named(term.strip(), counts, may_be_stem=False) is None:
        counts = count_corpus(corpus, tokenizer, progress)
    return find_uses(corpus, counts, tokenizer, term, width, progress=progress)


def sort_concordance(uses: pd.DataFrame, by: str) -> pd.DataFrame:
    """Sort a concordance by the words beside the match, the nearest first.

    Three words are compared, in dictionary order and without letter case or punctuation. In a
    script without spaces, each character counts as a word.

    Parameters
    ----------
    uses
        As from `concordance`.
    by
        "left" for the words before the match, "right" for those after it, or "match" for its own
        form and then those after it.

    Returns
    -------
    pandas.DataFrame
        The same rows. Lines with no word on that side come last, and ties keep their order.

    Examples
    --------
    >>> study = lp.Study(["A tall ship", "The old ship", "Ship ahoy"])
    >>> lp.sort_concordance(study.concordance("ship"), "left")["left"].tolist()
    ['The old', 'A tall', '']
    """
    if not isinstance(uses, pd.DataFrame) or not set(_SIDES) <= set(uses):
        raise LsaError(Setting("uses"), " is a concordance, with left, match and right.")
    if by not in _SIDES:
        raise unknown_name("side", by, _SIDES)
    key_of = cache(collation_key)

    def key(text: str) -> tuple[bool, list[str]]:
        words = _WORD.findall(text.casefold())
        if by == "left":
            words.reverse()
        return not words, list(map(key_of, words[:_WORDS_COMPARED]))

    keys = [key(text) for text in uses["left" if by == "left" else "right"].tolist()]
    order = sorted(range(len(uses)), key=keys.__getitem__)
    if by == "match":
        forms = [key_of(form.casefold()) for form in uses["match"].tolist()]
        order.sort(key=forms.__getitem__)
    return uses.iloc[order]


def find_uses(
    corpus: Corpus,
    counts: TextMatrix,
    tokenizer: Tokenizer,
    term: str,
    width: int,
    among: np.ndarray | None = None,
    top: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """`concordance` in the documents at the positions ``among``. ``counts`` are untrimmed."""
    _check_arguments(term, width)
    check_top(top)
    progress = check_progress(progress)
    find, positions = _plan_search(corpus, tokenizer, term.strip(), counts, progress)
    if among is not None:
        positions = np.intersect1d(np.array(positions, np.intp), among).tolist()
    uses = []
    for done, position in enumerate(positions):
        progress("Finding uses", done / len(positions))
        text = tokenizer.readable(corpus.texts[position])
        uses += [
            (corpus.names[position], position, *_in_context(text, start, end, width))
            for start, end in find(text)
        ]
        if top is not None and len(uses) >= top:
            break
    progress("Finding uses", 1.0)
    table = pd.DataFrame(uses[:top], columns=["document", "row", "left", "match", "right"])
    return table.astype({"row": np.int64})


def _check_arguments(term: str, width: int) -> None:
    if not isinstance(term, str) or not term.strip():
        raise LsaError(Setting("term"), f" is a word or a phrase to look for, not {term!r}.")
    check_count("width", width, least=0)


def _plan_search(
    corpus: Corpus, tokenizer: Tokenizer, entry: str, counts: TextMatrix, progress: Progress
) -> tuple[_Finder, list[int]]:
    """How to find ``entry`` in a text, and the documents to look in."""
    name = _term_named(entry, counts, may_be_stem=True)
    tokenizer = counts.recipe.tokenizer or tokenizer
    if name is not None:
        return _term_finder(tokenizer, name), np.flatnonzero(counts[name]).tolist()

    # It is no term, so its words are looked for side by side, in the documents that have them all.
    if tokenizer.ngram_sizes[0] > 1:
        counts = count_corpus(corpus, replace(tokenizer, ngrams=1), progress)
    tokens = tokenizer.words(entry)
    words = [token for token in tokens if HAS_WORD.search(token)] or tokens
    holds_all = np.full(len(corpus), bool(words))
    for term in filter(None, (counts.recipe.tokenizer or tokenizer).terms_of(words)):
        if term in counts:
            holds_all &= counts[term].to_numpy() > 0
        else:
            holds_all[:] = False

    find = _run_finder(tokenizer, words, has_signs=bool(_PARTS_WORDS.search(entry)))
    return find, np.flatnonzero(holds_all).tolist()


def _term_named(entry: str, counts: TextMatrix, may_be_stem: bool) -> str | None:
    """The row that ``entry`` stands for, if there is one.

    It should be read as a bare stem only in untrimmed counts, where its own term cannot be missing.
    """
    if entry in counts:
        return entry
    tokenizer = counts.recipe.tokenizer
    if tokenizer is None:
        return None
    terms = tokenizer.terms_of(tokenizer.words(entry))
    if not all(terms):
        return None
    name = "_".join(terms)
    if name not in counts and may_be_stem:
        name = tokenizer.rules.term_of_stem(entry)
    return name if name in counts else None


def _term_finder(tokenizer: Tokenizer, term: str) -> _Finder:
    """Finds each use of a term or an n-gram, as it is shown."""
    locate, terms_of = tokenizer.rules.term_locator(term), _once_per_word(tokenizer.terms_of)

    def find(text: str) -> Iterator[Span]:
        located = locate(text)
        kept = [pair for pair in zip(terms_of(located), located, strict=True) if pair[0]]
        for first, (own_term, word) in enumerate(kept):
            if not term.startswith(own_term):
                continue
            for size in tokenizer.ngram_sizes:
                run = kept[first : first + size]
                if len(run) == size and "_".join(each for each, _ in run) == term:
                    yield word.start, run[-1][1].end

    return find


def _run_finder(tokenizer: Tokenizer, words: list[str], has_signs: bool) -> _Finder:
    """Finds where ``words`` stand side by side, with signs between them if ``has_signs``."""
    rules = tokenizer.rules
    locate, identify = rules.locator(words), _once_per_word(rules.identify)
    wanted = rules.identify(words)

    def find(text: str) -> Iterator[Span]:
        located = locate(text)
        if has_signs and len(wanted) > 1:
            located = [each for each in located if HAS_WORD.search(each.word)]
        found = identify(located)
        for first, identity in enumerate(found):
            if identity == wanted[0] and found[first : first + len(wanted)] == wanted:
                run = located[first : first + len(wanted)]
                gaps = (text[run[at - 1].end : run[at].start] for at in range(1, len(run)))
                if has_signs or not any(map(_PARTS_WORDS.search, gaps)):
                    yield run[0].start, run[-1].end

    return find


def _once_per_word(
    function: Callable[[list[str]], list[str]],
) -> Callable[[list[Located]], list[str]]:
    """Applies a function of a list of words once to each distinct word, over many texts."""
    results: dict[str, str] = {}

    def apply(located: list[Located]) -> list[str]:
        new = list({each.word for each in located}.difference(results))
        if new:
            results.update(zip(new, function(new), strict=True))
        return [results[each.word] for each in located]

    return apply


def _in_context(text: str, start: int, end: int, width: int) -> tuple[str, str, str]:
    """The match and what is on each side of it, cut between words where that is possible."""
    left = one_line(text[max(start - width * _SLACK, 0) : start])
    right = one_line(text[end : end + width * _SLACK])
    return _cut(left[::-1], width)[::-1], one_line(text[start:end]), _cut(right, width)


def _cut(side: str, width: int) -> str:
    if len(side) <= width:
        return side
    # In a script without spaces, the last one may be far from the end.
    if UNSPACED.match(side[width]):
        return side[:width].rstrip()
    return side[: width + 1].rpartition(" ")[0] or side[:width]
