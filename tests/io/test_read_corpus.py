import datetime
import gzip
import json
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt

import lsa_port as lp
from lsa_port.io import guess_columns
from lsa_port.text import files

TEXTS = ('Il servizio è lento, ma "buono"', "Ottima pizza; tornerò presto", "", "Caffè\ne tè caro")
CLEAN = (
    'id,text,label\na1,"Il servizio è lento, ma ""buono""",1\n'
    'a2,Ottima pizza; tornerò presto,2\na3,,\na4,"Caffè\ne tè caro",1\n'
)
# As R 4 writes the same data frame.
R_CSV = (
    '"","id","text","label"\n"1","a1","Il servizio è lento, ma ""buono""",1\n'
    '"2","a2","Ottima pizza; tornerò presto",2\n"3","a3",NA,NA\n"4","a4","Caffè\ne tè caro",1\n'
)
R_TABLE = (
    '"id" "text" "label"\n"1" "a1" "Il servizio è lento, ma \\"buono\\"" 1\n'
    '"2" "a2" "Ottima pizza; tornerò presto" 2\n"3" "a3" NA NA\n"4" "a4" "Caffè\ne tè caro" 1\n'
)
SEMICOLONS = (
    'id;text;label\na1;"Il servizio è lento, ma ""buono""";1\n'
    'a2;"Ottima pizza; tornerò presto";2\na3;;\na4;"Caffè\ne tè caro";1\n'
)
ROWS = [
    ["id", "text", "label"],
    *zip(["a1", "a2", "a3", "a4"], TEXTS, [1, 2, None, 1], strict=True),
]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="answers.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def assert_is_the_sample(corpus):
    assert corpus.texts == TEXTS
    assert corpus.names == ("a1", "a2", "a3", "a4")
    assert corpus.labels == ("1", "2", None, "1")


