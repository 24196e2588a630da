"""The search for the terms of a query that retrieves a class."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsa_port.learn.select.two_by_two import Contingency, chi_square_of, contingency_of
from lsa_port.linalg import top_n, unit_rows
from lsa_port.matrix.encoder import Query
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.spectrum import ACCURACY

# χ² at p = 0.05.
_SIGNIFICANT = 3.841
_NEAR_FOR_EACH_TRIED = 10
# The first term names the class. Among more, an obscure one wins by a document or two.
_FIRST_TRIED = 10


class LabelledDocuments(NamedTuple):
    """Documents as unit rows in the space, and which of them are in the class."""

    names: pd.Index
    rows: np.ndarray
    in_class: np.ndarray

    def part(self, chosen: np.ndarray) -> LabelledDocuments:
        return LabelledDocuments(self.names[chosen], self.rows[chosen], self.in_class[chosen])

    def cosines(self, directions: np.ndarray) -> np.ndarray:
        """Directions × documents; -inf where either has no direction."""
        # Rounding makes the ties between equal documents exact, so that the earlier one wins.
        cosines = (unit_rows(directions) @ self.rows.T).round(12)
        cosines[:, ~self.rows.any(axis=1)] = -np.inf
        cosines[~directions.any(axis=1)] = -np.inf
        return cosines

    def retrieved(self, cosines: np.ndarray) -> np.ndarray:
        """The top R, R being the size of the class."""
        return top_n(cosines, int(self.in_class.sum()))

    def table(self, retrieved: np.ndarray) -> Contingency:
        hits, size = self.in_class[retrieved].sum(), self.in_class.sum()
        return contingency_of(hits, len(retrieved), size, len(self.names))


def r_precision(table: Contingency) -> float:
    return table.n11 / (table.n11 + table.n01)


@dataclass(frozen=True, eq=False)
class QuerySearch:
    """What stays the same while a query grows. Terms are known by their rows in the space.

    ``class_doc_freq`` and ``doc_freq`` count the training documents that hold each term, in the
    class and in all. ``weights`` are those of a query that has each term once.
    """

    space: LSASpace
    label: object
    training: LabelledDocuments
    held_out: LabelledDocuments | None
    class_doc_freq: np.ndarray
    doc_freq: np.ndarray
    weights: np.ndarray
    tried: int

    def direction(self, rows: list[int]) -> np.ndarray:
        query = Query("", (), (), (), np.array(rows, np.intp), self.weights[rows])
        return self.space.direction_of(query)

    def occurrence(self, row: int) -> Contingency:
        in_class = self.training.in_class
        return contingency_of(
            self.class_doc_freq[row], self.doc_freq[row], in_class.sum(), len(in_class)
        )

    def candidates(self, rows: list[int]) -> pd.DataFrame:
        """The terms worth trying after ``rows``, and what each would reach, the best first."""
        eligible, term_chi_squares = self._over_represented(rows)
        root = np.sqrt(self.space.scale)
        # The class's centre is a document, which meets terms at the same scale as a query.
        training = self.training
        target = self.direction(rows) if rows else training.rows[training.in_class].sum(axis=0)
        target = target / np.where(root > 0, root, 1)
        factor = self.space.tk.to_numpy()[eligible]
        cosines = unit_rows(factor * root) @ unit_rows(target[None])[0]
        norms = np.linalg.norm(factor * self.space.scale, axis=1)
        cosines[norms <= ACCURACY] = np.nan
        if rows:
            near = top_n(cosines, _NEAR_FOR_EACH_TRIED * self.tried)
            chosen = near[top_n(norms[near], self.tried)]
        else:
            chosen = top_n(cosines * norms, min(self.tried, _FIRST_TRIED))

        directions = [self.direction([*rows, row]) for row in eligible[chosen]]
        rankings = training.cosines(np.reshape(directions, (-1, self.space.k)))
        tables = [training.table(training.retrieved(each)) for each in rankings]
        columns = {
            "r_precision": np.array([r_precision(table) for table in tables]),
            "chi_square": np.array([table.chi_square for table in tables]),
            "term_chi_square": term_chi_squares[chosen],
            "cosine": cosines[chosen],
            "norm": norms[chosen] * self.space.sk.max(),
        }
        table = pd.DataFrame(columns, self.space.terms[eligible[chosen]].rename("term"))
        return table.sort_values("r_precision", ascending=False, kind="stable")

    def _over_represented(self, without: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the terms that the class holds significantly often, and their χ²."""
        size, total = float(self.training.in_class.sum()), len(self.training.names)
        # The χ² of a term in one document is high in any small class, and means nothing.
        is_more = (self.class_doc_freq * total > self.doc_freq * size) & (
            self.class_doc_freq >= min(2, size)
        )
        is_more[without] = False
        rows = np.flatnonzero(is_more & (self.weights != 0))
        scores = chi_square_of(self.class_doc_freq[rows], self.doc_freq[rows], size, total)
        return rows[scores > _SIGNIFICANT], scores[scores > _SIGNIFICANT]
