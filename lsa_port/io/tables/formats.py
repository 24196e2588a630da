"""The formats of tables."""

from lsa_port.io.file_format import Format
from lsa_port.io.tables.grid import sheet_grid, text_grid
from lsa_port.io.tables.reading import read_json

_OF_GRIDS = ("header", "decimal", "docs_in_rows")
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
        (".xlsx", ".xlsm", ".xlsb", ".xls"),
        options=("sheet", *_OF_GRIDS),
        writes={"table": (".xlsx",), "matrix": (".xlsx",)},
        read_grid=sheet_grid,
    ),
    Format(
        "OpenDocument spreadsheet", (".ods",), options=("sheet", *_OF_GRIDS), read_grid=sheet_grid
    ),
    Format("JSON", (".json", ".jsonl", ".ndjson"), options=("encoding",), read_table=read_json),
)
