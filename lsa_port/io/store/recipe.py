"""The record of a `Recipe` and its `Tokenizer`."""

from typing import Any

import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.io.store.container import Reader, Record, Writer, field, only_strings
from lsa_port.matrix.recipe import Recipe
from lsa_port.text.bounds import checked_bounds
from lsa_port.text.r_packages.quanteda import QuantedaTokenizer
from lsa_port.text.r_packages.steps import StepTokenizer
from lsa_port.text.r_packages.tm import TmTokenizer
from lsa_port.text.term_list import TermListTokenizer
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.words.tokenizer import StudyTokenizer

_SWITCHES = ("stemming", "remove_xml", "remove_numbers")
# What these were for the tokenizers of files that do not name them.
_LATER_SWITCHES = {"remove_punctuation": True, "pretokenized": False, "mend_typography": False}
_STUDY_SWITCHES = (
    "remove_links",
    "remove_emails",
    "remove_handles",
    "remove_hashtags",
    "remove_emoji",
)
_PACKAGES: dict[str, tuple[type[StepTokenizer], tuple[str, ...]]] = {
    "tm": (TmTokenizer, ("length_in_bytes",)),
    "quanteda": (
        QuantedaTokenizer,
        ("remove_punct", "remove_symbols", "remove_url", "split_hyphens"),
    ),
}
_WORD_LENGTHS = ("min_word_length", "max_word_length")
_FREQUENCIES = ("min_doc_freq", "max_doc_freq")


def write_recipe(recipe: Recipe, writer: Writer, name: str) -> Record:
    weights = recipe.global_weights
    return {
        "tokenizer": recipe.tokenizer and _write_tokenizer(recipe.tokenizer, writer, name),
        **{key: _bound(getattr(recipe, key)) for key in _FREQUENCIES},
        "local": recipe.local,
        "global_weights": None
        if weights is None
        else {
            "terms": writer.strings(f"{name}/weighted_terms", weights.index.tolist()),
            "values": writer.array(f"{name}/global_weights", weights.to_numpy()),
        },
        "unit_length": bool(recipe.unit_length),
        "unknown": recipe.unknown,
        "proportions": bool(recipe.proportions),
    }


def read_recipe(record: Record, reader: Reader) -> Recipe:
    tokenizer = field(record, "tokenizer", dict, None)
    weights = field(record, "global_weights", dict, None)
    least, most = (_read_bound(record, key) for key in _FREQUENCIES)
    checked_bounds("doc_freq", least, most)
    return Recipe(
        None if tokenizer is None else _read_tokenizer(tokenizer, reader),
        least,
        most,
        local=field(record, "local", str),
        global_weights=None if weights is None else _read_weights(weights, reader),
        unit_length=field(record, "unit_length", bool),
        unknown=field(record, "unknown", str, None),
        proportions="proportions" in record and field(record, "proportions", bool),
    )


def _read_weights(record: Record, reader: Reader) -> pd.Series:
    values = reader.array(record, "values")
    return pd.Series(values, reader.names(record, "terms", len(values), "term"))


def _write_tokenizer(tokenizer: Tokenizer, writer: Writer, name: str) -> Record:
    known = (Tokenizer, TermListTokenizer, StudyTokenizer, TmTokenizer, QuantedaTokenizer)
    if type(tokenizer) not in known:
        raise LsaError(
            f"A {type(tokenizer).__name__} cannot be saved, since a file holds no code. "
            "Prepare the texts first, and use the settings of textmatrix."
        )
    compounds = sorted(tokenizer.compounds) if isinstance(tokenizer, TermListTokenizer) else None
    record: Record = {
        "language": tokenizer.language,
        **{key: bool(getattr(tokenizer, key)) for key in (*_SWITCHES, *_LATER_SWITCHES)},
        **{key: _bound(getattr(tokenizer, key)) for key in _WORD_LENGTHS},
        "ngrams": tokenizer.ngrams,
        "stopwords": sorted(tokenizer.stopwords),
        "phrases": list(tokenizer.phrases),
        "compounds": compounds,
    }
    if isinstance(tokenizer, StudyTokenizer):
        record["study"] = _write_study_words(tokenizer, writer, name)
    for package, (kind, switches) in _PACKAGES.items():
        if isinstance(tokenizer, kind):
            record[package] = {
                **{key: bool(getattr(tokenizer, key)) for key in switches},
                **{
                    key: [[step.name, *step.arguments] for step in getattr(tokenizer, key)]
                    for key in kind.STEP_FIELDS
                },
            }
    return record


