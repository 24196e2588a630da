"""Reads the objects in an R file as vectors with attributes, and those as Python's values.

Nothing in a file is ever run.

rdata reads the numbers and strings in each of R's three notations. The walk over the objects is
ours, because rdata's stops at much of what a real file holds, such as the environment that every
``textmatrix`` carries, or compiled functions.
"""

import bz2
import datetime
import gzip
import io
import lzma
import math
import re
import struct
import zlib
import zoneinfo
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from lsa_port.core.errors import LsaError, TooLargeError
from lsa_port.core.memory import require_floats
from lsa_port.io.archives import explain_as_damage, explain_read_errors
from lsa_port.io.limits import require_at_most, require_unpacked_size
from lsa_port.table.cells import whole_if_possible
from lsa_port.text.files import MAX_FILE_BYTES, PathLike

MAX_OBJECTS = 20_000_000
MAX_NESTING = 200
_SAVE_ONE = "In R, save the one object with saveRDS()."

# rdata reports what it does not expect with assertions and NotImplementedError.
_DAMAGE = (
    ValueError,
    TypeError,
    LookupError,
    ArithmeticError,
    AssertionError,
    RuntimeError,
    struct.error,
)

# R's codes for the types of object.
_SYMBOL, _PAIRLIST, _ENVIRONMENT, _CALL, _STRING = 1, 2, 4, 6, 9
_LOGICAL, _INTEGER, _DOUBLE, _COMPLEX, _CHARACTER, _LIST, _EXPRESSION = 10, 13, 14, 15, 16, 19, 20
_BYTECODE, _POINTER, _WEAK_REFERENCE, _RAW, _S4 = 21, 22, 23, 24, 25
_COMPACT, _SHARED_CALL, _NEW_SHARED_CALL, _REFERENCE = 238, 243, 244, 255
_PAIRS = {_PAIRLIST, 3, 5, _CALL, 17}  # Also closures, promises and "...".
_PAIRS_WITH_ATTRIBUTES = {239, 240}
_PRIMITIVES = {7, 8}
_PACKAGES = {247, 248, 249}
_CONSTANTS = {241, 242, 250, 251, 252, 253, 254}  # NULL, the global environment and the like.
_HAS_ATTRIBUTES, _HAS_TAG, _IS_LATIN1, _IS_UTF8 = 1 << 9, 1 << 10, 1 << 14, 1 << 15

# A file may be compressed in any of these ways, whatever its name.
_OPENERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZSTD = b"\x28\xb5\x2f\xfd"
_START = re.compile(rb"RD[XAB][23]\r?\n[XAB]\r?\n|X\n\0\0\0[\2\3]")
_BLOCK_BYTES = 16 * 1024**2

_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_NA_INTEGER64 = -(2**63)

Column: TypeAlias = list[Any]


@dataclass(slots=True)
class RValue:
    """An R object.

    ``kind`` is "numbers" (an array, masked or NaN where NA), "strings" (a list, ``None`` where NA),
    "list" (of `RValue`), "pairs" (a list of name and `RValue`), "environment" (a dict of those),
    "symbol" or "other".
    """

    kind: str = "other"
    content: Any = None
    attributes: dict[str, "RValue"] = field(default_factory=dict)
    is_logical: bool = False

    @property
    def data(self) -> Any:
        """The values. A compact form such as ``1:1e9`` is written out only here, on use."""
        return self.content() if callable(self.content) else self.content

    def attribute(self, name: str) -> "RValue":
        return self.attributes.get(name) or RValue()

    def strings(self, attribute: str) -> list[str | None]:
        """An attribute's strings; none if it is missing or holds something else."""
        value = self.attribute(attribute)
        return value.data if value.kind == "strings" else []

    def inherits(self, *classes: str) -> bool:
        return not set(classes).isdisjoint(self.strings("class"))

    def members(self) -> dict[str | None, "RValue"]:
        """The entries of a named list."""
        entries = self.data if self.kind == "list" else []
        return dict(zip(self.strings("names"), entries, strict=False))


