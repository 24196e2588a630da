"""The fixtures come from real R, by scripts/make_r_fixtures.R."""

import datetime
from pathlib import Path

import pandas as pd
import pytest

import lsa_port as lp

FIXTURES = Path(__file__).parents[1] / "r_fixtures"
CASES = FIXTURES / "text_cases.rds"
TEXTS = ("the soup was cold", "a slow café", "good wine and good food")
REVIEWS = {
    "doc_id": ["a", "b", "c"],
    "text": list(TEXTS),
    "stars": [1, None, 5],
    "kind": ["food", "staff", "food"],
    "day": [datetime.date(2024, 2, 29), None, datetime.date(1969, 12, 31)],
}


def cells(table):
    return {
        heading: [None if cell is pd.NA or cell != cell else cell for cell in column.tolist()]
        for heading, column in table.items()
    }


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("texts_*.rds")), ids=lambda path: path.name)
def test_every_form_gives_the_same_corpus(path):
    assert lp.file_kind(path) == "table"
    corpus = lp.read(path)
    assert (corpus.texts, corpus.names, corpus.labels) == (TEXTS, ("a", "b", "c"), None)
    assert cells(corpus.table) == cells(lp.read_table(path)) == REVIEWS
    assert lp.read(path, label="Stars").labels == ("1", None, "5")
    other = lp.read_corpus(path, "kind", "doc_id", "text")
    assert (other.texts, other.labels, other.names) == (
        ("food", "staff", "food"),
        tuple("abc"),
        TEXTS,
    )
    with pytest.raises(lp.LsaError, match=r"is no matrix.*read\(\)"):
        lp.read_matrix(path)


@pytest.mark.parametrize("file", ["named_vector.rds", "named_list.rds"])
def test_named_texts(file):
    corpus = lp.read(FIXTURES / file)
    assert (corpus.texts, corpus.names) == (TEXTS, ("a", "b", "c"))


@pytest.mark.parametrize(
    ("name", "texts", "names"),
    [
        ("vector", (*TEXTS, ""), ("d1", "d2", "d3", "d4")),
        ("lines", ("the soup\nwas cold", "good wine"), ("d1", "d2")),
        ("vector_source", TEXTS, ("d1", "d2", "d3")),
        ("bare_documents", tuple(map(str.upper, TEXTS)), ("d1", "d2", "d3")),
        ("tagged", ("the soup\nwas cold", *TEXTS[1:]), ("1", "2", "3")),
        ("row_names", TEXTS, ("x.txt", "y.txt", "z.txt")),
        ("text_and_stars", ("cold", "slow", "good"), ("d1", "d2", "d3")),
        ("phrases_and_stars", TEXTS, ("d1", "d2", "d3")),
        ("id_phrases_and_stars", TEXTS, ("a", "b", "c")),
    ],
)
def test_other_shapes_of_texts(name, texts, names):
    corpus = lp.read(CASES, name=name)
    assert (corpus.texts, corpus.names) == (texts, names)


def test_short_answers_beside_numbers_are_no_matrix():
    assert lp.file_kind(CASES, name="repeats_and_stars") == "table"


def test_tags_that_tell_tm_documents_apart_are_columns():
    table = lp.read_table(CASES, name="tagged")
    assert (list(table), table["author"].tolist()) == (["doc_id", "text", "author"], list("xyx"))


def test_each_type_of_column_and_its_way_back_out(tmp_path):
    with pytest.warns(lp.LsaWarning, match="Left out columns.*'bytes'"):
        corpus = lp.read_corpus(CASES, name="typed")
    noon = datetime.datetime(2024, 7, 1, 12, 30)
    expected = {
        "text": ["NA", None],
        "price": [1.5, None],
        "is_new": [True, None],
        "size": [None, "big"],
        "sent": [noon, None],
        "sent_lt": [noon, None],
        "took": [datetime.timedelta(minutes=90), None],
        "tweet": [1234567890123456789, None],
        "agrees": ["yes", 7],
        "tags": [["a", "b"], None],
        "user.age": [30, 41],
        "scores.x": [1, 2],
        "scores.y": [3, 4],
    }
    assert (corpus.texts, cells(corpus.table)) == (("NA", ""), expected)
    lp.write_table(corpus.table, tmp_path / "out.csv")
    assert "1234567890123456789" in (tmp_path / "out.csv").read_text("utf-8")


def test_a_data_frame_goes_before_the_vectors_beside_it():
    path = FIXTURES / "texts.RData"
    assert lp.read(path).texts == TEXTS
    assert lp.read(path, name="stop_words").texts == ("the", "a")
    # doc_id is both a vector in the workspace and a column.
    assert lp.read(path, name="doc_id").texts == TEXTS
    assert lp.read_corpus(path, name=False).names == ("d1", "d2", "d3")


def test_name_picks_an_object_a_column_or_both():
    path = FIXTURES / "two_tables.RData"
    with pytest.raises(lp.LsaError, match="'reviews', 'answers'") as caught:
        lp.read(path)
    assert caught.value.setting == "name"
    assert lp.read(path, name="reviews").names == ("a", "b", "c")
    assert lp.read(path, text="answer").texts == ("too long", "just right")
    assert lp.read(path, name="who").names == lp.read(path, name="answers$who").names == ("p", "q")
    assert list(lp.read_table(path, name="answers")) == ["who", "answer"]
    with pytest.raises(lp.UnknownNameError, match="no object 'review'"):
        lp.read(path, name="review")


def test_texts_beside_a_matrix_are_pointed_out():
    path = FIXTURES / "texts_and_counts.RData"
    with pytest.warns(lp.LsaWarning, match="also holds texts.*name='reviews'"):
        assert lp.read(path).shape == (5, 4)
    assert lp.read_matrix(path).shape == (5, 4)
    assert lp.read_corpus(path).texts == lp.read(path, label="kind").texts == TEXTS


def test_a_matrix_is_no_corpus():
    with pytest.raises(lp.LsaError, match=r"no table of texts.*read\(\)"):
        lp.read_corpus(FIXTURES / "same_dtm.rds")
