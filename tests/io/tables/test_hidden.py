"""What was hidden in a workbook is in no export for all to see, and is not lost in silence."""

import json
import pickle
import zipfile

import openpyxl
import pandas as pd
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
    with pytest.warns(lp.LsaWarning, match="hides.* row 3"):
        return lp.Study(path, k=2)


def hidden_in(path):
    """The headings of the hidden columns, and the first cells of the hidden rows."""
    sheet = openpyxl.load_workbook(path).active
    columns = [sheet[f"{at}1"].value for at, each in sheet.column_dimensions.items() if each.hidden]
    rows = [sheet[f"A{at}"].value for at, each in sheet.row_dimensions.items() if each.hidden]
    return columns, rows


def cells_in(path):
    return [list(row) for row in openpyxl.load_workbook(path).active.values]


def test_a_hidden_row_is_not_analysed(study):
    assert study.corpus.texts == ("the tram is late", "more park benches", "light the park")
    assert "secret" not in study.counts.terms
    assert "secret" not in repr(study.table().attrs) + json.dumps(study.table().attrs)


@pytest.mark.parametrize("include_hidden", [None, True])
def test_it_stays_hidden_and_in_place_through_saving(path, tmp_path, include_hidden):
    out = tmp_path / "out.xlsx"
    with collected_warnings():
        lp.Study(path, k=2, include_hidden=include_hidden).save(tmp_path / "a.lsa")
        again = pickle.loads(pickle.dumps(lp.Study(tmp_path / "a.lsa")))
        again = again.replace(label="age").code([0], "late", column="problem")
    assert ("secret" in again.counts.terms) == bool(include_hidden)
    for write in (
        lambda: again.export("documents", out),
        lambda: lp.write_table(again.table().reset_index(drop=True), out),
        lambda: lp.write_table(lp.add_columns(again.corpus), out),
    ):
        write()
        assert hidden_in(out) == (["id"], ["the tram is secret"])
        assert [row[:3] for row in cells_in(out)] == [row[1:] for row in ROWS]
        assert [row[3] for row in cells_in(out)] == ["problem", "late", None, None, None]


def test_a_part_of_the_rows_does_not_bring_the_hidden_ones(study, tmp_path):
    part = study.subset([2, 1])
    part.export("table", tmp_path / "out.xlsx")
    assert cells_in(tmp_path / "out.xlsx") == [ROWS[at][1:] for at in (0, 4, 3)]
    part.save(tmp_path / "a.lsa")
    with zipfile.ZipFile(tmp_path / "a.lsa") as archive:
        assert not any(b"secret" in archive.read(name) for name in archive.namelist())


def test_rows_that_were_asked_for_stay_hidden_in_a_subset(path, tmp_path):
    with collected_warnings():
        lp.Study(path, include_hidden=True).subset([3, 1]).export("table", tmp_path / "out.xlsx")
    assert hidden_in(tmp_path / "out.xlsx") == (["id"], ["the tram is secret"])


def test_a_sheet_with_no_visible_row_is_refused(workbook):
    path = workbook(ROWS[:2], finish=lambda sheet: sheet.set_row(1, None, None, {"hidden": True}))
    with pytest.raises(lp.LsaError) as error:
        lp.read_corpus(path)
    assert error.value.setting == "include_hidden"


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


def test_no_file_is_written_that_would_be_empty(path, tmp_path):
    with collected_warnings():
        table = lp.read_table(path, include_hidden=True)
    for part in (table["id"], table.iloc[[1]]):
        with pytest.raises(lp.LsaError, match="was hidden"):
            lp.write_table(part, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_a_hidden_column_is_used_only_on_request(study, path):
    assert study.corpus.names == ("d1", "d2", "d3")
    with collected_warnings():
        assert lp.read(path, name="id").names == ("k1", "k3", "k4")


@pytest.mark.parametrize("include_hidden", [None, True])
def test_a_column_says_which_rows_are_hidden(path, include_hidden):
    with collected_warnings():
        study = lp.Study(path, name="id", include_hidden=include_hidden)
    assert study.subset({"hidden row": False}).corpus.names == ("k1", "k3", "k4")


def test_it_stays_hidden_beside_another_file(path, saved, tmp_path):
    with collected_warnings():
        corpus = lp.read([saved("text,id\nmore trams,k0\n"), path])
    lp.write_table(corpus.table, tmp_path / "out.xlsx")
    assert hidden_in(tmp_path / "out.xlsx") == (["id"], ["the tram is secret"])
    assert len(corpus) == 4
    assert [row[0] for row in cells_in(tmp_path / "out.xlsx")[2:]] == [row[1] for row in ROWS[1:]]


def test_it_stays_hidden_when_documents_are_added(study, path, tmp_path):
    with collected_warnings():
        other = lp.Study(pd.DataFrame({"answer": ["more trams"]}))
        other.add(path, text="text").add(path, text="text").export("table", tmp_path / "a.xlsx")
        study.add(["more trams"]).export("table", tmp_path / "b.xlsx")
    texts = [row[1] for row in ROWS[1:]]
    assert [row[0] for row in cells_in(tmp_path / "a.xlsx")[1:]] == ["more trams", *texts, *texts]
    assert hidden_in(tmp_path / "a.xlsx")[1] == ["the tram is secret"] * 2
    assert [row[0] for row in cells_in(tmp_path / "b.xlsx")[1:]] == [*texts, "more trams"]


def test_a_matrix_is_read_without_its_hidden_rows(workbook):
    rows = [["term", "a", "b"], ["x", 1, 2], ["y", 3, 4]]
    path = workbook(rows, finish=lambda sheet: sheet.set_row(1, None, None, {"hidden": True}))
    with pytest.warns(lp.LsaWarning, match="hides"):
        assert lp.read_matrix(path).terms.tolist() == ["y"]
    assert lp.read_matrix(path, include_hidden=True).terms.tolist() == ["x", "y"]


def test_a_note_on_a_row_that_is_left_out_shows_no_hidden_cell(workbook):
    rows = [["text", "pay"], ["a b", 40], ["c d", 50], ["e f", 60], ["Total", 150]]
    path = workbook(rows, finish=lambda sheet: sheet.set_column(1, 1, None, None, {"hidden": True}))
    with pytest.warns(lp.LsaWarning, match="with totals: 'Total'[.] To read"):
        assert len(lp.read(path)) == 3