def is_r_data(head: bytes) -> bool:
    """Whether a file that starts so is from R's ``save`` or ``saveRDS``, whatever its name."""
    opener = _find_opener(head)
    if opener:
        with suppress(OSError, EOFError, lzma.LZMAError, zlib.error), opener(io.BytesIO(head)) as f:
            head = f.read1(16)
    return bool(_START.match(head))


def read_objects(data: bytes, path: PathLike) -> dict[str | None, RValue]:
    """The objects in an R file's content, by name. That of an ``.rds`` has the name ``None``."""
    stream = _decompress(data, path)
    is_workspace = stream.startswith(b"RD")
    start = stream.find(b"\n", 0, 6) + 1 if is_workspace else 0
    notation = stream[start : start + 3].partition(b"\n")[0]
    if notation not in (b"X", b"A", b"A\r", b"B"):
        raise LsaError(f"{str(path)!r} is not a file from R's saveRDS() or save().")
    tokens = stream[start + len(notation) + 1 :]
    del stream
    with explain_as_damage(path, *_DAMAGE):
        top = _Parser(tokens, notation[:1], str(path)).item()
    if not is_workspace:
        return {None: top}
    return dict(top.data) if top.kind == "pairs" else {}


def explain_faulty_objects(path: PathLike) -> AbstractContextManager[None]:
    """Report as damage an R object that lacks the parts which its class promises."""
    errors = ValueError, TypeError, LookupError, AttributeError, OverflowError
    return explain_as_damage(path, *errors, detail="the parts of an object do not fit together")


def is_frame(value: RValue) -> bool:
    return value.inherits("data.frame") and value.kind == "list"


def is_worded(value: RValue) -> bool:
    return value.kind == "strings" or value.inherits("factor")


def values_of(vector: RValue) -> Column:
    """The entries as R shows them, with ``None`` for NA. A vector of another type gives none."""
    if vector.kind == "strings":
        return _apply_value_labels(list(vector.data), vector)
    if vector.inherits("POSIXlt"):
        return _clock_times(vector)
    if vector.kind == "list":
        return [_entry(each) for each in vector.data]
    if vector.kind != "numbers":
        return []
    if vector.inherits("integer64"):
        whole = vector.data.view(np.int64).tolist()
        return [None if number == _NA_INTEGER64 else number for number in whole]
    convert = _choose_converter(vector)
    numbers = as_floats(vector.data).tolist()
    return _apply_value_labels(
        [None if math.isnan(each) else convert(each) for each in numbers], vector
    )


def as_floats(numbers: np.ndarray) -> np.ndarray:
    """The content of a "numbers" value, with NaN for NA."""
    floats = np.ma.filled(numbers.astype(np.float64, copy=False), np.nan)
    # R's NA is a signalling NaN, which makes NumPy warn wherever it goes.
    floats[np.isnan(floats)] = np.nan
    return floats


def column_names(frame: RValue) -> list[str]:
    """A heading for each entry of a list. R may leave them out, or NA."""
    count = len(frame.data) if frame.kind == "list" else 0
    return [heading or "" for heading in frame.strings("names")] or [""] * count


def columns_of(frame: RValue) -> list[tuple[str, Column]]:
    """Each column with its heading. One that is itself a frame or a matrix gives several."""
    columns = []
    for heading, column in zip(column_names(frame), frame.data, strict=True):
        parts = columns_of(column) if is_frame(column) else _matrix_columns(column)
        columns += [(".".join(filter(None, [heading, part])), cells) for part, cells in parts]
    return columns


def row_names(frame: RValue) -> Column:
    """A data frame's row names; none if R only numbers its rows."""
    names = values_of(frame.attribute("row.names"))
    # R stores 1, 2, ..., n as NA and n.
    return [] if names[:1] == [None] or names == list(range(1, len(names) + 1)) else names


