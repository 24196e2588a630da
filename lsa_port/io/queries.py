"""Reads queries, and the judgements of which documents are relevant to them."""

import json
import os
import re
from collections.abc import Container, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.checks import refusal
from lsa_port.core.errors import LsaError, Quoted, Setting, list_items, warn
from lsa_port.io.corpora import table_from
from lsa_port.io.formats import grid_of, readable_format
from lsa_port.io.sources import Options, Source, open_source
from lsa_port.matrix.rows import RowIndex
from lsa_port.space.retrieval import (
    count_queries,
    find_ids,
    is_relevant,
    relevant_documents,
    unmatched_error,
)
from lsa_port.table import headings
from lsa_port.table.cells import as_label, as_text
from lsa_port.table.frames import as_pandas
from lsa_port.table.rows import is_mask
from lsa_port.text.corpus import Corpus

# The usual headings, without their spaces, signs and numbers. The likeliest of each come first.
_QUERY_ID = ("queryid", "qid", "idquery", "topicid", "questionid", "queryno", "querynumber")
_QUERY = (
    *("query", "queries", "querytext", "question", "search", "domanda", "ricerca", "anfrage"),
    *("suchanfrage", "frage", "requête", "consulta", "pregunta", "pergunta", "zoekvraag", "vraag"),
    "запрос",
)
_TEXT = (*sorted(headings.TEXT), "title")
_ID = ("id", "topic", "number", "num", "no", "nr", "rowname")
_DOCUMENT = (
    *sorted(heading.replace(" ", "") for heading in headings.DOCUMENT | headings.FILE),
    *("docids", "documentids", "docno", "corpusid", "pid", "did", "dokumente", "documentos"),
)
_RELEVANT = (
    *("relevant", "relevantdocs", "relevantdocuments", "relevantids", "relevantdoc"),
    *("relevantdocument", "relevantdocids", "rilevanti", "rilevante", "relevante", "relevantes"),
    *("pertinents", "pertinent", "pertinenti", "релевантные"),
)
_GRADE = (
    *("relevance", "rel", "grade", "judgement", "judgment", "isrelevant", "score", "label"),
    *("rating", "rilevanza", "relevanz", "pertinence", "relevancia", "relevância", "релевантность"),
)
_HEADINGS = frozenset((*_QUERY_ID, *_QUERY, *_TEXT, *_ID, *_DOCUMENT, *_RELEVANT, *_GRADE))
_ROWS_ABOVE_HEADER = 10


class _Row(NamedTuple):
    """What one row or entry says of a query. Its id or text is ``None`` if it gives none."""

    id: Any
    text: Any
    relevant: list[Any]


def read_queries(queries: Any, judgements: Any = None) -> pd.DataFrame:
    """Queries with their relevant documents, from files or from Python's containers.

    Parameters
    ----------
    queries
        A table, in any file that `read_table` reads or in a DataFrame, with the columns "query" or
        "text", perhaps "id", and "relevant". A cell may list several documents, or a query may
        have several rows. Or a dict or Series: of text → relevant documents, or with
        ``judgements``, of id → text. With ``judgements``, a list of texts will do too.
    judgements
        If they come apart: a table of "query", "document" and perhaps "relevance", where above 0
        is relevant; a file of TREC's qrels; a dict or Series of query → relevant documents, or →
        grades by document; or a list with the documents for each query in turn.

    Returns
    -------
    pandas.DataFrame
        By the query's id, or its text if it has none: its ``text``, and a list of its ``relevant``
        documents, which is empty if it is not judged. All ids are given as text.

    Examples
    --------
    >>> lp.read_queries({"q1": "ship", "q2": "tree"}, {"q1": {"d1": 1, "d2": 0}})
           text relevant
    query
    q1     ship     [d1]
    q2     tree       []
    """
    table = judged_queries(queries, judgements)
    table["relevant"] = [list(map(as_label, each)) for each in table["relevant"]]
    return table.set_axis(pd.Index(list(map(as_label, table.index)), name="query"))


