"""Completes a term from its first letters."""

import numpy as np
import pandas as pd


class Vocabulary:
    def __init__(self, terms: pd.Index | None = None, doc_freq: pd.Series | None = None) -> None:
        if doc_freq is not None:
            terms = doc_freq.index[np.argsort(-doc_freq.to_numpy(), kind="stable")]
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
