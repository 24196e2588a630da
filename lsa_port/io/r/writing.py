"""Writes matrices and spaces to ``.rds`` files, as R's ``lsa`` package has them."""

import gzip
import io
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, TooLargeError
from lsa_port.io.atomic import atomic_path
from lsa_port.matrix.cells import to_dense
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.files import MAX_FILE_BYTES, PathLike


def write_r_matrix(m: TextMatrix, path: PathLike) -> None:
    """Write a ``textmatrix``, which is dense, for R's ``readRDS``."""
    height, width = m.shape
    _require_small(
        height * width,
        f"An R textmatrix is dense, and one of {height:,} × {width:,}",
        "Write a Matrix Market file (.mtx), which R's Matrix::readMM reads.",
    )
    dimnames = _list([_strings(m.terms), _strings(m.docs)], names=_strings(["terms", "docs"]))
    _write(_matrix(to_dense(m.cells), dimnames, r_class="textmatrix"), path)


def write_r_space(space: LSASpace, path: PathLike) -> None:
    """Write an ``LSAspace`` for R's ``readRDS`` and ``fold_in``.

    A space of words alone becomes the plain matrix of its term coordinates. The attributes
    ``weighting`` and ``global_weights`` keep the weights, and ``folded`` names the last rows of
    ``dk`` that were folded in, if any.
    """
    _require_small(
        (len(space.terms) + len(space.docs)) * space.k,
        "This space",
        "Keep fewer dimensions, with space.truncate(k).",
    )
    if space.docs.empty:
        _write(_with_row_names(space.term_coordinates()), path)
        return
    parts = [_with_row_names(space.tk), _with_row_names(space.dk), _object("REAL", space.sk)]
    marks = {"folded": _strings(space.folded)} if len(space.folded) else {}
    if space.recipe.is_weighted:
        marks["weighting"] = _strings(space.recipe.describe().split(", "))
    weights = space.recipe.global_weights
    if weights is not None and weights.index.equals(space.terms):
        marks["global_weights"] = _object("REAL", weights.to_numpy())
    _write(_list(parts, names=_strings(["tk", "dk", "sk"]), r_class="LSAspace", **marks), path)


def _require_small(cells: int, what: str, instead: str) -> None:
    if cells * 8 > MAX_FILE_BYTES:
        raise TooLargeError(
            f"{what} is over the limit of {MAX_FILE_BYTES >> 30} GB for an R file. {instead}"
        )


def _write(value: Any, path: PathLike) -> None:
    from rdata.parser import RData, RExtraInfo
    from rdata.parser._parser import RVersions
    from rdata.unparser._xdr import UnparserXDR

    class Unparser(UnparserXDR):
        # rdata makes and checks an array for each integer, and every name takes two.
        def unparse_int(self, value: int | np.int32) -> None:
            self.file.write(int(value).to_bytes(4, "big", signed=True))

    # Version 3 of the format, which R reads from 3.5.0 on.
    content = RData(RVersions(3, 0x030500, 0x030500), RExtraInfo("UTF-8"), value)
    with (
        atomic_path(path) as temporary,
        temporary.open("wb") as file,
        gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as packed,
        io.BufferedWriter(packed) as buffered,
    ):
        Unparser(buffered).unparse_r_data(content)


def _object(code: str, value: Any = None, r_class: str | None = None, **attributes: Any) -> Any:
    from rdata.conversion.to_r import build_r_object
    from rdata.parser import RObjectType

    if r_class:
        attributes["class"] = _strings([r_class])
    return build_r_object(
        RObjectType[code],
        value=value,
        is_object=bool(r_class),
        attributes=_pairs(attributes) if attributes else None,
    )


def _pairs(values: dict[str, Any]) -> Any:
    from rdata.conversion.to_r import build_r_list

    symbols = (_object("SYM", name) for name in _strings(values).value)
    return build_r_list(list(zip(symbols, values.values(), strict=True)))


def _strings(texts: Iterable[str]) -> Any:
    from rdata.conversion.to_r import build_r_object
    from rdata.parser import CharFlags, RObjectType

    strings = []
    for text in texts:
        if re.search("[\0\ud800-\udfff]", text):
            raise LsaError(f"R cannot hold the name {text!r}, which is not valid text. Rename it.")
        flag = CharFlags.ASCII if text.isascii() else CharFlags.UTF8
        strings.append(build_r_object(RObjectType.CHAR, value=text.encode(), gp=flag))
    return _object("STR", strings)


def _list(entries: list[Any], **attributes: Any) -> Any:
    return _object("VEC", entries, **attributes)


def _matrix(cells: np.ndarray, dimnames: Any, r_class: str | None = None) -> Any:
    dim = _object("INT", np.array(cells.shape, np.int32))
    return _object("REAL", cells.ravel(order="F"), r_class, dim=dim, dimnames=dimnames)


def _with_row_names(table: pd.DataFrame) -> Any:
    return _matrix(table.to_numpy(), _list([_strings(table.index), _object("NILVALUE")]))
