import pytest

import lsa_port as lp

CORPUS = lp.Corpus(
    [
        "The rooms, room 12 x",
        "A room in the hotel, views http://example.org",
        "hotels view rooms odd",
    ]
)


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