def judged_queries(queries: Any, judgements: Any, docs: RowIndex | None = None) -> pd.DataFrame:
    """As `read_queries`, but an id that Python gave as a number stays one.

    With a study's ``docs``, a cell that is one of their names is not taken for a list, and a mask
    is matched with them.
    """
    rows = _read_rows(queries, "queries", docs, has_documents=judgements is None)
    if not any(isinstance(row.text, str) and not row.text.isdigit() for row in rows):
        numbers = Quoted(list_items([as_text(row.text) for row in rows], 3))
        raise LsaError("The queries need their texts, and are ", numbers, ".", setting="queries")
    if judgements is not None:
        judged = _read_rows(judgements, "judgements", docs, has_documents=True)
        rows = _apply_judgements(rows, judged)
    merged: dict[str, _Row] = {}
    for row in rows:
        text = as_text(row.text).strip()
        key = text if row.id is None else row.id
        first = merged.setdefault(as_label(key), _Row(key, text, []))
        if text not in (first.text, ""):
            repeated = Quoted(list_items([key]))
            raise LsaError("Two queries have the id ", repeated, ".", setting="queries")
        first.relevant.extend(row.relevant)
    blank = [row.id for row in merged.values() if row.relevant and not row.text]
    if blank:
        raise LsaError("These queries have no text: ", Quoted(list_items(blank)), setting="queries")
    ids, texts, relevant = zip(*merged.values(), strict=True)
    index = pd.Index(list(ids), name="query", tupleize_cols=False)
    return pd.DataFrame({"text": texts, "relevant": list(map(relevant_documents, relevant))}, index)


def _apply_judgements(queries: list[_Row], judged: list[_Row]) -> list[_Row]:
    """The queries without any documents of their own, and then a row for each judgement."""
    places = _find_queries(queries, [row.id for row in judged])
    strays = {as_label(row.id): None for row, at in zip(judged, places, strict=True) if at < 0}
    if strays:
        what = f"Left out the judgements of {count_queries(len(strays))} whose text is not given: "
        warn(what, Quoted(list_items(strays)), ".")
    return [
        *(row._replace(relevant=[]) for row in queries),
        *(
            queries[at]._replace(relevant=row.relevant)
            for row, at in zip(judged, places, strict=True)
            if at >= 0
        ),
    ]


def _find_queries(queries: list[_Row], asked: list[Any]) -> np.ndarray:
    """The query that each judgement is for: by its id, its text, or else its place in the list."""
    if all(each is None for each in asked):
        if len(asked) != len(queries):
            sizes = f"{len(asked):,} entries for {count_queries(len(queries))}"
            raise LsaError(Setting("judgements"), f" names no queries, and has {sizes}.")
        return np.arange(len(queries))
    for known in ([row.id for row in queries], [row.text for row in queries]):
        first_places = {as_label(each): at for at, each in reversed(list(enumerate(known)))}
        places = find_ids(asked, first_places)
        if (places >= 0).any():
            return np.where(places < 0, -1, np.array(list(first_places.values()))[places])
    if all(row.id is None for row in queries):
        from_zero, from_one = (find_ids(asked, range(n, n + len(queries))) for n in (0, 1))
        if from_zero.min() == 0:
            return from_zero
        if from_one.min() >= 0:
            if from_one.max() < len(queries) - 1:
                warn("The queries have no ids, so the first is taken for number 1.")
            return from_one
    given = [row.text if row.id is None else row.id for row in queries]
    distinct = list(dict.fromkeys(map(as_label, asked)))
    raise unmatched_error("queries of the judgements", distinct, "queries", given)


def _read_rows(given: Any, setting: str, docs: RowIndex | None, has_documents: bool) -> list[_Row]:
    """``setting`` says whether they are the "queries", which have texts, or the "judgements"."""
    has_texts, is_file = setting == "queries", isinstance(given, str | os.PathLike)
    if is_file:
        with open_source(given, Options()) as source:
            given = _read_file(source, may_be_lines=has_texts and not has_documents)
    if isinstance(given, Corpus):
        texts = dict(zip(given.names, given.texts, strict=True))
        given = texts if given.table is None else given.table
    if not isinstance(given, Mapping):
        given = as_pandas(given)
    if isinstance(given, Mapping) and _are_headings(given):
        given = pd.DataFrame({heading: _as_column(cells) for heading, cells in given.items()})
    if isinstance(given, Iterable) and not isinstance(given, Mapping | pd.DataFrame | pd.Series):
        given = _tabulate(list(given), has_texts)
    if isinstance(given, pd.DataFrame):
        rows = _rows_of_table(given, setting, docs, has_documents) if len(given) else []
    elif isinstance(given, Mapping | pd.Series):
        rows = _rows_of_entries(given, has_texts, docs, has_documents)
    else:
        raise refusal(setting, given, "a file, a table, a dict or a list")
    if not rows:
        raise LsaError(f"There are no {setting}.", setting=setting)
    if is_file:
        # A number in a file is an id as it was typed, and never a position.
        return [
            _Row(as_label(row.id) or None, row.text, list(map(as_label, row.relevant)))
            for row in rows
        ]
    return rows


