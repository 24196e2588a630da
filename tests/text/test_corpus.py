import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.text.corpus import make_unique


def test_missing_texts_and_labels_keep_their_place():
    corpus = lp.Corpus(pd.Series(["a", None, np.nan]), labels=[np.int64(1), np.nan, ["x", "y"]])
    assert corpus.texts == ("a", "", "")
    assert corpus.names == ("d1", "d2", "d3")
    assert corpus.labels == (1, None, ("x", "y"))


def test_a_subset_takes_names_labels_and_table_along():
    table = pd.DataFrame({"stars": [5, 1, 3]})
    corpus = lp.Corpus({"a": "A", "b": "B", "c": "C"}, labels=["x", "y", "z"], table=table)
    part = corpus.subset([2, 0])
    assert (part.texts, part.names, part.labels) == (("C", "A"), ("c", "a"), ("z", "x"))
    assert part.table["stars"].tolist() == [3, 5]
    assert corpus.subset([False, True, False]).text("b") == "B"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("one text",), r"Corpus\(\[text\]\)"),
        ((["a", "b"], ["n", "n"]), "these repeat: 'n'"),
        ((["a", "b"], None, ["x"]), "1 labels for 2 documents"),
        (([["a", 2]],), "Document 1 is a list"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.Corpus(*arguments)


@given(st.lists(st.sampled_from(["a", "b", "a (2)", "a (3)", "a (2) (2)"])))
def test_repeats_are_told_apart_and_first_uses_kept(names):
    unique = make_unique(names)
    assert len(set(unique)) == len(names)
    assert all(unique[names.index(name)] == name for name in names)


def test_a_series_that_names_the_documents_is_matched_by_name():
    corpus = lp.Corpus(pd.Series({"a": "A", "b": "B"}), labels=pd.Series({"b": "y", "a": "x"}))
    assert (corpus.names, corpus.labels) == (("a", "b"), ("x", "y"))
    assert corpus.subset(pd.Series({"b": True, "a": False})).texts == ("B",)


@pytest.mark.parametrize("which", [["b", "c"], {"c", "b"}, slice(1, None), np.array(["b", "c"])])
def test_a_subset_by_names_or_a_slice(which):
    assert lp.Corpus({"a": "A", "b": "B", "c": "C"}).subset(which).texts == ("B", "C")


@pytest.mark.parametrize("argument", ["names", "labels"])
def test_columns_are_matched_by_index_or_refused(argument):
    table = pd.DataFrame({"text": ["B", "A"], "other": ["b", "a"]})
    corpus = lp.Corpus(table["text"].sort_values(), **{argument: table["other"]})
    assert getattr(corpus, argument) == ("a", "b")
    with pytest.raises(lp.LsaError, match="index"):
        lp.Corpus(table["text"], **{argument: table["other"].set_axis([5, 6])})
    with pytest.raises(lp.LsaError, match="as a list"):
        lp.Corpus(table["text"], **{argument: {"a", "b"}})
