"""LSA and term scores for scikit-learn's pipelines, where documents are rows.

Importing this module loads scikit-learn, so ``import lsa_port`` does not.
"""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from lsa_port.learn.checks import require_whole
from lsa_port.learn.classify.classifier import basis_of
from lsa_port.learn.select.term_scores import TermStatistics
from lsa_port.linalg import truncated_svd
from lsa_port.matrix.cells import cells_from


class LSATransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Documents as their coordinates ``V Σ`` in ``n_components`` dimensions, or all there are.

    After `fit`, ``components_`` is ``tkᵀ`` and ``singular_values_`` is ``sk``.
    """

    def __init__(self, n_components: int = 100) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        require_whole("n_components", self.n_components)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64)
        svd = truncated_svd(cells_from(X.T), min(self.n_components, *X.shape))
        self.components_, self.singular_values_ = basis_of(svd.u, svd.s).T, svd.s
        self._n_features_out = len(svd.s)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return X @ self.components_.T

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def chi_square_scores(X: Any, y: Any) -> np.ndarray:
    """Each term's highest 2×2 χ² over the classes, for ``SelectKBest``."""
    return _best_scores(X, y, "chi_square")


def mutual_information_scores(X: Any, y: Any) -> np.ndarray:
    """Each term's highest mutual information with a class, in bits, for ``SelectKBest``."""
    return _best_scores(X, y, "mutual_information")


def _best_scores(X: Any, y: Any, method: str) -> np.ndarray:
    if np.ndim(y) == 2:
        # scikit-learn gives several labels as a row of 0 and 1, and single ones as a column.
        y = np.ravel(y) if np.shape(y)[1] == 1 else [np.flatnonzero(row) for row in np.asarray(y)]
    return TermStatistics(check_array(X, accept_sparse="csr").T, list(y)).scores(method).max(axis=1)
