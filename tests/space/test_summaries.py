"""Gong and Liu's summary."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lsa_port as lp

PLAIN = lp.Tokenizer()


def test_each_sentence_lies_furthest_out_on_its_dimension():
    corpus = lp.example("reviews")
    present = np.asarray(lp.textmatrix(corpus) > 0)
    _, s, vt = np.linalg.svd(present, full_matrices=False)
    expected = []
    for loadings in abs(vt[:5]):
        expected.append(next(at for at in np.argsort(-loadings) if at not in expected))
    summary = lp.summarize(corpus, 5, tokenizer=PLAIN, whole=True)
    assert summary["sentence"].tolist() == [corpus.texts[at] for at in expected]
    assert summary["document"].tolist() == [corpus.names[at] for at in expected]
    assert_allclose(summary["share"], s[:5] ** 2 / present.sum())


def test_sentences_are_traced_to_their_rows_and_found_by_stem():
    texts = ["It is so. The ships sailed the ocean.", None, "A ship sails. And the trees grow."]
    summary = lp.summarize(pd.Series(texts, [10, 20, 30]), 2)
    assert summary[["sentence", "document", "position"]].to_numpy().tolist() == [
        ["The ships sailed the ocean.", 10, 2],
        ["And the trees grow.", 30, 2],
    ]
    assert summary["terms"][1] == "grow, trees"


def test_a_studys_edits_to_the_words_count():
    texts = ["hotel staff manager desk", "noisy", "loud", "noisy", "loud", "loud"]
    study = lp.Study(texts, merge={"noisy": ["loud"]}, language="english")
    assert lp.summarize(texts, 1, tokenizer=PLAIN)["sentence"][0] == texts[0]
    assert lp.summarize(texts, 1, tokenizer=study.counts.recipe.tokenizer)["terms"][0] == "noisy"


def test_lists_of_tokens_are_taken_whole():
    summary = lp.summarize([["new york", "."], ["new york"]], 1)
    assert summary["sentence"].tolist() == ["new york ."]


@given(st.lists(st.sets(st.sampled_from(["ship", "sea", "tree", "oak"]), min_size=1), min_size=1))
def test_there_is_one_different_sentence_for_each_dimension(bags):
    texts = [" ".join(sorted(bag)) for bag in bags]
    rank = np.linalg.matrix_rank(np.asarray(lp.textmatrix(lp.Corpus(texts))))
    chosen = lp.summarize(["", *texts], 9, tokenizer=PLAIN, whole=True)["sentence"]
    assert len(chosen) == chosen.nunique() == rank
    assert set(chosen) <= set(texts)


@pytest.mark.parametrize("texts", ["", [], "It is the one that they were.", ["...", None]])
def test_there_must_be_words(texts):
    with pytest.raises(lp.LsaError, match="nothing to summarize"):
        lp.summarize(texts, tokenizer=lp.Tokenizer(stopwords=[*lp.stopwords(), "one"]))
