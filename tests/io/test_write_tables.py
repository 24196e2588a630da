import csv
import datetime
import io
import unicodedata

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import lsa_port as lp
from lsa_port.io.tables import writing

AWKWARD = [
    "=1+1",
    "'=1+1",
    "''=1",
    "+39",
    "-x",
    "@a",
    "'tis",
    "NA",
    "007",
    "TRUE",
    'a "b"',
    "a,b;c",
]
AWKWARD += ["città", "{=1}", "http://a.b", "<r>&</r>", "_x0041_", "1.5", "a\\", "sep=;", "term"]

names = st.sampled_from(AWKWARD) | st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"]), min_size=1, max_size=6
).filter(lambda name: name == unicodedata.normalize("NFC", name.strip()))
numbers = st.sampled_from([0, 1, 1.234, -12.125, 1000]) | st.floats(-1e30, 1e30, width=64)


@st.composite
def matrices(draw):
    terms, docs = (draw(st.lists(names, min_size=1, max_size=5, unique=True)) for _ in range(2))
    return lp.TextMatrix(
        draw(arrays(float, (len(terms), len(docs)), elements=numbers)), terms, docs
    )


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".mtx"])
@given(m=matrices())
def test_a_matrix_comes_back_unchanged(tmp_path_factory, suffix, m):
    path = tmp_path_factory.mktemp("matrix") / f"m{suffix}"
    lp.write_matrix(m, path)
    back = lp.read_matrix(path)
    assert (list(back.terms), list(back.docs)) == (list(m.terms), list(m.docs))
    # A workbook holds 16 digits.
    np.testing.assert_allclose(np.asarray(back), np.asarray(m), 1e-15 * (suffix == ".xlsx"))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@given(texts=st.lists(names | st.just("a\n\nb"), min_size=1, max_size=6), with_ids=st.booleans())
def test_texts_come_back_unchanged(tmp_path_factory, suffix, texts, with_ids):
    path = tmp_path_factory.mktemp("table") / f"t{suffix}"
    table = pd.DataFrame({"text": texts})
    lp.write_table(table.rename_axis("id") if with_ids else table, path)
    assert list(lp.read_corpus(path, "text").texts) == texts


