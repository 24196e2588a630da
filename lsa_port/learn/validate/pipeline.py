"""The steps from the plain counts of some training documents to their classifiers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsa_port.learn.classify.bayes import ALPHAS, NaiveBayes
from lsa_port.learn.classify.classifier import Classifier, project
from lsa_port.learn.classify.fitting import Method, TrainingSet, basis_of, fit_on_training_set
from lsa_port.learn.classify.wording import WordingSvm
from lsa_port.learn.classify.wording_features import Wording
from lsa_port.learn.documents import Documents, is_sign
from lsa_port.learn.labelling import Labelling
from lsa_port.learn.select.features import FeatureSteps
from lsa_port.linalg import truncated_svd
from lsa_port.matrix.encoder import Encoder
from lsa_port.progress import Progress


class Size(NamedTuple):
    """A number of terms and of dimensions. Models of several sizes share their work."""

    terms: int | None
    k: int | None


class Prepared(NamedTuple):
    """A training set, with all that it takes to bring new documents into its form."""

    training: TrainingSet
    encoder: Encoder
    vocabulary: pd.Index | None
    basis: np.ndarray | None = None
    wording: Wording | None = None

    def fit(self, method: Method, progress: Progress) -> Classifier:
        model = fit_on_training_set(method, self.training, self.encoder, self.basis, progress)
        return replace(model, vocabulary=self.vocabulary, wording=self.wording)


class Pipeline(NamedTuple):
    """The steps from plain counts to a classifier, all of which are fitted again in each fold."""

    bounds: tuple[int | None, int | None]
    features: FeatureSteps
    method: Method
    tune_thresholds: bool
    abstain: bool

    @property
    def candidates(self) -> list[Method]:
        """The method with each set of options that folds are to choose from."""
        if isinstance(self.method, NaiveBayes) and self.method.alpha == "auto":
            return [replace(self.method, alpha=alpha) for alpha in ALPHAS]
        return [self.method]

    def prepare(
        self, documents: Documents, labelling: Labelling, sizes: Sequence[Size], progress: Progress
    ) -> Iterator[Prepared]:
        """The features at each size, of documents that are all labelled and within bounds."""
        counts, vocabulary = documents.counts, None
        labelling = replace(labelling, positions=np.arange(len(counts.docs)))
        if self.abstain:
            is_word = ~is_sign(counts.terms)
            vocabulary = counts.terms[is_word] if is_word.any() else counts.terms
        ks = {
            terms: [size.k for size in some]
            for terms, some in groupby(sizes, key=lambda size: size.terms)
        }
        by_wording = isinstance(self.method, WordingSvm) and sizes[0].k is None
        steps = replace(self.features, weighting=None) if by_wording else self.features
        features = steps.apply(counts, labelling, list(ks), progress)
        for (m, own_terms), each_k in zip(features, ks.values(), strict=True):
            if by_wording:
                has_all = len(m.terms) == len(counts.terms) and self._is_unbounded
                wording, cells = Wording.fit(documents.with_counts(m), has_all, progress)
                training = TrainingSet(cells, m.docs, labelling, False)
                yield Prepared(training, m.encoder, vocabulary, wording=wording)
                continue
            if most := min(max(k or 0 for k in each_k), *m.shape):
                svd = truncated_svd(m.cells, most, progress=progress)
            for k in each_k:
                training, basis = TrainingSet(m.cells, m.docs, labelling, False, own_terms), None
                if k is not None:
                    basis = np.ascontiguousarray(basis_of(svd.u[:, :k], svd.s[:k]))
                    training = TrainingSet(project(m.cells, basis), m.docs, labelling, True)
                yield Prepared(training, m.encoder, vocabulary, basis)

    @property
    def _is_unbounded(self) -> bool:
        least, most = self.bounds
        return (least or 0) <= 1 and most is None
