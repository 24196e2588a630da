"""Reads BibTeX and BibLaTeX files, and turns their LaTeX into letters."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import pandas as pd

from lsa_port.errors import listed, warn
from lsa_port.io.documents.records import require_few_records
from lsa_port.io.documents.references import Record, reference_table
from lsa_port.io.sources import Source

_TAGS = {
    "id": "@key",
    "title": "title",
    "abstract": "abstract",
    "year": "year date",
    "authors": "author",
    "source": "journal journaltitle booktitle school institution publisher",
    "keywords": "author_keywords keywords keyword keywords-plus",
    "doi": "doi",
    "type": "@type",
}
_VERBATIM = {"doi", "url", "file", "eprint"}
_ENTRY = re.compile(r"^[ \t\ufeff]*@[A-Za-z]+[ \t]*[{(]", re.MULTILINE)
_FIRST_FIELD = re.compile(r"[^=@]{0,300}=")
_LATEX = re.compile(
    r"""\\(?:[`'^"~=.]|[uvHcdbkr](?![a-zA-Z]))\s*
        (?:\{\s*\\?[a-zA-Z]{0,2}\s*\}|\\[ij](?![a-zA-Z])\s*|[a-zA-Z])  # an accent on a letter
    | \\[a-zA-Z]+\s* | \\. | [{}] | (?<=\w)~ | (?<=\.)~ | ---? | `` | ''""",
    re.VERBOSE,
)
# Exports leave prices as they are, so "$5 to $10" is no formula.
_FORMULA = re.compile(r"(?<!\\)\$(?=\S)([^$]{0,200}[^\s\\$])\$(?!\d)")
_SCRIPT_MARK = re.compile(r"(?<!\\)[_^]")
_AND = re.compile(r"[{}]|(?<=\s)and(?=\s)", re.IGNORECASE)
_JOIN = re.compile(r'(?<!\\)[{}"#]')
_LETTERS = {"ss", "o", "O", "l", "L", "ae", "AE", "oe", "OE", "aa", "AA", "i", "j"}

# It logs each entry that it cannot read, and we name those ourselves.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def is_bibtex(source: Source) -> bool:
    """Whether entries start after nothing but comments, or after the few lines that Scopus adds."""
    text = re.sub(r"(?m)^%.*\n", "", source.opening).lstrip()
    first = _ENTRY.search(text, 0, 200)
    entries = _ENTRY.finditer(text)
    return bool(first) and any(_FIRST_FIELD.match(text, entry.end()) for entry in entries)


def read_bibtex(source: Source) -> pd.DataFrame:
    require_few_records(_ENTRY, source.text, source.name)
    return reference_table(_records(source), _TAGS, source.name)


def _records(source: Source) -> Iterator[Record]:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    library = parse_string(source.text, parse_stack=[])
    strings = {string.key.lower(): string.value for string in library.strings}
    broken = []
    for done, block in enumerate(library.blocks, 1):
        entry: Any = block
        while isinstance(entry, model.ParsingFailedBlock):
            # A repeated key or field is an error to LaTeX, and leaves the reference whole.
            entry = entry.ignore_error_block
        if entry is None:
            broken.append((block.start_line or 0) + 1)
        elif isinstance(entry, model.Entry):
            record = {"@key": [entry.key], "@type": [entry.entry_type]}
            for field in entry.fields:
                tag = field.key.lower()
                record.setdefault(tag, []).extend(_values(tag, _expanded(field.value, strings)))
            yield record
        source.options.progress("Reading", done / len(library.blocks))
    if broken:
        warn(
            f"Left out entries of {source.name!r} that lack a brace, a comma or an equals sign. "
            f"They start on these lines: {listed(broken)}."
        )


def _expanded(value: str, strings: dict[str, str]) -> str:
    """A value without its delimiters, with its abbreviations written out and ``#`` joined."""
    pieces = []
    for piece in _split_outside_braces(value, _JOIN) if "#" in value else [value]:
        piece = piece.strip()
        piece = strings.get(piece.lower(), piece) if len(piece) < 100 else piece
        pieces.append(piece[1:-1] if piece[:1] + piece[-1:] in ("{}", '""') else piece)
    return "".join(pieces)


def _values(tag: str, value: str) -> list[str]:
    if tag in _VERBATIM:
        return [value.strip("{} ").replace("\\_", "_")]
    if tag in ("author", "editor"):
        return list(map(latex_as_text, _split_outside_braces(value, _AND)))
    text = latex_as_text(value)
    return text.split(",") if "keyword" in tag and ";" not in text else [text]


def _split_outside_braces(value: str, marks: re.Pattern[str]) -> Iterator[str]:
    depth = start = 0
    is_quoted = False
    for mark in marks.finditer(value):
        if mark[0] in "{}":
            depth += 1 if mark[0] == "{" else -1
        elif mark[0] == '"':
            is_quoted ^= depth == 0
        elif depth == 0 and not is_quoted:
            yield value[start : mark.start()]
            start = mark.end()
    yield value[start:]


def latex_as_text(latex: str) -> str:
    """Only the commands are converted. As LaTeX, an abstract would end at its first bare ``%``."""
    latex = _FORMULA.sub(lambda formula: _SCRIPT_MARK.sub("", formula[1]), latex)
    text = _LATEX.sub(lambda command: _converted(command[0]), latex)
    return unicodedata.normalize("NFC", " ".join(text.split()))


@lru_cache(maxsize=4096)
def _converted(command: str) -> str:
    if command in "{}":
        return ""
    name = command.rstrip()
    if name[1:].isalpha():
        # Empty arguments, so that \emph and its like give nothing and leave their text alone.
        text = _converter().latex_to_text(name + "{}{}")
        # LaTeX drops the space after a command. That is meant only within a word, as in Gro\ss e.
        return text if name[1:] in _LETTERS or not text else text + command[len(name) :]
    return _converter().latex_to_text(command)


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
