"""Reads the XML parts of a zipped workbook as a stream of opening tags."""

import posixpath
import zipfile
from collections.abc import Callable, Iterator
from xml.parsers import expat

from lsa_port.progress import Progress, silent

_CHUNK = 2**16


def chunks_of(archive: zipfile.ZipFile, part: str, progress: Progress = silent) -> Iterator[bytes]:
    """The content of a part. There is none if the part is missing."""
    members = {each.filename.replace("\\", "/").lower(): each for each in archive.infolist()}
    if member := members.get(part.lower()):
        with archive.open(member) as file:
            while chunk := file.read(_CHUNK):
                yield chunk
                progress("Opening", file.tell() / member.file_size)


def parse(chunks: Iterator[bytes], start: Callable[[str, dict[str, str]], None]) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    for chunk in chunks:
        parser.Parse(chunk)


def elements(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[str, dict[str, str]]]:
    found: list[tuple[str, dict[str, str]]] = []
    parse(chunks_of(archive, part), lambda tag, attributes: found.append((tag, attributes)))
    return ((tag.rpartition(":")[2], attributes) for tag, attributes in found)


def linked_parts(archive: zipfile.ZipFile, workbook: str) -> dict[str, str]:
    """The parts to which an Excel workbook refers, by the ids of its links."""
    return {
        link["Id"]: posixpath.normpath(posixpath.join("/xl", link["Target"])).lstrip("/")
        for tag, link in elements(archive, f"xl/_rels/{workbook}.rels")
        if tag == "Relationship"
    }
