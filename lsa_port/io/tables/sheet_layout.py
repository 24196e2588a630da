"""What calamine does not tell of a sheet: its extent before it is loaded, and how it looks."""

import posixpath
import re
import zipfile
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias
from xml.parsers import expat

from lsa_port.progress import Progress

_Handler: TypeAlias = Callable[[str, dict[str, str]], None]

_CHUNK = 2**20
_TRUE = ("1", "true")
_MOST_COLUMNS = 16_384
# The formats that a workbook names by number alone (ECMA-376, 18.8.30), from 0 and from 37.
_BUILT_IN = {
    str(number): code
    for first, codes in {
        0: "General|0|0.00|#,##0|#,##0.00",
        9: "0%|0.00%|0.00E+00|# ?/?|# ??/??|m/d/yy|d-mmm-yy|d-mmm|mmm-yy|h:mm AM/PM|"
        "h:mm:ss AM/PM|h:mm|h:mm:ss|m/d/yy h:mm",
        37: "#,##0_);(#,##0)|#,##0_);[Red](#,##0)|#,##0.00_);(#,##0.00)|#,##0.00_);[Red](#,##0.00)",
        45: "mm:ss|[h]:mm:ss|mm:ss.0|##0.0E+0|@",
    }.items()
    for number, code in enumerate(codes.split("|"), first)
}


@dataclass
class SheetLayout:
    """Rows and columns count from 0."""

    cells: int = 0
    """How many are filled."""
    rows: int = 0
    last_row: tuple[int, int] = (-1, -1)
    """A filled cell in the last row, and one in the last column."""
    last_column: tuple[int, int] = (-1, -1)
    hidden_columns: set[int] = field(default_factory=set)
    hidden_rows: set[int] = field(default_factory=set)
    merged: list[tuple[int, int, int]] = field(default_factory=list)
    """The column, the first row and the last row of cells that are merged downward."""
    formulas: set[tuple[int, int]] = field(default_factory=set)
    _formats: dict[int, tuple[list[int], list[str]]] = field(default_factory=dict)

    def number_format(self, row: int, column: int) -> str:
        starts, codes = self._formats.get(column, ([], []))
        return codes[at - 1] if (at := bisect_right(starts, row)) else "General"

    def note_format(self, row: int, column: int, code: str) -> None:
        starts, codes = self._formats.setdefault(column, ([], []))
        if codes[-1:] != [code]:
            starts.append(row)
            codes.append(code)

    def note_filled(self, row: int, column: int, height: int = 1, width: int = 1) -> None:
        self.cells += height * width
        corner = row + height - 1, column + width - 1
        if corner[0] > self.last_row[0]:
            self.rows += height
            self.last_row = corner
        if corner[1] > self.last_column[1]:
            self.last_column = corner


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
    return f"{letters}{row + 1}"


def xlsx_layout(archive: zipfile.ZipFile, sheet: str, progress: Progress) -> SheetLayout:
    layout, formats = SheetLayout(), _number_formats(archive)
    row = column = -1
    cell: dict[str, str] = {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, cell
        if ":" in tag:
            tag = tag.partition(":")[2]
        if tag == "c":
            cell = attributes
            row, column = _position(cell["r"]) if "r" in cell else (row, column + 1)
        elif tag in ("v", "is"):
            layout.note_filled(row, column)
            if formats and cell.get("t", "n") in ("n", "d"):
                layout.note_format(row, column, formats.get(cell.get("s", "0"), "General"))
        elif tag == "row":
            row, column = int(attributes.get("r", row + 2)) - 1, -1
            if attributes.get("hidden") in _TRUE:
                layout.hidden_rows.add(row)
        elif tag == "f" and cell.get("t") != "str":
            layout.formulas.add((row, column))
        elif tag == "col" and attributes.get("hidden") in _TRUE:
            last = min(int(attributes["max"]), _MOST_COLUMNS)
            layout.hidden_columns.update(range(max(0, int(attributes["min"]) - 1), last))
        elif tag == "mergeCell" and ":" in attributes["ref"]:
            (top, left), (bottom, _) = map(_position, attributes["ref"].split(":"))
            layout.merged += [(left, top, bottom)] * (bottom > top)

    _parse(archive, _part_of_sheet(archive, sheet), start, progress)
    return layout


def ods_layouts(archive: zipfile.ZipFile, progress: Progress) -> dict[str, SheetLayout]:
    layouts: dict[str, SheetLayout] = {}
    layout, row, height, column = SheetLayout(), 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal layout, row, height, column
        width = int(attributes.get("table:number-columns-repeated", 1))
        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        if tag == "table:table":
            layout = layouts[attributes.get("table:name", "")] = SheetLayout()
            row = height = column = 0
        elif tag == "table:table-column":
            hidden = range(column, min(column + width, _MOST_COLUMNS))
            layout.hidden_columns.update(hidden if is_hidden else ())
            column += width
        elif tag == "table:table-row":
            row, column = row + height, 0
            height = int(attributes.get("table:number-rows-repeated", 1))
            layout.hidden_rows.update([row] * is_hidden)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if "office:value-type" in attributes:
                layout.note_filled(row, column, height, width)
            if (span := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                layout.merged.append((column, row, row + span - 1))
            column += width

    _parse(archive, "content.xml", start, progress)
    return layouts


def _number_formats(archive: zipfile.ZipFile) -> dict[str, str]:
    """The format of each style that has one, by the style's number."""
    codes, styles, section = dict(_BUILT_IN), [], ""
    for tag, attributes in _elements(archive, "xl/styles.xml"):
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            codes[attributes["numFmtId"]] = attributes["formatCode"]
        elif (section, tag) == ("cellXfs", "xf"):
            styles.append(codes.get(attributes.get("numFmtId", "0"), "General"))
    return {str(at): code for at, code in enumerate(styles) if code.lower() != "general"}


def _part_of_sheet(archive: zipfile.ZipFile, sheet: str) -> str:
    targets = {
        link["Id"]: link["Target"]
        for tag, link in _elements(archive, "xl/_rels/workbook.xml.rels")
        if tag == "Relationship"
    }
    parts = {
        attributes["name"]: targets[value]
        for tag, attributes in _elements(archive, "xl/workbook.xml")
        for key, value in attributes.items()
        if tag == "sheet" and key.endswith(":id")
    }
    return posixpath.normpath(posixpath.join("/xl", parts[sheet])).lstrip("/")


def _elements(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[str, dict[str, str]]]:
    found: list[tuple[str, dict[str, str]]] = []
    _parse(archive, part, lambda tag, attributes: found.append((tag, attributes)), None)
    return ((tag.rpartition(":")[2], attributes) for tag, attributes in found)


def _parse(archive: zipfile.ZipFile, part: str, start: _Handler, progress: Progress | None) -> None:
    members = {each.filename.replace("\\", "/").lower(): each for each in archive.infolist()}
    if member := members.get(part.lower()):
        parser = expat.ParserCreate()
        parser.StartElementHandler = start
        with archive.open(member) as file:
            while chunk := file.read(_CHUNK):
                parser.Parse(chunk)
                if progress:
                    progress("Opening", file.tell() / member.file_size)


def _position(name: str) -> tuple[int, int]:
    letters = name.rstrip("0123456789")
    return int(name[len(letters) :]) - 1, _column_of(letters)


@lru_cache(_MOST_COLUMNS)
def _column_of(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,4}", letters):
        raise ValueError(f"there is no column {letters[:20]!r}")
    return sum(26**at * (ord(each) - 64) for at, each in enumerate(letters.upper()[::-1])) - 1
