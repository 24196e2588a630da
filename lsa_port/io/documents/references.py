"""Literature exports: RIS, PubMed and Web of Science, which put a tag before each field.

These and BibTeX all give the same columns, and a corpus has each paper once.
"""

import html
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import pandas as pd

from lsa_port.core.errors import LsaError, Quoted, list_items, warn
from lsa_port.io import limits
from lsa_port.io.limits import require_at_most, require_few_records, require_table_memory
from lsa_port.io.sources import Source, lines_of
from lsa_port.io.tables.columns import with_columns
from lsa_port.table.cells import as_text
from lsa_port.table.headings import fold_text
from lsa_port.table.hidden import drop_rows

Record: TypeAlias = dict[str, list[str]]
"""The values under each tag of one reference."""

MAX_FIELDS = 500

_TEXT_COLUMNS = ("title", "abstract")
_REFERENCE_COLUMNS = {"year", "authors", "source", "doi"}
# A shorter abstract may be a placeholder, and the end of a longer one a publisher's notice.
_COMPARED_LETTERS = 60
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d")
_KEYWORD = re.compile(r"[^;\s](?:[^;]*[^;\s])?")
# Publishers' abstracts come with some markup. Only these tags go, so that "p<0.05" stays.
_INLINE_TAG = re.compile(r"</?(?:jats:)?(?:i|b|u|em|strong|italic|bold|sub|sup|inf|sc|scp)>", re.I)
_BLOCK_TAG = re.compile(r"</?(?:p|br|h\d|jats:[\w-]+)(?: [\w:-]+=\"[^\"<>]*\")* ?/?>", re.I)
_ENTITY = re.compile(r"&#?\w+;")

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


def read_ris(source: Source) -> pd.DataFrame:
    require_few_records(_RIS_START, source.text, source.name)
    first = _RIS_START.search(source.text)
    # Within an abstract, a line may well begin with "UK - ". So one space counts only in a file
    # that is written that way.
    gap = r"[ \t]+" if first and first[1] != "  " else r" {2,}"
    field = re.compile(rf"[ \t]*([A-Z][A-Z0-9]){gap}[-–]")
    records = _read_records(source, field, "TY", end="ER", one_per_line={"KW", "AU", "UR"})
    return reference_table(records, _RIS_TAGS, source.name)


def read_pubmed(source: Source) -> pd.DataFrame:
    require_few_records(_PUBMED_START, source.text, source.name)
    first = _PUBMED_START.search(source.text)
    start = "OWN" if first and "OWN" in first[0] else "PMID"
    records = map(_add_doi, _read_records(source, _PUBMED_FIELD, start))
    return reference_table(records, _PUBMED_TAGS, source.name)


def read_web_of_science(source: Source) -> pd.DataFrame:
    if _is_tabbed(source):
        records = _read_tabbed_records(source)
    else:
        require_few_records(_SCIENCE_START, source.text, source.name)
        lists = {"AU", "AF", "BE", "C1", "CR"}
        records = _read_records(
            source, _SCIENCE_FIELD, "PT", "ER", lists, ignored={"FN", "VR", "EF"}
        )
    return reference_table(records, _WEB_OF_SCIENCE_TAGS, source.name)


def reference_table(records: Iterable[Record], tags: Mapping[str, str], name: str) -> pd.DataFrame:
    """The usual columns, then all other fields under their own tags.

    ``tags`` lists for each usual column the tags that can fill it, best first.
    """
    choices = {column: names.split() for column, names in tags.items()}
    rows = [_make_row(record, choices) for record in records]
    if not rows:
        raise LsaError(f"There are no references in {name!r}.")
    if not any(row["title"] or row["abstract"] for row in rows):
        raise LsaError(f"No reference in {name!r} has a title or an abstract. Export them too.")
    table = table_of_records(rows, name)
    table["year"] = pd.array([int(row["year"]) if row["year"] else None for row in rows], "Int64")
    are_named = table["id"].notna().all()
    return with_columns(table, [*_TEXT_COLUMNS], name="id" if are_named else None)


def table_of_records(records: Sequence[Mapping[str, str]], name: str) -> pd.DataFrame:
    """A column for each field, in the order of their first use."""
    fields = dict.fromkeys(field for record in records for field in record)
    require_at_most(len(fields), MAX_FIELDS, "different fields", name)
    require_table_memory(2 * len(fields) * len(records), name)
    return pd.DataFrame({field: [each.get(field) or None for each in records] for field in fields})


