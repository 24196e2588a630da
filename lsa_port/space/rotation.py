"""Turns the dimensions of a space so that each can be read as a topic."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from lsa_port.core.errors import ConvergenceError, LsaError, Setting
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress
from lsa_port.linalg import unit_rows
from lsa_port.linalg.norms import ACCURACY
from lsa_port.linalg.threads import blas_threads
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.labels import position_of
from lsa_port.space.geometry import DIMENSION, find_poles
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table.rows import labels_or_names

_MAX_ROUNDS = 5000
_FEW_ROWS = 4096
# Short rows hardly steer the turn. Each stage leaves out those with this share of fourth powers.
_SHARES_LEFT_OUT = (1e-3, 1e-5, 1e-7)


class Rotation:
    """What `varimax` returns, which cannot be changed.

    ``terms @ docs.T`` is the same reconstruction as the space's. The dimensions are numbered from
    0, the strongest first, and each has its heavy terms at the "+" pole.

    Parameters
    ----------
    space
        The space that is rotated.
    matrix
        An orthogonal k × k matrix, whose columns are then put in order and given their signs.
    """

    def __init__(self, space: LSASpace, matrix: np.ndarray) -> None:
        loadings = space.tk.to_numpy() @ (space.sk[:, None] * matrix)
        relative = loadings / space.sk.max()
        squares = np.einsum("ij,ij->j", relative, relative)
        order = np.argsort(-squares.round(12), kind="stable")
        signs = np.where(np.einsum("ij,ij,ij->j", relative, relative, relative) < 0, -1, 1)
        self._space, self._shares = space, squares[order] / squares.sum()
        self._matrix = read_only((matrix * signs)[:, order])
        self._terms = read_only(np.asfortranarray((loadings * signs)[:, order]))
        self._docs = read_only(space.dk.to_numpy() @ self._matrix)
        self._dimensions = pd.RangeIndex(space.k, name=DIMENSION)

    @property
    def k(self) -> int:
        return self._space.k

    @property
    def matrix(self) -> np.ndarray:
        """The orthogonal k × k matrix R."""
        return self._matrix

    @property
    def terms(self) -> pd.DataFrame:
        """The loadings, ``tk · diag(sk) · R``."""
        return pd.DataFrame(self._terms, self._space.terms, self._dimensions, copy=False)

    @property
    def docs(self) -> pd.DataFrame:
        """The scores, ``dk · R``, indexed as the space's `doc_coordinates` are."""
        index = labels_or_names(self._space.row_index, self._space.docs)
        return pd.DataFrame(self._docs, index, self._dimensions, copy=False)

    @property
    def shares(self) -> pd.Series:
        """Each dimension's share of what the k dimensions keep. They sum to 1."""
        return pd.Series(self._shares, name="share", copy=True)

    @property
    def shares_of_matrix(self) -> pd.Series:
        """Each dimension's share of the whole matrix. They sum to the space's `share_kept`."""
        return self.shares * self._space.share_kept()[self.k]

    def __repr__(self) -> str:
        return f"<Rotation: {self.k:,} dimensions by varimax>"

    def _repr_html_(self) -> str:
        return html_view(repr(self).strip("<>"), self.topics())

    def poles(self, dimension: int, top: int = 10) -> pd.DataFrame:
        """The terms and documents that lie furthest out at each end of a dimension.

        Parameters
        ----------
        dimension
            Its number, from 0.
        top
            How many terms, and how many documents, to give at each end.

        Returns
        -------
        pandas.DataFrame
            The columns are ``pole`` ("+" or "-"), ``kind`` ("term" or "document"), ``name`` and
            ``coordinate``.
        """
        column = position_of(dimension, pd.RangeIndex(self.k), "dimension")
        scores = pd.Series(self._docs[:, column], self._space.docs)
        least = ACCURACY * min(self._space.sk.max(), 1)
        return find_poles(self.terms[column], scores, top, least)

    def topics(self, top: int = 8) -> pd.DataFrame:
        """The heaviest terms of each dimension.

        Parameters
        ----------
        top
            How many terms to give for each.

        Returns
        -------
        pandas.DataFrame
            For each dimension, its ``share`` and its ``terms`` as one text.
        """
        heaviest = (
            self.poles(dimension, top).query("pole == '+' and kind == 'term'")["name"]
            for dimension in range(self.k)
        )
        return self.shares.to_frame().assign(terms=[", ".join(each) for each in heaviest])


