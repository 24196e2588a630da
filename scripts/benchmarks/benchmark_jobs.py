"""What the benchmark asks of lsa_port and of each peer.

A contender's ``prepare`` gets the `Inputs`, and is not timed. It returns the `Work` that is.
"""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

import lsa_port as lp
import synthetic

OURS = "lsa_port"
K = 100
SAMPLED_TERMS = 300
QUERIES = 1000
QUERY = "space shuttle launch"

_WORDS_IN_QUERY = 5


def newsgroups(data: Path) -> lp.Corpus:
    return lp.read_corpus(data / "20news.jsonl.gz", text="text", label="label")


@dataclass(frozen=True)
class Inputs:
    """Files in a ``folder``, so that each process reads only what it needs."""

    folder: Path

    def write(self, data: Path) -> None:
        news = newsgroups(data)
        counts = _counted(news)
        weighted = lp.lw_logtf(counts) * lp.gw_idf(counts)
        parts = {"texts": news.texts, "labels": news.labels, "counts": counts, "weighted": weighted}
        for name, part in parts.items():
            (self.folder / name).write_bytes(pickle.dumps(part))
        synthetic.write_csv(zip(news.texts, news.labels, strict=True), self.folder / "news.csv")
        cells = weighted.cells
        numbers = [cells.shape, cells.indptr, cells.indices, cells.data]
        np.concatenate(numbers, dtype=np.float64).tofile(self.folder / "weighted.bin")
        (self.folder / "med").mkdir()
        for number, text in enumerate(lp.read_corpus(data / "med.jsonl.gz", text="text").texts):
            (self.folder / "med" / f"{number:04}.txt").write_text(text, encoding="utf-8")

    def __getitem__(self, name: str) -> Any:
        with (self.folder / name).open("rb") as file:
            return pickle.load(file)


class Work(NamedTuple):
    """``run`` is timed, and its time multiplied by ``factor``. ``numbers`` reads its result."""

    run: Callable[[], Any]
    numbers: Callable[[Any], Any]
    factor: float = 1.0


class Contender(NamedTuple):
    """``prepare`` is a function, or the arguments of ``benchmark_peers.R``."""

    name: str
    prepare: Callable[[Inputs], Work] | tuple[str, ...]
    package: str = "numpy"


class Job(NamedTuple):
    """The ``error`` of each contender's numbers is taken against those of the first peer.

    It is ``None`` where they do not aim at the same numbers.
    """

    title: str
    contenders: list[Contender]
    error: Callable[[Any, Any], float] | None = lambda numbers, reference: abs(
        numbers - reference
    ).max()


def _svd(k: int, inputs: Inputs) -> Work:
    return Work(partial(lp.lsa, inputs["weighted"], k), lambda space: space.sk)


def _scipy_svd(solver: str, k: int, inputs: Inputs) -> Work:
    from scipy.sparse.linalg import svds

    run = partial(svds, inputs["weighted"].to_scipy(), k, solver=solver, random_state=0)
    return Work(run, lambda factors: np.sort(factors[1])[::-1])


def _scikit_svd(k: int, inputs: Inputs) -> Work:
    from sklearn.decomposition import TruncatedSVD

    fit = partial(TruncatedSVD(k, random_state=0).fit, inputs["weighted"].to_scipy().T)
    return Work(fit, lambda model: model.singular_values_)


def _gensim_svd(k: int, inputs: Inputs) -> Work:
    from gensim.models import LsiModel

    m = inputs["weighted"]
    cells, words = sparse.csc_matrix(m.to_scipy()), dict(enumerate(m.terms))
    return Work(partial(LsiModel, cells, k, words, random_seed=0), lambda model: model.projection.s)


def _svd_job(k: int) -> Job:
    contenders = [
        Contender(OURS, partial(_svd, k)),
        Contender("SciPy ARPACK", partial(_scipy_svd, "arpack", k)),
        Contender("SciPy PROPACK", partial(_scipy_svd, "propack", k)),
        Contender("R `RSpectra`", ("svd", str(k)), "RSpectra"),
        Contender("scikit-learn `TruncatedSVD`", partial(_scikit_svd, k)),
        Contender("gensim `LsiModel`", partial(_gensim_svd, k), "gensim"),
    ]
    return Job(f"SVD, k = {k}", contenders, lambda s, reference: abs(s / reference - 1).max())


