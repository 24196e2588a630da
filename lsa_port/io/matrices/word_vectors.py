"""Word vectors: word2vec as text or binary, GloVe, and any matrix of terms × dimensions.

They make a space of words alone. Such files are large, so they are read in blocks.
"""

import gzip
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np

from lsa_port.core.errors import LsaError, Message, Quoted, Setting, TooLargeError, list_items, warn
from lsa_port.core.memory import require_floats
from lsa_port.io.archives import MAX_UNPACKED_BYTES, explain_read_errors
from lsa_port.io.atomic import atomic_path, explain_encoding_errors
from lsa_port.io.limits import require_at_most
from lsa_port.io.matrices.from_tables import matrix_in
from lsa_port.io.matrices.orientation import are_row_numbers, make_named_matrix, make_names_distinct
from lsa_port.io.sources import Source
from lsa_port.io.tables.grid import Grid, text_grid
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace, word_space
from lsa_port.text.corpus import default_names, repeated_names

MAX_WORDS = 5_000_000
_MAX_DIMENSIONS = 50_000
_MAX_WORD_BYTES = 10_000
_READ_FEWER = Message("Read only its first words, as with ", Setting("max_words", 200_000), ".")
# A number as these formats and Matrix Market have it. They are for programs, and know no commas.
NUMBER = r"[-+]?(?:\d++(?:\.\d*+)?|\.\d++)(?:[eE][-+]?\d++)?"

# Empty lines count too.
_MAX_LINES = 3 * MAX_WORDS
_BLOCK_BYTES = 2**22
_RECORD = re.compile(rb"\n?([^ ]{0,%d}) " % _MAX_WORD_BYTES)
_SAMPLE_LINES = 20
_SIZE_LINE = re.compile(r"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t]*\n\n*", re.ASCII)
_VECTOR = re.compile(rf"([^ \t]+)[ \t]({NUMBER}(?: {NUMBER})+) *", re.ASCII)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")

_Block: TypeAlias = tuple[list[bytes], np.ndarray]
"""Some words, and their vectors."""


def word2vec_shape(source: Source) -> tuple[int, int] | None:
    """The numbers of words and dimensions, if the first line has them and such a vector follows."""
    size = _SIZE_LINE.match(source.opening)
    if not size:
        return None
    count, k = map(int, size.groups())
    line, end, _ = source.opening[size.end() :].partition("\n")
    cells = re.split(r"[ \t]+", line.strip(" \t"))[1:]
    # A very long line goes on beyond the opening.
    is_cut_off = not end and 1000 < len(cells) <= k
    whole_cells = cells[:-1] if is_cut_off else cells
    are_numbers = all(re.fullmatch(NUMBER, cell) for cell in whole_cells)
    return (count, k) if cells and are_numbers and (is_cut_off or len(cells) == k) else None


def is_binary_word2vec(source: Source) -> bool:
    if not re.match(rb"\d{1,12} \d{1,12}\n[^ ]* ", source.head) or word2vec_shape(source):
        return False
    return source.suffix == ".bin" or bool(_CONTROL.search(source.head))


def glove_dimensions(source: Source) -> int:
    """How many numbers follow the word on most lines; 0 without fractions, or with a header."""
    options = source.options
    if options.split or options.text or options.separator or options.decimal or options.header:
        return 0
    if not _VECTOR.match(source.opening.lstrip(" \n")):
        return 0
    lines = [line for line in source.opening.split("\n", _SAMPLE_LINES)[:-1] if line.strip(" ")]
    if not lines or not _VECTOR.fullmatch(lines[0]):
        return 0
    rows = [(row[1], row[2].split()) for row in map(_VECTOR.fullmatch, lines) if row]
    if are_row_numbers(rows[0][1]):
        return 0
    k = len(rows[0][1])
    alike = [(word, cells) for word, cells in rows if len(cells) == k]
    # R's write.table quotes every name.
    are_words = not all(re.fullmatch(rf'".*"|{NUMBER}', word) for word, _ in alike)
    has_fractions = any("." in cell for _, cells in alike for cell in cells)
    return k if 2 * len(alike) > len(lines) and are_words and has_fractions else 0


def is_fasttext_model(source: Source) -> bool:
    return source.head.startswith(_FASTTEXT_MAGIC)


def is_gensim_model(source: Source) -> bool:
    """A gensim model is a pickle, which starts with the name of its class."""
    return source.head.startswith(b"\x80") and b"gensim." in source.head[:64]


def read_word2vec(source: Source) -> LSASpace:
    shape = word2vec_shape(source)
    if shape is None:
        return space_in_grid(text_grid(source), source)
    count, k = shape
    return _read_text(source, k, count)


