import datetime
import struct
import zipfile

import openpyxl
import pytest
import xlwt
from odf import number, opendocument, style, table, text

import lsa_port as lp
from lsa_port.core.errors import collected_warnings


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


def xlsb(path, cells, hidden_rows=(), hidden_columns=(), merged=()):
    """``cells`` are texts by their row and column. The records are those of [MS-XLSB]."""

    def number(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)

    def record(kind, *parts):
        return number(kind) + number(len(data := b"".join(parts))) + data

    def whole(*values):
        return struct.pack(f"<{len(values)}I", *values)

    def string(text):
        return whole(len(text)) + text.encode("utf-16-le")

    def links(kind, target):
        return (
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="rId1" '
            f'Type="{schemas}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
            "</Relationships>"
        )

    schemas = "http://schemas.openxmlformats.org"
    sheet = [record(129), record(148, whole(0, 0, 0, 0)), record(390)]
    sheet += [record(60, whole(at, at, 2560, 0), b"\1\0") for at in hidden_columns]
    sheet += [record(391), record(145)]
    for row in sorted({row for row, _ in cells}):
        flags = struct.pack("<HBBB", 300, 0, 16 * (row in hidden_rows), 0)
        sheet.append(record(0, whole(row, 0), flags, whole(0)))
        sheet += [record(6, whole(at, 0), string(s)) for (r, at), s in cells.items() if r == row]
    sheet += [record(146), record(177, whole(len(merged)))]
    sheet += [*(record(176, whole(*span)) for span in merged), record(178), record(130)]
    named = record(156, whole(0, 1), string("rId1"), string("Data"))
    book = [record(131), record(143), named, record(144), record(157, bytes(26)), record(132)]
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", links("officeDocument", "xl/workbook.bin"))
        archive.writestr("xl/workbook.bin", b"".join(book))
        archive.writestr("xl/_rels/workbook.bin.rels", links("worksheet", "worksheets/sheet1.bin"))
        archive.writestr("xl/worksheets/sheet1.bin", b"".join(sheet))
    return path


def xls(path, cells, hidden_rows=(), hidden_columns=(), code="General"):
    book, style = xlwt.Workbook(), xlwt.easyxf(num_format_str=code)
    sheet = book.add_sheet("Data")
    for (row, column), cell in cells.items():
        sheet.write(row, column, cell, style)
    for each in (*map(sheet.row, hidden_rows), *map(sheet.col, hidden_columns)):
        each.hidden = True
    book.save(path)
    return path


def by_position(rows):
    return {(row, at): cell for row, cells in enumerate(rows) for at, cell in enumerate(cells)}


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
    cells = {at: cell for at, cell in by_position(rows).items() if cell}
    binary = xlsb(tmp_path / "a.xlsb", cells, merged=[(1, 2, 0, 0)])
    for path in (xlsx, tmp_path / "a.xls", binary, ods(tmp_path / "a.ods", spans)):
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
    with (
        pytest.warns(lp.LsaWarning, match="'B2'"),
        pytest.warns(lp.LsaWarning, match="hides.*row 3"),
    ):
        assert len(lp.read(tmp_path / "a.xlsx", include_hidden=True)) == 2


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


@pytest.mark.parametrize("write", [xls, xlsb])
def test_a_stray_far_cell_in_a_binary_workbook(tmp_path, write):
    path = write(tmp_path / f"a.{write.__name__}", {(0, 0): "text", (1, 0): "a", (65535, 255): "x"})
    with pytest.raises(lp.TooLargeError, match="as far as IV65536"):
        lp.read(path)


@pytest.mark.parametrize("write", [xls, xlsb])
def test_what_a_binary_workbook_hides_is_known(tmp_path, write):
    # The long texts make records that reach from one chunk of the file into the next.
    rows = [["text", "mail"], *([f"{at} " + "word " * 4000, "secret"] for at in range(4))]
    path = write(tmp_path / f"a.{write.__name__}", by_position(rows), [1, 4], [1])
    with collected_warnings():
        assert lp.table_text(lp.read(path).table) == f"text\n{rows[2][0]}\n{rows[3][0]}\n"


