"""From a study's settings to its tokenizer, and back."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any

from lsa_port.core.errors import LsaError, Message, Setting
from lsa_port.study.settings import STEP_RULES, WORDS, Settings, differences
from lsa_port.text import StudyTokenizer, Tokenizer
from lsa_port.text.languages import languages, standard_stop_words


def build_tokenizer(settings: Settings, steps: Tokenizer | None = None) -> Tokenizer:
    """``steps`` are those of tm or quanteda, if the texts were counted by them."""
    if settings.word_rules in STEP_RULES:
        return _require_steps(steps, settings)
    kind = Tokenizer if settings.word_rules == "r" else StudyTokenizer
    arguments = {name: getattr(settings, name) for name in _settings_in(kind)}
    stop_list = stop_list_of(settings)
    if settings.word_rules == "r":
        if settings.merge:
            advice = Setting("word_rules", "readable")
            raise LsaError(Setting("merge"), " cannot apply under R's rules. Use ", advice, ".")
        kept = set(map(str.lower, settings.keep))
        stop_list = [*(word for word in stop_list if word not in kept), *settings.drop]
    arguments["stemming"] = settings.stemming and settings.language in languages()["stemming"]
    arguments["stopwords"] = stop_list
    return kind(**arguments)


def settings_of(tokenizer: Tokenizer) -> dict[str, Any]:
    """The settings that describe a tokenizer, by name."""
    found = {name: getattr(tokenizer, name) for name in _settings_in(type(tokenizer))}
    found["word_rules"] = tokenizer.word_rules
    for bound in ("min_word_length", "max_word_length"):
        found[bound] = int(found[bound] or 0) or None
    if not tokenizer.stopwords:
        found["stopwords"] = False
    elif set(tokenizer.stopwords) == set(standard_stop_words(tokenizer.language)):
        found["stopwords"] = True
    return found


def stop_list_of(settings: Settings) -> Collection[str]:
    if settings.stopwords is True:
        return standard_stop_words(settings.language)
    return settings.stopwords or ()


def _require_steps(steps: Tokenizer | None, settings: Settings) -> Tokenizer:
    """No setting can change the steps of tm or quanteda."""
    package = settings.word_rules
    advice = Message(
        f"Count with {package}_matrix and study that matrix, or change to the study's own rules "
        "with ",
        Setting("word_rules", "readable"),
        ".",
    )
    if steps is None or package != steps.word_rules:
        reason = f"A study cannot count these texts and choose their terms as {package} did. "
        raise LsaError(reason, advice)
    for name in differences(settings, Settings(**settings_of(steps))):
        if name in WORDS:
            reason = f" cannot change, since the steps of {package} count these texts. "
            raise LsaError(Setting(name), reason, advice)
    return steps


def _settings_in(kind: type[Tokenizer]) -> list[str]:
    return [field.name for field in fields(kind) if field.name in WORDS]
