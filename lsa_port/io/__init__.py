"""Files in and out, and the bundled examples."""

from lsa_port.io.corpora import read_corpus
from lsa_port.io.examples import example
from lsa_port.io.kinds import file_kind, read
from lsa_port.io.matrices.files import parse_matrix, read_matrix, write_matrix
from lsa_port.io.matrices.spaces import read_space, write_space
from lsa_port.io.r.data_sets import data
from lsa_port.io.store.files import Work, load, load_work, save
from lsa_port.io.tables.added_columns import add_columns
from lsa_port.io.tables.columns import Columns as Columns
from lsa_port.io.tables.columns import guess_columns as guess_columns
from lsa_port.io.tables.reading import read_table
from lsa_port.io.tables.workbooks import sheet_names
from lsa_port.io.tables.writing import table_text, write_table
from lsa_port.io.word_lists import read_words

__all__ = [
    "Work",
    "add_columns",
    "data",
    "example",
    "file_kind",
    "load",
    "load_work",
    "parse_matrix",
    "read",
    "read_corpus",
    "read_matrix",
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
