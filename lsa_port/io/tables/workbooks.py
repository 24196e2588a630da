"""Reads the sheets of Excel and OpenDocument workbooks."""

import io
import posixpath
import re
import shutil
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import IO, Any
from xml.parsers import expat
from xml.parsers.expat import ExpatError

import python_calamine as calamine

from lsa_port.core.errors import LsaError, Setting, TooLargeError, UnknownNameError, listed, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.progress import Progress, silent
from lsa_port.io.archives import (
    OLD_OFFICE_FILE,
    damage_error,
    explain_read_errors,
    open_archive,
    password_error,
    require_unlocked,
)
from lsa_port.io.sources import Source
from lsa_port.io.tables.grid import MOST_COLUMNS, Grid, SheetLayout, cell_name
from lsa_port.table.headings import folded

# GATHERED from io.tables.workbooks.parts: Reads the XML parts of a zipped workbook as a stream of
# opening tags.


_CHUNK = 2**16


def chunks_of(archive: zipfile.ZipFile, part: str, progress: Progress = silent) -> Iterator[bytes]:
    """The content of a part. There is none if the part is missing."""
    members = {each.filename.replace("\\", "/").lower(): each for each in archive.infolist()}
    if member := members.get(part.lower()):
        with archive.open(member) as file:
            while chunk := file.read(_CHUNK):
                yield chunk
                progress("Opening", file.tell() / member.file_size)


def parse(chunks: Iterator[bytes], start: Callable[[str, dict[str, str]], None]) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    for chunk in chunks:
        parser.Parse(chunk)


def elements(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[str, dict[str, str]]]:
    found: list[tuple[str, dict[str, str]]] = []
    parse(chunks_of(archive, part), lambda tag, attributes: found.append((tag, attributes)))
    return ((tag.rpartition(":")[2], attributes) for tag, attributes in found)


def linked_parts(archive: zipfile.ZipFile, workbook: str) -> dict[str, str]:
    """The parts to which an Excel workbook refers, by the ids of its links."""
    return {
        link["Id"]: posixpath.normpath(posixpath.join("/xl", link["Target"])).lstrip("/")
        for tag, link in elements(archive, f"xl/_rels/{workbook}.rels")
        if tag == "Relationship"
    }


# GATHERED from io.tables.workbooks.ods: The layouts of the sheets in an OpenDocument spreadsheet.


_MOST_ROWS, _MOST_DIGITS = 2**20, 30


class _NumberFormats:
    """Puts the leading zeros, decimals and percent sign of each cell style in Excel's notation."""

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
            sign = "%" * (self._within == "number:percentage-style")
            self._codes[self._name] = f"{whole or 0}.{decimals}".rstrip(".") + sign


def ods_layouts(archive: zipfile.ZipFile, progress: Progress) -> dict[str, SheetLayout]:
    layouts: dict[str, SheetLayout] = {}
    layout, row, height, column = SheetLayout(), 0, 0, 0
    is_row_hidden = False
    formats, column_styles = _NumberFormats(), list[str]()
    parse(chunks_of(archive, "styles.xml"), formats.note)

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
                # Not before now: the empty rows at the end may be hidden too, a million at once.
                if is_row_hidden and row not in layout.hidden_rows:
                    layout.hidden_rows.update(range(row, min(row + height, _MOST_ROWS)))
            if attributes.get("office:value-type") in ("float", "percentage"):
                for at in range(column, min(column + width, MOST_COLUMNS)):
                    style = attributes.get("table:style-name") or "".join(
                        column_styles[at : at + 1]
                    )
                    if code := formats.of_style.get(style):
                        layout.note_format(row, at, code, height)
            if (span := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                layout.merged.append((column, row, row + span - 1))
            column += width
        elif not layouts:
            formats.note(tag, attributes)

    parse(chunks_of(archive, "content.xml", progress), start)
    return layouts


# GATHERED from io.tables.workbooks.xls: The layouts of the sheets in an Excel 97-2003 workbook.


def xls_layouts(source: Source) -> dict[str, SheetLayout]:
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
    formats = {
        at: code
        for at, style in enumerate(book.xf_list)
        if (code := getattr(book.format_map.get(style.format_key), "format_str", None))
        and code.lower() != "general"
    }
    return {sheet.name: _layout(sheet, formats) for sheet in book.sheets()}


def _layout(sheet: Any, formats: dict[int, str]) -> SheetLayout:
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
            if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE) and (
                code := formats.get(sheet.cell_xf_index(row, column))
            ):
                layout.note_format(row, column, code)
    return layout