def drop_duplicate_references(table: pd.DataFrame, where: str) -> pd.DataFrame:
    """Each paper of a table of references once, with an abstract if any copy has one.

    Copies share their title, and either their DOI or, if they have no two DOIs, their year and
    abstract (or authors and source). A DOI alone is not enough: chapters may have their book's.
    ``where`` goes into a warning, so any name of a file in it is to be marked as `Quoted`.
    """
    text = table.attrs.get("columns", {}).get("text")
    if text != list(_TEXT_COLUMNS) or not _REFERENCE_COLUMNS.issubset(table.columns):
        return table
    titles, abstracts, years, authors, sources = (
        [re.sub(r"\W", "", fold_text(cell[:500])) for cell in map(as_text, table[column])]
        for column in (*_TEXT_COLUMNS, "year", "authors", "source")
    )
    dois = [fold_text(as_text(cell)).partition("10.")[2] for cell in table["doi"]]
    has_abstract = [len(each) >= _COMPARED_LETTERS for each in abstracts]
    kept: dict[tuple[str, ...], str] = {}
    copies = []
    for at in sorted(range(len(table)), key=lambda at: not has_abstract[at]):
        mark = abstracts[at][:_COMPARED_LETTERS] if has_abstract[at] else authors[at] + sources[at]
        doi, alike = dois[at], (titles[at], years[at], mark)
        if (titles[at], doi) in kept or (mark and alike in kept and not (doi and kept[alike])):
            copies.append(at)
        elif titles[at]:
            kept[alike] = doi
            if doi:
                kept[titles[at], doi] = doi
    if not copies:
        return table
    warn(
        "Left out references that are in ",
        where,
        f" more than once, {len(copies):,} in all: ",
        Quoted(list_items(table["title"].iloc[sorted(copies)], 3)),
        ". read_table() gives every copy.",
    )
    return drop_rows(table, copies)


def _make_row(record: Record, choices: Mapping[str, list[str]]) -> dict[str, str]:
    row = {}
    for column, tags in choices.items():
        present = [tag for tag in tags if any(record.get(tag, ()))]
        if column == "keywords":
            given = ";".join(value for tag in present for value in record.pop(tag))
            row[column] = "; ".join(dict.fromkeys(_KEYWORD.findall(_strip_markup(given))))
        elif column == "year":
            year = _YEAR.search(" ".join(value for tag in present for value in record[tag]))
            row[column] = year[0] if year else ""
            if year and record[present[0]] == [year[0]]:
                del record[present[0]]
        else:
            values = list(filter(None, record.pop(present[0]))) if present else []
            is_prose = column in _TEXT_COLUMNS
            row[column] = _strip_markup(" ".join(values)) if is_prose else "; ".join(values)
    for tag, values in record.items():
        if any(values):
            row[f"{tag} (as exported)" if tag in choices else tag] = "; ".join(values)
    return row


def _strip_markup(text: str) -> str:
    text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text))
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text).split())


def _opens_with(tag: str, start: re.Pattern[str], field: str, source: Source) -> bool:
    # Every file of a folder is tested, and looking for the bare tag is many times as fast.
    if tag not in source.opening[:_PREAMBLE_LENGTH]:
        return False
    first = start.search(source.opening, 0, _PREAMBLE_LENGTH)
    return bool(first and re.search(field, source.opening, re.MULTILINE))


def _is_tabbed(source: Source) -> bool:
    return bool(_SCIENCE_HEADER.match(source.opening.lstrip("\n")))


def _add_doi(record: Record) -> Record:
    ids = record.get("LID", []) + record.get("AID", [])
    record["doi"] = [each.removesuffix(" [doi]") for each in ids if each.endswith(" [doi]")][:1]
    # A star marks the main subjects.
    record["MH"] = [subject.replace("*", "") for subject in record.get("MH", [])]
    return record


def _read_records(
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
        match = field.match(line)
        if match:
            tag = match[1]
            if fields and (tag == end or (tag == start and start in fields)):
                yield _join_lines(fields)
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
            warn(
                source.quoted_name, " ends in the middle of its last reference. It may be cut off."
            )
        yield _join_lines(fields)


def _join_lines(fields: dict[str, list[list[str]]]) -> Record:
    return {tag: [" ".join(lines).strip() for lines in values] for tag, values in fields.items()}


def _read_tabbed_records(source: Source) -> Iterator[Record]:
    """Web of Science quotes nothing, so a title may begin with a quotation mark of its own."""
    require_at_most(source.text.count("\n") - 1, limits.MAX_RECORDS, "records", source.name)
    tags: list[str] = []
    read = 0
    for number, line in enumerate(lines_of(source.text), 1):
        read += len(line)
        source.options.progress("Reading", read / len(source.text))
        if _SCIENCE_HEADER.match(line):
            tags = line.lstrip("\ufeff").split()
        elif line.strip():
            cells = line.rstrip().split("\t")
            if len(cells) > len(tags):
                raise LsaError(
                    f"Line {number:,} of {source.name!r} has {len(cells):,} cells under "
                    f"{len(tags):,} headings. Remove the tab in its text, or export plain text."
                )
            yield {tag: [_unquote(cell.strip())] for tag, cell in zip(tags, cells, strict=False)}


def _unquote(cell: str) -> str:
    """A spreadsheet that saves the file again puts quotation marks around some cells."""
    quoted = _QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
