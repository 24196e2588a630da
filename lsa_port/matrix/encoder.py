"""Turns new text into columns over a fixed list of terms, by following a recipe."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, close_names, list_items
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress
from lsa_port.linalg import unit_columns
from lsa_port.matrix.cells import Cells, map_values, scale_columns, scale_rows, select_rows
from lsa_port.matrix.counting import count_terms, drop_counts_outside, within_bounds
from lsa_port.matrix.labels import values_by_name
from lsa_port.matrix.recipe import LOCAL_WEIGHTS, Recipe
from lsa_port.text.corpus import Tokens
from lsa_port.text.spelling import lower_case
from lsa_port.text.tokenized import TokenizedTexts
from lsa_port.text.tokenizer import TermListTokenizer, Tokenizer

_SUGGESTED_FROM_ALL = 5000


@dataclass(frozen=True, eq=False)
class Query:
    """How the text of a query was read.

    Parameters
    ----------
    text
        The text.
    terms
        The known terms in it.
    unknown
        Its words that match no term.
    ignored
        Its words that the tokenizer leaves out, such as stop words, short words and numbers.
    rows, weights
        The row and the weight of each of ``terms``.
    """

    text: str
    terms: tuple[str, ...]
    unknown: tuple[str, ...]
    ignored: tuple[str, ...]
    rows: np.ndarray = field(repr=False)
    weights: np.ndarray = field(repr=False)

    @property
    def reason(self) -> str | None:
        """Why the query can find nothing, or ``None`` if it can."""
        if self.weights.any():
            return None
        reasons = [
            f"{cause}: {list_items(words)}."
            for cause, words in (
                ("Not in the vocabulary", self.unknown),
                ("Left out, as stop words or by another setting", self.ignored),
                ("Weighing nothing, as they tell no documents apart", self.terms),
            )
            if words
        ]
        return " ".join(reasons) or "The query has no words."

    def _repr_html_(self) -> str:
        left_out = {"Not in the vocabulary": self.unknown, "Left out": self.ignored}
        return html_view(
            f"Query: {self.text}",
            pd.Series(self.weights, self.terms, name="weight"),
            *(f"{why}: {list_items(words)}." for why, words in left_out.items() if words),
        )


class Encoder:
    """Encodes text as the columns of a matrix with these ``terms`` and this ``recipe`` were."""

    def __init__(self, terms: pd.Index, recipe: Recipe) -> None:
        self.terms = terms
        self.recipe = recipe

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """That of the recipe; or for terms from elsewhere, one that finds them as written."""
        return self.recipe.tokenizer or TermListTokenizer.for_terms(self.terms.tolist())

    @cached_property
    def global_weights(self) -> np.ndarray | None:
        """Those of the recipe, in the order of ``terms``."""
        weights = self.recipe.global_weights
        if weights is None:
            return None
        return values_by_name(weights, self.terms, "term", "The recipe")

    @property
    def counted_terms(self) -> pd.Index:
        """The terms that decide a document's length, some of which may since have been dropped."""
        return (self._wider or self).terms

    def read(self, text: str | Sequence[str]) -> Query:
        """Encode a query. Unlike a document, it need not reach ``min_doc_freq``."""
        self._require_known_weighting()
        text = as_query_text(text, self.tokenizer)
        if self.tokenizer.pretokenized and text in self._row_of and not isinstance(text, Tokens):
            # A given token may hold a space.
            text = Tokens([text])
        words = self.tokenizer.words(text)
        terms = self.tokenizer.terms_of(words)
        kept = list(filter(None, terms))
        counts, known = self._count_known_terms(kept)

        rows = np.fromiter(counts, np.intp, len(counts))
        weights = np.fromiter(counts.values(), float, len(counts))
        if self.recipe.proportions:
            counted = (self._wider or self)._row_of
            weights /= sum(term in counted for term in self.tokenizer.ngrams_of(kept)) or 1
        weights = LOCAL_WEIGHTS[self.recipe.local](weights)
        if self.global_weights is not None:
            weights = weights * self.global_weights[rows]
        term_of = dict(zip(words, terms, strict=True))
        return Query(
            text,
            terms=tuple(self._term_list[row] for row in counts),
            unknown=tuple(word for word, term in term_of.items() if term and term not in known),
            ignored=tuple(word for word, term in term_of.items() if not term),
            rows=rows,
            weights=weights,
        )

    def encode(self, texts: Sequence[str], progress: Progress | None = None) -> Cells:
        """Terms × texts, weighted."""
        self._require_known_weighting()
        counter = self._wider or self
        counts, found = count_terms(texts, len(texts), counter.tokenizer, progress)
        drop_counts_outside(counts, self.recipe.min_doc_freq, self.recipe.max_doc_freq)
        sources = find_terms(counter._row_of, len(counter.terms), found)
        return self.apply_weights(select_rows(counts, sources))

    def count_passages(self, tokens: TokenizedTexts, progress: Progress) -> sparse.csr_array:
        """Passages × terms, unweighted. The rows of a document sum to its counts."""
        passages = tokens.under(self.tokenizer, progress).by_passage()
        cells, found = count_terms(passages, len(passages), self.tokenizer, progress)
        sources = find_terms(self._row_of, len(self.terms), found)
        counts = sparse.csr_array(select_rows(cells, sources).T)
        least, most = self.recipe.min_doc_freq, self.recipe.max_doc_freq
        if (least or 0) > 1 or most is not None:
            # These bounds are on a term's count in the whole document.
            document = np.repeat(tokens.passages.document, np.diff(counts.indptr))
            cell = pd.factorize(document.astype(np.int64) << 32 | counts.indices)[0]
            counts.data *= within_bounds(np.bincount(cell, counts.data)[cell], least, most)
            counts.eliminate_zeros()
        counts.sort_indices()
        return counts

    def apply_weights(self, counts: Cells) -> Cells:
        """Counts of `counted_terms` as weighted cells of ``terms``."""
        if self._wider is not None:
            rows = self._wider.terms.get_indexer(self.terms)
            return select_rows(self._wider.apply_weights(counts), rows)
        if self.recipe.proportions:
            totals = counts.sum(axis=0)
            counts = scale_columns(counts, 1 / np.where(totals, totals, 1))
        cells = map_values(counts, LOCAL_WEIGHTS[self.recipe.local])
        # Weights that are all 1 only name the terms, and are not worth a copy of the cells.
        if self.global_weights is not None and (self.global_weights != 1).any():
            cells = scale_rows(cells, self.global_weights)
        return unit_columns(cells) if self.recipe.unit_length else cells

    def respell(self, found: Iterable[str]) -> list[str]:
        """Terms that the tokenizer found, as they stand in ``terms``. Others stay as they are."""
        row_of, own = self._row_of, self._term_list
        return [own[row_of[term]] if term in row_of else term for term in found]

    def suggest(self, word: str, rows: np.ndarray) -> list[str]:
        """The terms in these rows that ``word`` may be a misspelling of."""
        if not isinstance(word, str):
            raise LsaError(f"suggest takes a word, not a {type(word).__name__}.")
        spelling = lower_case(word)
        stem = "".join(self.tokenizer.terms_of([spelling] if spelling else [])) or spelling
        candidates = self.terms[rows].tolist()
        if len(candidates) > _SUGGESTED_FROM_ALL:
            # Few slips touch both ends of a word, and comparing with every term takes seconds.
            candidates = [
                term
                for term in candidates
                if abs(len(term) - len(stem)) <= 2
                and (term[:2].lower() == stem[:2] or term[-2:].lower() == stem[-2:])
            ]
        return close_names(stem, candidates)

    def _count_known_terms(self, terms: list[str]) -> tuple[dict[int, int], set[str]]:
        """The count in each row, and those of ``terms`` that have one alone or in an n-gram."""
        counts: dict[int, int] = {}
        known: set[str] = set()
        for size in self.tokenizer.ngram_sizes:
            for start in range(len(terms) - size + 1):
                run = terms[start : start + size]
                row = self._row_of.get("_".join(run))
                if row is not None:
                    counts[row] = counts.get(row, 0) + 1
                    known.update(run)
        return counts, known

    def _require_known_weighting(self) -> None:
        if self.recipe.unknown:
            raise LsaError(
                f"Raw text cannot be weighted as this matrix was, because {self.recipe.unknown}. "
                "Use weight(counts), or weight the new text yourself and pass it as a matrix."
            )

    @cached_property
    def _term_list(self) -> list[str]:
        return self.terms.tolist()

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return rows_by_spelling(self._term_list, self.tokenizer)

    @cached_property
    def _wider(self) -> Encoder | None:
        """The encoder for all the terms that decide a document's length, if there are more."""
        weights = self.recipe.global_weights
        takes_length = self.recipe.unit_length or self.recipe.proportions
        if weights is None or not takes_length or len(weights) == len(self.terms):
            return None
        return Encoder(weights.index, self.recipe)


