"""The records of a `TextMatrix` and of an `LSASpace`."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_bounds
from lsa_port.core.errors import LsaError
from lsa_port.io.store.container import Blocks, Reader, Record, Writer, field, only_strings
from lsa_port.linalg.disk_matrix import CELLS_IN_PART, DiskMatrix
from lsa_port.matrix.cells import Cells, Held, sealed
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.r_tokenizers import QuantedaTokenizer, StepTokenizer, TmTokenizer
from lsa_port.text.study_tokenizer import StudyTokenizer
from lsa_port.text.tokenizer import TermListTokenizer, Tokenizer

# GATHERED from io.store.cells: The record of a matrix's cells, which may be too many for memory.


_OUT_OF_PLACE = "the positions of the cells do not fit the matrix"


def write_cells(cells: Held, writer: Writer, name: str) -> Record:
    arrays: dict[str, np.ndarray | Blocks]
    if isinstance(cells, np.ndarray):
        arrays = {"dense": cells}
    elif isinstance(cells, DiskMatrix):
        shape = (cells.nnz,)
        arrays = {
            "data": Blocks(np.dtype(np.float64), shape, (part.data for part in cells.parts())),
            "indices": Blocks(np.dtype(np.int32), shape, (part.indices for part in cells.parts())),
            "indptr": cells.starts,
        }
    else:
        arrays = {"data": cells.data, "indices": cells.indices, "indptr": cells.indptr}
    return {key: writer.array(f"{name}/{key}", array) for key, array in arrays.items()}


def read_cells(record: Record, reader: Reader, shape: tuple[int, int]) -> Cells:
    if "dense" in record:
        return reader.array(record, "dense", ndim=2)
    data, rows = reader.array(record, "data"), reader.array(record, "indices", kinds="i")
    starts = _read_starts(record, reader, shape[1], len(data), len(rows))
    _require_within(rows, shape[0])
    return _in_order(sparse.csc_array((data, rows, starts), shape=shape))


def read_held(record: Record, reader: Reader, shape: tuple[int, int]) -> Held:
    """As `read_cells`, but a large sparse matrix stays on disk."""
    if "dense" in record or not all(shape) or not reader.is_large(record, "data"):
        return read_cells(record, reader, shape)
    saved = _SavedMatrix(record, reader, shape)
    is_sealed = [
        _in_order(part).data.all() and part.data.dtype == np.float64 for part in saved.parts()
    ]
    return saved if all(is_sealed) else saved.transformed(sealed)


class _SavedMatrix(DiskMatrix):
    """Its cells are those in a saved file."""

    def __init__(self, record: Record, reader: Reader, shape: tuple[int, int]) -> None:
        values = reader.on_disk(record, "data")
        rows = reader.on_disk(record, "indices", kinds="i")
        for start in range(0, len(rows), CELLS_IN_PART):
            _require_within(rows.rows(start, min(start + CELLS_IN_PART, len(rows))), shape[0])
        self._values, self._rows = values, rows  # type: ignore[assignment]
        starts = _read_starts(record, reader, shape[1], len(values), len(rows))
        self.starts, self.shape, self.nnz = starts.astype(np.int64), shape, len(values)


# SciPy trusts the positions, and reads outside its memory if they are wrong.
def _read_starts(record: Record, reader: Reader, columns: int, *lengths: int) -> np.ndarray:
    starts = reader.array(record, "indptr", kinds="i")
    if not (
        len(starts) == columns + 1
        and starts[0] == 0
        and {int(starts[-1])} == set(lengths)
        and (starts[:-1] <= starts[1:]).all()
    ):
        raise ValueError(_OUT_OF_PLACE)
    return starts


def _require_within(rows: np.ndarray, height: int) -> None:
    if len(rows) and not 0 <= rows.min() <= rows.max() < height:
        raise ValueError(_OUT_OF_PLACE)


def _in_order(cells: sparse.csc_array) -> sparse.csc_array:
    if not cells.has_canonical_format:
        raise ValueError("cells are repeated or out of order")
    return cells


# GATHERED from io.store.recipe: The record of a `Recipe` and its `Tokenizer`.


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
    check_bounds("doc_freq", least, most)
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


def write_space_record(space: LSASpace, writer: Writer, name: str) -> Record:
    return {
        "terms": writer.strings(f"{name}/terms", space.terms.tolist()),
        "docs": writer.strings(f"{name}/docs", space.docs.tolist()),
        "tk": writer.array(f"{name}/tk", space.tk.to_numpy()),
        "sk": writer.array(f"{name}/sk", space.with_exponent(1).sk),
        "dk": writer.array(f"{name}/dk", space.dk.to_numpy()),
        "spectrum": writer.array(f"{name}/spectrum", space.spectrum),
        "norm": None if space.norm is None else float(space.norm),
        "exponent": space.exponent,
        "folded": len(space.folded),
        "recipe": write_recipe(_in_order_matrices(space.recipe, space.terms), writer, name),
    }


def read_space_record(record: Record, reader: Reader) -> LSASpace:
    norm = field(record, "norm", int, float, None)
    if norm is not None and not 0 < norm < math.inf:
        raise ValueError(f"the norm is {norm}")
    tk, dk = (_read_factor(record, key, reader) for key in ("tk", "dk"))
    return LSASpace(
        tk,
        reader.array(record, "sk"),
        dk,
        reader.names(record, "terms", len(tk), "term"),
        reader.names(record, "docs", len(dk), "document"),
        recipe=read_recipe(field(record, "recipe", dict), reader),
        spectrum=reader.array(record, "spectrum"),
        norm=norm,
        folded=field(record, "folded", int) if "folded" in record else 0,
    ).with_exponent(field(record, "exponent", int, float) if "exponent" in record else 1)


def _read_factor(record: Record, key: str, reader: Reader) -> np.ndarray:
    if reader.is_large(record, key):
        return reader.on_disk(record, key, ndim=2).rows()
    return reader.array(record, key, ndim=2)


def write_matrix_record(m: TextMatrix, writer: Writer, name: str) -> Record:
    return {
        "terms": writer.strings(f"{name}/terms", m.terms.tolist()),
        "docs": writer.strings(f"{name}/docs", m.docs.tolist()),
        "cells": write_cells(m._held, writer, name),
        "triples": writer.values(f"{name}/triples", m.triple_store),
        "recipe": write_recipe(_in_order_matrices(m.recipe, m.terms), writer, name),
    }


def read_matrix_record(record: Record, reader: Reader) -> TextMatrix:
    terms, docs = reader.strings(record, "terms"), reader.strings(record, "docs")
    cells = read_held(field(record, "cells", dict), reader, (len(terms), len(docs)))
    m = TextMatrix.adopt(
        cells,
        reader.names(record, "terms", cells.shape[0], "term"),
        reader.names(record, "docs", cells.shape[1], "document"),
        read_recipe(field(record, "recipe", dict), reader),
    )
    for triple in reader.values(record, "triples"):
        subject, predicate, note = only_strings(triple, "triples")
        m.triple_store[subject, predicate, note] = None
    return m


def _in_order_matrices(recipe: Recipe, terms: pd.Index) -> Recipe:
    """With its forms in the order of the terms, so that a file holds that list only once."""
    if not isinstance(tokenizer := recipe.tokenizer, StudyTokenizer):
        return recipe
    if list(tokenizer.forms.values()) == (names := terms.tolist()):
        return recipe
    forms = {**tokenizer._forms_for(names), **tokenizer.forms}
    return replace(recipe, tokenizer=replace(tokenizer, forms=forms))
