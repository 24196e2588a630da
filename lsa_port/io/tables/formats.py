"""The formats of tables."""

from lsa_port.io.file_format import Format
from lsa_port.io.tables import json_tables, typed_files
from lsa_port.io.tables.grid import text_grid
from lsa_port.io.tables.workbooks import sheets

_OF_GRIDS = ("header", "decimal", "docs_in_rows")
_AS_CSV = "Export the table as CSV."
TEXT_GRID_OPTIONS = ("encoding", "separator", *_OF_GRIDS)

FORMATS = (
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
        sheets.EXCEL_SUFFIXES,
        options=("sheet", *_OF_GRIDS),
        writes={"table": (".xlsx",), "matrix": (".xlsx",)},
        recognises=sheets.is_excel,
        read_grid=sheets.sheet_grid,
    ),
    Format(
        "OpenDocument spreadsheet",
        (".ods",),
        options=("sheet", *_OF_GRIDS),
        recognises=sheets.is_open_spreadsheet,
        read_grid=sheets.sheet_grid,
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
