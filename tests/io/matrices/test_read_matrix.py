from itertools import product
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lsa_port as lp

TERMS, DOCS = ["città", "NA", "007", "ice cream"], ["d1", "d2", "d3"]
CELLS = [[1, 3, 0], [0, 1, 0], [2.5, 0, 2], [1000, 1234.5, 2]]
CLEAN = "term,d1,d2,d3\ncittà,1,3,0\nNA,0,1,0\n007,2.5,0,2\nice cream,1000,1234.5,2\n"
TABS, SEMICOLONS = CLEAN.replace(",", "\t"), CLEAN.replace(",", ";").replace(".", ",")
# As R 4 writes the same matrix.
R_CSV = '"","d1","d2","d3"\n"città",1,3,0\n"NA",0,1,0\n"007",2.5,0,2\n"ice cream",1000,1234.5,2\n'
R_TABLE = '"d1" "d2" "d3"\n"città" 1 3 0\n"NA" 0 1 0\n"007" 2.5 0 2\n"ice cream" 1000 1234.5 2\n'
LONG = "città,d1,1\ncittà,d2,3\nNA,d2,1\n007,d1,2.5\n007,d3,2\n" + (
    "ice cream,d1,1000\nice cream,d2,1234.5\nice cream,d3,2\n"
)
SPELLINGS = {
    "clean": CLEAN,
    "write.csv": R_CSV,
    "write.csv2": R_CSV.replace(",", ";").replace(".", ","),
    "write.table": R_TABLE,
    "write.table with decimal commas": R_TABLE.replace(".", ","),
    "short header with tabs": TABS.removeprefix("term\t"),
    "aligned": R_TABLE.replace('" ', '"    ').replace("\n", " \n  "),
    "semicolons": SEMICOLONS,
    "sep line": "sep=;\r\n" + SEMICOLONS.replace("\n", "\r\n"),
    "space after comma": CLEAN.replace(",", ", "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": CLEAN.replace("\n", ",\n").replace("d3,", "d3"),
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "empty rows": CLEAN.replace("\nNA", "\n\n,,,\nNA"),
    "thousands points": SEMICOLONS.replace("1000", "1.000").replace("1234", "1.234"),
    "thousands commas": TABS.replace("1000", "1,000").replace("1234", "1,234"),
    "thousands spaces": SEMICOLONS.replace("1234", "1\u202f234"),
    "exponent": CLEAN.replace("1000", "1e+03"),
    "decomposed accents": CLEAN.replace("à", "a\u0300"),
    "long": "term,document,count\n" + LONG,
    "long from R": ",Terms,Docs,Freq\n" + "".join(f"1,{line}\n" for line in LONG.splitlines()),
    "long in another order": "n,doc,word\n"
    + "".join(",".join(line.split(",")[::-1]) + "\n" for line in LONG.splitlines()),
}


def parts(m):
    return list(m.terms), list(m.docs), np.asarray(m).tolist()


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_matrix_reads_the_same_however_it_was_saved(saved, spelling):
    text = SPELLINGS[spelling]
    for m in (lp.read(saved(text)), lp.read(saved(text, "m.txt")), lp.parse_matrix(text)):
        assert parts(m) == (TERMS, DOCS, CELLS)


@pytest.mark.parametrize("name", ["m.xlsx", "m.ods"])
def test_workbooks(tmp_path, name):
    pd.DataFrame(CELLS, TERMS, DOCS).to_excel(tmp_path / name, startrow=2, startcol=1)
    assert parts(lp.read(tmp_path / name)) == (TERMS, DOCS, CELLS)


@pytest.mark.parametrize("cell", ["#DIV/0!", True, "n/a"])
def test_a_sheet_cell_that_is_no_number(tmp_path, cell):
    book = openpyxl.Workbook()
    for row in ([], [None, 2023, 2024], [True, 1, "2"], [7, 3, cell]):
        book.active.append(row)
    book.save(tmp_path / "m.xlsx")
    with pytest.raises(lp.LsaError, match=r"row 4 \('7'\), column '2024'"):
        lp.read_matrix(tmp_path / "m.xlsx")


def test_an_r_matrix_is_turned_once(tmp_path):
    dtm = Path(__file__).parents[1] / "r_fixtures" / "same_dtm.rds"
    assert parts(lp.read(dtm, docs_in_rows=True)) == parts(lp.read(dtm))
    lp.write_matrix(lp.TextMatrix(CELLS, TERMS, DOCS).T, tmp_path / "m.rds")
    assert parts(lp.read(tmp_path / "m.rds", docs_in_rows=True)) == (TERMS, DOCS, CELLS)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Counts\n" + CLEAN, "row 1"),
        ("Counts of words\n\n" + R_CSV, "row 1"),
        ("Year,2024,,\nBy,Anna,,\n,,,\n" + CLEAN, "rows 1 and 2"),
        ("Year,2024,,\n,,,\n" + R_CSV, "row 1"),
        (",Group,,\n" + CLEAN, "row 1"),
        (",Keys,Values\nterm,document,count\n" + LONG, "row 1"),
    ],
)
def test_rows_above_the_header_are_left_out_and_named(saved, text, rows):
    with pytest.warns(lp.LsaWarning, match=f"Left out {rows} of 'm.csv'"):
        assert parts(lp.read(saved(text))) == (TERMS, DOCS, CELLS)


