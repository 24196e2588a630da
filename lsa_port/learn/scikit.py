"""LSA and term scores for scikit-learn's pipelines, where documents are rows.

Importing this module loads scikit-learn, so ``import lsa_port`` does not.
"""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from lsa_port.learn.checks import require_whole
from lsa_port.learn.classify.fitting import basis_of
from lsa_port.learn.select.term_scores import TermStatistics
from lsa_port.linalg import truncated_svd
from lsa_port.matrix.cells import cells_from


class LSATransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn documents, as rows, into their LSA coordinates ``V Σ``.

    After `fit`, ``components_`` is ``tkᵀ`` and ``singular_values_`` is ``sk``.

    Parameters
    ----------
    n_components
        The number of dimensions. It is lowered to what the data has.

    Examples
    --------
    >>> from lsa_port.learn.scikit import LSATransformer
    >>> LSATransformer(1).fit_transform([[3, 4], [6, 8]]).round(6).tolist()
    [[5.0], [10.0]]
    """

    def __init__(self, n_components: int = 100) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the dimensions.

        Parameters
        ----------
        X
            Documents × terms, dense or sparse.
        y
            Ignored. Pipelines pass it.

        Returns
        -------
        LSATransformer
            This object, fitted.
        """
        require_whole("n_components", self.n_components)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64)
        svd = truncated_svd(cells_from(X.T), min(self.n_components, *X.shape))
        self.components_, self.singular_values_ = basis_of(svd.u, svd.s).T, svd.s
        self._n_features_out = len(svd.s)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Project documents onto the dimensions.

        Parameters
        ----------
        X
            Documents × the terms that `fit` saw.

        Returns
        -------
        numpy.ndarray
            Documents × dimensions.
        """
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return X @ self.components_.T

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def chi_square_scores(X: Any, y: Any) -> np.ndarray:
    """Score terms by the χ² of their 2×2 tables, for ``SelectKBest``.

    Parameters
    ----------
    X
        Counts or weights, documents × terms. Only a term's presence matters.
    y
        The class of each document or, for several, a row of 0 and 1.

    Returns
    -------
    numpy.ndarray
        Each term's highest χ² over the classes.

    Examples
    --------
    >>> from lsa_port.learn.scikit import chi_square_scores
    >>> chi_square_scores([[2, 1], [1, 0], [0, 1], [0, 0]], ["a", "a", "b", "b"]).tolist()
    [4.0, 0.0]
    """
    return _best_scores(X, y, "chi_square")


def mutual_information_scores(X: Any, y: Any) -> np.ndarray:
    """Score terms by mutual information, for ``SelectKBest``.

    Parameters
    ----------
    X
        Counts or weights, documents × terms. Only a term's presence matters.
    y
        The class of each document or, for several, a row of 0 and 1.

    Returns
    -------
    numpy.ndarray
        Each term's highest mutual information with a class, in bits.
    """
    return _best_scores(X, y, "mutual_information")


def _best_scores(X: Any, y: Any, method: str) -> np.ndarray:
    if np.ndim(y) == 2:
        # scikit-learn gives several labels as a row of 0 and 1, and single ones as a column.
        y = np.ravel(y) if np.shape(y)[1] == 1 else [np.flatnonzero(row) for row in np.asarray(y)]
    return TermStatistics(check_array(X, accept_sparse="csr").T, list(y)).scores(method).max(axis=1)
