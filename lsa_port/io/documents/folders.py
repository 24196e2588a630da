"""Lists the files in a folder, or in a zip of one."""

import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

from lsa_port.io.archives import open_archive, unpacking
from lsa_port.io.sources import Source
from lsa_port.text.collation import collation_key
from lsa_port.text.files import files_in, is_hidden, require_size

_UTF8_NAME = 0x800


def files_in_folder(folder: Source) -> Iterator[Source]:
    paths = files_in(folder.path)
    for done, path in enumerate(paths, 1):
        yield folder.member(path.relative_to(folder.path).as_posix(), path)
        folder.options.progress("Reading", done / len(paths))


def files_in_zip(source: Source) -> Iterator[Source]:
    """Each file can be read until the next one is asked for."""

    def content(member: zipfile.ZipInfo) -> bytes:
        require_size(member.file_size, member.filename)
        with unpacking(source.path):
            return archive.read(member)

    with open_archive(source.path) as archive:
        members = [(_path_of(each), each) for each in archive.infolist() if not each.is_dir()]
        members = [member for member in members if not any(map(is_hidden, member[0].parts))]
        members.sort(key=lambda member: collation_key(str(member[0])))
        # Zipping a folder puts its own name before every path.
        tops = {inner.parts[0] if len(inner.parts) > 1 else None for inner, _ in members}
        start = int(len(tops) == 1 and None not in tops)
        for done, (inner, member) in enumerate(members, 1):
            yield source.member("/".join(inner.parts[start:]), partial(content, member))
            source.options.progress("Reading", done / len(members))


def _path_of(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 names without saying so.
        as_utf8 = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if {"\ufffd", "?"} & set(as_utf8) else as_utf8
    return PurePosixPath(name.replace("\\", "/"))