# GATHERED from io.tables.workbooks.xlsb: The layout of a sheet in a binary Excel workbook, whose
# records [MS-XLSB] describes.


_ROW, _COLUMNS, _SHEET, _MERGED = 0, 60, 156, 176
_FILLED_CELLS = {*range(2, 12), 62}
_ROW_IS_HIDDEN, _COLUMN_IS_HIDDEN = 0x10, 0x01


def xlsb_layout(archive: zipfile.ZipFile, sheet: str, progress: Progress) -> SheetLayout:
    layout, row = SheetLayout(), 0
    for kind, data in _records(chunks_of(archive, _part_of_sheet(archive, sheet), progress)):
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
            layout.merged += [(left, top, bottom)] * (bottom > top)
    return layout


def _part_of_sheet(archive: zipfile.ZipFile, sheet: str) -> str:
    links = {}
    for kind, data in _records(chunks_of(archive, "xl/workbook.bin")):
        if kind == _SHEET:
            link, end = _string(data, 8)
            links[_string(data, end)[0]] = link
    return linked_parts(archive, "workbook.bin")[links[sheet]]


def _records(chunks: Iterator[bytes]) -> Iterator[tuple[int, bytes]]:
    """The type and the content of each."""
    data = b""
    for chunk in chunks:
        data, done = data + chunk, 0
        while True:
            kind, at = _number(data, done, 2)
            size, at = _number(data, at, 4)
            if at + size > len(data):
                break
            yield kind, data[at : (done := at + size)]
        data = data[done:]


def _number(data: bytes, start: int, most_bytes: int) -> tuple[int, int]:
    """A number with seven bits in each byte, and its end, which is past that of data cut short."""
    number = 0
    for place, byte in enumerate(data[start : start + most_bytes]):
        number |= (byte & 0x7F) << 7 * place
        if byte < 0x80 or place + 1 == most_bytes:
            return number, start + place + 1
    return 0, len(data) + 1


def _string(data: bytes, start: int) -> tuple[str, int]:
    end = start + 4 + 2 * int.from_bytes(data[start : start + 4], "little")
    return data[start + 4 : end].decode("utf-16-le"), end


# GATHERED from io.tables.workbooks.xlsx: The layout of a sheet in an xlsx workbook.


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
            if (code := formats.get(cell.get("s", "0"))) and cell.get("t", "n") in ("n", "d"):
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
            layout.merged += [(left, top, bottom)] * (bottom > top)

    chunks = chunks_of(archive, _part_of_sheet_xlsx(archive, sheet), progress)
    parse(_without_plain_rows(chunks, layout, formats), start)
    return layout


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    return attributes.get("hidden") in _TRUE or float(attributes.get(size, 1)) == 0


def _without_plain_rows(
    chunks: Iterator[bytes], layout: SheetLayout, formats: dict[str, str]
) -> Iterator[bytes]:
    """Notes and drops each chunk's whole rows if they are plain, far faster than parsing them."""
    for chunk in chunks:
        start, end = chunk.find(b"<row "), chunk.rfind(b"</row>") + len(b"</row>")
        if 0 <= start < end - len(b"</row>"):
            yield chunk[:start]
            chunk = chunk[end if _note_if_plain(chunk[start:end], layout, formats) else start :]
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


def _number_formats(archive: zipfile.ZipFile) -> dict[str, str]:
    """The format of each style that has one, by the style's number."""
    codes, styles, section = dict(_BUILT_IN), [], ""
    for tag, attributes in elements(archive, "xl/styles.xml"):
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            codes[attributes["numFmtId"]] = attributes["formatCode"]
        elif (section, tag) == ("cellXfs", "xf"):
            styles.append(codes.get(attributes.get("numFmtId", "0"), "General"))
    return {str(at): code for at, code in enumerate(styles) if code.lower() != "general"}


def _part_of_sheet_xlsx(archive: zipfile.ZipFile, sheet: str) -> str:
    links = {
        attributes["name"]: value
        for tag, attributes in elements(archive, "xl/workbook.xml")
        for key, value in attributes.items()
        if tag == "sheet" and key.endswith(":id")
    }
    return linked_parts(archive, "workbook.xml")[links[sheet]]