def _decompress(data: bytes, path: PathLike) -> bytes:
    if data.startswith(_ZSTD):
        raise LsaError(
            f"{str(path)!r} is compressed with zstd, which cannot be read. "
            "Save it again in R with compress = TRUE."
        )
    opener = _find_opener(data)
    if opener is None:
        return data
    stream = io.BytesIO()
    advice = "In R, save the one object alone, and a large matrix as a sparse one."
    with explain_read_errors(path), opener(io.BytesIO(data)) as file:
        while stream.write(file.read(_BLOCK_BYTES)):
            require_unpacked_size(stream.tell(), MAX_FILE_BYTES, str(path), advice)
            require_floats(stream.tell() / 4, f"Reading {str(path)!r}", "Save less in one file.")
    return stream.getvalue()


def _find_opener(data: bytes) -> Callable[[Any], Any] | None:
    return next((opener for magic, opener in _OPENERS.items() if data.startswith(magic)), None)


class _Parser:
    """One pass over a serialised object."""

    def __init__(self, data: bytes, notation: bytes, name: str) -> None:
        from rdata.parser._ascii import ParserASCII
        from rdata.parser._binary import ParserBinary
        from rdata.parser._xdr import ParserXDR

        parsers: dict[bytes, Any] = {b"X": ParserXDR, b"A": ParserASCII, b"B": ParserBinary}
        self._tokens = parsers[notation](data, expand_altrep=False, altrep_constructor_dict={})
        self._int: Callable[[], int] = self._tokens.parse_int
        if notation == b"X":
            # rdata makes an array of each integer, and every object starts with one or two.
            read, unpack = self._tokens.file.read, struct.Struct(">i").unpack
            self._int = lambda: unpack(read(4))[0]
        self._native = self._tokens.parse_extra_info(self._tokens.parse_versions()).encoding
        self._is_ascii, self._size, self._name = notation == b"A", len(data), name
        self._references: list[RValue] = []
        self._depth = self._objects = 0

    def item(self, flags: int | None = None) -> RValue:
        flags = self._int() if flags is None else flags
        self._depth += 1
        self._require_shallow(self._depth)
        value = self._item(flags, flags & 0xFF)
        self._depth -= 1
        return value

    def _item(self, flags: int, code: int) -> RValue:
        if code in _CONSTANTS:
            return RValue()
        if code == _REFERENCE:
            return self._references[(flags >> 8 or self._int()) - 1]
        if code in _PAIRS:
            return self._pairs(flags)
        if code == _COMPACT:
            form, state, attributes = self.item(), self.item(), self.item()
            return replace(_expand(form.data[0][1].data, state), attributes=_by_name(attributes))
        value = RValue()
        if code in (_SYMBOL, _ENVIRONMENT, _POINTER, _WEAK_REFERENCE, *_PACKAGES):
            self._references.append(value)
        if code == _SYMBOL:
            value.kind, value.content = "symbol", self._string(self._int())
        elif code == _ENVIRONMENT:
            value.kind, value.content = "environment", self._variables()
        elif code in (_LOGICAL, _INTEGER):
            value.kind, value.content = "numbers", self._tokens.parse_nullable_int_array()
            value.is_logical = code == _LOGICAL
        elif code == _DOUBLE:
            value.kind, value.content = "numbers", self._tokens.parse_double_array()
        elif code == _CHARACTER:
            value.kind, value.content = "strings", self._strings()
        elif code in (_LIST, _EXPRESSION):
            value.kind, value.content = "list", [self.item() for _ in range(self._length())]
        else:
            self._skip(flags, code)
        if flags & _HAS_ATTRIBUTES:
            value.attributes = _by_name(self.item())
        return value

    def _pairs(self, flags: int) -> RValue:
        """A linked list, in a loop: a workspace is one, and may be thousands long."""
        pairs = []
        while flags & 0xFF in _PAIRS:
            self._count(1)
            if flags & _HAS_ATTRIBUTES:
                self.item()
            tag = self.item() if flags & _HAS_TAG else RValue()
            pairs.append((tag.content if tag.kind == "symbol" else None, self.item()))
            flags = self._int()
        last = self.item(flags)
        if last.kind != "other":
            pairs.append((None, last))
        return RValue("pairs", pairs)

    def _variables(self) -> dict[str, RValue]:
        _is_locked, _enclosure = self._int(), self.item()
        frame, hash_table, _attributes = self.item(), self.item(), self.item()
        lists = [frame, *(hash_table.data if hash_table.kind == "list" else [])]
        return {name: value for each in lists for name, value in _by_name(each).items()}

    def _skip(self, flags: int, code: int) -> None:
        if code == _POINTER:
            self.item()
            self.item()
        elif code in _PACKAGES:
            self._int()
            self._strings()
        elif code in _PRIMITIVES or code == _STRING:
            self._string(flags)
        elif code == _COMPLEX:
            self._tokens.parse_complex_array()
        elif code == _RAW and self._is_ascii:
            for _ in range(self._length()):
                self._tokens.file.readline()
        elif code == _RAW:
            self._tokens.parse_string(self._int())
        elif code == _BYTECODE:
            self._int()
            self._skip_bytecode(self._depth)
        elif code not in (_S4, _WEAK_REFERENCE):
            raise ValueError(f"R has no type {code}")

    def _skip_bytecode(self, depth: int) -> None:
        self._require_shallow(depth)
        self.item()
        for _ in range(self._length()):
            code = self._int()
            if code == _BYTECODE:
                self._skip_bytecode(depth + 1)
            else:
                self._skip_compiled_constant(code)

    def _skip_compiled_constant(self, code: int) -> None:
        """Calls in byte code have their own notation: a tree whose nodes may be shared."""
        pending = 1
        while True:
            self._count(1)
            if code == _NEW_SHARED_CALL:
                _, code = self._int(), self._int()
            if code in _PAIRS_WITH_ATTRIBUTES:
                self.item()
            if code == _SHARED_CALL:
                self._int()
            else:
                self.item()
            pending += 1 if code in (_PAIRLIST, _CALL, *_PAIRS_WITH_ATTRIBUTES) else -1
            if not pending:
                return
            code = self._int()

    def _strings(self) -> list[str | None]:
        return [self._string(self._int()) for _ in range(self._length())]

    def _string(self, flags: int) -> str | None:
        length = self._int()
        if length == -1:
            return None
        raw = self._tokens.parse_string(length)
        if len(raw) != length:
            raise ValueError("A string ends early")
        stated = self._native
        if flags & _IS_LATIN1:
            stated = "cp1252"
        elif flags & _IS_UTF8:
            stated = "utf-8"
        # Files from before R 3.5, and from the C locale, do not say what their bytes mean.
        for encoding in (stated or "utf-8", "utf-8", "cp1252"):
            with suppress(UnicodeError, LookupError):
                return raw.decode(encoding)
        return raw.decode("latin-1")

    def _length(self) -> int:
        length = self._int()
        if not 0 <= length <= self._size:
            raise ValueError("A list is longer than the file")
        self._count(length)
        return length

    def _count(self, objects: int) -> None:
        self._objects += objects
        require_at_most(self._objects, MAX_OBJECTS, "R objects", self._name, _SAVE_ONE)

    def _require_shallow(self, depth: int) -> None:
        require_at_most(depth, MAX_NESTING, "levels of nesting", self._name, _SAVE_ONE)


