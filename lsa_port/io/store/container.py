"""The zip inside a ``.lsa`` file: a manifest, arrays and lists. It knows no kind of content.

The manifest holds one record for each thing saved. A record names the members with its bulk, which
pass through in small blocks so that other threads keep running and the work can be cancelled.
"""

import io
import json
import math
import operator
import os
import struct
import zipfile
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from tokenize import TokenError
from typing import IO, Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
import pandas as pd
from numpy.lib import format as npy

from lsa_port.core.disk import DiskArray, FileArray, OpenFile
from lsa_port.core.errors import LsaError, TooLargeError
from lsa_port.core.memory import fits_in_memory, require_floats
from lsa_port.core.progress import Progress
from lsa_port.io.archives import damaged, open_archive, streaming_limit, unpacking
from lsa_port.io.atomic import atomic_path
from lsa_port.io.store.migrations import migrate
from lsa_port.matrix.labels import name_index
from lsa_port.space.lsa_space import checked_index
from lsa_port.table.storage import StoredCells, in_batches, length_of
from lsa_port.text.files import PathLike

FORMAT = "lsa-port"
VERSION = 2
MAX_MANIFEST_BYTES = 64 * 1024**2
MAPPED_FROM_BYTES = 128 * 1024**2

Record: TypeAlias = dict[str, Any]
_Thing = TypeVar("_Thing")

_MANIFEST = "manifest.json"
_BLOCK_BYTES = 1024**2
_SAMPLE = 1000
# A zip entry ends in the lengths of its name and its extra fields. Padding is as in Android's.
_ENTRY, _PADDING = struct.Struct("<26xHH"), struct.Struct("<HHH")
_PADDING_ID, _ZIP64_BYTES, _ALIGNMENT = 0xD935, 20, 64
# Windows cannot replace or delete a file that is mapped, so there a private copy is mapped.
_MAPS_IN_PLACE = os.name == "posix"
_WHAT = "a file saved by lsa-port"
_to_json = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode
_to_json_lines = json.JSONEncoder(separators=("\n", ":")).encode


class Blocks(NamedTuple):
    """An array that is given as consecutive blocks of its rows, and is never whole in memory."""

    dtype: np.dtype
    shape: tuple[int, ...]
    blocks: Iterable[np.ndarray]


class Writer:
    """Collects members, and then writes them with the records that name them.

    Nothing is copied, and an iterator is not started before `write`.
    """

    def __init__(self) -> None:
        self._members: dict[str, Blocks | Iterable[Any]] = {}
        self._strings: dict[str, Collection[str | int]] = {}

    def array(self, name: str, values: np.ndarray | Blocks) -> str:
        """Add an array, and return the name of its member."""
        if isinstance(values, np.ndarray):
            values = Blocks(values.dtype, values.shape, [values])
        self._members[member := f"{name}.npy"] = values
        return member

    def values(self, name: str, values: Iterable[Any]) -> str:
        """Add a list of JSON values, and return the name of its member."""
        if isinstance(values, StoredCells):
            sizes = values.spans[:, 1] - values.spans[:, 0]
            if (total := int(sizes.sum())) >= MAPPED_FROM_BYTES:
                text = Blocks(np.dtype(np.uint8), (total,), _utf8(values[sizes > 0]))
                self.array(f"{name}.text", text)
                self.array(f"{name}.sizes", sizes)
                values = np.where(sizes > 0, np.array(None), values.holders)
        self._members[member := f"{name}.jsonl"] = values
        return member

    def strings(self, name: str, strings: Iterable[str | int]) -> str:
        """As `values`, but a collection that was added before is not stored again."""
        if not isinstance(strings, Collection):
            return self.values(name, strings)
        for member, earlier in self._strings.items():
            if earlier is strings or (
                len(earlier) == len(strings) and all(map(operator.eq, earlier, strings))
            ):
                return member
        self._strings[member := self.values(name, strings)] = strings
        return member

    def write(self, path: PathLike, content: dict[str, Record], progress: Progress) -> None:
        manifest = {"format": FORMAT, "version": VERSION, "content": content}
        manifest_bytes = json.dumps(manifest, indent=1, allow_nan=False).encode()
        if len(manifest_bytes) > MAX_MANIFEST_BYTES:
            raise TooLargeError(
                f"The settings and word lists are over the limit of {MAX_MANIFEST_BYTES >> 20} MB."
            )
        total, done = sum(map(_rough_size, self._members.values())) or 1, 0
        progress("Saving", 0.0)
        with atomic_path(path) as temporary, temporary.open("wb") as target:
            with zipfile.ZipFile(target, "w", compresslevel=1) as archive:
                # Unlike writestr, open gives every member the same date.
                with archive.open(_MANIFEST, "w") as file:
                    file.write(manifest_bytes)
                archive.compression = zipfile.ZIP_DEFLATED
                for member, values in self._members.items():
                    entry, blocks = (
                        (_aligned(member, target.tell()), _npy(values))
                        if isinstance(values, Blocks)
                        else (member, _lines(values))
                    )
                    with archive.open(entry, "w", force_zip64=True) as file:
                        for block in blocks:
                            done += file.write(block)
                            progress("Saving", min(done / total, 1.0))
            if done + len(manifest_bytes) > (limit := streaming_limit(target.tell())):
                raise TooLargeError(
                    f"This would unpack to more than the limit of {limit >> 30} GB for a file of "
                    "its size, as its texts repeat so much. Leave out the texts."
                )
            progress("Saving", 1.0)


