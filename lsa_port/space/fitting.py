"""From a matrix to its space with `lsa`, and from a space back to terms × documents."""

import inspect
import math
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from lsa_port.core.errors import LsaError, Message, Setting, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.progress import Progress
from lsa_port.linalg import SVD, frobenius_norm, singular_values, truncated_svd
from lsa_port.matrix.conforming import align_terms
from lsa_port.matrix.labels import names_at, positions_of
from lsa_port.matrix.rows import RowIndex
from lsa_port.matrix.storage import Storage
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.space.dimensions import DimensionRule, Leading, dimcalc_share, least_sum, rank_of
from lsa_port.space.lsa_space import LSASpace, check_dims

_HALF_THE_SUM = dimcalc_share()
# Up to this many cells, one full decomposition costs less than the spectrum and then the factors.
_SMALL = 250_000

_ALL = slice(None)


def lsa(
    x: MatrixLike,
    dims: int | Callable[[np.ndarray], int] = _HALF_THE_SUM,
    *,
    progress: Progress | None = None,
) -> LSASpace:
    """Fit a space: the truncated singular value decomposition ``x ≈ tk · diag(sk) · dkᵀ``.

    Parameters
    ----------
    x
        Terms × documents, usually weighted.
    dims
        The number of dimensions, or a rule such as ``dimcalc_share()``, the default: a function of
        all the singular values, whose result is raised to 2 as in R. A number is much faster on a
        large matrix, and a rule that would take minutes gives a warning first.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    LSASpace
        The factors, with the recipe of ``x``. The largest entry of each column of ``tk`` is made
        positive.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> space.sk.round(2).tolist()
    [2.16, 1.59]
    >>> lp.lsa(lp.example("ship"), lp.dimcalc_kaiser()).k
    4
    """
    m = as_matrix(x)
    m.require_finite()
    if not min(m.shape):
        raise LsaError(f"The matrix has {m.shape[0]:,} terms and {m.shape[1]:,} documents.")
    norm = math.hypot(*map(frobenius_norm, m.blocks()))
    if norm == 0:
        problem = "Every cell of the matrix is 0, so there is no space to fit."
        if m.recipe.is_weighted:
            problem += " Weights of 1 − entropy are 0 when all documents are alike."
        raise LsaError(problem)

    if inspect.isfunction(dims) and inspect.unwrap(dims).__module__ == DimensionRule.__module__:
        raise LsaError("A rule needs its brackets: ", Setting("dims"), f"={dims.__name__}().")
    if callable(dims):
        svd, k = _decompose_by_rule(m.storage, norm, dims, progress)
    else:
        k = check_dims(dims, min(m.shape), f"a matrix of {m.shape[0]:,} × {m.shape[1]:,}")
        svd = truncated_svd(m.storage, k, progress=progress)
    rank = rank_of(svd.s[:k])
    if rank < k:
        warn(
            f"The matrix has rank {rank}, so the last {k - rank} of the {k} dimensions have a "
            "singular value of 0 and say nothing. Use ",
            Setting("dims", rank),
            ".",
        )
    return LSASpace(
        svd.u[:, :k],
        svd.s[:k],
        svd.v[:, :k],
        m.terms,
        m.docs,
        recipe=m.recipe,
        spectrum=svd.spectrum,
        norm=norm,
        row_index=m.row_index,
    ).with_matrix(m)


def whole_spectrum(x: MatrixLike, *, progress: Progress | None = None) -> np.ndarray:
    """All the singular values of a matrix, to try rules on.

    Parameters
    ----------
    x
        Terms × documents.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    numpy.ndarray
        The values, largest first.

    Examples
    --------
    >>> lp.whole_spectrum(lp.example("ship")).round(2).tolist()
    [2.16, 1.59, 1.28, 1.0, 0.39]
    """
    m = as_matrix(x)
    m.require_finite()
    return singular_values(m.storage, progress=progress)


