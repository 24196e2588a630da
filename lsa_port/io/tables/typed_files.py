"""Reads the files of SPSS and Stata, and Parquet, whose columns have types of their own."""

import datetime
from collections.abc import Iterator
from typing import Any

import pandas as pd

from lsa_port.core.errors import LsaError
from lsa_port.io.archives import damage_error, password_error
from lsa_port.io.limits import MAX_CELLS, require_table_size
from lsa_port.io.sources import Source
from lsa_port.table.cells import as_text, is_missing, whole_if_possible
from lsa_port.table.details import Details, build_table
from lsa_port.table.headings import ROW_NAME
from lsa_port.table.storage import ColumnBuilder, in_batches
from lsa_port.text.corpus import make_unique
from lsa_port.text.files import require_expansion

# A cell is a Python object for a while.
_FLOATS_PER_CELL = 6
_BATCH_ROWS = 64
_BUFFER_BYTES = 2**20
_PANDAS_INDEX = "__index_level_0__"


def is_spss(source: Source) -> bool:
    return source.head.startswith((b"$FL2@", b"$FL3@")) or source.head[8:20] == b"ENCRYPTEDSAV"


def is_stata(source: Source) -> bool:
    return source.head.startswith(b"<stata_dta>")


def is_parquet(source: Source) -> bool:
    return source.head.startswith((b"PAR1\x15", b"PARE"))


def read_spss(source: Source) -> pd.DataFrame:
    if source.head[8:17] == b"ENCRYPTED":
        raise password_error(source.name)
    return _read_with_readstat(source, "read_sav")


def read_stata(source: Source) -> pd.DataFrame:
    return _read_with_readstat(source, "read_dta")


def _read_with_readstat(source: Source, reader: str) -> pd.DataFrame:
    import pyreadstat

    def read(**options: Any) -> Any:
        with source.open() as file:
            return getattr(pyreadstat, reader)(
                file,
                encoding=source.options.encoding,
                output_format="dict",
                user_missing=True,
                **options,
            )

    try:
        _, about = read(metadataonly=True)
        require_table_size(
            about.number_rows or 0, about.number_columns, _FLOATS_PER_CELL, source.name
        )
        # Some files do not say how many rows they have.
        most = None if about.number_rows else MAX_CELLS // max(1, about.number_columns) + 1
        stored, about = read(row_limit=source.options.rows or most or 0)
    except LsaError:
        raise
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        ValueError,
        OverflowError,
    ) as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error):
            problem = f"The texts in {source.name!r} are not in the expected encoding. Name theirs."
            raise LsaError(problem, setting="encoding") from error
        raise damage_error(source.name, str(error).rstrip(".")) from error
    require_table_size(about.number_rows or 0, about.number_columns, _FLOATS_PER_CELL, source.name)
    columns, details = {}, {}
    for name, values in stored.items():
        columns[name], details[name] = _apply_value_labels(name, list(values), about)
    return build_table(columns, details)


def _apply_value_labels(name: str, values: list[Any], about: Any) -> tuple[list[Any], Details]:
    """A variable with its value labels in place of its codes."""
    labels, ranges = about.variable_value_labels.get(name, {}), about.missing_ranges.get(name, [])
    cells = {
        value: labels.get(value) or whole_if_possible(value)
        for value in set(values)
        if not is_missing(value) and value != ""
    }
    missing = [
        value
        for value in cells
        if value in about.missing_user_values.get(name, ())
        or (not isinstance(value, datetime.date | datetime.time) and _is_within(value, ranges))
    ]
    details: Details = {}
    question = about.column_names_to_labels.get(name)
    if question:
        details["question"] = question
    if missing:
        details["missing"] = sorted(as_text(cells[value]) for value in missing)
    return list(map(cells.get, values)), details


def _is_within(value: Any, ranges: list[dict[str, Any]]) -> bool:
    return any(each["lo"] <= value <= each["hi"] for each in ranges)


def read_parquet(source: Source) -> pd.DataFrame:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise LsaError(
            f"{source.name!r} is a Parquet file, which needs pyarrow. Install it with "
            "pip install pyarrow, or save the table as CSV."
        ) from None
    if source.head.startswith(b"PARE"):
        raise password_error(source.name)
    try:
        # Without a buffer, a whole group of rows is read at once, and that may be the whole file.
        with (
            source.open() as stream,
            parquet.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False) as file,
        ):
            return _read_parquet_table(file, source)
    except LsaError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise damage_error(source.name, str(error).split(".")[0].strip()) from error


def _read_parquet_table(file: Any, source: Source) -> pd.DataFrame:
    about, options = file.metadata, source.options
    require_table_size(about.num_rows, about.num_columns, _FLOATS_PER_CELL, source.name)
    groups = map(about.row_group, range(about.num_row_groups))
    require_expansion(sum(group.total_byte_size for group in groups), source.size, source.name)
    names = [ROW_NAME if name == _PANDAS_INDEX else name for name in file.schema_arrow.names]
    columns = {name: ColumnBuilder(source.store) for name in make_unique(names)}

    def read_batches() -> Iterator[Any]:
        rows = size = 0
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            # A text that is stored once can stand in every row, so the stated size is not all.
            size += batch.nbytes
            require_expansion(size, source.size, source.name)
            yield batch
            rows += len(batch)
            options.progress("Reading", rows / about.num_rows)
            if options.rows and rows >= options.rows:
                break

    for batches in in_batches(read_batches(), lambda batch: batch.nbytes):
        for at, column in enumerate(columns.values()):
            column.extend(
                [
                    each.decode(errors="replace") if isinstance(each, bytes) else each
                    for batch in batches
                    for each in batch.column(at).to_pylist()
                ]
            )
    return build_table({name: column.cells() for name, column in columns.items()}, {})
