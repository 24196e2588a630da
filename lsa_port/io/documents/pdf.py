"""Reads the text of a PDF.

PDFium gives the lines, with their places on the page. From those places the paragraphs are found.
Each becomes one line, and the words that line ends have broken are mended.
"""

import ctypes
import math
import re
import threading
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import regex
from pypdfium2 import raw

from lsa_port.core.errors import LsaError, warn
from lsa_port.io.archives import damage_error, password_error
from lsa_port.io.limits import require_at_most, require_bytes
from lsa_port.io.sources import Source

MAX_PAGES = 5_000
MAX_STREAM_BYTES = 16 * 1024**2
MAX_CONTENT_BYTES = 256 * 1024**2

# PDFium may be used by one thread at a time, even for different files.
_PDFIUM = threading.Lock()
# PDFium gives a hyphen at the end of a line as one of two marks, and no line break after it.
_HYPHEN_MARKS = "\x02\ufffe"
_LINE = re.compile(rf"[^\s{_HYPHEN_MARKS}][^\r\n{_HYPHEN_MARKS}]*[{_HYPHEN_MARKS}]?")
_NO_LETTER = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_STREAM = re.compile(rb">>\s*stream\r?\n")
_NOT_DRAWN = re.compile(rb"/Subtype\s*/Image|/Length1|/EmbeddedFile|/(?:CIDFontType0C|OpenType)")
_CHUNK = 2**12

# For finding paragraphs.
_NUMBER = re.compile(r"\d+")
_BARE_NUMBER = re.compile(r"[-–\s]*\d{1,4}[-–\s]*")
_SENTENCE_END = re.compile(r"[.!?:…。！？؟][\"'”’»)\]\d]*$")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff]")
_FIRST_WORD = re.compile(r"[\u0e00-\u0eff\u2e80-\ud7ff]{1,2}|\S+")
# Word processors take their bullets from symbol fonts, whose characters are private ones.
_BULLET = re.compile(r"[•◦▪‣●■\uf020-\uf0ff]")
_NEIGHBOURS = 4

# For mending words.
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN = _LIGATURES | {0x2010: "-", 0x2011: "-"} | dict.fromkeys([*range(9), *range(14, 32)])
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_HALF_AT_END = regex.compile(r"(?r)([\p{L}\p{M}]+)-$")
_COMPOUND = regex.compile(r"\b([\p{L}\p{M}]++)-(?=([\p{L}\p{M}]+))")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}、。，ー]{2}")
# TeX's older fonts print an accent as a character of its own, before the letter.
_LOOSE_ACCENT = regex.compile(r"(?:([¨ˆ˜ˇ˘˚˝¸])|(´)(?![smtd]\b|(?:re|ve|ll)\b))([a-zA-Zı])")
_COMBINING = dict(
    zip("¨ˆ˜ˇ˘˚˝¸´", "\u0308\u0302\u0303\u030c\u0306\u030a\u030b\u0327\u0301", strict=True)
)
# As in "pre- and post-war".
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "og", "och", "eller"}
_COMPOUND_STARTS = {"self", "well", "cross", "half", "long", "short", "high", "low", "full"}
_ENDINGS = {"ing", "er", "ers", "est", "ly", "ish", "ness", "less", "able", "ment", "ship", "age"}


class Line(NamedTuple):
    """A line of text. Lengths are in points, and ``baseline`` grows towards the page's top."""

    text: str
    left: float
    right: float
    baseline: float
    height: float


def pdf_text(source: Source) -> str:
    """The text of a PDF, each paragraph on one line, with blank lines between them."""
    data, name = source.data, source.name
    if b"%PDF-" not in data[:1024]:
        raise LsaError(f"{name!r} is not a PDF{'' if data else ': it is empty'}.")
    _require_small_streams(data, name)
    pages, pictures = [], []
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            require_at_most(len(document), MAX_PAGES, "pages", name)
            for number, page in enumerate(document, 1):
                with closing(page):
                    pages.append(list(_read_lines(page.get_textpage())))
                    if _is_picture(page, pages[-1]):
                        pictures.append(number)
                source.options.progress("Reading", number / len(document))
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise password_error(name) from error
        raise damage_error(name) from error
    advice = "Run text recognition (OCR) on it first."
    if pictures and not any(pages):
        raise LsaError(f"{name!r} is a scan: its pages are pictures, and hold no text. {advice}")
    if pictures:
        warn(
            "In ",
            source.quoted_name,
            f", {len(pictures):,} of {len(pages):,} pages are scans or pictures whose "
            f"text cannot be read, first page {pictures[0]}. {advice}",
        )
    printed = "".join(line.text for lines in pages for line in lines)
    if len(_NO_LETTER.findall(printed)) > len(printed) / 4:
        raise LsaError(f"The fonts of {name!r} do not say which letters they show. {advice}")
    return "\n\n".join(rejoin_lines(find_paragraphs(pages)))