def rows_by_spelling(terms: Sequence[str], tokenizer: Tokenizer) -> dict[str, int]:
    """The row for each term as ``tokenizer`` spells it. Of "US" and "us", "us" has it."""
    terms = list(terms)
    spellings = tokenizer.spell(terms)
    if spellings == terms:
        return dict(zip(terms, range(len(terms)), strict=True))
    rows: dict[str, int] = {}
    for row, (term, spelling) in enumerate(zip(terms, spellings, strict=True)):
        if spelling == term or spelling not in rows:
            rows[spelling] = row
    return rows


def find_terms(row_of: dict[str, int], height: int, found: list[str]) -> np.ndarray:
    """For each of ``height`` rows, the position of its term among those ``found``, or -1."""
    positions = np.full(height, -1)
    for position, term in enumerate(found):
        if term in row_of:
            positions[row_of[term]] = position
    return positions


def as_query_text(text: object, tokenizer: Tokenizer | None) -> str:
    """A query, which is a text; or a list of tokens, if the terms were given as tokens."""
    takes_tokens = tokenizer is not None and tokenizer.pretokenized
    if takes_tokens and isinstance(text, list | tuple):
        return Tokens(map(str, text))
    if not isinstance(text, str):
        raise LsaError(f"A query is a text, not a {type(text).__name__}.")
    return text
