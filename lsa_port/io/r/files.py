"""Chooses among the objects in an ``.rds``, ``.rda`` or ``.RData`` file, and reads the one."""

import datetime
import os
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from lsa_port.core.errors import LsaError, Setting, TooLargeError, UnknownNameError, listed, warn
from lsa_port.io.archives import damage_error, explain_read_errors
from lsa_port.io.file_format import Kind
from lsa_port.io.matrices.word_vectors import space_of_rows
from lsa_port.io.r.matrices import (
    description,
    frame_description,
    frame_matrix,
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
    is_frame,
    is_worded,
    r_objects,
    row_names,
    values_of,
)
from lsa_port.io.sources import Source
from lsa_port.io.tables.columns import guess_columns, with_columns
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table.details import as_series, as_text
from lsa_port.table.headings import ROW_NAME, folded
from lsa_port.text.corpus import made_unique
from lsa_port.text.files import MAX_FILE_BYTES, PathLike, read_bytes

# GATHERED from io.r.texts: Turns R's data frames, character vectors, and the corpora of tm and
# quanteda into tables.


# What tm and quanteda both call these columns in a data frame.
_NAME, _TEXT = "doc_id", "text"
_QUANTEDA_INTERNAL = ("docname_", "docid_", "segid_")


def is_corpus(value: RValue) -> bool:
    """Whether tm or quanteda made this of texts."""
    return value.inherits("VCorpus", "SimpleCorpus") or (
        value.inherits("corpus", "tokens") and "docvars" in value.attributes
    )


def is_text_vector(value: RValue) -> bool:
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


def headings_of(value: RValue) -> list[str | None]:
    """The main headings that `to_table` gives a data frame or a corpus; none for anything else."""
    if not is_corpus(value):
        return value.strings("names") if is_frame(value) else []
    variables = value.attributes.get("docvars") or value.members()["dmeta"]
    return [_NAME, _TEXT, *variables.strings("names")]


def to_table(value: RValue, file: str) -> pd.DataFrame:
    """A row for each row of a data frame, or for each text with its document variables."""
    if is_frame(value) and value.data:
        names = row_names(value)
        return _table([(ROW_NAME, names)] * bool(names) + columns_of(value), file)
    names, texts, variables = _documents(value)
    if not texts:
        raise LsaError(f"There are no texts in {file!r}.")
    table = _table([(_NAME, names)] * any(names) + [(_TEXT, texts), *variables], file)
    name = _NAME if any(names) else None
    return with_columns(table, _TEXT, guess_columns(table).label, name)


def _documents(value: RValue) -> tuple[Column, Column, list[tuple[str, Column]]]:
    """The names, the texts and the document variables."""
    if value.inherits("VCorpus", "SimpleCorpus"):
        return _tm_documents(value)
    variables = columns_of(value.attributes["docvars"]) if is_corpus(value) else []
    own = [(heading, cells) for heading, cells in variables if heading not in _QUANTEDA_INTERNAL]
    names = dict(variables).get("docname_") or value.strings("names")
    return names, _joined_tokens(value) if value.inherits("tokens") else _texts(value), own


def _joined_tokens(tokens: RValue) -> Column:
    types = dict(enumerate(tokens.strings("types"), 1))
    # 0 marks the place of a token that was removed.
    return [" ".join(str(types[at]) for at in values_of(each) if at) for each in tokens.data]


def _tm_documents(corpus: RValue) -> tuple[Column, Column, list[tuple[str, Column]]]:
    parts = corpus.members()
    content, variables = parts["content"], columns_of(parts["dmeta"])
    if content.kind != "list":
        return content.strings("names"), _texts(content), variables
    # After tm_map(corpus, tolower), a document is its bare text.
    texts = [_lines(each.members().get("content", each)) for each in content.data]
    metadata = [each.members().get("meta", RValue()).members() for each in content.data]
    tags = {
        str(tag): values_of(RValue("list", [each.get(tag, RValue()) for each in metadata]))
        for tag in dict.fromkeys(tag for each in metadata for tag in each)
    }
    names = tags.pop("id", None) or content.strings("names")
    return names, texts, variables + [(tag, cells) for tag, cells in tags.items() if _vary(cells)]


def _vary(cells: Column) -> bool:
    """Whether a tag tells documents apart. tm gives each a language, and the time it was made."""
    days = (cell.date() if isinstance(cell, datetime.datetime) else cell for cell in cells)
    return len(set(map(as_text, days))) > 1


