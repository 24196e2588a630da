"""The layouts of the sheets in an Excel 97-2003 workbook."""

import io
from typing import Any

from lsa_port.errors import LsaError
from lsa_port.io.archives import password_protected
from lsa_port.io.sources import Source
from lsa_port.io.tables.workbooks.layout import SheetLayout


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
            raise password_protected(source.name) from error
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