def test_hidden_rows_that_are_alike_in_ods(tmp_path):
    rows = [({}, [("text", {})]), ({}, [("shown", {})])]
    rows.append(({"numberrowsrepeated": 2, "visibility": "filter"}, [("secret", {})]))
    with collected_warnings():
        assert lp.table_text(lp.read(ods(tmp_path / "a.ods", rows)).table) == "text\nshown\n"


def test_a_column_without_width_is_hidden(workbook):
    def narrow(sheet):
        sheet.set_column(1, 1, 0)

    with collected_warnings():
        corpus = lp.read(workbook([["text", "mail"], ["a b", "secret"]], finish=narrow))
        assert lp.table_text(corpus.table) == "text\na b\n"


def test_xls_keeps_its_number_formats(tmp_path):
    cells = by_position([["text", "label"], ["a b", 2135]])
    assert lp.read(xls(tmp_path / "a.xls", cells, code="00000")).labels == ("02135",)


def test_formats_are_found_among_many_plain_cells(workbook):
    odd = {at: "0%" if at % 3 else "000" for at in (0, 1, 2, 3, 900, 901, 1499)}
    rows = [["text", "label", "n"], *(["a b", (7, odd.get(at)), at] for at in range(1500))]
    shown = {"0%": "700%", "000": "007", None: "7"}
    assert lp.read(workbook(rows)).labels == tuple(shown[odd.get(at)] for at in range(1500))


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


def test_ods_keeps_its_zeros_and_percent_signs(tmp_path):
    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for name, kind, whole, decimals in (
        ("zip", number.NumberStyle, 5, 0),
        ("share", number.PercentageStyle, 1, 1),
    ):
        document.styles.addElement(digits := kind(name=f"N{name}"))
        digits.addElement(number.Number(minintegerdigits=whole, decimalplaces=decimals))
        cells = style.Style(name=name, family="table-cell", datastylename=f"N{name}")
        document.automaticstyles.addElement(cells)
    sheet.addElement(table.TableColumn(defaultcellstylename="zip", numbercolumnsrepeated=2))
    sheet.addElement(row := table.TableRow(numberrowsrepeated=2))
    row.addElement(table.TableCell(valuetype="float", value=2135))
    row.addElement(table.TableCell(valuetype="percentage", value=0.15, stylename="share"))
    row.addElement(table.TableCell(valuetype="float", value=7))
    document.spreadsheet.addElement(sheet)
    document.save(str(path := tmp_path / "a.ods"))
    lines = lp.table_text(lp.read_table(path, header=False)).splitlines()
    assert lines[1:] == ['"02135"\t"15.0%"\t7'] * 2


def test_what_is_hidden_or_far_is_found_among_many_plain_rows(workbook):
    rows = [["text", "label"], *(["a b", (at, "00000")] for at in range(3000))]
    path = workbook(rows, finish=lambda sheet: sheet.set_row(1700, None, None, {"hidden": True}))
    with pytest.warns(lp.LsaWarning, match="hides.* row 1701"):
        assert lp.read(path).labels == tuple(f"{at:05}" for at in range(3000) if at != 1699)
    with pytest.raises(lp.TooLargeError, match=r"6,003 .*A3001 and XFD1500"):
        lp.read(workbook(rows, finish=lambda sheet: sheet.write("XFD1500", "x")))


def test_an_xls_whose_hidden_cells_cannot_be_told_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("xlrd.open_workbook", lambda **_: 1 / 0)
    with pytest.raises(lp.LsaError, match=r"save it as \.xlsx"):
        lp.read(xls(tmp_path / "a.xls", by_position([["text"], ["a b"]])))