def read_binary_word2vec(source: Source) -> LSASpace:
    if not is_binary_word2vec(source):
        raise LsaError(f"{source.name!r} does not start as binary word2vec does.")
    with _open_stream(source) as stream:
        count, k = map(int, stream.readline().split())
        _require_vector_count(source, count, k)
        words, vectors = _collect_vectors(
            _read_binary_blocks(stream, k, source.name), source, k, count
        )
    texts = [word.decode(source.options.encoding or "utf-8", "replace") for word in words]
    # The original word2vec cuts a long word off, even within a letter.
    broken = [word for word in texts if "\ufffd" in word]
    if broken:
        warn(
            "Some words in ",
            source.quoted_name,
            " have broken letters: ",
            Quoted(list_items(broken)),
            ". If many do, give the file's ",
            Setting("encoding"),
            ".",
        )
    return _make_space(texts, vectors, source.name)


def read_glove(source: Source) -> LSASpace:
    return _read_text(source, glove_dimensions(source), None)


def read_glove_as_matrix(source: Source) -> TextMatrix:
    """A weighted matrix without a header looks just like GloVe."""
    space, is_turned = read_glove(source), bool(source.options.docs_in_rows)
    return make_named_matrix(space.tk.to_numpy(), space.terms.tolist(), [], is_turned, source.name)


def space_in_grid(grid: Grid, source: Source) -> LSASpace:
    options = replace(source.options, docs_in_rows=False)
    return space_of_rows(matrix_in(grid, options, expects_names=False), source.name)


def space_of_rows(vectors: TextMatrix, file: str) -> LSASpace:
    words = vectors.terms.tolist()
    if words == default_names("t", len(words)):
        raise LsaError(
            f"The vectors in {file!r} have no words. Start each row with its word, "
            "or in R give the words as row names."
        )
    return word_space(words, np.asarray(vectors))


def write_word2vec(space: LSASpace, path: Path) -> None:
    words = [re.sub(r"\s", "_", term) or "_" for term in space.terms]
    clashes = repeated_names(words)
    if clashes:
        raise LsaError(
            f"word2vec has _ for a space, so these terms would occur twice: {list_items(clashes)}. "
            "Write an .rds file instead."
        )
    with (
        atomic_path(path) as temporary,
        explain_encoding_errors(path),
        temporary.open("w", encoding="utf-8", newline="\n") as file,
    ):
        file.write(f"{len(words)} {space.k}\n")
        for word, row in zip(words, space.tk.to_numpy(), strict=True):
            file.write(f"{word} {' '.join(map(repr, (row * space.sk).tolist()))}\n")
    changed = [term for term, word in zip(space.terms, words, strict=True) if term != word]
    if changed:
        terms = Quoted(list_items(changed))
        warn("word2vec has no spaces within a word, so these got _ instead: ", terms, ".")


def _read_text(source: Source, k: int, count: int | None) -> LSASpace:
    """Only the words are decoded, so that the file is never in memory as a whole."""
    # In UTF-16, and with the line ends of old Macs, the lines cannot be found in the bytes.
    is_recoded = b"\0" in source.head or (b"\r" in source.head and b"\n" not in source.head)
    _require_vector_count(source, count or _estimate_count(source), k)
    with BytesIO(source.text.encode()) if is_recoded else _open_stream(source) as stream:
        blocks = _read_text_blocks(stream, k, source.name, has_size_line=count is not None)
        words, vectors = _collect_vectors(blocks, source, k, count)
    # The line break before them keeps a first word from passing for the mark of a format.
    joined = b"\n".join([b"", *words])
    text = joined.decode() if is_recoded else source.decoder.decode(joined, source.name)
    return _make_space(text.split("\n")[1:], vectors, source.name)


@contextmanager
def _open_stream(source: Source) -> Iterator[IO[bytes] | gzip.GzipFile]:
    path = source.path
    is_packed = path.name == source.name and path.suffix.lower() == ".gz" and path.is_file()
    with (
        explain_read_errors(source.name),
        gzip.open(path) if is_packed else source.open() as stream,
    ):
        yield stream


def _read_text_blocks(
    stream: IO[bytes] | gzip.GzipFile, k: int, file: str, has_size_line: bool
) -> Iterator[_Block]:
    longest, above = _MAX_WORD_BYTES + 40 * k, 0
    while block := stream.read(_BLOCK_BYTES) + stream.readline(longest):
        lines = (block if above else block.removeprefix(b"\xef\xbb\xbf")).split(b"\n")
        require_at_most(
            max(map(len, lines)) + 1, longest, "bytes in a line", file, "Check its line ends."
        )
        require_at_most(above + len(lines), _MAX_LINES, "lines", file, _READ_FEWER)
        require_at_most(stream.tell() / 2**30, MAX_UNPACKED_BYTES >> 30, "GB", file, _READ_FEWER)
        stripped = (line.replace(b"\t", b" ").strip(b" \r") for line in lines)
        numbered = [(number, line) for number, line in enumerate(stripped, above + 1) if line]
        above += len(lines) - 1
        if has_size_line and numbered:
            numbered, has_size_line = numbered[1:], False
        if numbered:
            yield _parse_plain_lines(numbered, k) or _parse_odd_lines(numbered, k, file)


