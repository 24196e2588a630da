"""Matrices and spaces from R's ``.rds``, ``.rda`` and ``.RData`` files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lsa_port.errors import LsaError, UnknownNameError, listed
from lsa_port.io.archives import damaged
from lsa_port.io.matrices.word_vectors import word_space
from lsa_port.io.r.matrices import description, is_matrix, is_space, to_matrix, to_space
from lsa_port.io.r.objects import RValue, r_objects
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.files import PathLike, read_bytes

_MOST_LISTED = 30


def read_r_matrix(
    path: PathLike, name: str | None = None, docs_in_rows: bool = False
) -> TextMatrix:
    """A matrix from an R file, as terms × documents. ``name`` picks one of several.

    It may be a matrix, table, ``textmatrix``, numeric data.frame, sparse matrix of the Matrix
    package, or tm's term-document or document-term matrix. The last needs no ``docs_in_rows``.
    """
    with interpreting(path):
        return to_matrix(_chosen(path, name, "matrix", is_matrix), docs_in_rows)


def read_r_space(path: PathLike, name: str | None = None) -> LSASpace:
    """An ``LSAspace`` from an R file or, failing that, a terms × dimensions matrix of word vectors.

    R keeps no record of the weighting, so queries to this space are not weighted.
    """
    with interpreting(path):
        value = _chosen(path, name, "space", is_space, is_matrix)
        return to_space(value) if is_space(value) else word_space(to_matrix(value), path)


def read_r(path: PathLike, name: str | None = None) -> TextMatrix | LSASpace:
    """The ``LSAspace`` or the matrix in an R file, whichever it holds."""
    with interpreting(path):
        value = _chosen(path, name, "matrix or space", lambda it: is_space(it) or is_matrix(it))
        return to_space(value) if is_space(value) else to_matrix(value)


@contextmanager
def interpreting(path: PathLike) -> Iterator[None]:
    """Reports as damage an R object that lacks the parts which its class promises."""
    try:
        yield
    except LsaError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise damaged(path, "the parts of an object do not fit together") from error


def _chosen(
    path: PathLike, name: str | None, wanted: str, *tests: Callable[[RValue], bool]
) -> RValue:
    """The one object that passes the earliest of the ``tests`` that any passes."""
    shown = repr(str(path))
    objects: dict[Any, RValue] = r_objects(read_bytes(Path(path).expanduser()), path)
    if None in objects and not any(test(objects[None]) for test in tests):
        # saveRDS(list(train = m1, test = m2)) is the way to keep several things in an .rds.
        is_plain_list = "class" not in objects[None].attributes
        objects = (is_plain_list and objects[None].members()) or objects
    if name is not None and None not in objects:
        if name not in objects:
            raise UnknownNameError(
                f"{shown} has no object {name!r}. It has {listed(objects, _MOST_LISTED) or 'none'}."
            )
        objects = {name: objects[name]}
    for test in tests:
        names = [key for key, value in objects.items() if test(value)]
        if len(names) > 1:
            raise LsaError(
                f"{shown} holds more than one {wanted}: {listed(names, _MOST_LISTED)}. "
                "Give the name of the one to read."
            )
        if names:
            return objects[names[0]]
    if len(objects) != 1:
        found = f"Its objects are {listed(objects, _MOST_LISTED)}" if objects else "It is empty"
        raise LsaError(f"{shown} holds no {wanted}. {found}.")
    [(key, value)] = objects.items()
    raise LsaError(
        f"{'The object' if key is None else repr(key)} in {shown} is no {wanted}: "
        f"it is {description(value)}."
    )