def _position(name: str) -> tuple[int, int]:
    letters = name.rstrip("0123456789")
    return int(name[len(letters) :]) - 1, _column_of(letters)


@lru_cache(MOST_COLUMNS)
def _column_of(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,4}", letters):
        raise ValueError(f"there is no column {letters[:20]!r}")
    return sum(26**at * (ord(each) - 64) for at, each in enumerate(letters.upper()[::-1])) - 1


# GATHERED from io.tables.workbooks.sheets: Reads the sheets of Excel and OpenDocument workbooks.


EXCEL_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls")
MAX_CELLS = 100_000_000
# calamine holds every cell up to the last filled one, in 32 bytes each.
MAX_NEARLY_EMPTY_CELLS, _NEARLY_EMPTY, _FLOATS_PER_CELL = 4_000_000, 1 / 1000, 4

_DURATION_FORMAT = re.compile(rb'(?<=numFmtId=")46(?=")|(?<=formatCode=")[^"]*\[[hmsHMS]+\][^"]*')


def is_excel(source: Source) -> bool:
    """Whatever else has such an ending is refused: a table in HTML must not become one text."""
    is_inside = source.head.startswith(b"PK") and b"xl/w" in source.head
    return is_inside or source.suffix in EXCEL_SUFFIXES


def is_open_spreadsheet(source: Source) -> bool:
    return source.head.startswith(b"PK") and b"opendocument.spreadsheet" in source.head[:100]


def names_of_sheets(source: Source) -> list[str]:
    with _opened(source) as (book, _):
        return _names(book)


def sheet_grid(source: Source) -> Grid:
    """The sheet that was asked for, or else the visible one with the most rows."""
    with _opened(source) as (book, layouts):
        name = _chosen_sheet(book, layouts, source)
        layout = layouts[name] if name in layouts else _zipped_layout(name, source)
        _require_room(layout, name, source.name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)

    @cache
    def without_durations() -> calamine.CalamineSheet:
        with _explained(source), calamine.load_workbook(_with_plain_durations(source)) as plain:
            return plain.get_sheet_by_name(name, load_merged_cells=False)

    def rows() -> Iterator[tuple[list[Any], float]]:
        done = 0
        try:
            for row in _rows(sheet, layout):
                yield row
                done += 1
        except OverflowError:
            # A number in a column of durations is too large for one. It keeps its format.
            yield from (
                row for at, row in enumerate(_rows(without_durations(), layout)) if at >= done
            )

    left = sheet.start[1] if sheet.start else 0
    return Grid(source.name, rows, header=source.options.header, layout=layout, left=left)


def _rows(sheet: calamine.CalamineSheet, layout: SheetLayout) -> Iterator[tuple[list[Any], float]]:
    """Each row's cells, from row 1, and the share of the sheet that has been read."""
    if sheet.start is None or sheet.end is None:
        return
    left, height = sheet.start[1], sheet.end[0] + 1
    waiting = sorted(layout.merged, key=lambda span: -span[1])
    merged: dict[int, tuple[int, Any]] = {}
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for row, cells in enumerate(rows):
        if calamine.CellError in map(type, cells):
            cells = [cell.value if type(cell) is calamine.CellError else cell for cell in cells]
        while waiting and waiting[-1][1] <= row:
            column, _, last = waiting.pop()
            if 0 <= column - left < len(cells):
                merged[column - left] = last, cells[column - left]
        if merged := merged and {at: span for at, span in merged.items() if span[0] >= row}:
            # A merged cell belongs to each row beside it that holds anything.
            is_filled = cells.count("") < len(cells)
            for at, (_, value) in merged.items() if is_filled else ():
                cells[at] = value
        yield cells, (row + 1) / height


def _chosen_sheet(
    book: calamine.CalamineWorkbook, layouts: dict[str, SheetLayout], source: Source
) -> str:
    names, wanted = _names(book), source.options.sheet
    if wanted is not None:
        for name in names:
            if folded(name) == folded(wanted):
                return name
        raise UnknownNameError(
            f"{source.name!r} has no sheet {wanted!r}. Its sheets are {listed(names, 30)}.",
            setting="sheet",
        )
    shown = _names(book, hidden_too=False)
    layouts |= {name: _zipped_layout(name, source) for name in shown if name not in layouts}
    if not (filled := [name for name in shown if layouts[name].rows]):
        raise LsaError(f"{source.name!r} is empty.")
    longest = max(filled, key=lambda name: layouts[name].rows)
    if len(filled) > 1:
        warn(
            f"Read {longest!r}, the longest sheet of {source.name!r}. For another, give ",
            Setting("sheet"),
            f": {listed(names)}.",
        )
    return longest


