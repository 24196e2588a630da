"""Reading a table and exporting it gives the same cells."""

import csv
import datetime
import io
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.core.errors import collected_warnings

TYPED = ["1,10", "3.10", "3.1", "007", "+39", "-5", "-", "1e5", "1.234", "1.000", "2.0", "15%"]
TYPED += ["10.0.0.1", "-1001234567890123456", "NA", "TRUE", "#N/A", " a ", " ", "", "a\nb", '"']
TYPED += ["2024-01-31", "2024-01-31 00:00:00", "2024-01-31T10:00", "31/01/2024", "٣", "-0", "1e-05"]
letters = st.characters(exclude_categories=["Cs", "Cc", "Cn"], exclude_characters="=+-@")
cells = st.sampled_from(TYPED) | st.text(letters, max_size=5)
columns = st.sampled_from(
    [cells, st.integers().map(str), st.decimals(-99, 99, places=3).map(str), st.dates().map(str)]
)


@st.composite
def tables(draw):
    kinds = draw(st.lists(columns, min_size=1, max_size=4))
    header = [draw(st.sampled_from(["x", "X", " y ", "2024", "Perché?"])) for _ in kinds]
    rows = draw(st.lists(st.tuples(*kinds), min_size=1, max_size=5))
    return [["text", *header], *([f"answer {at}", *row] for at, row in enumerate(rows))]


def exported(corpus, path):
    added = pd.Series(0.5, corpus.names, name="score")
    with collected_warnings() as notes:
        lp.write_table(lp.add_columns(corpus, added), path)
    assert all("decimal comma" in note for note in notes)
    if path.suffix == ".xlsx":
        return [list(row[:-1]) for row in openpyxl.load_workbook(path).active.iter_rows()]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[:-1] for row in csv.reader(file)]


def reopened(corpus, path):
    counts = lp.TextMatrix([[1] * len(corpus)], ["a"], corpus.names)
    lp.save(lp.lsa(counts, 1), path, corpus=corpus)
    return lp.load_work(path).corpus


def as_typed(value):
    return "" if value is None else str(value)


@settings(max_examples=150)
@example(rows=[["text", " y "], ["answer 0", "0"]], separator=",", quoting=0)
@given(rows=tables(), separator=st.sampled_from(",;\t"), quoting=st.sampled_from([0, 1]))
def test_any_text_table_goes_back_with_the_same_cells(tmp_path_factory, rows, separator, quoting):
    folder, text = tmp_path_factory.mktemp("table"), io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    (folder / "in.csv").write_bytes(text.getvalue().encode())
    with collected_warnings():
        corpus = reopened(lp.read_corpus(folder / "in.csv", header=1), folder / "work.lsa")
    assert exported(corpus, folder / "out.csv") == rows
    assert exported(corpus.subset([-1]), folder / "out.csv") == [rows[0], rows[-1]]
    for row, written in zip(rows, exported(corpus, folder / "out.xlsx"), strict=True):
        for typed, cell in zip(row, written, strict=True):
            assert as_typed(cell.value) in (typed, f"{typed} 00:00:00" * cell.is_date)


numbers = st.integers(-(10**14), 10**14) | st.integers(-(10**6), 10**6).map(lambda n: n / 8)
sheet_cells = st.one_of(
    st.tuples(numbers, st.sampled_from(["General", "00000", "0%", "0.00", '#,##0.0 "kg"'])),
    st.tuples(
        st.sampled_from([each for each in TYPED if each]) | st.booleans(), st.just("General")
    ),
    st.tuples(st.just(datetime.datetime(2024, 1, 31, 9, 30)), st.just("dd/mm/yyyy hh:mm")),
    st.tuples(st.just(datetime.time(9, 30)), st.just("h:mm")),
)


@given(rows=st.lists(st.tuples(sheet_cells, sheet_cells), min_size=1, max_size=5))
def test_any_sheet_goes_back_with_the_same_values_and_formats(tmp_path_factory, rows):
    folder, book = tmp_path_factory.mktemp("sheet"), openpyxl.Workbook()
    book.active.append(["text", "a", "b"])
    for at, row in enumerate(rows, 2):
        book.active.cell(at, 1, "some words")
        for column, (value, code) in enumerate(row, 2):
            book.active.cell(at, column, value).number_format = code
    book.save(folder / "in.xlsx")
    corpus = reopened(lp.read_corpus(folder / "in.xlsx", header=1), folder / "work.lsa")
    written = exported(corpus.subset(slice(None, None, -1)), folder / "out.xlsx")[1:]
    assert [tuple((c.value, c.number_format) for c in row[1:]) for row in written] == rows[::-1]


def test_labels_and_names_are_as_typed(saved):
    path = saved("id,text,chat\n3.10,a,-1001234567890123456\n3.1,b,-1001234567890123457\n")
    corpus = lp.read_corpus(path, label="chat")
    assert corpus.names == ("3.10", "3.1")
    assert corpus.labels == ("-1001234567890123456", "-1001234567890123457")


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (2135, "00000", "02135"),
        (1234567, "00000", "1234567"),
        (21350001, "00000-0000", "02135-0001"),
        (7, '"No. "000', "No. 007"),
        (0.15, "0%", "15%"),
        (0.07, "0.0%", "7.0%"),
        (0.1525, "0%", "15.25%"),
        (3.1, "0.00", "3.10"),
        (-3.125, "0.00", "-3.125"),
        (1234.5, "#,##0.00", "1234.5"),
    ],
)
def test_a_format_shows_in_labels_and_in_csv_without_rounding(
    workbook, tmp_path, value, code, text
):
    corpus = lp.read_corpus(workbook([["text", "label"], ["a b", (value, code)]]))
    assert corpus.labels == (text,)
    assert exported(corpus, tmp_path / "out.csv")[1] == ["a b", text]


def test_a_format_cannot_make_a_formula(workbook, tmp_path):
    corpus = lp.read_corpus(workbook([["text", "n"], ["a b", (1, '"=A1+"0')]]))
    assert exported(corpus, tmp_path / "out.csv")[1] == ["a b", "'=A1+1"]


def test_joined_workbooks_keep_the_formats_of_each(workbook, tmp_path):
    paths = [
        workbook([["text", "n"], ["a b", (0.5, code)]], f"{at}.xlsx")
        for at, code in enumerate(["0%", "0.00"])
    ]
    written = exported(lp.read(paths), tmp_path / "out.xlsx")
    assert [row[1].number_format for row in written[1:]] == ["0%", "0.00"]


def test_a_table_from_the_first_version_has_no_attrs():
    table = lp.load_work(Path(__file__).parents[1] / "version_1.lsa").corpus.table
    assert table.attrs == {}


def test_versions_stay_different_labels_in_a_reopened_study(saved, tmp_path):
    path = saved("text,version\nred wine,3\nred soup,3.0\ncold soup,3.1\ncold wine,3.10\n")
    lp.Study(path, k=2).save(tmp_path / "a.lsa")
    study = lp.Study(tmp_path / "a.lsa").subset([3, 2, 1, 0]).replace(label="version")
    assert study.corpus.labels == ("3.10", "3.1", "3.0", "3")


def test_a_result_for_some_rows_may_repeat_a_heading():
    result = pd.DataFrame([["007", 1]], ["d2"], ["x", "x"])
    whole = lp.add_columns(lp.Corpus(["a b", "c d"]), result)
    assert lp.table_text(whole).splitlines()[1:] == ["d1\ta b\t\t", "d2\tc d\t007\t1"]
