"""Points on a page for unit vectors, by t-SNE, so that neighbours stay neighbours."""

from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from scipy import sparse

from lsa_port.core.progress import Progress
from lsa_port.linalg.threads import blas_threads

_STAGE = "Laying out the map"
_NEIGHBORS = 30
_NEIGHBORS_PER_PERPLEXITY = 3
_EARLY_ROUNDS, _LATER_ROUNDS = 100, 250
# More points than this add nothing that a page can show, so the rest go beside their nearest.
_MOST_LAID_OUT = 20_000
_FEWEST_FOR_TSNE = 10
_CELLS_IN_BLOCK = 2**22


def lay_out(rows: np.ndarray, is_fitted: np.ndarray, progress: Progress) -> np.ndarray:
    """Rows × 2. Equal rows share a point, and a row of zeros gets NaN.

    Only rows that ``is_fitted`` shape the map, so that adding others moves no point.
    """
    points = np.full((len(rows), 2), np.nan)
    is_placed = np.count_nonzero(rows, axis=1) > 0
    # Equal rows are found by their projections onto a random line.
    line = np.random.default_rng(0).normal(size=rows.shape[1])
    _, firsts, twins = np.unique((rows @ line).round(9), return_index=True, return_inverse=True)
    own = np.sort(firsts[is_placed[firsts] & is_fitted[firsts]])
    if not len(own):
        return points
    own = np.sort(np.random.default_rng(0).permutation(own)[:_MOST_LAID_OUT])
    points[own] = _tsne(rows[own], progress)
    rest = np.setdiff1d(firsts[is_placed[firsts]], own)
    if len(rest):
        nearest, _ = _neighbors(rows[rest], rows[own], 3, lambda done: progress("Placing", done))
        points[rest] = np.median(points[own][nearest], axis=1)
    return points[firsts[twins]]


def _tsne(rows: np.ndarray, progress: Progress) -> np.ndarray:
    start = _principal_components(rows)
    if len(rows) < _FEWEST_FOR_TSNE:
        return start
    start = 1e-4 * (start / start.std() + np.random.default_rng(0).normal(0, 0.01, start.shape))
    count = min(_NEIGHBORS, len(rows) - 2)
    nearest, cosines = _neighbors(rows, rows, count + 2, lambda done: progress(_STAGE, done / 4))
    distances = np.sqrt(np.maximum(2 - 2 * cosines, 0))
    # openTSNE is several times as fast, but is not built for every platform.
    solve = _by_open_tsne if find_spec("openTSNE") else _by_scikit_learn
    with blas_threads(1):
        perplexity = count / _NEIGHBORS_PER_PERPLEXITY
        return solve(nearest, distances, perplexity, start, lambda done: progress(_STAGE, done))


def _principal_components(rows: np.ndarray) -> np.ndarray:
    """Rows × the first two. Each axis has its largest entry positive, so that no map is flipped."""
    centred = rows - rows.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return np.pad(centred @ axes, ((0, 0), (0, 2 - axes.shape[1])))


def _by_open_tsne(
    nearest: np.ndarray,
    distances: np.ndarray,
    perplexity: float,
    start: np.ndarray,
    report: Callable[[float], object],
) -> np.ndarray:
    from openTSNE import TSNE
    from openTSNE.affinity import PerplexityBasedNN
    from openTSNE.nearest_neighbors import PrecomputedNeighbors

    rounds = iter(np.linspace(0.25, 1, _EARLY_ROUNDS + _LATER_ROUNDS))

    def advance(*_: object) -> None:
        report(next(rounds))

    # Each row's first neighbour is itself.
    others = PrecomputedNeighbors(nearest[:, 1:], distances[:, 1:])
    tsne = TSNE(
        early_exaggeration_iter=_EARLY_ROUNDS,
        n_iter=_LATER_ROUNDS,
        n_interpolation_points=2,
        negative_gradient_method="fft" if len(start) > 2000 else "bh",
        callbacks=advance,
        callbacks_every_iters=1,
        random_state=0,
    )
    affinities = PerplexityBasedNN(perplexity=perplexity, knn_index=others)
    return np.array(tsne.fit(affinities=affinities, initialization=start))


def _by_scikit_learn(
    nearest: np.ndarray,
    distances: np.ndarray,
    perplexity: float,
    start: np.ndarray,
    report: Callable[[float], object],
) -> np.ndarray:
    from sklearn.manifold import TSNE

    size, width = nearest.shape
    cells = distances.ravel(), nearest.ravel(), np.arange(size + 1) * width
    tsne = TSNE(perplexity=perplexity, metric="precomputed", init=start, max_iter=500)
    return tsne.fit_transform(sparse.csr_matrix(cells, (size, size))).astype(float)


def _neighbors(
    rows: np.ndarray, among: np.ndarray, count: int, report: Callable[[float], object]
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the positions of the nearest ``among``, nearest first, and their cosines."""
    count = min(count, len(among))
    step = max(_CELLS_IN_BLOCK // len(among), 1)
    negated = -among.astype(np.float32).T
    nearest, cosines = [], []
    for start in range(0, len(rows), step):
        report(start / len(rows))
        block = rows[start : start + step].astype(np.float32) @ negated
        if rows is among:
            # Each row must come first among its own neighbours, whatever the rounding.
            np.fill_diagonal(block[:, start:], -1.001)
        best = np.argpartition(block, count - 1, axis=1)[:, :count]
        values = np.take_along_axis(block, best, axis=1)
        order = np.argsort(values, axis=1, kind="stable")
        nearest.append(np.take_along_axis(best, order, axis=1))
        cosines.append(-np.take_along_axis(values, order, axis=1))
    return np.vstack(nearest), np.vstack(cosines).astype(float)
