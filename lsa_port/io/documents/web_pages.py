"""Reads the text that a browser shows of an HTML file."""

import re
from collections.abc import Mapping

from lsa_port.io.documents import limits
from lsa_port.io.documents.markup import Role, TextCollector, roles
from lsa_port.io.sources import Source

_NOT_DISPLAYED = re.compile(r"(?:^|;)\s*display\s*:\s*none", re.IGNORECASE)
_PAGE_START = re.compile(r"(?is)(?:\s|<\?xml.*?>|<!--.*?-->)*+<(?:!doctype\s+)?html[\s>]")
# A declaration that can be read as ASCII is not in UTF-16. The other two name no real encoding.
_NO_HELP = ("utf", "x-user-defined", "replacement")
# Browsers ignore these. The older parser in lxml for Windows drops the text that follows them.
_PAGE_END = re.compile(r"(?i)</(?:body|html)\s*>")
_CHUNK = 2**16


def is_web_page(source: Source) -> bool:
    return bool(_PAGE_START.match(source.opening))


def page_text(source: Source) -> str:
    """The visible text of a page, with a blank line between its paragraphs."""
    import webencodings
    from bs4.dammit import EncodingDetector
    from lxml import etree

    data, name = source.data, source.name
    limits.require_bytes(len(data), limits.MAX_MARKUP_BYTES, "HTML", name)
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
