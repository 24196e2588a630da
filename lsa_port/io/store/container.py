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
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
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
from lsa_port.io.archives import damage_error, explain_read_errors, open_archive, streaming_limit
from lsa_port.io.atomic import atomic_path
from lsa_port.io.store.migrations import migrate
from lsa_port.matrix.labels import name_index
from lsa_port.table.storage import (
    in_batches,
    stored_sizes,
    take_cells,
    with_stored,
    without_stored,
)
from lsa_port.text.corpus import check_names
from lsa_port.text.files import PathLike

_FORMAT = "lsa-port"
_VERSION = 3
_MAX_MANIFEST_BYTES = 64 * 1024**2
MAPPED_FROM_BYTES = 128 * 1024**2

Record: TypeAlias = dict[str, Any]
_Thing = TypeVar("_Thing")

_MANIFEST = "manifest.json"
_WHAT = "a file saved by lsa-port"
_BLOCK_BYTES = 1024**2
_MAX_VALUES_AT_ONCE = 1000
# The header of a zip entry, which ends in the lengths of its name and of its extra fields.
_ENTRY = struct.Struct("<26xHH")
_ZIP64_FIELD_BYTES = 20
# The extra field with which Android's zipalign pads an entry.
_PADDING, _PADDING_ID = struct.Struct("<HHH"), 0xD935
_ALIGNMENT = 64
# Windows cannot replace or delete a file that is mapped, so there a private copy is mapped.
_MAPS_IN_PLACE = os.name == "posix"

_encode_json = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode
_encode_json_lines = json.JSONEncoder(separators=("\n", ":")).encode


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

    def add_array(self, name: str, values: np.ndarray | Blocks) -> str:
        """Add an array, and return the name of its member."""
        if isinstance(values, np.ndarray):
            values = Blocks(values.dtype, values.shape, [values])
        member = f"{name}.npy"
        self._members[member] = values
        return member

    def add_list(self, name: str, values: Iterable[Any]) -> str:
        """Add a list of JSON values, and return the name of its member.

        Where a column has very many long texts, those go into an array that can be mapped.
        """
        if isinstance(values, Sequence):
            sizes = stored_sizes(values)
            total = int(sizes.sum())
            if total and total >= MAPPED_FROM_BYTES:
                blocks = _encode_texts(take_cells(values, np.flatnonzero(sizes)))
                self.add_array(f"{name}.text", Blocks(np.dtype(np.uint8), (total,), blocks))
                self.add_array(f"{name}.sizes", sizes)
                values = without_stored(values)
        member = f"{name}.jsonl"
        self._members[member] = values
        return member

    def add_strings(self, name: str, strings: Iterable[str | int]) -> str:
        """As `add_list`, but a collection that was added before is not stored again."""
        if not isinstance(strings, Collection):
            return self.add_list(name, strings)
        for member, earlier in self._strings.items():
            if earlier is strings:
                return member
            if len(earlier) == len(strings) and all(map(operator.eq, earlier, strings)):
                return member
        member = self.add_list(name, strings)
        self._strings[member] = strings
        return member

    def write(self, path: PathLike, content: dict[str, Record], progress: Progress) -> None:
        manifest = {"format": _FORMAT, "version": _VERSION, "content": content}
        manifest_bytes = json.dumps(manifest, indent=1, allow_nan=False).encode()
        if len(manifest_bytes) > _MAX_MANIFEST_BYTES:
            raise TooLargeError(
                f"The settings and word lists are over the limit of {_MAX_MANIFEST_BYTES >> 20} MB."
            )
        progress("Saving", 0.0)
        with atomic_path(path) as temporary, temporary.open("wb") as target:
            with zipfile.ZipFile(target, "w", compresslevel=1) as archive:
                # Unlike writestr, open gives every member the same date.
                with archive.open(_MANIFEST, "w") as file:
                    file.write(manifest_bytes)
                archive.compression = zipfile.ZIP_DEFLATED
                size = len(manifest_bytes) + self._write_members(archive, target, progress)
            limit = streaming_limit(target.tell())
            if size > limit:
                raise TooLargeError(
                    f"This would unpack to more than the limit of {limit >> 30} GB for a file of "
                    "its size, as its texts repeat so much. Leave out the texts."
                )
            progress("Saving", 1.0)

    def _write_members(
        self, archive: zipfile.ZipFile, target: IO[bytes], progress: Progress
    ) -> int:
        """Returns the number of bytes that they unpack to."""
        total = sum(map(_estimate_size, self._members.values())) or 1
        done = 0
        for member, values in self._members.items():
            entry: zipfile.ZipInfo | str
            if isinstance(values, Blocks):
                entry, blocks = _make_aligned_entry(member, target.tell()), _encode_array(values)
            else:
                entry, blocks = member, _encode_list(values)
            with archive.open(entry, "w", force_zip64=True) as file:
                for block in blocks:
                    done += file.write(block)
                    progress("Saving", min(done / total, 1.0))
        return done


