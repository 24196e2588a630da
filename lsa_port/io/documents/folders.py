"""Reads the texts in a folder, or in a zip of one."""

import zipfile
from pathlib import Path, PurePath, PurePosixPath

from lsa_port.errors import LsaError
from lsa_port.io.archives import open_archive, unpacking
from lsa_port.io.tables.grid import as_label
from lsa_port.progress import Progress
from lsa_port.text.collation import collation_key
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import Decoder, TextFiles, document_names, is_hidden, require_size

_UTF8_NAME = 0x800


def read_folder(folder: Path, encoding: str | None, progress: Progress) -> Corpus:
    files = TextFiles(folder, encoding)
    texts = []
    for text in files:
        texts.append(text)
        progress("Reading", len(texts) / len(files))
    return _labelled(texts, [path.relative_to(folder) for path in files.paths])


def read_zip(path: Path, encoding: str | None, progress: Progress) -> Corpus:
    decoder = Decoder(encoding)
    texts: list[str] = []
    paths: list[PurePath] = []
    with open_archive(path) as archive:
        members = [(_path_of(each), each) for each in archive.infolist() if not each.is_dir()]
        members = [member for member in members if not any(map(is_hidden, member[0].parts))]
        members.sort(key=lambda member: collation_key(str(member[0])))
        for done, (inner, member) in enumerate(members, 1):
            require_size(member.file_size, str(inner))
            with unpacking(path):
                data = archive.read(member)
            if (text := decoder.decode_or_skip(data, str(inner))) is not None:
                texts.append(text)
                paths.append(inner)
            progress("Reading", done / len(members))
    decoder.report()
    if not texts:
        raise LsaError(f"There are no text files in {path.name!r}.")
    # Zipping a folder puts its own name before every path.
    if len({inner.parts[0] for inner in paths}) == 1 and len(paths[0].parts) > 1:
        paths = [PurePosixPath(*inner.parts[1:]) for inner in paths]
    return _labelled(texts, paths)


def _path_of(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 names without saying so.
        as_utf8 = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if {"\ufffd", "?"} & set(as_utf8) else as_utf8
    return PurePosixPath(name.replace("\\", "/"))


def _labelled(texts: list[str], paths: list[PurePath]) -> Corpus:
    labels = [as_label("/".join(path.parts[:-1])) for path in paths]
    return Corpus(texts, document_names(paths), labels if any(labels) else None)
