"""Reads the `SheetLayout` of a sheet from each of the four formats of workbooks.

calamine reads the cells, but tells nothing of hidden rows and columns or of number formats, and
nothing of a sheet's size before it has taken the memory for it.
"""

import io
import posixpath
import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any
from xml.parsers import expat

from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress, silent
from lsa_port.io.archives import list_parts, password_error
from lsa_port.io.sources import Source
from lsa_port.io.tables.grid import MOST_COLUMNS, SheetLayout

_CHUNK_BYTES = 2**16

# For xlsx.
_TRUE = ("1", "true")
_FILLED_CELL = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?: s="(\d+)")?(?: t="(\w+)")?>'
    rb"(?:<f[^>]*>(?:[^<]*</f>)?)?<(?:v>[^<]|is>)"
)
# As one pattern, without a fixed start, these would take many times as long.
_MAY_HIDE = re.compile(rb'hidden(?!="(?:0|false)")'), re.compile(rb" ht=.0")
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

# For xlsb: the types of its records and their flags, from [MS-XLSB].
_ROW, _COLUMNS, _SHEET, _MERGED = 0, 60, 156, 176
_FILLED_CELLS = {*range(2, 12), 62}
_ROW_IS_HIDDEN, _COLUMN_IS_HIDDEN = 0x10, 0x01

# For ods, whose rows and digits are given as counts that may be of any size.
_MOST_ROWS, _MOST_DIGITS = 2**20, 30


def read_xlsx_layout(archive: zipfile.ZipFile, sheet: str, progress: Progress) -> SheetLayout:
    layout, formats = SheetLayout(), _read_xlsx_formats(archive)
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
            code = formats.get(cell.get("s", "0"))
            if code and cell.get("t", "n") in ("n", "d"):
                layout.note_format(row, column, code)
        elif tag == "row":
            row, column = int(attributes.get("r", row + 2)) - 1, -1
            if _is_hidden(attributes, "ht"):
                layout.hidden_rows.add(row)
        elif tag == "f" and cell.get("t") != "str":
            layout.formulas.add((row, column))
        elif tag == "col" and _is_hidden(attributes, "width"):
            layout.hide_columns(int(attributes["min"]) - 1, int(attributes["max"]) - 1)
        elif tag == "mergeCell" and ":" in attributes["ref"]:
            (top, left), (bottom, _) = map(_position, attributes["ref"].split(":"))
            if bottom > top:
                layout.merged.append((left, top, bottom))

    chunks = _read_chunks(archive, _find_xlsx_part(archive, sheet), progress)
    _parse_tags(_skip_plain_rows(chunks, layout, formats), start)
    return layout


def read_xlsb_layout(archive: zipfile.ZipFile, sheet: str, progress: Progress) -> SheetLayout:
    layout, row = SheetLayout(), 0
    for kind, data in _read_xlsb_records(
        _read_chunks(archive, _find_xlsb_part(archive, sheet), progress)
    ):
        if kind in _FILLED_CELLS:
            layout.note_filled(row, *struct.unpack_from("<I", data))
        elif kind == _ROW:
            row, flags = struct.unpack_from("<I7xB", data)
            if flags & _ROW_IS_HIDDEN:
                layout.hidden_rows.add(row)
        elif kind == _COLUMNS:
            first, last, width, flags = struct.unpack_from("<III4xB", data)
            if flags & _COLUMN_IS_HIDDEN or not width:
                layout.hide_columns(first, last)
        elif kind == _MERGED:
            top, bottom, left = struct.unpack_from("<III", data)
            if bottom > top:
                layout.merged.append((left, top, bottom))
    return layout


def read_xls_layouts(source: Source) -> dict[str, SheetLayout]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=source.data,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except Exception as error:  # On a faulty file, xlrd raises errors of any type.
        if "encrypted" in str(error):
            raise password_error(source.name) from error
        # calamine might read it, but then an export would show whatever it hides.
        raise LsaError(
            f"Cannot read the workbook {source.name!r}. Open it in a spreadsheet, and save it as "
            ".xlsx."
        ) from error
    formats = {}
    for at, style in enumerate(book.xf_list):
        code = getattr(book.format_map.get(style.format_key), "format_str", None)
        if code and code.lower() != "general":
            formats[at] = code
    return {sheet.name: _read_xls_sheet(sheet, formats) for sheet in book.sheets()}


