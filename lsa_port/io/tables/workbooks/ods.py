"""The layouts of the sheets in an OpenDocument spreadsheet."""

import zipfile

from lsa_port.io.tables.workbooks.layout import MOST_COLUMNS, SheetLayout
from lsa_port.io.tables.workbooks.parts import chunks_of, parse
from lsa_port.progress import Progress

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
