"""Reads the text of Word and OpenDocument files, as it stands with all changes accepted."""

import posixpath
import re
import zipfile
from collections.abc import Iterable, Mapping
from typing import cast
from urllib.parse import unquote

from lsa_port.core.errors import LsaError
from lsa_port.io.archives import (
    OLD_OFFICE_FILE,
    damage_error,
    explain_read_errors,
    list_parts,
    open_archive,
    require_unencrypted,
    require_unlocked,
)
from lsa_port.io.documents.markup import Role, TextCollector, page_text, roles
from lsa_port.io.limits import MAX_MARKUP_BYTES, require_bytes
from lsa_port.io.sources import Source, suffix_of

_PAGE_NUMBER = re.compile(r"[\W\d]*")
_CODE_POINT = re.compile(r"[12][0-9A-Fa-f]{3,4}")
_CHUNK = 2**16


def is_word(source: Source) -> bool:
    return source.head.startswith(b"PK") and b"word/document" in source.head


def is_open_document(source: Source) -> bool:
    return source.head.startswith(b"PK") and b"opendocument.text" in source.head[:100]


def is_old_word(source: Source) -> bool:
    return source.suffix in (".doc", ".dot") and source.head.startswith(OLD_OFFICE_FILE)


def office_text(source: Source) -> str:
    """The body, then the notes, then each line of the pages' headers and footers once."""
    data, name = source.data, source.name
    if data.startswith(OLD_OFFICE_FILE):
        require_unlocked(data, name)
        raise LsaError(f"{name!r} is in Word's old .doc format. Save it as .docx.")
    with open_archive(name, "a Word or OpenDocument file", data) as archive:
        package = _Package(archive, source)
        is_open = package.has("mimetype") or package.has("content.xml")
        body, margins = package.read_open_document() if is_open else package.read_word()
    repeated = dict.fromkeys(line for text in margins for line in text.split("\n\n"))
    kept = [line for line in repeated if not _PAGE_NUMBER.fullmatch(line)]
    return "\n\n".join(filter(None, [*body, *kept]))