def read_ods_layouts(archive: zipfile.ZipFile, progress: Progress) -> dict[str, SheetLayout]:
    layouts: dict[str, SheetLayout] = {}
    layout, row, height, column = SheetLayout(), 0, 0, 0
    is_row_hidden = False
    formats, column_styles = _OdsFormats(), list[str]()
    _parse_tags(_read_chunks(archive, "styles.xml"), formats.note)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal layout, row, height, column, is_row_hidden
        width = int(attributes.get("table:number-columns-repeated", 1))
        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        if tag == "table:table":
            layout = layouts[attributes.get("table:name", "")] = SheetLayout()
            row = height = column = 0
            column_styles.clear()
        elif tag == "table:table-column":
            if is_hidden:
                layout.hide_columns(column, column + width - 1)
            column += width
            style = attributes.get("table:default-cell-style-name", "")
            column_styles.extend([style] * min(width, MOST_COLUMNS - len(column_styles)))
        elif tag == "table:table-row":
            row, column = row + height, 0
            height = int(attributes.get("table:number-rows-repeated", 1))
            is_row_hidden = is_hidden
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if "office:value-type" in attributes:
                layout.note_filled(row, column, height, width)
                # Only filled rows are noted, since a million empty ones may be hidden too.
                if is_row_hidden and row not in layout.hidden_rows:
                    layout.hidden_rows.update(range(row, min(row + height, _MOST_ROWS)))
            if attributes.get("office:value-type") in ("float", "percentage"):
                for at in range(column, min(column + width, MOST_COLUMNS)):
                    of_column = column_styles[at] if at < len(column_styles) else ""
                    code = formats.of_style.get(attributes.get("table:style-name") or of_column)
                    if code:
                        layout.note_format(row, at, code, height)
            span = int(attributes.get("table:number-rows-spanned", 1))
            if span > 1:
                layout.merged.append((column, row, row + span - 1))
            column += width
        elif not layouts:
            formats.note(tag, attributes)

    _parse_tags(_read_chunks(archive, "content.xml", progress), start)
    return layouts


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    """Whether a row or column of xlsx is hidden, or has 0 as its attribute ``size``."""
    return attributes.get("hidden") in _TRUE or float(attributes.get(size, 1)) == 0


def _skip_plain_rows(
    chunks: Iterator[bytes], layout: SheetLayout, formats: dict[str, str]
) -> Iterator[bytes]:
    """Notes and drops each chunk's whole rows if they are plain, far faster than parsing them."""
    for chunk in chunks:
        start, end = chunk.find(b"<row "), chunk.rfind(b"</row>") + len(b"</row>")
        if 0 <= start < end - len(b"</row>"):
            yield chunk[:start]
            is_plain = _note_if_plain(chunk[start:end], layout, formats)
            yield chunk[end:] if is_plain else chunk[start:]
        else:
            yield chunk


def _note_if_plain(rows: bytes, layout: SheetLayout, formats: dict[str, str]) -> bool:
    """Plain rows hide nothing, lack no formula's result, and have one format in each column."""
    cells = _FILLED_CELL.findall(rows)
    if not cells or len(cells) != rows.count(b"</c>") or any(x.search(rows) for x in _MAY_HIDE):
        return False
    letters, numbers, styles, types = zip(*cells, strict=True)
    columns = {letter: _column_of(letter.decode()) for letter in set(letters)}
    codes = {
        (columns[letter], formats.get(style.decode() or "0"))
        for letter, style, kind in set(zip(letters, styles, types, strict=True))
        if kind in (b"", b"n", b"d")
    }
    if len(dict(codes)) < len(codes):
        return False
    filled = sorted(set(numbers), key=int)
    for column, code in codes:
        if code:
            top = int(filled[0]) - 1
            layout.note_format(top, column, code, height=int(filled[-1]) - top)
    for at in letters.index(max(columns, key=columns.__getitem__)), numbers.index(filled[-1]):
        layout.extend_to(int(numbers[at]) - 1, columns[letters[at]])
    layout.cells += len(cells)
    layout.rows += len(filled)
    return True


def _read_xlsx_formats(archive: zipfile.ZipFile) -> dict[str, str]:
    """The format of each style that has one, by the style's number."""
    codes, styles, section = dict(_BUILT_IN), [], ""
    for tag, attributes in _read_tags(archive, "xl/styles.xml"):
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            codes[attributes["numFmtId"]] = attributes["formatCode"]
        elif (section, tag) == ("cellXfs", "xf"):
            styles.append(codes.get(attributes.get("numFmtId", "0"), "General"))
    return {str(at): code for at, code in enumerate(styles) if code.lower() != "general"}


def _find_xlsx_part(archive: zipfile.ZipFile, sheet: str) -> str:
    links = {
        attributes["name"]: value
        for tag, attributes in _read_tags(archive, "xl/workbook.xml")
        for key, value in attributes.items()
        if tag == "sheet" and key.endswith(":id")
    }
    return _read_links(archive, "workbook.xml")[links[sheet]]


def _position(name: str) -> tuple[int, int]:
    letters = name.rstrip("0123456789")
    return int(name[len(letters) :]) - 1, _column_of(letters)


