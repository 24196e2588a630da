"""Chooses among the objects in an ``.rds``, ``.rda`` or ``.RData`` file, and reads the one.

Data frames, character vectors, and the corpora of tm and quanteda become tables here. Matrices and
spaces are made in ``matrices.py``.
"""

import datetime
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import pandas as pd

from lsa_port.core.errors import LsaError, Quoted, Setting, UnknownNameError, list_items, warn
from lsa_port.io.matrices.word_vectors import space_of_rows
from lsa_port.io.r.matrices import (
    describe_object,
    holds_texts,
    is_frame_matrix,
    is_matrix,
    is_space,
    may_be_matrix,
    to_matrix,
    to_space,
)
from lsa_port.io.r.objects import (
    Column,
    RValue,
    columns_of,
    explain_faulty_objects,
    is_frame,
    is_worded,
    read_objects,
    row_names,
    values_of,
)
from lsa_port.io.sources import Kind, Source
from lsa_port.io.tables.columns import guess_columns, with_columns
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table.cells import as_text
from lsa_port.table.details import as_series
from lsa_port.table.headings import ROW_NAME, fold_text
from lsa_port.text.corpus import make_unique

_Objects: TypeAlias = dict[str | None, RValue]

_MOST_LISTED = 30
# What tm and quanteda both call these columns in a data frame.
_NAME, _TEXT = "doc_id", "text"
_QUANTEDA_INTERNAL = ("docname_", "docid_", "segid_")


def r_kind(source: Source) -> Kind:
    """A matrix or a space, if the file has one; otherwise its texts."""
    return "table" if source.options.label else source.parse_once(_find_kind)


def read_r_matrix(source: Source) -> TextMatrix:
    with explain_faulty_objects(source.name):
        value = _choose(source, _pick_by_name(source), "matrix", _is_any_matrix, may_be_matrix)
        return to_matrix(value, source.name, source.options.docs_in_rows)


def read_r_space(source: Source) -> LSASpace:
    """An ``LSAspace`` or, failing that, a terms × dimensions matrix of word vectors."""
    with explain_faulty_objects(source.name):
        value = _choose(
            source, _pick_by_name(source), "space", is_space, _is_any_matrix, may_be_matrix
        )
        if is_space(value):
            return to_space(value)
        return space_of_rows(to_matrix(value, source.name, False), source.name)


def read_r_table(source: Source) -> pd.DataFrame:
    """A data frame, corpus or character vector.

    Afterwards the source's option ``name`` is only the part that names a column, if any.
    """
    options = source.options
    with explain_faulty_objects(source.name):
        objects, column = source.parse_once(_objects_and_column)
        wanted = {
            fold_text(heading) for heading in (*options.texts, options.label, column) if heading
        }
        value = _choose(
            source,
            objects,
            "table of texts",
            lambda it: _holds_documents(it) and wanted <= _headings_of(it),
            lambda it: is_frame(it) and bool(wanted) and wanted <= _headings_of(it),
            _holds_documents,
            lambda it: is_frame(it) and not is_frame_matrix(it),
            _is_text_vector,
            is_frame,
        )
        source.options = replace(options, name=False if options.name is False else column)
        return _to_table(value, source.name)


def _find_kind(source: Source) -> Kind:
    with explain_faulty_objects(source.name):
        objects, column = source.parse_once(_objects_and_column)
        if column and any(map(_headings_of, objects.values())):
            return "table"
        if not any(map(_is_matrix_or_space, objects.values())):
            if not any(is_frame(it) or _is_texts(it) for it in objects.values()):
                raise _none_found_error(source, objects, "matrix, space or table of texts")
            return "table"
        value = _choose(source, objects, "matrix or space", _is_matrix_or_space)
        texts = [key for key, it in objects.items() if it is not value and _holds_documents(it)]
        if texts:
            warn(
                source.quoted_name,
                " also holds texts, in ",
                Quoted(list_items(texts)),
                f". To read those instead of its {'space' if is_space(value) else 'matrix'}, give ",
                Setting("name", texts[0]),
                ".",
            )
        return "space" if is_space(value) else "matrix"