def find_paragraphs(pages: list[list[Line]]) -> list[list[str]]:
    """The lines of each paragraph. Running heads come last, once each, and page numbers go."""
    pages, running_heads = _split_off_margins([_join_pieces(page) for page in pages])
    lines = [line for page in pages for line in page]
    spacing = _usual_spacing(lines)
    paragraphs: list[list[str]] = []
    for at, line in enumerate(lines):
        if at == 0 or _starts_paragraph(lines, at, spacing):
            paragraphs.append([])
        paragraphs[-1].append(line.text)
    return paragraphs + [[head] for head in running_heads]


def rejoin_lines(paragraphs: list[list[str]]) -> list[str]:
    """The text of each paragraph, with ligatures as letters."""
    paragraphs = [[_as_letters(line) for line in lines] for lines in paragraphs]
    spelling = _Spelling(paragraphs)
    texts = []
    for lines in paragraphs:
        parts = [spelling.ending_of(line, following) for line, following in pairwise(lines)]
        texts.append("".join([*parts, lines[-1]]).replace("\xad", "").strip())
    return list(filter(None, texts))


def _read_lines(text_page: Any) -> Iterator[Line]:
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
        offset += _count_utf16_units(text[read_to : match.start()])
        read_to, length = match.start(), _count_utf16_units(line)
        # The first character is measured, the last, and one near the middle that is no space.
        middle = len(line[: len(line) // 2 + 1].rstrip()) - 1
        indices = [
            raw.FPDFText_GetCharIndexFromTextIndex(handle, offset + at)
            for at in (0, _count_utf16_units(line[:middle]), length - 1)
        ]
        angle = max(raw.FPDFText_GetCharAngle(handle, indices[1]), 0)
        lefts, rights, baselines, heights = zip(*(place(i, angle) for i in indices), strict=True)
        if line[-1] in _HYPHEN_MARKS:
            line = line[:-1] + "-"
        # The middle of three is not misled by the raised number of a footnote.
        yield Line(line, min(lefts), max(rights), sorted(baselines)[1], sorted(heights)[1] or 1)


def _count_utf16_units(text: str) -> int:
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
                require_bytes(size, MAX_STREAM_BYTES, "drawing on a page", name)
                at = offset
                if stream.eof:
                    break
        except zlib.error:
            pass  # Stored as it is, or in a way that only PDFium can read.
        total += size
        require_bytes(total, MAX_CONTENT_BYTES, "unpacked pages", name)


def _join_pieces(page: list[Line]) -> list[Line]:
    """A raised or lowered character can end a line early. What follows is put back on it."""
    groups: list[list[Line]] = []
    for line in page:
        last = groups[-1][-1] if groups else None
        if last and abs(last.baseline - line.baseline) < 0.5 * max(last.height, line.height):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [
        max(pieces, key=lambda piece: len(piece.text))._replace(
            text=" ".join(piece.text for piece in pieces),
            left=min(piece.left for piece in pieces),
            right=max(piece.right for piece in pieces),
        )
        for pieces in groups
    ]


def _split_off_margins(pages: list[list[Line]]) -> tuple[list[list[Line]], list[str]]:
    """Set aside what stands apart at the same height on many pages, but for its numbers."""
    places: dict[tuple[str, int], dict[int, list[Line]]] = defaultdict(dict)
    for number, page in enumerate(pages):
        for block in _outer_blocks(page):
            places[_NUMBER.sub("0", _text_of(block)), round(block[0].baseline)][number] = block
    margins: list[set[Line]] = [set() for _ in pages]
    heads = []
    for blocks in places.values():
        # Left and right pages often have different heads.
        if len(blocks) >= max(2, len(pages) // 3) and _differ_by_page_alone(blocks):
            for number, block in blocks.items():
                margins[number].update(block)
            head = _text_of(blocks[min(blocks)])
            if not _BARE_NUMBER.fullmatch(head):
                heads.append(head)
    bodies = zip(pages, margins, strict=True)
    return [[line for line in page if line not in margin] for page, margin in bodies], heads


def _outer_blocks(page: list[Line]) -> list[list[Line]]:
    """The runs of lines between gaps that lie within the first two or the last two lines."""
    blocks: list[list[Line]] = []
    for line in sorted(page, key=lambda line: -line.baseline):
        if not blocks or blocks[-1][-1].baseline - line.baseline > 1.5 * line.height:
            blocks.append([])
        blocks[-1].append(line)
    ends = zip(blocks, accumulate(map(len, blocks)), strict=True)
    outer = [block for block, end in ends if end <= 2 or end - len(block) >= len(page) - 2]
    return outer if len(blocks) > 1 else []


def _text_of(block: list[Line]) -> str:
    return " ".join(line.text for line in block)


def _differ_by_page_alone(blocks: dict[int, list[Line]]) -> bool:
    """Whether each number in these blocks stays the same or counts the pages."""
    numbers = [[int(n[-9:]) for n in _NUMBER.findall(_text_of(each))] for each in blocks.values()]
    return all(
        len(set(values)) == 1
        or len({value - page for value, page in zip(values, blocks, strict=True)}) == 1
        for values in zip(*numbers, strict=True)
    )


def _usual_spacing(lines: list[Line]) -> float:
    """The distance between the lines of a paragraph, in heights of a line."""
    steps = Counter(
        round((above.baseline - line.baseline) / line.height, 1)
        for above, line in pairwise(lines)
        if above.baseline > line.baseline and not _SENTENCE_END.search(above.text)
    )
    common = [step for step, count in steps.items() if count >= 0.3 * max(steps.values())]
    return min(max(min(common, default=1.2), 1), 2.5)


def _starts_paragraph(lines: list[Line], at: int, spacing: float) -> bool:
    above, line = lines[at - 1], lines[at]
    step = (above.baseline - line.baseline) / min(above.height, line.height)
    ends_sentence = bool(_SENTENCE_END.search(above.text))
    runs_on = line.text[0].islower() and not ends_sentence
    if _BULLET.match(line.text) or (step > 1.15 * spacing + 0.05 and not runs_on):
        return True
    if runs_on:
        # Text in lower case throughout has nothing but its gaps to go by.
        return step > 1.3 * spacing and not above.text.endswith("-")
    if abs(above.height - line.height) > 0.15 * line.height:
        return True
    if _leaves_room(lines, at - 1, line):
        return True
    below = lines[min(at + 1, len(lines) - 1)]
    # Under a hanging indent, as in a list of references, it is the last line that is set in.
    if _is_set_in(line, below) and not _leaves_room(lines, at, below):
        return True
    return ends_sentence and _is_set_in(line, above)


def _is_set_in(line: Line, other: Line) -> bool:
    return 0.5 < (line.left - other.left) / line.height < 6


def _leaves_room(lines: list[Line], at: int, following: Line) -> bool:
    """Whether the first word of the ``following`` line would have fitted on this one."""
    line = lines[at]
    column = [
        other
        for other in lines[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
        if other.left < line.right and line.left < other.right
        if abs(other.baseline - line.baseline) < 3 * _NEIGHBOURS * line.height
    ] or [line]
    if _RIGHT_TO_LEFT.search(line.text):
        room = line.left - min(other.left for other in column)
    else:
        room = max(other.right for other in column) - line.right
    word = _FIRST_WORD.match(following.text)
    letter = (following.right - following.left) / len(following.text)
    # Letters differ in width, so only plenty of room counts.
    needed = letter * (1.3 * len(word[0] if word else "") + 3)
    return room > needed * (1 if _SENTENCE_END.search(line.text) else 2)


def _as_letters(line: str) -> str:
    def add_accent(match: regex.Match[str]) -> str:
        letter = match[3].replace("ı", "i")
        composed = unicodedata.normalize("NFC", letter + _COMBINING[match[1] or match[2]])
        return composed if len(composed) == 1 else match[0]

    if line.isascii() and line.isprintable():
        return line
    return _LOOSE_ACCENT.sub(add_accent, line.translate(_PLAIN))


def _halves(line: str, following: str) -> tuple[str, str] | None:
    """The letters on both sides of a hyphen that ends a line."""
    before = _HALF_AT_END.search(line) if line.endswith("-") else None
    after = before and _WORD.match(following)
    return (before[1], after[0]) if before and after else None


class _Spelling:
    """How a document writes its words where no line end gets in the way.

    That tells a real hyphen from a printer's in any language, without a dictionary.
    """

    def __init__(self, paragraphs: list[list[str]]) -> None:
        broken = [
            (halves[0].lower(), halves[1].lower())
            for lines in paragraphs
            for pair in pairwise(lines)
            if (halves := _halves(*pair))
        ]
        text = "\n".join(line for lines in paragraphs for line in lines).lower() if broken else ""
        self._words = Counter(_WORD.findall(text))
        self._words.subtract(half for halves in broken for half in halves)
        self._compounds = Counter(_COMPOUND.findall(text))
        # Most word processors break lines at real hyphens only.
        whole = sum(self._words[a + b] > self._compounds[a, b] for a, b in broken)
        real = sum(self._words[a + b] < self._compounds[a, b] for a, b in broken)
        self._is_hyphenated = whole >= real

    def ending_of(self, line: str, following: str) -> str:
        """``line``, ending so that the ``following`` one can be put straight after it."""
        halves = _halves(line, following)
        if halves:
            if halves[1] in _CONJUNCTIONS and not self._words["".join(halves).lower()]:
                return line + " "
            return line if self._is_real_hyphen(*halves) else line[:-1]
        is_attached = line.endswith(("-", "\xad")) and line.rstrip("-\xad")[-1:].isalnum()
        return line if is_attached or _UNSPACED.match(line[-1:] + following[:1]) else line + " "

    def _is_real_hyphen(self, before: str, after: str) -> bool:
        first, second = before.lower(), after.lower()
        whole, compound = self._words[first + second], self._compounds[first, second]
        if whole or compound:
            return compound > whole
        if len(first) == 1 or before[-1].isupper() != after[0].isupper():
            return True
        if not self._is_hyphenated:
            return True
        if second in _ENDINGS:
            return False
        are_words = all(len(half) > 3 and self._words[half] > 0 for half in (first, second))
        return are_words or first in _COMPOUND_STARTS
