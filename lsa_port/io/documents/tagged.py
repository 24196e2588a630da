"""Reads the literature exports that put a tag before each field: RIS, PubMed, Web of Science."""

import re
from collections.abc import Collection, Iterator

import pandas as pd

from lsa_port.errors import LsaError, warn
from lsa_port.io.documents import limits
from lsa_port.io.documents.records import require_few_records
from lsa_port.io.documents.references import Record, reference_table
from lsa_port.io.sources import Source, lines_of

_RIS_TAGS = {
    "id": "ID",
    "title": "TI T1 CT BT",
    "abstract": "AB N2",
    "year": "PY Y1 DA",
    "authors": "AU A1",
    "source": "JF T2 JO JA J2 BT",
    "keywords": "KW",
    "doi": "DO",
    "type": "TY",
}
_PUBMED_TAGS = {
    "id": "PMID",
    "title": "TI BTI TT",
    "abstract": "AB OAB",
    "year": "DP DEP",
    "authors": "FAU AU CN",
    "source": "JT TA BTI",
    "keywords": "OT MH",
    "doi": "doi",
    "type": "PT",
}
_WEB_OF_SCIENCE_TAGS = {
    "id": "UT",
    "title": "TI",
    "abstract": "AB",
    "year": "PY EA",
    "authors": "AF AU CA",
    "source": "SO",
    "keywords": "DE ID",
    "doi": "DI",
    "type": "DT PT",
}

_RIS_START = re.compile(r"^[ \t\ufeff]*TY([ \t]+)-[ \t]*[A-Za-z][ \w]*+$", re.MULTILINE)
_PUBMED_START = re.compile(r"^\ufeff?(?:PMID-|OWN - ERIC)", re.MULTILINE)
_PUBMED_FIELD = re.compile(r"(?=.{4}[-–])([A-Z]{2,4}) *[-–](?: |$)")
_SCIENCE_START = re.compile(r"^PT [A-Z]\b", re.MULTILINE)
_SCIENCE_FIELD = re.compile(r"([A-Z][A-Z0-9])(?: |$)")
_SCIENCE_HEADER = re.compile(r"^\ufeff?PT(?:\t[A-Z][A-Z0-9]){2,}\s*$", re.MULTILINE)
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')
# Some databases put a few lines about the search above the first record.
_PREAMBLE_LENGTH = 2000


def is_ris(source: Source) -> bool:
    return _opens_with("TY", _RIS_START, r"^[ \t]*(?:ER|TI|T1|AU|A1)[ \t]+-", source)


def is_pubmed(source: Source) -> bool:
    field = r"^(?:TI  |AB  |OWN |STAT)-"
    return any(_opens_with(tag, _PUBMED_START, field, source) for tag in ("PMID-", "OWN -"))


def is_web_of_science(source: Source) -> bool:
    return _is_tabbed(source) or _opens_with("PT ", _SCIENCE_START, r"^(?:TI|AU) ", source)


def _opens_with(tag: str, start: re.Pattern[str], field: str, source: Source) -> bool:
    # Every file of a folder is tested, and looking for the bare tag is many times as fast.
    if tag not in source.opening[:_PREAMBLE_LENGTH]:
        return False
    first = start.search(source.opening, 0, _PREAMBLE_LENGTH)
    return bool(first and re.search(field, source.opening, re.MULTILINE))


def _is_tabbed(source: Source) -> bool:
    return bool(_SCIENCE_HEADER.match(source.opening.lstrip("\n")))


def read_ris(source: Source) -> pd.DataFrame:
    require_few_records(_RIS_START, source.text, source.name)
    first = _RIS_START.search(source.text)
    # Within an abstract, a line may well begin with "UK - ". So one space counts only in a file
    # that is written that way.
    gap = r"[ \t]+" if first and first[1] != "  " else r" {2,}"
    field = re.compile(rf"[ \t]*([A-Z][A-Z0-9]){gap}[-–]")
    records = _records(source, field, "TY", end="ER", one_per_line={"KW", "AU", "UR"})
    return reference_table(records, _RIS_TAGS, source.name)


