"""What each theme is about: its members, its telling terms and its name."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.io.store.themes import Partition
from lsa_port.linalg import top_n
from lsa_port.matrix import TextMatrix
from lsa_port.space import LSASpace
from lsa_port.study.documents.tables import hidden_rows
from lsa_port.study.themes.methods import Method
from lsa_port.study.themes.naming import TERMS_FOR_NAME, free_name, with_phrases
from lsa_port.text import Corpus

OTHER = "other"
_TEXTS_FOR_PHRASES = 300
_LETTERS_FOR_PHRASES = 2000


class Description:
    """What follows from one partition. ``source`` is the counts, or a space that came alone."""

    def __init__(
        self,
        partition: Partition,
        method: Method,
        source: TextMatrix | LSASpace,
        corpus: Corpus | None,
    ) -> None:
        self.partition, self.method, self._source, self._corpus = partition, method, source, corpus

    @cached_property
    def fit(self) -> np.ndarray:
        return self.method.fit_of(self.partition.parts, len(self.partition.theme_of))

    @cached_property
    def is_hidden(self) -> np.ndarray:
        return hidden_rows(self._corpus, len(self.partition.docs))

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The positions of each theme's documents, best fit first; and last those of "other"."""
        count = len(self.partition.names)
        themes = self.partition.themes % (count + 1)
        order = np.lexsort((-self.fit, themes))
        return np.split(order, np.cumsum(np.bincount(themes, minlength=count + 1))[:-1])

    @cached_property
    def stability(self) -> np.ndarray:
        """A merged theme has the mean of its parts, by their size."""
        parts, theme_of = self.partition.parts, self.partition.theme_of
        sizes = np.bincount(parts[parts >= 0], minlength=len(theme_of))
        return np.bincount(theme_of, sizes * self.partition.stability) / np.bincount(
            theme_of, sizes
        )

    @cached_property
    def names(self) -> list[str]:
        """Those of the themes, without "other". No two are alike."""
        taken = {OTHER, *(name.casefold() for name in self.partition.names if name)}
        names = []
        for theme, name in enumerate(self.partition.names):
            if name is None:
                name = free_name(self._entries(theme), taken)
                taken.add(name.casefold())
            names.append(name)
        return names

    def terms(self, theme: int, top: int | None) -> pd.DataFrame:
        """By term, best first: the shares of documents ``inside`` and ``outside`` that hold it."""
        members, source = self._shaping(theme), self._source
        rest = max(self.method.is_fitted.sum() - len(members), 1)
        if isinstance(source, LSASpace):
            rows = self.method.rows
            own, whole = rows[members].sum(axis=0), self.method.is_fitted @ rows
            score = source.tk.to_numpy() @ (own / len(members) - (whole - own) / rest)
            inside = outside = np.full(len(score), np.nan)
        else:
            within = self._presence[members].sum(axis=0)
            inside, outside = within / len(members), (self._doc_freq - within) / rest
            # A term's part in the divergence from the rest; half a document stands in for none.
            score = inside * np.log(np.maximum(inside, 1e-300) / (outside + 0.5 / (rest + 1)))
            # One such as "not", which is mostly used in other themes, tells less of this one.
            score *= np.cbrt(within / np.maximum(self._doc_freq, 1))
            score = score if score.max() > 0 else inside
            if self.is_hidden[members].any():
                score = score * (self._presence[self._visible(members)].sum(axis=0) > 0)
        best = top_n(score, top)
        best = best[score[best] > 0]
        columns = {"inside": inside[best], "outside": outside[best]}
        return pd.DataFrame(columns, source.terms[best].rename("term"))

    def _shaping(self, theme: int) -> np.ndarray:
        """The members that were not folded in, since folding in is to change nothing."""
        members = self.members[theme]
        is_fitted = self.method.is_fitted[members]
        return members[is_fitted] if is_fitted.any() else members

    def _visible(self, members: np.ndarray) -> np.ndarray:
        """Rows that a workbook hid count in a theme, but lend it no word."""
        return members[~self.is_hidden[members]]

    @cached_property
    def _presence(self) -> sparse.csr_array:
        assert isinstance(self._source, TextMatrix)
        return sparse.csr_array(self._source.cells.T != 0).astype(np.int32)

    @cached_property
    def _doc_freq(self) -> np.ndarray:
        return self.method.is_fitted.astype(np.int32) @ self._presence

    def _entries(self, theme: int) -> list[str]:
        """What a name is made of, best first."""
        members = self._shaping(theme)
        if not len(visible := self._visible(members)):
            return ["hidden rows"]
        key = "entries", np.sort(members).tobytes()
        if key not in self.method.results:
            terms = self.terms(theme, TERMS_FOR_NAME).index
            self.method.results[key] = self._with_phrases(terms, visible)
        return self.method.results[key]

    def _with_phrases(self, terms: pd.Index, members: np.ndarray) -> list[str]:
        source, corpus = self._source, self._corpus
        if corpus is None or isinstance(source, LSASpace) or source.recipe.tokenizer is None:
            return list(map(str, terms))
        sample = members[:: -(-len(members) // _TEXTS_FOR_PHRASES)]
        texts = [corpus.texts[at][:_LETTERS_FOR_PHRASES] for at in sample]
        held = self._presence[sample][:, source.terms.get_indexer(terms)].sum(axis=0)
        return with_phrases(pd.Series(held, terms), texts, source.recipe.tokenizer)
