"""How a matrix was made from text, so that new text can be treated in the same way."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice
from lsa_port.core.errors import LsaError
from lsa_port.core.notebook import html_view
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.labels import values_by_name
from lsa_port.text.tokenizer import Tokenizer

LOCAL_WEIGHTS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "tf": lambda counts: counts,
    "logtf": np.log1p,
    "bintf": lambda counts: (counts > 0).astype(np.float64),
}


@dataclass(frozen=True, eq=False)
class Recipe:
    """The steps from a text to its column. It passes from a matrix to what is fitted on it.

    Parameters
    ----------
    tokenizer
        How text becomes terms. It is ``None`` for a matrix that came from a file or an array,
        whose terms are then looked for as they are written, in any letter case.
    min_doc_freq, max_doc_freq
        Bounds on a term's count within one document.
    local
        The local weight: ``"tf"``, ``"logtf"`` or ``"bintf"``.
    global_weights
        A weight for each term.
    unit_length
        Whether each document gets length 1. That is taken over all the terms of
        ``global_weights``, even if the matrix has since lost rows.
    unknown
        What made the weighting unknowable. Raw text is then refused.
    proportions
        Whether each count is first divided by its document's total, over those same terms.
    text_columns
        The headings that the texts came from. A table of new texts is read from the same.
    """

    tokenizer: Tokenizer | None = None
    min_doc_freq: int | None = None
    max_doc_freq: int | None = None
    local: str = "tf"
    global_weights: pd.Series | None = field(default=None, repr=False)
    unit_length: bool = False
    unknown: str | None = None
    proportions: bool = False
    text_columns: tuple[Hashable, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        check_choice("local", self.local, LOCAL_WEIGHTS)
        if self.global_weights is not None:
            values = read_only(self.global_weights.to_numpy(dtype=np.float64, copy=True))
            weights = pd.Series(values, self.global_weights.index, copy=False)
            object.__setattr__(self, "global_weights", weights)
        elif self.unit_length or self.proportions:
            step = "unit_length" if self.unit_length else "proportions"
            raise LsaError(f"A recipe with {step} needs global_weights, to know its terms.")

    @property
    def is_weighted(self) -> bool:
        """Whether the cells are anything other than plain counts."""
        return self.local != "tf" or self.global_weights is not None or self.unknown is not None

    def describe(self) -> str:
        """Put the weighting in a few words.

        Returns
        -------
        str
            Such as ``"logtf, global weights"``.
        """
        if self.unknown:
            return "weighting unknown"
        steps = []
        if self.proportions:
            steps.append("proportions")
        if self.local != "tf":
            steps.append(self.local)
        if self.global_weights is not None:
            steps.append("global weights")
        if self.unit_length:
            steps.append("unit length")
        return ", ".join(steps) or "unweighted"

    def after_local(self, local: str) -> Recipe:
        """Add a local weight to the steps.

        Parameters
        ----------
        local
            Its name.

        Returns
        -------
        Recipe
            The longer recipe, which is ``unknown`` if the cells were already weighted.
        """
        if local == "tf":
            return self
        if self.is_weighted:
            return self.after_unknown_step(
                f"lw_{local} was applied to cells that were already weighted"
            )
        return replace(self, local=local)

    def after_scaling(self, terms: pd.Index, factors: np.ndarray) -> Recipe:
        """Add a scaling of the rows to the steps.

        Parameters
        ----------
        terms
            The names of the rows.
        factors
            What each was multiplied by.

        Returns
        -------
        Recipe
            The longer recipe, which is ``unknown`` if documents already had unit length.
        """
        if self.unknown:
            return self
        if self.unit_length:
            return self.after_unknown_step(
                "its rows were scaled after its documents got unit length"
            )
        if self.global_weights is not None:
            factors = factors * values_by_name(self.global_weights, terms, "term", "The recipe")
        weights = pd.Series(factors, terms)
        if self.proportions and self.global_weights is not None:
            # Terms that the matrix has lost still count towards a document's total.
            weights = weights.reindex(self.global_weights.index, fill_value=0.0)
        return replace(self, global_weights=weights)

    def for_counts(self) -> Recipe:
        """Leave out the weighting.

        Returns
        -------
        Recipe
            The steps up to the plain counts.
        """
        return Recipe(
            self.tokenizer, self.min_doc_freq, self.max_doc_freq, text_columns=self.text_columns
        )

    def after_unknown_step(self, reason: str) -> Recipe:
        """Add a step that cannot be repeated on new text.

        Parameters
        ----------
        reason
            What was done, to follow "because" in a message.

        Returns
        -------
        Recipe
            One that refuses raw text.
        """
        return replace(self.for_counts(), unknown=self.unknown or reason)

    def _repr_html_(self) -> str:
        weights = self.global_weights
        return html_view(
            f"Recipe: {self.describe()}",
            f"Raw text is refused, because {self.unknown}." if self.unknown else None,
            repr(self.tokenizer) if self.tokenizer else "Terms are looked for as they are written.",
            None if weights is None else weights.sort_values().rename("global weight"),
        )


def are_weighted_alike(first: Recipe, second: Recipe) -> bool:
    """Whether two recipes have the same steps, and the same weights for the terms they share."""
    if first.describe() != second.describe():
        return False
    if first is second or first.global_weights is None or second.global_weights is None:
        return True
    ours, theirs = first.global_weights.align(second.global_weights, join="inner")
    return np.allclose(ours, theirs, rtol=1e-9, atol=0)
