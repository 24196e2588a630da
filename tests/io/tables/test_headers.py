import pytest

import lsa_port as lp
from lsa_port.core.errors import collected_warnings

ANSWERS = ("The tram is always late", "We need more benches", "Please light the park")


@pytest.mark.parametrize("word", ["feedback", "text", "comments"])
@pytest.mark.parametrize("gap", [(), ("",)])
def test_an_answer_is_never_taken_for_the_header(saved, word, gap):
    answers = ("more labs", *gap, word, "shorter days")
    for header in ("Wishes", "What was missing?"):
        with pytest.warns(lp.LsaWarning, match="Took 'W.*' in row 1"):
            assert lp.read(saved("\n".join([header, *answers]))).texts == answers


def test_the_header_can_be_given(saved):
    path = saved("a,b\nc,d\nLob,Note\nsehr gut,1\nganz gut,2\nTotal,3\n")
    assert lp.read(path, header=3).texts == ("sehr gut", "ganz gut", "Total")
    assert lp.file_kind(path, header=3) == "table"
    assert lp.read_table(path, header=False).shape == (6, 2)
    assert lp.read_corpus(saved("text\nb\n"), header=False).texts == ("text", "b")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"header": 0}, "counted from 1"),
        ({"header": "1"}, "counted from 1"),
        ({"header": 9}, "empty from row 9"),
        ({"separator": "::"}, "one character"),
    ],
)
def test_a_bad_header_or_separator_is_refused(saved, options, message):
    with pytest.raises(lp.LsaError, match=message) as caught:
        lp.read_corpus(saved("text\na\n"), **options)
    assert caught.value.setting in options


def test_the_separator_can_be_given(saved):
    assert lp.read(saved("id~text\n1~a,b\n", "a.txt"), separator="~").texts == ("a,b",)
    assert lp.read_table(saved("a,b\tc\n1,2\t3\n"), separator=",").shape == (1, 2)
    assert lp.read(saved("a,b\nc,d\n"), separator="none", header=False).texts == ("a,b", "c,d")
    assert lp.read_matrix(saved("~a~b\nx~1~2\n"), separator="~")["x", "b"] == 2


def test_a_matrix_takes_a_header_too(saved):
    m = lp.read_matrix(saved("note,1,2\nLexem,2023,2024\nx,1,2\ny,3,4\n"), header=2)
    assert (list(m.terms), list(m.docs)) == (["x", "y"], ["2023", "2024"])
    m = lp.read_matrix(saved("word,1,2\ny,3,4\n"), header=False)
    assert list(m.terms) == ["word", "y"]


@pytest.mark.parametrize("header", ["Lob,Note,,", "text,,,", "Lob,,Alter,"])
def test_a_header_may_lack_headings(saved, header):
    rows = "".join(f"{answer},{at},3{at},x\n" for at, answer in enumerate(ANSWERS))
    assert lp.read(saved(f"{header}\n{rows}")).texts == ANSWERS


@pytest.mark.parametrize("first", ["Urteil", "Q3", "Wie war es?"])
def test_short_answers_beside_numbers_are_no_matrix(saved, first):
    path = saved(f"{first},Alter,Note\nsehr gut,31,1\ngut,40,2\nzu laut,22,5\n")
    assert lp.read(path).texts == ("sehr gut", "gut", "zu laut")


QUALTRICS = [
    ["EndDate", "ResponseId", "Q1", "Q7"],
    ["End Date", "Response ID", "Your district", "What should change?"],
    [f'{{"ImportId":"{each}"}}' for each in ("endDate", "_recordId", "QID1", "QID7_TEXT")],
    *(["2024-05-01 10:00:00", f"R_{at}", "East", each] for at, each in enumerate(ANSWERS)),
]


def as_csv(rows, separator=","):
    quoted = (['"' + cell.replace('"', '""') + '"' for cell in row] for row in rows)
    return "".join(separator.join(row) + "\n" for row in quoted)


def test_qualtrics(saved, workbook):
    tabs = saved(as_csv(QUALTRICS, "\t").encode("utf-16"), "a.tsv")
    for path in (saved(as_csv(QUALTRICS)), tabs, workbook(QUALTRICS[:2] + QUALTRICS[3:])):
        with pytest.warns(lp.LsaWarning, match="rows 1 (to 3|and 2) .* Qualtrics header"):
            corpus = lp.read(path, label="your district")
        assert (corpus.texts, corpus.names) == (ANSWERS, ("R_0", "R_1", "R_2"))
        assert corpus.labels == lp.column_labels(corpus, "Q1") == ("East",) * 3
        with collected_warnings():
            for text in ("q7", "What should change?"):
                assert lp.read(path, text=text).table.attrs["columns"]["text"] == "Q7"


