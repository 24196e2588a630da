"""The records of a `TextMatrix` and of an `LSASpace`."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from lsa_port.io.store.cells import read_held, write_cells
from lsa_port.io.store.container import Reader, Record, Writer, field, only_strings
from lsa_port.io.store.recipe import read_recipe, write_recipe
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.words.tokenizer import StudyTokenizer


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
        "recipe": write_recipe(_in_order(space.recipe, space.terms), writer, name),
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
        "recipe": write_recipe(_in_order(m.recipe, m.terms), writer, name),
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


def _in_order(recipe: Recipe, terms: pd.Index) -> Recipe:
    """With its forms in the order of the terms, so that a file holds that list only once."""
    if not isinstance(tokenizer := recipe.tokenizer, StudyTokenizer):
        return recipe
    if list(tokenizer.forms.values()) == (names := terms.tolist()):
        return recipe
    forms = {**tokenizer._forms_for(names), **tokenizer.forms}
    return replace(recipe, tokenizer=replace(tokenizer, forms=forms))
