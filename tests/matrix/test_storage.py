"""A matrix on disk gives what the same matrix gives in memory."""

import copy
import pickle
from contextlib import contextmanager
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import lsa_port as lp
from lsa_port.core.disk import DiskArray
from lsa_port.core.progress import silent
from lsa_port.linalg import disk_matrix
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.matrix import counting
from lsa_port.matrix.recipe import LOCAL_WEIGHTS
from lsa_port.matrix.storage import is_on_disk, map_saved_cells
from lsa_port.matrix.weighting import GLOBAL_WEIGHTS
from lsa_port.matrix.word_index import WordIndex, word_cosines
from lsa_port.text import tokenized

ALL_COLUMNS = DiskMatrix.columns


def on_disk(m):
    return lp.TextMatrix.adopt(DiskMatrix([m.to_scipy()]), m.terms, m.docs, m.recipe)


@pytest.fixture(params=[1, 7, 1000])
def m(request, monkeypatch):
    monkeypatch.setattr(disk_matrix, "CELLS_IN_PART", request.param)
    rng = np.random.default_rng(request.param)
    counts = rng.poisson(0.7, (9, 14))
    counts[:, [0, 5, 13]] = counts[3] = 0
    return lp.TextMatrix(sparse.csc_array(counts))


CALLS = {
    "cells": lambda m: m.cells.toarray(),
    "lengths": lambda m: m.lengths,
    "sums": lambda m: [m.sum(), *m.sum(axis=0), *m.sum(axis=1), *m.summary()],
    "over": lambda m: m.over(pd.Index(["t5", "new", "t1"])),
    "slice": lambda m: m[:, 2:-3],
    "no columns": lambda m: m[:, :0],
    "any columns": lambda m: m[[4, 1], [13, 2, 7, 1, 0]],
    "row": lambda m: m["t2"],
    "column": lambda m: m[:, "d3"],
    "cell": lambda m: m["t2", "d3"],
    "scaled": lambda m: np.log1p(m) * np.arange(9),
    "dense": lambda m: m + 1,
    "joined": lambda m: m.join(lp.TextMatrix([[1], [2]], ["new", "t2"])),
    "word cosines": lambda m: word_cosines(m, np.array([1, 4]), np.ones(2), np.array([7, 0, 2])),
    "bm25": lambda m: WordIndex(m).bm25(np.array([1, 4]), np.ones(2)),
    "transposed": lambda m: m.T,
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_disk_equals_memory(m, call):
    np.testing.assert_allclose(np.asarray(call(on_disk(m))), np.asarray(call(m)), 1e-14, 1e-15)


@pytest.mark.parametrize("store", [lambda m: m, on_disk], ids=["memory", "disk"])
def test_what_other_folders_ask_of_the_cells(m, store):
    values, among, stored = np.array(m), np.arange(14) % 3 == 1, store(m)
    np.testing.assert_array_equal(sparse.hstack(list(stored.blocks())).toarray(), values)
    assert stored.nnz == np.count_nonzero(values)
    assert stored.document_frequencies().tolist() == (values > 0).sum(axis=1).tolist()
    assert stored.document_frequencies(among).tolist() == (values > 0)[:, among].sum(1).tolist()
    assert stored.empty_documents().tolist() == (~values.any(axis=0)).tolist()
    assert WordIndex(stored).documents_with(2).tolist() == (values[2] > 0).tolist()
    assert str(stored) == str(m)


def test_a_dense_matrix_answers_the_same_questions():
    m = lp.TextMatrix([[1, 0, 2], [3, 0, 4]])
    assert m.nnz == 6
    assert m.document_frequencies(np.array([True, True, False])).tolist() == [1, 1]
    assert m.empty_documents().tolist() == [False, True, False]


def saved_cells(values, rows, dtype=np.float64):
    arrays = DiskArray(dtype), DiskArray(np.int32)
    for array, content in zip(arrays, (values, rows), strict=True):
        array.append(np.array(content))
    return map_saved_cells(*arrays, np.array([0, 2, 3]), (2, 2))


@pytest.mark.parametrize(("values", "dtype"), [([1, 2, 3], float), ([1, 0, 3], np.float32)])
def test_saved_cells_are_mapped_as_floats_without_zeros(values, dtype):
    cells = saved_cells(values, [0, 1, 1], dtype).columns()
    assert cells.toarray().tolist() == [[1, 0], [values[1], 3]]
    assert cells.dtype == np.float64
    assert cells.data.all()


@pytest.mark.parametrize("rows", [[0, 2, 1], [-1, 0, 1], [1, 0, 1], [1, 1, 0]])
def test_saved_cells_in_wrong_rows_are_refused(rows):
    with pytest.raises(ValueError, match="cells"):
        saved_cells([1, 2, 3], rows)


def test_a_bad_cell_is_named_in_whichever_part_it_is(m):
    cells = np.array(m)
    cells[2, 11] = np.inf
    with pytest.raises(lp.LsaError, match="term 't3' in document 'd12' is inf"):
        on_disk(lp.TextMatrix(cells)).require_finite()


@pytest.mark.parametrize("local", LOCAL_WEIGHTS)
@pytest.mark.parametrize("global_weight", [None, *GLOBAL_WEIGHTS])
@pytest.mark.parametrize("unit_length", [False, True])
def test_weights_on_disk_equal_those_in_memory(m, local, global_weight, unit_length):
    weighted, expected = (lp.weight(x, local, global_weight, unit_length) for x in (on_disk(m), m))
    assert is_on_disk(weighted.storage)
    assert_same(weighted, expected)


def assert_same(m, expected):
    assert m.terms.equals(expected.terms)
    assert m.docs.equals(expected.docs)
    assert m.recipe.tokenizer == expected.recipe.tokenizer
    np.testing.assert_array_equal(m.cells.indptr, expected.cells.indptr)
    np.testing.assert_array_equal(m.cells.indices, expected.cells.indices)
    np.testing.assert_allclose(m.cells.data, expected.cells.data, 1e-13)


@contextmanager
def without_memory(batch, cells):
    """Counts go to disk at once, and mapping a whole matrix is an error."""

    def only_some(self, *span):
        assert span, "The whole matrix was mapped."
        return ALL_COLUMNS(self, *span)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "fits_in_memory", lambda size: False)
        patch.setattr(counting, "_CELLS_WORTH_SHARING", 20)
        patch.setattr(tokenized, "fits_in_memory", lambda size: False)
        patch.setattr(tokenized, "_TOKENS_IN_BATCH", batch)
        patch.setattr("lsa_port.text.word_stream._BYTES_IN_BATCH", batch)
        patch.setattr("lsa_port.text.chunk_reader._INNER_WORDS_REMEMBERED", 1)
        patch.setattr(disk_matrix, "CELLS_IN_PART", cells)
        patch.setattr(DiskMatrix, "columns", only_some)
        yield