SPELLINGS = {
    "clean": CLEAN,
    "write.csv": R_CSV,
    "write.table": R_TABLE,
    "semicolons": SEMICOLONS,
    "sep line": "sep=;\n" + SEMICOLONS,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "bom": "\ufeff" + CLEAN,
    "heading case": CLEAN.replace("id,text,label", "ID , Text ,LABEL"),
    "a label with a point": CLEAN.replace(",1\n", ",1.0\n", 1),
    "bare NA label": CLEAN.replace("a3,,", "a3,,NA"),
    "spaces around quotes": CLEAN.replace('a4,"Caffè\ne tè caro",', 'a4, "Caffè\ne tè caro" ,'),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("name", ["answers.csv", "answers.TSV"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_table_reads_the_same_however_it_was_saved(saved, spelling, name):
    assert_is_the_sample(lp.read(saved(SPELLINGS[spelling], name)))


WITH_OTHER_ROWS = {
    "title": "Survey of 2024\n\n" + CLEAN,
    "padded title": "Survey, first wave;;\n" + SEMICOLONS,
    "notes": "Exported,today\nBy,Anna\n\n" + CLEAN,
    "notes without a gap": "Exported,today\nBy,Anna\n" + CLEAN,
    "group names": "Person,Answers,\n" + CLEAN,
    "empty rows": CLEAN.replace("\na2", "\n\n,,\n  \na2") + ",,\n\n",
    "repeated header": CLEAN.replace("\na2", "\nid,text,label\na2"),
}


@pytest.mark.parametrize(
    ("spelling", "rows"),
    list(
        zip(
            WITH_OTHER_ROWS,
            ["row 1", "row 1", "rows 1 and 2", "rows 1 and 2", "row 1", "rows 3 to 5", "row 3"],
            strict=True,
        )
    ),
)
def test_rows_that_are_no_data_are_left_out_and_named(saved, spelling, rows):
    with pytest.warns(lp.LsaWarning, match=f"Left out {rows} of 'answers.csv'"):
        assert_is_the_sample(lp.read(saved(WITH_OTHER_ROWS[spelling])))


@pytest.mark.parametrize("content", [R_TABLE, CLEAN])
def test_a_table_is_recognised_in_a_txt_file(saved, content):
    assert_is_the_sample(lp.read_corpus(saved(content, "answers.txt")))


def test_encodings(saved):
    assert_is_the_sample(lp.read_corpus(saved(CLEAN, encoding="utf-16")))
    with pytest.warns(lp.LsaWarning, match="Windows-1252.*answers.csv") as caught:
        assert_is_the_sample(lp.read(saved(CLEAN, encoding="cp1252")))
    assert len(caught) == 1
    russian = saved("text\nочень вкусно\n", encoding="cp1251")
    assert lp.read_corpus(russian, encoding="cp1251").texts == ("очень вкусно",)


def test_workbooks(tmp_path):
    offset = [[None, "Survey"], [], *([None, *row] for row in ROWS)]
    with pytest.warns(lp.LsaWarning, match="Left out row 1.*'Survey'"):
        assert_is_the_sample(lp.read(workbook(tmp_path / "a.xlsx", Data=offset, Empty=[])))
    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(tmp_path / "a.ods", index=False)
    assert_is_the_sample(lp.read(tmp_path / "a.ods"))


def test_the_old_excel_format(tmp_path, saved):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate([[], *ROWS]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path := tmp_path / "a.xls")
    assert lp.sheet_names(path) == ["Data"]
    assert_is_the_sample(lp.read(path))
    for content in (b"", CLEAN, *(path.read_bytes()[:size] for size in (100, 512, 1500, 5000))):
        with pytest.raises(lp.LsaError, match=r"b\.xls"):
            lp.read(saved(content, "b.xls"))


AGES = "id,text,age,spent\n{}a1,Good wine,31,9.5\na2,Cold soup,NA,12\na3,Slow staff,58,7\n"


@pytest.mark.parametrize(
    "units",
    [",,years,€", ",,-,$", ",(free text),[years],", "[no.],,(18-99),EUR", "-,-,-,-", ",,–,"],
)
def test_a_row_of_units_is_no_document(saved, tmp_path, units):
    clean = lp.read_corpus(saved(AGES.format("")))
    content = AGES.format(f"{units}\n")
    rows = [line.split(",") for line in content.splitlines()]
    with pytest.warns(lp.LsaWarning, match="Left out row 2.*units"):
        from_csv = lp.read(saved(content))
    pd.testing.assert_frame_equal(from_csv.table, clean.table)
    with pytest.warns(lp.LsaWarning, match="Left out row 2.*units"):
        assert lp.read(workbook(tmp_path / "a.xlsx", Data=rows)).texts == clean.texts


@pytest.mark.parametrize("row", [",free text,years,euro", "a0,,forty,ten"])
def test_a_first_row_that_may_be_units_is_kept_and_named(saved, row):
    with pytest.warns(lp.LsaWarning, match="Read row 2.*as data"):
        assert len(lp.read_corpus(saved(AGES.format(f"{row}\n")), name="id")) == 4


@pytest.mark.parametrize("row", [",(no comment),,", ",,n/a,-", ",,forty,3"])
def test_an_odd_first_answer_is_no_row_of_units(saved, row):
    assert len(lp.read_corpus(saved(AGES.format(f"{row}\n")))) == 4


def test_the_longest_sheet_is_read_unless_one_is_named(tmp_path, saved):
    path = workbook(tmp_path / "a.xlsx", Notes=[["text"], ["read me"]], Data=ROWS)
    assert lp.sheet_names(path) == ["Notes", "Data"]
    assert lp.sheet_names(saved(CLEAN)) == []
    with pytest.warns(lp.LsaWarning, match="'Data', the longest"):
        assert_is_the_sample(lp.read_corpus(path))
    assert lp.read_corpus(path, sheet="notes").texts == ("read me",)
    with pytest.raises(lp.UnknownNameError, match="'Notes', 'Data'"):
        lp.read_corpus(path, sheet="Dati")


def test_a_row_of_totals_is_no_document(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Data=[*ROWS, ["Total", None, 4]])
    with pytest.warns(lp.LsaWarning, match="row 6.*totals"):
        assert_is_the_sample(lp.read_corpus(path))


@pytest.mark.parametrize(
    "answers",
    [
        ("Good, but slow", "Fine", "Cheap, tasty, quick"),
        ("Good, but slow", "Bad, and cold"),
        ("Good,but slow", "Bad, and cold", "Fine, thanks"),
        ("Good; slow", "", "It cost 1,50 euro", "", "NA"),
        ('"Great" food', 'A 12" pizza', '"never closed', "007"),
        ("Good, 10", "fine", "Great, really, 5"),
        ("Good,but slow", "Bad,and cold"),
        ("Room 12", "Room 14", "Floor 3"),
    ],
)
@pytest.mark.parametrize("heading", ["answer", "What did you think?"])
def test_one_column_keeps_its_commas_and_its_blanks(saved, heading, answers):
    with lp.collected_warnings() as notes:
        assert lp.read_corpus(saved("\n".join([heading, *answers]) + "\n\n")).texts == answers
    # A question may be one of the texts, so leaving it out is never silent.
    assert ["for its header" in note for note in notes] == [True] * heading.endswith("?")


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            "The food was good, really\nBad, and cold\n",
            ("The food was good, really", "Bad, and cold"),
        ),
        ("1,Very good food\n2,Far too cold\n", ("Very good food", "Far too cold")),
        ("Very good food\tpos\nFar too cold\tpos\n", ("Very good food", "Far too cold")),
    ],
)
def test_without_a_header_the_first_text_is_not_lost(saved, content, texts):
    with pytest.warns(lp.LsaWarning, match="no header"):
        assert lp.read_corpus(saved(content)).texts == texts


