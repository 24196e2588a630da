"""Our terms, weights, LSA and term scores for scikit-learn's pipelines, where documents are rows.

As everywhere in scikit-learn, rows are matched by position, whatever their pandas index.

Importing this module loads scikit-learn, so ``import lsa_port`` does not.
"""

from collections.abc import Collection
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.sparsefuncs import mean_variance_axis
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from lsa_port.core.checks import check_count
from lsa_port.core.errors import LsaError, Setting, collected_warnings
from lsa_port.core.keywords import explain_keywords
from lsa_port.learn.classifier import basis_of
from lsa_port.learn.term_scores import TermStatistics
from lsa_port.linalg import truncated_svd
from lsa_port.matrix.building import count_corpus, trim_terms
from lsa_port.matrix.cells import cells_from
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.matrix.weighting import weight
from lsa_port.text import Corpus, StudyTokenizer, Tokenizer, detect_language, languages, stopwords
from lsa_port.text.corpus import as_corpus, is_pretokenized


class TextVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn texts into rows of weighted terms. The defaults are those of a `Study`.

    After `fit`, ``tokenizer_`` is how text becomes terms, and ``vocabulary_`` gives each term's
    column.

    Parameters
    ----------
    language
        The language of the texts. "auto" finds it in `fit`, and ``None`` is no language.
    stopwords
        Whether to leave out the language's stop words; or a list of your own.
    stemming
        Whether the forms of a word are one term, where the language has a stemmer.
    ngrams
        The most neighbouring terms to join into one, or the fewest and the most.
    tokenizer
        Any `Tokenizer`, in place of those four. A matrix's ``recipe.tokenizer`` counts as it did.
    min_docs, max_docs
        Inclusive bounds on the number of training documents that hold a term.
    local, global_weight, unit_length
        The arguments of `weight`. For plain counts they are "tf", ``None`` and ``False``.

    Examples
    --------
    >>> from lsa_port.learn.scikit import TextVectorizer
    >>> vectorizer = TextVectorizer(language="english").fit(["The ships", "ships and a ship sank"])
    >>> vectorizer.get_feature_names_out().tolist()
    ['ships', 'sank']
    >>> vectorizer.transform(["A ship!"]).toarray().tolist()
    [[1.0, 0.0]]
    """

    def __init__(
        self,
        *,
        language: str | None = "auto",
        stopwords: bool | Collection[str] = True,
        stemming: bool = True,
        ngrams: int | tuple[int, int] = 1,
        tokenizer: Tokenizer | None = None,
        min_docs: int | None = None,
        max_docs: int | None = None,
        local: str = "logtf",
        global_weight: str | None = "1-entropy",
        unit_length: bool = True,
    ) -> None:
        self.language = language
        self.stopwords = stopwords
        self.stemming = stemming
        self.ngrams = ngrams
        self.tokenizer = tokenizer
        self.min_docs = min_docs
        self.max_docs = max_docs
        self.local = local
        self.global_weight = global_weight
        self.unit_length = unit_length

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the terms and their weights.

        Parameters
        ----------
        X
            The texts: a list, a Series, a `Corpus` or a table with one column of texts.
        y
            Ignored. Pipelines pass it.

        Returns
        -------
        TextVectorizer
            This object, fitted.
        """
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csr_array:
        """Do `fit` and `transform` with one reading of the texts.

        Parameters
        ----------
        X
            The texts.
        y
            Ignored. Pipelines pass it.

        Returns
        -------
        scipy.sparse.csr_array
            Documents × terms.
        """
        corpus = _corpus_of(X)
        # An empty text is a row of zeros, of which every fold of a search would warn.
        with collected_warnings():
            counts = count_corpus(corpus, self._tokenizer_for(corpus))
            counts = trim_terms(counts, self.min_docs, self.max_docs)
        m = weight(counts, self.local, self.global_weight, self.unit_length)
        # The documents are left out, so that a pickle holds the model alone.
        self._fitted = m[:, :0]
        self.tokenizer_ = m.recipe.tokenizer
        self.vocabulary_ = {term: column for column, term in enumerate(m.terms.tolist())}
        return _rows_of(m)

    def transform(self, X: Any) -> sparse.csr_array:
        """Count and weight texts as the training texts were. Unknown words are ignored.

        Parameters
        ----------
        X
            The texts.

        Returns
        -------
        scipy.sparse.csr_array
            Documents × terms.
        """
        check_is_fitted(self)
        return _rows_of(self._fitted.encode(_corpus_of(X, self._fitted.recipe.text_columns)))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the columns.

        Parameters
        ----------
        input_features
            Ignored. Pipelines pass it.

        Returns
        -------
        numpy.ndarray
            The terms.
        """
        check_is_fitted(self)
        return np.array(self._fitted.terms, object)

    def _tokenizer_for(self, corpus: Corpus) -> Tokenizer:
        if self.tokenizer is not None:
            usual = TextVectorizer()
            for name in ("language", "stopwords", "stemming", "ngrams"):
                if not np.array_equal(getattr(self, name), getattr(usual, name)):
                    raise LsaError(Setting(name), " cannot apply beside a tokenizer. Set it there.")
            return self.tokenizer
        language = self.language
        if language == "auto":
            language = None if is_pretokenized(corpus) else detect_language(corpus.texts)
        # The tokenizer checks the language, and gives its usual name.
        language = StudyTokenizer(language).language
        known = languages()
        own = self.stopwords
        if isinstance(own, bool | np.bool_):
            own = stopwords(str(language)) if own and language in known["stopwords"] else ()
        stemming = bool(self.stemming) and language in known["stemming"]
        return StudyTokenizer(language, stemming, stopwords=own, ngrams=self.ngrams)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


class LSATransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn documents, as rows, into their LSA coordinates ``V Σ``.

    After `fit`, ``components_`` is ``tkᵀ`` and ``singular_values_`` is ``sk``. As in
    ``TruncatedSVD``, ``explained_variance_`` is the variance of each coordinate, and
    ``explained_variance_ratio_`` its share of the terms' total variance.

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
        check_count("n_components", self.n_components)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64)
        svd = truncated_svd(cells_from(X.T), min(self.n_components, *X.shape))
        self.components_ = basis_of(svd.u, svd.s).T
        self.singular_values_ = svd.s
        variances = mean_variance_axis(X, axis=0)[1] if sparse.issparse(X) else X.var(axis=0)
        self.explained_variance_ = (X @ self.components_.T).var(axis=0)
        self.explained_variance_ratio_ = self.explained_variance_ / (variances.sum() or np.inf)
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

    def inverse_transform(self, X: Any) -> np.ndarray:
        """Bring coordinates back to the terms, as `fold_in` does.

        Parameters
        ----------
        X
            Documents × dimensions.

        Returns
        -------
        numpy.ndarray
            Documents × terms.
        """
        check_is_fitted(self)
        X = check_array(X, dtype=np.float64)
        if X.shape[1] != len(self.components_):
            raise LsaError(f"X has {X.shape[1]} columns for {len(self.components_)} dimensions.")
        return X @ self.components_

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


def _corpus_of(texts: Any, text_columns: tuple[Any, ...] = ()) -> Corpus:
    if isinstance(texts, np.ndarray) and texts.ndim == 2:
        texts = pd.DataFrame(texts)
    # Corpus refuses a single text, as scikit-learn's vectorizers do.
    return Corpus(texts) if isinstance(texts, str) else as_corpus(texts, text_columns)


def _rows_of(m: TextMatrix) -> sparse.csr_array:
    rows = m.to_scipy().T
    # liblinear and the trees refuse 64-bit indices.
    if rows.nnz < 2**31:
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return rows


def _best_scores(X: Any, y: Any, method: str) -> np.ndarray:
    if np.ndim(y) == 2:
        # scikit-learn gives several labels as a row of 0 and 1, and single ones as a column.
        y = np.ravel(y) if np.shape(y)[1] == 1 else [np.flatnonzero(row) for row in np.asarray(y)]
    counts = check_array(X, accept_sparse="csr").T
    return TermStatistics(counts, list(y)).scores(method).max(axis=1)


explain_keywords(__name__)
