"""The app's words for the library's settings and messages, and for counts and labels."""

from collections.abc import Iterable, Sequence, Sized
from typing import Any, NamedTuple

import lsa_port as lp

_LANGUAGE_NAMES = sorted({name for names in lp.languages().values() for name in names})
LANGUAGES = {name: name.title() for name in _LANGUAGE_NAMES} | {None: "None"}
NGRAMS = {1: "Single words", 2: "Also pairs", 3: "Also triples", (2, 2): "Pairs alone"}
LOCAL_WEIGHTS = {"tf": "Count", "logtf": "Log of count", "bintf": "Present or not"}
GLOBAL_WEIGHTS = {
    None: "None",
    "1-entropy": "1 − entropy",
    "idf": "idf",
    "gfidf": "gf / df",
    "normalisation": "1 / row length",
    "1+entropy": "1 + entropy (R)",
}
SCORES = {"chi_square": "χ²", "mutual_information": "MI", "document_frequency": "frequency"}
MEASURES = {"cosine": "Cosine", "pearson": "Pearson", "spearman": "Spearman"}
ROWS = {False: "Terms", True: "Documents"}
UNITS = {None: "Automatic", False: "Each row"}
HIDDEN_ROWS = {None: "Leave out", True: "Include"}
LEFT_OUT = {
    "remove_links": "Links",
    "remove_emails": "E-mail addresses",
    "remove_handles": "@handles",
    "remove_xml": "HTML tags",
    "remove_boilerplate": "Repeated footers",
    "remove_numbers": "Numbers",
    "remove_hashtags": "#hashtags",
    "remove_emoji": "Emoji",
    "remove_punctuation": "Punctuation",
}
_SETTINGS = {
    **{name: f"Leave out: {what}" for name, what in LEFT_OUT.items()},
    "text": "Texts",
    "label": "Labels",
    "name": "Names",
    "split": "A document is",
    "header": "Header row",
    "docs_in_rows": "The rows are",
    "decimal": "Decimal sign",
    "include_hidden": "Hidden rows",
    "unit": "Units",
    "word_rules": "Split words as R does",
    "min_word_length": "Letters, from",
    "max_word_length": "Letters, to",
    "min_docs": "In docs, from",
    "max_docs": "In docs, to",
    "global_weight": "Global",
    "stopwords": "Stop words",
}
_VALUES: dict[str, dict[Any, str]] = {
    "language": LANGUAGES,
    "ngrams": NGRAMS,
    "local": LOCAL_WEIGHTS,
    "global_weight": GLOBAL_WEIGHTS,
}
_WORD_LISTS = {"drop": "Drop", "keep": "Keep", "phrases": "Make the phrase", "merge": "Merge into"}


class Remark(NamedTuple):
    """A warning in the app's words. Its ``documents`` are linked to, not listed.

    ``settings`` are those that it names as a way out.
    """

    text: str
    documents: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()


def make_remarks(messages: Iterable[lp.Message]) -> tuple[Remark, ...]:
    """The library's warnings as notices, each once."""
    found = (
        Remark(str(format_message(each.unlisted)), each.documents, settings_named(each))
        for each in messages
    )
    return tuple(dict.fromkeys(found))


def settings_named(message: lp.Message) -> tuple[str, ...]:
    names: list[str] = []

    def note(setting: str, _value: object) -> str:
        names.append(setting)
        return setting

    message.worded(note)
    return tuple(names)


def format_message(message: str, **own_captions: str) -> str:
    """A message of the library, naming its settings as the controls do."""

    def name_of(setting: str, value: object) -> str:
        if setting in ("k", "dims"):
            return "k"
        if setting in LEFT_OUT and value is False:
            return f"“{LEFT_OUT[setting]}” no tick under “Leave out”"
        caption = own_captions.get(setting) or caption_of(setting)
        if setting == "docs_in_rows" and value is not None:
            caption += f": {ROWS[bool(value)]}"
        if setting == "include_hidden":
            caption += f": {HIDDEN_ROWS[True]}"
        return f"“{caption}”"

    return message.worded(name_of) if isinstance(message, lp.Message) else message


def caption_of(setting: str) -> str:
    return _SETTINGS.get(setting, setting.replace("_", " ").capitalize())


def describe_difference(setting: str, value: Any, other: Any) -> str:
    """How a value stands out from another, as in "Stop words: off" or "Drop: without “hotel”"."""
    if setting in _WORD_LISTS:
        return f"{caption_of(setting)}: {_describe_words(value, other)}"
    return f"{caption_of(setting)}: {_describe_value(setting, value)}"


def diff_settings(old: lp.Settings, new: lp.Settings) -> dict[str, Any]:
    """The values of ``new`` that differ from those of ``old``, as `Settings.to_dict` gives them."""
    before = old.to_dict()
    return {
        name: value
        for name, value in new.to_dict().items()
        # The heading 0 equals False, which stands for no labels.
        if value != before[name] or (value is False) != (before[name] is False)
    }


def name_of_change(old: lp.Settings, new: lp.Settings) -> str:
    """For the Edit menu, as in "Drop “hotel”" or "Set k to 5"."""
    changes = diff_settings(old, new)
    if len(changes) != 1:
        return "Change the settings"
    ((name, value),) = changes.items()
    if name in _WORD_LISTS:
        added = [word for word in value if word not in getattr(old, name)]
        if added:
            return f"{_WORD_LISTS[name]} {quote_words(added, 2)}"
    if name == "k" and value:
        return f"Set k to {value}"
    return f"Change “{caption_of(name)}”"


def format_count(items: Sized | int, noun: str) -> str:
    """As in "1 row" and "1,200 rows"."""
    count = len(items) if isinstance(items, Sized) else items
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def list_some(names: Sequence[str], most: int) -> str:
    first = ", ".join(names[:most])
    return first if len(names) <= most else f"{first} and {len(names) - most:,} more"


def quote_words(words: Sequence[str], most: int) -> str:
    return list_some([f"“{word}”" for word in words], most)


def each_label(entry: Any) -> tuple[Any, ...]:
    """A document has no label, one, or a tuple of several."""
    if entry is None:
        return ()
    return entry if isinstance(entry, tuple) else (entry,)


def label_text(entry: Any) -> str:
    return ", ".join(map(str, each_label(entry)))


def _describe_words(words: Any, others: Any) -> str:
    more = [word for word in words if word not in others]
    fewer = [word for word in others if word not in words]
    parts = []
    if more:
        parts.append(f"also {quote_words(more, 3)}")
    if fewer:
        parts.append(f"without {quote_words(fewer, 3)}")
    return ", ".join(parts) or "others"


def _describe_value(setting: str, value: Any) -> str:
    if setting == "unit" and (value is None or value is False):
        return UNITS[value]
    if isinstance(value, bool) and setting != "label":
        return "on" if value else "off"
    if setting == "stopwords":
        return f"a list of {len(value):,}"
    captions = _VALUES.get(setting, {})
    key = tuple(value) if isinstance(value, list) else value
    if captions and key in captions:
        return captions[key]
    return "none" if value is None or value is False else str(value)