def test_the_user_says_where_the_header_is(saved):
    path = saved("a note\nLexem,2023,2024\nx,1,2\n")
    assert parts(lp.read_matrix(path, header=2)) == (["x"], ["2023", "2024"], [[1, 2]])
    m = lp.read_matrix(saved("word,1,2\nx,3,4\n"), header=False)
    assert parts(m) == (["word", "x"], ["d1", "d2"], [[1, 2], [3, 4]])
    m = lp.read_matrix(saved("7,8\n10,1,2\n20,3,4\n30,5,6\n"), header=1)
    assert (list(m.terms), list(m.docs)) == (["10", "20", "30"], ["7", "8"])


@pytest.mark.parametrize("header", [0, -1, 2, 99])
def test_a_header_row_that_is_not_there(saved, header):
    with pytest.raises(lp.LsaError, match="header") as caught:
        lp.read_matrix(saved(",a\n\nx,1\n"), header=header)
    assert caught.value.setting == "header"


SHIP_AND_BOAT = (["ship", "boat"], ["1", "2"], [[1, 3], [0, 4]])


@pytest.mark.parametrize(
    "text",
    [
        "doc_id,ship,boat\n1,1,0\n2,3,4\n",
        ",Document,ship,boat\n0,1,1,0\n1,2,3,4\n",
        "    Terms\nDocs ship boat\n   1    1    0\n   2    3    4\n",
    ],
)
def test_rows_that_are_headed_as_documents(saved, text):
    assert parts(lp.read_matrix(saved(text))) == SHIP_AND_BOAT
    assert parts(lp.read(saved(text), docs_in_rows=True)) == SHIP_AND_BOAT
    with pytest.warns(lp.LsaWarning, match="docs_in_rows=True"):
        assert list(lp.read_matrix(saved(text), docs_in_rows=False).terms) == ["1", "2"]


@pytest.mark.parametrize(
    "docs",
    [
        ["a.txt", "b c.PDF"],
        ["text1", "text2"],
        ["127", "144"],
        ["1789-Washington", "1793-Washington"],
    ],
)
def test_rows_with_the_names_of_documents(saved, docs):
    path = saved(f",ship,boat\n{docs[0]},1,0\n{docs[1]},3,4\n")
    with pytest.warns(lp.LsaWarning, match="read as documents.*docs_in_rows=False"):
        assert parts(lp.read(path)) == (["ship", "boat"], docs, [[1, 3], [0, 4]])
    assert list(lp.read(path, docs_in_rows=False).terms) == docs


@pytest.mark.parametrize(
    "text",
    [
        ",a.txt,b.txt\nindex.html,1,2\nreadme.md,3,4\n",
        ",emma,persuasion\nship,1,2\nreadme.txt,3,4\n",
        ",emma.txt,anne.txt\nSchiff,1,2\nBoot,3,4\n",
        ",news,sport\nt1,1,2\nt2,3,4\n",
        "term,ship,boat\nd1,1,2\nd2,3,4\n",
        "Document,d1,d2\nship,1,2\nboat,3,4\n",
    ],
)
def test_rows_that_stay_terms(saved, text):
    assert np.asarray(lp.read_matrix(saved(text))).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("terms", [["a.txt", "b.txt"], ["1", "2"], ["Emma", "Anne"]])
@pytest.mark.parametrize("docs", [["ship", "boat"], ["doc_id", "x"]])
def test_what_we_write_is_never_turned(tmp_path, terms, docs):
    lp.write_matrix(lp.TextMatrix([[1, 2], [3, 4]], terms, docs), tmp_path / "m.csv")
    assert parts(lp.read(tmp_path / "m.csv")) == (terms, docs, [[1, 2], [3, 4]])


