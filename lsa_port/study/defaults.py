"""Fits settings to a source: fills in what is "auto", and refuses what cannot apply."""

from collections.abc import Iterable
from typing import Any

from lsa_port.errors import LsaError, Setting, warn
from lsa_port.study.groups.tables import with_true_headings
from lsa_port.study.settings import AUTO, COLUMNS, LOG_ENTROPY, NAMES, UNWEIGHTED, WORDS, Settings
from lsa_port.study.sources import Source, columns_of, heading_of
from lsa_port.text import Corpus, detect_language
from lsa_port.text.tokens import Tokens

NO_DATA = "a space that came without its texts or counts"


def resolve(settings: Settings, source: Source, saved: Settings | None = None) -> Settings:
    """``settings`` with the choices that depend on the source made.

    A weight that could not be told from a ``saved`` space stays "auto", and is not passed off as
    the default.
    """
    if not source.has_data:
        return settings
    corpus = source.corpus
    found = (UNWEIGHTED if corpus is None else LOG_ENTROPY) | settings.weighting
    if saved is not None:
        found = {name: found[name] for name in saved.weighting}
    if corpus is not None:
        found |= _columns(settings, corpus)
        has_tokens = isinstance(corpus.texts[0], Tokens)
        if settings.language == AUTO:
            found["language"] = None if has_tokens else detect_language(corpus.texts)
        if settings.min_word_length == AUTO:
            found["min_word_length"] = None if has_tokens else min(2, settings.max_word_length or 2)
    return settings.replace(**found)


def warn_of_lost_weights(old: Settings, new: Settings, source: Source) -> None:
    """Say where a default has taken the place of a weight that could not be told from a space."""
    usual = UNWEIGHTED if source.corpus is None else LOG_ENTROPY
    for name, value in usual.items():
        if name not in old.weighting and getattr(new, name) == value:
            lost = "No setting repeats the weights of this space, so the new fit has "
            warn(lost, Setting(name, value), ".")
            return


def _columns(settings: Settings, corpus: Corpus) -> dict[str, Any]:
    """The headings as the table spells them, whether they were given or found."""
    found = columns_of(corpus)
    if settings.label is not None:
        found["label"] = settings.label is not False and heading_of(corpus, settings.label)
    found["column_kinds"] = with_true_headings(settings.column_kinds, corpus)
    return found


def differences(settings: Settings, other: Settings) -> list[str]:
    return [name for name in NAMES if getattr(settings, name) != getattr(other, name)]


def refuse_inapplicable(names: Iterable[str], source: Source) -> None:
    """A setting that was given and can change nothing is refused, never ignored."""
    for name in names if source.corpus is None else ():
        if source.matrix is None and name != "k":
            raise LsaError(Setting(name), f" cannot apply to {NO_DATA}.")
        if name in (*COLUMNS, "best_terms", *WORDS):
            raise LsaError(
                Setting(name), " cannot apply to a matrix, which has no texts or labels."
            )
