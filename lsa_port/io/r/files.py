"""Chooses among the objects in an ``.rds``, ``.rda`` or ``.RData`` file, and reads the one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import pandas as pd

from lsa_port.errors import LsaError, Setting, UnknownNameError, listed, warn
from lsa_port.io.archives import damaged
from lsa_port.io.file_format import Kind
from lsa_port.io.matrices.word_vectors import space_of_rows
from lsa_port.io.r.columns import is_frame
from lsa_port.io.r.frames import (
    frame_description,
    frame_matrix,
    holds_texts,
    is_frame_matrix,
    may_be_matrix,
)
from lsa_port.io.r.matrices import description, is_matrix, is_space, to_matrix, to_space
from lsa_port.io.r.objects import RValue, r_objects
from lsa_port.io.r.texts import headings_of, is_corpus, is_text_vector, to_table
from lsa_port.io.sources import Source
from lsa_port.io.tables.headings import folded
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.files import PathLike

Objects = dict[str | None, RValue]

_MOST_LISTED = 30


def r_kind(source: Source) -> Kind:
    """A matrix or a space, if the file has one; otherwise its texts."""
    return "table" if source.options.label else source.once(_kind)


def read_r_matrix(source: Source) -> TextMatrix:
    with interpreting(source.name):
        value = _chosen(source, _named(source), "matrix", _is_any_matrix, may_be_matrix)
        return _as_matrix(value, source.name, source.options.docs_in_rows)


def read_r_space(source: Source) -> LSASpace:
    """An ``LSAspace`` or, failing that, a terms × dimensions matrix of word vectors."""
    with interpreting(source.name):
        value = _chosen(source, _named(source), "space", is_space, _is_any_matrix, may_be_matrix)
        if is_space(value):
            return to_space(value)
        return space_of_rows(_as_matrix(value, source.name, False), source.name)


def read_r_table(source: Source) -> pd.DataFrame:
    """A data frame, corpus or character vector.

    Afterwards the source's option ``name`` is only the part that names a column, if any.
    """
    options = source.options
    with interpreting(source.name):
        objects, column = source.once(_objects_and_column)
        wanted = {folded(heading) for heading in (*options.texts, options.label, column) if heading}
        value = _chosen(
            source,
            objects,
            "table of texts",
            lambda it: _holds_documents(it) and wanted <= _columns(it),
            lambda it: is_frame(it) and bool(wanted) and wanted <= _columns(it),
            _holds_documents,
            lambda it: is_frame(it) and not is_frame_matrix(it),
            is_text_vector,
            is_frame,
        )
        source.options = replace(options, name=False if options.name is False else column)
        return to_table(value, source.name)


@contextmanager
def interpreting(path: PathLike) -> Iterator[None]:
    """Reports as damage an R object that lacks the parts which its class promises."""
    try:
        yield
    except LsaError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise damaged(path, "the parts of an object do not fit together") from error


def _kind(source: Source) -> Kind:
    with interpreting(source.name):
        objects, column = source.once(_objects_and_column)
        if column and any(map(_columns, objects.values())):
            return "table"
        if not any(map(_is_matrix_or_space, objects.values())):
            if not any(is_frame(it) or _is_texts(it) for it in objects.values()):
                _chosen(source, objects, "matrix, space or table of texts")
            return "table"
        value = _chosen(source, objects, "matrix or space", _is_matrix_or_space)
        if texts := [
            key for key, it in objects.items() if it is not value and _holds_documents(it)
        ]:
            warn(
                f"{source.name!r} also holds texts, in {listed(texts)}. To read those instead of "
                f"its {'space' if is_space(value) else 'matrix'}, give ",
                Setting("name", texts[0]),
                ".",
            )
        return "space" if is_space(value) else "matrix"


def _objects(source: Source) -> Objects:
    """What there is to choose from. The one object of an ``.rds`` has the name ``None``."""
    objects = r_objects(source.data, source.name)
    only = objects.get(None)
    if (
        only
        and "class" not in only.attributes
        and not (_is_matrix_or_space(only) or _is_texts(only))
    ):
        # saveRDS(list(train = m1, test = m2)) is the way to keep several things in an .rds.
        return only.members() or objects
    return objects


def _named(source: Source) -> Objects:
    """The object that the option ``name`` picks, or all."""
    objects, name = source.once(_objects), source.options.name
    if not name or None in objects:
        return objects
    if name not in objects:
        raise _unknown(source, name)
    return {name: objects[name]}


def _objects_and_column(source: Source) -> tuple[Objects, str | None]:
    """For texts, ``name`` may be an object, a column of names, or both as in R: "reviews$id"."""
    objects, name = source.once(_objects), source.options.name
    if not name:
        return objects, None
    is_column = any(folded(name) in _columns(it) for it in objects.values())
    # The vectors that a data frame was made of often lie beside it.
    if name in objects and not (is_column and _is_vector(objects[name])):
        return {name: objects[name]}, None
    owner, _, column = name.partition("$")
    if owner in objects and column:
        return {owner: objects[owner]}, column
    if not is_column and None not in objects:
        raise _unknown(source, name)
    return objects, name


def _unknown(source: Source, name: str) -> UnknownNameError:
    found = listed(source.once(_objects), _MOST_LISTED) or "none"
    return UnknownNameError(
        f"{source.name!r} has no object {name!r}. It has {found}.", setting="name"
    )


def _chosen(
    source: Source, objects: Objects, wanted: str, *tests: Callable[[RValue], bool]
) -> RValue:
    """The one object that passes the earliest of the ``tests`` that any passes."""
    shown = repr(source.name)
    for test in tests:
        names = [key for key, value in objects.items() if test(value)]
        if len(names) > 1:
            raise LsaError(
                f"{shown} holds more than one {wanted}: {listed(names, _MOST_LISTED)}. "
                "Say which to read, as with ",
                Setting("name", names[0]),
                ".",
            )
        if names:
            return objects[names[0]]
    if len(objects) != 1:
        found = f"Its objects are {listed(objects, _MOST_LISTED)}" if objects else "It is empty"
        raise LsaError(f"{shown} holds no {wanted}. {found}.")
    [(key, value)] = objects.items()
    what = frame_description(value) if is_frame(value) else description(value)
    is_readable = _is_matrix_or_space(value) or _is_texts(value) or holds_texts(value)
    raise LsaError(
        f"{'The object' if key is None else repr(key)} in {shown} is no {wanted}: it is {what}."
        + " Open it with read()." * is_readable
    )


def _as_matrix(value: RValue, file: str, docs_in_rows: bool | None) -> TextMatrix:
    return (to_matrix if is_matrix(value) else frame_matrix)(value, file, docs_in_rows)


def _is_any_matrix(value: RValue) -> bool:
    return is_matrix(value) or is_frame_matrix(value)


def _is_matrix_or_space(value: RValue) -> bool:
    return is_space(value) or _is_any_matrix(value)


def _is_texts(value: RValue) -> bool:
    return is_corpus(value) or is_text_vector(value)


def _holds_documents(value: RValue) -> bool:
    return is_corpus(value) or (holds_texts(value) and not is_frame_matrix(value))


def _is_vector(value: RValue) -> bool:
    return value.kind != "list" and not (is_matrix(value) or is_corpus(value))


def _columns(value: RValue) -> set[str]:
    """The headings that a data frame or a corpus has, in lower case."""
    return set(map(folded, headings_of(value)))
