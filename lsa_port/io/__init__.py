"""Files in and out, and the bundled examples."""

from lsa_port.io.atomic import atomic_path
from lsa_port.io.corpora import corpus_from_table, read_corpus
from lsa_port.io.examples import data, example
from lsa_port.io.formats import Format, format_of, formats, output_suffixes
from lsa_port.io.matrices.files import (
    parse_matrix,
    read_matrix,
    read_space,
    write_matrix,
    write_space,
)
from lsa_port.io.queries import read_queries
from lsa_port.io.reading import file_kind, read, read_table, read_words, sheet_names
from lsa_port.io.store.files import Work, load, load_work, save
from lsa_port.io.tables.columns import Columns, column_labels, guess_columns
from lsa_port.io.tables.joining import add_columns
from lsa_port.io.tables.writing import table_text, write_table

__all__ = [
    "Columns",
    "Format",
    "Work",
    "add_columns",
    "atomic_path",
    "column_labels",
    "corpus_from_table",
    "data",
    "example",
    "file_kind",
    "format_of",
    "formats",
    "guess_columns",
    "load",
    "load_work",
    "output_suffixes",
    "parse_matrix",
    "read",
    "read_corpus",
    "read_matrix",
    "read_queries",
    "read_space",
    "read_table",
    "read_words",
    "save",
    "sheet_names",
    "table_text",
    "write_matrix",
    "write_space",
    "write_table",
]
