"""The app's words for the library's settings and their values, and for counts and labels."""

from collections.abc import Iterable, Sequence, Sized
from typing import Any, NamedTuple

import lsa_port as lp

_KNOWN = sorted({name for names in lp.languages().values() for name in names})
LANGUAGES = {name: name.title() for name in _KNOWN} | {None: "None"}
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
SETTINGS = {
    "text": "Texts",
    "label": "Labels",
    "name": "Names",
    "split": "A document is",
    "header": "Header row",
    "docs_in_rows": "The rows are",
    "decimal": "Decimal sign",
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
_VERBS = {"drop": "Drop", "keep": "Keep", "phrases": "Make the phrase", "merge": "Merge into"}


def caption_of(setting: str) -> str:
    return SETTINGS.get(setting, setting.replace("_", " ").capitalize())


def described(setting: str, value: Any, other: Any) -> str:
    """How a value stands out from another, as in "Stop words: off" or "Drop: without “hotel”"."""
    if setting in _VERBS:
        more, fewer = [w for w in value if w not in other], [w for w in other if w not in value]
        parts = [f"also {quoted(more, 3)}"] * bool(more)
        text = ", ".join(parts + [f"without {quoted(fewer, 3)}"] * bool(fewer)) or "others"
    elif isinstance(value, bool) and setting != "label":
        text = "on" if value else "off"
    elif setting == "stopwords":
        text = f"a list of {len(value):,}"
    else:
        key = tuple(value) if isinstance(value, list) else value
        text = str(value or "none")
        text = _VALUES[setting].get(key, text) if setting in _VALUES else text
    return f"{caption_of(setting)}: {text}"


def name_of_change(old: lp.Settings, new: lp.Settings) -> str:
    """For the Edit menu, as in "Drop “hotel”" or "Set k to 5"."""
    changed = [name for name in new.to_dict() if getattr(old, name) != getattr(new, name)]
    if len(changed) != 1:
        return "Change the settings"
    (name,) = changed
    before, after = getattr(old, name), getattr(new, name)
    if name in _VERBS and (added := [word for word in after if word not in before]):
        return f"{_VERBS[name]} {quoted(added, 2)}"
    if name == "k" and after:
        return f"Set k to {after}"
    return f"Change “{caption_of(name)}”"


def worded(message: str, **own_captions: str) -> str:
    """A message of the library, naming its settings as the controls do."""

    def name_of(setting: str, value: object) -> str:
        if setting in ("k", "dims"):
            return "k"
        choice = f": {ROWS[bool(value)]}" if setting == "docs_in_rows" and value is not None else ""
        return f"“{own_captions.get(setting) or caption_of(setting)}{choice}”"

    return message.worded(name_of) if isinstance(message, lp.Message) else message


def counted(items: Sized | int, noun: str) -> str:
    count = len(items) if isinstance(items, Sized) else items
    return f"{count:,} {noun}{'s' * (count != 1)}"


def some_of(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def quoted(words: Sequence[str], most: int) -> str:
    return some_of([f"“{word}”" for word in words], most)


def each_label(entry: Any) -> tuple[Any, ...]:
    """A document has no label, one, or a tuple of several."""
    return entry if isinstance(entry, tuple) else () if entry is None else (entry,)


def label_text(entry: Any) -> str:
    return ", ".join(map(str, each_label(entry)))


# GATHERED from model.notices: What the user should know of the input, though nothing failed.


class Remark(NamedTuple):
    """A warning in the app's words. Its ``documents`` are linked to, not listed."""

    text: str
    documents: tuple[str, ...] = ()


def remarks(messages: Iterable[lp.Message]) -> tuple[Remark, ...]:
    return tuple(
        dict.fromkeys(Remark(str(worded(each.unlisted)), each.documents) for each in messages)
    )
