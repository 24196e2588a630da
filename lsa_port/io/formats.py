"""The one table of formats, joined from those of the subfolders."""

from dataclasses import replace
from functools import lru_cache

import pandas as pd

from lsa_port.core.errors import LsaError
from lsa_port.io.archives import is_r_data
from lsa_port.io.documents import iramuteq, markup, office, references, transcripts
from lsa_port.io.documents.folders import files_in_folder, files_in_zip
from lsa_port.io.file_format import Format, Kind, Output
from lsa_port.io.matrices import word_vectors
from lsa_port.io.matrices.matrix_market import is_matrix_market, read_matrix_market
from lsa_port.io.matrices.orientation import named_matrix
from lsa_port.io.r.files import r_kind, read_r_matrix, read_r_space, read_r_table
from lsa_port.io.sources import Options, Source, inapplicable
from lsa_port.io.store.files import load_space
from lsa_port.io.tables import json_tables, typed_files, workbooks
from lsa_port.io.tables.grid import Grid, text_grid
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.text.files import PathLike, existing_path

# GATHERED from io.tables.formats: The formats of tables.


_OF_GRIDS = ("header", "decimal", "docs_in_rows")
_AS_CSV = "Export the table as CSV."
TEXT_GRID_OPTIONS = ("encoding", "separator", *_OF_GRIDS)