def _by_name(attributes: RValue) -> dict[str, RValue]:
    return dict(attributes.data) if attributes.kind == "pairs" else {}


def _expand(form: str, state: RValue) -> RValue:
    """A vector that R keeps in a compact form (ALTREP)."""
    if form in ("compact_intseq", "compact_realseq"):
        return RValue("numbers", lambda: _sequence(*state.data))
    if form == "deferred_string":
        return RValue("strings", lambda: _as_character(state.data[0][1].data))
    if form.startswith("wrap_"):
        inner: RValue = state.data[0] if state.kind == "list" else state.data[0][1]
        return inner
    return RValue()


def _sequence(length: float, start: float, step: float) -> np.ndarray:
    if length > MAX_OBJECTS:
        raise TooLargeError(f"A sequence in this R file is over the limit of {MAX_OBJECTS:,}.")
    require_floats(length, "A sequence in this R file", "Save a smaller object.")
    return start + step * np.arange(int(length))


def _as_character(numbers: np.ndarray) -> list[str | None]:
    """Numbers that serve as names, to R's 15 digits, but 100000 where R writes 1e+05."""
    return [None if math.isnan(each) else f"{each:.15g}" for each in as_floats(numbers).tolist()]


def _matrix_columns(column: RValue) -> list[tuple[str, Column]]:
    cells, dim = values_of(column), values_of(column.attribute("dim"))
    if len(dim) != 2 or dim[1] == 1 or dim[0] * dim[1] != len(cells) or not cells:
        return [("", cells)]
    height, width = dim
    dimnames = column.attribute("dimnames")
    names = (dimnames.kind == "list" and values_of(dimnames.data[1])) or range(1, width + 1)
    return [(str(name), cells[at * height : (at + 1) * height]) for at, name in enumerate(names)]


