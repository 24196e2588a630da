"""The formats of R."""

from dataclasses import replace

from lsa_port.io.file_format import Format
from lsa_port.io.r.compression import is_r_data
from lsa_port.io.r.files import r_kind, read_r_matrix, read_r_space, read_r_table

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
FORMATS = (_RDS, _WORKSPACE)
