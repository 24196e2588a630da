"""The registry of formats: how each is recognised, and which module reads and writes it.

It also says what a file holds: texts, a table of them, a matrix or a space.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Literal, TypeAlias

import pandas as pd

from lsa_port.core.errors import LsaError, collected_warnings
from lsa_port.io.documents import bibtex, folders, iramuteq, markup, office, references, transcripts
from lsa_port.io.matrices import matrix_market, word_vectors
from lsa_port.io.matrices.from_tables import holds_matrix
from lsa_port.io.r import files as r_files
from lsa_port.io.r.objects import is_r_data
from lsa_port.io.sources import Kind, Options, Source, inapplicable_error
from lsa_port.io.store.files import load_space
from lsa_port.io.tables import json_tables, typed_files, workbooks
from lsa_port.io.tables.delimited import ONE_COLUMN
from lsa_port.io.tables.grid import Grid, text_grid
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table import headings
from lsa_port.text.files import PathLike, existing_path

Output: TypeAlias = Kind | Literal["report"]

# The options that apply to a kind in every format, and those that apply to some kinds only.
_GENERAL_OPTIONS = {"texts": ("split",), "table": ("text", "label", "name", "split")}
_ONLY_FOR: dict[str, tuple[Kind, ...]] = {
    "sheet": ("table", "matrix", "space"),
    "header": ("table", "matrix"),
    "separator": ("table", "matrix"),
    "decimal": ("table", "matrix"),
    "docs_in_rows": ("matrix",),
    "include_hidden": ("table", "matrix"),
}
_OF_TEXT = ("encoding",)
_OF_GRIDS = ("header", "decimal", "docs_in_rows")
_OF_TEXT_GRIDS = ("encoding", "separator", *_OF_GRIDS)
_OF_MEMBERS = ("encoding", "sheet", "header", "separator", "decimal", "include_hidden")

_SAMPLE_ROWS = 20

_AS_CSV = "Export the table as CSV."
_AS_WORD = "Save it as .docx."
_NOUNS: dict[Kind, str] = {
    "texts": "texts",
    "table": "a table of texts",
    "matrix": "a matrix",
    "space": "a space",
    "saved": "a saved space",
}


@dataclass(frozen=True, eq=False, repr=False)
class Format:
    """A format of files, as `formats` lists it and `format_of` finds it.

    Parameters
    ----------
    name
        What people call it, such as "Excel workbook".
    suffixes
        Its usual endings, in lower case. A folder has none, nor has a format known by content only.
    options
        The reading options that it has of its own, among "sheet", "encoding", "header",
        "separator", "decimal", "docs_in_rows", "include_hidden" and "name" (of an object). See
        `options_for`.
    writes
        For each kind of thing that can be written in it, the endings that ask for that.
    recognises
        A quick test of the source's ``head`` or ``opening``. It settles between formats with the
        same ending, and finds the format under an ending that says little, such as ``.txt``.
    is_generic
        Whether its endings say little, so that the test of any other format goes first.
    advice
        For a format that cannot be read: what to do instead, as a sentence.
    read_files
        Gives the files within a folder or an archive, in order, each from ``source.member``.
    read_text
        Gives the one text of a document, with an empty line between its paragraphs.
    read_turns
        Gives that text as pairs of a speaker, who may be ``None``, and what they say.
    read_table
        Gives a row for each text. `with_columns` says which column is which, if that is known.
    read_grid
        Gives rows of cells, which may be a table of texts, a matrix or word vectors.
    read_matrix
        Gives terms × documents.
    read_space
        Gives a space. Without it, a matrix is read as terms × dimensions.
    kind_of
        Says what a file holds, where that is not always the first of `kinds`.
    is_saved
        Whether this is the format that `save` writes.
    """

    name: str
    suffixes: tuple[str, ...] = ()
    _: KW_ONLY
    options: tuple[str, ...] = ()
    writes: Mapping[Output, tuple[str, ...]] = field(default_factory=dict)
    recognises: Callable[[Source], bool] | None = None
    is_generic: bool = False
    advice: str | None = None
    read_files: Callable[[Source], Iterable[Source]] | None = None
    read_text: Callable[[Source], str] | None = None
    read_turns: Callable[[Source], list[tuple[str | None, str]]] | None = None
    read_table: Callable[[Source], pd.DataFrame] | None = None
    read_grid: Callable[[Source], Grid] | None = None
    read_matrix: Callable[[Source], TextMatrix] | None = None
    read_space: Callable[[Source], LSASpace] | None = None
    kind_of: Callable[[Source], Kind] | None = None
    is_saved: bool = False

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        """What it can be read as, in the words of `file_kind`. Empty if it cannot be read."""
        if self.is_saved:
            return ("saved",)
        readers: dict[Kind, object] = {
            "texts": self.read_files or self.read_text,
            "table": self.read_files or self.read_table or self.read_grid,
            "matrix": self.read_matrix or self.read_grid,
            "space": self.read_space or self.read_matrix or self.read_grid,
        }
        return tuple(kind for kind, reader in readers.items() if reader)

    def options_for(self, kind: Kind) -> tuple[str, ...]:
        """The arguments of `read` that apply when a file in this format is read as ``kind``.

        Parameters
        ----------
        kind
            One of `kinds`.

        Returns
        -------
        tuple of str
            Such as ``("text", "label", "name", "split", "sheet", "header")``.
        """
        options = list(_GENERAL_OPTIONS.get(kind, ()))
        for option in self.options:
            if kind in _ONLY_FOR.get(option, (kind,)):
                options.append(option)
        return tuple(dict.fromkeys(options))

    def __repr__(self) -> str:
        return f"<Format: {' '.join([self.name, *self.suffixes])}>"


def _read_pdf(source: Source) -> str:
    # PDFium is slow to load, so it waits for the first PDF.
    from lsa_port.io.documents.pdf import pdf_text

    return pdf_text(source)


_FOLDER = Format("Folder", options=_OF_MEMBERS, read_files=folders.files_in_folder)
PLAIN_TEXT = Format(
    "Plain text",
    (".txt",),
    options=_OF_TEXT_GRIDS,
    is_generic=True,
    read_text=lambda source: source.text,
    read_grid=text_grid,
)
_RDS = Format(
    "R object",
    (".rds",),
    options=("name", "docs_in_rows"),
    writes={"matrix": (".rds",), "space": (".rds",)},
    read_table=r_files.read_r_table,
    read_matrix=r_files.read_r_matrix,
    read_space=r_files.read_r_space,
    kind_of=r_files.r_kind,
)

# Formats that are found by their content are tested in this order.
_FORMATS = (
    # Tables.
    Format(
        "CSV",
        (".csv",),
        options=_OF_TEXT_GRIDS,
        writes={"table": (".csv",), "matrix": (".csv",)},
        is_generic=True,
        read_grid=text_grid,
    ),
    Format(
        "TSV",
        (".tsv", ".tab"),
        options=_OF_TEXT_GRIDS,
        writes={"table": (".tsv",), "matrix": (".tsv",)},
        is_generic=True,
        read_grid=text_grid,
    ),
    Format(
        "Excel workbook",
        workbooks.EXCEL_SUFFIXES,
        options=("sheet", "include_hidden", *_OF_GRIDS),
        writes={"table": (".xlsx",), "matrix": (".xlsx",)},
        recognises=workbooks.is_excel,
        read_grid=workbooks.sheet_grid,
    ),
    Format(
        "OpenDocument spreadsheet",
        (".ods",),
        options=("sheet", "include_hidden", *_OF_GRIDS),
        recognises=workbooks.is_open_spreadsheet,
        read_grid=workbooks.sheet_grid,
    ),
    Format(
        "JSON",
        (".json", ".jsonl", ".ndjson"),
        options=_OF_TEXT,
        recognises=json_tables.is_json,
        read_table=json_tables.read_json,
    ),
    Format(
        "SPSS",
        (".sav", ".zsav"),
        options=_OF_TEXT,
        recognises=typed_files.is_spss,
        read_table=typed_files.read_spss,
    ),
    Format(
        "Stata",
        (".dta",),
        options=_OF_TEXT,
        recognises=typed_files.is_stata,
        read_table=typed_files.read_stata,
    ),
    Format(
        "Parquet",
        (".parquet",),
        recognises=typed_files.is_parquet,
        read_table=typed_files.read_parquet,
    ),
    Format("Numbers spreadsheet", (".numbers",), advice="In Numbers, export it to Excel."),
    Format("SAS data", (".sas7bdat", ".xpt"), advice=_AS_CSV),
    Format("SPSS portable file or output", (".por", ".spv"), advice="Save the data as .sav."),
    Format(
        "Database",
        (".sqlite", ".sqlite3", ".db", ".mdb", ".accdb", ".dbf"),
        recognises=lambda source: source.head.startswith(b"SQLite format 3\0"),
        advice=_AS_CSV,
    ),
    Format("Feather or HDF5", (".feather", ".arrow", ".h5", ".hdf5"), advice=_AS_CSV),
    Format(
        "Python pickle",
        (".pkl", ".pickle"),
        advice="Load it in Python if you trust it, and pass the table to corpus_from_table().",
    ),
    # Documents, and the folders and archives that hold them.
    PLAIN_TEXT,
    _FOLDER,
    Format("Zip archive", (".zip",), options=_OF_MEMBERS, read_files=folders.files_in_zip),
    Format(
        "Word document",
        (".docx", ".docm", ".dotx"),
        writes={"report": (".docx",)},
        recognises=office.is_word,
        read_text=office.office_text,
    ),
    Format(
        "OpenDocument text",
        (".odt", ".ott"),
        recognises=office.is_open_document,
        read_text=office.office_text,
    ),
    Format(
        "PDF",
        (".pdf",),
        recognises=lambda source: source.head.lstrip().startswith(b"%PDF-"),
        read_text=_read_pdf,
    ),
    Format(
        "Web page",
        (".html", ".htm", ".xhtml"),
        writes={"report": (".html",)},
        options=_OF_TEXT,
        recognises=markup.is_web_page,
        read_text=markup.page_text,
    ),
    Format(
        "RIS",
        (".ris",),
        options=_OF_TEXT,
        recognises=references.is_ris,
        read_table=references.read_ris,
    ),
    Format(
        "BibTeX",
        (".bib", ".bibtex"),
        options=_OF_TEXT,
        recognises=bibtex.is_bibtex,
        read_table=bibtex.read_bibtex,
    ),
    Format(
        "PubMed",
        (".nbib",),
        options=_OF_TEXT,
        recognises=references.is_pubmed,
        read_table=references.read_pubmed,
    ),
    Format(
        "Web of Science",
        (".ciw",),
        options=_OF_TEXT,
        recognises=references.is_web_of_science,
        read_table=references.read_web_of_science,
    ),
    Format(
        "Transcript",
        (".vtt", ".srt"),
        options=_OF_TEXT,
        recognises=transcripts.is_transcript,
        read_text=transcripts.transcript_text,
        read_turns=transcripts.transcript_turns,
        read_table=transcripts.transcript_table,
        kind_of=transcripts.transcript_kind,
    ),
    Format(
        "IRaMuTeQ corpus",
        options=_OF_TEXT,
        recognises=iramuteq.is_iramuteq,
        read_table=iramuteq.read_iramuteq,
    ),
    Format("Word 97-2003", (".doc", ".dot"), recognises=office.is_old_word, advice=_AS_WORD),
    Format(
        "Rich Text",
        (".rtf",),
        recognises=lambda source: source.head.startswith(b"{\\rtf"),
        advice=_AS_WORD,
    ),
    Format("Pages or WordPerfect document", (".pages", ".wpd"), advice=_AS_WORD),
    Format("Slides", (".pptx", ".ppt", ".odp"), advice="Export them as PDF."),
    Format("E-book", (".epub", ".mobi"), advice="Convert it to .docx or plain text."),
    Format("Web archive", (".mht", ".mhtml", ".webarchive"), advice="Save the page as HTML."),
    Format(
        "Picture",
        (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".heic"),
        advice="If it shows text, run text recognition (OCR) on it first.",
    ),
    Format(
        "Recording",
        (".mp3", ".m4a", ".wav", ".ogg", ".flac", ".mp4", ".mov"),
        advice="Have it transcribed first, as .vtt, .srt or plain text.",
    ),
    Format(
        "Archive other than zip",
        (".7z", ".rar", ".tar", ".tgz"),
        advice="Unpack it, and open the folder.",
    ),
    # Matrices and word vectors, beside the tables that can hold them too.
    Format(
        "Matrix Market",
        (".mtx", ".mm"),
        options=("encoding", "docs_in_rows"),
        writes={"matrix": (".mtx",)},
        recognises=matrix_market.is_matrix_market,
        read_matrix=matrix_market.read_matrix_market,
    ),
    Format(
        "word2vec text",
        (".vec",),
        options=_OF_TEXT,
        writes={"space": (".vec", ".txt")},
        recognises=lambda source: bool(word_vectors.word2vec_shape(source)),
        read_space=word_vectors.read_word2vec,
    ),
    Format(
        "word2vec binary",
        (".bin",),
        options=_OF_TEXT,
        recognises=word_vectors.is_binary_word2vec,
        read_space=word_vectors.read_binary_word2vec,
    ),
    Format(
        "GloVe text",
        options=("encoding", "docs_in_rows"),
        recognises=lambda source: bool(word_vectors.glove_dimensions(source)),
        read_matrix=word_vectors.read_glove_as_matrix,
        read_space=word_vectors.read_glove,
        kind_of=lambda source: "space",
    ),
    Format(
        "fastText model",
        recognises=word_vectors.is_fasttext_model,
        advice="Use the .vec file that fastText writes beside it.",
    ),
    Format(
        "gensim model",
        recognises=word_vectors.is_gensim_model,
        advice="In gensim, write its vectors with save_word2vec_format().",
    ),
    # R's formats, and our own.
    _RDS,
    replace(
        _RDS,
        name="R workspace",
        suffixes=(".rda", ".rdata"),
        writes={},
        # R's own name for a workspace is ".RData", which is all stem and no ending.
        recognises=lambda source: is_r_data(source.head),
    ),
    Format(
        "lsa-port file",
        (".lsa",),
        writes={"saved": (".lsa",)},
        read_space=lambda source: load_space(source.path, source.options.progress),
        is_saved=True,
    ),
)


def formats() -> tuple[Format, ...]:
    """All the formats that are known, with those that are known only to be refused.

    Returns
    -------
    tuple of Format
        Those that cannot be read have no ``kinds``.

    Examples
    --------
    >>> endings = {end for each in lp.formats() if each.kinds for end in each.suffixes}
    >>> {".csv", ".xlsx", ".rds"} <= endings
    True
    """
    return _FORMATS


def format_of(path: PathLike) -> Format:
    """The format of a file or folder, by its ending and its first bytes.

    Parameters
    ----------
    path
        A file or folder that exists. A pipe is used up by this; `read` looks and reads in one go.

    Returns
    -------
    Format
        Plain text, if it is nothing else.

    Examples
    --------
    >>> lp.write_matrix(lp.example("ship"), "ship.mtx")
    >>> lp.format_of("ship.mtx").kinds
    ('matrix', 'space')
    """
    return Source(existing_path(path), Options()).parse_once(find_format)


def output_suffixes(kind: Output) -> tuple[str, ...]:
    """The endings under which a kind of thing can be written.

    Parameters
    ----------
    kind
        "table", "matrix", "space", "report", or "saved" for what `save` writes.

    Returns
    -------
    tuple of str
        In lower case, with their dots.

    Examples
    --------
    >>> lp.output_suffixes("table")
    ('.csv', '.tsv', '.xlsx')
    """
    return tuple(suffix for each in _FORMATS for suffix in each.writes.get(kind, ()))


def find_format(source: Source) -> Format:
    """The ending decides. The content does between formats that share it, or if it says little."""
    if source.is_folder:
        return _FOLDER
    tested, otherwise = _candidates(source.suffix)
    for each in tested:
        if each.recognises and each.recognises(source):
            return each
    return otherwise


def readable_format(source: Source) -> Format:
    """The format of ``source``, or the error that names it and says what to do."""
    found = source.parse_once(find_format)
    if not found.kinds:
        raise LsaError(
            f"{source.name!r} is in a format that cannot be read: {found.name}. {found.advice}"
        )
    return found


def format_for(source: Source, kind: Kind) -> Format:
    """The format of ``source``, which must be able to hold ``kind`` and take the given options."""
    found = readable_format(source)
    if kind not in found.kinds and not (kind == "space" and found.is_saved):
        raise LsaError(
            f"{source.name!r} holds {_NOUNS[found.kinds[0]]} ({found.name}), not {_NOUNS[kind]}. "
            "Open it with read()."
        )
    for option in source.options.given():
        # An encoding is harmless where there is none, and a script may give it for every file.
        if option not in found.options_for(kind) and option != "encoding":
            raise inapplicable_error(option, source, f"read as {_NOUNS[kind]} ({found.name})")
    return found


def grid_of(source: Source) -> Grid:
    """The rows of cells in a source, which are parsed once however often they are asked for."""
    found = readable_format(source)
    if not found.read_grid:
        raise LsaError(f"{source.name!r} has no rows and columns ({found.name}).")
    return source.parse_once(found.read_grid)


@lru_cache(256)
def _candidates(suffix: str) -> tuple[list[Format], Format]:
    """The formats to test a file with this ending for, and the one that it is if all tests fail."""
    named = [each for each in _FORMATS if suffix in each.suffixes]
    untested = [each for each in named if not each.recognises]
    is_settled = any(not each.is_generic for each in untested)
    possible = named if is_settled else [*named, *_FORMATS]
    return [each for each in possible if each.recognises], (*untested, *named, PLAIN_TEXT)[0]


def kind_of(source: Source) -> Kind:
    """What ``source`` holds. An option that only one kind has settles it."""
    found, options = readable_format(source), source.options
    asked: dict[Kind, object] = {
        "texts": options.asks_for_documents,
        "table": options.texts,
        "matrix": options.docs_in_rows and not found.read_grid,
    }
    for kind in found.kinds:
        if asked.get(kind):
            return kind
    # The reader that follows gives the same warnings again, so these are dropped.
    with collected_warnings():
        if found.kind_of:
            return found.kind_of(source)
        if not found.read_grid:
            return found.kinds[0]
        may_be_matrix = not options.label and (not found.read_text or _has_several_lines(source))
        if may_be_matrix and holds_matrix(grid_of(source), options):
            return "matrix"
        return corpus_kind_of(source)


def corpus_kind_of(source: Source) -> Kind:
    """Whether a file that is to give a corpus is read as "texts" or as a "table"."""
    found, options = readable_format(source), source.options
    if "texts" not in found.kinds:
        return "table"
    if options.asks_for_documents or "table" not in found.kinds:
        return "texts"
    if options.texts:
        return "table"
    if found.kind_of:
        return "table" if options.label else found.kind_of(source)
    if options.separator is not None or options.header is not None:
        return "table"
    return "table" if found.read_grid and is_table_of_texts(grid_of(source)) else "texts"


def is_table_of_texts(grid: Grid) -> bool:
    """Whether a file that could be prose, such as a ``.txt``, is a table of texts."""
    if grid.separator == ONE_COLUMN:
        return False
    try:
        rows = [row.cells for row in islice(grid.rows(), _SAMPLE_ROWS)]
    except LsaError:
        return False
    if len(rows) < 2 or len(rows[0]) < 2:
        return False
    first, *others = rows
    if any(headings.is_one_of(cell, headings.OF_TEXTS) for cell in first):
        return True
    if len({len(cells) for cells in others}) > 1 or not all(first[1:]):
        return False
    if grid.quotes_text or (grid.separator == "\t" and first[0]):
        return True
    is_headed = len(others) > 1 and len(first) == len(others[0]) and all(map(_is_heading, first))
    return is_headed and grid.separator != " "


def _has_several_lines(source: Source) -> bool:
    return "\n" in "".join(islice(filter(str.strip, source.text_blocks()), 2)).strip()


def _is_heading(cell: str) -> bool:
    return cell == cell.lstrip() and (0 < len(cell.split()) <= 3 or headings.is_question(cell))