TABLE_FORMATS = (
    Format(
        "CSV",
        (".csv",),
        options=TEXT_GRID_OPTIONS,
        writes={"table": (".csv",), "matrix": (".csv",)},
        is_generic=True,
        read_grid=text_grid,
    ),
    Format(
        "TSV",
        (".tsv", ".tab"),
        options=TEXT_GRID_OPTIONS,
        writes={"table": (".tsv",), "matrix": (".tsv",)},
        is_generic=True,
        read_grid=text_grid,
    ),
    Format(
        "Excel workbook",
        workbooks.EXCEL_SUFFIXES,
        options=("sheet", *_OF_GRIDS),
        writes={"table": (".xlsx",), "matrix": (".xlsx",)},
        recognises=workbooks.is_excel,
        read_grid=workbooks.sheet_grid,
    ),
    Format(
        "OpenDocument spreadsheet",
        (".ods",),
        options=("sheet", *_OF_GRIDS),
        recognises=workbooks.is_open_spreadsheet,
        read_grid=workbooks.sheet_grid,
    ),
    Format(
        "JSON",
        (".json", ".jsonl", ".ndjson"),
        options=("encoding",),
        recognises=json_tables.is_json,
        read_table=json_tables.read_json,
    ),
    Format(
        "SPSS",
        (".sav", ".zsav"),
        options=("encoding",),
        recognises=typed_files.is_spss,
        read_table=typed_files.read_spss,
    ),
    Format(
        "Stata",
        (".dta",),
        options=("encoding",),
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
)


# GATHERED from io.documents.formats: The formats of documents, and of the folders and archives
# that hold them.


_OF_MEMBERS = ("encoding", "sheet", "header", "separator")
_OF_TEXT = ("encoding",)
_AS_WORD = "Save it as .docx."


def _pdf_text(source: Source) -> str:
    from lsa_port.io.documents.pdf import pdf_text

    return pdf_text(source)


def _read_bibtex(source: Source) -> pd.DataFrame:
    from lsa_port.io.documents.bibtex import read_bibtex

    return read_bibtex(source)


FOLDER = Format("Folder", options=_OF_MEMBERS, read_files=files_in_folder)
PLAIN_TEXT = Format(
    "Plain text",
    (".txt",),
    options=TEXT_GRID_OPTIONS,
    is_generic=True,
    read_text=lambda source: source.text,
    read_grid=text_grid,
)
DOCUMENT_FORMATS = (
    PLAIN_TEXT,
    FOLDER,
    Format("Zip archive", (".zip",), options=_OF_MEMBERS, read_files=files_in_zip),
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
        read_text=_pdf_text,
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
        recognises=references.is_bibtex,
        read_table=_read_bibtex,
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
)


# GATHERED from io.matrices.formats: The formats of matrices and word vectors, beside the tables
# that can hold them too.


_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


def _glove_as_matrix(source: Source) -> TextMatrix:
    """A weighted matrix without a header looks just like GloVe."""
    space, is_turned = word_vectors.read_glove(source), bool(source.options.docs_in_rows)
    return named_matrix(space.tk.to_numpy(), space.terms.tolist(), [], is_turned, source.name)


MATRIX_FORMATS = (
    Format(
        "Matrix Market",
        (".mtx", ".mm"),
        options=("encoding", "docs_in_rows"),
        writes={"matrix": (".mtx",)},
        recognises=is_matrix_market,
        read_matrix=read_matrix_market,
    ),
    Format(
        "word2vec text",
        (".vec",),
        options=("encoding",),
        writes={"space": (".vec", ".txt")},
        recognises=lambda source: bool(word_vectors.word2vec_shape(source)),
        read_space=word_vectors.read_word2vec,
    ),
    Format(
        "word2vec binary",
        (".bin",),
        options=("encoding",),
        recognises=word_vectors.is_binary_word2vec,
        read_space=word_vectors.read_binary_word2vec,
    ),
    Format(
        "GloVe text",
        options=("encoding", "docs_in_rows"),
        recognises=lambda source: bool(word_vectors.glove_dimensions(source)),
        read_matrix=_glove_as_matrix,
        read_space=word_vectors.read_glove,
        kind_of=lambda source: "space",
    ),
    Format(
        "fastText model",
        recognises=lambda source: source.head.startswith(_FASTTEXT_MAGIC),
        advice="Use the .vec file that fastText writes beside it.",
    ),
    Format(
        "gensim model",
        recognises=lambda source: source.head[:1] == b"\x80" and b"gensim." in source.head[:64],
        advice="In gensim, write its vectors with save_word2vec_format().",
    ),
)


# GATHERED from io.r.formats: The formats of R.


_RDS = Format(
    "R object",
    (".rds",),
    options=("name", "docs_in_rows"),
    writes={"matrix": (".rds",), "space": (".rds",)},
    read_table=read_r_table,
    read_matrix=read_r_matrix,
    read_space=read_r_space,
    kind_of=r_kind,
)
_WORKSPACE = replace(
    _RDS,
    name="R workspace",
    suffixes=(".rda", ".rdata"),
    writes={},
    # R's own name for a workspace is ".RData", which is all stem and no ending.
    recognises=lambda source: is_r_data(source.head),
)
R_FORMATS = (_RDS, _WORKSPACE)


# GATHERED from io.store.formats: The project's own format.


SAVED_FORMATS = (
    Format(
        "lsa-port file",
        (".lsa",),
        writes={"saved": (".lsa",)},
        read_space=lambda it: load_space(it.path, it.options.progress),
        is_saved=True,
    ),
)

_FORMATS = (*TABLE_FORMATS, *DOCUMENT_FORMATS, *MATRIX_FORMATS, *R_FORMATS, *SAVED_FORMATS)
_NOUNS: dict[Kind, str] = {
    "texts": "texts",
    "table": "a table of texts",
    "matrix": "a matrix",
    "space": "a space",
    "saved": "a saved space",
}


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
    return Source(existing_path(path), Options()).once(find_format)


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
        return FOLDER
    tested, otherwise = _candidates(source.suffix)
    for each in tested:
        if each.recognises and each.recognises(source):
            return each
    return otherwise


@lru_cache(256)
def _candidates(suffix: str) -> tuple[list[Format], Format]:
    """The formats to test a file with this ending for, and the one that it is if all tests fail."""
    named = [each for each in _FORMATS if suffix in each.suffixes]
    untested = [each for each in named if not each.recognises]
    is_settled = any(not each.is_generic for each in untested)
    tested = [each for each in (named if is_settled else (*named, *_FORMATS)) if each.recognises]
    return tested, (*untested, *named, PLAIN_TEXT)[0]


def readable_format(source: Source) -> Format:
    """The format of ``source``, or the error that names it and says what to do."""
    found = source.once(find_format)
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
            raise inapplicable(option, source, f"read as {_NOUNS[kind]} ({found.name})")
    return found


def grid_of(source: Source) -> Grid:
    """The rows of cells in a source, which are parsed once however often they are asked for."""
    found = readable_format(source)
    if not found.read_grid:
        raise LsaError(f"{source.name!r} has no rows and columns ({found.name}).")
    return source.once(found.read_grid)
