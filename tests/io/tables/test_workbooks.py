import datetime
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

import lsa_port as lp


def ods(path, rows):
    """Each row is its attributes, and the text and the attributes of each cell."""
    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for attributes, cells in rows:
        sheet.addElement(row := table.TableRow(**attributes))
        for content, more in cells:
            row.addElement(cell := table.TableCell(**more))
            if content:
                cell.setAttribute("valuetype", "string")
                cell.addElement(text.P(text=content))
    document.spreadsheet.addElement(sheet)
    document.save(str(path))
    return path


def test_a_merged_label_belongs_to_each_of_its_rows(workbook, tmp_path):
    rows = [["label", "text"], ["x", "a"], [None, "b"], ["y", "c"], [None, "d"]]
    xlsx = workbook(rows, finish=lambda sheet: sheet.merge_range(1, 0, 2, 0, "x"))
    old = xlwt.Workbook()
    sheet = old.add_sheet("Data", cell_overwrite_ok=True)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    sheet.write_merge(1, 2, 0, 0, "x")
    old.save(tmp_path / "a.xls")
    spans = [({}, [(a, {"numberrowsspanned": 1 + (a == "x")}), (b, {})]) for a, b in rows]
    for path in (xlsx, tmp_path / "a.xls", ods(tmp_path / "a.ods", spans)):
        assert lp.read(path).labels == ("x", "x", "y", None)


def test_error_cells_are_missing_values(tmp_path, saved):
    rows = [["text", "label"], ["a b", "#N/A"], ["#NAME?", "x"], ["#1 fan", "y"]]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    for path in (tmp_path / "a.xlsx", saved("\n".join(map(",".join, rows)))):
        corpus = lp.read(path)
        assert (corpus.texts, corpus.labels) == (("a b", "", "#1 fan"), (None, "x", "y"))
        assert corpus.table["label"][0] == "#N/A"


def test_formulas_without_a_result_and_hidden_rows_are_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (["text", "n"], ["a b", "=1+1"], ["c d", 2]):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(lp.LsaWarning, match="'B2'"), pytest.warns(lp.LsaWarning, match="row 3.*hid"):
        assert len(lp.read(tmp_path / "a.xlsx")) == 2


@pytest.mark.parametrize("code", ["[h]:mm", "[h]:mm:ss"])
def test_a_number_too_large_for_a_duration_stays_a_number(workbook, code):
    day = datetime.date(2024, 1, 31), "yyyy-mm-dd"
    path = workbook([["text", "took", "day"], ["a", (0.5, code), day], ["b", (2e9, code), day]])
    found = lp.read(path).table
    assert found["took"].tolist() == [datetime.timedelta(hours=12), 2e9]
    assert found["day"].tolist() == [day[0]] * 2


@pytest.mark.parametrize("cell", ["XFD1048576", "CQ1048576", "XFD300"])
def test_a_stray_far_cell_is_named_before_the_sheet_is_loaded(workbook, cell):
    path = workbook([["text"], ["a"]], finish=lambda sheet: sheet.write(cell, "x"))
    with pytest.raises(lp.TooLargeError, match=f"as far as {cell}"):
        lp.read(path)


def test_a_stray_far_cell_in_ods(tmp_path):
    rows = [({}, [("text", {})]), ({"numberrowsrepeated": 10**6}, [("", {})])]
    rows.append(({}, [("", {"numbercolumnsrepeated": 51}), ("x", {})]))
    with pytest.raises(lp.TooLargeError, match="as far as AZ1000002"):
        lp.read(ods(tmp_path / "a.ods", rows))


def test_locked_and_false_workbooks_are_named_as_such(saved, tmp_path):
    locked = (
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(999) + "EncryptedPackage".encode("utf-16-le")
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("META-INF/manifest.xml", "<manifest:encryption-data/>")
    for path in (saved(locked, "a.xlsx"), tmp_path / "a.ods"):
        with pytest.raises(lp.LsaError, match="locked with a password"):
            lp.read(path)
    with pytest.raises(lp.LsaError, match=r"not a workbook.*save it as \.xlsx"):
        lp.read(saved("<html><table><tr><td>text</td></tr></table></html>", "a.xls"))


def test_a_workbook_is_known_under_another_name(workbook):
    assert lp.read(workbook([["text"], ["a b"]], "a.csv")).texts == ("a b",)