@lru_cache(MOST_COLUMNS)
def _column_of(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,4}", letters):
        raise ValueError(f"there is no column {letters[:20]!r}")
    return sum(26**at * (ord(each) - 64) for at, each in enumerate(letters.upper()[::-1])) - 1


def _find_xlsb_part(archive: zipfile.ZipFile, sheet: str) -> str:
    links = {}
    for kind, data in _read_xlsb_records(_read_chunks(archive, "xl/workbook.bin")):
        if kind == _SHEET:
            link, end = _read_xlsb_string(data, 8)
            links[_read_xlsb_string(data, end)[0]] = link
    return _read_links(archive, "workbook.bin")[links[sheet]]


def _read_xlsb_records(chunks: Iterator[bytes]) -> Iterator[tuple[int, bytes]]:
    """The type and the content of each record in a part of an xlsb file."""
    data = b""
    for chunk in chunks:
        data, done = data + chunk, 0
        while True:
            kind, at = _read_xlsb_number(data, done, 2)
            size, at = _read_xlsb_number(data, at, 4)
            if at + size > len(data):
                break
            done = at + size
            yield kind, data[at:done]
        data = data[done:]


def _read_xlsb_number(data: bytes, start: int, most_bytes: int) -> tuple[int, int]:
    """A number with seven bits in each byte, and its end, which is past that of data cut short."""
    number = 0
    for place, byte in enumerate(data[start : start + most_bytes]):
        number |= (byte & 0x7F) << 7 * place
        if byte < 0x80 or place + 1 == most_bytes:
            return number, start + place + 1
    return 0, len(data) + 1


def _read_xlsb_string(data: bytes, start: int) -> tuple[str, int]:
    end = start + 4 + 2 * int.from_bytes(data[start : start + 4], "little")
    return data[start + 4 : end].decode("utf-16-le"), end


def _read_xls_sheet(sheet: Any, formats: dict[int, str]) -> SheetLayout:
    import xlrd

    layout = SheetLayout(
        hidden_columns={
            at for at, each in sheet.colinfo_map.items() if each.hidden or not each.width
        },
        hidden_rows={at for at, each in sheet.rowinfo_map.items() if each.hidden},
        merged=[(left, top, end - 1) for top, end, left, _ in sheet.merged_cells if end > top + 1],
    )
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                layout.note_filled(row, column)
            if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                code = formats.get(sheet.cell_xf_index(row, column))
                if code:
                    layout.note_format(row, column, code)
    return layout


class _OdsFormats:
    """For ods. Puts the leading zeros, decimals and % of each cell style in Excel's notation."""

    def __init__(self) -> None:
        self.of_style: dict[str, str | None] = {}
        self._codes: dict[str, str] = {}
        self._within, self._name = "", ""

    def note(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "style:style":
            inherited = self.of_style.get(attributes.get("style:parent-style-name", ""))
            own = attributes.get("style:data-style-name")
            self.of_style[attributes["style:name"]] = self._codes.get(own) if own else inherited
        elif tag.endswith("-style"):
            self._within, self._name = tag, attributes.get("style:name", "")
        elif tag == "number:number" and "number:decimal-places" in attributes:
            whole, decimals = (
                "0" * min(int(attributes.get(f"number:{key}", 1)), _MOST_DIGITS)
                for key in ("min-integer-digits", "decimal-places")
            )
            sign = "%" if self._within == "number:percentage-style" else ""
            self._codes[self._name] = f"{whole or 0}.{decimals}".rstrip(".") + sign


def _read_chunks(
    archive: zipfile.ZipFile, part: str, progress: Progress = silent
) -> Iterator[bytes]:
    """The content of a part. There is none if the part is missing."""
    member = list_parts(archive).get(part.lower())
    if member:
        with archive.open(member) as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk
                progress("Opening", file.tell() / member.file_size)


def _parse_tags(chunks: Iterator[bytes], start: Callable[[str, dict[str, str]], None]) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    for chunk in chunks:
        parser.Parse(chunk)


def _read_tags(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[str, dict[str, str]]]:
    found: list[tuple[str, dict[str, str]]] = []
    _parse_tags(
        _read_chunks(archive, part), lambda tag, attributes: found.append((tag, attributes))
    )
    return ((tag.rpartition(":")[2], attributes) for tag, attributes in found)


def _read_links(archive: zipfile.ZipFile, workbook: str) -> dict[str, str]:
    """The parts to which an Excel workbook refers, by the ids of its links."""
    return {
        link["Id"]: posixpath.normpath(posixpath.join("/xl", link["Target"])).lstrip("/")
        for tag, link in _read_tags(archive, f"xl/_rels/{workbook}.rels")
        if tag == "Relationship"
    }
