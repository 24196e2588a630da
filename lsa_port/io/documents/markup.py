"""Reads the text of markup: a web page here, and with the same collector Word and OpenDocument.

A stream of elements becomes paragraphs, by a table of what each element does.
"""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import ClassVar

from lsa_port.io.limits import MAX_MARKUP_BYTES, require_at_most, require_bytes
from lsa_port.io.sources import Source

_MAX_NESTING = 1_000

# A no-break space belongs to the text, and stays.
_SPACES = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_GAPS = ("", " ", "\t", "\n", "\n\n")
_NONE, _SPACE, _TAB, _LINE, _BLANK_LINE = range(len(_GAPS))

_NOT_DISPLAYED = re.compile(r"(?:^|;)\s*display\s*:\s*none", re.IGNORECASE)
_PAGE_START = re.compile(r"(?is)(?:\s|<\?xml.*?>|<!--.*?-->)*+<(?:!doctype\s+)?html[\s>]")
# A declaration that can be read as ASCII is not in UTF-16. The other two name no real encoding.
_NO_HELP = ("utf", "x-user-defined", "replacement")
# Browsers ignore these. The older parser in lxml for Windows drops the text that follows them.
_PAGE_END = re.compile(r"(?i)</(?:body|html)\s*>")
_CHUNK = 2**16


class Role(Enum):
    """What an element does to the text. One without a role just passes its content on."""

    PARAGRAPH = auto()
    PREFORMATTED = auto()
    ROW = auto()
    CELL = auto()
    LINE_BREAK = auto()
    SPACE = auto()
    # A text box stands in the middle of a sentence, and is read after that paragraph.
    BOX = auto()
    NOTE = auto()
    UNSEEN = auto()


def roles(**tags: str) -> dict[str, Role]:
    """A table of roles from lists of tags, as in ``roles(ROW="tr", CELL="td th")``."""
    return {tag: Role[role] for role, names in tags.items() for tag in names.split()}


class TextCollector:
    """The target of an lxml parser. It builds no tree, so memory goes to the text alone."""

    ROLES: ClassVar[Mapping[str, Role]] = {}

    def __init__(self, name: str) -> None:
        self.name = name
        self.open_tags: list[str] = []
        self._roles: list[Role | None] = []
        self._flows = [_Flow()]
        self._notes: list[str] = []
        self._unseen_from = 0
        self._preformatted = 0

    def role_of(self, tag: str, attributes: Mapping[str, str]) -> Role | None:
        """The role of the element that has just opened."""
        return self.ROLES.get(tag)

    def hide(self, levels_up: int = 0) -> None:
        """Leave out the rest of the current element, or of one that holds it."""
        self._unseen_from = len(self.open_tags) - levels_up

    def write(self, text: str) -> None:
        if self._unseen_from:
            return
        flow = self._flows[-1]
        first, *more = text.split("\n") if self._preformatted else [text]
        flow.write(_SPACES.sub(" ", first))
        for line in more:
            flow.break_line()
            flow.write(_SPACES.sub(" ", line))

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        self.open_tags.append(tag)
        advice = "Save it as plain text."
        require_at_most(len(self.open_tags), _MAX_NESTING, "levels of nesting", self.name, advice)
        role = None if self._unseen_from else self.role_of(tag, attributes)
        self._roles.append(role)
        if role is None:
            return
        flow = self._flows[-1]
        match role:
            case Role.PARAGRAPH:
                flow.break_paragraph()
            case Role.PREFORMATTED:
                flow.break_paragraph()
                self._preformatted += 1
            case Role.ROW:
                flow.break_row()
            case Role.CELL:
                flow.start_cell()
            case Role.LINE_BREAK:
                flow.break_line()
            case Role.SPACE:
                flow.separate(_SPACE)
            case Role.BOX | Role.NOTE:
                self._flows.append(_Flow())
            case Role.UNSEEN:
                self.hide()

    def data(self, text: str) -> None:
        self.write(text)

    def end(self, tag: str) -> None:
        if self._unseen_from == len(self.open_tags):
            self._unseen_from = 0
        self.open_tags.pop()
        role = self._roles.pop()
        if role is None:
            return
        match role:
            case Role.PARAGRAPH:
                self._flows[-1].break_paragraph()
            case Role.PREFORMATTED:
                self._flows[-1].break_paragraph()
                self._preformatted -= 1
            case Role.ROW:
                self._flows[-1].break_row()
            case Role.SPACE:
                self._flows[-1].separate(_SPACE)
            case Role.BOX | Role.NOTE:
                text = self._flows.pop().text()
                waiting = self._notes if role is Role.NOTE else self._flows[-1].boxes
                if text:
                    waiting.append(text)

    def close(self) -> str:
        return "\n\n".join(filter(None, [self._flows[0].text(), *self._notes]))