def _list_objects(source: Source) -> _Objects:
    """What there is to choose from. The one object of an ``.rds`` has the name ``None``."""
    objects = read_objects(source.data, source.name)
    only = objects.get(None)
    if (
        only
        and "class" not in only.attributes
        and not (_is_matrix_or_space(only) or _is_texts(only))
    ):
        # saveRDS(list(train = m1, test = m2)) is the way to keep several things in an .rds.
        return only.members() or objects
    return objects


def _pick_by_name(source: Source) -> _Objects:
    """The object that the option ``name`` picks, or all."""
    objects, name = source.parse_once(_list_objects), source.options.name
    if not name or None in objects:
        return objects
    if name not in objects:
        raise _unknown_object_error(source, name)
    return {name: objects[name]}


def _objects_and_column(source: Source) -> tuple[_Objects, str | None]:
    """For texts, ``name`` may be an object, a column of names, or both as in R: "reviews$id"."""
    objects, name = source.parse_once(_list_objects), source.options.name
    if not name:
        return objects, None
    is_column = any(fold_text(name) in _headings_of(it) for it in objects.values())
    # The vectors that a data frame was made of often lie beside it.
    if name in objects and not (is_column and _is_vector(objects[name])):
        return {name: objects[name]}, None
    owner, _, column = name.partition("$")
    if owner in objects and column:
        return {owner: objects[owner]}, column
    if not is_column and None not in objects:
        raise _unknown_object_error(source, name)
    return objects, name


def _unknown_object_error(source: Source, name: str) -> UnknownNameError:
    found = list_items(source.parse_once(_list_objects), _MOST_LISTED) or "none"
    return UnknownNameError(
        f"{source.name!r} has no object {name!r}. It has {found}.", setting="name"
    )


def _choose(
    source: Source, objects: _Objects, wanted: str, *tests: Callable[[RValue], bool]
) -> RValue:
    """The one object that passes the earliest of the ``tests`` that any passes."""
    shown = repr(source.name)
    for test in tests:
        names = [key for key, value in objects.items() if test(value)]
        if len(names) > 1:
            raise LsaError(
                f"{shown} holds more than one {wanted}: {list_items(names, _MOST_LISTED)}. "
                "Say which to read, as with ",
                Setting("name", names[0]),
                ".",
            )
        if names:
            return objects[names[0]]
    raise _none_found_error(source, objects, wanted)


def _none_found_error(source: Source, objects: _Objects, wanted: str) -> LsaError:
    shown = repr(source.name)
    if len(objects) != 1:
        found = f"Its objects are {list_items(objects, _MOST_LISTED)}" if objects else "It is empty"
        return LsaError(f"{shown} holds no {wanted}. {found}.")
    [(key, value)] = objects.items()
    subject = "The object" if key is None else repr(key)
    problem = f"{subject} in {shown} is no {wanted}: it is {describe_object(value)}."
    if _is_matrix_or_space(value) or _is_texts(value) or holds_texts(value):
        problem += " Open it with read()."
    return LsaError(problem)


def _is_any_matrix(value: RValue) -> bool:
    return is_matrix(value) or is_frame_matrix(value)


def _is_matrix_or_space(value: RValue) -> bool:
    return is_space(value) or _is_any_matrix(value)


def _is_texts(value: RValue) -> bool:
    return _is_corpus(value) or _is_text_vector(value)


def _holds_documents(value: RValue) -> bool:
    return _is_corpus(value) or (holds_texts(value) and not is_frame_matrix(value))


def _is_vector(value: RValue) -> bool:
    return value.kind != "list" and not (is_matrix(value) or _is_corpus(value))


def _headings_of(value: RValue) -> set[str]:
    """The main headings that `_to_table` gives a data frame or a corpus, in lower case."""
    if _is_corpus(value):
        variables = value.attributes.get("docvars") or value.members()["dmeta"]
        return set(map(fold_text, [_NAME, _TEXT, *variables.strings("names")]))
    return set(map(fold_text, value.strings("names"))) if is_frame(value) else set()


def _is_corpus(value: RValue) -> bool:
    """Whether tm or quanteda made this of texts."""
    return value.inherits("VCorpus", "SimpleCorpus") or (
        value.inherits("corpus", "tokens") and "docvars" in value.attributes
    )


