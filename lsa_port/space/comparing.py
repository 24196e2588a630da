"""Compares words, texts and vectors by their places in a space, as R's LSAfun does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, overload

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice
from lsa_port.core.errors import LsaError, Setting, list_items, unknown_name, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress
from lsa_port.linalg import unit_rows
from lsa_port.matrix.encoder import Query
from lsa_port.matrix.labels import is_named, name_index
from lsa_port.matrix.text_matrix import Texts
from lsa_port.space.geometry import (
    OUTSIDE,
    ZERO,
    Expression,
    check_vector,
    is_vector,
    parse_term_or_query,
)
from lsa_port.space.lsa_space import LSASpace, SpaceLike, as_space
from lsa_port.table.frames import as_pandas, holds_texts, texts_of_table
from lsa_port.table.rows import match_rows
from lsa_port.text.corpus import Corpus, as_corpus, check_names, make_unique
from lsa_port.text.passages import one_line

Comparison: TypeAlias = float | pd.Series | pd.DataFrame
"""A number for two texts, a Series for one against many or for pairs, and else a table."""

_NAME_LENGTH = 40

METRICS = ("euclidean", "cityblock")

_FEWEST_PAIRS = 3
# Cosines that differ only by rounding are ties.
_DIGITS = 12


@overload
def similarity(
    space: SpaceLike,
    a: str,
    b: str,
    *,
    paired: bool = ...,
    as_texts: bool = ...,
    summed: bool = ...,
    progress: Progress | None = ...,
) -> float: ...
@overload
def similarity(
    space: SpaceLike,
    a: Any,
    b: Any = ...,
    *,
    paired: bool = ...,
    as_texts: bool = ...,
    summed: bool = ...,
    progress: Progress | None = ...,
) -> Comparison: ...
def similarity(
    space: SpaceLike,
    a: Any,
    b: Any = None,
    *,
    paired: bool = False,
    as_texts: bool = False,
    summed: bool = False,
    progress: Progress | None = None,
) -> Comparison:
    """The cosine between words or texts, weighted as the documents of the space were.

    Whatever has one known term is a word, and is scaled as in `LSASpace.neighbors`. What has no
    known word gives NaN and a warning.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    a
        A word, a text, an `LSASpace.vector`, which counts as a word, or a list of them. A `Corpus`,
        a dict, a Series or a table with a vector in each row gives its own names.
    b
        What to compare ``a`` with, in the same forms. Without it, a list is compared with itself.
    paired
        Compare only the first with the first, the second with the second, and so on. Two Series
        with the same rows are paired by their index.
    as_texts
        Treat a single word as a short text.
    summed
        Take a text for the sum of its words' vectors, as LSAfun does, and do not fold it in.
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
    space = as_space(space)
    left, right = _place_both(space, a, b, paired, progress, as_texts, summed)
    cosines = _pair_cosines(space, left, right) if paired else _all_cosines(space, left, right)
    return _label_result(cosines, "cosine", left, right, _is_single(a), _is_single(b))


def distance(
    space: SpaceLike,
    a: Any,
    b: Any = None,
    metric: str = "euclidean",
    *,
    paired: bool = False,
    progress: Progress | None = None,
) -> Comparison:
    """The distance between the vectors of words or texts, as `LSASpace.vector` gives them.

    Unlike a cosine, it depends on their lengths, which grow with a word's frequency and with the
    number of words. What has no place in the space gives NaN and a warning.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    a
        A word, a text, a vector or a list of them, as for `similarity`.
    b
        What to compare ``a`` with. Without it, a list is compared with itself.
    metric
        ``"euclidean"``, or ``"cityblock"`` for the sum of the absolute differences.
    paired
        Compare only the first with the first, the second with the second, and so on.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    float or pandas.Series or pandas.DataFrame
        As for `similarity`.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> round(lp.distance(space, "ship", "boat", "cityblock"), 2)
    0.73
    """
    from scipy.spatial.distance import cdist

    space = as_space(space)
    check_choice("metric", metric, METRICS)
    sides = _place_both(space, a, b, paired, progress, as_texts=False, summed=True)
    # A vector of zeros has no direction, but it has a place.
    left, right = (
        side._replace(reasons=[None if why == ZERO else why for why in side.reasons])
        for side in sides
    )
    u, v = (_relative_vectors(space, side) for side in (left, right))
    if paired:
        distances = np.linalg.norm(u - v, 2 if metric == "euclidean" else 1, axis=1)
    else:
        _require_room(left, right, "distances")
        distances = cdist(u, v, metric)
    distances *= space.sk.max()
    return _label_result(distances, "distance", left, right, _is_single(a), _is_single(b))


