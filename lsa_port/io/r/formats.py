"""The formats of R."""

from dataclasses import replace

from lsa_port.io.file_format import Format, Kind
from lsa_port.io.r.files import read_r, read_r_matrix, read_r_space
from lsa_port.io.sources import Source
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace


def _kind(source: Source) -> Kind:
    is_space = isinstance(read_r(source.path, source.options.name or None), LSASpace)
    return "space" if is_space else "matrix"


def _matrix(source: Source) -> TextMatrix:
    return read_r_matrix(source.path, source.options.name or None, source.options.docs_in_rows)


def _space(source: Source) -> LSASpace:
    return read_r_space(source.path, source.options.name or None)


_RDS = Format(
    "R object",
    (".rds",),
    options=("name", "docs_in_rows"),
    writes={"matrix": (".rds",), "space": (".rds",)},
    read_matrix=_matrix,
    read_space=_space,
    kind_of=_kind,
)
FORMATS = (_RDS, replace(_RDS, name="R workspace", suffixes=(".rda", ".rdata"), writes={}))
