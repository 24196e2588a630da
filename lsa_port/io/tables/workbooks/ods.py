"""The layouts of the sheets in an OpenDocument spreadsheet."""

import zipfile

from lsa_port.io.tables.workbooks.layout import SheetLayout
from lsa_port.io.tables.workbooks.parts import chunks_of, parse
from lsa_port.progress import Progress

_MOST_ROWS = 2**20


def ods_layouts(archive: zipfile.ZipFile, progress: Progress) -> dict[str, SheetLayout]:
    layouts: dict[str, SheetLayout] = {}
    layout, row, height, column = SheetLayout(), 0, 0, 0
    is_row_hidden = False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal layout, row, height, column, is_row_hidden
        width = int(attributes.get("table:number-columns-repeated", 1))
        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        if tag == "table:table":
            layout = layouts[attributes.get("table:name", "")] = SheetLayout()
            row = height = column = 0
        elif tag == "table:table-column":
            if is_hidden:
                layout.hide_columns(column, column + width - 1)
            column += width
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
            if (span := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                layout.merged.append((column, row, row + span - 1))
            column += width

    parse(chunks_of(archive, "content.xml", progress), start)
    return layouts