def as_textmatrix(
    space: LSASpace | MatrixLike, *, terms: Any = _ALL, docs: Any = _ALL
) -> TextMatrix:
    """The reconstruction ``tk · diag(sk) · dkᵀ`` of a space.

    Parameters
    ----------
    space
        A fitted space. A plain matrix is only wrapped.
    terms
        The rows to give, as names, positions or a mask. By default, all.
    docs
        The columns to give, likewise, or by their labels in the ``row_index``.

    Returns
    -------
    TextMatrix
        Terms × documents, dense. Only the part that was chosen is computed.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> round(lp.as_textmatrix(space)["boat", "d1"], 2)
    0.36
    """
    if not isinstance(space, LSASpace):
        m = as_matrix(space)
        return m[
            positions_of(terms, m.terms, "term"), RowIndex(m.docs, m.row_index).positions(docs)
        ]
    if space.docs.empty:
        raise LsaError("This is a space of words alone, so it has no documents to reconstruct.")
    rows = positions_of(terms, space.terms, "term")
    columns = RowIndex(space.docs, space.row_index).positions(docs)
    require_floats(
        len(rows) * len(columns),
        f"The reconstruction of {len(rows):,} terms × {len(columns):,} documents",
        "Use space.search, space.neighbors or space.similar_documents, whose cosines are the "
        "same, or choose a part with terms= and docs=.",
    )
    cells = space.tk.to_numpy()[rows] @ (space.dk.to_numpy()[columns] * space.with_exponent(1).sk).T
    recipe = space.recipe.after_unknown_step("it is the reconstruction of a space")
    row_index = None if space.row_index is None else space.row_index[columns]
    return TextMatrix.adopt(
        cells, names_at(space.terms, rows), names_at(space.docs, columns), recipe, row_index
    )


def fold_in(docvecs: MatrixLike, space: LSASpace) -> TextMatrix:
    """New documents as the space would reconstruct them: ``tk · tkᵀ · docvecs``.

    As in R, no weighting is applied: weight ``docvecs`` as the fitted matrix was, or use
    `LSASpace.project`, which does.

    Parameters
    ----------
    docvecs
        Terms × new documents. Rows are matched by name.
    space
        A fitted space.

    Returns
    -------
    TextMatrix
        The terms of the space × the new documents, dense.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> folded = lp.fold_in(lp.query("boat ocean", space.terms), space)
    >>> round(folded["ship", 0], 2)
    0.52
    """
    if not isinstance(space, LSASpace):
        raise LsaError(f"fold_in takes documents and then a space, not a {type(space).__name__}.")
    m = align_terms(docvecs, space.terms)
    m.require_finite()
    require_floats(
        len(m.terms) * len(m.docs),
        f"Folding in {len(m.docs):,} documents over {len(m.terms):,} terms",
        "Use space.project, which gives k numbers for each document and the same cosines.",
    )
    tk = space.tk.to_numpy()
    return m.with_cells(
        tk @ (m.cells.T @ tk).T, m.recipe.after_unknown_step("it was folded into a space")
    )


def _decompose_by_rule(
    cells: Storage, norm: float, rule: Callable[[np.ndarray], int], progress: Progress | None
) -> tuple[SVD, int]:
    """A decomposition with at least the k dimensions that ``rule`` asks for, and that k."""
    count = min(cells.shape)
    if math.prod(cells.shape) <= _SMALL:
        whole = truncated_svd(cells, count, progress=progress)
        return whole, _check_rule_result(rule(whole.s.copy()), count)

    svd = None
    if isinstance(rule, DimensionRule) and rule.enough and rule.enough(count) < count:
        svd = truncated_svd(cells, rule.enough(count), progress=progress)
        settled = rule.settle(Leading(svd.s, count, least_sum(svd.s, norm)))
        if settled is not None:
            return svd, _check_rule_result(settled, count)
    if svd is not None and len(svd.spectrum) == count:
        spectrum = svd.spectrum
    else:
        slow = Message(
            f"This rule for the dimensions needs all {count:,} singular values, which can take "
            "minutes. A number is much faster, such as ",
            Setting("dims", 100),
            ".",
        )
        spectrum = singular_values(cells, progress=progress, if_slow=slow)
    k = _check_rule_result(rule(spectrum.copy()), count)
    if svd is None or k > len(svd.s):
        svd = truncated_svd(cells, k, progress=progress)
    return svd._replace(spectrum=spectrum), k


def _check_rule_result(result: object, count: int) -> int:
    if not isinstance(result, Real) or math.isnan(result):
        raise LsaError(
            "The rule for ", Setting("dims"), f" must return a number, but it returned {result!r}."
        )
    return int(min(max(float(result), 2), count))