def _parse_plain_lines(numbered: list[tuple[int, bytes]], k: int) -> _Block | None:
    """The usual block, which NumPy converts in one step."""
    words, _, cells = zip(*(line.partition(b" ") for _, line in numbered), strict=True)
    if all(cells):
        with suppress(ValueError):
            vectors = np.loadtxt(cells, comments=None, ndmin=2, encoding="ascii")
            if vectors.shape == (len(words), k) and np.isfinite(vectors).all():
                return list(words), vectors
    return None


def _parse_odd_lines(numbered: list[tuple[int, bytes]], k: int, file: str) -> _Block:
    """A block with a faulty line, or a word with spaces in it: GloVe's largest file has a few."""
    words, vectors = [], np.full((len(numbered), k), np.nan)
    for vector, (number, line) in zip(vectors, numbered, strict=True):
        word, *cells = line.rsplit(None, k)
        _, space, last = word.rpartition(b" ")
        has_extra_number = space and re.fullmatch(NUMBER.encode(), last)
        if len(cells) == k and not has_extra_number:
            with suppress(ValueError):
                vector[:] = list(map(float, cells))
        if not np.isfinite(vector).all():
            raise LsaError(
                f"Line {number:,} of {file!r}, for {word[:60].decode(errors='replace')!r}, is not "
                f"a word and {k:,} numbers with decimal points."
            )
        words.append(word)
    return words, vectors


def _read_binary_blocks(stream: IO[bytes] | gzip.GzipFile, k: int, file: str) -> Iterator[_Block]:
    """Each record is a word, a space and ``k`` floats of 4 bytes, and perhaps a line break."""
    rest, size = b"", 4 * k
    while len(rest) <= _MAX_WORD_BYTES + size + 1 and (block := stream.read(_BLOCK_BYTES)):
        block, words, cells, at = rest + block, [], [], 0
        while (record := _RECORD.match(block, at)) and record.end() + size <= len(block):
            at = record.end() + size
            words.append(record[1])
            cells.append(block[record.end() : at])
        rest, vectors = block[at:], np.frombuffer(b"".join(cells), "<f4").reshape(-1, k)
        is_finite = np.isfinite(vectors).all(axis=1)
        if not is_finite.all():
            word = words[is_finite.argmin()][:60].decode(errors="replace")
            raise LsaError(f"In {file!r}, the vector of {word!r} is not {k:,} finite numbers.")
        yield words, vectors.astype(np.float64)
    if rest.strip():
        raise LsaError(f"{file!r} is cut off, or its vectors are not {k:,} floats of 4 bytes each.")


def _collect_vectors(
    blocks: Iterator[_Block], source: Source, k: int, count: int | None
) -> tuple[list[bytes], np.ndarray]:
    """All the words and vectors, or as many as were asked for. ``count`` is what the file says."""
    enough, progress = source.options.rows, source.options.progress
    expected = max(min(count or _estimate_count(source), enough or MAX_WORDS), 1)
    words: list[bytes] = []
    # This grows in place, where joining the blocks at the end would take twice the memory.
    cells = bytearray()
    for more, vectors in blocks:
        wanted = len(more) if enough is None else enough - len(words)
        words += more[:wanted]
        _require_vector_count(source, len(words), k, held=len(words) - len(more[:wanted]))
        cells += vectors[:wanted].tobytes()
        progress("Reading", min(len(words) / expected, 1.0))
        if len(words) == enough or (count is not None and len(words) > count):
            break
    if count is not None and len(words) != count and (len(words) != enough or len(words) > count):
        found = "more" if len(words) > count else f"{len(words):,}"
        raise LsaError(
            f"{source.name!r} announces {count:,} words in its first line, and has {found}. "
            "Check that it is complete, or correct that line."
        )
    return words, np.frombuffer(cells).reshape(-1, k)


def _estimate_count(source: Source) -> int:
    """The number of lines, going by the first ones. For a packed file it is too low."""
    size = source.path.stat().st_size
    return size * source.head.count(b"\n") // max(len(source.head), 1)


def _require_vector_count(source: Source, count: int, k: int, held: int = 0) -> None:
    """Refuse ``count`` vectors, of which some are ``held`` already, if they are too many."""
    count = min(count, source.options.rows or count)
    if not 0 < k <= _MAX_DIMENSIONS:
        raise TooLargeError(
            f"{source.name!r} has {k:,} dimensions, outside the limits of 1 to {_MAX_DIMENSIONS:,}."
        )
    require_at_most(count, MAX_WORDS, "words", source.name, _READ_FEWER)
    # A word takes about the memory of 30 floats. What is held grows by an eighth at a time.
    require_floats((count - held * 7 // 8) * (k + 30), f"Reading {source.name!r}", _READ_FEWER)


def _make_space(words: list[str], vectors: np.ndarray, file: str) -> LSASpace:
    if not words:
        raise LsaError(f"{file!r} holds no words.")
    # Queries have composed accents. A word keeps its own only where the file has both spellings.
    known = set(words)
    composed = (unicodedata.normalize("NFC", word) for word in words)
    words = [old if new in known else new for old, new in zip(words, composed, strict=True)]
    return word_space(make_names_distinct(words, "term", Quoted(repr(file))), vectors)
