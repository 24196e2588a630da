"""What was hidden in a workbook is in no export for all to see, and is not lost in silence."""

import openpyxl
import pytest

import lsa_port as lp
from lsa_port.core.errors import collected_warnings

ROWS = [
    [None, "text", "id", "age"],
    [None, "the tram is late", "k1", 30],
    [None, "the tram is secret", "k2", 40],
    [None, "more park benches", "k3", 50],
    [None, "light the park", "k4", 60],
]


@pytest.fixture
def path(workbook):
    def hide(sheet):
        sheet.set_column(2, 2, None, None, {"hidden": True})
        sheet.set_row(2, None, None, {"hidden": True})

    return workbook(ROWS, finish=hide)


@pytest.fixture
def study(path):
    with pytest.warns(lp.LsaWarning, match="row 3 .* hidden"):
        return lp.Study(path, k=2)


def hidden_in(path):
    """The headings of the hidden columns, and the first cells of the hidden rows."""
    sheet = openpyxl.load_workbook(path).active
    columns = [sheet[f"{at}1"].value for at, each in sheet.column_dimensions.items() if each.hidden]
    rows = [sheet[f"A{at}"].value for at, each in sheet.row_dimensions.items() if each.hidden]
    return columns, rows


def test_it_stays_hidden_in_xlsx_through_saving_and_subsets(study, tmp_path):
    study.save(tmp_path / "a.lsa")
    with collected_warnings():
        again = lp.Study(tmp_path / "a.lsa").subset([3, 2, 1]).replace(label="age")
        again.export("documents", tmp_path / "out.xlsx")
    assert hidden_in(tmp_path / "out.xlsx") == (["id"], ["the tram is secret"])
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert [list(row[:3]) for row in rows] == [ROWS[at][1:] for at in (0, 4, 3, 2)]
    assert "hidden row" not in rows[0]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", None])
def test_it_is_left_out_of_text_and_named(study, tmp_path, name):
    def written(table):
        if name is None:
            return lp.table_text(table)
        lp.write_table(table, tmp_path / name)
        return (tmp_path / name).read_text("utf-8-sig").replace('"', "").replace(",", "\t")

    with pytest.warns(lp.LsaWarning, match="Left out .* the column 'id', and 1 row"):
        text = written(study.corpus.table.sort_values("age", ascending=False))
    assert text == "text\tage\nlight the park\t60\nmore park benches\t50\nthe tram is late\t30\n"


def test_it_can_be_shown_on_request(study, tmp_path):
    for name in ("out.csv", "out.xlsx"):
        lp.write_table(study.corpus.table, tmp_path / name, unhide=True)
        assert lp.read_table(tmp_path / name).to_numpy().tolist() == [row[1:] for row in ROWS[1:]]
    assert hidden_in(tmp_path / "out.xlsx") == ([], [])


def test_no_file_is_written_that_would_be_empty(study, tmp_path):
    table = study.corpus.table
    for part in (table["id"], table.iloc[[1]]):
        with pytest.raises(lp.LsaError, match="was hidden"):
            lp.write_table(part, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_a_hidden_column_is_used_only_on_request(study, path):
    assert study.corpus.names == ("d1", "d2", "d3", "d4")
    with collected_warnings():
        assert lp.read(path, name="id").names == ("k1", "k2", "k3", "k4")


def test_hidden_rows_can_be_left_out_of_a_study(study):
    assert study.subset({"hidden row": False}).corpus.names == ("d1", "d3", "d4")


def test_it_stays_hidden_beside_another_file(path, saved, tmp_path):
    with collected_warnings():
        corpus = lp.read([saved("text,id\nmore trams,k0\n"), path])
    lp.write_table(corpus.table, tmp_path / "out.xlsx")
    assert hidden_in(tmp_path / "out.xlsx") == (["id"], ["the tram is secret"])
    assert lp.column_labels(corpus, "hidden row") == ("FALSE", "FALSE", "TRUE", "FALSE", "FALSE")


def test_a_matrix_is_read_whole_and_says_so(workbook):
    rows = [["term", "a", "b"], ["x", 1, 2], ["y", 3, 4]]
    path = workbook(rows, finish=lambda sheet: sheet.set_row(1, None, None, {"hidden": True}))
    with pytest.warns(lp.LsaWarning, match="read whole"):
        assert lp.read_matrix(path).shape == (2, 2)


def test_a_note_on_a_row_that_is_left_out_shows_no_hidden_cell(workbook):
    rows = [["text", "pay"], ["a b", 40], ["c d", 50], ["e f", 60], ["Total", 150]]
    path = workbook(rows, finish=lambda sheet: sheet.set_column(1, 1, None, None, {"hidden": True}))
    with pytest.warns(lp.LsaWarning, match="with totals: 'Total'[.] To read"):
        assert len(lp.read(path)) == 3
