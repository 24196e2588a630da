"""Compares words and texts that need not be in a space, by their places in it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, listed, warn
from lsa_port.linalg import unit_rows
from lsa_port.matrix.labels import is_named, name_index
from lsa_port.matrix.text_matrix import Texts
from lsa_port.memory import require_floats
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.ranking import OUTSIDE, term_or_text
from lsa_port.text.corpus import Corpus, as_corpus
from lsa_port.text.names import made_unique
from lsa_port.text.sentences import sentences
from lsa_port.text.snippets import one_line

_NAME_LENGTH = 40


class _Placed(NamedTuple):
    """Texts as the directions and lengths of ``Uᵀq``. ``reasons`` say why a row is 0, if it is."""

    names: pd.Index
    own_index: pd.Index | None
    rows: np.ndarray
    lengths: np.ndarray
    is_word: np.ndarray
    unknown: list[tuple[str, ...]]
    reasons: list[str | None]

    @property
    def axis(self) -> pd.Index:
        """The index of results: that of a Series, or else the names that messages use too."""
        return self.names if self.own_index is None else self.own_index

    @property
    def is_placed(self) -> np.ndarray:
        return np.any(self.rows, axis=1)


def similarity(
    space: LSASpace,
    a: Texts,
    b: Texts | None = None,
    *,
    paired: bool = False,
    as_texts: bool = False,
    progress: Progress = silent,
) -> Any:
    """The cosine between words or texts, weighted as the documents of the space were.

    Whatever has one known term is a word, and is scaled as in `LSASpace.neighbors`. What has no
    known word gives NaN and a warning.

    Parameters
    ----------
    space
        A fitted space.
    a
        A word, a text or a list of them. A `Corpus`, a dict or a Series gives its own names.
    b
        What to compare ``a`` with, in the same forms. Without it, a list is compared with itself.
    paired
        Compare only the first with the first, the second with the second, and so on.
    as_texts
        Treat a single word as a short text.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    float or pandas.Series or pandas.DataFrame
        A number for two texts, a Series for one against a list or for pairs, and a DataFrame for
        two lists. ``attrs`` are as in `LSASpace.search`; a number has none, so it warns of any
        unknown word.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> round(lp.similarity(space, "ship", "boat"), 2)
    0.81
    >>> lp.similarity(space, ["ship", "ocean", "wood tree"]).shape
    (3, 3)
    """
    if b is None and (isinstance(a, str) or paired):
        raise LsaError("Give a second word, text or list to compare with.")
    left = _placed(space, a, progress, as_texts)
    right = left if b is None else _placed(space, b, progress, as_texts)
    cosines = (_pair_cosines if paired else _all_cosines)(space, left, right)
    notes = _notes(left, right)
    if isinstance(a, str) and isinstance(b, str):
        if notes["unknown"] and not notes["reason"]:
            warn(f"Not in the vocabulary, and left out: {listed(notes['unknown'])}.")
        return float(cosines.item())
    if paired:
        result = pd.Series(cosines, _index_of_pairs(left, right))
        result.name = "cosine"
    elif isinstance(a, str) or isinstance(b, str):
        result = pd.Series(cosines.ravel(), (right if isinstance(a, str) else left).axis)
        result.name = "cosine"
    else:
        result = pd.DataFrame(cosines, left.axis, right.axis, copy=False)
    result.attrs = notes
    return result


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


def coherence(space: LSASpace, text: Texts, *, progress: Progress = silent) -> Coherence:
    """How near each sentence of a text is to the one before.

    Parameters
    ----------
    space
        A fitted space.
    text
        One text, which is cut into sentences, or a list of your own sentences or paragraphs.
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
    _require_space(space)
    if isinstance(text, str):
        text = sentences(space.encoder.tokenizer.readable(text))
    parts = as_corpus(text).texts
    if not parts:
        raise LsaError("The text has no words.")
    placed = _placed(space, parts, progress, as_texts=True)
    at = np.flatnonzero(placed.is_placed)
    units = unit_rows(placed.rows[at])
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
    return Coherence(overall, tuple(_unknown(placed)), reason, table)


def score_essays(
    space: LSASpace, essays: Texts, answers: Texts, *, progress: Progress = silent
) -> pd.DataFrame:
    """Score essays by their cosines with model answers.

    A cosine tells the subject, and not how much is said of it; ``length`` does. An essay without a
    known word scores 0, with a warning.

    Parameters
    ----------
    space
        A fitted space.
    essays
        One text or a list of them. A `Corpus`, a dict or a Series gives its own names.
    answers
        The model answers, in the same forms.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    pandas.DataFrame
        A row for each essay. ``score`` is its mean cosine with the answers, and ``length`` that of
        its vector in the space, where the answers average 1. ``closest`` is the nearest answer,
        ``best`` the cosine with it, and ``unknown`` the essay's unknown words. ``attrs`` are as in
        `LSASpace.search`.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> scores = lp.score_essays(space, {"Ann": "boat ocean", "Ben": "tree"}, ["ship ocean"])
    >>> scores["score"].idxmax()
    'Ann'
    """
    models = _placed(space, answers, progress, as_texts=True)
    for name, reason in zip(models.names, models.reasons, strict=True):
        if reason:
            raise LsaError(f"The model answer {name!r} has no place in the space. {reason}")
    placed = _placed(space, essays, progress, as_texts=True)
    cosines = np.nan_to_num(_all_cosines(space, placed, models))
    columns = {
        "score": cosines.mean(axis=1),
        "length": placed.lengths / models.lengths.mean(),
        "best": cosines.max(axis=1),
        "closest": np.where(placed.is_placed, models.names[cosines.argmax(axis=1)], ""),
        "unknown": [", ".join(words) for words in placed.unknown],
    }
    scores = pd.DataFrame(columns, placed.axis)
    scores.attrs = _notes(placed, models)
    return scores