def read_pubmed(source: Source) -> pd.DataFrame:
    require_few_records(_PUBMED_START, source.text, source.name)
    first = _PUBMED_START.search(source.text)
    start = "OWN" if first and "OWN" in first[0] else "PMID"
    records = map(_with_doi, _records(source, _PUBMED_FIELD, start))
    return reference_table(records, _PUBMED_TAGS, source.name)


def _with_doi(record: Record) -> Record:
    ids = record.get("LID", []) + record.get("AID", [])
    record["doi"] = [each.removesuffix(" [doi]") for each in ids if each.endswith(" [doi]")][:1]
    # A star marks the main subjects.
    record["MH"] = [subject.replace("*", "") for subject in record.get("MH", [])]
    return record


def read_web_of_science(source: Source) -> pd.DataFrame:
    if _is_tabbed(source):
        records = _tabbed_records(source)
    else:
        require_few_records(_SCIENCE_START, source.text, source.name)
        lists = {"AU", "AF", "BE", "C1", "CR"}
        records = _records(source, _SCIENCE_FIELD, "PT", "ER", lists, ignored={"FN", "VR", "EF"})
    return reference_table(records, _WEB_OF_SCIENCE_TAGS, source.name)


def _records(
    source: Source,
    field: re.Pattern[str],
    start: str,
    end: str | None = None,
    one_per_line: Collection[str] = (),
    ignored: Collection[str] = (),
) -> Iterator[Record]:
    """A record stops at its ``end`` tag or at a second ``start`` tag, so that either may lack.

    A line without a tag continues the value above, or adds one if that is ``one_per_line``.
    """
    fields: dict[str, list[list[str]]] = {}
    tag, read = "", 0
    for line in lines_of(source.text):
        read += len(line)
        # Files that were joined end to end have a byte-order mark at each seam.
        line = line.replace("\ufeff", "").replace("\xa0", " ").rstrip()
        if match := field.match(line):
            tag = match[1]
            if fields and (tag == end or (tag == start and start in fields)):
                yield _joined(fields)
                fields = {}
                source.options.progress("Reading", read / len(source.text))
            if tag != end and tag not in ignored:
                fields.setdefault(tag, []).append([line[match.end() :].strip()])
        elif line and tag in fields:
            if tag in one_per_line:
                fields[tag].append([])
            fields[tag][-1].append(line.strip())
    if fields:
        if end:
            warn(f"{source.name!r} ends in the middle of its last reference. It may be cut off.")
        yield _joined(fields)


def _joined(fields: dict[str, list[list[str]]]) -> Record:
    return {tag: [" ".join(lines).strip() for lines in values] for tag, values in fields.items()}


def _tabbed_records(source: Source) -> Iterator[Record]:
    """Web of Science quotes nothing, so a title may begin with a quotation mark of its own."""
    limits.require_at_most(source.text.count("\n") - 1, limits.MAX_RECORDS, "records", source.name)
    tags: list[str] = []
    read = 0
    for number, line in enumerate(lines_of(source.text), 1):
        source.options.progress("Reading", (read := read + len(line)) / len(source.text))
        if _SCIENCE_HEADER.match(line):
            tags = line.lstrip("\ufeff").split()
        elif line.strip():
            cells = line.rstrip().split("\t")
            if len(cells) > len(tags):
                raise LsaError(
                    f"Line {number:,} of {source.name!r} has {len(cells):,} cells under "
                    f"{len(tags):,} headings. Remove the tab in its text, or export plain text."
                )
            yield {tag: [_unquoted(cell.strip())] for tag, cell in zip(tags, cells, strict=False)}


def _unquoted(cell: str) -> str:
    """A spreadsheet that saves the file again puts quotation marks around some cells."""
    quoted = _QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