@pytest.mark.parametrize("marker", ["Open-Ended Response", ""])
def test_surveymonkey(saved, workbook, marker):
    rows = [
        ["Respondent ID", "What should change?", "You travel by", ""],
        ["", marker, "Car", "Foot"],
    ]
    rows += [[f"{at}", each, "Car", "Foot" * (at % 2)] for at, each in enumerate(ANSWERS)]
    for path in (saved(as_csv(rows)), workbook(rows)):
        with pytest.warns(lp.LsaWarning, match="rows 1 and 2 .* header"):
            corpus = lp.read(path)
        assert corpus.texts == ANSWERS
        assert list(corpus.table)[1:] == [rows[0][1], "You travel by: Car", "You travel by: Foot"]


@pytest.mark.parametrize("types", ["d\ts\ts", "yes no\tstring\tstring"])
def test_orange(saved, types):
    rows = "".join(
        f"{a}\tA long title\t{b}\n" for a, b in zip(["yes", "?", "no"], ANSWERS, strict=True)
    )
    path = saved(f"urgent\thead\tnote\n{types}\nclass\tmeta\tmeta include=True\n{rows}", "a.tab")
    with pytest.warns(lp.LsaWarning, match="rows 1 to 3 .* Orange header"):
        corpus = lp.read(path)
    assert (corpus.texts, corpus.labels) == (ANSWERS, ("yes", None, "no"))


def test_orange_without_roles(saved):
    path = saved("n\tnote\ncontinuous\tstring\n\t\n1\tWe need more benches\n", "a.tab")
    with collected_warnings():
        assert lp.read(path).texts == ("We need more benches",)


def test_answers_that_look_like_types_are_answers(saved):
    assert lp.read(saved("text,label\nit is late,c\ntime,d\nno way,s\n")).labels == ("c", "d", "s")


@pytest.mark.parametrize("top", ["# Exported today\n# Wave 2\n", "Town survey\n\n"])
def test_notes_above_one_column(saved, top):
    with pytest.warns(lp.LsaWarning, match="Left out row.* above the table"):
        assert lp.read(saved(top + "\n".join(["Q1", *ANSWERS]))).texts == ANSWERS


def test_an_answer_that_asks_is_no_header_after_an_empty_row(saved):
    path = saved("Wer,Meinung\nA,Es war sehr gut\n\nB,Warum so laut hier?\n")
    with pytest.warns(lp.LsaWarning, match="Left out row 3 .* nothing in any cell"):
        assert len(lp.read(path)) == 2


def test_a_second_header_row_of_another_kind_is_named(saved):
    with pytest.warns(lp.LsaWarning, match="Read row 2 .* as data"):
        lp.read(saved("Was,Wert\nMeinung,Note\nsehr gut so,1\nviel zu laut,4\n"))


def test_an_answer_that_asks_is_no_header_below_notes(saved):
    path = saved("# Wave 2\nMeinung;Ort\nEs war sehr gut;Ost\n\nWarum so laut hier?;West\n")
    with collected_warnings():
        assert lp.read(path).texts == ("Es war sehr gut", "Warum so laut hier?")


def test_a_first_answer_that_asks_is_data_beside_a_value_of_its_column(saved):
    with pytest.warns(lp.LsaWarning, match="no header"):
        assert len(lp.read(saved("Why so loud?;a\nIt was good;b\nFar too cold;a\n"))) == 3


def test_a_first_question_is_never_lost_in_silence(saved):
    asked = ("Where is my card?", "Why was I charged?", "It never came", "Can I pay abroad?")
    with pytest.warns(lp.LsaWarning, match="no header, so row 1 is read as data"):
        assert lp.read(saved("\n".join(asked))).texts == asked
    with pytest.warns(lp.LsaWarning, match="Took 'Where is my card[?]' in row 1"):
        assert lp.read(saved("\n".join([asked[0], *ANSWERS]))).texts == ANSWERS
    assert lp.read(saved("\n".join(["Q3", *asked]))).texts == asked


def test_a_spreadsheet_error_in_the_first_row_is_no_unit(saved):
    path = saved("text,score\n(no comment),#DIV/0!\ngood,1\nbad,2\nfine,3\n")
    assert lp.read_corpus(path).texts == ("(no comment)", "good", "bad", "fine")
