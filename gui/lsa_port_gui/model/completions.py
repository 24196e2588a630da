"""Completes the start of a word from the vocabulary."""

import numpy as np
import pandas as pd

import lsa_port as lp


class Completions:
    def __init__(self, terms: pd.Index | None = None, counts: lp.TextMatrix | None = None) -> None:
        if terms is not None and counts is not None:
            frequency = counts.sum(axis=1).reindex(terms).to_numpy()
            terms = terms[np.argsort(-frequency, kind="stable")]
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