def _read_file(source: Source, may_be_lines: bool) -> Any:
    """A table, whose headings are numbers if it has none; or a JSON object by query."""
    if source.opening.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            content = json.loads(source.text)
            if isinstance(content, dict) and not any(map(_is_list_of_records, content.values())):
                return content
    if re.match(r"(?i)\s*(<top|\.I \d)", source.opening):
        raise LsaError(
            f"{source.name!r} holds topics in the markup of TREC or SMART, which cannot be read. "
            "Make a table of them, with the columns id and text."
        )
    found = readable_format(source)
    if not found.read_grid:
        return table_from([source])
    grid = grid_of(source)
    rows = [row for row in grid.rows() if row.filled]
    for row in rows[:_ROWS_ABOVE_HEADER]:
        if _are_headings(row.cells) or (row is rows[0] and _is_lone_heading(row.cells)):
            source.forget()
            source.options = replace(source.options, header=row.number)
            return table_from([source])
    if found.read_text:
        lines = [line for line in source.text.splitlines() if line.strip()]
        if may_be_lines and grid.separator != "\t":
            return lines
        # TREC's columns may be lined up by any number of spaces.
        if not may_be_lines and grid.separator not in tuple(",;|"):
            fields = [line.split() for line in lines]
            if len(set(map(len, fields))) == 1:
                return pd.DataFrame(fields)
    return pd.DataFrame([list(map(grid.label, row.cells)) for row in rows])


def _is_list_of_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)


def _plain_heading(heading: Hashable) -> str:
    return re.sub(r"[\W_]|\d+$", "", headings.fold_text(heading))


def _are_headings(cells: Iterable[Any]) -> bool:
    """Ids such as "query1" and "doc2" are no headings, so one has to be without a number."""
    known = [str(cell) for cell in cells if _plain_heading(cell) in _HEADINGS]
    kinds = set(map(_plain_heading, known))
    return len(kinds) >= 2 and not all(heading[-1].isdigit() for heading in known)


def _is_lone_heading(cells: Iterable[Any]) -> bool:
    usual = (*_QUERY_ID, *_QUERY[:4], *_TEXT, *_RELEVANT, "id")
    return any(_plain_heading(cell) in usual and not str(cell)[-1].isdigit() for cell in cells)


def _as_column(cells: Any) -> pd.Series:
    return pd.Series(cells if pd.api.types.is_list_like(cells) else [cells], dtype=object)


def _tabulate(entries: list[Any], has_texts: bool) -> pd.DataFrame | pd.Series:
    """Records and tuples are rows. Anything else is the text or the documents of one query."""
    if entries and all(isinstance(each, Mapping) and _are_headings(each) for each in entries):
        return pd.DataFrame(entries)
    row_types = (tuple, list) if has_texts else (tuple,)
    if entries and all(isinstance(each, row_types) for each in entries):
        return pd.DataFrame(entries)
    return pd.Series(entries, dtype=object)


def _ids_of(index: pd.Index) -> list[Any]:
    """pandas' own numbers of the rows are no ids."""
    is_default = index.name is None and index.equals(pd.RangeIndex(len(index)))
    return [None] * len(index) if is_default else index.tolist()


def _rows_of_entries(
    given: Mapping[Any, Any] | pd.Series,
    has_texts: bool,
    docs: RowIndex | None,
    has_documents: bool,
) -> list[_Row]:
    keys = _ids_of(given.index) if isinstance(given, pd.Series) else list(given)
    rows = []
    for key, (_, value) in zip(keys, given.items(), strict=True):
        if isinstance(value, Mapping) and ("text" in value or "relevant" in value):
            rows.append(_Row(key, value.get("text"), _documents_in(value.get("relevant"), docs)))
        elif not has_documents:
            if not isinstance(value, str):
                raise refusal("queries", value, "a text for each query, if judgements are given")
            rows.append(_Row(key, value, []))
        elif not has_texts:
            rows.append(_Row(key, None, _documents_in(value, docs)))
        elif isinstance(key, str):
            rows.append(_Row(None, key, _documents_in(value, docs)))
        else:
            raise LsaError(
                "Give the text of each query with its relevant documents, as "
                '{"noisy room": ["d1", "d7"]}, or give ',
                Setting("judgements"),
                " too.",
            )
    return rows