def test_a_few_titles_against_many_words_are_documents():
    words = ["".join(pair) for pair in product("abcdefgh", repeat=2)]
    text = f",{','.join(words)}\nEmma{',1' * 64}\nLady Susan{',2' * 64}"
    with pytest.warns(lp.LsaWarning, match="read as documents"):
        assert list(lp.parse_matrix(text).terms) == words


def test_terms_that_are_also_headings_do_not_make_a_table_long(saved):
    m = lp.read(saved("doc_id,word,n,count\na,1,2,3\nb,4,5,6\n"))
    assert parts(m) == (["word", "n", "count"], ["a", "b"], [[1, 4], [2, 5], [3, 6]])


def test_numbers_that_r_shortened_are_written_in_full():
    assert list(lp.parse_matrix('"","99999","1e+05"\n"x",1,2').docs) == ["99999", "100000"]


@pytest.mark.parametrize(
    ("text", "terms", "docs"),
    [
        ("1 2\n3 4", ["t1", "t2"], ["d1", "d2"]),
        ("1,2\n3,4", ["t1", "t2"], ["d1", "d2"]),
        ("a 1 2\nb\t3 4", ["a", "b"], ["d1", "d2"]),
        ("x y\n1 2\n3 4", ["t1", "t2"], ["x", "y"]),
        ("   x y\na  1 2\nb  3 4", ["a", "b"], ["x", "y"]),
        ("   docs\nterms x y\n  a 1 2\n  b 3 4", ["a", "b"], ["x", "y"]),
        ("\t2023\t2024\n10\t1\t2\n20\t3\t4", ["10", "20"], ["2023", "2024"]),
        ("word,1,2\nnull,1,2\nTRUE,3,4", ["null", "TRUE"], ["1", "2"]),
        ("1 2\na 1 2\nb 3 4", ["a", "b"], ["1", "2"]),
        ("     [,1] [,2]\n[1,]    1    2\n[2,]    3    4", ["[1,]", "[2,]"], ["[,1]", "[,2]"]),
    ],
)
def test_typed_matrices(text, terms, docs):
    assert parts(lp.parse_matrix(text)) == (terms, docs, [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    "text", ['"x"\n"a" 1\n"b" 2\n', ",x\na,1\nb,2\n", "Title\n\nterm\tx\na\t1\nb\t2"]
)
@pytest.mark.filterwarnings("ignore:Left out row 1")
def test_one_document(text):
    assert parts(lp.parse_matrix(text)) == (["a", "b"], ["x"], [[1], [2]])


def test_numbers_as_the_first_terms_do_not_hide_the_names(saved):
    terms = [f"{number:03}" for number in range(0, 400, 2)] + ["ship"]
    m = lp.read_matrix(saved("Lexem,a,b\n" + "".join(f"{term},1,2\n" for term in terms)))
    assert list(m.terms) == terms


@pytest.mark.parametrize(
    ("number", "point", "comma"), [("1.234", 1.234, 1234), ("1,234", 1234, 1.234)]
)
@pytest.mark.parametrize("separator", ["\t", ";", " "])
def test_an_ambiguous_number_is_not_guessed(saved, separator, number, point, comma):
    path = saved(f"term|a|b\nx|{number}|2\ny|0|1\n".replace("|", separator))
    with pytest.raises(lp.LsaError, match=f"{number} in 'm.csv' may be a fraction or 1234"):
        lp.read_matrix(path)
    assert lp.read_matrix(path, decimal=".")["x", "a"] == point
    assert lp.read_matrix(path, decimal=",")["x", "a"] == comma


@pytest.mark.parametrize(
    ("text", "message", "expected"),
    [
        (",a\nx,1.234\n", "as a fraction", (["x"], ["a"], [[1.234]])),
        (",a,b\nx,,1\n", "read as 0: 1 of", (["x"], ["a", "b"], [[0, 1]])),
        (",a\nx,1\nx,2\n", "more than once.*'x'", (["x", "x (2)"], ["a"], [[1], [2]])),
        (",a,a\nx,1,2\n", "more than once.*'a'", (["x"], ["a", "a (2)"], [[1, 2]])),
        (",a\nx,1\n,2\n", "no name", (["x", "t2"], ["a"], [[1], [2]])),
        ("term,doc,n\nx,a,1\nx,a,2\n", "added up: 'x in a'", (["x"], ["a"], [[3]])),
        ("x,a,1\ny,a,2\n", "as a long table", (["x", "y"], ["a"], [[1], [2]])),
        (
            "Nr,a\n1,0\n2,0\n5,0\n9,1\n",
            "counts upward",
            (list("1259"), ["a"], [[0], [0], [0], [1]]),
        ),
        ("x,1\ny,2\n", "no header", (["x", "y"], ["d1"], [[1], [2]])),
        (
            ",a,b,Total\nx,1,2,3\ny,0,1,1\nGrand Total,1,3,4\n",
            "Left out",
            (["x", "y"], ["a", "b"], [[1, 2], [0, 1]]),
        ),
    ],
)
def test_what_the_reader_decides_is_said(saved, text, message, expected):
    with pytest.warns(lp.LsaWarning, match=message):
        assert parts(lp.read_matrix(saved(text))) == expected


def test_total_is_a_term_like_any_other():
    assert lp.parse_matrix(",a\nx,1\ny,2\ntotal,3").shape == (3, 1)
    assert lp.parse_matrix(",a\nx,1\ny,2\nTotal,4").shape == (3, 1)


@pytest.mark.parametrize("cell", ["NA", "NaN", "inf", "1e999", "1_0", "about 2", '"2,5"', "1.2.3"])
def test_a_cell_that_is_no_number_is_located(saved, cell):
    with pytest.raises(lp.LsaError, match=r"row 4 \('y'\), column 'b'"):
        lp.read_matrix(saved(f",a,b\nx,0.5,2\n\ny,1,{cell}\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("term,a,b\n", "holds no matrix"),
        ("ship\nboat\n", "one column"),
        (",a,b\nx,1,2\ny,1\nz,1,2\n", "Row 3.*'y', has 2 cells"),
        (",a,b\nx,1,2\nz,1,2\ny,1", "Row 4.*'y', has 2 cells"),
        (",a,b\nx,1,2\ny,1,2,3\nz,1,2\n", "Row 3.*'y', has 4 cells"),
        (",a,b\nx,1,2\ny,1,2,3\n", "Row 3.*'y', has 4 cells"),
        ("a b c\nx 1 2\ny 1 2 3\nz 1 2 3", "Row 2.*'x', has 3 cells"),
        ("x 1\ny 1 2 3\nz 1 2 3\nw 1 2 3", "Row 1.*'x', has 2 cells"),
        ("x 1 2\ny 1 2 3\nz 1 2 3\nw 1 2 3", "Row 1.*'x', has 3 cells"),
        ("1 2\n1 2 3\n4 5 6\n7 8 9", "Row 1"),
        ("term,a,b\nx,NA,1\ny,NA,2\n", "'NA' is no number"),
        ("term,a,b\nx,-,1\ny,-,2\nz,1,3\n", "'-' is no number"),
        ("a,b,c,word\n1,2,3,x\n4,5,6,y\n", "column 'word'.*holds words"),
        ("term,doc,n\nx,,1\n", "Row 2.*lacks"),
    ],
)
def test_a_broken_matrix_is_refused(text, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.parse_matrix(text)


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("1 2\na 1 2\n", "a.txt", "space"),
        ("a 0.5 2\nb 1 -2\n", "a.txt", "space"),
        ("a 1 2\nb 1 0\n", "a.txt", "matrix"),
        ('"a" 0.5 2\n"b" 1 0\n', "a.txt", "matrix"),
        ("word 1 2\na 0.5 2\nb 1 0\n", "a.txt", "matrix"),
        ("text,label\ngood,1\nbad,0\n", "a.csv", "table"),
        ("Meinung,Note\nDas war sehr gut,1\nDas war nichts,5\n", "a.csv", "table"),
        ("id,comment,stars\na,good,1\nb,bad,0\n", "a.csv", "table"),
        ("doc,text,comment\nx,1,2\ny,0,1\n", "a.csv", "matrix"),
        ("Chapter 1\nIt was cold, and dark.\nChapter 2\nIt got warm, at last.\n", "a.txt", "texts"),
        ("Chapter 1\n", "a.txt", "texts"),
        ("\tIt was cold.\n\tIt got warm.\n", "a.txt", "texts"),
        ('"Hello" "Hi," she said.\nNobody came.\n', "a.txt", "texts"),
        ("My essay\nI was born in 1990\nWe moved in 1995\n", "a.txt", "texts"),
    ],
)
def test_file_kind(saved, text, name, kind):
    assert lp.file_kind(saved(text, name)) == kind


@pytest.mark.parametrize("gap", ["NA", ".", "#N/A"])
def test_a_column_of_gaps_does_not_make_a_table_long(gap):
    with pytest.raises(lp.LsaError, match=r"column 'd1'.* is no number"):
        lp.parse_matrix(f"term,d1,d2\nship,{gap},1\nboat,{gap},2\n")