def test_a_doubtful_header_is_named(saved):
    with pytest.warns(lp.LsaWarning, match="Took 'Meinung'"):
        assert lp.read_corpus(saved("Meinung\nSehr gut\n")).texts == ("Sehr gut",)


def test_a_heading_may_be_a_sentence(saved):
    heading = "Tell us what you think of it"
    assert lp.read_corpus(saved(f"{heading}\nI liked it\n"), heading).texts == ("I liked it",)
    rows = "".join(f"I liked it {number} times,a\n" for number in range(10))
    assert len(lp.read_corpus(saved(f"{heading},Group\n{rows}"))) == 10


def test_labels_that_differ_by_a_full_stop_are_reported(saved):
    with pytest.warns(lp.LsaWarning, match=r"different classes: 'tax', 'tax\.'"):
        assert lp.read_corpus(saved("text,label\na,tax\nb,tax.\n")).labels == ("tax", "tax.")


def test_a_very_long_cell(saved):
    long = "word, word\n" * 100_000 + "end"
    assert lp.read_corpus(saved(f'id,text\n1,"{long}"\n2,short\n')).texts == (long, "short")


def test_columns_are_chosen_by_heading_in_any_case(saved):
    path = saved(
        "Nr;Lob;Kritik;Note\n7;Das Essen war gut;Es war sehr laut;1,5\n8;Der Wein war gut;;2\n"
    )
    with pytest.raises(lp.LsaError, match="'Nr', 'Lob', 'Kritik', 'Note'"):
        lp.read_corpus(path)
    with pytest.raises(lp.UnknownNameError, match=r"no column 'Tadel'.*'Kritik'"):
        lp.read_corpus(path, "Tadel")
    corpus = lp.read_corpus(path, "kritik", "NOTE", "nr")
    assert corpus.texts == ("Es war sehr laut", "")
    assert (corpus.labels, corpus.names) == (("1,5", "2"), ("7", "8"))


def test_guessing_can_be_turned_off(saved):
    corpus = lp.read_corpus(saved(CLEAN), label=False, name=False)
    assert (corpus.labels, corpus.names) == (None, ("d1", "d2", "d3", "d4"))


def test_the_one_prose_column_is_found():
    table = pd.DataFrame(
        {
            "Name": ["Anna Maria Rossi", "Li Na"] * 4,
            "Scelta": ["né sì né no", "sì del tutto"] * 4,
            "意见": [f"这家餐厅的服务很好{number}" for number in range(8)],
        }
    )
    assert guess_columns(table) == ("意见", None, None)


