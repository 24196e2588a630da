"""The layout of a sheet in a binary Excel workbook, whose records [MS-XLSB] describes."""

import struct
import zipfile
from collections.abc import Iterator

from lsa_port.io.tables.workbooks.layout import SheetLayout
from lsa_port.io.tables.workbooks.parts import chunks_of, linked_parts
from lsa_port.progress import Progress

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
