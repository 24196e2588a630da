"""Scores documents by meaning and words together. docs/methods.md has the method."""

from dataclasses import dataclass

import numpy as np

from lsa_port.linalg import top_n
from lsa_port.linalg.norms import ACCURACY, unit_vector
from lsa_port.linalg.ranking import Directions
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.matrix.word_index import WordIndex

_SHARE_OF_MEANING = 0.3
_FEEDBACK_DOCUMENTS = 10
_FEEDBACK_TERMS = 30
_CANDIDATES = 300
_NEIGHBORS = 10
_LIFT = 0.75


@dataclass(frozen=True)
class Hybrid:
    """The same documents in a space, in an index, and as ``weighted`` columns."""

    directions: Directions
    index: WordIndex
    weighted: TextMatrix

    def scores(
        self,
        rows: np.ndarray,
        counts: np.ndarray,
        direction: np.ndarray,
        cosines: np.ndarray,
        relevant: np.ndarray,
        allowed: np.ndarray,
    ) -> np.ndarray:
        """At most 1 for each document, and -inf where neither meaning nor words give a score.

        The query has ``counts`` of the terms in ``rows``, and a ``direction`` in the space, which
        gives the ``cosines``. It learns from the ``relevant`` documents, or without any from its
        best ``allowed`` hits.
        """
        words = _scale_by_best(self.index.bm25(rows, counts * self.index.burstiness(rows)))
        if len(relevant):
            examples, trust = relevant, np.ones(len(relevant))
        else:
            first = _mix(words, cosines)
            examples = top_n(np.where(allowed & (first > 0), first, -np.inf), _FEEDBACK_DOCUMENTS)
            trust = first[examples] / np.arange(1, len(examples) + 1)
        profile = self.weighted[:, examples].cells @ trust
        added = np.flatnonzero(profile > 0)
        added = added[top_n(profile[added], _FEEDBACK_TERMS)]
        words = _scale_by_best(words + _scale_by_best(self.index.bm25(added, profile[added])))
        direction = unit_vector(direction) + unit_vector(trust @ self.directions.unit(examples))
        second = _mix(words, self.directions.cosines(direction))
        return self._lift_by_neighbors(np.where(allowed, second, -np.inf))

    def _lift_by_neighbors(self, scores: np.ndarray) -> np.ndarray:
        """Raise each good hit towards its nearest among the others, if they score higher.

        None is lowered, so the one document that holds a rare word stays ahead of those near it.
        """
        candidates = top_n(scores, _CANDIDATES)
        own, places = scores[candidates], self.directions.unit(candidates)
        closeness = (places @ places.T).clip(min=0)
        np.fill_diagonal(closeness, 0)
        if len(candidates) > _NEIGHBORS:
            # The weights fall to 0 at the first that is left out, so a tie there decides nothing.
            closeness -= np.sort(closeness, axis=1)[:, [-_NEIGHBORS - 1]]
        closeness[closeness < ACCURACY] = 0
        lead = (closeness * (own - own[:, None])).sum(axis=1)
        scores[candidates] += _LIFT * lead.clip(min=0) / closeness.sum(axis=1).clip(min=ACCURACY)
        return scores


def _mix(words: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    meaning = np.where(np.isinf(cosines) & (words > 0), 0, np.minimum(cosines, 1))
    return _SHARE_OF_MEANING * meaning + (1 - _SHARE_OF_MEANING) * words


def _scale_by_best(scores: np.ndarray) -> np.ndarray:
    return scores / (scores.max(initial=0) or 1.0)
