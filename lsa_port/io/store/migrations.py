"""Brings the records of an older ``.lsa`` file up to today's. No other module knows the old ones.

Release 0.1.0 wrote version 1 of the format, release 0.2.0 version 2, and today's is version 3. A
key that an older reader can safely ignore is added without a new version, so most steps here look
for what a record lacks, and not at the version.

The records have not been checked yet. A step passes over what is of the wrong type, and leaves it
for the readers to refuse.
"""

import re
from typing import Any, TypeAlias

_Record: TypeAlias = dict[str, Any]

# What these keys stood for in the files that do not have them.
_SETTINGS_BEFORE_VERSION_3: dict[str, Any] = {
    "remove_boilerplate": False,
}
_SPACE_DEFAULTS = {"folded": 0, "exponent": 1}
_CORPUS_DEFAULTS = {"tokens": None}
_RECIPE_DEFAULTS = {"proportions": False}
_TOKENIZER_DEFAULTS = {"remove_punctuation": True, "pretokenized": False, "mend_typography": False}
_CLASSIFIER_DEFAULTS = {
    "vocabulary": None,
    "wording": None,
    "calibration": None,
    "alpha": None,
    "takes_rows": False,
}

# A text in Python's quotation marks, or else the end of a clause.
_LITERAL_OR_END = re.compile(r"""(?<!\w)('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|[.:](?:\s|$)""")


def migrate(content: _Record, version: int) -> None:
    """Change the ``content`` of a manifest in place."""
    if version == 1:
        _add_study_from_app_notes(content)
    if version < 3:
        _fill_in(_find(content, "study", "settings"), _SETTINGS_BEFORE_VERSION_3)
        _update_themes(_find(content, "study", "themes"))
    _fill_in(_find(content, "space"), _SPACE_DEFAULTS)
    _fill_in(_find(content, "corpus"), _CORPUS_DEFAULTS)
    _fill_in(_find(content, "classifier"), _CLASSIFIER_DEFAULTS)
    for kind in ("space", "counts", "classifier"):
        _update_recipe(_find(content, kind, "recipe"))
    _update_app_choices(_find(content, "settings", "app"))
    _redact_notes(_find(content, "study", "read"))
    _fill_in(_find(content, "study", "read"), {"filters": []})


def _add_study_from_app_notes(content: _Record) -> None:
    """Version 1 had no study: the app kept its k and its settings among the free notes."""
    app = _find(content, "settings", "app")
    old = _find(app, "settings")
    ks = [k for k in (old.get("k"), app.get("default_k")) if type(k) is int and k > 0]
    if not ks:
        return
    settings = {"k": old.get("k"), "label": old.get("label_column")}
    # The settings beside a space that was fitted elsewhere were not those of that space.
    is_fixed = bool(app.get("is_fixed")) or "weighting" not in old
    if not is_fixed:
        settings |= _find(old, "weighting")
        selection = _find(old, "selection")
        if selection:
            settings |= {"best_terms": selection.get("terms"), "selection": selection.get("method")}
        tokenizer = _find(content, "space", "recipe", "tokenizer")
        if tokenizer:
            settings |= _word_settings(_find(old, "preparation"), tokenizer)
    content["study"] = {"k": ks[0], "settings": settings, "is_fixed": is_fixed}
    # The app took a column's cells as labels with the types that they had.
    _find(content, "corpus")["attrs"] = {"typed_labels": True}


def _word_settings(preparation: _Record, tokenizer: _Record) -> _Record:
    """The stop words are taken from the tokenizer, since a language's list changes over time."""
    same = ("stemming", "ngrams", "min_word_length", "max_word_length")
    language = preparation.get("language")
    own_words = preparation.get("own_stopwords", [])
    return {
        **{name: tokenizer.get(name) for name in (*same, "remove_xml", "remove_numbers")},
        "word_rules": "r",
        "language": None if language == "other" else language,
        "stopwords": [word for word in tokenizer.get("stopwords", []) if word not in own_words],
        "drop": own_words,
        "min_docs": preparation.get("min_glob_freq"),
        "max_docs": preparation.get("max_glob_freq"),
    }


def _update_themes(themes: _Record) -> None:
    """Themes were groups of whole texts. `study.themes.old_names` works out their names."""
    names = themes.get("names")
    unnamed = [None] * len(names) if isinstance(names, list) else None
    _fill_in(themes, {"words": None, "found_in": "texts", "default_names": unnamed})


def _update_recipe(recipe: _Record) -> None:
    tokenizer = _find(recipe, "tokenizer")
    _fill_in(recipe, _RECIPE_DEFAULTS)
    _fill_in(tokenizer, _TOKENIZER_DEFAULTS)
    _fill_in(_find(tokenizer, "study"), {"boilerplate": []})
    _round_down_shares(recipe, "min_doc_freq", "max_doc_freq")
    _round_down_shares(tokenizer, "min_word_length", "max_word_length")


def _round_down_shares(record: _Record, *bounds: str) -> None:
    """Release 0.1.0 took a bound between 0 and 1, which is now refused. It did what 0 does."""
    for key in bounds:
        if isinstance(record.get(key), float) and 0 < record[key] < 1:
            record[key] = 0


def _update_app_choices(app: _Record) -> None:
    """The k-means clusters of the app of 0.1.0 are now themes, which it finds on opening.

    Its choices also turn up in files of version 2, since a script that saves a study keeps them.
    """
    choices = _find(app, "choices")
    count = _find(choices, "cluster").get("count")
    choices.pop("cluster", None)
    if count is not None:
        app["themes"] = {"count": count, "method": "kmeans"}
    if _find(choices, "map").get("colour") == "cluster":
        choices["map"]["colour"] = "theme"


def _redact_notes(provenance: _Record) -> None:
    """Release 0.2.0 kept the readers' warnings whole, with the cells and headings that they quote.

    A report prints the notes as they are, so only each one's first clause stays. Of all that it
    quotes, only the names of the study's own files are shown.
    """
    notes, files = provenance.get("notes"), provenance.get("files")
    if provenance.get("is_redacted") is True or not (_are_texts(notes) and _are_texts(files)):
        return
    shown = {repr(name): f"“{' '.join(name.split())}”" for name in provenance["files"]}
    redacted = (_redact_first_clause(note, shown) for note in provenance["notes"])
    provenance["notes"] = list(dict.fromkeys(redacted))


def _redact_first_clause(note: str, shown: dict[str, str]) -> str:
    ends = (found.start() for found in _LITERAL_OR_END.finditer(note) if found[1] is None)
    clause = note[: next(ends, None)]
    return _LITERAL_OR_END.sub(lambda literal: shown.get(literal[0], "“…”"), clause) + "."


def _are_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _fill_in(record: _Record, defaults: dict[str, Any]) -> None:
    for key, value in defaults.items():
        record.setdefault(key, value)


def _find(record: Any, *keys: str) -> _Record:
    """The dict under these keys, or else a new empty one, whose changes affect nothing."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record if isinstance(record, dict) else {}