def varimax(
    space: LSASpace,
    k: int | None = None,
    *,
    normalize: bool = False,
    tolerance: float = 1e-5,
    progress: Progress | None = None,
) -> Rotation:
    """Rotate the dimensions of a space, so that each has a few heavy terms.

    Parameters
    ----------
    space
        A fitted space.
    k
        How many of the first dimensions to rotate. By default, all.
    normalize
        Kaiser's normalisation, R's default, which gives a word that occurs once as much say as any
        other, and takes longer.
    tolerance
        The work ends when a round gains less than this share.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    Rotation
        The rotated terms and documents.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> lp.varimax(space).topics(2)["terms"].tolist()
    ['wood, tree', 'ocean, ship']
    """
    if not isinstance(space, LSASpace):
        raise LsaError(f"varimax takes a space, not a {type(space).__name__}. Make one with lsa().")
    if not pd.api.types.is_number(tolerance) or not 0 < tolerance < 1:
        raise LsaError(Setting("tolerance"), f" is a share between 0 and 1, not {tolerance!r}.")
    space = space if k is None else space.truncate(k)
    loadings = space.tk.to_numpy() * space.scale
    if normalize:
        loadings = unit_rows(loadings[np.linalg.norm(loadings, axis=1) > ACCURACY])
    # The products are small, and threads would spend longer waiting for each other than working.
    with blas_threads(1):
        turn = _find_rotation(loadings, tolerance, check_progress(progress))
    return Rotation(space, turn)


def _find_rotation(loadings: np.ndarray, tolerance: float, progress: Progress) -> np.ndarray:
    """The rotation, found on the heaviest rows and then refined on more, if there are many."""
    count, k = loadings.shape
    # The gradient is quadratic in this, and needs the mean over the rows only once.
    gram = loadings.T @ loadings / np.sqrt(count)
    fourths = np.square(np.einsum("ij,ij->i", loadings, loadings))
    order = np.argsort(-fourths, kind="stable")
    running_total = np.cumsum(fourths[order])
    enough = (
        np.searchsorted(running_total, running_total[-1] * (1 - np.array(_SHARES_LEFT_OUT))) + 1
    )
    stages = np.unique(np.clip(enough, min(_FEW_ROWS, count), count))
    turn = np.eye(k)
    for stage, rows in enumerate(stages):
        heavy, reached = loadings[order[:rows]], 0.0
        for rounds in range(_MAX_ROUNDS):
            # The number of rounds is not known ahead, so the share only nears the stage's end.
            report = partial(progress, "Rotating", (stage + 1 - 0.95**rounds) / len(stages))
            left, values, right = np.linalg.svd(_gradient(heavy, gram, turn, report))
            turn, before, reached = left @ right, reached, values.sum()
            if reached <= before * (1 + tolerance):
                break
        else:
            raise ConvergenceError(
                f"varimax did not settle in {_MAX_ROUNDS:,} rounds. Raise ",
                Setting("tolerance"),
                ".",
            )
    return turn


def _gradient(
    loadings: np.ndarray, gram: np.ndarray, turn: np.ndarray, report: Callable[[], object]
) -> np.ndarray:
    """That of the variance of the squared loadings. The next turn is its orthogonal part."""
    spread = gram @ turn
    gradient = -spread * (turn * spread).sum(axis=0)
    for start in range(0, len(loadings), _FEW_ROWS):
        report()
        block = loadings[start : start + _FEW_ROWS]
        turned = block @ turn
        gradient += block.T @ (turned * turned * turned)
    return gradient
