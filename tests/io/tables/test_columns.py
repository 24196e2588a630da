import pandas as pd
import pytest

import lsa_port as lp


@pytest.mark.parametrize(
    "header", ["Authors,Title,Year,Abstract", "Authors,Document Title,Publication Year,Abstract"]
)
def test_a_paper_is_its_title_and_abstract(saved, header):
    rows = "Roe A.,Moss,2020,It grows on walls.\n"
    rows += "Doe B.,Ferns,2021,[No abstract available]"
    corpus = lp.read(saved(f"{header}\n{rows}\n"))
    assert corpus.texts == ("Moss\n\nIt grows on walls.", "Ferns")
    assert corpus.table["Abstract"][1] == "[No abstract available]"


@pytest.mark.parametrize(
    "cell", ["No abstract.", "[Abstract not available]", "NO ABSTRACT PROVIDED"]
)
def test_a_placeholder_is_an_empty_text(saved, cell):
    kept = "No abstract idea survives contact with MATLAB© today."
    assert lp.read(saved(f"Abstract\n{cell}\n{kept}\n")).texts == ("", kept)


def test_several_columns_are_joined(saved):
    corpus = lp.read(saved("Lob,Kritik\ngut,laut\n,kalt\n"), text=["kritik", "LOB"])
    assert corpus.texts == ("laut\n\ngut", "kalt")
    assert corpus.table.attrs["columns"] == {"text": ["Kritik", "Lob"], "label": None, "name": None}


@pytest.mark.parametrize(
    ("heading", "first"),
    [
        *((each, "Anna") for each in ("name", "Nome", "author", "e-mail", "user")),
        ("id", "anna@example.org"),
        ("ID", "Anna Example"),
        ("", "Anna Example"),
    ],
)
def test_people_never_name_documents_unasked(saved, heading, first):
    path = saved(f"{heading},text\n{first},a b\nx,c d\n")
    assert lp.read(path).names == ("d1", "d2")
    assert lp.read(path, name=heading or "row name").names == (first, "x")


def test_a_frame_keeps_the_types_of_its_labels_and_is_not_changed():
    frame = pd.DataFrame({"Review": ["a b c", None], "class": [1, 2], "ok": [True, None]}, [7, 3])
    corpus = lp.corpus_from_table(frame)
    assert (corpus.texts, corpus.labels, corpus.names) == (("a b c", ""), (1, 2), ("d1", "d2"))
    assert lp.column_labels(corpus.subset([1, 0]), "OK") == (None, True)
    assert (frame.attrs, list(frame.index), list(corpus.table)) == ({}, [7, 3], list(frame))


def test_an_index_of_strings_names_the_documents():
    frame = pd.DataFrame({0: ["a b c", "d e f"], "id": [1, 2]}, ["x", "y"])
    assert lp.corpus_from_table(frame).names == ("x", "y")
    assert lp.corpus_from_table(frame, 0, name="id").names == ("1", "2")
    assert lp.corpus_from_table(frame, name=False).names == ("d1", "d2")
    assert list(lp.corpus_from_table(frame.rename_axis("who")).table) == ["who", 0, "id"]


def test_any_column_gives_the_labels_that_it_would_have_given(saved):
    path = saved('"text","a","b"\n"x y",1,"007"\n"y z",NA,"7"\n')
    corpus = lp.read(path)
    assert [lp.column_labels(corpus, each) for each in "ab"] == [("1", None), ("007", "7")]
    assert lp.read(path, label="a").labels == ("1", None)
    with pytest.raises(lp.UnknownNameError, match="no column 'c'") as caught:
        lp.column_labels(corpus, "c")
    assert caught.value.setting == "label"