def multiple_choice(
    space: SpaceLike, question: Expression, choices: Any, *, summed: bool = False
) -> pd.Series:
    """Rank the answers to a question by their cosine with it, as in a test of synonyms.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    question
        A word, a text or a vector.
    choices
        A list of the same. A dict or a Series gives its own names.
    summed
        Take a text for the sum of its words' vectors, as LSAfun does, and do not fold it in.

    Returns
    -------
    pandas.Series
        The cosines by choice, with the answer first. A choice that has no place in the space comes
        last, with NaN and a warning.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> lp.multiple_choice(space, "boat", ["tree", "ship", "wood"]).index[0]
    'ship'
    """
    space = as_space(space)
    if not _is_single(question) or _is_single(choices):
        raise LsaError("Give one question, and then a list of choices.")
    asked = place(space, question, None, summed=summed)
    if asked.reasons[0]:
        raise LsaError(f"The question has no place in the space. {asked.reasons[0]}")
    offered = place(space, choices, None, summed=summed, name_length=None)
    if not offered.is_placed.any():
        raise LsaError(f"No choice has a place in the space. {offered.reasons[0]}")
    cosines = pd.Series(_all_cosines(space, asked, offered)[0], offered.axis, name="cosine")
    cosines.attrs = report_unplaced(asked, offered)
    return cosines.sort_values(ascending=False, kind="stable")


