"""Brings the manifest of an earlier version of the format up to today's."""

from typing import Any, TypeAlias

Content: TypeAlias = dict[str, Any]


def migrate(content: Content, version: int) -> Content:
    return _from_version_1(content) if version == 1 else content


def _from_version_1(content: Content) -> Content:
    """The app kept its k and its settings among the free notes, where nothing else looked."""
    if not (app := _part(content, "settings", "app")):
        return content
    old = _part(app, "settings")
    ks = (old.get("k"), app.get("default_k"))
    k = next((each for each in ks if type(each) is int and each > 0), None)
    if k is None:
        return content
    settings = {"k": old.get("k"), "label": old.get("label_column")}
    # The settings beside a space that was fitted elsewhere were not those of that space.
    is_fixed = bool(app.get("is_fixed")) or "weighting" not in old
    if not is_fixed:
        settings |= _part(old, "weighting")
        if selection := _part(old, "selection"):
            settings |= {"best_terms": selection.get("terms"), "selection": selection.get("method")}
        if tokenizer := _part(content, "space", "recipe", "tokenizer"):
            settings |= _word_settings(_part(old, "preparation"), tokenizer)
    if corpus := _part(content, "corpus"):
        # The app took a column's cells as labels with the types that they had.
        content = content | {"corpus": corpus | {"attrs": {"typed_labels": True}}}
    return content | {"study": {"k": k, "settings": settings, "is_fixed": is_fixed}}


def _word_settings(preparation: Content, tokenizer: Content) -> Content:
    """The stop words are taken from the tokenizer, since a language's list changes over time."""
    same = ("stemming", "ngrams", "min_word_length", "max_word_length")
    language, own = preparation.get("language"), preparation.get("own_stopwords", [])
    return {
        **{name: tokenizer.get(name) for name in (*same, "remove_xml", "remove_numbers")},
        "word_rules": "r",
        "language": None if language == "other" else language,
        "stopwords": [word for word in tokenizer.get("stopwords", []) if word not in own],
        "drop": own,
        "min_docs": preparation.get("min_glob_freq"),
        "max_docs": preparation.get("max_glob_freq"),
    }


def _part(record: Any, *keys: str) -> Content:
    """The dict under these keys, or an empty one: a script may have noted anything there."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record if isinstance(record, dict) else {}