def _counted(corpus: lp.Corpus) -> lp.TextMatrix:
    return lp.textmatrix(corpus, min_glob_freq=2)


def _counting(inputs: Inputs) -> Work:
    texts = inputs["texts"]
    return Work(lambda: _counted(lp.Corpus(texts)), lambda m: m)


def _scikit_counting(inputs: Inputs) -> Work:
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(min_df=2)
    run = partial(counter.fit_transform, inputs["texts"])
    return Work(run, lambda cells: lp.TextMatrix(cells.T, counter.get_feature_names_out()))


def _study_counting(inputs: Inputs) -> Work:
    texts = list(inputs["texts"])
    return Work(lambda: lp.Study(texts).counts, lambda m: None)


def _plain_scikit_counting(inputs: Inputs) -> Work:
    from sklearn.feature_extraction.text import CountVectorizer

    return Work(partial(CountVectorizer().fit_transform, inputs["texts"]), lambda cells: None)


def _share_of_other_cells(m: lp.TextMatrix, reference: lp.TextMatrix) -> float:
    terms = m.terms.union(reference.terms)
    return (m.over(terms).cells != reference.over(terms).cells).nnz / reference.cells.nnz


def _script(inputs: Inputs) -> Work:
    def run() -> Any:
        counts = lp.textmatrix(inputs.folder / "med")
        reconstruction = lp.as_textmatrix(lp.lsa(lp.lw_logtf(counts) * lp.gw_idf(counts), K))
        lp.associate(reconstruction, "blood")
        return lp.cosine(reconstruction)

    return Work(run, lambda cosines: cosines.to_numpy().ravel())


def _sample(counts: lp.TextMatrix) -> np.ndarray:
    return np.random.default_rng(0).permutation(len(counts.terms))[:SAMPLED_TERMS]


def _information(inputs: Inputs) -> Work:
    counts, labels = inputs["counts"], inputs["labels"]
    run = partial(lp.mutual_information, counts, labels)
    return Work(run, lambda bits: bits[labels[0]].to_numpy()[_sample(counts)])


def _scikit_information(inputs: Inputs) -> Work:
    from sklearn.feature_selection import mutual_info_classif

    counts, labels = inputs["counts"], np.array(inputs["labels"])
    presence = lp.lw_bintf(counts[_sample(counts), :]).to_scipy().T.astype(int)
    run = partial(mutual_info_classif, presence, labels == labels[0], discrete_features=True)
    return Work(run, lambda nats: nats / np.log(2), len(counts.terms) / presence.shape[1])


def _searching(inputs: Inputs) -> tuple[lp.LSASpace, list[str]]:
    """A space, and queries of terms that are drawn from its documents."""
    m, rng = inputs["weighted"], np.random.default_rng(0)
    rows = rng.choice(m.cells.indices, (QUERIES, _WORDS_IN_QUERY))
    return lp.lsa(m, K), [" ".join(m.terms[each]) for each in rows]


def _each(answer: Callable[[Any], Any], queries: Any, cosines: Callable[[Any], Any]) -> Work:
    """Answers to all the queries, one at a time and after a first, timed for one."""
    answer(queries[0])
    return Work(
        lambda: list(map(answer, queries)),
        lambda answers: np.array(list(map(cosines, answers))),
        1 / len(queries),
    )


def _search(inputs: Inputs) -> Work:
    space, queries = _searching(inputs)
    return _each(space.search, queries, np.asarray)


def _bare_search(inputs: Inputs) -> Work:
    space, queries = _searching(inputs)
    documents = space.doc_coordinates(unit_length=True).to_numpy()
    directions = space.project(queries).to_numpy()

    def top_ten(direction: np.ndarray) -> np.ndarray:
        cosines = documents @ direction
        best = np.argpartition(cosines, -10)[-10:]
        return cosines[best[np.argsort(-cosines[best])]]

    return _each(top_ten, directions / np.linalg.norm(directions, axis=1)[:, None], np.asarray)