class _Flow:
    """Text that is being written. Of the gaps asked for between two words, the widest is made."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.boxes: list[str] = []
        self._gap = _NONE
        self._row_is_empty = True
        self._between_cells = False

    def write(self, text: str) -> None:
        if not text or text.isspace():
            self.separate(_SPACE if text else _NONE)
            return
        if text[0] == " ":
            self.separate(_SPACE)
        if self._gap and self.parts:
            self.parts.append(_GAPS[self._gap])
        self.parts.append(text.strip(" "))
        self._gap = _SPACE if text[-1] == " " else _NONE
        self._row_is_empty = self._between_cells = False

    def separate(self, gap: int) -> None:
        if not self._between_cells:
            self._gap = max(self._gap, gap)

    def break_line(self) -> None:
        self.separate(_BLANK_LINE if self._gap >= _LINE else _LINE)

    def break_paragraph(self) -> None:
        self.separate(_BLANK_LINE)
        while self.boxes:
            boxes, self.boxes = self.boxes, []
            self.write("\n\n".join(boxes))
            self.separate(_BLANK_LINE)

    def break_row(self) -> None:
        self._between_cells = False
        self.break_paragraph()
        self._row_is_empty = True

    def start_cell(self) -> None:
        """Stay in the row's paragraph, so that a speaker's name stays with what was said."""
        if not self._row_is_empty:
            self._gap, self._between_cells = _TAB, True

    def text(self) -> str:
        self.break_row()
        return "".join(self.parts)


def is_web_page(source: Source) -> bool:
    return bool(_PAGE_START.match(source.opening))


def page_text(source: Source) -> str:
    """The visible text of a page, with a blank line between its paragraphs."""
    import webencodings
    from bs4.dammit import EncodingDetector
    from lxml import etree

    data, name = source.data, source.name
    require_bytes(len(data), MAX_MARKUP_BYTES, "HTML", name)
    # On the web "iso-8859-1" means Windows-1252, and "gb2312" means GBK.
    label = EncodingDetector.find_declared_encoding(data[: 2**16], True, True)
    declared = webencodings.lookup(label or "")
    legacy = None
    if declared and not declared.name.startswith(_NO_HELP):
        legacy = declared.codec_info.name
    markup = _PAGE_END.sub("", source.decoder.decode(data, name, legacy)).encode()
    parser = etree.HTMLParser(target=_PageText(name), encoding="utf-8", huge_tree=True)
    for at in range(0, len(markup) + 1, _CHUNK):
        parser.feed(markup[at : at + _CHUNK])
    return parser.close()


class _PageText(TextCollector):
    ROLES = roles(
        PARAGRAPH="p div h1 h2 h3 h4 h5 h6 li ul ol dl dt dd dir menu blockquote address center hr "
        "table caption section article aside header footer nav main figure figcaption form "
        "fieldset legend details summary dialog body",
        PREFORMATTED="pre listing xmp plaintext textarea",
        ROW="tr",
        CELL="td th",
        LINE_BREAK="br",
        SPACE="img input button label option select text",
        UNSEEN="title script style template noscript iframe video audio canvas datalist rt rp "
        "desc metadata annotation annotation-xml xml",
    )

    def role_of(self, tag: str, attributes: Mapping[str, str]) -> Role | None:
        is_hidden = attributes and (
            attributes.get("hidden", "until-found") != "until-found"
            or _NOT_DISPLAYED.search(attributes.get("style", ""))
        )
        # Some pages hide their whole body until a script has run.
        return Role.UNSEEN if is_hidden and tag not in ("html", "body") else self.ROLES.get(tag)
