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


TEXTS = ["ship sea", "sea wood"]


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (pd.Series(TEXTS, [7, 7]), ["d1", "d2"]),
        (pd.Series(TEXTS, ["a", "b"], "category"), ["a", "b"]),
        (pd.Series([text.split() for text in TEXTS]), ["d1", "d2"]),
        (pd.DataFrame({"stars": [1, 2], "review": TEXTS}, ["a", "b"]), ["a", "b"]),
        (pd.DataFrame({"doc_id": ["a", "b"], "topic": ["x", "y"], "text": TEXTS}), ["a", "b"]),
    ],
)
def test_textmatrix_takes_pandas(source, names):
    assert lp.textmatrix(source).to_pandas().to_dict() == {
        names[0]: {"sea": 1, "ship": 1, "wood": 0},
        names[1]: {"sea": 1, "ship": 0, "wood": 1},
    }


def test_a_missing_text_keeps_its_place():
    with pytest.warns(lp.LsaWarning, match="'d1', 'd2'"):
        assert lp.textmatrix(pd.Series([".", None, "sea"]))["sea"].tolist() == [0, 0, 1]


def test_a_series_of_files_is_read(tmp_path):
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for path, text in zip(paths, TEXTS, strict=True):
        path.write_text(text)
    for series in (pd.Series(paths), pd.Series(map(str, paths))):
        assert lp.textmatrix(series)["sea"].to_dict() == {"a.txt": 1, "b.txt": 1}
    with pytest.raises(lp.LsaError, match="no file"):
        lp.textmatrix(pd.Series(map(str, [tmp_path / "lost.txt", *paths])))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (pd.DataFrame({"pros": TEXTS, "cons": TEXTS}), "'pros', 'cons'"),
        (pd.DataFrame({"d1": [1, 2]}), "TextMatrix"),
        (pd.Series([1, 2]), "numbers"),
        (pd.Series([], dtype=object), "no documents"),
    ],
)
def test_a_source_without_an_obvious_column_of_texts_is_refused(source, cause):
    with pytest.raises(lp.LsaError, match=cause):
        lp.textmatrix(source)


def test_a_corpus_is_indexed_by_position_name_slice_or_mask():
    corpus = lp.Corpus(TEXTS, ["a", "b"], ["x", "y"])
    assert corpus[0] == corpus["a"] == corpus[-2] == TEXTS[0]
    assert corpus[1:].labels == corpus[[False, True]].labels == corpus[["b"]].labels == ("y",)
    assert list(corpus) == TEXTS
    assert ("a" in corpus, TEXTS[0] in corpus, [] in corpus) == (True, False, False)
    for key in (2, -3, "c", 0.5):
        with pytest.raises(lp.LsaError):
            corpus[key]


def test_warnings_about_files_can_be_shared_without_their_names(tmp_path):
    (tmp_path / "ann.txt").write_bytes("café au lait".encode("cp1252"))
    (tmp_path / "bob.bin").write_bytes(bytes(range(32)) * 9)
    with lp.collected_warnings() as messages:
        lp.textmatrix(tmp_path)
    for name, message in zip(("bob", "ann"), messages, strict=True):
        assert name in message
        assert name not in message.redacted
