"""From a text to its terms as in tm: ``tm_map`` changes the text, and ``control`` its words."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from typing import Any, ClassVar

import regex

from lsa_port.errors import LsaError, warn
from lsa_port.text.r_packages import gsub
from lsa_port.text.r_packages.steps import Step, StepTokenizer, well_formed
from lsa_port.text.tokenizer import Located

# Only ASCII white space parts words. stripWhitespace knows more, but no non-breaking space.
_WORD = re.compile(r"[^ \t-\r]+")
_SPACES = re.compile(f"[{gsub.SPACE}]+")
_PUNCTUATION: dict[bool, Any] = {
    False: re.compile(r"[!-/:-@\[-`{-~]"),
    True: regex.compile(r"\p{P}"),
}
_DIGITS: dict[bool, Any] = {False: re.compile("[0-9]+"), True: regex.compile(r"\p{Nd}+")}
_PRESERVED = {
    "preserve_intra_word_contractions": re.compile(r"\w'\w", re.ASCII),
    "preserve_intra_word_dashes": re.compile(r"\w-\w", re.ASCII),
}
_IN_WORD = r"[\p{L}\p{N}\p{Mn}\p{Pc}]"
_BOUNDARY = f"(?:(?<={_IN_WORD})(?!{_IN_WORD})|(?<!{_IN_WORD})(?={_IN_WORD}))"
_LETTERS_ONWARD = regex.compile(rf"{_IN_WORD}(?:.*{_IN_WORD})?")


@dataclass(frozen=True, repr=False)
class TmTokenizer(StepTokenizer):
    """``steps`` work on the whole text, and then ``control`` on each of its words."""

    PACKAGE = "tm"
    STEMMING_STEP = "stemDocument"
    REMOVING_STEP = "removeWords"
    OPTIONS: ClassVar[Mapping[str, Collection[str]]] = {
        "tolower": (),
        "removePunctuation": ("ucp", *_PRESERVED),
        "removeNumbers": ("ucp",),
        REMOVING_STEP: (),
        "stripWhitespace": (),
        STEMMING_STEP: (),
        "gsub": gsub.OPTIONS,
    }
    STEP_FIELDS = ("steps", "control")

    _: KW_ONLY
    control: Collection[Any] = ()
    length_in_bytes: bool = False

    def words(self, text: str) -> list[str]:
        text = well_formed(text)
        for transform in self._transforms:
            text = transform(text)
        return _WORD.findall(text)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        return (match.span() for match in _WORD.finditer(text))

    def _locate(self, text: str) -> list[Located]:
        # The steps leave no trace of places, so each stretch between spaces is read alone.
        return [
            Located(*(_LETTERS_ONWARD.search(text, *chunk.span()) or chunk).span(), word)
            for chunk in _WORD.finditer(text)
            for word in self.words(chunk[0])
        ]

    def _analyze(self, words: list[str]) -> tuple[list[str], list[str]]:
        stopped: set[int] = set()
        for step in self.control:
            if step.name == self.REMOVING_STEP:
                stop_list = set(step.arguments)
                stopped.update(at for at, word in enumerate(words) if word in stop_list)
            elif step.name == self.STEMMING_STEP:
                words = self._stems(words)
            else:
                words = list(map(self._transform(step), words))
        shortest = max(self.min_word_length or 0, 1)
        longest = float("inf") if self.max_word_length is None else self.max_word_length
        lengths = map(len, map(str.encode, words) if self.length_in_bytes else words)
        return words, [
            "stop word"
            if at in stopped
            else "too short"
            if length < shortest
            else "too long"
            if length > longest
            else ""
            for at, length in enumerate(lengths)
        ]

    def _restricted(self, steps: Iterable[Step], harmless: set[str]) -> list[Step]:
        kept = []
        for step in super()._restricted(steps, harmless):
            words = gsub.spelled_words(*step.arguments) if step.name == "gsub" else []
            if all(harmless & {word, *self._stems([word])} for word in words):
                kept.append(step)
            else:
                warn(
                    f"The step {step} spells out words that are not shared, so it is left out, "
                    "and does not apply to the texts that others search with."
                )
        return kept

    def _checked_arguments(self, name: str, arguments: Any) -> tuple[str, ...]:
        if name != "gsub":
            return super()._checked_arguments(name, arguments)
        given = list(arguments) if isinstance(arguments, tuple | list) else []
        if len(given) < 2 or not all(isinstance(each, str) for each in given):
            raise LsaError(
                "gsub takes a pattern, its replacement and the names of any options, as in "
                f"('gsub', ['[[:punct:]]', ' ']); not {arguments!r:.60}."
            )
        checked = (*given[:2], *super()._checked_arguments(name, given[2:]))
        gsub.substitution(*checked)
        return checked

    @cached_property
    def _transforms(self) -> list[Callable[[str], str]]:
        return list(map(self._transform, self.steps))

    def _transform(self, step: Step) -> Callable[[str], str]:
        match step.name:
            case "tolower":
                return _lowered
            case "removePunctuation":
                return partial(_without_punctuation, step.arguments)
            case "removeNumbers":
                return partial(_DIGITS["ucp" in step.arguments].sub, "")
            case "removeWords":
                return _word_remover(step.arguments)
            case "gsub":
                return gsub.substitution(*step.arguments)
            case "stripWhitespace":
                return partial(_SPACES.sub, " ")
        return lambda text: " ".join(self._stems(_WORD.findall(text)))


def _lowered(text: str) -> str:
    return text.replace("İ", "i").replace("Σ", "σ").lower()


def _without_punctuation(options: Collection[str], text: str) -> str:
    signs = _PUNCTUATION["ucp" in options]
    patterns = (_PRESERVED[option] for option in options if option in _PRESERVED)
    kept = {match.start() + 1 for pattern in patterns for match in pattern.finditer(text)}
    return signs.sub((lambda sign: sign[0] * (sign.start() in kept)) if kept else "", text)


def _word_remover(words: Collection[str]) -> Callable[[str], str]:
    """Deletes each of ``words`` that stands between boundaries, even in "well-known"."""
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
    in_ascii = re.compile(rf"\b(?:{choices})\b")
    in_any = regex.compile(f"{_BOUNDARY}(?:{choices}){_BOUNDARY}")
    return lambda text: in_ascii.sub("", text) if text.isascii() else in_any.sub("", text)
