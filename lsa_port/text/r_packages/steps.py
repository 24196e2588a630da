"""A tokenizer that follows a list of steps, named as an R script names them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

from lsa_port.errors import LsaError, Setting, listed, unknown_name
from lsa_port.text.languages import STOP_WORD_LANGUAGES, stopwords
from lsa_port.text.tokenizer import Tokenizer

_SURROGATE = re.compile("[\ud800-\udfff]")
_EXPORT_ADVICE = (
    'R\'s lists are not included. Save one there with writeLines(stopwords("english"), "stop.txt"),'
    ' and give read_words("stop.txt").'
)


class Step(NamedTuple):
    """A function of the R package, with its list of words or the options that are on."""

    name: str
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        count = len(self.arguments)
        shown = (
            f"{count:,} words" if count > 3 and self.name != "gsub" else ", ".join(self.arguments)
        )
        return f"{self.name}({shown})" if count else self.name


@dataclass(frozen=True, repr=False)
class StepTokenizer(Tokenizer):
    """Its ``stemming`` and ``stopwords`` only report what the steps do."""

    PACKAGE: ClassVar[str]
    STEMMING_STEP: ClassVar[str]
    REMOVING_STEP: ClassVar[str]
    OPTIONS: ClassVar[Mapping[str, Collection[str]]]
    """The name of each step, and the options that it takes."""
    STEP_FIELDS: ClassVar[tuple[str, ...]] = ("steps",)

    min_word_length: int | None = None
    _: KW_ONLY
    steps: Collection[Any] = ()

    def _tidied(self) -> dict[str, Any]:
        for name in self.STEP_FIELDS:
            object.__setattr__(self, name, self._checked_steps(getattr(self, name)))
        steps = [step for name in self.STEP_FIELDS for step in getattr(self, name)]
        lists = (step.arguments for step in steps if step.name == self.REMOVING_STEP)
        object.__setattr__(self, "stopwords", [word for words in lists for word in words])
        object.__setattr__(self, "stemming", Step(self.STEMMING_STEP) in steps)
        return super()._tidied()

    def restrict(self, terms: Collection[str]) -> Self:
        """This tokenizer without the listed words that would reveal more than ``terms`` do."""
        is_listed = self.language in STOP_WORD_LANGUAGES
        harmless = {*terms, *(stopwords(str(self.language)) if is_listed else ())}

        changes = {
            name: self._restricted(getattr(self, name), harmless) for name in self.STEP_FIELDS
        }
        return replace(self, **changes)  # type: ignore[arg-type]

    def _restricted(self, steps: Iterable[Step], harmless: set[str]) -> list[Step]:
        return [
            Step(step.name, tuple(word for word in step.arguments if word in harmless))
            if step.name == self.REMOVING_STEP
            else step
            for step in steps
        ]

    def _spelling(self, term: str) -> str:
        return term

    def _checked_steps(self, steps: Any) -> tuple[Step, ...]:
        if isinstance(steps, str | Mapping | set) or not isinstance(steps, Iterable):
            example = [(self.REMOVING_STEP, ["the"]), self.STEMMING_STEP]
            raise LsaError(f"Give the steps as a list, such as {example}; not {steps!r}.")
        return tuple(map(self._checked_step, steps))

    def _checked_step(self, step: Any) -> Step:
        is_pair = isinstance(step, tuple | list) and len(step) == 2
        name, arguments = step if is_pair else (step, None)
        if not isinstance(name, str) or name not in self.OPTIONS:
            raise LsaError(
                f"A step is one of {listed(self.OPTIONS)}, or a pair of such a name and its "
                f"argument; not {name!r:.60}."
            )
        return Step(name, self._checked_arguments(name, arguments))

    def _checked_arguments(self, name: str, arguments: Any) -> tuple[str, ...]:
        if name == self.REMOVING_STEP:
            return _checked_words(arguments)
        if name == self.STEMMING_STEP and arguments:
            raise LsaError(
                f"{name} takes nothing. Name the language with ", Setting("language"), "."
            )
        options = arguments or {}
        if not isinstance(options, Mapping | tuple | list):
            raise LsaError(f"The options of {name} are a dict, not {options!r:.60}.")
        for option in options:
            if option not in self.OPTIONS[name]:
                raise unknown_name(f"{name} option", option, self.OPTIONS[name])
        is_on = options.get if isinstance(options, Mapping) else bool
        return tuple(sorted(filter(is_on, options)))


def well_formed(text: str) -> str:
    """Without the halves of surrogate pairs, which stemmers and ICU refuse. No place moves."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _checked_words(words: Any) -> tuple[str, ...]:
    is_language = isinstance(words, str) and words.lower() in (*STOP_WORD_LANGUAGES, "en", "smart")
    if is_language or not isinstance(words, Iterable):
        raise LsaError(f"Stop words are a list of words, not {words!r}. {_EXPORT_ADVICE}")
    return tuple(sorted(set(filter(None, [words] if isinstance(words, str) else map(str, words)))))
