"""The record of a `Recipe` and its `Tokenizer`."""

from typing import Any

import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.io.store.container import Reader, Record, Writer, field, only_strings
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.recipe import Recipe
from lsa_port.text.names import checked_names
from lsa_port.text.term_list import TermListTokenizer
from lsa_port.text.tokenizer import Tokenizer, checked_bounds

_SWITCHES = ("stemming", "remove_xml", "remove_numbers")
_WORD_LENGTHS = ("min_word_length", "max_word_length")
_FREQUENCIES = ("min_doc_freq", "max_doc_freq")


def write_recipe(recipe: Recipe, writer: Writer, name: str) -> Record:
    weights = recipe.global_weights
    return {
        "tokenizer": recipe.tokenizer and _write_tokenizer(recipe.tokenizer),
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
    }


def read_recipe(record: Record, reader: Reader) -> Recipe:
    tokenizer = field(record, "tokenizer", dict, None)
    weights = field(record, "global_weights", dict, None)
    least, most = (field(record, key, int, float, None) for key in _FREQUENCIES)
    checked_bounds("doc_freq", least, most)
    return Recipe(
        None if tokenizer is None else _read_tokenizer(tokenizer),
        least,
        most,
        local=field(record, "local", str),
        global_weights=None if weights is None else _read_weights(weights, reader),
        unit_length=field(record, "unit_length", bool),
        unknown=field(record, "unknown", str, None),
    )


def _read_weights(record: Record, reader: Reader) -> pd.Series:
    values = reader.array(record, "values")
    terms = checked_names(reader.strings(record, "terms"), len(values), "term")
    return pd.Series(values, name_index(terms))


def _write_tokenizer(tokenizer: Tokenizer) -> Record:
    if type(tokenizer) not in (Tokenizer, TermListTokenizer):
        raise LsaError(
            f"A {type(tokenizer).__name__} cannot be saved, since a file holds no code. "
            "Prepare the texts first, and use the settings of textmatrix."
        )
    compounds = sorted(tokenizer.compounds) if isinstance(tokenizer, TermListTokenizer) else None
    return {
        "language": tokenizer.language,
        **{key: bool(getattr(tokenizer, key)) for key in _SWITCHES},
        **{key: _bound(getattr(tokenizer, key)) for key in _WORD_LENGTHS},
        "ngrams": tokenizer.ngrams,
        "stopwords": sorted(tokenizer.stopwords),
        "phrases": list(tokenizer.phrases),
        "compounds": compounds,
    }


def _read_tokenizer(record: Record) -> Tokenizer:
    settings: dict[str, Any] = {
        "language": field(record, "language", str),
        **{key: field(record, key, bool) for key in _SWITCHES},
        **{key: field(record, key, int, float, None) for key in _WORD_LENGTHS},
        "ngrams": field(record, "ngrams", int),
        **{key: only_strings(field(record, key, list), key) for key in ("stopwords", "phrases")},
    }
    if (compounds := field(record, "compounds", list, None)) is None:
        return Tokenizer(**settings)
    return TermListTokenizer(**settings, compounds=frozenset(only_strings(compounds, "compounds")))


def _bound(number: Any) -> int | float | None:
    if number is None:
        return None
    return int(number) if number == int(number) else float(number)
