"""What the app knows of the space's terms beyond the space: how common they are."""

import numpy as np
import pandas as pd

import lsa_port as lp

# In a large corpus, a word seen in a few documents is nearest to everything in them.
_DOCUMENTS_PER_USE = 1000
_MOST_USES_ASKED = 10


class Vocabulary:
    """``common`` marks the terms in ``least_docs`` or more documents, which are worth listing."""

    def __init__(self, terms: pd.Index | None = None, counts: lp.TextMatrix | None = None) -> None:
        self.least_docs = 1
        self.common: np.ndarray | slice = slice(None)
        if terms is not None and counts is not None:
            holders = (counts > 0).sum(axis=1).reindex(terms, fill_value=0).to_numpy()
            terms = terms[np.argsort(-holders, kind="stable")]
            least = min(len(counts.docs) // _DOCUMENTS_PER_USE + 1, _MOST_USES_ASKED)
            if least > 1 and np.median(holders) < least <= holders.max():
                self.least_docs, self.common = least, holders >= least
        # One string is searched far faster than a list of them.
        self._lines = "\n".join(["", *([] if terms is None else terms.tolist()), ""]).lower()

    def starting_with(self, start: str, most: int = 8) -> list[str]:
        """The commonest terms that start so."""
        found: list[str] = []
        end = 0
        while len(found) < most and (at := self._lines.find("\n" + start.lower(), end, -1)) >= 0:
            end = self._lines.index("\n", at + 1)
            found.append(self._lines[at + 1 : end])
        return found