def _gensim_search(inputs: Inputs) -> Work:
    from gensim import matutils, models, similarities
    from gensim.corpora import Dictionary

    space, queries = _searching(inputs)
    words = Dictionary()
    words.token2id = {term: row for row, term in enumerate(space.terms)}
    weights = models.TfidfModel(wlocal=np.log1p)
    weights.idfs = dict(enumerate(space.recipe.global_weights))
    # It is given our space, so that its answers can be compared.
    model = models.LsiModel(None, K, dict(enumerate(space.terms)))
    model.projection.u, model.projection.s = np.array(space.tk, order="C"), space.sk
    documents = matutils.Dense2Corpus(space.doc_coordinates().to_numpy(), documents_columns=False)
    index = similarities.MatrixSimilarity(documents, num_best=10, num_features=K)
    return _each(
        lambda text: index[model[weights[words.doc2bow(text.lower().split())]]],
        queries,
        lambda hits: [cosine for _, cosine in hits],
    )


def _from_file(inputs: Inputs) -> Work:
    return Work(
        lambda: lp.Study(inputs.folder / "news.csv", text="text", k=K).search(QUERY).index, list
    )


def _scikit_from_file(inputs: Inputs) -> Work:
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer

    def run() -> np.ndarray:
        weights = TfidfVectorizer(stop_words="english", sublinear_tf=True)
        model = make_pipeline(weights, TruncatedSVD(K, random_state=0), Normalizer())
        documents = model.fit_transform(pd.read_csv(inputs.folder / "news.csv")["text"])
        return np.argsort(-documents @ model.transform([QUERY])[0])[:10]

    return Work(run, list)


def _gensim_from_file(inputs: Inputs) -> Work:
    from gensim import corpora, models, similarities, utils
    from gensim.parsing.preprocessing import STOPWORDS

    def words(text: str) -> list[str]:
        return [word for word in utils.simple_preprocess(text) if word not in STOPWORDS]

    def run() -> list[int]:
        texts = list(map(words, pd.read_csv(inputs.folder / "news.csv")["text"]))
        terms = corpora.Dictionary(texts)
        weights = models.TfidfModel(dictionary=terms)
        weighted = [weights[terms.doc2bow(text)] for text in texts]
        model = models.LsiModel(weighted, K, terms, random_seed=0)
        index = similarities.MatrixSimilarity(model[weighted], num_best=10, num_features=K)
        return [at for at, _ in index[model[weights[terms.doc2bow(words(QUERY))]]]]

    return Work(run, list)


JOBS = {
    "svd100": _svd_job(100),
    "svd300": _svd_job(300),
    "counts": Job(
        "Texts to counts",
        [Contender(OURS, _counting), Contender("scikit-learn `CountVectorizer`", _scikit_counting)],
        _share_of_other_cells,
    ),
    "study": Job(
        "Texts to a study's counts",
        [
            Contender(OURS, _study_counting),
            Contender("scikit-learn `CountVectorizer`", _plain_scikit_counting),
        ],
        error=None,
    ),
    "file": Job(
        "From the file to a searchable space",
        [
            Contender(OURS, _from_file),
            Contender("A scikit-learn script", _scikit_from_file),
            Contender("A gensim script", _gensim_from_file, "gensim"),
        ],
        error=None,
    ),
    "script": Job(
        "An R script on MED",
        [Contender(OURS, _script), Contender("R `lsa`", ("script", str(K)), "lsa")],
    ),
    "information": Job(
        "Mutual information",
        [
            Contender(OURS, _information),
            Contender("scikit-learn `mutual_info_classif`, from a sample", _scikit_information),
        ],
    ),
    "query": Job(
        "One query",
        [
            Contender(OURS, _search),
            Contender("The bare product and top ten", _bare_search),
            Contender("gensim `MatrixSimilarity`", _gensim_search, "gensim"),
        ],
    ),
}
