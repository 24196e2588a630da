"""The records of an `LSASpace` and a `TextMatrix`, with their cells and their `Recipe`."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_bounds
from lsa_port.core.errors import LsaError
from lsa_port.io.store.container import (
    Blocks,
    Reader,
    Record,
    Writer,
    check_strings,
    read_field,
    read_texts,
)
from lsa_port.io.store.corpus import read_row_index, write_row_index
from lsa_port.matrix.cells import Cells
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.storage import Storage, map_saved_cells
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.r_tokenizers import QuantedaTokenizer, StepTokenizer, TmTokenizer
from lsa_port.text.study_tokenizer import StudyTokenizer
from lsa_port.text.tokenizer import TermListTokenizer, Tokenizer

_SWITCHES = (
    "stemming",
    "remove_xml",
    "remove_numbers",
    "remove_punctuation",
    "pretokenized",
    "mend_typography",
)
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
_OUT_OF_PLACE = "the positions of the cells do not fit the matrix"


def write_space_record(space: LSASpace, writer: Writer, name: str) -> Record:
    return {
        **_write_axes(space, writer, name),
        "tk": writer.add_array(f"{name}/tk", space.tk.to_numpy()),
        "sk": writer.add_array(f"{name}/sk", space.with_exponent(1).sk),
        "dk": writer.add_array(f"{name}/dk", space.dk.to_numpy()),
        "spectrum": writer.add_array(f"{name}/spectrum", space.spectrum),
        "norm": None if space.norm is None else float(space.norm),
        "exponent": space.exponent,
        "folded": len(space.folded),
    }


def read_space_record(record: Record, reader: Reader) -> LSASpace:
    norm = read_field(record, "norm", int, float, None)
    if norm is not None and not 0 < norm < math.inf:
        raise ValueError(f"the norm is {norm}")
    docs = reader.read_names(record, "docs", "document")
    space = LSASpace(
        _read_factor(record, "tk", reader),
        reader.read_array(record, "sk"),
        _read_factor(record, "dk", reader),
        reader.read_names(record, "terms", "term"),
        docs,
        recipe=read_recipe(read_field(record, "recipe", dict), reader),
        spectrum=reader.read_array(record, "spectrum"),
        norm=norm,
        folded=read_field(record, "folded", int),
        row_index=read_row_index(record, reader, len(docs)),
    )
    return space.with_exponent(read_field(record, "exponent", int, float))


def write_matrix_record(m: TextMatrix, writer: Writer, name: str) -> Record:
    return {
        **_write_axes(m, writer, name),
        "cells": write_cells(m.blocks, writer, name),
        "triples": writer.add_list(f"{name}/triples", m.triple_store),
    }


def read_matrix_record(record: Record, reader: Reader) -> TextMatrix:
    terms = reader.read_names(record, "terms", "term")
    docs = reader.read_names(record, "docs", "document")
    cells = _read_or_map_cells(read_field(record, "cells", dict), reader, (len(terms), len(docs)))
    recipe = read_recipe(read_field(record, "recipe", dict), reader)
    m = TextMatrix.adopt(cells, terms, docs, recipe, read_row_index(record, reader, len(docs)))
    for triple in reader.read_list(record, "triples"):
        subject, predicate, note = check_strings(triple, "triples")
        m.triple_store[subject, predicate, note] = None
    return m


def write_cells(blocks: Callable[[], Iterable[Any]], writer: Writer, name: str) -> Record:
    """``blocks`` gives, at each call, one dense array or sparse blocks of consecutive columns."""
    first = next(iter(blocks()))
    if isinstance(first, np.ndarray):
        return {"dense": writer.add_array(f"{name}/dense", first)}
    starts = np.concatenate([[0], *(np.diff(block.indptr) for block in blocks())]).cumsum()
    shape = (int(starts[-1]),)
    # On opening, SciPy would give the rows the wider type if only the starts had it.
    if starts[-1] <= np.iinfo(first.indptr.dtype).max:
        starts = starts.astype(first.indptr.dtype)
    data = Blocks(first.dtype, shape, (block.data for block in blocks()))
    rows = Blocks(first.indices.dtype, shape, (block.indices for block in blocks()))
    return {
        "data": writer.add_array(f"{name}/data", data),
        "indices": writer.add_array(f"{name}/indices", rows),
        "indptr": writer.add_array(f"{name}/indptr", starts),
    }


def read_cells(record: Record, reader: Reader, shape: tuple[int, int]) -> Cells:
    if "dense" in record:
        dense = reader.read_array(record, "dense", ndim=2)
        if dense.shape != shape:
            raise ValueError("the cells do not fit the names")
        return dense
    data, rows = reader.read_array(record, "data"), reader.read_array(record, "indices", kinds="i")
    starts = _read_starts(record, reader, shape[1], len(data), len(rows))
    if len(rows) and not 0 <= rows.min() <= rows.max() < shape[0]:
        raise ValueError(_OUT_OF_PLACE)
    cells = sparse.csc_array((data, rows, starts), shape=shape)
    if not cells.has_canonical_format:
        raise ValueError("cells are repeated or out of order")
    return cells


def write_recipe(recipe: Recipe, writer: Writer, name: str) -> Record:
    tokenizer = weights = None
    if recipe.tokenizer is not None:
        tokenizer = _write_tokenizer(recipe.tokenizer, writer, name)
    if recipe.global_weights is not None:
        weights = _write_weights(recipe.global_weights, writer, name)
    return {
        "tokenizer": tokenizer,
        "min_doc_freq": _write_bound(recipe.min_doc_freq),
        "max_doc_freq": _write_bound(recipe.max_doc_freq),
        "local": recipe.local,
        "global_weights": weights,
        "unit_length": bool(recipe.unit_length),
        "unknown": recipe.unknown,
        "proportions": bool(recipe.proportions),
        "text_columns": [str(heading) for heading in recipe.text_columns],
    }


def read_recipe(record: Record, reader: Reader) -> Recipe:
    tokenizer = read_field(record, "tokenizer", dict, None)
    weights = read_field(record, "global_weights", dict, None)
    least, most = _read_bound(record, "min_doc_freq"), _read_bound(record, "max_doc_freq")
    check_bounds("doc_freq", least, most)
    return Recipe(
        None if tokenizer is None else _read_tokenizer(tokenizer, reader),
        least,
        most,
        local=read_field(record, "local", str),
        global_weights=None if weights is None else _read_weights(weights, reader),
        unit_length=read_field(record, "unit_length", bool),
        unknown=read_field(record, "unknown", str, None),
        proportions=read_field(record, "proportions", bool),
        text_columns=tuple(read_texts(record, "text_columns") if "text_columns" in record else ()),
    )


def _write_axes(thing: LSASpace | TextMatrix, writer: Writer, name: str) -> Record:
    """What a space and a matrix both have: their terms, their documents and their recipe."""
    terms, recipe = thing.terms.tolist(), thing.recipe
    if recipe.tokenizer is not None:
        # With its forms in the order of the terms, a file holds that list only once.
        tokenizer = recipe.tokenizer.rules.with_forms_of(terms, keep_others=True)
        recipe = replace(recipe, tokenizer=tokenizer)
    return {
        "terms": writer.add_strings(f"{name}/terms", terms),
        "docs": writer.add_strings(f"{name}/docs", thing.docs.tolist()),
        "recipe": write_recipe(recipe, writer, name),
        **write_row_index(thing.row_index, writer, name),
    }


def _write_weights(weights: pd.Series, writer: Writer, name: str) -> Record:
    return {
        "terms": writer.add_strings(f"{name}/weighted_terms", weights.index.tolist()),
        "values": writer.add_array(f"{name}/global_weights", weights.to_numpy()),
    }


def _read_weights(record: Record, reader: Reader) -> pd.Series:
    return pd.Series(
        reader.read_array(record, "values"), reader.read_names(record, "terms", "term")
    )


def _write_tokenizer(tokenizer: Tokenizer, writer: Writer, name: str) -> Record:
    if tokenizer.is_custom:
        raise LsaError(
            f"A {type(tokenizer).__name__} cannot be saved, since a file holds no code. "
            "Prepare the texts first, and use the settings of textmatrix."
        )
    record: Record = {
        "language": tokenizer.language,
        **{key: bool(getattr(tokenizer, key)) for key in _SWITCHES},
        **{key: _write_bound(getattr(tokenizer, key)) for key in _WORD_LENGTHS},
        "ngrams": tokenizer.ngrams,
        "stopwords": sorted(tokenizer.stopwords),
        "phrases": list(tokenizer.phrases),
        "compounds": None,
    }
    if tokenizer.kind == "term_list":
        record["compounds"] = sorted(cast(TermListTokenizer, tokenizer).compounds)
    elif tokenizer.kind == "study":
        record["study"] = _write_study_words(cast(StudyTokenizer, tokenizer), writer, name)
    elif tokenizer.kind in _PACKAGES:
        record[tokenizer.kind] = _write_steps(tokenizer)
    return record


def _read_tokenizer(record: Record, reader: Reader) -> Tokenizer:
    settings: dict[str, Any] = {
        **{key: read_field(record, key, bool) for key in _SWITCHES},
        **{key: _read_bound(record, key) for key in _WORD_LENGTHS},
        "ngrams": read_field(record, "ngrams", int, list),
        "stopwords": read_texts(record, "stopwords"),
        "phrases": read_texts(record, "phrases"),
    }
    if record.get("study") is not None:
        settings["language"] = read_field(record, "language", str, None)
        study = read_field(record, "study", dict)
        # A space and its counts have the same one, with a form for every term.
        return reader.read_once(
            record, lambda: StudyTokenizer(**settings, **_read_study_words(study, reader))
        )
    settings["language"] = read_field(record, "language", str)
    for kind, (package, switches) in _PACKAGES.items():
        if kind in record:
            own = read_field(record, kind, dict)
            settings |= {key: read_field(own, key, bool) for key in switches}
            settings |= {key: _read_steps(own, key) for key in package.STEP_FIELDS}
            return package(**settings)
    if read_field(record, "compounds", list, None) is None:
        return Tokenizer(**settings)
    return TermListTokenizer(**settings, compounds=frozenset(read_texts(record, "compounds")))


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
        "boilerplate": list(tokenizer.boilerplate),
        "real_words": sorted(tokenizer.real_words),
        "forms": writer.add_strings(f"{name}/forms", tokenizer.forms.values()),
        "stems": writer.add_strings(f"{name}/stems", stems),
    }


def _read_study_words(record: Record, reader: Reader) -> dict[str, Any]:
    merge = read_field(record, "merge", dict)
    stems, forms = reader.read_list(record, "stems"), reader.read_strings(record, "forms")
    return {
        **{key: read_field(record, key, bool) for key in _STUDY_SWITCHES},
        **{key: read_texts(record, key) for key in ("drop", "keep", "boilerplate", "real_words")},
        "merge": {term: read_texts(merge, term) for term in merge},
        "forms": {
            stem if isinstance(stem, str) else form[: len(form) - stem]: form
            for stem, form in zip(stems, forms, strict=True)
        },
    }


def _write_steps(tokenizer: Tokenizer) -> Record:
    package, switches = _PACKAGES[tokenizer.kind]
    record: Record = {key: bool(getattr(tokenizer, key)) for key in switches}
    for key in package.STEP_FIELDS:
        record[key] = [[step.name, *step.arguments] for step in getattr(tokenizer, key)]
    return record


def _read_steps(record: Record, key: str) -> list[tuple[str, list[str]]]:
    steps = (check_strings(step, key) for step in read_field(record, key, list))
    return [(name, arguments) for name, *arguments in steps]


def _write_bound(number: Any) -> int | float | None:
    if number is None:
        return None
    return int(number) if number == int(number) else float(number)


def _read_bound(record: Record, key: str) -> Any:
    return read_field(record, key, int, float, None)


def _read_or_map_cells(record: Record, reader: Reader, shape: tuple[int, int]) -> Storage:
    if "dense" in record or not all(shape) or not reader.is_large(record, "data"):
        return read_cells(record, reader, shape)
    data, rows = reader.map_array(record, "data"), reader.map_array(record, "indices", kinds="i")
    starts = _read_starts(record, reader, shape[1], len(data), len(rows))
    return map_saved_cells(data, rows, starts, shape)


def _read_starts(
    record: Record, reader: Reader, columns: int, values: int, rows: int
) -> np.ndarray:
    """SciPy trusts the positions of the cells, and reads outside its memory if they are wrong."""
    starts = reader.read_array(record, "indptr", kinds="i")
    if not (
        len(starts) == columns + 1
        and starts[0] == 0
        and starts[-1] == values == rows
        and (starts[:-1] <= starts[1:]).all()
    ):
        raise ValueError(_OUT_OF_PLACE)
    return starts


def _read_factor(record: Record, key: str, reader: Reader) -> np.ndarray:
    if reader.is_large(record, key):
        return reader.map_array(record, key, ndim=2).rows()
    return reader.read_array(record, key, ndim=2)