class Reader:
    """Reads the members that records name. It raises `ValueError` where one is not as promised.

    Each method takes a ``record`` and the ``key`` under which that holds the member's name.
    """

    def __init__(
        self, archive: zipfile.ZipFile, file: OpenFile | None, content: Record, progress: Progress
    ) -> None:
        self.content = content
        self._archive, self._file, self._progress = archive, file, progress
        self._total = sum(member.file_size for member in archive.infolist())
        self._done = 0
        self._results: dict[str, Any] = {}

    def read_array(self, record: Record, key: str, ndim: int = 1, kinds: str = "f") -> np.ndarray:
        """``kinds`` are NumPy's letters for the types that the array may have."""
        member = self._find_for_memory(record, key)
        with self._archive.open(member) as file:
            shape, dtype = _read_array_header(file, member, ndim, kinds)
            data = np.empty(member.file_size - file.tell(), np.uint8)
            start = 0
            for block in self._read_blocks(file, member, _BLOCK_BYTES):
                data[start : start + len(block)] = np.frombuffer(block, np.uint8)
                start += len(block)
        return data.view(dtype).reshape(shape)

    def is_large(self, record: Record, key: str) -> bool:
        """Whether an array is better mapped than read."""
        size = self._find(record, key).file_size
        return size >= MAPPED_FROM_BYTES or not fits_in_memory(size)

    def map_array(
        self, record: Record, key: str, ndim: int = 1, kinds: str = "f"
    ) -> FileArray | DiskArray:
        """As `read_array`, but it stays in a file. It is read through once, for its checksum."""
        member = self._find(record, key)
        with self._archive.open(member) as file:
            shape, dtype = _read_array_header(file, member, ndim, kinds)
            row_bytes = max(dtype.itemsize * math.prod(shape[1:]), 1)
            blocks = self._read_blocks(file, member, max(_BLOCK_BYTES // row_bytes, 1) * row_bytes)
            if self._file is not None and member.compress_type == zipfile.ZIP_STORED:
                entry = os.pread(self._file.descriptor, _ENTRY.size, member.header_offset)
                start = member.header_offset + len(entry) + sum(_ENTRY.unpack(entry)) + file.tell()
                # NumPy would copy an array that is not aligned for every product.
                if start % dtype.alignment == 0:
                    for _ in blocks:
                        pass
                    return FileArray(self._file, start, dtype, shape)
            copy = DiskArray(dtype, shape[1:])
            for block in blocks:
                copy.append(np.frombuffer(block, dtype).reshape(-1, *shape[1:]))
            return copy

    def read_list(self, record: Record, key: str) -> list[Any]:
        """Records that name the same member share the result."""
        member = self._find_for_memory(record, key)
        return self.read_once(
            member.filename, lambda: list(self.map_list(record, key) or self._read_all(record, key))
        )

    def read_strings(self, record: Record, key: str) -> list[str]:
        return check_strings(self.read_list(record, key), key)

    def read_names(self, record: Record, key: str, kind: str) -> pd.Index:
        """The names of terms or documents. Records that share a list share the result."""
        names = self.read_strings(record, key)
        return self.read_once(
            ["names", record[key]], lambda: name_index(check_names(names, len(names), kind))
        )

    def read_batches(self, record: Record, key: str) -> Iterator[list[Any]]:
        """The lines of a list, a few values at a time. None of them is kept."""
        member: Any = self._archive.open(self._find(record, key))
        with io.BufferedReader(member, _BLOCK_BYTES) as file:
            while lines := file.readlines(_BLOCK_BYTES // 4):
                yield json.loads(b"[" + b",".join(lines) + b"]")
                self._advance(sum(map(len, lines)))

    def map_list(self, record: Record, key: str) -> Sequence[Any] | None:
        """A list whose long texts were saved to be mapped. ``None`` for any other."""
        name = read_field(record, key, str).removesuffix(".jsonl")
        members = {"text": f"{name}.text.npy", "sizes": f"{name}.sizes.npy"}
        if members["text"] not in self._archive.namelist():
            return None
        text = self.map_array(members, "text", kinds="u")
        sizes = self.read_array(members, "sizes", kinds="i")
        short_cells = list(self._read_all(record, key))
        # Python's sum cannot overflow, as NumPy's can.
        is_whole = len(sizes) == len(short_cells) and sum(sizes.tolist()) == len(text)
        if not is_whole or text.dtype.itemsize != 1 or (sizes < 0).any():
            raise ValueError(f"the texts of {name} are not of the sizes that it states")
        return with_stored(short_cells, text, sizes)

    def read_once(self, key: Any, read: Callable[[], _Thing]) -> _Thing:
        """What ``read`` gave for the first ``key``, a JSON value, that equals this one."""
        text = json.dumps(key)
        if text not in self._results:
            self._results[text] = read()
        return self._results[text]

    def _find(self, record: Record, key: str) -> zipfile.ZipInfo:
        name = read_field(record, key, str)
        try:
            return self._archive.getinfo(name)
        except KeyError:
            raise ValueError(f"{name} is missing") from None

    def _find_for_memory(self, record: Record, key: str) -> zipfile.ZipInfo:
        member = self._find(record, key)
        require_floats(
            member.file_size / 8, f"Opening {member.filename}", "Close other programs first."
        )
        return member

    def _read_blocks(self, file: IO[bytes], member: zipfile.ZipInfo, size: int) -> Iterator[bytes]:
        while (left := member.file_size - file.tell()) > 0:
            block = file.read(size)
            if len(block) != min(size, left):
                raise ValueError(f"{member.filename} ends early")
            yield block
            self._advance(len(block))

    def _read_all(self, record: Record, key: str) -> Iterator[Any]:
        return chain.from_iterable(self.read_batches(record, key))

    def _advance(self, size: int) -> None:
        self._done += size
        self._progress("Opening", min(self._done / self._total, 1.0))


@contextmanager
def open_container(path: PathLike, progress: Progress) -> Iterator[Reader]:
    """A `Reader` for the file at ``path``. What its content makes fail is reported as damage."""
    with open_archive(path, _WHAT, is_streamed=True) as archive:
        assert archive.fp is not None
        file = OpenFile(archive.fp.fileno(), str(path)) if _MAPS_IN_PLACE else None
        with _explain_as_damage(path):
            manifest = _read_manifest(archive)
        if not isinstance(manifest, dict) or manifest.get("format") != _FORMAT:
            raise LsaError(f"{str(path)!r} is a zip archive, but not {_WHAT}.")
        version = manifest.get("version")
        if isinstance(version, int) and version > _VERSION:
            raise LsaError(
                f"{str(path)!r} was saved by a newer lsa-port: its format is version {version}, "
                f"and this one reads up to version {_VERSION}. Upgrade lsa-port to open it."
            )
        with _explain_as_damage(path):
            if read_field(manifest, "version", int) < 1:
                raise ValueError(f"there is no version {version}")
            content = read_field(manifest, "content", dict)
            migrate(content, manifest["version"])
            yield Reader(archive, file, content, progress)
        progress("Opening", 1.0)


def read_field(record: Any, key: str, *types: type | None) -> Any:
    """``record[key]``, which must be of one of these JSON types. ``None`` stands for null."""
    if not isinstance(record, dict) or key not in record:
        raise ValueError(f"{key!r} is missing")
    value = record[key]
    if (None if value is None else type(value)) not in types:
        raise ValueError(f"{key!r} is of the wrong type")
    return value


def read_texts(record: Record, key: str) -> list[str]:
    """``record[key]``, which must be a list of texts."""
    return check_strings(read_field(record, key, list), key)


def check_strings(values: list[Any], key: str) -> list[str]:
    if not set(map(type, values)) <= {str}:
        raise ValueError(f"{key!r} holds something other than text")
    return values


def _make_aligned_entry(member: str, offset: int) -> zipfile.ZipInfo:
    """An entry that is padded so that, written at ``offset``, its content can be mapped."""
    entry = zipfile.ZipInfo(member)
    start = offset + _ENTRY.size + len(member.encode()) + _PADDING.size + _ZIP64_FIELD_BYTES
    gap = -start % _ALIGNMENT
    entry.extra = _PADDING.pack(_PADDING_ID, 2 + gap, _ALIGNMENT) + bytes(gap)
    return entry


def _estimate_size(values: Blocks | Iterable[Any]) -> int:
    """About how many bytes a member takes, for the progress. An iterator counts as none."""
    if isinstance(values, Blocks):
        return math.prod(values.shape) * values.dtype.itemsize
    if not isinstance(values, Collection) or not len(values):
        return 0
    sample = list(islice(values, _MAX_VALUES_AT_ONCE))
    size = sum(len(value) + 3 if isinstance(value, str) else 8 for value in sample)
    return size * len(values) // len(sample)


def _encode_list(values: Iterable[Any]) -> Iterator[bytes]:
    """JSON Lines, in batches that grow until they make about one block."""
    rest, count = iter(values), 1
    while batch := list(islice(rest, count)):
        if set(map(type, batch)) <= {str, int}:
            # This is one call for the whole batch, whose brackets are then cut off.
            block = _encode_json_lines(batch)[1:-1]
        else:
            block = "\n".join(map(_encode_json, batch))
        yield f"{block}\n".encode()
        count = min(count * _BLOCK_BYTES // len(block) + 1, 2 * count, _MAX_VALUES_AT_ONCE)


def _encode_texts(texts: Iterable[str]) -> Iterator[np.ndarray]:
    for batch in in_batches(texts, len):
        yield np.frombuffer("".join(batch).encode("utf-8", "surrogatepass"), np.uint8)


def _encode_array(array: Blocks) -> Iterator[bytes]:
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


def _read_array_header(
    file: IO[bytes], member: zipfile.ZipInfo, ndim: int, kinds: str
) -> tuple[tuple[int, ...], np.dtype]:
    npy.read_magic(file)
    shape, is_by_column, dtype = npy.read_array_header_1_0(file)
    if dtype.kind not in kinds or len(shape) != ndim or is_by_column:
        raise ValueError(f"{member.filename} is the wrong kind of array")
    if min(shape) < 0 or math.prod(shape) * dtype.itemsize != member.file_size - file.tell():
        raise ValueError(f"{member.filename} is not of the size that it states")
    return shape, dtype


def _read_manifest(archive: zipfile.ZipFile) -> Any:
    if _MANIFEST not in archive.namelist():
        return None
    if archive.getinfo(_MANIFEST).file_size > _MAX_MANIFEST_BYTES:
        raise ValueError(f"{_MANIFEST} is over the limit of {_MAX_MANIFEST_BYTES >> 20} MB")
    return json.loads(archive.read(_MANIFEST))


@contextmanager
def _explain_as_damage(path: PathLike) -> Iterator[None]:
    with explain_read_errors(path):
        try:
            yield
        except TooLargeError:
            raise
        # NumPy reads the header of an array as Python source.
        except (SyntaxError, TokenError) as error:
            raise damage_error(path, "an array has no proper header") from error
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
            raise damage_error(path, str(error)[:200].rstrip(".")) from error
