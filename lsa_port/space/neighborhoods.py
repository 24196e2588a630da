"""Words among other words: their neighbourhoods, their layouts, and the phrases that they make."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd
from scipy import linalg

from lsa_port.core.checks import check_choice, check_count, check_number
from lsa_port.core.errors import LsaError, Setting, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import html_view
from lsa_port.linalg import unit_rows
from lsa_port.linalg.norms import ACCURACY, unit_vector
from lsa_port.space.comparing import place, report_unplaced
from lsa_port.space.geometry import DIMENSION, Expression
from lsa_port.space.lsa_space import LSASpace, SpaceLike, as_space

_ALL = slice(None)
_USUAL_SIZE = 10

LAYOUT_METHODS = ("pca", "mds")

_COMPOSITION_DEFAULTS: dict[str, dict[str, float]] = {
    "add": {"a": 1, "b": 1},
    "multiply": {},
    "combine": {"a": 1, "b": 1, "c": 1},
    "convolve": {},
    "dilate": {"stretch": 2},
    "predicate": {"m": 20, "k": 3},
}


class CompositionOptions(TypedDict, total=False):
    """The numbers of `compose`."""

    a: float
    b: float
    c: float
    stretch: float
    m: int
    k: int


@dataclass(frozen=True, eq=False)
class Neighborhood:
    """What `neighborhood` returns.

    Parameters
    ----------
    density
        The mean cosine of the neighbours, or NaN if there are none.
    size
        Their number.
    _cosines
        What `neighbors` gives a copy of.
    """

    density: float
    size: int
    _cosines: pd.Series = field(repr=False)

    @property
    def neighbors(self) -> pd.Series:
        """The cosines by term, best first."""
        return self._cosines.copy()

    def _repr_html_(self) -> str:
        density = f"Density {self.density:.3f}, their mean cosine." if self.size else None
        return html_view(f"Neighbourhood of {self.size:,} terms", density, self._cosines)


def neighbors(
    space: SpaceLike, word: Expression, top: int | None = 10, *, among: Any = _ALL
) -> pd.Series:
    """The terms nearest to the vector of a word or text, as LSAfun lists them.

    A word is its own nearest neighbour. `LSASpace.neighbors` leaves it out.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    word
        A word, a text or a vector, as for `LSASpace.vector`.
    top
        How many to give, or ``None`` for all.
    among
        The terms that may be listed, as names, positions or a mask. By default, all.

    Returns
    -------
    pandas.Series
        The cosines by term, best first.

    Examples
    --------
    >>> tk = lp.lsa(lp.example("ship"), 2).tk
    >>> list(lp.neighbors(tk, "boat", 2).index)
    ['boat', 'ocean']
    """
    space = as_space(space)
    return space.neighbors(space.vector(word), top, among=among)


def analogy(
    space: SpaceLike,
    a: Expression,
    b: Expression,
    c: Expression | None = None,
    top: int | None = 10,
    *,
    with_given: bool = True,
    among: Any = _ALL,
) -> pd.Series:
    """a is to b as c is to what? It is `LSASpace.analogy`, for a table of vectors too.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    a, b, c, top, with_given, among
        As in `LSASpace.analogy`.

    Returns
    -------
    pandas.Series
        The cosines by term, best first.
    """
    return as_space(space).analogy(a, b, c, top, with_given=with_given, among=among)


def neighborhood(
    space: SpaceLike,
    word: Expression,
    top: int | None = None,
    *,
    z: float | None = None,
    among: Any = _ALL,
) -> Neighborhood:
    """The other terms nearest to a word, and their density: how close they are on average.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    word
        A word, a text or a vector, as for `LSASpace.vector`.
    top
        Take so many neighbours. It is 10 unless ``z`` is given.
    z
        Or take those whose cosine is so many standard deviations above the mean of all the other
        terms, such as 3.5.
    among
        The terms that count, as names, positions or a mask. By default, all.

    Returns
    -------
    Neighborhood
        Its ``density``, ``size`` and ``neighbors``.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> round(lp.neighborhood(space, "boat", top=2).density, 2)
    0.86
    """
    if z is None:
        count = _USUAL_SIZE if top is None else top
        cosines = _other_terms(space, word, count, among)
    elif top is not None:
        raise LsaError("Give ", Setting("top"), " or ", Setting("z"), ", not both.")
    else:
        cosines = _other_terms(space, word, None, among)
        cosines = cosines[cosines > cosines.mean() + check_number("z", z) * cosines.std()]
    return Neighborhood(float(cosines.mean()), len(cosines), cosines)


def sample_words(
    space: SpaceLike,
    word: Expression,
    low: float,
    high: float,
    n: int | None = 10,
    *,
    among: Any = _ALL,
    seed: int = 0,
) -> pd.Series:
    """Draw other terms at random from those within a band of cosines, as stimuli for a study.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    word
        A word, a text or a vector, as for `LSASpace.vector`.
    low, high
        The least and the greatest cosine with it, both included.
    n
        How many to draw, or ``None`` for all. If the band holds fewer, all come with a warning.
    among
        The terms that may be drawn, as names, positions or a mask. By default, all.
    seed
        The same seed gives the same draw.

    Returns
    -------
    pandas.Series
        The cosines by term, in the order drawn.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> lp.sample_words(space, "boat", 0, 0.5, n=1).round(2).to_dict()
    {'wood': 0.13}
    """
    if not -1 <= check_number("low", low) <= check_number("high", high) <= 1:
        raise LsaError(
            Setting("low"),
            " and ",
            Setting("high"),
            f" are cosines from -1 to 1, the lower first; not {low} and {high}.",
        )
    count = None if n is None else check_count("n", n)
    cosines = _other_terms(space, word, None, among)
    # In the order of the terms, so that rounding in tied cosines cannot change the draw.
    band = cosines[cosines.between(low, high)].sort_index()
    if count is not None and len(band) < count:
        warn(f"Only {len(band):,} of the terms have a cosine from {low:g} to {high:g}.")
    order = np.random.default_rng(check_count("seed", seed, least=0)).permutation(len(band))
    return band.iloc[order[:count]]


def word_layout(
    space: SpaceLike, words: Any, method: str = "pca", dims: int = 2, *, summed: bool = False
) -> pd.DataFrame:
    """Coordinates in a few dimensions that keep the cosines among some words or texts.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    words
        A list of words, texts or vectors, as for `similarity`. One that has no place in the space
        is left out, with a warning.
    method
        ``"pca"`` gives the principal components of their vectors at unit length. ``"mds"`` is
        classical scaling of the distances ``1 − cosine``, which draws near words closer still.
    dims
        The number of coordinates.
    summed
        Take a text for the sum of its words' vectors, as LSAfun does. Otherwise a list that
        holds a text is folded in, with its words as short texts.

    Returns
    -------
    pandas.DataFrame
        Words × dimensions. ``attrs["shares"]`` lists the share of the spread that each dimension
        shows, and ``attrs["left_out"]`` the positions of what has no place. The coordinate furthest
        out in each dimension is positive.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> lp.word_layout(space, ["ship", "boat", "tree"])[0].round(2).to_dict()
    {'ship': -0.31, 'boat': -0.72, 'tree': 1.03}
    """
    check_choice("method", method, LAYOUT_METHODS)
    dims = check_count("dims", dims)
    space = as_space(space)
    placed = place(space, words, None, summed=summed)
    notes, kept = report_unplaced(placed), placed.is_placed
    count = int(kept.sum())
    if count < 2:
        raise LsaError(f"A layout needs two words or texts with a place in the space, not {count}.")
    is_word = placed.is_word[kept, None]
    word_scale = space.scale if is_word.all() else space.geometry.stretch
    units = unit_rows(placed.rows[kept] * np.where(is_word, word_scale, 1))
    points, spreads = _principal_components(units) if method == "pca" else _classical_scaling(units)
    spreads = np.where(spreads > ACCURACY, spreads, 0.0)
    points = (points * np.sqrt(spreads))[:, :dims]
    furthest = points[np.abs(points).round(9).argmax(axis=0), np.arange(points.shape[1])]
    missing = (0, dims - points.shape[1])
    layout = pd.DataFrame(np.pad(points * np.sign(furthest), ((0, 0), missing)), placed.axis[kept])
    layout.columns.name = DIMENSION
    layout.attrs = notes | {
        "shares": np.pad(spreads[:dims] / (spreads.sum() or 1.0), missing).tolist(),
        "left_out": np.flatnonzero(~kept).tolist(),
    }
    return layout


def compose(
    space: SpaceLike,
    u: Expression,
    v: Expression,
    method: str = "add",
    *,
    unit_length: bool = False,
    **options: Unpack[CompositionOptions],
) -> pd.Series:
    """The vector of a phrase, from those of its two parts.

    Parameters
    ----------
    space
        A fitted space, or word vectors, such as the table ``space.tk``.
    u, v
        Words, texts or vectors, as for `LSASpace.vector`.
    method
        ``"add"`` is ``a·u + b·v``. ``"multiply"`` is the product cell by cell, ``u ⊙ v``.
        ``"combine"`` is ``a·u + b·v + c·u ⊙ v``. ``"convolve"`` is circular convolution, with the
        dimensions counted from 1. ``"dilate"`` is ``(u·u)v + (stretch − 1)(u·v)u``, which draws
        ``v`` out along ``u``. ``"predicate"`` is Kintsch's predication: of the ``m`` other terms
        nearest to the predicate ``u``, the ``k`` nearest to the argument ``v`` are added to both.
    unit_length
        First bring each vector to length 1, so that a frequent word does not outweigh a rare one.
    **options
        The numbers of the method. By default ``a``, ``b`` and ``c`` are 1, ``stretch`` is 2, ``m``
        is 20 and ``k`` is 3.

    Returns
    -------
    pandas.Series
        A vector, for `LSASpace.neighbors`, `LSASpace.search` or `similarity`. After predication,
        ``attrs["neighbors"]`` lists the terms that were added.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> lp.compose(space, "ship", "wood", a=2).round(2).tolist()
    [3.42, -0.39]
    >>> lp.compose(space, "wood", "ship", "predicate", m=2, k=1).attrs["neighbors"]
    ['ocean']
    """
    space = as_space(space)
    numbers = _numbers_for(method, options)
    x, y = (
        space.geometry.unit_vector(each) if unit_length else space.vector(each).to_numpy()
        for each in (u, v)
    )
    added: list[str] = []
    if method == "predicate":
        own = np.concatenate([space.geometry.term_rows(u), space.geometry.term_rows(v)])
        added = _shared_neighbors(space, x, y, own, int(numbers["m"]), int(numbers["k"]))
        context = [space.vector(term).to_numpy() for term in added]
        vector = x + y + sum(map(unit_vector, context) if unit_length else context)
    elif method == "convolve":
        # Counted from 1, dimensions i and j meet in i + j, which is one further on than from 0.
        vector = np.roll(np.fft.irfft(np.fft.rfft(x) * np.fft.rfft(y), space.k), 1)
    elif method == "dilate":
        vector = (x @ x) * y + (numbers["stretch"] - 1) * (x @ y) * x
    elif method == "multiply":
        vector = x * y
    else:
        vector = numbers["a"] * x + numbers["b"] * y + numbers.get("c", 0) * x * y
    name = f"{u} {v}" if isinstance(u, str) and isinstance(v, str) else None
    result = pd.Series(vector, name=name)
    result.attrs = {"neighbors": added} if method == "predicate" else {}
    return result


def _other_terms(space: SpaceLike, word: Expression, top: int | None, among: Any) -> pd.Series:
    """The terms nearest to the vector of ``word``, without its own."""
    space = as_space(space)
    without = space.geometry.excluded_terms(among, space.geometry.term_rows(word))
    return space.geometry.nearest_terms(space.geometry.unit_vector(word), top, without)


def _principal_components(units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The components at unit length, and the sum of squares of each, largest first."""
    components, values, _ = linalg.svd(units - units.mean(axis=0), full_matrices=False)
    return components, np.square(values)


