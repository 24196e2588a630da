import pickle

import pytest

import lsa_port as lp

TOKENS = [["C++", "run/VERB", "New York", "C"], ["c++", "C++", "."], None]
pytestmark = pytest.mark.filterwarnings("ignore:No term is left")


@pytest.mark.parametrize(
    "count", [lp.textmatrix, lambda c: lp.count_corpus(c, lp.StudyTokenizer())]
)
def test_tokens_are_kept_as_given_in_counts_queries_and_new_texts(count):
    m = count(lp.Corpus(TOKENS).subset([1, 0, 2]))
    expected = {"C++": 2, "c++": 1, ".": 1, "run/VERB": 1, "New York": 1, "C": 1}
    assert m.sum(axis=1).to_dict() == expected
    assert m.encoder.read("C++ run/VERB run").terms == ("C++", "run/VERB")
    assert m.encoder.read("New York").terms == ("New York",)
    assert lp.query(["New York", "C"], m).sum() == 2
    assert m.encode([["New York", "c++"]])[["New York", "c++", "C++"], 0].tolist() == [1, 1, 0]


def test_settings_that_are_asked_for_still_apply():
    corpus = lp.Corpus([["The", "Big", "Apple", "a", "US"]])
    m = lp.textmatrix(corpus, min_word_length=2, stopwords=["the"], phrases=["big apple"])
    assert m.terms.tolist() == ["Big_Apple", "US"]


def test_tokens_are_marked_and_found_whole():
    corpus = lp.Corpus(TOKENS)
    tokenizer = lp.textmatrix(corpus).recipe.tokenizer
    assert lp.snippet(corpus.texts[0], ["New York", "C"], tokenizer).marks == [(13, 21), (22, 23)]
    assert lp.concordance(corpus, tokenizer, "C++")["left"].tolist() == ["", "c++"]


def test_a_corpus_gives_its_tokens_back():
    corpus = pickle.loads(pickle.dumps(lp.Corpus(TOKENS)))
    assert corpus.tokens == (tuple(TOKENS[0]), tuple(TOKENS[1]), ())
    assert corpus.texts[1] == "c++ C++ ."
    assert lp.Corpus(corpus.tokens).tokens == corpus.tokens
    assert lp.Corpus(["a b"]).tokens is None
    with pytest.raises(lp.LsaError, match="Document 2 is a text, and others are lists"):
        lp.Corpus([["a"], "b"])
