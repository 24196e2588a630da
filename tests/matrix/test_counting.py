from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import lsa_port as lp
from lsa_port.core.errors import collected_warnings

WORDS = ["Ship", "ships", "the", "sea", "é", "blå", "42", "new", "york", "new_york", "a"]
texts = st.lists(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join), max_size=6)


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
@given(texts, st.integers(1, 3), st.booleans(), st.integers(1, 600))
def test_counts_equal_a_plain_count_whatever_the_batch_size(texts, ngrams, stemming, batch):
    texts = [*texts, "sea"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lsa_port.text.word_stream._BYTES_IN_BATCH", batch)
        m = lp.textmatrix(lp.Corpus(texts), stemming, stopwords=["the"], ngrams=ngrams)
    for position, text in enumerate(texts):
        column = m[:, position]
        assert column[column > 0].to_dict() == Counter(m.recipe.tokenizer(text))


def test_bigrams_equal_scikit_learns_and_tell_the_two_reviews_apart():
    reviews = ["I was impressed, this was not bad", "I was not impressed, this was bad"]
    single = lp.textmatrix(lp.Corpus(reviews))
    assert single[:, 0].tolist() == single[:, 1].tolist()

    peer = CountVectorizer(ngram_range=(1, 2))
    expected = peer.fit_transform(reviews).toarray().T
    terms = [term.replace(" ", "_") for term in peer.get_feature_names_out()]
    m = lp.textmatrix(lp.Corpus(reviews), ngrams=2)
    assert sorted(m.terms) == sorted(terms)
    np.testing.assert_array_equal(m[terms, :], expected)
    assert m["not_bad"].tolist() == [1, 0]


def test_progress_rises_to_one_and_can_cancel():
    corpus = lp.Corpus(["ship " * 60_000] * 4)
    shares = []
    lp.textmatrix(corpus, progress=lambda stage, done: shares.append(done))
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(stage, done):
        if done:
            raise lp.Cancelled

    with pytest.raises(lp.Cancelled):
        lp.textmatrix(corpus, progress=cancel)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (lp.Corpus([]), {}, "no documents"),
        (lp.Corpus(["", "a"]), {}, "texts are empty"),
        (lp.Corpus(["aa", "bb"]), {"min_glob_freq": 2}, "commonest term is in 1"),
        (lp.Corpus(["aa", "bb"]), {"min_doc_freq": 2}, "min_doc_freq"),
        (["some raw text " * 100], {}, r"pass Corpus\(texts\)"),
    ],
)
def test_nothing_to_count_is_explained(source, options, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.textmatrix(source, **options)


def test_many_texts_and_terms_in_one_batch_do_not_overflow_the_keys():
    words = [f"w{number}" for number in range(70_000)]
    m = lp.textmatrix(lp.Corpus(words))
    assert m.terms.tolist() == words
    np.testing.assert_array_equal(m.cells.indices, np.arange(len(words)))
    np.testing.assert_array_equal(m.cells.indptr, np.arange(len(words) + 1))


@pytest.mark.parametrize("second", ["italian", "other.txt", ["the", "of"]])
def test_another_option_is_not_taken_for_stemming(second):
    with pytest.raises(lp.LsaError, match="stemming, is True or False"):
        lp.textmatrix(lp.Corpus(["the ships"]), second)


@given(texts, st.sampled_from([None, 1, 2]), st.sampled_from([None, 2, 3]))
def test_counting_and_then_trimming_is_textmatrix(texts, least, most):
    corpus = lp.Corpus([*texts, "wave", "wave"])
    with collected_warnings() as expected_warnings:
        expected = lp.textmatrix(corpus, True, min_glob_freq=least, max_glob_freq=most)
    with collected_warnings() as warnings:
        m = lp.trim_terms(lp.count_corpus(corpus, lp.Tokenizer(stemming=True)), least, most)
    assert m.to_pandas().equals(expected.to_pandas())
    assert warnings == expected_warnings


def test_counts_may_be_empty_and_trimming_says_why():
    counts = lp.count_corpus(lp.Corpus(["", "a"]), lp.Tokenizer())
    assert counts.shape == (0, 2)
    with pytest.raises(lp.LsaError, match="texts are empty"):
        lp.trim_terms(counts)
    with pytest.raises(lp.LsaError, match="commonest term is in 1") as error:
        lp.trim_terms(lp.count_corpus(lp.Corpus(["aa", "bb"]), lp.Tokenizer()), min_docs=2)
    assert error.value.setting == "min_docs"


def test_pairs_alone_equal_scikit_learns_and_a_query_knows_their_words():
    reviews = ["not bad at all", "bad, not good"]
    peer = CountVectorizer(ngram_range=(2, 2))
    expected = peer.fit_transform(reviews).toarray().T
    terms = [term.replace(" ", "_") for term in peer.get_feature_names_out()]
    m = lp.textmatrix(lp.Corpus(reviews), ngrams=(2, 2))
    assert sorted(m.terms) == sorted(terms)
    np.testing.assert_array_equal(m[terms, :], expected)
    query = m.encoder.read("not bad food")
    assert (query.terms, query.unknown) == (("not_bad",), ("food",))


def test_punctuation_can_be_counted():
    m = lp.textmatrix(lp.Corpus(["Really?! Yes!"]), remove_punctuation=False)
    assert m[:, 0].to_dict() == {"!": 2, "?": 1, "really": 1, "yes": 1}


@pytest.mark.parametrize("name", ["glob_freq", "doc_freq", "word_length"])
@pytest.mark.parametrize(("side", "share"), [("min", 0.05), ("max", 0.5), ("max", 1.0)])
def test_a_share_is_no_bound(name, side, share):
    with pytest.raises(lp.LsaError, match="not a share") as error:
        lp.textmatrix(lp.Corpus(["ship"]), **{f"{side}_{name}": share})
    assert error.value.setting == f"{side}_{name}"
