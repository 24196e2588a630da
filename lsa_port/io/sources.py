"""Tells a file's format from its name, and gets at its text."""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path

from lsa_port.errors import LsaError
from lsa_port.io.archives import unpacking
from lsa_port.text.files import Decoder, read_bytes, require_size

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
DELIMITED = {".csv", ".tsv", ".tab"}
JSON = {".jsonl", ".ndjson", ".json"}
R_FILES = {".rds", ".rda", ".rdata"}

_LINE = re.compile(r"[^\n]+\n?|\n")


def suffix_of(path: Path) -> str:
    """The ending that names the format: ``.csv`` for ``Answers.CSV.gz``."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_text(path: Path, encoding: str | None) -> str:
    """The text of a file, which may be gzipped, with every line ending in ``\\n``."""
    decoder = Decoder(encoding)
    data = _unzipped(path) if path.suffix.lower() == ".gz" else read_bytes(path)
    text = decoder.decode(data, path.name)
    decoder.report()
    return with_plain_line_ends(text)


def with_plain_line_ends(text: str) -> str:
    # Python's csv module writes \r\r\n on Windows, unless it is told not to.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def lines_of(text: str, start: int = 0) -> Iterator[str]:
    """The lines from an offset on, with their ends, without a second copy of the text."""
    return (line[0] for line in _LINE.finditer(text, start))


def refuse_options(path: Path, what: str, **options: object) -> None:
    """Raise if any of these options was given, since they mean nothing for ``what`` this is."""
    for option, value in options.items():
        if value is not None and value is not False:
            raise LsaError(f"{path.name!r} is {what}, so the option {option!r} does not apply.")


def _unzipped(path: Path) -> bytes:
    parts, size = [], 0
    with unpacking(path), gzip.open(path) as file:
        while part := file.read(2**24):
            require_size(size := size + len(part), path.name)
            parts.append(part)
    return b"".join(parts)