def _require_space(space: Any) -> None:
    if not isinstance(space, LSASpace):
        raise LsaError(f"The space goes first, then the texts; not a {type(space).__name__}.")


def _placed(space: LSASpace, texts: Texts, progress: Progress, as_texts: bool) -> _Placed:
    _require_space(space)
    own_index = texts.index if isinstance(texts, pd.Series) else None
    if isinstance(texts, pd.Series) and is_named(texts.index):
        texts = Corpus(texts, made_unique(texts.index.tolist()))
    corpus = as_corpus(texts)
    if not len(corpus):
        raise LsaError("The list is empty, so there is nothing to compare.")
    has_names = isinstance(texts, Corpus | Mapping)
    names = corpus.names if has_names else made_unique([_opening(text) for text in corpus.texts])
    rows, is_word = np.empty((len(corpus), space.k)), np.zeros(len(corpus), bool)
    lengths, unknown, reasons = np.empty(len(corpus)), [], []
    for at, text in enumerate(corpus.texts):
        if at % 64 == 0:
            progress("Reading texts", at / len(corpus))
        query = space.read_query(text) if as_texts else term_or_text(text, space.encoder)
        rows[at] = space.direction_of(query)
        # A direction is that of the weights over the largest of them.
        lengths[at] = np.linalg.norm(rows[at]) * np.abs(query.weights).max(initial=0)
        is_word[at] = len(query.rows) == 1 and not as_texts
        unknown.append(query.unknown)
        reasons.append(None if rows[at].any() else query.reason or OUTSIDE)
    return _Placed(name_index(names), own_index, rows, lengths, is_word, unknown, reasons)


def _index_of_pairs(left: _Placed, right: _Placed) -> pd.Index:
    """The index of a Series, or of two that agree. Otherwise each pair is named by both sides."""
    own = [side.own_index for side in (left, right) if side.own_index is not None]
    if own and own[0].equals(own[-1]):
        return own[0]
    return pd.MultiIndex.from_arrays([side.axis.to_flat_index() for side in (left, right)])


def _opening(text: str) -> str:
    line = one_line(text) or "(empty)"
    return line if len(line) <= _NAME_LENGTH else line[: _NAME_LENGTH - 1].rstrip() + "…"


def _scaled(space: LSASpace, placed: _Placed, against_words: bool) -> np.ndarray:
    """Unit rows. Words meet as ``UΣ``, texts as ``Uᵀq``, and the two as ``UΣ^½``, ``Σ^-½ Uᵀq``."""
    scale = np.where(space.scale > 0, space.scale, 1)
    word_power, text_power = (1, -0.5) if against_words else (0.5, 0)
    factors = np.where(placed.is_word[:, None], scale**word_power, scale**text_power)
    units = unit_rows(placed.rows * factors)
    units[~placed.is_placed] = np.nan
    return units


def _all_cosines(space: LSASpace, left: _Placed, right: _Placed) -> np.ndarray:
    height, width = len(left.names), len(right.names)
    require_floats(
        2 * height * width,
        f"The table of {height:,} × {width:,} cosines",
        "Compare fewer at a time, or pass paired=True.",
    )
    cosines = np.empty((height, width))
    for left_words in set(left.is_word.tolist()):
        for right_words in set(right.is_word.tolist()):
            rows, columns = left.is_word == left_words, right.is_word == right_words
            products = (
                _scaled(space, left, right_words)[rows]
                @ _scaled(space, right, left_words)[columns].T
            )
            cosines[np.ix_(rows, columns)] = products
    return np.clip(cosines, -1, 1, out=cosines)


def _pair_cosines(space: LSASpace, left: _Placed, right: _Placed) -> np.ndarray:
    if len(left.names) != len(right.names):
        raise LsaError(
            f"Paired lists have the same length, but these have {len(left.names):,} and "
            f"{len(right.names):,} entries."
        )
    a, b = (
        np.where(other.is_word[:, None], _scaled(space, own, True), _scaled(space, own, False))
        for own, other in ((left, right), (right, left))
    )
    return np.clip((a * b).sum(axis=1), -1, 1)


def _row_cosines(units: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.clip((units * unit_rows(others)).sum(axis=1), -1, 1)


def _unknown(*sides: _Placed) -> Iterable[str]:
    return dict.fromkeys(word for side in sides for words in side.unknown for word in words)


def _notes(*sides: _Placed) -> dict[str, Any]:
    """The ``attrs`` of a result, after warning of the texts that have no place."""
    lost = {
        name: reason
        for side in sides
        for name, reason in zip(side.names, side.reasons, strict=True)
        if reason
    }
    reason = None
    if lost:
        first = next(iter(lost.values())).replace("The query has", "It has")
        which = "" if len(lost) == 1 else "As for the first: "
        warn(reason := f"No place in the space for {listed(lost)}. {which}{first}")
    return {"unknown": list(_unknown(*sides)), "reason": reason}
