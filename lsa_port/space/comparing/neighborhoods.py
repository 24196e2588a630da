"""The terms around a word: how close they lie, and draws from those at a given distance."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, warn
from lsa_port.html_views import html_view
from lsa_port.space.comparing.entries import require_space
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.vectors import Expression
from lsa_port.text.bounds import checked_count, checked_number

_ALL = slice(None)
_USUAL_SIZE = 10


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


def neighborhood(
    space: LSASpace,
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
        A fitted space, or word vectors.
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
        cosines = other_terms(space, word, count, among)
    elif top is not None:
        raise LsaError("Give ", Setting("top"), " or ", Setting("z"), ", not both.")
    else:
        cosines = other_terms(space, word, None, among)
        cosines = cosines[cosines > cosines.mean() + checked_number("z", z) * cosines.std()]
    return Neighborhood(float(cosines.mean()), len(cosines), cosines)


def sample_words(
    space: LSASpace,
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
        A fitted space, or word vectors.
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
    if not -1 <= checked_number("low", low) <= checked_number("high", high) <= 1:
        raise LsaError(
            Setting("low"),
            " and ",
            Setting("high"),
            f" are cosines from -1 to 1, the lower first; not {low} and {high}.",
        )
    count = None if n is None else checked_count("n", n)
    cosines = other_terms(space, word, None, among)
    # In the order of the terms, so that rounding in tied cosines cannot change the draw.
    band = cosines[cosines.between(low, high)].sort_index()
    if count is not None and len(band) < count:
        warn(f"Only {len(band):,} of the terms have a cosine from {low:g} to {high:g}.")
    order = np.random.default_rng(checked_count("seed", seed, least=0)).permutation(len(band))
    return band.iloc[order[:count]]


def other_terms(space: LSASpace, word: Expression, top: int | None, among: Any) -> pd.Series:
    """The terms nearest to the vector of ``word``, without its own."""
    require_space(space)
    without = space._outside(among, space._rows_of(word))
    return space._term_directions.nearest(space._direction(word), top, without)