def _is_text_vector(value: RValue) -> bool:
    """Whether this is a character vector, or a plain list that is used as one."""
    if value.kind != "list":
        return is_worded(value) and len(values_of(value.attribute("dim"))) < 2
    entries = value.data
    if "class" in value.attributes or not entries:
        return False
    # With names, longer vectors are more likely several things: list(train = a, test = b).
    return all(
        each.kind == "strings" and ("names" not in value.attributes or len(each.data) == 1)
        for each in entries
    )


def _to_table(value: RValue, file: str) -> pd.DataFrame:
    """A row for each row of a data frame, or for each text with its document variables."""
    if is_frame(value) and value.data:
        columns, names = columns_of(value), row_names(value)
        if names:
            columns.insert(0, (ROW_NAME, names))
        return _make_table(columns, file)
    names, texts, variables = _read_documents(value)
    if not texts:
        raise LsaError(f"There are no texts in {file!r}.")
    columns = [(_TEXT, texts), *variables]
    if any(names):
        columns.insert(0, (_NAME, names))
    table = _make_table(columns, file)
    name = _NAME if any(names) else None
    return with_columns(table, _TEXT, guess_columns(table).label, name)


def _read_documents(value: RValue) -> tuple[Column, Column, list[tuple[str, Column]]]:
    """The names, the texts and the document variables."""
    if value.inherits("VCorpus", "SimpleCorpus"):
        return _read_tm_documents(value)
    variables = columns_of(value.attributes["docvars"]) if _is_corpus(value) else []
    own = [(heading, cells) for heading, cells in variables if heading not in _QUANTEDA_INTERNAL]
    names = dict(variables).get("docname_") or value.strings("names")
    return names, _join_tokens(value) if value.inherits("tokens") else _read_texts(value), own


def _join_tokens(tokens: RValue) -> Column:
    types = dict(enumerate(tokens.strings("types"), 1))
    # 0 marks the place of a token that was removed.
    return [" ".join(str(types[at]) for at in values_of(each) if at) for each in tokens.data]


def _read_tm_documents(corpus: RValue) -> tuple[Column, Column, list[tuple[str, Column]]]:
    parts = corpus.members()
    content, variables = parts["content"], columns_of(parts["dmeta"])
    if content.kind != "list":
        return content.strings("names"), _read_texts(content), variables
    # After tm_map(corpus, tolower), a document is its bare text.
    texts = [_join_lines(each.members().get("content", each)) for each in content.data]
    metadata = [each.members().get("meta", RValue()).members() for each in content.data]
    tags = {
        str(tag): values_of(RValue("list", [each.get(tag, RValue()) for each in metadata]))
        for tag in dict.fromkeys(tag for each in metadata for tag in each)
    }
    names = tags.pop("id", None) or content.strings("names")
    return (
        names,
        texts,
        variables + [(tag, cells) for tag, cells in tags.items() if _tells_apart(cells)],
    )


def _tells_apart(cells: Column) -> bool:
    """Whether a tag tells documents apart. tm gives each a language, and the time it was made."""
    days = (cell.date() if isinstance(cell, datetime.datetime) else cell for cell in cells)
    return len(set(map(as_text, days))) > 1


def _read_texts(vector: RValue) -> Column:
    return list(map(_join_lines, vector.data)) if vector.kind == "list" else values_of(vector)


def _join_lines(document: RValue) -> str:
    if document.kind not in ("strings", "numbers"):
        raise LsaError(
            "The documents of this corpus are not plain text. In R, save "
            "sapply(corpus, as.character)."
        )
    return "\n".join(map(as_text, values_of(document)))


def _make_table(columns: list[tuple[str, Column]], file: str) -> pd.DataFrame:
    height = max((len(cells) for _, cells in columns), default=0)
    unread = [heading for heading, cells in columns if height and not cells]
    if unread:
        warn(
            "Left out columns of ",
            Quoted(repr(file)),
            " that hold raw bytes or the like: ",
            Quoted(list_items(unread)),
            ".",
        )
    kept = [(heading, cells) for heading, cells in columns if cells or not height]
    if any(len(cells) != height for _, cells in kept):
        raise ValueError("the columns differ in length")
    headings = make_unique([heading or f"column {at}" for at, (heading, _) in enumerate(kept, 1)])
    return pd.DataFrame(
        {heading: as_series(cells) for heading, (_, cells) in zip(headings, kept, strict=True)}
    )
