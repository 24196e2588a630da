"""A report as a Word file, in Word's own styles so that a template can restyle it."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import Any

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Mm, Pt, RGBColor

from lsa_port.study.report import blocks
from lsa_port.study.report.blocks import FIGURE_INCHES, Block

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_INK = RGBColor(0x1F, 0x24, 0x30)
_MUTED = RGBColor(0x59, 0x62, 0x73)
# Columns are measured in letters.
_WIDEST_COLUMN = 45
_LONGEST_WORD = 16
_LETTER_INCHES = 0.09
_MARGIN_INCHES = 0.2
_ROWS_ON_ONE_PAGE = 25


def write_word_file(title: str, subtitle: str, content: Sequence[Block], path: Path) -> None:
    document = _new_document(title)
    document.add_paragraph(_plain(title), "Title")
    document.add_paragraph(_plain(subtitle), "Aside")
    for block in content:
        match block:
            case blocks.Heading(text, level):
                document.add_heading(_plain(text), level)
            case blocks.Paragraph(text, is_aside):
                document.add_paragraph(_plain(text), "Aside" if is_aside else None)
            case blocks.Bullets(items):
                for item in items:
                    document.add_paragraph(_plain(item), "List Bullet")
            case blocks.Quote(text):
                _add_quote(document, _plain(text))
            case blocks.Table():
                _add_table(document, block)
            case blocks.Figure(caption, png):
                picture = document.add_picture(BytesIO(png), Inches(FIGURE_INCHES))
                picture._inline.docPr.set("descr", _plain(caption))
                document.paragraphs[-1].paragraph_format.keep_with_next = True
                document.add_paragraph(_plain(caption), "Caption")
    # On a full disk python-docx would leave its zip open, to complain when it is collected.
    packed = BytesIO()
    document.save(packed)
    path.write_bytes(packed.getbuffer())


def _new_document(title: str) -> Any:
    document: Any = Document()
    about = document.core_properties
    about.title, about.author, about.comments = _plain(title)[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = (Mm(210) - Inches(FIGURE_INCHES)) // 2
    page.top_margin = page.bottom_margin = Mm(22)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))

    styles = document.styles
    normal = styles["Normal"]
    normal.font.name, normal.font.size, normal.font.color.rgb = "Calibri", Pt(10.5), _INK
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(6), 1.1
    for name in ("Aside", "Cell"):
        styles.add_style(name, normal.type).base_style = normal
    for name in ("Aside", "Caption"):
        font = styles[name].font
        font.size, font.bold, font.color.rgb = Pt(9.5), False, _MUTED
    styles["Aside"].paragraph_format.keep_with_next = True
    styles["Cell"].font.size, styles["Cell"].paragraph_format.space_after = Pt(9.5), Pt(2)
    quote = styles["Quote"].paragraph_format
    quote.left_indent, quote.space_after, quote.keep_together = Mm(7), Pt(6), True
    return document


def _add_quote(document: Any, text: str) -> None:
    paragraph = document.add_paragraph(style="Quote")
    directions = (unicodedata.bidirectional(letter) for letter in text)
    is_right_to_left = next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"
    if is_right_to_left:
        paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
    paragraph.add_run(text).font.rtl = is_right_to_left or None


def _add_table(document: Any, block: blocks.Table) -> None:
    caption = document.add_paragraph(_plain(block.caption), "Caption").paragraph_format
    caption.keep_with_next, caption.space_before = True, Pt(14)
    lines = [block.header, *block.rows]
    table = document.add_table(len(lines), len(block.header), "Medium Shading 1 Accent 1")
    table.autofit = False
    is_short = len(lines) <= _ROWS_ON_ONE_PAGE
    widths = [Inches(each) for each in _column_inches(lines)]
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    for row, line in zip(table.rows, lines, strict=True):
        is_header = line is block.header
        marks = ["w:cantSplit", "w:tblHeader"] if is_header else ["w:cantSplit"]
        row._tr.get_or_add_trPr().extend(map(OxmlElement, marks))
        for cell, text, width, is_number in zip(
            row.cells, line, widths, block.is_number, strict=True
        ):
            cell.width, paragraph = width, cell.paragraphs[0]
            paragraph.style = document.styles["Cell"]
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if is_number else None
            paragraph.paragraph_format.keep_with_next = is_short or is_header
            font = paragraph.add_run(_plain(text)).font
            font.bold = is_header
            font.color.rgb = RGBColor(255, 255, 255) if is_header else None
    document.add_paragraph(style="Cell")


def _column_inches(lines: Sequence[Sequence[str]]) -> list[float]:
    """Each column has room for its longest word, and those with longer cells share the rest."""
    columns = list(zip(*lines, strict=True))
    words = [
        max((len(word) for cell in each for word in cell.split()), default=0) for each in columns
    ]
    least = [_MARGIN_INCHES + _LETTER_INCHES * min(each, _LONGEST_WORD) for each in words]
    wishes = [min(max(map(len, each)), _WIDEST_COLUMN) ** 2 + 1 for each in columns]
    spare = FIGURE_INCHES - sum(least)
    return [own + spare * wish / sum(wishes) for own, wish in zip(least, wishes, strict=True)]


def _plain(text: str) -> str:
    """Without the control characters that a Word file cannot hold."""
    return _NOT_XML.sub(" ", text)
