"""The layout of a sheet in an xlsx workbook."""

import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache

from lsa_port.io.tables.workbooks.layout import MOST_COLUMNS, SheetLayout
from lsa_port.io.tables.workbooks.parts import chunks_of, elements, linked_parts, parse
from lsa_port.progress import Progress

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

    chunks = chunks_of(archive, _part_of_sheet(archive, sheet), progress)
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


def _part_of_sheet(archive: zipfile.ZipFile, sheet: str) -> str:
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