class _Package:
    """The zip of XML parts that both formats are."""

    def __init__(self, archive: zipfile.ZipFile, source: Source) -> None:
        self._archive, self._source, self._name = archive, source, source.name
        self._parts = list_parts(archive)
        self._bytes_read = 0

    def has(self, part: str) -> bool:
        return part.lower() in self._parts

    def read_word(self) -> tuple[list[str], list[str]]:
        """The texts of the body and the notes, and those of the headers and footers."""
        mains = self._find_related("", ["officeDocument"])
        if not mains or mains[0].startswith(("xl/", "ppt/")):
            raise LsaError(f"{self._name!r} is not a Word or OpenDocument file.")
        main = mains[0]
        body = [main, *self._find_related(main, ["diagramData", "footnotes", "endnotes"])]
        first, *notes = self._read_parts(body, _WordText)
        pasted = map(self._read_pasted, self._find_related(main, ["aFChunk"]))
        margins = self._find_related(main, ["header", "footer"])
        return [first, *pasted, *notes], self._read_parts(margins, _WordText)

    def _read_pasted(self, part: str) -> str:
        """Programs that export to Word often put a whole file in, which Word merges on opening."""
        with explain_read_errors(self._name):
            data = self._archive.read(self._member(part))
        if suffix_of(part) in (".mht", ".mhtml"):
            import email.policy

            page = email.message_from_bytes(data, policy=email.policy.default).get_body()
            data = cast(bytes, page.get_payload(decode=True)) if page else b""
        file = self._source.member(f"{self._name}/{part}", lambda: data)
        if file.suffix in (".mht", ".mhtml", ".htm", ".html", ".xhtml"):
            return page_text(file)
        if file.suffix == ".txt":
            return file.text
        if file.suffix == ".docx" and ".docx/" not in self._name.lower():
            return office_text(file)
        raise LsaError(
            f"{self._name!r} has another file pasted into it. Open it in Word and save it, which "
            "merges the two."
        )

    def read_open_document(self) -> tuple[list[str], list[str]]:
        """As `read_word`."""
        require_unencrypted(self._archive, self._name)
        margins = filter(self.has, ["styles.xml"])
        return (
            self._read_parts(["content.xml"], _OpenDocumentText),
            self._read_parts(margins, _OpenDocumentText),
        )

    def _find_related(self, part: str, types: list[str]) -> list[str]:
        folder, file = posixpath.split(part)
        relations = _Relations(self._name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        if self.has(listing):
            self._parse(listing, relations)
        paths = (
            posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/")
            for wanted in types
            for its_type, target in relations.targets
            if its_type == wanted
        )
        return list(dict.fromkeys(paths))

    def _read_parts(self, parts: Iterable[str], collector: type[TextCollector]) -> list[str]:
        return [self._parse(part, collector(self._name)) for part in parts]

    def _member(self, part: str) -> zipfile.ZipInfo:
        if not self.has(part):
            raise damage_error(self._name, f"it lacks {part}")
        member = self._parts[part.lower()]
        self._bytes_read += member.file_size
        require_bytes(self._bytes_read, MAX_MARKUP_BYTES, "unpacked XML", self._name)
        return member

    def _parse(self, part: str, collector: TextCollector) -> str:
        from lxml import etree

        member = self._member(part)
        parser = etree.XMLParser(target=collector, resolve_entities=False, huge_tree=True)
        try:
            with explain_read_errors(self._name), self._archive.open(member) as file:
                while chunk := file.read(_CHUNK):
                    parser.feed(chunk)
            return parser.close()
        except etree.XMLSyntaxError as error:
            raise damage_error(self._name, f"in {part}") from error


class _WordText(TextCollector):
    ROLES = roles(
        PARAGRAPH="p",
        ROW="tr",
        CELL="tc",
        LINE_BREAK="br cr",
        SPACE="tab ptab sym oMath",
        BOX="txbxContent",
        # Word writes each drawing twice, the second time as a Fallback for older programs.
        UNSEEN="del moveFrom Fallback rt pPr rPrChange",
    )

    def role_of(self, tag: str, attributes: Mapping[str, str]) -> Role | None:
        if tag == "noBreakHyphen":
            self.write("-")
        elif tag == "symEx":
            # An emoji, which only the Fallback has as text.
            codes = filter(_CODE_POINT.fullmatch, attributes.values())
            self.write("".join(chr(int(code, 16)) for code in codes))
        elif tag in ("vanish", "showingPlcHdr"):
            # Hidden text, and the prompt in a field of a form that nobody filled in.
            is_off = not {"0", "false", "off"}.isdisjoint(attributes.values())
            if not is_off and self.open_tags[-3:-2] in (["r"], ["sdt"]):
                self.hide(levels_up=2)
        return self.ROLES.get(tag)

    def data(self, text: str) -> None:
        if self.open_tags[-1] == "t":
            self.write(text)


class _OpenDocumentText(TextCollector):
    ROLES = roles(
        PARAGRAPH="p h",
        ROW="table-row",
        CELL="table-cell",
        LINE_BREAK="line-break",
        SPACE="s tab",
        BOX="frame custom-shape rect ellipse",
        NOTE="note-body",
        UNSEEN="tracked-changes annotation note-citation ruby-text title desc binary-data "
        "automatic-styles styles scripts forms number page-number page-count hidden-text "
        "placeholder index-title-template table-of-content-source",
    )

    def role_of(self, tag: str, attributes: Mapping[str, str]) -> Role | None:
        # A picture's title is not shown, but the field of that name is.
        if tag == "title" and self.open_tags[-2:-1] in (["p"], ["h"], ["span"]):
            return None
        return self.ROLES.get(tag)


class _Relations(TextCollector):
    """Lists the parts that a part of a Word file refers to, by their type."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.targets: list[tuple[str, str]] = []

    def role_of(self, tag: str, attributes: Mapping[str, str]) -> Role | None:
        if "Target" in attributes and attributes.get("TargetMode") != "External":
            self.targets.append((attributes.get("Type", "").split("/")[-1], attributes["Target"]))
        return None