def test_text_is_never_a_formula(tmp_path):
    table = pd.DataFrame({"=A1": AWKWARD, "n": -1}, index=AWKWARD)
    lp.write_table(table, tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert {cell.data_type for cell in sheet["B"]} == {"s"}
    assert lp.read_table(tmp_path / "t.xlsx")["=A1"].tolist() == AWKWARD
    lp.write_table(table, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    for text, separator in (
        ((tmp_path / "t.csv").read_text("utf-8-sig"), ","),
        (lp.table_text(table), "\t"),
    ):
        rows = list(csv.reader(io.StringIO(text), delimiter=separator))
        signed = {cell for row in rows for cell in row[:2] if cell.startswith(tuple("=+-@"))}
        assert signed == {"+39"}
        assert rows[1] == ["'=1+1", "'=1+1", "-1"]


def test_the_clipboard_round_trip():
    m = lp.TextMatrix(np.full((len(AWKWARD), 2), 1.234), AWKWARD)
    pd.testing.assert_frame_equal(
        lp.parse_matrix(lp.table_text(m.to_pandas())).to_pandas(), m.to_pandas()
    )


def test_the_index_is_written_if_it_says_something():
    assert lp.table_text(pd.DataFrame({"a": [1.0, None]}, [3, 5])) == "a\n1\n\n"
    assert lp.table_text(pd.Series([0.5], ["x"], name="cosine")) == "\tcosine\nx\t0.5\n"
    assert lp.table_text(pd.Series([np.inf]).rename_axis("k")) == "k\tvalue\n0\tInf\n"


def test_the_users_table_goes_back_with_its_types(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text(
        "zip;text;price;day;n;Dim1\n007;a b;1,5;2024-01-31;;x\n12;b c;2;2024-02-01;3;y\n"
    )
    corpus = lp.read_corpus(source)
    coordinates = pd.DataFrame([[0.25, 4], [0.5, 8]], ["d2", "d1"])
    clusters = pd.Series([1], ["d2"], name="cluster")
    lp.write_table(lp.add_columns(corpus, coordinates, clusters), tmp_path / "out.xlsx")
    lp.write_table(lp.read_corpus(tmp_path / "out.xlsx").table, tmp_path / "again.xlsx")
    for name in ("out.xlsx", "again.xlsx"):
        assert list(openpyxl.load_workbook(tmp_path / name).active.values) == [
            ("zip", "text", "price", "day", "n", "Dim1", "dim1 (2)", "dim2", "cluster"),
            ("007", "a b", "1,5", datetime.datetime(2024, 1, 31), None, "x", 0.5, 8, None),
            ("12", "b c", "2", datetime.datetime(2024, 2, 1), 3, "y", 0.25, 4, 1),
        ]


def test_columns_for_a_corpus_without_a_table():
    corpus = lp.Corpus({"a": "x y", "b": "z"}, labels=[["p", "q"], ["p"]])
    table = lp.add_columns(corpus, pd.Series({"b": 2, "a": 1}, name="label"))
    assert lp.table_text(table) == "name\tlabel\ttext\tlabel (2)\na\tp, q\tx y\t1\nb\tp\tz\t2\n"
    with pytest.raises(lp.LsaError, match="no 'ship'"):
        lp.add_columns(corpus, pd.Series({"ship": 1}))


@pytest.mark.parametrize(
    ("table", "name", "message"),
    [
        (pd.DataFrame({"text": ["a", "😀" * 16_384]}), "t.xlsx", "row 3 of the column 'text'"),
        (pd.DataFrame(np.zeros((writing.MAX_ROWS, 1))), "t.xlsx", "1,048,577"),
        (pd.DataFrame(np.zeros((1, 16_385))), "t.xlsx", "16,385"),
        (pd.DataFrame({"text": ["half \ud83d"]}, dtype=object), "t.csv", "broken character"),
        (pd.DataFrame({"text": ["half \ud83d"]}, dtype=object), "t.xlsx", "broken character"),
        (pd.DataFrame({"a": [1]}), "t.ods", r"\.csv, \.tsv, \.xlsx"),
    ],
)
def test_a_refused_table_leaves_the_old_file(tmp_path, table, name, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(lp.LsaError, match=message):
        lp.write_table(table, tmp_path / name)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "old")]


def test_other_programs_read_our_matrices(tmp_path):
    m = lp.example("ship")
    for suffix in ("csv", "mtx", "rds"):
        lp.write_matrix(m, tmp_path / f"m.{suffix}")
        assert np.array_equal(lp.read(tmp_path / f"m.{suffix}"), m)
    assert np.array_equal(pd.read_csv(tmp_path / "m.csv", index_col=0), m)
    assert np.array_equal(scipy.io.mmread(tmp_path / "m.mtx").toarray(), m)
    assert (tmp_path / "m.terms.txt").read_text().split() == list(m.terms)


@pytest.mark.parametrize("name", ["s.vec", "s.txt", "s.rds", "s.lsa"])
def test_a_written_space_has_the_same_term_coordinates(tmp_path, name):
    space = lp.lsa(lp.example("ship"), 2)
    (lp.save if name == "s.lsa" else lp.write_space)(space, tmp_path / name)
    for back in (lp.read(tmp_path / name), lp.read_space(tmp_path / name)):
        pd.testing.assert_frame_equal(back.term_coordinates(), space.term_coordinates())


def test_a_saved_classifier_is_no_space(tmp_path):
    lp.save(lp.Experiment().fit(lp.example("reviews")), tmp_path / "model.lsa")
    with pytest.raises(lp.LsaError, match="holds no space"):
        lp.read_space(tmp_path / "model.lsa")


def test_word2vec_has_no_spaces_in_words(tmp_path):
    space = lp.lsa(lp.TextMatrix([[2, 0], [0, 1]], ["ice cream", "=1+1"]), 2)
    with pytest.warns(lp.LsaWarning, match="'ice cream'"):
        lp.write_space(space, tmp_path / "s.vec")
    assert list(lp.read_space(tmp_path / "s.vec").terms) == ["ice_cream", "=1+1"]


def test_results_need_no_corpus():
    table = lp.add_columns(None, pd.Series({"b": 2}, name="cluster"), pd.DataFrame({0: {"a": 0.5}}))
    assert lp.table_text(table) == "document\tcluster\tdim1\nb\t2\t\na\t\t0.5\n"
    with pytest.raises(lp.LsaError, match="Series or a DataFrame"):
        lp.add_columns(None, [1, 2])
    with pytest.raises(lp.LsaError, match="row numbers"):
        lp.add_columns(None, pd.Series([1, 2]))


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_an_export_that_loses_its_decimal_comma_says_how_to_read_it(tmp_path, name):
    (path := tmp_path / "de.csv").write_text("text;p\na b;1.200\nc d;950\ne f;2.500\n")
    with pytest.warns(lp.LsaWarning, match="'p'.*decimal=','"):
        lp.write_table(lp.read_table(path, decimal=","), tmp_path / name)
    again = lp.Table(lp.read_table(tmp_path / name, decimal=","))
    assert again.column("p").numbers.tolist() == [1200, 950, 2500]