def _texts(vector: RValue) -> Column:
    return list(map(_lines, vector.data)) if vector.kind == "list" else values_of(vector)


def _lines(document: RValue) -> str:
    if document.kind not in ("strings", "numbers"):
        raise LsaError(
            "The documents of this corpus are not plain text. In R, save "
            "sapply(corpus, as.character)."
        )
    return "\n".join(map(as_text, values_of(document)))


def _table(columns: list[tuple[str, Column]], file: str) -> pd.DataFrame:
    height = max((len(cells) for _, cells in columns), default=0)
    if unread := [heading for heading, cells in columns if height and not cells]:
        warn(f"Left out columns of {file!r} that hold raw bytes or the like: {listed(unread)}.")
    kept = [(heading, cells) for heading, cells in columns if cells or not height]
    if any(len(cells) != height for _, cells in kept):
        raise ValueError("the columns differ in length")
    headings = made_unique([heading or f"column {at}" for at, (heading, _) in enumerate(kept, 1)])
    return pd.DataFrame(
        {heading: as_series(cells) for heading, (_, cells) in zip(headings, kept, strict=True)}
    )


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
        raise damage_error(path, "the parts of an object do not fit together") from error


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


# GATHERED from io.r.data_sets: The data sets of R's ``lsa`` package. They are under the GPL, so
# we read them and ship none.


SOURCE_VARIABLE = "LSA_PORT_R_DATA"

_CORPORA = ("corpus_training", "corpus_essays", "corpus_scores")
_NAMES = (*_CORPORA, *(f"stopwords_{code}" for code in ("ar", "de", "en", "fr", "nl", "pl")))
_WHERE = (
    'In R, download.packages("lsa", ".", type = "source") fetches the source archive, '
    f"lsa_*.tar.gz. Give its path, or that of its data folder, as source= or in {SOURCE_VARIABLE}."
)


def data(name: str, source: PathLike | None = None) -> Any:
    """A data set of R's ``lsa`` package, as R's ``data(name)`` gives it.

    Parameters
    ----------
    name
        "stopwords_en" (also ar, de, fr, nl, pl), "corpus_training", "corpus_essays" or
        "corpus_scores".
    source
        The package's source archive, or a folder with its data files. It defaults to the
        environment variable ``LSA_PORT_R_DATA``.

    Returns
    -------
    list of str, TextMatrix or pandas.DataFrame
        A list of stop words, a matrix of counts, or the table of scores.
    """
    if name not in _NAMES:
        raise LsaError(f"R's lsa has no data set {name!r}. Choose from {listed(_NAMES, 9)}.")
    if not (source := source or os.environ.get(SOURCE_VARIABLE)):
        raise LsaError(f"{name} belongs to R's lsa package, and is not included here. {_WHERE}")
    place, file = Path(source).expanduser(), f"{name}.rda"
    content = _from_folder(place, file) if place.is_dir() else _from_archive(place, file)
    if content is None:
        raise LsaError(f"There is no {file} in {str(source)!r}. {_WHERE}")
    with interpreting(file):
        value = r_objects(content, file).get(name)
        if value and name not in _CORPORA and value.kind == "strings":
            return [word for word in value.data if word is not None]
        if value and name in _CORPORA and is_matrix(value):
            return to_matrix(value, file, False)
        if value and name in _CORPORA and may_be_matrix(value):
            return frame_matrix(value, file, False).to_pandas()
    raise LsaError(f"The {file} in {str(source)!r} is not that of R's lsa package. {_WHERE}")


def _from_folder(folder: Path, file: str) -> bytes | None:
    places = (folder / below / file for below in ("", "data", "lsa/data"))
    return next((read_bytes(path) for path in places if path.is_file()), None)


def _from_archive(path: Path, file: str) -> bytes | None:
    if path.name == file:
        return read_bytes(path)
    try:
        with explain_read_errors(path), tarfile.open(path) as archive:
            for member in archive:
                if member.offset_data + member.size > MAX_FILE_BYTES:
                    raise TooLargeError(
                        f"{str(path)!r} unpacks to more than the limit of "
                        f"{MAX_FILE_BYTES >> 30} GB. {_WHERE}"
                    )
                is_wanted = member.isfile() and PurePosixPath(member.name).name == file
                if is_wanted and (content := archive.extractfile(member)):
                    return content.read()
    except tarfile.TarError as error:
        raise LsaError(f"{str(path)!r} is not a whole .tar.gz archive. {_WHERE}") from error
    return None
