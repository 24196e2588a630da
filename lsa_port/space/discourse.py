"""The sentences of a text: how well they hang together, and which of them sum it up."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_count
from lsa_port.core.errors import LsaError, list_items
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress
from lsa_port.linalg import top_n, truncated_svd, unit_rows
from lsa_port.matrix.building import count_corpus
from lsa_port.matrix.cells import with_data
from lsa_port.matrix.conforming import result_index
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.text_matrix import Texts
from lsa_port.space.comparing import place, unknown_words
from lsa_port.space.dimensions import rank_of
from lsa_port.space.lsa_space import SpaceLike, as_space
from lsa_port.text import StudyTokenizer, Tokenizer, detect_language, languages, stopwords
from lsa_port.text.corpus import Corpus, as_corpus
from lsa_port.text.passages import sentences
from lsa_port.text.tokenizer import check_tokenizer

_TERMS_SHOWN = 3
# Loadings that differ only by rounding are ties.
_DIGITS = 9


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
        unknown = f"Not in the vocabulary: {list_items(self.unknown)}." if self.unknown else None
        return html_view(f"Coherence{overall}", self.reason, self._table, unknown)


def coherence(
    space: SpaceLike, text: Texts, *, summed: bool = False, progress: Progress | None = None
) -> Coherence:
    """How near each sentence of a text is to the one before.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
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
    space = as_space(space)
    if isinstance(text, str):
        text = sentences(space.encoder.tokenizer.readable(text))
    parts = as_corpus(text, space.recipe.text_columns).texts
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


def summarize(
    texts: Texts,
    n: int = 3,
    *,
    tokenizer: Tokenizer | None = None,
    whole: bool = False,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """The sentences that best stand for the main subjects of a text, or of many.

    This is Gong and Liu's method. It decomposes the terms × sentences matrix, whose cells are 1
    where a term occurs, and takes the sentence that lies furthest out on each leading dimension.
    No sentence is taken with the same terms as an earlier one.

    Parameters
    ----------
    texts
        A text, a list of texts or a `Corpus`.
    n
        How many sentences to take. There are fewer if the texts have fewer dimensions.
    tokenizer
        How a sentence becomes terms, such as ``study.space.recipe.tokenizer``. By default, a
        `StudyTokenizer` with the stems and stop words of the language that is detected.
    whole
        Take whole texts, such as tweets or answers, and do not cut them into sentences.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    pandas.DataFrame
        A row for each dimension, from 0: the ``sentence``, its ``document`` and its ``position``
        there from 1, the ``terms`` that tie it to the dimension, and the dimension's ``share`` of
        the matrix's sum of squares.

    Examples
    --------
    >>> text = "The ship sailed. The ship sailed the ocean. Trees grow. It is an ocean."
    >>> lp.summarize(text, 2)["sentence"].tolist()
    ['The ship sailed the ocean.', 'Trees grow.']
    """
    n, progress = check_count("n", n), check_progress(progress)
    corpus = as_corpus(texts)
    tokenizer = _default_tokenizer(corpus) if tokenizer is None else check_tokenizer(tokenizer)
    is_cut = not whole and corpus.tokens is None
    parts, places = _sentences_of(corpus, tokenizer, is_cut, progress)
    counts = count_corpus(Corpus(parts), tokenizer, progress) if parts else None
    if counts is None or not counts.sum():
        raise LsaError("There is nothing to summarize: no word is left once stop words are out.")
    cells = sparse.csc_array(counts.cells)
    cells = with_data(cells, np.ones(cells.nnz))
    svd = truncated_svd(cells, min(n, *cells.shape), progress=progress)
    documents = result_index(texts, name_index(corpus.names))
    taken: set[bytes] = set()
    rows = []
    for dimension in range(rank_of(svd.s)):
        loadings = svd.v[:, dimension]
        at, terms = _furthest_new(cells, loadings, taken)
        ties = (svd.u[terms, dimension] * np.sign(loadings[at])).round(_DIGITS)
        strongest = top_n(np.where(ties > 0, ties, -np.inf), _TERMS_SHOWN)
        document, position = places[at]
        sentence = parts[at] if corpus.tokens is None else " ".join(corpus.tokens[at])
        shown, share = ", ".join(counts.terms[terms[strongest]]), svd.s[dimension] ** 2 / cells.nnz
        rows.append((sentence, documents[document], position, shown, share))
    columns = ["sentence", "document", "position", "terms", "share"]
    return pd.DataFrame(rows, pd.RangeIndex(len(rows), name="dimension"), columns)


def _row_cosines(units: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.clip((units * unit_rows(others)).sum(axis=1), -1, 1)


def _default_tokenizer(corpus: Corpus) -> Tokenizer:
    language, known = detect_language(corpus), languages()
    stop_list = stopwords(language) if language in known["stopwords"] else ()
    return StudyTokenizer(language, language in known["stemming"], stopwords=stop_list)


def _sentences_of(
    corpus: Corpus, tokenizer: Tokenizer, is_cut: bool, progress: Progress
) -> tuple[list[str], list[tuple[int, int]]]:
    """The sentences, and for each the number of its text from 0 and its own there from 1."""
    parts: list[str] = []
    places: list[tuple[int, int]] = []
    for at, text in enumerate(corpus.texts):
        if at % 256 == 0:
            progress("Finding sentences", at / len(corpus))
        found = sentences(tokenizer.readable(text)) if is_cut else [text]
        parts += found
        places += [(at, position) for position in range(1, len(found) + 1)]
    return parts, places


def _furthest_new(
    cells: sparse.csc_array, loadings: np.ndarray, taken: set[bytes]
) -> tuple[int, np.ndarray]:
    """The column furthest out whose terms are not yet ``taken``, and those terms.

    There is one, since a matrix has as many different columns as dimensions.
    """
    reach = np.where(np.diff(cells.indptr) > 0, np.abs(loadings).round(_DIGITS), -np.inf)
    for at in top_n(reach, None):
        terms = cells.indices[cells.indptr[at] : cells.indptr[at + 1]]
        if terms.tobytes() not in taken:
            break
    taken.add(terms.tobytes())
    return int(at), terms
