"""Gets the lines of a PDF, with their places on the page, from PDFium."""

import ctypes
import math
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from lsa_port.errors import LsaError, warn
from lsa_port.io.archives import damaged, password_protected
from lsa_port.io.documents import limits
from lsa_port.io.documents.hyphens import rejoin_lines
from lsa_port.io.documents.page_layout import Line, find_paragraphs
from lsa_port.io.sources import Source

# PDFium may be used by one thread at a time, even for different files.
_PDFIUM = threading.Lock()
# It gives a hyphen at the end of a line as one of two marks, and no line break after it.
_HYPHEN_MARKS = "\x02\ufffe"
_LINE = re.compile(rf"[^\s{_HYPHEN_MARKS}][^\r\n{_HYPHEN_MARKS}]*[{_HYPHEN_MARKS}]?")
_NO_LETTER = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_STREAM = re.compile(rb">>\s*stream\r?\n")
_NOT_DRAWN = re.compile(rb"/Subtype\s*/Image|/Length1|/EmbeddedFile|/(?:CIDFontType0C|OpenType)")
_CHUNK = 2**12


def pdf_text(source: Source) -> str:
    """The text of a PDF, each paragraph on one line, with blank lines between them."""
    data, name = source.data, source.name
    if b"%PDF-" not in data[:1024]:
        raise LsaError(f"{name!r} is not a PDF{'' if data else ': it is empty'}.")
    _require_small_streams(data, name)
    pages, pictures = [], []
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            limits.require_at_most(len(document), limits.MAX_PAGES, "pages", name)
            for number, page in enumerate(document, 1):
                with closing(page):
                    pages.append(list(_lines_of(page.get_textpage())))
                    if _is_picture(page, pages[-1]):
                        pictures.append(number)
                source.options.progress("Reading", number / len(document))
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise password_protected(name) from error
        raise damaged(name) from error
    advice = "Run text recognition (OCR) on it first."
    if pictures and not any(pages):
        raise LsaError(f"{name!r} is a scan: its pages are pictures, and hold no text. {advice}")
    if pictures:
        warn(
            f"In {name!r}, {len(pictures):,} of {len(pages):,} pages are scans or pictures whose "
            f"text cannot be read, first page {pictures[0]}. {advice}"
        )
    printed = "".join(line.text for lines in pages for line in lines)
    if len(_NO_LETTER.findall(printed)) > len(printed) / 4:
        raise LsaError(f"The fonts of {name!r} do not say which letters they show. {advice}")
    return "\n\n".join(rejoin_lines(find_paragraphs(pages)))


def _lines_of(text_page: Any) -> Iterator[Line]:
    text, handle = text_page.get_text_range(errors="replace"), text_page.raw
    x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()

    def place(index: int, angle: float) -> tuple[float, float, float, float]:
        """A character's left, right, baseline and height, seen in the direction of its line."""
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        cos, sin = math.cos(angle), math.sin(angle)
        ends = box.left * cos - box.bottom * sin, box.right * cos - box.top * sin
        height = abs((box.right - box.left) * sin) + abs((box.top - box.bottom) * cos)
        return min(ends), max(ends), x.value * sin + y.value * cos, height

    # PDFium counts in units of UTF-16, where an emoji or a mathematical letter takes two.
    offset = read_to = 0
    for match in _LINE.finditer(text):
        line = match[0].rstrip()
        offset += _units(text[read_to : match.start()])
        read_to, length = match.start(), _units(line)
        indices = [
            raw.FPDFText_GetCharIndexFromTextIndex(handle, offset + at)
            for at in (0, _units(line[: len(line[: len(line) // 2 + 1].rstrip()) - 1]), length - 1)
        ]
        angle = max(raw.FPDFText_GetCharAngle(handle, indices[1]), 0)
        lefts, rights, baselines, heights = zip(*(place(i, angle) for i in indices), strict=True)
        if line[-1] in _HYPHEN_MARKS:
            line = line[:-1] + "-"
        # The middle of three is not misled by the raised number of a footnote.
        yield Line(line, min(lefts), max(rights), sorted(baselines)[1], sorted(heights)[1] or 1)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _is_picture(page: Any, lines: list[Line]) -> bool:
    """Whether a page has no text but is not blank, or is one picture with a stamp on it."""
    if sum(len(line.text) for line in lines) > 200:
        return False
    if not lines and raw.FPDFPage_CountObjects(page.raw) > 100:
        return True
    images = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
    return covered > (0.5 * math.prod(page.get_size()) if lines else 0)


def _require_small_streams(data: bytes, name: str) -> None:
    """Measure what the pages unpack to, since PDFium would take whatever memory they ask for."""
    total = at = 0
    while start := _STREAM.search(data, at):
        heading = data[max(at, start.start() - 1024) : start.start()].rpartition(b" obj")[2]
        at, size, stream = start.end(), 0, zlib.decompressobj()
        if _NOT_DRAWN.search(heading):
            continue
        try:
            for offset in range(at, len(data), _CHUNK):
                size += len(stream.decompress(data[offset : offset + _CHUNK]))
                limits.require_bytes(size, limits.MAX_PDF_STREAM_BYTES, "drawing on a page", name)
                at = offset
                if stream.eof:
                    break
        except zlib.error:
            pass  # Stored as it is, or in a way that only PDFium can read.
        total += size
        limits.require_bytes(total, limits.MAX_PDF_CONTENT_BYTES, "unpacked pages", name)
