"""Lists the files in a folder, or in a zip of one."""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import TypeVar

from lsa_port.core.errors import Quoted, Setting, list_items, warn
from lsa_port.core.progress import Progress, silent
from lsa_port.io.archives import explain_read_errors
from lsa_port.io.sources import Source
from lsa_port.text.collation import collation_key
from lsa_port.text.files import files_in, is_hidden, normalize_path, require_size

_UTF8_NAME = 0x800
_UNICODE_NAME_FIELD = 0x7075
# A browser saves a page's scripts and pictures in a folder beside it.
_PAGE_PARTS = re.compile(
    r"(.+?)(?:_files|_fichiers|_archivos|_arquivos|_bestanden|-Dateien|\.fld)/"
)
_File = TypeVar("_File")


def files_in_folder(folder: Source) -> Iterator[Source]:
    files = _drop_page_parts(files_in(folder.path))
    yield from _share_progress((folder.member(name, path) for name, path in files), len(files))


def files_in_zip(source: Source) -> Iterator[Source]:
    """Each file can be read until the next one is asked for."""

    def content(member: zipfile.ZipInfo, name: str) -> bytes:
        require_size(member.file_size, name)
        with explain_read_errors(f"{source.name}/{name}"):
            return archive.read(member)

    with source.open_archive("a zip archive") as archive:
        files = _drop_page_parts(_list_members(archive, source))
        # Zipping a folder puts its own name before every path.
        tops = {name[: name.find("/") + 1] for name, _ in files}
        top = tops.pop() if len(tops) == 1 else ""
        members = (
            source.member(name.removeprefix(top), partial(content, member, name))
            for name, member in files
        )
        yield from _share_progress(members, len(files))


def _share_progress(files: Iterable[Source], count: int) -> Iterator[Source]:
    """Each file reports within its share of the whole, so that a long one can be cancelled."""

    def report(progress: Progress, before: int, stage: str, done: float) -> None:
        progress(stage, (before + done) / count)

    for before, file in enumerate(files):
        progress = file.options.progress
        if progress is not silent:
            file.options = replace(file.options, progress=partial(report, progress, before))
        yield file
        file.options.progress("Reading", 1.0)


def _drop_page_parts(files: list[tuple[str, _File]]) -> list[tuple[str, _File]]:
    pages = {name.rpartition(".")[0] for name, _ in files if name.endswith((".html", ".htm"))}
    owners = (_PAGE_PARTS.match(name) if pages else None for name, _ in files)
    pairs = zip(files, owners, strict=True)
    return [file for file, owner in pairs if not (owner and owner[1] in pages)]


def _list_members(archive: zipfile.ZipFile, source: Source) -> list[tuple[str, zipfile.ZipInfo]]:
    """The files that are not hidden, in dictionary order."""
    files, guessed = [], []
    for member in archive.infolist():
        name = _unicode_name(member)
        if name is None:
            name = _stored_name(member).decode(source.options.encoding or "cp437", "replace")
            guessed.append(name)
        path = PurePosixPath(name.replace("\\", "/").lstrip("/"))
        if path.parts and not name.endswith(("/", "\\")) and not any(map(is_hidden, path.parts)):
            files.append((normalize_path(path), member))
    if guessed and source.options.encoding:
        # Windows names the files of a zip in a DOS encoding, which their texts are seldom in.
        source.decoder.prefer_utf8()
    elif guessed:
        warn(
            source.quoted_name,
            " does not say how its names are encoded: ",
            Quoted(list_items(guessed, 3)),
            ". If letters look wrong, give an encoding, as in ",
            Setting("encoding", "cp850"),
            ".",
        )
    return sorted(files, key=lambda file: collation_key(file[0]))


def _unicode_name(member: zipfile.ZipInfo) -> str | None:
    """A member's name, unless the archive has it only in the encoding of some old system."""
    if member.flag_bits & _UTF8_NAME:
        return member.filename
    stored = _stored_name(member)
    field = _extra_fields(member.extra).get(_UNICODE_NAME_FIELD, b"")
    # The checksum tells whether a program that knew nothing of the field has renamed the file.
    is_current = field[:5] == struct.pack("<BL", 1, zlib.crc32(stored))
    name = field[5:] if is_current and field[5:] else stored
    try:
        # macOS writes UTF-8 names without saying so.
        return name.decode("utf-8")
    except UnicodeDecodeError:
        return None


def _stored_name(member: zipfile.ZipInfo) -> bytes:
    return member.orig_filename.encode("cp437")


def _extra_fields(extra: bytes) -> Mapping[int, bytes]:
    fields, at = {}, 0
    while at + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        fields[kind] = extra[at + 4 : at + 4 + size]
        at += 4 + size
    return fields
