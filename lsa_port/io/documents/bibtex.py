"""Reads BibTeX and BibLaTeX files, and turns their LaTeX into letters."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any

import pandas as pd

from lsa_port.core.errors import Quoted, list_items, warn
from lsa_port.io.documents.references import Record, reference_table
from lsa_port.io.limits import MAX_MARKUP_BYTES, require_bytes, require_few_records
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
_BIBTEX_ENTRY = re.compile(r"^[ \t\ufeff]*@[A-Za-z]+[ \t]*[{(]", re.MULTILINE)
# A letter may quote a few entries. An export has only comments above them, or Scopus's two lines.
_BIBTEX_START = re.compile(r"(?:\s|%.*|Scopus\b|EXPORT DATE.*)*+@")
_BIBTEX_FIELD = re.compile(r"[^=@,{}()]{0,200},\s*[\w-]+\s*=")
_VERBATIM = {"doi", "url", "file", "eprint"}
_LATEX = re.compile(
    r"""\\(?:[`'^"~=.]|[uvHcdbkr](?![a-zA-Z]))\s*
        (?:\{\s*\\?[a-zA-Z]{0,2}\s*\}|\\[ij](?![a-zA-Z])\s*|[a-zA-Z])  # an accent on a letter
    | \\[a-zA-Z]+\s* | \\. | [{}] | (?<=\w)~ | (?<=\.)~ | ---? | `` | ''""",
    re.VERBOSE,
)
# Exports leave prices as they are, so "$5 to $10" is no formula.
_FORMULA = re.compile(r"(?<!\\)\$(?!\s|\d[^$]{0,200}\$\d)([^$]{0,200}[^\s\\$])\$")
_SCRIPT_MARK = re.compile(r"(?<!\\)[_^]")
_AND = re.compile(r"[{}]|(?<=\s)and(?=\s)", re.IGNORECASE)
_JOIN = re.compile(r'(?<!\\)[{}"#]')
_NO_SYMBOL = re.compile(r"%[s(]|<.+>")
_LETTERS = {"ss", "o", "O", "l", "L", "ae", "AE", "oe", "OE", "aa", "AA", "i", "j"}

_is_parsing = ContextVar("is_parsing", default=False)


def is_bibtex(source: Source) -> bool:
    text = source.opening
    if not _BIBTEX_START.match(text):
        return False
    return any(_BIBTEX_FIELD.match(text, entry.end()) for entry in _BIBTEX_ENTRY.finditer(text))


def read_bibtex(source: Source) -> pd.DataFrame:
    require_few_records(_BIBTEX_ENTRY, source.text, source.name)
    return reference_table(_read_records(source), _TAGS, source.name)


def latex_as_text(latex: str) -> str:
    """Only the commands are converted. As LaTeX, an abstract would end at its first bare ``%``."""
    latex = _FORMULA.sub(lambda formula: _SCRIPT_MARK.sub("", formula[1]), latex)
    text = _LATEX.sub(lambda command: _convert_command(command[0]), latex)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _read_records(source: Source) -> Iterator[Record]:
    from bibtexparser import model

    library = _parse(source.text)
    strings = {
        string.key.lower(): _strip_delimiters(string.value.strip()) for string in library.strings
    }
    broken, growth = [], 0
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
                tag, pieces = field.key.lower(), _expand_pieces(field.value, strings)
                growth += sum(map(len, pieces)) - len(field.value)
                require_bytes(growth, MAX_MARKUP_BYTES, "@string text", source.name)
                record.setdefault(tag, []).extend(_convert_field(tag, "".join(pieces)))
            yield record
        source.options.progress("Reading", done / len(library.blocks))
    if broken:
        warn(
            "Left out entries of ",
            source.quoted_name,
            " that lack a brace, a comma or an equals sign. They start on these lines: ",
            Quoted(list_items(broken)),
            ".",
        )


def _parse(text: str) -> Any:
    """bibtexparser logs each entry that it cannot read, and we name those ourselves."""
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser.splitter").addFilter(_is_logged)
    token = _is_parsing.set(True)
    try:
        return parse_string(text, parse_stack=[])
    finally:
        _is_parsing.reset(token)


def _is_logged(_: logging.LogRecord) -> bool:
    """Whatever else the program parses, on this thread or another, is logged as before."""
    return not _is_parsing.get()


def _expand_pieces(value: str, strings: dict[str, str]) -> list[str]:
    """What ``#`` joins in a value, with abbreviations written out."""
    pieces = map(str.strip, _split_outside_braces(value, _JOIN) if "#" in value else [value])
    return [strings.get(piece.lower()) or _strip_delimiters(piece) for piece in pieces]


def _strip_delimiters(piece: str) -> str:
    return piece[1:-1] if piece[:1] + piece[-1:] in ("{}", '""') else piece


def _convert_field(tag: str, value: str) -> list[str]:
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
            if depth == 0:
                is_quoted = not is_quoted
        elif depth == 0 and not is_quoted:
            yield value[start : mark.start()]
            start = mark.end()
    yield value[start:]


@cache
def _load_converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


@lru_cache(maxsize=4096)
def _convert_command(command: str) -> str:
    if command in "{}":
        return ""
    name = command.rstrip()[1:]
    if not (command[0] == "\\" and name.isalpha()):
        return _load_converter().latex_to_text(command)
    symbol = getattr(_load_converter().latex_context.get_macro_spec(name), "simplify_repl", None)
    if not isinstance(symbol, str) or _NO_SYMBOL.search(symbol):
        # Such as \emph, which goes and leaves its argument.
        return ""
    # LaTeX drops the space after a command. That is meant only within a word, as in Gro\ss e.
    return symbol if name in _LETTERS else symbol + command[len(name) + 1 :]