def _rows_of_table(
    table: pd.DataFrame, setting: str, docs: RowIndex | None, has_documents: bool
) -> list[_Row]:
    has_texts = setting == "queries"
    if isinstance(table.index, pd.MultiIndex):
        table = table.reset_index()
    if not any(_plain_heading(heading) in _HEADINGS for heading in table.columns):
        table = _name_columns(table, has_texts, has_documents)
    plain = list(map(_plain_heading, table.columns))
    cells = [table.iloc[:, at].tolist() for at in range(len(plain))]

    def take(*wanted: str) -> list[Any] | None:
        """The cells under the likeliest of these headings, which then is used up."""
        at = next((plain.index(heading) for heading in wanted if heading in plain), None)
        if at is None:
            return None
        plain[at] = ""
        return cells[at]

    if has_texts:
        # Beside "text", a column "query" holds the ids.
        texts = take(*headings.TEXT, "querytext", *_QUERY, *_TEXT)
        ids = take(*_QUERY_ID, *_ID, *_QUERY) or _ids_of(table.index)
    else:
        texts = [None] * len(table)
        ids = take(*_QUERY_ID, *_QUERY, *_ID, *_TEXT) or _ids_of(table.index)
    columns = list(iter(lambda: take(*_DOCUMENT), None))
    grades = take(*_GRADE, *_RELEVANT) if columns else None
    if not columns:
        columns = list(iter(lambda: take(*_RELEVANT), None))
        grades = take(*_GRADE)
    if texts is None or (has_documents and not columns):
        raise _missing_column_error(table, setting, "query" if texts is None else "relevant")
    rows = []
    for at, (key, text) in enumerate(zip(ids, texts, strict=True)):
        documents = []
        if has_documents and (grades is None or is_relevant(grades[at])):
            documents = [each for column in columns for each in _documents_in(column[at], docs)]
        if as_label(key) or as_label(text):
            rows.append(_Row(key if as_label(key) else None, text, documents))
        elif not has_texts and all(each is None for each in ids):
            raise _missing_column_error(table, setting, "query")
        elif rows:
            # A sheet may name a query only in the first of its rows.
            rows.append(rows[-1]._replace(relevant=documents))
        elif documents:
            raise LsaError(f"The first of the {setting} names no query.", setting=setting)
    return rows


def _name_columns(table: pd.DataFrame, has_texts: bool, has_documents: bool) -> pd.DataFrame:
    """Headings for a table without known ones, by the usual order of its columns."""
    width = table.shape[1]
    if not has_documents:
        layouts = [["text"], ["id", "text"]]
    elif has_texts:
        layouts = [["text"], ["text", "relevant"], ["id", "text", "relevant"]]
        if width == 2 and _count_words(table.iloc[:, 1]) > _count_words(table.iloc[:, 0]):
            layouts = [["id", "text"]]
    else:
        layouts = [["id", "relevant"], ["id", "doc", "grade"], ["id", "", "doc", "grade"]]
        is_zero = [set(map(as_label, table.iloc[:, at])) <= {"0", "Q0"} for at in range(width)]
        if width == 3 and is_zero[1]:
            layouts = [["id", "", "doc"]]
        elif width == 4 and is_zero[2] and not is_zero[1]:
            # The SMART collections, such as CISI and CACM, end each row with two zeros.
            layouts = [["id", "doc", "", ""]]
    layout = next((each for each in layouts if len(each) == width), None)
    return table if layout is None else table.set_axis(layout, axis=1)


def _count_words(column: pd.Series) -> int:
    """Those of letters alone, as most ids are not."""
    texts = (cell for cell in column if isinstance(cell, str))
    return sum(word.isalpha() for text in texts for word in text.split())


def _missing_column_error(table: pd.DataFrame, setting: str, heading: str) -> LsaError:
    parts: list[str | Quoted | Setting] = [f"The {setting} need a column {heading!r}"]
    if setting == "queries" and heading == "relevant":
        parts += [", unless ", Setting("judgements"), " are given"]
        setting = "judgements"
    columns = Quoted(list_items(table.columns) or "none")
    return LsaError(*parts, ". Their columns are ", columns, ".", setting=setting)


def _documents_in(cell: Any, docs: RowIndex | None) -> list[Any]:
    """A text may list several: "d1, d7", "3 17", or "['d1', 'd7']" as pandas writes a list."""
    if docs is not None and is_mask(cell):
        return docs.names[docs.positions(cell)].tolist()
    if not isinstance(cell, str):
        return relevant_documents(cell)
    names: Container[str] = () if docs is None else docs.names
    text = cell.strip()
    if text in names:
        return [text]
    text = re.sub(r"(?s)^c?[\[({](.*)[\])}]$", r"\1", text)
    separator = next((each for each in "\n;|," if each in text), None)
    parts = [part.strip().strip("'\"") for part in text.split(separator)]
    if separator is None and not all(part in names or re.search(r"\d", part) for part in parts):
        return [text.strip("'\"")]
    return list(filter(None, parts))