def _entry(value: RValue) -> Any:
    """A cell of a list column: one value, or a list of them."""
    values = values_of(value)
    return values if len(values) > 1 else next(iter(values), None)


def _choose_converter(vector: RValue) -> Callable[[float], Any]:
    if vector.inherits("factor"):
        levels = dict(enumerate(vector.strings("levels"), 1))
        return lambda code: levels[int(code)]
    if vector.inherits("Date"):
        return _or_number(lambda days: _EPOCH.date() + datetime.timedelta(days // 1))
    if vector.inherits("POSIXct"):
        zone = _zone(vector)
        return _or_number(
            lambda seconds: (
                (_EPOCH + datetime.timedelta(seconds=seconds)).astimezone(zone).replace(tzinfo=None)
            )
        )
    if vector.inherits("difftime"):
        unit = _SECONDS[str(vector.strings("units")[0])]
        return _or_number(lambda amount: datetime.timedelta(seconds=amount * unit))
    return bool if vector.is_logical else whole_if_possible


def _or_number(convert: Callable[[float], Any]) -> Callable[[float], Any]:
    """R has dates that Python lacks, such as Inf. Those stay the numbers that they are."""

    def try_to_convert(number: float) -> Any:
        with suppress(OverflowError, ValueError):
            return convert(number)
        return number

    return try_to_convert


def _zone(times: RValue) -> datetime.tzinfo:
    """The time zone that a column states, or UTC, so that every machine reads the same."""
    names = times.strings("tzone")
    if names and names[0]:
        with suppress(LookupError, ValueError, OSError):
            return zoneinfo.ZoneInfo(names[0])
    return datetime.UTC


def _clock_times(times: RValue) -> Column:
    parts = times.members()
    fields = (values_of(parts[name]) for name in ("year", "mon", "mday", "hour", "min", "sec"))
    return [None if None in each else _clock_time(*each) for each in zip(*fields, strict=True)]


def _clock_time(
    year: int, month: int, day: int, hour: int, minute: int, second: float
) -> datetime.datetime:
    since = datetime.timedelta(days=day - 1, hours=hour, minutes=minute, seconds=second)
    return datetime.datetime(1900 + year + month // 12, month % 12 + 1, 1) + since


def _apply_value_labels(values: Column, vector: RValue) -> Column:
    """Codes from SPSS or Stata, by way of haven, as the answers that they stand for."""
    if not vector.inherits("haven_labelled"):
        return values
    codes = vector.attribute("labels")
    labels = dict(zip(values_of(codes), codes.strings("names"), strict=True))
    return [None if value is None else labels.get(value, value) for value in values]
