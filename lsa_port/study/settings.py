"""Every choice that decides a study's answers, its default, and the tokenizer that they make."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import partial
from types import MappingProxyType
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import pandas as pd

from lsa_port.core.checks import (
    check_bounds,
    check_choice,
    check_count,
    check_heading,
    check_switch,
    check_words,
    refusal,
)
from lsa_port.core.errors import LsaError, Message, Setting, close_names, list_items, unknown_name
from lsa_port.core.notebook import html_view
from lsa_port.io import atomic_path
from lsa_port.learn.selection import SELECTIONS
from lsa_port.matrix.recipe import LOCAL_WEIGHTS
from lsa_port.matrix.weighting import GLOBAL_WEIGHTS
from lsa_port.text import StudyTokenizer, Tokenizer
from lsa_port.text.files import PathLike, existing_path, read_bytes
from lsa_port.text.languages import language_name, languages, standard_stop_words

Heading: TypeAlias = str | float

AUTO: Literal["auto"] = "auto"

_SWITCHES = (
    "stemming",
    "remove_numbers",
    "remove_links",
    "remove_emails",
    "remove_handles",
    "remove_xml",
    "remove_hashtags",
    "remove_emoji",
    "remove_punctuation",
    "remove_boilerplate",
)
WORDS = (
    "word_rules",
    "language",
    "stopwords",
    "drop",
    "keep",
    "merge",
    "phrases",
    "ngrams",
    "min_word_length",
    "max_word_length",
    *_SWITCHES,
)
"""The settings that decide how a text becomes terms."""
STEP_RULES = ("tm", "quanteda")
"""The word rules that are the steps of an opened space, which no setting describes."""
COLUMNS = ("text", "label", "unit", "column_kinds")
"""The settings that name the columns of one table."""
WEIGHTS = ("local", "global_weight", "unit_length")
UNWEIGHTED = {"local": "tf", "global_weight": None, "unit_length": False}
LOG_ENTROPY = {"local": "logtf", "global_weight": "1-entropy", "unit_length": True}

_COLUMN_KINDS = (
    "category",
    "multiple",
    "rating",
    "number",
    "date",
    "text",
    "id",
    "day_first",
    "month_first",
    "year_first",
)


class SettingsOptions(TypedDict, total=False):
    """The `Settings` as keywords, for a type checker."""

    text: Heading | Iterable[Heading] | None
    label: Heading | Literal[False] | None
    unit: Heading | Literal[False] | None
    column_kinds: Mapping[Any, str | Collection[str]] | None
    word_rules: str
    language: str | None
    stopwords: bool | Collection[str] | None
    stemming: bool
    drop: Collection[str] | None
    keep: Collection[str] | None
    merge: Mapping[str, Collection[str]] | None
    phrases: Collection[str] | None
    ngrams: int | tuple[int, int]
    min_word_length: int | Literal["auto"] | None
    max_word_length: int | None
    remove_numbers: bool
    remove_links: bool
    remove_emails: bool
    remove_handles: bool
    remove_xml: bool
    remove_hashtags: bool
    remove_emoji: bool
    remove_punctuation: bool
    remove_boilerplate: bool
    min_docs: int | None
    max_docs: int | None
    best_terms: int | None
    selection: str
    local: str
    global_weight: str | None
    unit_length: bool | Literal["auto"]
    k: int | None
    themes_in: str


class ReadingOptions(TypedDict, total=False):
    """The options of `read` that a study passes on. They describe one file, so are no settings."""

    name: Heading | Literal[False] | None
    sheet: str | None
    split: str | None
    encoding: str | None
    header: int | Literal[False] | None
    separator: str | None
    decimal: str | None
    docs_in_rows: bool | None
    include_hidden: bool | None


class StudyOptions(SettingsOptions, ReadingOptions, total=False):
    """The keywords of `Study`."""

    labels: Iterable[Any] | None
    points: bool


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Settings:
    """How a `Study` gets from its source to a space. Immutable, and plain JSON.

    A study fills in what is "auto" and the columns that it found, so ``study.settings`` says what
    was done. The ``repr`` is valid Python.

    Parameters
    ----------
    text
        The column of the texts, or several to join. ``None`` finds it.
    label
        The column of the labels. ``None`` keeps those that the source has, and ``False`` is none.
    unit
        The column whose values are independent of each other, such as the respondent. Tests,
        intervals and folds respect it. ``None`` finds the `Study.units`: the parts of one text, the
        turns of one speaker, and repeats. ``False`` takes each document as independent.
    column_kinds
        For some columns, what they hold, in place of what `Study.columns` finds: "category",
        "multiple" (answers parted by ";", "|" or ","), "rating", "number", "date", "text" or "id";
        "day_first", "month_first" or "year_first" for dates; or a rating's answers, lowest first.
    word_rules
        "readable", or "r" to split words as `textmatrix` does and show bare stems. R's rules know
        nothing of links, handles, hashtags, emoji or ``merge``. A space that was counted by
        `tm_matrix` or `quanteda_matrix` opens with "tm" or "quanteda", and keeps its steps.
    language
        Decides the stop words, the stems and letter case. "auto" finds it; ``None`` is no language,
        and so no stop list and no stems.
    stopwords
        ``True`` for the language's list, ``False`` for none, or a list to use instead.
    stemming
        Whether to count "sail", "sails" and "sailing" as one term, shown as the commonest of them.
    drop
        More words to leave out, each with all its forms.
    keep
        Words to count although the stop list or a bound would leave them out.
    merge
        For a word, the others that count as it: ``{"noisy": ["loud"]}``.
    phrases
        Runs of words that count as one term, such as "front desk".
    ngrams
        2 also counts every pair of neighbouring terms, and so on. ``(2, 2)`` is pairs alone.
    min_word_length, max_word_length
        Bounds on the letters of a word. ``None`` is no bound, and "auto" is 2. For texts that are
        lists of tokens, "auto" is ``None`` here and for the language, so that they stay as given.
    remove_numbers
        Whether to leave out words of digits alone.
    remove_links, remove_emails, remove_handles, remove_xml
        Whether to leave out links, e-mail addresses, @handles, and HTML tags and entities.
    remove_hashtags, remove_emoji, remove_punctuation
        Whether to leave out #hashtags, emoji and punctuation marks.
    remove_boilerplate
        Whether to leave out a passage that many otherwise different texts repeat, such as a mail
        footer. `Study.boilerplate` lists them. R's rules and lists of tokens keep them.
    min_docs, max_docs
        Bounds on the number of documents that hold a term. ``None`` is no bound.
    best_terms
        Keep only so many terms: those that best tell the labels apart.
    selection
        The score that picks them, as in `select_terms`.
    local, global_weight, unit_length
        As in `weight`. "auto" is its defaults for texts, and no weighting for a matrix, which then
        gives R's numbers.
    k
        The number of dimensions, which is lowered if the data has fewer. ``None`` is R's share
        rule, raised until no document is lost, and at most 100.
    themes_in
        Where themes are sought: in whole "texts" or in "sentences". "auto" takes whichever suits
        the corpus, and `Themes.found_in` says which.

    Examples
    --------
    >>> settings = lp.Settings(drop=["hotel"], k=20)
    >>> settings.replace(stemming=False)
    Settings(stemming=False, drop=['hotel'], k=20)
    >>> settings.save("settings.json")
    >>> lp.Study(lp.example("reviews"), lp.Settings.load("settings.json")).space.k
    20
    """

    text: Heading | Iterable[Heading] | None = None
    label: Heading | Literal[False] | None = None
    unit: Heading | Literal[False] | None = None
    column_kinds: Mapping[str, str | Collection[str]] = dataclasses.field(default_factory=dict)
    word_rules: str = "readable"
    language: str | None = AUTO
    stopwords: bool | Collection[str] = True
    stemming: bool = True
    drop: Collection[str] = ()
    keep: Collection[str] = ()
    merge: Mapping[str, Collection[str]] = dataclasses.field(default_factory=dict)
    phrases: Collection[str] = ()
    ngrams: int | tuple[int, int] = 1
    min_word_length: int | Literal["auto"] | None = AUTO
    max_word_length: int | None = None
    remove_numbers: bool = False
    remove_links: bool = True
    remove_emails: bool = True
    remove_handles: bool = True
    remove_xml: bool = True
    remove_hashtags: bool = False
    remove_emoji: bool = False
    remove_punctuation: bool = True
    remove_boilerplate: bool = True
    min_docs: int | None = None
    max_docs: int | None = None
    best_terms: int | None = None
    selection: str = "chi_square"
    local: str = AUTO
    global_weight: str | None = AUTO
    unit_length: bool | Literal["auto"] = AUTO
    k: int | None = None
    themes_in: str = AUTO

    def __post_init__(self) -> None:
        if isinstance(self.stopwords, str):
            advice = Setting("language", self.stopwords)
            raise LsaError(Setting("stopwords"), " is a list. For a language's own: ", advice, ".")
        for name, check in _CHECKS.items():
            object.__setattr__(self, name, check(name, getattr(self, name)))
        object.__setattr__(self, "stopwords", self.stopwords or False)
        if self.min_word_length != AUTO:
            check_bounds("word_length", self.min_word_length, self.max_word_length)
        check_bounds("docs", self.min_docs, self.max_docs)

    @property
    def weighting(self) -> dict[str, Any]:
        """The arguments for `weight`, without those that are still "auto"."""
        return {name: getattr(self, name) for name in WEIGHTS if getattr(self, name) != AUTO}

    def replace(self, **changes: Unpack[SettingsOptions]) -> Settings:
        """These settings with some changed.

        Parameters
        ----------
        **changes
            New values, by the names of the settings.

        Returns
        -------
        Settings
            A checked copy.
        """
        values: dict[str, Any] = dict(changes)
        for name in values:
            if name not in NAMES:
                raise unknown_name("setting", name, NAMES)
        return dataclasses.replace(self, **values)

    def to_dict(self) -> dict[str, Any]:
        """Every setting, in types that JSON can hold.

        Returns
        -------
        dict
            ``Settings(**settings.to_dict()) == settings``.
        """
        return json.loads(json.dumps({name: getattr(self, name) for name in NAMES}, default=dict))

    def save(self, path: PathLike) -> None:
        """Write these settings, with their lists of words, to use on other files.

        Parameters
        ----------
        path
            The JSON file to write. It can be edited by hand, and a setting may be left out.
            It has no setting that names a column, since another file may have other columns.
        """
        with atomic_path(path) as temporary:
            values = {key: value for key, value in self.to_dict().items() if key not in COLUMNS}
            text = json.dumps(values, indent=1, ensure_ascii=False)
            temporary.write_text(f"{text}\n", encoding="utf-8", errors="backslashreplace")

    @classmethod
    def load(cls, path: PathLike) -> Settings:
        """Read the settings that `save` wrote.

        Parameters
        ----------
        path
            A JSON file.

        Returns
        -------
        Settings
            Those that the file leaves out have their defaults.
        """
        file = existing_path(path)
        content = read_bytes(file)
        try:
            values = dict(json.loads(content).items())
        except (ValueError, AttributeError, RecursionError) as error:
            place = f" See line {error.lineno}." if isinstance(error, json.JSONDecodeError) else ""
            raise LsaError(f"{file.name!r} is not a JSON file of settings.{place}") from error
        return cls().replace(**values)

    def _repr_html_(self) -> str:
        given, defaults = tabulate_settings(self)
        tables = {"Given or found": given, "Defaults": defaults}
        return html_view("Settings", tables, most_rows=len(NAMES))

    def __repr__(self) -> str:
        values = self.to_dict()
        changed = (f"{name}={values[name]!r}" for name in differences(self, Settings()))
        return f"Settings({', '.join(changed)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and not differences(self, other)

    def __hash__(self) -> int:
        values = (getattr(self, name) for name in NAMES)
        return hash(tuple(frozenset(v.items()) if isinstance(v, Mapping) else v for v in values))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Settings, **self.to_dict()), ()


NAMES = tuple(field.name for field in fields(Settings))
READING = tuple(ReadingOptions.__annotations__)


def differences(settings: Settings, other: Settings) -> list[str]:
    """The names of the settings that differ. The heading 0 differs from ``False``."""
    names = []
    for name in NAMES:
        ours, theirs = getattr(settings, name), getattr(other, name)
        if ours != theirs or (ours is False) != (theirs is False):
            names.append(name)
    return names


def is_heading(label: Any) -> bool:
    """Whether the setting ``label`` names a column, whose heading may well be 0."""
    return label is not None and label is not False


def refuse_bare_language(settings: Settings) -> None:
    """Refuse a language that we have nothing for, unless the user brings their own stop words.

    This is asked when a language is chosen. It is no rule of `Settings`, since then an edit to the
    lists of words could not be taken back.
    """
    if settings.language in (None, AUTO, *_known_languages()):
        return
    if settings.stopwords is True and not settings.drop:
        raise _unknown_language(settings.language)


def tabulate_settings(settings: Settings) -> tuple[pd.Series, pd.Series]:
    """The values to show: those that were given or found, and the defaults."""
    values = pd.Series(settings.to_dict()).map(_format_value)
    changed = differences(settings, Settings())
    return values[changed], values.drop(changed)


def build_tokenizer(
    settings: Settings, steps: Tokenizer | None = None, boilerplate: Collection[str] = ()
) -> Tokenizer:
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
    else:
        arguments["boilerplate"] = boilerplate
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
        if name in WORDS and name != "remove_boilerplate":
            reason = f" cannot change, since the steps of {package} count these texts. "
            raise LsaError(Setting(name), reason, advice)
    return steps


def _settings_in(kind: type[Tokenizer]) -> list[str]:
    return [field.name for field in fields(kind) if field.name in WORDS]


def _format_value(value: Any) -> str:
    return list_items(value) if isinstance(value, list) and value else repr(value)


def _known_languages() -> list[str]:
    return sorted({each for names in languages().values() for each in names})


def _unknown_language(language: Any) -> LsaError:
    return LsaError(
        f"There is no stop word list or stemmer for {language!r}. Choose from "
        f"{', '.join(_known_languages())}; or use neither, with ",
        Setting("language", "none"),
        ".",
    )


def _check_text_columns(name: str, value: Any) -> Heading | tuple[Heading, ...] | None:
    if not isinstance(value, list | tuple) or not value:
        return check_heading(name, value, also=(None,))
    headings: list[Heading] = [check_heading(name, each) for each in value]
    return tuple(headings) if len(headings) > 1 else headings[0]


def _check_ngram_sizes(name: str, value: Any) -> int | tuple[int, ...]:
    if isinstance(value, list | tuple) and len(value) == 2:
        return tuple(check_count(name, size) for size in value)
    return check_count(name, value)


def _check_word_groups(name: str, value: Any) -> Mapping[str, tuple[str, ...]]:
    groups = {} if value is None else value
    if not isinstance(groups, Mapping) or not all(isinstance(word, str) for word in groups):
        raise refusal(name, value, 'a dict such as {"noisy": ["loud"]}')
    return MappingProxyType(
        {word.strip(): check_words(name, others) for word, others in groups.items()}
    )


def _check_column_kinds(name: str, value: Any) -> Mapping[str, str | tuple[str, ...]]:
    given = {} if value is None else value
    if not isinstance(given, Mapping):
        raise refusal(name, value, 'a dict such as {"stars": "rating"}')
    kinds: dict[str, str | tuple[str, ...]] = {}
    for column, kind in given.items():
        if isinstance(kind, list | tuple) and len(set(map(str, kind))) == len(kind) > 1:
            kinds[str(column)] = tuple(map(str, kind))
        elif isinstance(kind, str) and kind in _COLUMN_KINDS:
            kinds[str(column)] = kind
        else:
            expected = (
                f"a dict that gives a column one of "
                f"{list_items(_COLUMN_KINDS, len(_COLUMN_KINDS))}, "
                "or the different answers of a rating in order"
            )
            raise refusal(name, value, expected)
    return MappingProxyType(kinds)


def _check_language(name: str, value: Any) -> str | None:
    """A language without a stop list or a stemmer is allowed, but no misspelling of one with."""
    if value is None:
        return None
    language = language_name(value)
    if language == "none":
        return None
    known = _known_languages()
    if language not in (AUTO, *known) and close_names(language, known):
        raise _unknown_language(value)
    return language


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "text": _check_text_columns,
    "label": partial(check_heading, also=(None, False)),
    "unit": partial(check_heading, also=(None, False)),
    "column_kinds": _check_column_kinds,
    "word_rules": partial(check_choice, choices=("readable", "r", *STEP_RULES)),
    "language": _check_language,
    "stopwords": partial(check_words, also=(True, False)),
    **dict.fromkeys(("drop", "keep", "phrases"), check_words),
    "merge": _check_word_groups,
    "ngrams": _check_ngram_sizes,
    **dict.fromkeys(_SWITCHES, check_switch),
    "min_word_length": partial(check_count, also=(None, AUTO)),
    **dict.fromkeys(
        ("max_word_length", "min_docs", "max_docs", "best_terms", "k"),
        partial(check_count, also=(None,)),
    ),
    "themes_in": partial(check_choice, choices=("texts", "sentences"), also=(AUTO,)),
    "selection": partial(check_choice, choices=SELECTIONS),
    "local": partial(check_choice, choices=LOCAL_WEIGHTS, also=(AUTO,)),
    "global_weight": partial(check_choice, choices=GLOBAL_WEIGHTS, also=(None, AUTO)),
    "unit_length": partial(check_switch, also=(AUTO,)),
}