def _write_study_words(tokenizer: StudyTokenizer, writer: Writer, name: str) -> Record:
    # Most stems start their form, and are then stored as the number of characters cut off.
    stems = [
        len(form) - len(stem) if form.startswith(stem) else stem
        for stem, form in tokenizer.forms.items()
    ]
    return {
        **{key: bool(getattr(tokenizer, key)) for key in _STUDY_SWITCHES},
        "drop": list(tokenizer.drop),
        "keep": list(tokenizer.keep),
        "merge": {term: list(others) for term, others in tokenizer.merge.items()},
        "real_words": sorted(tokenizer.real_words),
        "forms": writer.strings(f"{name}/forms", tokenizer.forms.values()),
        "stems": writer.strings(f"{name}/stems", stems),
    }


def _read_tokenizer(record: Record, reader: Reader) -> Tokenizer:
    record = {**_LATER_SWITCHES, "study": None, **record}
    study = field(record, "study", dict, None)
    settings: dict[str, Any] = {
        "language": field(record, "language", str, *([] if study is None else [None])),
        **{key: field(record, key, bool) for key in (*_SWITCHES, *_LATER_SWITCHES)},
        **{key: _read_bound(record, key) for key in _WORD_LENGTHS},
        "ngrams": field(record, "ngrams", int, list),
        **{key: _read_words(record, key) for key in ("stopwords", "phrases")},
    }
    if study is not None:
        # A space and its counts have the same one, with a form for every term.
        return reader.once(
            record, lambda: StudyTokenizer(**settings, **_read_study_words(study, reader))
        )
    for package, (kind, switches) in _PACKAGES.items():
        if package in record:
            own = field(record, package, dict)
            settings |= {key: field(own, key, bool) for key in switches}
            settings |= {key: _read_steps(own, key) for key in kind.STEP_FIELDS}
            return kind(**settings)
    if field(record, "compounds", list, None) is None:
        return Tokenizer(**settings)
    return TermListTokenizer(**settings, compounds=frozenset(_read_words(record, "compounds")))


def _read_study_words(record: Record, reader: Reader) -> dict[str, Any]:
    merge = field(record, "merge", dict)
    pairs = zip(reader.values(record, "stems"), reader.strings(record, "forms"), strict=True)
    return {
        **{key: field(record, key, bool) for key in _STUDY_SWITCHES},
        **{key: _read_words(record, key) for key in ("drop", "keep", "real_words")},
        "merge": {term: _read_words(merge, term) for term in merge},
        "forms": {
            stem if isinstance(stem, str) else form[: len(form) - stem]: form
            for stem, form in pairs
        },
    }


def _read_steps(record: Record, key: str) -> list[tuple[str, list[str]]]:
    steps = (only_strings(step, key) for step in field(record, key, list))
    return [(name, arguments) for name, *arguments in steps]


def _read_words(record: Record, key: str) -> list[str]:
    return only_strings(field(record, key, list), key)


def _read_bound(record: Record, key: str) -> Any:
    bound = field(record, key, int, float, None)
    # A file may hold a bound below 1, which is refused as a share, and does what 0 does.
    return 0 if bound is not None and 0 < bound < 1 else bound


def _bound(number: Any) -> int | float | None:
    if number is None:
        return None
    return int(number) if number == int(number) else float(number)