def score_essays(
    space: SpaceLike, essays: Texts, answers: Texts, *, progress: Progress | None = None
) -> pd.DataFrame:
    """Score essays by their cosines with model answers.

    A cosine tells the subject, and not how much is said of it; ``length`` does. An essay without a
    known word scores 0, with a warning.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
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
    space = as_space(space)
    models = place(space, answers, progress, as_texts=True)
    for name, reason in zip(models.names, models.reasons, strict=True):
        if reason:
            raise LsaError(f"The model answer {name!r} has no place in the space. {reason}")
    placed = place(space, essays, progress, as_texts=True)
    cosines = np.nan_to_num(_all_cosines(space, placed, models))
    columns = {
        "score": cosines.mean(axis=1),
        "length": placed.lengths / models.lengths.mean(),
        "best": cosines.max(axis=1),
        "closest": np.where(placed.is_placed, models.names[cosines.argmax(axis=1)], ""),
        "unknown": [", ".join(words) for words in placed.unknown],
    }
    scores = pd.DataFrame(columns, placed.axis)
    scores.attrs = report_unplaced(placed, models)
    return scores


@dataclass(frozen=True, eq=False)
class Agreement:
    """What `score_ratings` returns.

    Parameters
    ----------
    spearman, pearson
        The correlations of the cosines with the ratings, over the pairs that were scored.
    coverage
        The share of the rated pairs that were scored: those whose sides both have a place in the
        space. Correlations compare only at a like coverage.
    scored, rated
        The two numbers of pairs.
    unknown
        The words that the space lacks.
    _table
        What `pairs` gives a copy of.
    """

    spearman: float
    pearson: float
    coverage: float
    scored: int
    rated: int
    unknown: tuple[str, ...] = field(repr=False)
    _table: pd.DataFrame = field(repr=False)

    @property
    def pairs(self) -> pd.DataFrame:
        """For each row of the ratings: ``first``, ``second``, ``rating`` and ``cosine`` or NaN."""
        return self._table.copy()

    def _repr_html_(self) -> str:
        return html_view(
            f"Agreement with ratings: Spearman {self.spearman:.3f}, Pearson {self.pearson:.3f}",
            f"{self.scored:,} of {self.rated:,} rated pairs were scored ({self.coverage:.0%}).",
            f"Not in the vocabulary: {list_items(self.unknown)}." if self.unknown else None,
            self._table,
        )


def score_ratings(
    space: SpaceLike,
    ratings: pd.DataFrame | Iterable[tuple[str, str, float]],
    columns: Sequence[Any] | None = None,
    *,
    summed: bool = False,
    progress: Progress | None = None,
) -> Agreement:
    """How well the cosines of a space agree with people's ratings, such as those of WordSim353.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    ratings
        A table, as from `read_table`, or a list of rows: two words or texts, and their rating.
        A row without a rating is not counted.
    columns
        The names of those three columns, if the table has more or has them in another order.
    summed
        Take a text for the sum of its words' vectors, as in `similarity`.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    Agreement
        The correlations, the coverage and the cosine of each pair.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> rows = [("ship", "boat", 9), ("boat", "wood", 4), ("boat", "tree", 2), ("ship", "cat", 1)]
    >>> agreement = lp.score_ratings(space, rows)
    >>> round(agreement.spearman, 2), agreement.coverage
    (1.0, 0.75)
    """
    space, table = as_space(space), _rated_pairs(ratings, columns)
    # A column of numbers would be taken for one vector.
    texts = (table[side].astype(object) for side in ("first", "second"))
    left, right = (place(space, side, progress, summed=summed) for side in texts)
    table["cosine"] = _pair_cosines(space, left, right)
    unknown = tuple(unknown_words(left, right))
    known = table[["rating", "cosine"]].dropna().round({"cosine": _DIGITS})
    rated = int(table["rating"].count())
    if len(known) < _FEWEST_PAIRS:
        lacking = f" It lacks {list_items(unknown)}." if unknown else ""
        raise LsaError(
            f"A correlation needs {_FEWEST_PAIRS} pairs, and the space can score {len(known)} of "
            f"the {rated:,} that are rated.{lacking}"
        )
    for name, values in known.items():
        if values.nunique() == 1:
            raise LsaError(f"Every pair has the same {name}, so there is no correlation.")
    spearman, pearson = (float(np.corrcoef(each.T)[0, 1]) for each in (known.rank(), known))
    return Agreement(spearman, pearson, len(known) / rated, len(known), rated, unknown, table)


class Placement(NamedTuple):
    """A word as its row of U, and a text as ``Uᵀq``: each is ``rows`` times ``sizes``.

    ``reasons`` say why a row is 0, if it is.
    """

    names: pd.Index
    own_index: pd.Index | None
    rows: np.ndarray
    sizes: np.ndarray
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

    @property
    def lengths(self) -> np.ndarray:
        return np.linalg.norm(self.rows, axis=1) * self.sizes


def place(
    space: LSASpace,
    given: Any,
    progress: Progress | None,
    as_texts: bool = False,
    summed: bool = False,
    name_length: int | None = _NAME_LENGTH,
) -> Placement:
    """Texts are folded in, or ``summed`` and then taken for words, as vectors always are."""
    if as_texts and summed:
        raise LsaError(
            Setting("summed"),
            " takes texts for words, and ",
            Setting("as_texts"),
            " words for texts. Choose one.",
        )
    progress = check_progress(progress)
    given = as_pandas(given)
    if isinstance(given, pd.DataFrame) and holds_texts(given):
        given = texts_of_table(given, space.recipe.text_columns)
    names, entries = _named_entries(given, name_length)
    rows, is_word = np.zeros((len(names), space.k)), np.ones(len(names), bool)
    sizes = np.ones(len(names))
    unknown: list[tuple[str, ...]] = []
    reasons: list[str | None] = []
    for at, entry in enumerate(entries):
        if at % 64 == 0:
            progress("Reading texts", at / len(names))
        if not isinstance(entry, str):
            rows[at] = space.geometry.vector_as_row(entry)
            sizes[at] = np.abs(check_vector(entry, space.k)).max() / space.sk.max()
            unknown.append(())
            reasons.append(None if rows[at].any() else ZERO)
            continue
        if summed:
            query = space.geometry.count_words(entry)
        else:
            query = (
                space.read_query(entry) if as_texts else parse_term_or_query(entry, space.encoder)
            )
            is_word[at] = len(query.rows) == 1 and not as_texts
        rows[at] = space.geometry.sum_rows(query) if is_word[at] else space.direction_of(query)
        sizes[at] = np.abs(query.weights).max(initial=0)
        unknown.append(query.unknown)
        reasons.append(None if rows[at].any() else query.reason or OUTSIDE)
    is_column = isinstance(given, pd.Series | pd.DataFrame) and not _has_numbers(given)
    own_index = given.index if is_column else None
    return Placement(name_index(names), own_index, rows, sizes, is_word, unknown, reasons)


def unknown_words(*sides: Placement) -> Iterable[str]:
    return dict.fromkeys(word for side in sides for words in side.unknown for word in words)


def report_unplaced(*sides: Placement) -> dict[str, Any]:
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
        reason = f"No place in the space for {list_items(lost)}. {which}{first}"
        warn(reason)
    return {"unknown": list(unknown_words(*sides)), "reason": reason}


def _is_single(given: Any) -> bool:
    return isinstance(given, str | Query) or _has_numbers(given)


def _has_numbers(given: Any) -> bool:
    # Where many texts may be given, NaN alone is what pandas makes of a column of blank answers.
    return is_vector(given) and not pd.isna(np.asarray(given)).all()


def _named_entries(given: Any, name_length: int | None) -> tuple[Sequence[str], Sequence[Any]]:
    """Texts and vectors, under their own names, or else under their first words."""
    names: Sequence[str] | None = None
    if isinstance(given, pd.DataFrame):
        names, given = make_unique(list(map(str, given.index))), list(given.to_numpy(float))
    elif _is_single(given):
        given = [given.text if isinstance(given, Query) else given]
    elif isinstance(given, Mapping):
        names, given = check_names(given, len(given), "document"), list(given.values())
    elif isinstance(given, Corpus):
        names, given = given.names, given.texts
    elif isinstance(given, pd.Series):
        names = make_unique(given.index.tolist()) if is_named(given.index) else None
        given = given.tolist()
    elif isinstance(given, Iterator | ValuesView):
        given = list(given)
    if isinstance(given, list | tuple | np.ndarray) and any(map(_has_numbers, given)):
        entries = [each if _has_numbers(each) else as_corpus([each]).texts[0] for each in given]
    else:
        entries = list(as_corpus(given).texts)
    if not entries:
        raise LsaError("The list is empty, so there is nothing to compare.")
    return names or make_unique([_name_of(entry, name_length) for entry in entries]), entries


def _name_of(entry: Any, most: int | None) -> str:
    name = entry if isinstance(entry, str) else getattr(entry, "name", None)
    line = "(vector)" if name is None else one_line(str(name)) or "(empty)"
    return line if most is None or len(line) <= most else line[: most - 1].rstrip() + "…"


def _unit_rows_against(space: LSASpace, placed: Placement, against_words: bool) -> np.ndarray:
    """Unit rows. Words meet as ``UΣ``, texts as ``Uᵀq``, and the two as ``UΣ^½``, ``Σ^-½ Uᵀq``."""
    scale = np.where(space.scale > 0, space.scale, 1)
    word_power, text_power = (1, -0.5) if against_words else (0.5, 0)
    factors = np.where(placed.is_word[:, None], scale**word_power, scale**text_power)
    units = unit_rows(placed.rows * factors)
    units[~placed.is_placed] = np.nan
    return units


def _all_cosines(space: LSASpace, left: Placement, right: Placement) -> np.ndarray:
    _require_room(left, right, "cosines")
    cosines = np.empty((len(left.names), len(right.names)))
    for left_words in set(left.is_word.tolist()):
        for right_words in set(right.is_word.tolist()):
            rows, columns = left.is_word == left_words, right.is_word == right_words
            products = (
                _unit_rows_against(space, left, right_words)[rows]
                @ _unit_rows_against(space, right, left_words)[columns].T
            )
            cosines[np.ix_(rows, columns)] = products
    return np.clip(cosines, -1, 1, out=cosines)


def _pair_cosines(space: LSASpace, left: Placement, right: Placement) -> np.ndarray:
    a, b = (
        np.where(
            other.is_word[:, None],
            _unit_rows_against(space, own, True),
            _unit_rows_against(space, own, False),
        )
        for own, other in ((left, right), (right, left))
    )
    return np.clip((a * b).sum(axis=1), -1, 1)


def _require_room(left: Placement, right: Placement, what: str) -> None:
    height, width = len(left.names), len(right.names)
    require_floats(
        2 * height * width,
        f"The table of {height:,} × {width:,} {what}",
        "Compare fewer at a time, or pass paired=True.",
    )


def _place_both(
    space: LSASpace,
    a: Any,
    b: Any,
    paired: bool,
    progress: Progress | None,
    as_texts: bool,
    summed: bool,
) -> tuple[Placement, Placement]:
    if b is None and (_is_single(a) or paired):
        raise LsaError("Give a second word, text or list to compare with.")
    if paired and _are_reordered(a, b):
        b = b.iloc[match_rows(b.index, a.index, "the second texts")]
    left = place(space, a, progress, as_texts, summed)
    right = left if b is None else place(space, b, progress, as_texts, summed)
    if paired and len(left.names) != len(right.names):
        raise LsaError(
            f"Paired lists have the same length, but these have {len(left.names):,} and "
            f"{len(right.names):,} entries."
        )
    return left, right


def _are_reordered(a: Any, b: Any) -> bool:
    """Whether two pandas objects have the same rows. Pairs of other rows are named by both."""
    if not all(isinstance(each, pd.Series | pd.DataFrame) for each in (a, b)):
        return False
    return len(a) == len(b) and bool(a.index.isin(b.index).all() and b.index.isin(a.index).all())


def _label_result(
    values: np.ndarray,
    name: str,
    left: Placement,
    right: Placement,
    one_left: bool,
    one_right: bool,
) -> Comparison:
    """A number, a Series or a table, as the two sides were given. Pairs have one dimension."""
    notes = report_unplaced(left, right)
    if one_left and one_right:
        if notes["unknown"] and not notes["reason"]:
            warn(f"Not in the vocabulary, and left out: {list_items(notes['unknown'])}.")
        return float(values.item())
    if values.ndim == 1:
        result = pd.Series(values, _index_of_pairs(left, right), name=name)
    elif one_left or one_right:
        result = pd.Series(values.ravel(), (right if one_left else left).axis, name=name)
    else:
        result = pd.DataFrame(values, left.axis, right.axis, copy=False)
    result.attrs = notes
    return result


def _relative_vectors(space: LSASpace, summed: Placement) -> np.ndarray:
    """The vectors over the largest singular value, with NaN for those that have no place."""
    sizes = np.where([reason is None for reason in summed.reasons], summed.sizes, np.nan)
    return summed.rows * sizes[:, None] * space.scale


def _index_of_pairs(left: Placement, right: Placement) -> pd.Index:
    """The index of a Series, or of two that agree. Otherwise each pair is named by both sides."""
    own = [side.own_index for side in (left, right) if side.own_index is not None]
    if own and own[0].equals(own[-1]):
        return own[0]
    return pd.MultiIndex.from_arrays([side.axis.to_flat_index() for side in (left, right)])


def _rated_pairs(ratings: Any, columns: Sequence[Any] | None) -> pd.DataFrame:
    try:
        table = pd.DataFrame(as_pandas(ratings))
    except (TypeError, ValueError) as error:
        raise LsaError(
            "The ratings are a table, or a list of (word, word, rating). Open a file with "
            "read_table(path)."
        ) from error
    if columns is not None:
        names = [columns] if isinstance(columns, str) else list(columns)
        for name in names:
            if name not in table.columns:
                raise unknown_name("column", name, map(str, table.columns))
        table = table[names]
    if table.shape[1] != 3:
        raise LsaError(
            "The ratings need three columns: two of words and one of numbers. These are "
            f"{list_items(table.columns) or 'none'}; name the three with ",
            Setting("columns"),
            ".",
        )
    given = table.iloc[:, 2]
    numbers = pd.to_numeric(given, errors="coerce").astype(np.float64)
    is_bad = ~np.isfinite(numbers) & given.notna() & (given.astype(str).str.strip() != "")
    if is_bad.any():
        raise LsaError(
            f"The column {given.name!r} holds the ratings, but {str(given[is_bad].iloc[0])!r} is "
            "not a number. Name the columns in their order with ",
            Setting("columns"),
            ".",
        )
    return table.set_axis(["first", "second", "rating"], axis=1).assign(rating=numbers.to_numpy())
