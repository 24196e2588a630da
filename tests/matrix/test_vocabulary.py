"""The table of terms, and the pairs that could be phrases."""

import pytest
from scipy.stats import chi2_contingency

import lsa_port as lp

CORPUS = lp.Corpus(
    [
        "The rooms, room 12 x",
        "A room in the hotel, views http://example.org",
        "hotels view rooms odd",
    ]
)
KINDS = pytest.mark.parametrize("kind", [lp.Tokenizer, lp.StudyTokenizer])


def test_each_word_that_is_left_out_has_its_reason():
    options = {"stopwords": ["the", "a", "in"], "drop": ["hotel"], "remove_numbers": True}
    tokenizer = lp.StudyTokenizer("english", True, **options)
    table = lp.list_terms(CORPUS, tokenizer, 2, 2, left_out=True)
    assert {term: tuple(row) for term, row in table.iterrows()} == {
        "room": ("room, rooms", 4, 3, "too common"),
        "view": ("view, views", 2, 2, ""),
        "hotel": ("hotel, hotels", 2, 2, "dropped"),
        "the": ("the", 2, 2, "stop word"),
        "a": ("a", 1, 1, "stop word"),
        "in": ("in", 1, 1, "stop word"),
        "12": ("12", 1, 1, "number"),
        "x": ("x", 1, 1, "too short"),
        "odd": ("odd", 1, 1, "too rare"),
        "http://example.org": ("http://example.org", 1, 1, "link"),
    }


@pytest.mark.parametrize("kind", [lp.Tokenizer, lp.StudyTokenizer])
@pytest.mark.parametrize(
    "options", [{}, {"ngrams": 2}, {"ngrams": (2, 2)}, {"phrases": ["a room"]}]
)
def test_the_table_agrees_with_the_counts(kind, options):
    tokenizer = kind("english", True, stopwords=["the"], **options)
    table, counts = lp.list_terms(CORPUS, tokenizer), lp.count_corpus(CORPUS, tokenizer)
    assert table["count"].to_dict() == counts.sum(axis=1).to_dict()
    assert table["documents"].to_dict() == (counts > 0).sum(axis=1).to_dict()
    assert table["count"].is_monotonic_decreasing


def test_texts_without_words_give_an_empty_table():
    assert lp.list_terms(lp.Corpus([""]), lp.StudyTokenizer(), left_out=True).shape == (0, 4)


@KINDS
def test_the_score_is_scipys_log_likelihood_ratio(kind):
    texts = [
        "the gate agents left",
        "gate agents and gate agent",
        "the gate closed",
        "travel agent",
    ]
    table = lp.collocations(lp.Corpus(texts), kind("english", True, stopwords=["the", "and"]))
    # Of the 10 pairs, 4 start with "gate" and 4 end in "agent"; 3 do both.
    expected = chi2_contingency([[3, 1], [1, 5]], False, "log-likelihood").statistic
    assert table.index.tolist() == ["gate agents"]
    assert table.iloc[0].tolist() == [3, 2, pytest.approx(expected)]


@KINDS
@pytest.mark.parametrize("gap", [". ", ", ", " the ", "\n\n", " - "])
def test_words_that_do_not_stand_side_by_side_are_no_pair(kind, gap):
    corpus = lp.Corpus([f"cold{gap}soup", "warm bread", "cold", "soup"] * 3)
    assert lp.collocations(corpus, kind(stopwords=["the"])).index.tolist() == ["warm bread"]


@KINDS
def test_each_proposal_works_as_a_phrase(kind):
    corpus = lp.Corpus(
        ["Lost bags. Late flights again", "lost bags, late flights", "我喜欢绿茶"] * 2
    )
    table = lp.collocations(corpus, kind("english", True), top=None)
    assert len(table) >= 3
    for phrase, count in table["count"].items():
        tokenizer = kind("english", True, phrases=[phrase])
        counts = lp.count_corpus(corpus, tokenizer)
        (term,) = counts.recipe.tokenizer(phrase)
        assert counts[term].sum() == count


def test_no_pairs_give_an_empty_table_and_a_bad_top_an_error():
    assert lp.collocations(lp.Corpus([""]), lp.StudyTokenizer()).shape == (0, 3)
    with pytest.raises(lp.LsaError, match="top is a whole number"):
        lp.collocations(lp.Corpus([""]), lp.StudyTokenizer(), top=0)