@pytest.mark.parametrize("count", [lp.tm_matrix, lp.quanteda_matrix])
def test_rs_packages_count_and_weight_on_disk_too(count):
    corpus = lp.Corpus(["wood ship wood", "ocean ship " + "x" * 20, "boat ocean tree"])
    with without_memory(batch=1, cells=2):
        weighted = lp.weight_tfidf(count(corpus))
    assert is_on_disk(weighted.storage)
    assert_same(weighted, lp.weight_tfidf(count(corpus)))


WORDS = [
    "Ship",
    "ships",
    "the",
    "sea,",
    "blå",
    "42",
    "new",
    "york",
    "don't",
    "a@b.org",
    "@",
    "x" * 20,
]
texts = st.lists(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join), max_size=8)
sizes = st.tuples(st.integers(1, 600), st.integers(1, 30))
study_settings = st.fixed_dictionaries(
    {},
    optional={
        "ngrams": st.just(2),
        "phrases": st.just(["new york"]),
        "drop": st.just(["ship_sea"]),
        "min_docs": st.just(2),
        "max_docs": st.just(4),
        "best_terms": st.just(2),
        "word_rules": st.just("r"),
    },
)


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
@settings(deadline=None)
@given(texts, study_settings, st.booleans(), sizes)
def test_a_study_on_disk_equals_one_in_memory(texts, options, folds, sizes):
    texts = ["wave tide", "wave wave", "tide foam", "foam", *texts]
    corpus = lp.Corpus(texts, labels=["a", "b", *("ab"[len(text) % 2] for text in texts[2:])])

    def stages():
        stages = lp.Study(corpus, language="english", **options)._stages
        stages.folded = int(folds)
        return stages

    with without_memory(*sizes), pytest.MonkeyPatch.context() as patch:
        if "best_terms" in options:
            patch.setattr(DiskMatrix, "columns", ALL_COLUMNS)
        large = stages()
        assert is_on_disk(large.all_counts(silent).storage)
        # A slice that is no more than one part comes into memory.
        assert is_on_disk(large.weighted(silent).storage) or folds
    small = stages()
    for stage in ("all_counts", "counts", "weighted"):
        assert_same(large.known(stage), getattr(small, stage)(silent))


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
@settings(deadline=None)
@given(texts, st.sampled_from([1, 2]), st.sampled_from([None, ["sea", "gull", "wave"]]), sizes)
def test_textmatrix_and_the_table_of_terms_on_disk(texts, least, vocabulary, sizes):
    corpus, tokenizer = lp.Corpus([*texts, "wave wave"]), lp.StudyTokenizer("english", True)
    count = partial(lp.textmatrix, corpus, min_doc_freq=least, vocabulary=vocabulary)
    with without_memory(*sizes):
        m, table = count(), lp.list_terms(corpus, tokenizer, left_out=True)
    assert is_on_disk(m.storage)
    assert_same(m, count())
    assert table.equals(lp.list_terms(corpus, tokenizer, left_out=True))


def test_counts_above_a_byte_survive_the_uniting_of_a_phrase_and_an_ngram():
    tokenizer = lp.StudyTokenizer("english", ngrams=2, phrases=["new york"])
    m = lp.count_corpus(lp.Corpus(["new york, " * 200 + "new, york, " * 200]), tokenizer)
    assert m["new_york", 0] == 400


@pytest.mark.parametrize("batch", [1, 150, 10_000])
def test_phrases_are_found_in_words_on_disk(batch):
    corpus = lp.Corpus(["the front", "desk", "", "Front desks", "front. Desk", "a front-desk job"])
    with without_memory(batch, 1):
        order = tokenized.TokenizedTexts(corpus.texts, lp.StudyTokenizer("english", True), silent)
    assert np.flatnonzero(order.documents_with("front desk")).tolist() == [3, 5]
    assert np.flatnonzero(copy.deepcopy(order).documents_with("front, desk")).tolist() == [3, 4, 5]


def test_a_matrix_on_disk_can_be_pickled_and_copied(m):
    assert_same(pickle.loads(pickle.dumps(on_disk(m))), m)
    assert_same(copy.deepcopy(on_disk(m)), m)