def _zipped_layout(name: str, source: Source) -> SheetLayout:
    with _archive(source) as archive:
        is_binary = any(part.lower().endswith("workbook.bin") for part in archive.namelist())
        return (xlsb_layout if is_binary else xlsx_layout)(archive, name, source.options.progress)


def _require_room(layout: SheetLayout, sheet: str, name: str) -> None:
    extent = (layout.last_row[0] + 1) * (layout.last_column[1] + 1)
    if extent > MAX_NEARLY_EMPTY_CELLS and layout.cells < extent * _NEARLY_EMPTY:
        far = dict.fromkeys(cell_name(*cell) for cell in (layout.last_row, layout.last_column))
        raise TooLargeError(
            f"The sheet {sheet!r} of {name!r} has {layout.cells:,} filled cells, spread as far as "
            f"{' and '.join(far)}. Delete the stray cells, or copy the table into a new workbook."
        )
    if extent > MAX_CELLS:
        raise TooLargeError(f"A sheet of {name!r} is over the limit of {MAX_CELLS:,} cells.")
    require_floats(_FLOATS_PER_CELL * extent, f"The sheet in {name!r}", "Save it as CSV.")


def _names(book: calamine.CalamineWorkbook, hidden_too: bool = True) -> list[str]:
    return [
        each.name
        for each in book.sheets_metadata
        if each.typ == calamine.SheetTypeEnum.WorkSheet
        and (hidden_too or each.visible == calamine.SheetVisibleEnum.Visible)
    ]


@contextmanager
def _opened(source: Source) -> Iterator[tuple[calamine.CalamineWorkbook, dict[str, SheetLayout]]]:
    """The workbook, and the layouts of an ods or xls file, whose sheets are all loaded at once."""
    layouts = {}
    with _explained(source):
        if source.head.startswith(OLD_OFFICE_FILE):
            require_unlocked(source.data, source.name)
            layouts = xls_layouts(source)
        elif source.head.startswith(b"PK") or not source.head:
            with _archive(source) as archive:
                if "META-INF/manifest.xml" in archive.namelist():
                    with archive.open("META-INF/manifest.xml") as manifest:
                        if b"encryption-data" in manifest.read(2**20):
                            raise password_error(source.name)
                layouts = ods_layouts(archive, source.options.progress)
        else:
            # Many web sites give this ending to what is really CSV or HTML.
            raise LsaError(
                f"{source.name!r} is not a workbook, whatever its name says. Open it in a "
                "spreadsheet, and save it as .xlsx."
            )
        for name, layout in layouts.items():
            _require_room(layout, name, source.name)
        with source.open() as file, calamine.load_workbook(file) as book:
            yield book, layouts


def _archive(source: Source) -> zipfile.ZipFile:
    if source.is_on_disk:
        return open_archive(source.path, "a workbook")
    return open_archive(source.name, "a workbook", source.data)


@contextmanager
def _explained(source: Source) -> Iterator[None]:
    try:
        with explain_read_errors(source.name):
            yield
    except LsaError:
        raise
    except calamine.PasswordError as error:
        raise password_error(source.name) from error
    except (ExpatError, ValueError, LookupError, struct.error) as error:
        raise damage_error(source.name, "a sheet cannot be read") from error
    except calamine.CalamineError as error:
        raise LsaError(
            f"Cannot read the workbook {source.name!r}: {error}. "
            "Copy the table into a new workbook, and save that as .xlsx."
        ) from error


def _with_plain_durations(source: Source) -> IO[bytes]:
    """A copy of an xlsx file in which durations are numbers of days."""
    copy = io.BytesIO()
    with _archive(source) as old, zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as new:
        if "xl/styles.xml" not in old.namelist():
            raise LsaError(f"A duration in {source.name!r} is too long. Save the file as .xlsx.")
        for part in old.namelist():
            with old.open(part) as read, new.open(part, "w", force_zip64=True) as written:
                if part == "xl/styles.xml":
                    written.write(_DURATION_FORMAT.sub(b"0", read.read()))
                else:
                    shutil.copyfileobj(read, written)
    copy.seek(0)
    return copy
