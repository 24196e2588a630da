"""A query that describes a class, as it grows step by step."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, unknown_name
from lsa_port.html_views import html_view
from lsa_port.learn.checks import require_whole
from lsa_port.learn.explain.search import QuerySearch, r_precision
from lsa_port.learn.select.two_by_two import Contingency
from lsa_port.linalg import unit_rows
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.recipe import LOCAL_WEIGHTS
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.ranking import term_or_text

MOST_TERMS = 10


@dataclass(frozen=True, eq=False)
class Step:
    """The query after one more term, and how its top R documents meet the class of R documents.

    ``retrieval`` counts retrieved × class, with ``.chi_square``, ``.observed``, ``.expected`` and
    ``.direction``; ``occurrence`` does so for the term itself. ``point`` is the query on the scale
    of the space's ``doc_coordinates``.
    """

    term: str
    query: tuple[str, ...]
    r_precision: float
    held_out_r_precision: float | None
    retrieval: Contingency = field(repr=False)
    occurrence: Contingency = field(repr=False)
    point: np.ndarray = field(repr=False)
    _documents: pd.DataFrame = field(repr=False)
    _candidates: pd.DataFrame = field(repr=False)

    @property
    def documents(self) -> pd.DataFrame:
        """The top R, best first, with their ``cosine`` and whether they are ``in_class``."""
        return self._documents.copy()

    @property
    def candidates(self) -> pd.DataFrame:
        """The terms that were tried for this step, as in `Explanation.candidates`."""
        return self._candidates.copy()

    def _repr_html_(self) -> str:
        title = f"Step: {' '.join(self.query)}, R-precision {self.r_precision:.3f}"
        return html_view(title, f"χ² {self.retrieval.chi_square:.2f}", self._documents)


class Explanation:
    """A query that describes a class. Immutable: each change gives a new one.

    `explain_class` makes one.

    Parameters
    ----------
    search
        The space, the class and the documents, which stay the same while the query grows.
    steps
        The query so far, with a step for each term.
    """

    def __init__(self, search: QuerySearch, steps: tuple[Step, ...] = ()) -> None:
        self._search, self._steps = search, steps
        self._rows = [search.space.terms.get_loc(step.term) for step in steps]

    @property
    def label(self) -> Hashable:
        return self._search.label

    @property
    def space(self) -> LSASpace:
        return self._search.space

    @property
    def members(self) -> pd.Index:
        """The documents in the class, without those held out."""
        return self._search.training.names[self._search.training.in_class]

    @property
    def steps(self) -> tuple[Step, ...]:
        return self._steps

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(step.term for step in self._steps)

    @property
    def size(self) -> int:
        """R: the number of documents in the class, without those held out."""
        return int(self._search.training.in_class.sum())

    @property
    def chance(self) -> float:
        """The R-precision of a random ranking: the class's share of the documents."""
        return float(self._search.training.in_class.mean())

    @property
    def candidates(self) -> pd.DataFrame:
        """The terms to try next, best first, with the ``r_precision`` and ``chi_square`` they give.

        ``term_chi_square`` is the term's own, ``cosine`` its nearness to the query (at first, to
        the class) and ``norm`` its length in the space.
        """
        return self._candidates.copy()

    @property
    def suggestion(self) -> str | None:
        """The candidate that raises R-precision most, or ``None`` if none raises it."""
        reached = self._steps[-1].r_precision if self._steps else self.chance
        scores = self._candidates["r_precision"]
        return scores.index[0] if len(scores) and scores.iloc[0] > reached else None

    @property
    def reason(self) -> str | None:
        """Why there is no `suggestion`, or ``None`` if there is one."""
        if self.suggestion is not None:
            return None
        if self._candidates.empty:
            other = "other " if self._steps else ""
            return f"No {other}term is significantly more common in {self.label!r} than elsewhere."
        if self._steps:
            return "No other term improves the query."
        return f"No term finds {self.label!r} better than chance."

    @property
    def table(self) -> pd.DataFrame:
        """One row for each step, from 1. ``observed`` and ``expected`` count the hits."""
        columns = ["term", "r_precision", "held_out", "chi_square", "observed", "expected"]
        rows = [
            (
                step.term,
                step.r_precision,
                step.held_out_r_precision,
                step.retrieval.chi_square,
                step.retrieval.n11,
                step.retrieval.expected.iloc[0, 0],
            )
            for step in self._steps
        ]
        table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="step"), columns)
        return table.drop(columns="held_out") if self._search.held_out is None else table

    def _repr_html_(self) -> str:
        size = f"{self.size:,} documents; R-precision by chance {self.chance:.3f}"
        advice = self.reason or f"Suggested next: {self.suggestion}"
        return html_view(repr(self)[1:-1], size, self.table, advice)

    def __repr__(self) -> str:
        score = f", R-precision {self._steps[-1].r_precision:.3f}" if self._steps else ""
        return f"<Explanation of {self.label!r}: {' '.join(self.terms) or 'no terms'}{score}>"

    def add(self, term: str | None = None) -> Explanation:
        """Add a term to the query.

        Parameters
        ----------
        term
            Any term of the space. By default, the `suggestion`.

        Returns
        -------
        Explanation
            With one step more.
        """
        term = self.suggestion if term is None else term
        if term is None:
            raise LsaError(f"{self.reason} To go on, name a term.")
        return Explanation(self._search, (*self._steps, self._step(self._row_of(term))))

    def undo(self) -> Explanation:
        """Take back the last step.

        Returns
        -------
        Explanation
            Without its last term.
        """
        if not self._steps:
            raise LsaError("The query has no terms, so there is nothing to undo.")
        return Explanation(self._search, self._steps[:-1])

    def swap(self, old: str, new: str) -> Explanation:
        """Put another term in the place of one.

        Parameters
        ----------
        old
            A term of the query.
        new
            The term to use instead.

        Returns
        -------
        Explanation
            With the steps from there on measured again.
        """
        at = self._position(old)
        return self._continued(at, [new, *self.terms[at + 1 :]])

    def remove(self, term: str) -> Explanation:
        """Take a term out of the query.

        Parameters
        ----------
        term
            A term of the query.

        Returns
        -------
        Explanation
            Without it, and with the later steps measured again.
        """
        at = self._position(term)
        return self._continued(at, list(self.terms[at + 1 :]))

    def grow(self, most_terms: int = MOST_TERMS, *, progress: Progress = silent) -> Explanation:
        """Add each `suggestion`, until there is none.

        Parameters
        ----------
        most_terms
            Stop when the query has this many terms.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        Explanation
            The grown query.
        """
        require_whole("most_terms", most_terms, least=0)
        grown = self
        while len(grown.steps) < most_terms and grown.suggestion is not None:
            progress("Growing the query", len(grown.steps) / most_terms)
            grown = grown.add()
        return grown

    @cached_property
    def _candidates(self) -> pd.DataFrame:
        return self._search.candidates(self._rows)

    def _continued(self, kept: int, terms: list[str]) -> Explanation:
        result = Explanation(self._search, self._steps[:kept])
        for term in terms:
            result = result.add(term)
        return result

    def _position(self, term: str) -> int:
        if term not in self.terms:
            raise LsaError(f"{term!r} is not in the query, which is {' '.join(self.terms)!r}.")
        return self.terms.index(term)

    def _row_of(self, word: str) -> int:
        space = self._search.space
        query = term_or_text(word, space.encoder)
        if len(query.rows) + len(query.unknown) > 1:
            raise LsaError(f"Add one term at a time; {word!r} is several.")
        if query.unknown:
            raise unknown_name("term", word, space.suggest(word))
        if query.reason:
            raise LsaError(query.reason)
        row = int(query.rows[0])
        if row in self._rows:
            raise LsaError(f"{query.terms[0]!r} is in the query already.")
        if not self._search.direction([row]).any():
            raise LsaError(f"{word!r} plays no part in this space, so it finds nothing.")
        return row

    def _step(self, row: int) -> Step:
        search, rows = self._search, [*self._rows, row]
        space, training, held_out = search.space, search.training, search.held_out
        direction = search.direction(rows)[None]
        cosines = training.cosines(direction)[0]
        found = training.retrieved(cosines)
        retrieval, unseen = training.table(found), None
        if held_out is not None:
            unseen = r_precision(held_out.table(held_out.retrieved(held_out.cosines(direction)[0])))
        count = np.ones(1) / (len(rows) if space.recipe.proportions else 1)
        weights = search.weights[rows][None] * LOCAL_WEIGHTS[space.recipe.local](count)
        weights = unit_rows(weights) if space.recipe.unit_length else weights
        documents = {"cosine": cosines[found], "in_class": training.in_class[found]}
        return Step(
            term=space.terms[row],
            query=(*self.terms, space.terms[row]),
            r_precision=r_precision(retrieval),
            held_out_r_precision=unseen,
            retrieval=retrieval,
            occurrence=search.occurrence(row),
            point=read_only(weights[0] @ space.projection[rows]),
            _documents=pd.DataFrame(documents, training.names[found].rename("document")),
            _candidates=self._candidates,
        )