def test_repeated_names_and_labels_alike_are_reported(saved):
    path = saved("id,text,label\nx,a,pos\nx,b,neg\n,c,neg\n")
    assert lp.read_corpus(path).names == ("d1", "d2", "d3")
    with pytest.warns(lp.LsaWarning, match="repeat.*'x'"):
        assert lp.read_corpus(path, name="id").names == ("x", "x (2)", "d3")
    with pytest.warns(lp.LsaWarning, match="one label: 'Pos', 'pos'"):
        lp.read_corpus(saved("text,label\na,pos\nb,Pos\n"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,text\n", "no rows"),
        ("id,text\n1,\n2,\n", "'text' of 'answers.csv' is empty"),
        ("id,text\n1,fine\n2,good,but slow\n3,bad\n", "Row 3.*3 cells"),
        ("id,text\n1,fine,really\n2,good,but slow\n", "Row 2.*3 cells"),
        ('id,text\n1,fine\n2,"cut off\nhere', "row 3.*never closed"),
    ],
)
def test_a_broken_table_is_refused(saved, content, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.read_corpus(saved(content))


def test_rows_that_end_early_are_reported(saved):
    with pytest.warns(lp.LsaWarning, match="row 3.*end early"):
        assert lp.read_corpus(saved("text,label\na,x\nb\nc,y\n")).labels == ("x", None, "y")


def test_cells_keep_their_meaning(saved):
    path = saved(
        "text;zip;price;day;n;part;big;unsure;flag\n"
        "null;007;1,5;2024-01-31;1;1.1;12345678901234567;1.234;TRUE\n"
        "NA;12;1.200,25;2024-02-01;;1.10;2;5;FALSE\n"
    )
    with pytest.warns(lp.LsaWarning, match="decimal mark"):
        table, first_row = lp.read_table(path), lp.read_table(path, rows=1)
    assert table.astype(object).to_numpy().tolist()[0] == [
        *("null", "007", "1,5", datetime.date(2024, 1, 31), 1),
        *("1.1", "12345678901234567", "1.234", "TRUE"),
    ]
    assert table["n"].tolist() == [1, pd.NA]
    assert first_row.shape == (1, 9)


def test_json_lines(saved):
    lines = '{"ID": 7, "text": "a\u2028b", "labels": ["x", 2]}\n\n'
    lines += '{"ID": 8, "Text": "c", "labels": []}\n'
    as_list = json.dumps([json.loads(line) for line in lines.split("\n") if line], indent=1)
    for path in (
        saved(lines, "a.jsonl"),
        saved(gzip.compress(lines.encode()), "a.jsonl.gz"),
        saved(as_list, "a.json"),
    ):
        corpus = lp.read(path)
        assert (corpus.texts, corpus.names) == (("a\u2028b", "c"), ("7", "8"))
        assert corpus.labels == (("x", "2"), ())


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ('{"text": "a"}\n{"text": \n', "a.jsonl", "Line 2.*not JSON"),
        ('{"text": "a"}\n5\n', "a.jsonl", "Line 2.*not a record"),
        ('{"text": ' + "[" * 200 + "]" * 200 + "}", "a.jsonl", "nested"),
        ("[" * 100_000, "a.json", "nested"),
        (gzip.compress(b'{"text": "a"}')[:-6], "a.jsonl.gz", "cut off"),
        (CLEAN, "a.xlsx", "not a workbook"),
        (b"%PDF-1.4 words", "a.pdf", "cut off or damaged"),
    ],
    ids=range(7),
)
def test_a_broken_file_is_refused(saved, content, name, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.read(saved(content, name))


def test_gzip_that_unpacks_past_the_limit(saved, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    with pytest.raises(lp.TooLargeError):
        lp.read_corpus(saved(gzip.compress(b"a" * 2000), "a.txt.gz"))


FOLDER = {
    "città/1.txt": b"one",
    "città/empty.txt": b"",
    "mare/1.txt": b"two",
    "mare/scan.pdf": b"%PDF-1.4 words",
    "mare/desktop.ini": b"[.ShellClassInfo]",
    "__MACOSX/notes": b"x",
    ".DS_Store": b"x",
    "top.txt": b"three",
}


def test_a_folder_and_its_zip_agree(saved, tmp_path):
    with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:
        for name, content in FOLDER.items():
            archive.write(saved(content, f"texts/{name}"), f"texts/{name}")
    for source in ("texts", "texts.zip"):
        with pytest.warns(lp.LsaWarning, match="Skipped.*scan.pdf"):
            corpus = lp.read(tmp_path / source)
        assert corpus.texts == ("one", "", "two", "three")
        assert corpus.names == ("città/1.txt", "empty.txt", "mare/1.txt", "top.txt")
        assert corpus.labels == ("città", "città", "mare", None)


def test_splitting(saved):
    path = saved("One, two.\r\nThree, four.\r\n \r\n\r\nFive.\r\n", "book/a/story.txt")
    assert len(lp.read(path)) == 1
    assert lp.read(path, split="lines").texts == ("One, two.", "Three, four.", "Five.")
    corpus = lp.read_corpus(path.parents[1], split="paragraphs")
    assert corpus.texts == ("One, two.\nThree, four.", "Five.")
    assert (corpus.names, corpus.labels) == (("story.txt:1", "story.txt:2"), ("a", "a"))
    with pytest.raises(lp.LsaError, match="'paragraphs', 'lines'"):
        lp.read_corpus(path, split="words")


@pytest.mark.parametrize(
    ("name", "option"),
    [("a.csv", "sheet"), ("a.txt", "label"), ("a.json", "docs_in_rows")],
)
def test_an_option_that_does_not_apply_is_refused(saved, name, option):
    path = saved({"a.csv": CLEAN, "a.json": '["Some words."]'}.get(name, "Some words."), name)
    with pytest.raises(lp.LsaError, match=f"{option} does not apply"):
        lp.read(path, **{option: "lines"})


def test_reading_can_be_cancelled(saved):
    def cancel(stage, done):
        raise lp.Cancelled

    with pytest.raises(lp.Cancelled):
        lp.read(saved(CLEAN), progress=cancel)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("\ufeffthe\r\n\r\nperché \r\nnew york\r\nNA\r\nc#\r\nthe\r\n", "a.txt"),
        ('# my list\nthe, perché; "new york"\nNA  | not available\nc#', "a.txt"),
        ('"","x"\n"1","the"\n"2","perché"\n"3","new york"\n"4","NA"\n"5","c#"\n', "a.csv"),
        ('"x"\n"1" "the"\n"2" "perché"\n"3" "new york"\n"4" "NA"\n"5" "c#"\n', "a.txt"),
        ("Word;Count\nthe;9\nperché;5\nnew york;2\nNA;1\nc#;1\n", "a.csv"),
        ("the\nperché\nnew york\nNA\nc#\n", "a.csv"),
    ],
)
def test_word_lists(saved, content, name):
    assert lp.read_words(saved(content, name)) == ["the", "perché", "new york", "NA", "c#"]


def test_reuters(corpora):
    corpus = lp.read_corpus(corpora / "reuters21578.jsonl.gz")
    assert len(corpus) == 12_902
    assert len({topic for topics in corpus.labels for topic in topics}) == 118


def test_a_data_frame_or_a_series_is_read_as_it_is(saved):
    frame = pd.DataFrame({"said": ["too slow", None], "stars": [1, 5]}, ["a", "b"])
    corpus = lp.read_corpus(frame, "said", "stars")
    assert (corpus.texts, corpus.names, corpus.labels) == (("too slow", ""), ("a", "b"), (1, 5))
    assert lp.read_corpus(frame["said"]).names == ("a", "b")
    assert lp.read_corpus(pd.Series([".", "7", "x" * 5000])).texts == (".", "7", "x" * 5000)
    assert lp.read_corpus(pd.Series([str(saved("A letter", "a.txt"))])).texts == ("A letter",)
    with pytest.raises(lp.LsaError, match=r"sheet.* does not apply to a DataFrame"):
        lp.read_corpus(frame, sheet="Data")
