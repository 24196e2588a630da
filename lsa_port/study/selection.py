"""A study of some of the documents, which gives nothing of the others away.

`Study.subset` and a report with ``where`` both start here.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, collected_warnings
from lsa_port.core.progress import Progress, silent
from lsa_port.io.store.studies import Provenance, ThemeSet
from lsa_port.study import opening
from lsa_port.study.filters import Filter, pick_rows
from lsa_port.study.findings import quote
from lsa_port.study.queries import read_operators
from lsa_port.study.report.redaction import JOINED_SCRIPT, WORD, stem_words
from lsa_port.study.settings import STEP_RULES, Settings
from lsa_port.study.sources import Source
from lsa_port.study.stages import Stages
from lsa_port.study.tables import table_of
from lsa_port.study.themes.methods import ByWords, method_for
from lsa_port.study.themes.result import find_themes
from lsa_port.table.columns import Column
from lsa_port.table.storage import take_cells
from lsa_port.text import detect_language
from lsa_port.text.languages import standard_stop_words
from lsa_port.text.spelling import plain_word

BY_HAND = "the analyst picked the row"
"""Stands for a filter that cannot be put into words."""

# A theme is mainly that of the other rows if its share here is less than this part of that there,
# and so many standard errors less.
_MIN_RELATIVE_SHARE = 0.5
_STANDARD_ERRORS = 2.5


class Selection(NamedTuple):
    """What a study is made of: its stages, its own themes, and the record of its reading."""

    stages: Stages
    themes: ThemeSet | None
    provenance: Provenance


class WordsInUse:
    """Tells whether some texts hold a word, in any of its forms."""

    def __init__(self, texts: Iterable[str], language: str | None) -> None:
        self._texts = texts
        self._language = language

    def holds(self, entry: str) -> bool:
        """Whether the texts hold each word of ``entry``."""
        return not self.missing(entry)

    def missing(self, entry: str) -> list[str]:
        """The words of ``entry`` that no text holds."""
        words = WORD.findall(entry.lower())
        stems = stem_words(words, self._language)
        found = [
            word
            for word, stem in zip(words, stems, strict=True)
            if self._forms.isdisjoint([plain_word(word), plain_word(stem)])
        ]
        others = WORD.sub(" ", entry).split() if not words or JOINED_SCRIPT.search(entry) else []
        return found + [run for run in others if not any(run in chunk for chunk in self._chunks)]

    @cached_property
    def _chunks(self) -> set[str]:
        return {chunk for text in self._texts for chunk in text.lower().split()}

    @cached_property
    def _forms(self) -> set[str]:
        words = list(set(WORD.findall(" ".join(self._chunks))))
        return set(map(plain_word, [*words, *stem_words(words, self._language)]))


def select(whole: Selection, which: Any, filters: list[str] | None = None) -> Selection:
    """The documents that ``which`` picks. ``filters`` say how, if ``which`` itself cannot."""
    stages, rows = whole.stages, pick_rows(whole.stages, which)
    source, settings, themes = stages.source.subset(rows), stages.settings, whole.themes
    if stages.source.corpus is not None and source.corpus is not None and len(rows):
        others = np.delete(np.arange(len(stages.docs)), rows)
        own = WordsInUse(source.corpus.texts, settings.language)
        theirs = WordsInUse(_texts_and_cells(stages.source, others), settings.language)
        settings = _with_own_language(settings, stages.source.corpus.texts, source.corpus.texts)
        settings = settings.replace(merge=_name_merges(settings.merge, own, theirs))
        if themes is not None:
            themes = _with_own_names(themes, stages, rows, own, theirs)
    selected = opening.start(source, settings)
    filters = filters or _describe(stages, which, rows)
    return Selection(selected, themes, record_selection(whole.provenance, len(rows), filters))


def without_other_rows(part: Selection, progress: Progress) -> Selection:
    """A subset to save: its lists of words and its themes name nothing that its documents lack."""
    stages, themes, provenance = part
    corpus, settings = stages.source.corpus, stages.settings
    if not provenance.filters:
        return part
    if themes is not None and not themes.docs.isin(stages.docs).all():
        kept, themes = themes, None
        # These documents may be too few for any theme.
        with collected_warnings(), suppress(LsaError):
            themes = find_themes(stages, kept, progress=progress).theme_set
    if corpus is not None:
        small_words = " ".join(standard_stop_words(settings.language))
        own = WordsInUse(chain(corpus.texts, [small_words]), settings.language)
        lists = restrict_word_lists(settings.to_dict(), own)
        stages = stages.with_settings(settings.replace(**lists))
    return Selection(stages, themes, provenance)


def record_selection(before: Provenance, documents: int, filters: list[str]) -> Provenance:
    """The names of several files, the notes on reading and the total may tell of the other rows."""
    files = before.files if len(before.files) == 1 else ()
    return Provenance(files, documents, (), tuple(dict.fromkeys([*before.filters, *filters])))


def restrict_word_lists(settings: Mapping[str, Any], own: WordsInUse) -> dict[str, Any]:
    """The lists of words among some settings, without the entries that change nothing here."""
    lists: dict[str, Any] = {
        name: list(filter(own.holds, settings[name]))
        for name in ("stopwords", "drop", "keep", "phrases")
        if isinstance(settings[name], list)
    }
    merge = {name: list(filter(own.holds, words)) for name, words in settings["merge"].items()}
    return lists | {"merge": {name: words for name, words in merge.items() if words}}


def _texts_and_cells(source: Source, rows: np.ndarray) -> Iterator[str]:
    assert source.corpus is not None
    yield from take_cells(source.corpus.texts, rows)
    for _, cells in table_of(source.corpus).items():
        yield from (cell for cell in cells.iloc[rows] if isinstance(cell, str))


def _with_own_language(settings: Settings, whole: Sequence[str], own: Sequence[str]) -> Settings:
    """A language that was found is found again, unless these texts are too few to show one."""
    if settings.word_rules in STEP_RULES or settings.stopwords not in (True, False):
        return settings
    language = detect_language(own)
    if language in (None, settings.language) or settings.language != detect_language(whole):
        return settings
    return settings.replace(language=language)


def _name_merges(
    merge: Mapping[str, Any], own: WordsInUse, theirs: WordsInUse
) -> dict[str, Sequence[str]]:
    """A merged term is shown by its name, so that must not be a word of the other rows alone."""
    named: dict[str, Sequence[str]] = {}
    for name, words in merge.items():
        shown = name
        if any(map(theirs.holds, own.missing(name))):
            shown = next(filter(own.holds, words), name)
        others = [word for word in (*words, name) if word != shown]
        named[shown] = [*named.get(shown, ()), *others]
    return named


def _with_own_names(
    themes: ThemeSet, whole: Stages, rows: np.ndarray, own: WordsInUse, theirs: WordsInUse
) -> ThemeSet:
    """The themes without the user's names that may tell of the other rows.

    A name is safe if the selected texts hold its words. One in the user's own words is safe unless
    the other rows hold those, or make up most of the theme.
    """
    selected, small_words = whole.docs[rows], standard_stop_words(whole.settings.language)

    def is_safe(theme: int, name: str) -> bool:
        foreign = [word for word in own.missing(name) if word not in small_words]
        if not foreign:
            return True
        if any(map(theirs.holds, foreign)):
            return False
        if themes.words is None:
            return not _is_mainly_elsewhere(themes.themes == theme, themes.docs.isin(selected))
        method = method_for(ByWords, whole, silent)
        raises = method.marks(method.cells, [list(map(method.term_for, themes.words_of(theme)))])
        return not _is_mainly_elsewhere(raises[:, 0], whole.docs.isin(selected))

    safe = tuple(
        name if name and is_safe(at, name) else None for at, name in enumerate(themes.names)
    )
    return themes if safe == themes.names else replace(themes, names=safe)


def _is_mainly_elsewhere(is_member: np.ndarray, is_selected: np.ndarray) -> bool:
    here, there = is_member[is_selected], is_member[~is_selected]
    if not there.any():
        return False
    if not here.any():
        return True
    error = np.sqrt(is_member.var() * (1 / len(here) + 1 / len(there)))
    is_beyond_chance = there.mean() - here.mean() > _STANDARD_ERRORS * error
    return bool(is_beyond_chance and here.mean() < _MIN_RELATIVE_SHARE * there.mean())


def _describe(stages: Stages, which: Any, rows: np.ndarray) -> list[str]:
    """Each condition of a filter in words. None names a value or a word that it leaves out."""
    if isinstance(which, Mapping):
        which = Filter(which)
    if not isinstance(which, Filter):
        return [_describe_mask(stages, which, rows)]
    table = stages.table(silent)
    parts = [
        _describe_condition(table.column(heading), condition, rows)
        for heading, condition in which.columns.items()
    ]
    if which.search:
        query = read_operators(which.search, pd.Index([]))
        if query.text.strip():
            parts.append(f"the text has {quote(query.text)}")
        if query.excluded:
            parts.append("the text lacks certain words")
    if which.names is not None:
        parts.append(BY_HAND)
    if which.skip_blanks:
        parts.append("the text is not blank")
    if which.skip_repeats:
        parts.append("the text is no repeat")
    return parts


def _describe_mask(stages: Stages, which: Any, rows: np.ndarray) -> str:
    """A mask such as ``table["client"] == "A"`` still bears the name of its column."""
    if not isinstance(which, pd.Series) or which.name is None or which.dtype.kind != "b":
        return BY_HAND
    try:
        return _describe_values_left(stages.table(silent).column(which.name), rows)
    except LsaError:
        return BY_HAND


def _describe_condition(column: Column, condition: Any, rows: np.ndarray) -> str:
    heading = quote(column.name)
    if not isinstance(condition, Mapping):
        used = [value for value in condition if column.rows_with(value)[rows].any()]
        values = ("blank" if value is None else quote(value) for value in used)
        return f"{heading} is {' or '.join(values)}"
    if "not" in condition:
        return _describe_values_left(column, rows)
    if len(condition) == 2:
        return f"{heading} is from {quote(condition['from'])} to {quote(condition['to'])}"
    if "from" in condition:
        return f"{heading} is from {quote(condition['from'])} on"
    return f"{heading} is up to {quote(condition['to'])}"


def _describe_values_left(column: Column, rows: np.ndarray) -> str:
    labels = column.labels
    left = {labels[at] for at in rows}
    if len(left) == 1 and column.kind in ("category", "rating"):
        [label] = left
        if not isinstance(label, tuple | None):
            return f"{quote(column.name)} is {quote(label)}"
    return f"{quote(column.name)} has certain values"