def _classical_scaling(units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvectors and values of the centred squares of ``1 − cosine``, largest first."""
    count = len(units)
    require_floats(5 * count * count, f"MDS of {count:,} entries", 'Use method="pca".')
    squares = np.square(1 - units @ units.T)
    means = squares.mean(axis=0)
    values, vectors = linalg.eigh((means + means[:, None] - squares - means.mean()) / 2)
    return vectors[:, ::-1], values[::-1]


def _numbers_for(method: str, options: Mapping[str, Any]) -> dict[str, float]:
    check_choice("method", method, _COMPOSITION_DEFAULTS)
    defaults = _COMPOSITION_DEFAULTS[method]
    for name in options:
        if name not in defaults:
            takes = ", ".join(defaults) or "no numbers"
            raise LsaError(Setting(name), f" does not apply to {method!r}, which takes {takes}.")
    check = check_count if method == "predicate" else check_number
    numbers = {name: check(name, value) for name, value in {**defaults, **options}.items()}
    if method == "predicate" and numbers["k"] > numbers["m"]:
        raise LsaError(
            Setting("k"),
            " terms are chosen from ",
            Setting("m"),
            f", so it cannot be above {numbers['m']}.",
        )
    return numbers


def _shared_neighbors(
    space: LSASpace, predicate: np.ndarray, argument: np.ndarray, own: np.ndarray, m: int, k: int
) -> list[str]:
    geometry = space.geometry
    near = geometry.nearest_terms(predicate, m, own).index
    return geometry.nearest_terms(argument, k, geometry.excluded_terms(near)).index.tolist()
