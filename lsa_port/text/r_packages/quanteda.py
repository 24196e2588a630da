"""From a text to its terms as in quanteda: ``tokens``, and then steps on each token."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from fnmatch import translate
from typing import ClassVar

import regex

from lsa_port.text.r_packages.steps import StepTokenizer, well_formed
from lsa_port.text.tokenizer import Located

_IN_LINK = r"A-Za-z0-9#%&+\-.:=@_~"
_LINK = rf"[{_IN_LINK}/]+\.[A-Za-z0-9\-]+(?:[/?#][{_IN_LINK}]++)*[/?#]?"
# Trying a long run of letters only from its start keeps the time linear.
_SCHEME = r"(?:\G|(?<![A-Za-z0-9+.\-]))[A-Za-z0-9+.\-]{2,}+://"
_EMAIL = r"(?:\G|(?<![A-Za-z0-9_+.\-]))[A-Za-z0-9_+.\-]++@(?:[A-Za-z0-9\-]++\.)+[a-z]+"
_TAG = r"#[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*#?|@[A-Za-z0-9_]+"
_KEPT_WHOLE = regex.compile(rf"{_EMAIL}|(?:{_SCHEME}|www\.){_LINK}|{_TAG}")
_JOINED = r"(?![가-힣])[\p{WB=ALetter}\p{WB=Hebrew_Letter}\p{WB=Numeric}\p{LB=SA}@]"
_ATTACHED = r"[\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}]"
_INNER_DASH = regex.compile(rf"\p{{Pd}}(?<={_JOINED}{_ATTACHED}*.)(?={_ATTACHED}*{_JOINED})")
_NO_TOKEN = regex.compile(r"[\p{Z}\p{C}\p{M}]+")
_COLON = re.compile("[:\ufe55\uff1a]")
_KINDS = {
    "remove_punct": ("punctuation", regex.compile(r"\p{P}")),
    "remove_symbols": ("symbol", regex.compile(r"\p{S}")),
    "remove_numbers": ("number", regex.compile(r"\p{N}[\p{N}.,]*")),
    "remove_url": ("link", regex.compile(rf"(?:{_SCHEME}|www\.).+|{_EMAIL}")),
}


@dataclass(frozen=True, repr=False)
class QuantedaTokenizer(StepTokenizer):
    """The switches of ``tokens``, and the ``steps`` that follow it."""

    PACKAGE = "quanteda"
    STEMMING_STEP = "tokens_wordstem"
    REMOVING_STEP = "tokens_remove"
    OPTIONS: ClassVar[Mapping[str, Collection[str]]] = dict.fromkeys(
        ("tokens_tolower", REMOVING_STEP, STEMMING_STEP), ()
    )

    _: KW_ONLY
    remove_punct: bool = False
    remove_symbols: bool = False
    remove_url: bool = False
    split_hyphens: bool = False

    def words(self, text: str) -> list[str]:
        text = unicodedata.normalize("NFC", well_formed(text))
        return [text[start:end] for start, end in self.spans(text)]

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        text, start = well_formed(text), 0
        for whole in _KEPT_WHOLE.finditer(text):
            yield from self._plain_spans(text[start : whole.start()], start)
            yield whole.span()
            start = whole.end()
        yield from self._plain_spans(text[start:], start)

    def _plain_spans(self, text: str, start: int) -> Iterator[tuple[int, int]]:
        """Unicode's words, except that "@" is a letter, a colon parts, and a dash may join."""
        from icu4py.breakers import WordBreaker

        if not self.split_hyphens:
            text = _INNER_DASH.sub("_", text)
        for piece in WordBreaker(_COLON.sub("!", text.replace("@", "a")), "und"):
            end = start + len(piece)
            if piece != " " and not _NO_TOKEN.fullmatch(piece):
                yield start, end
            start = end

    def _locate(self, text: str) -> list[Located]:
        return [
            Located(start, end, unicodedata.normalize("NFC", well_formed(text[start:end])))
            for start, end in self.spans(text)
        ]

    def _analyze(self, words: list[str]) -> tuple[list[str], list[str]]:
        reasons = [""] * len(words)

        def leave_out(reason: str, matches: Callable[[str], object]) -> None:
            for at, word in enumerate(words):
                if not reasons[at] and matches(word):
                    reasons[at] = reason

        for switch, (reason, pattern) in _KINDS.items():
            if getattr(self, switch):
                leave_out(reason, pattern.fullmatch)
        for step in self.steps:
            if step.name == self.REMOVING_STEP:
                leave_out("stop word", _glob_matcher(step.arguments))
            elif step.name == self.STEMMING_STEP:
                words = self._stems(words)
            else:
                words = list(map(str.lower, words))
        return words, reasons


def _glob_matcher(patterns: Collection[str]) -> Callable[[str], object]:
    """Tells whether a word is one of ``patterns`` in any case, where * and ? are wild cards."""
    plain = set(map(str.lower, patterns))
    # A question mark alone means itself.
    wild_cards = (each for each in plain - {"?"} if "*" in each or "?" in each)
    globs = (translate(each.replace("[", "[[]")) for each in wild_cards)
    wild = re.compile("|".join(globs) or "(?!)")
    return lambda word: word.lower() in plain or wild.match(word.lower())