def _aligned(member: str, offset: int) -> zipfile.ZipInfo:
    """An entry that is padded so that, written at ``offset``, its content can be mapped."""
    entry = zipfile.ZipInfo(member)
    start = offset + _ENTRY.size + len(member.encode()) + _PADDING.size + _ZIP64_BYTES
    gap = -start % _ALIGNMENT
    entry.extra = _PADDING.pack(_PADDING_ID, 2 + gap, _ALIGNMENT) + bytes(gap)
    return entry


def _rough_size(values: Blocks | Iterable[Any]) -> int:
    if isinstance(values, Blocks):
        return math.prod(values.shape) * values.dtype.itemsize
    if not isinstance(values, Collection) or not (first := list(islice(values, _SAMPLE))):
        return 0
    size = sum(len(value) + 3 if isinstance(value, str) else 8 for value in first)
    return size * len(values) // len(first)


def _lines(values: Iterable[Any]) -> Iterator[bytes]:
    rest, count = iter(values), 1
    while batch := list(islice(rest, count)):
        is_flat = set(map(type, batch)) <= {str, int}
        block = _to_json_lines(batch)[1:-1] if is_flat else "\n".join(map(_to_json, batch))
        yield f"{block}\n".encode()
        count = min(count * _BLOCK_BYTES // len(block) + 1, 2 * count, _SAMPLE)


def _utf8(texts: Iterable[str]) -> Iterator[np.ndarray]:
    for batch in in_batches(texts, len):
        yield np.frombuffer("".join(batch).encode("utf-8", "surrogatepass"), np.uint8)


def _npy(array: Blocks) -> Iterator[bytes]:
    dtype = array.dtype.newbyteorder("<")
    header = io.BytesIO()
    npy.write_array_header_1_0(
        header, {"descr": dtype.str, "fortran_order": False, "shape": array.shape}
    )
    yield header.getvalue()
    for block in array.blocks:
        rows = max(_BLOCK_BYTES // max(block[:1].nbytes, 1), 1)
        for start in range(0, len(block), rows):
            yield block[start : start + rows].astype(dtype, order="C", copy=False).tobytes()


class Reader:
    """Reads the members that records name. It raises `ValueError` where one is not as promised."""

    def __init__(
        self, archive: zipfile.ZipFile, file: OpenFile | None, content: Record, progress: Progress
    ) -> None:
        self.content, self._file = content, file
        self._archive, self._progress = archive, progress
        self._total, self._done = sum(info.file_size for info in archive.infolist()), 0
        self._lists: dict[str, list[Any]] = {}
        self._things: dict[str, Any] = {}

    def array(self, record: Record, key: str, ndim: int = 1, kinds: str = "f") -> np.ndarray:
        """The array that ``record[key]`` names. ``kinds`` are NumPy's letters for its type."""
        member = self._member(record, key)
        with self._archive.open(member) as file:
            shape, dtype = _header(file, member, ndim, kinds)
            data, start = np.empty(member.file_size - file.tell(), np.uint8), 0
            for block in self._blocks(file, member, _BLOCK_BYTES):
                data[start : start + len(block)] = np.frombuffer(block, np.uint8)
                start += len(block)
        return data.view(dtype).reshape(shape)

    def is_large(self, record: Record, key: str) -> bool:
        """Whether a member is better left `on_disk`."""
        size = self.size(record, key)
        return size >= MAPPED_FROM_BYTES or not fits_in_memory(size)

    def on_disk(
        self, record: Record, key: str, ndim: int = 1, kinds: str = "f"
    ) -> FileArray | DiskArray:
        """As `array`, but to be mapped. It is read through once, which tests its checksum."""
        member = self._find(record, key)
        with self._archive.open(member) as file:
            shape, dtype = _header(file, member, ndim, kinds)
            row_bytes = max(dtype.itemsize * math.prod(shape[1:]), 1)
            blocks = self._blocks(file, member, max(_BLOCK_BYTES // row_bytes, 1) * row_bytes)
            if self._file is not None and member.compress_type == zipfile.ZIP_STORED:
                entry = os.pread(self._file.descriptor, _ENTRY.size, member.header_offset)
                start = member.header_offset + len(entry) + sum(_ENTRY.unpack(entry)) + file.tell()
                # NumPy copies an array that is not aligned, as in version 1, for every product.
                if start % dtype.alignment == 0:
                    deque(blocks, maxlen=0)
                    return FileArray(self._file, start, dtype, shape)
            copy = DiskArray(dtype, shape[1:])
            for block in blocks:
                copy.append(np.frombuffer(block, dtype).reshape(-1, *shape[1:]))
            return copy

    def _blocks(self, file: IO[bytes], member: zipfile.ZipInfo, size: int) -> Iterator[bytes]:
        while (left := member.file_size - file.tell()) > 0:
            if len(block := file.read(size)) != min(size, left):
                raise ValueError(f"{member.filename} ends early")
            yield block
            self._advance(len(block))

    def values(self, record: Record, key: str) -> list[Any]:
        """The list that ``record[key]`` names."""
        member = self._member(record, key)
        if member.filename not in self._lists:
            self._lists[member.filename] = list(chain.from_iterable(self.batches(record, key)))
        return self._lists[member.filename]

    def batches(self, record: Record, key: str) -> Iterator[list[Any]]:
        """The list that ``record[key]`` names, a few values at a time. None of them is kept."""
        if (stored := self.stored(record, key)) is not None:
            return in_batches(stored, length_of)
        return self._lines(record, key)

    def stored(self, record: Record, key: str) -> StoredCells | None:
        """The list that ``record[key]`` names, if its long texts were saved to be mapped."""
        name = field(record, key, str).removesuffix(".jsonl")
        parts = {part: f"{name}.{part}.npy" for part in ("text", "sizes")}
        if parts["text"] not in self._archive.namelist():
            return None
        text = self.on_disk(parts, "text", kinds="u")
        sizes = self.array(parts, "sizes", kinds="i")
        cells = StoredCells.of(list(chain.from_iterable(self._lines(record, key))))
        is_whole = len(sizes) == len(cells) and sum(sizes.tolist()) == len(text)
        if not is_whole or text.dtype.itemsize != 1 or (sizes < 0).any():
            raise ValueError(f"the texts of {name} are not of the sizes that it states")
        is_long, ends = sizes > 0, sizes.cumsum()
        cells.holders[is_long] = np.fromiter([text], object)
        cells.spans[is_long] = np.column_stack([ends - sizes, ends])[is_long]
        return cells

    def _lines(self, record: Record, key: str) -> Iterator[list[Any]]:
        with io.BufferedReader(self._archive.open(self._find(record, key)), _BLOCK_BYTES) as file:  # type: ignore[type-var]
            while lines := file.readlines(_BLOCK_BYTES // 4):
                yield json.loads(b"[" + b",".join(lines) + b"]")
                self._advance(sum(map(len, lines)))

    def size(self, record: Record, key: str) -> int:
        """The bytes that the member which ``record[key]`` names unpacks to."""
        return self._find(record, key).file_size

    def strings(self, record: Record, key: str) -> list[str]:
        return only_strings(self.values(record, key), key)

    def names(self, record: Record, key: str, count: int, kind: str) -> pd.Index:
        """The names of ``count`` terms or documents. Records that share a list share the result."""
        return self.once(
            [field(record, key, str), count],
            lambda: checked_index(name_index(self.strings(record, key)), count, kind),
        )

    def once(self, key: Any, read: Callable[[], _Thing]) -> _Thing:
        """What ``read`` gave for the first ``key``, a JSON value, that equals this one."""
        if (text := json.dumps(key)) not in self._things:
            self._things[text] = read()
        return self._things[text]

    def _find(self, record: Record, key: str) -> zipfile.ZipInfo:
        name = field(record, key, str)
        try:
            return self._archive.getinfo(name)
        except KeyError:
            raise ValueError(f"{name} is missing") from None

    def _member(self, record: Record, key: str) -> zipfile.ZipInfo:
        """A member that is about to be read whole."""
        member = self._find(record, key)
        job = f"Opening {member.filename}"
        require_floats(member.file_size / 8, job, "Close other programs first.")
        return member

    def _advance(self, size: int) -> None:
        self._done += size
        self._progress("Opening", min(self._done / self._total, 1.0))


def _header(
    file: IO[bytes], member: zipfile.ZipInfo, ndim: int, kinds: str
) -> tuple[tuple[int, ...], np.dtype]:
    npy.read_magic(file)
    shape, is_by_column, dtype = npy.read_array_header_1_0(file)
    if dtype.kind not in kinds or len(shape) != ndim or is_by_column:
        raise ValueError(f"{member.filename} is the wrong kind of array")
    if min(shape) < 0 or math.prod(shape) * dtype.itemsize != member.file_size - file.tell():
        raise ValueError(f"{member.filename} is not of the size that it states")
    return shape, dtype


def field(record: Any, key: str, *types: type | None) -> Any:
    """``record[key]``, which must be of one of these JSON types. ``None`` stands for null."""
    if not isinstance(record, dict) or key not in record:
        raise ValueError(f"{key!r} is missing")
    value = record[key]
    if (None if value is None else type(value)) not in types:
        raise ValueError(f"{key!r} is of the wrong type")
    return value


def only_strings(values: list[Any], key: str) -> list[str]:
    if not set(map(type, values)) <= {str}:
        raise ValueError(f"{key!r} holds something other than text")
    return values


@contextmanager
def reading(path: PathLike, progress: Progress) -> Iterator[Reader]:
    """A `Reader` for the file at ``path``. What its content makes fail is reported as damage."""
    with open_archive(path, _WHAT, is_streamed=True) as archive:
        assert archive.fp is not None
        file = OpenFile(archive.fp.fileno(), str(path)) if _MAPS_IN_PLACE else None
        with _as_damage(path):
            manifest = _manifest(archive)
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            raise LsaError(f"{str(path)!r} is a zip archive, but not {_WHAT}.")
        if isinstance(version := manifest.get("version"), int) and version > VERSION:
            raise LsaError(
                f"{str(path)!r} was saved by a newer lsa-port: its format is version {version}, "
                f"and this one reads up to version {VERSION}. Upgrade lsa-port to open it."
            )
        with _as_damage(path):
            if field(manifest, "version", int) < 1:
                raise ValueError(f"there is no version {version}")
            content = migrate(field(manifest, "content", dict), manifest["version"])
            yield Reader(archive, file, content, progress)
        progress("Opening", 1.0)


def _manifest(archive: zipfile.ZipFile) -> Any:
    if _MANIFEST not in archive.namelist():
        return None
    if archive.getinfo(_MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise ValueError(f"{_MANIFEST} is over the limit of {MAX_MANIFEST_BYTES >> 20} MB")
    return json.loads(archive.read(_MANIFEST))


@contextmanager
def _as_damage(path: PathLike) -> Iterator[None]:
    with unpacking(path):
        try:
            yield
        except TooLargeError:
            raise
        # NumPy reads the header of an array as Python source.
        except (SyntaxError, TokenError) as error:
            raise damaged(path, "an array has no proper header") from error
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
            raise damaged(path, str(error)[:200].rstrip(".")) from error
