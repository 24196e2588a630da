"""How well the sentences of a text hang together."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, listed
from lsa_port.html_views import html_view
from lsa_port.linalg import unit_rows
from lsa_port.matrix.text_matrix import Texts
from lsa_port.progress import Progress, silent
from lsa_port.space.comparing.entries import place, require_space, unknown_words
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import as_corpus
from lsa_port.text.sentences import sentences


@dataclass(frozen=True, eq=False)
class Coherence:
    """What `coherence` returns.

    Parameters
    ----------
    overall
        The mean cosine between neighbouring sentences, or ``None`` if fewer than two have a place
        in the space.
    unknown
        The words that the space lacks.
    reason
        Why ``overall`` is ``None``, if it is.
    _table
        What `sentences` gives a copy of.
    """

    overall: float | None
    unknown: tuple[str, ...]
    reason: str | None
    _table: pd.DataFrame = field(repr=False)

    @property
    def sentences(self) -> pd.DataFrame:
        """Each ``sentence``, from 1, with its cosines ``to_previous`` and ``to_rest`` of the text.

        A sentence without a known word has neither, and the next one is compared across it.
        """
        return self._table.copy()

    def _repr_html_(self) -> str:
        overall = "" if self.overall is None else f": {self.overall:.3f}"
        unknown = f"Not in the vocabulary: {listed(self.unknown)}." if self.unknown else None
        return html_view(f"Coherence{overall}", self.reason, self._table, unknown)


def coherence(
    space: LSASpace, text: Texts, *, summed: bool = False, progress: Progress = silent
) -> Coherence:
    """How near each sentence of a text is to the one before.

    Parameters
    ----------
    space
        A fitted space.
    text
        One text, which is cut into sentences, or a list of your own sentences or paragraphs.
    summed
        Take a sentence for the sum of its words' vectors, as LSAfun does, and do not fold it in.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    Coherence
        The cosines of each sentence, and their mean.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> round(lp.coherence(space, "A ship. A boat. The ocean.").overall, 2)
    0.88
    """
    require_space(space)
    if isinstance(text, str):
        text = sentences(space.encoder.tokenizer.readable(text))
    parts = as_corpus(text).texts
    if not parts:
        raise LsaError("The text has no words.")
    placed = place(space, parts, progress, as_texts=not summed, summed=summed)
    at = np.flatnonzero(placed.is_placed)
    units = unit_rows(placed.rows[at] * (space.scale if summed else 1))
    to_previous, to_rest = np.full((2, len(parts)), np.nan)
    overall = reason = None
    if len(at) > 1:
        to_previous[at[1:]] = _row_cosines(units[1:], units[:-1])
        to_rest[at] = _row_cosines(units, units.sum(axis=0) - units)
        overall = float(to_previous[at[1:]].mean())
    else:
        reason = f"Coherence needs two sentences with known words, and this text has {len(at)}."
    table = pd.DataFrame(
        {"sentence": parts, "to_previous": to_previous, "to_rest": to_rest},
        pd.RangeIndex(1, len(parts) + 1),
    )
    return Coherence(overall, tuple(unknown_words(placed)), reason, table)


def _row_cosines(units: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.clip((units * unit_rows(others)).sum(axis=1), -1, 1)
