"""Puts the documents of several matrices side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, listed, warn
from lsa_port.matrix.arithmetic import Operand
from lsa_port.matrix.cells import rows_taken
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.parts import Held, changed, side_by_side
from lsa_port.matrix.recipe import Recipe
from lsa_port.text.names import made_unique, numbered, repeated


def joined(parts: Sequence[Operand]) -> tuple[Held, pd.Index, pd.Index, Recipe]:
    """All the documents, over the terms of the first part and then the new ones of the others."""
    terms = parts[0].terms
    if not all(part.terms.equals(terms) for part in parts):
        names = (term for part in parts for term in part.terms.tolist())
        terms = name_index(list(dict.fromkeys(names)))
    cells = side_by_side(
        [
            part.held
            if part.terms.equals(terms)
            else changed(part.held, partial(rows_taken, rows=part.terms.get_indexer(terms)))
            for part in parts
        ]
    )
    recipe = parts[0].recipe
    for part in parts[1:]:
        recipe = _common_recipe(recipe, part.recipe)
    return cells, terms, joined_names([part.docs for part in parts]), recipe


def joined_names(parts: Sequence[pd.Index]) -> pd.Index:
    """The names of all the documents. The first part keeps its own, whatever follows."""
    names = parts[0].tolist()
    for part in parts[1:]:
        own = part.tolist()
        if own == numbered("d", len(own)) and not set(names).isdisjoint(own):
            own = _next_default_names(names, len(own))
        names += own
    if taken := repeated(names):
        warn(
            f"These names of documents were taken, so the later ones got a number: {listed(taken)}."
        )
        names = made_unique(names)
    return name_index(names)


def _next_default_names(names: list[str], count: int) -> list[str]:
    taken = set(names)
    later = numbered("d", 2 * len(names) + count)[len(names) :]
    return [name for name in later if name not in taken][:count]


def _common_recipe(first: Recipe, second: Recipe) -> Recipe:
    if first is second or first.unknown:
        return first
    if second.unknown:
        return first.lost(second.unknown)
    weights = _common_weights(first, second)
    # Counts from a file do not say how they were made, and so contradict nothing.
    counted = [recipe for recipe in (first, second) if recipe.tokenizer] or [first]
    if len({(r.tokenizer, r.min_doc_freq, r.max_doc_freq) for r in counted}) > 1:
        return first.lost("it joins matrices that were counted in different ways")
    return replace(counted[0], global_weights=weights)


def _common_weights(first: Recipe, second: Recipe) -> pd.Series | None:
    ours, theirs = first.global_weights, second.global_weights
    is_same = first.describe() == second.describe()
    if is_same and ours is not None and theirs is not None:
        shared = ours.index.intersection(theirs.index)
        is_same = np.allclose(ours[shared], theirs[shared], rtol=1e-9, atol=0)
        ours = pd.concat([ours, theirs.drop(shared)]) if len(shared) < len(theirs) else ours
    if not is_same:
        raise LsaError(
            f"These matrices were not weighted alike ({first.describe()}; {second.describe()}), "
            "so their cells cannot be compared. Join the plain counts and then weight them, or "
            "join m.encode(texts), which has the weights of m."
        )
    return ours
