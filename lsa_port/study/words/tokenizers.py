"""From a study's settings to its tokenizer, and back."""

from collections.abc import Collection
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, Message, Setting
from lsa_port.study.settings import STEP_RULES, WORDS, Settings
from lsa_port.text import StudyTokenizer, Tokenizer, languages, stopwords
from lsa_port.text.r_packages.steps import StepTokenizer
from lsa_port.text.spelling import lowered
from lsa_port.text.term_list import TermListTokenizer


def build_tokenizer(settings: Settings, steps: StepTokenizer | None = None) -> Tokenizer:
    if settings.word_rules in STEP_RULES:
        return _unchanged(steps, settings)
    kind = Tokenizer if settings.word_rules == "r" else StudyTokenizer
    arguments = {name: getattr(settings, name) for name in _settings_in(kind)}
    stop_list = stop_list_of(settings)
    if kind is Tokenizer:
        if settings.merge:
            advice = Setting("word_rules", "readable")
            raise LsaError(Setting("merge"), " cannot apply under R's rules. Use ", advice, ".")
        kept = set(map(str.lower, settings.keep))
        stop_list = [*(word for word in stop_list if word not in kept), *settings.drop]
    arguments["stemming"] = settings.stemming and settings.language in languages()["stemming"]
    arguments["stopwords"] = stop_list
    return kind(**arguments)


def _unchanged(steps: StepTokenizer | None, settings: Settings) -> StepTokenizer:
    package = settings.word_rules
    advice = Message(
        f"Count with {package}_matrix and study that matrix, or change to the study's own rules "
        "with ",
        Setting("word_rules", "readable"),
        ".",
    )
    if steps is None or package != steps.PACKAGE:
        reason = f"A study cannot count these texts and choose their terms as {package} did. "
        raise LsaError(reason, advice)
    own = Settings(**settings_of(steps))
    for name in WORDS:
        if getattr(settings, name) != getattr(own, name):
            reason = f" cannot change, since the steps of {package} count these texts. "
            raise LsaError(Setting(name), reason, advice)
    return steps


def stop_list_of(settings: Settings) -> Collection[str]:
    stop_list = settings.stopwords or ()
    return standard_list(settings.language) if stop_list is True else stop_list


def settings_of(tokenizer: Tokenizer) -> dict[str, Any]:
    found = {name: getattr(tokenizer, name) for name in _settings_in(type(tokenizer))}
    for bound in ("min_word_length", "max_word_length"):
        found[bound] = (found[bound] and int(found[bound])) or None
    is_standard = set(tokenizer.stopwords) == set(standard_list(tokenizer.language))
    found["stopwords"] = bool(tokenizer.stopwords) and (is_standard or tokenizer.stopwords)
    if isinstance(tokenizer, StepTokenizer):
        return found | {"word_rules": tokenizer.PACKAGE}
    return found | {"word_rules": "readable" if isinstance(tokenizer, StudyTokenizer) else "r"}


def unfitted(tokenizer: Tokenizer) -> Tokenizer:
    """``tokenizer`` without what it learnt in counting, so that it can count afresh."""
    is_fitted = isinstance(tokenizer, StudyTokenizer)
    return replace(tokenizer, forms={}, real_words=()) if is_fitted else tokenizer  # type: ignore[call-arg]


def restrict(tokenizer: Tokenizer, terms: pd.Index) -> Tokenizer:
    """``tokenizer`` without the entries of its lists that would reveal other words."""
    if isinstance(tokenizer, StudyTokenizer | StepTokenizer):
        return tokenizer.restrict(terms)
    if isinstance(tokenizer, TermListTokenizer):
        return replace(tokenizer, compounds=tokenizer.compounds & set(map(lowered, terms)))
    return replace(
        tokenizer,
        stopwords=set(tokenizer.stopwords) & set(standard_list(tokenizer.language)),
        phrases=[each for each in tokenizer.phrases if terms.isin(tokenizer(each)).any()],
    )


def _settings_in(kind: type[Tokenizer]) -> list[str]:
    return [field.name for field in fields(kind) if field.name in WORDS]


def standard_list(language: str | None) -> Collection[str]:
    return stopwords(language) if language in languages()["stopwords"] else ()
