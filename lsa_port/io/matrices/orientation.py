"""The names of a matrix in a file: whether its rows are terms or documents, and a name for each."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from scipy import sparse

from lsa_port.core.errors import Message, Quoted, Setting, list_items, warn
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.table import headings
from lsa_port.text.corpus import make_unique, repeated_names

Names = Sequence[str | None]

TERM_HEADINGS = headings.TERM | {"features", "tokens", "stem", "ngram", "bigram"}

# A file's name, or a number after a word for "document": quanteda's are text1, text2, ...
_DOCUMENT_NAME = re.compile(
    r".+\.(?:txt|text|md|pdf|docx?|odt|rtf|html?|xml|json)"
    r"|(?:d|doc|document|text)[ _.]?\d+(?:\.\d+)?",
    re.IGNORECASE,
)
_NUMBERED_TERM = re.compile(r"(?:t|w|term|word)[ _.]?\d+", re.IGNORECASE)
_SHORTENED_NUMBER = re.compile(r"\d(?:\.\d+)?e\+(?:0\d|1[0-4])")
_SAMPLE = 1000
_FEW_DOCUMENTS = 50


def rows_are_documents(
    rows: Names, columns: Names, file: str, stated: bool | None, heading: str = ""
) -> bool:
    """What the user ``stated``; else what the names show, or the ``heading`` over those of rows."""
    if stated or (stated is None and headings.is_one_of(heading, TERM_HEADINGS)):
        return bool(stated)
    # In a pivot table, the corner may be the heading of the columns.
    is_headed = headings.is_one_of(heading, headings.DOCUMENT) and (
        _share(_is_document_name, columns) < 1
    )
    if stated is not None:
        if is_headed:
            warn(
                _rows_of(file),
                " are read as terms, though they are headed ",
                Quoted(repr(heading)),
                ". If they are documents, give ",
                Setting("docs_in_rows", True),
                ".",
            )
        return False
    if is_headed:
        return True
    reason = sign_of_documents(rows, columns)
    if reason:
        warn_of_turned_rows(file, reason)
    elif _columns_look_like_terms(rows, columns):
        warn(
            _rows_of(file),
            " are read as terms, though ",
            Quoted(repr(_pick_word(columns))),
            " and its other columns look more like words than ",
            Quoted(repr(rows[0])),
            " and its other rows. If the rows are documents, give ",
            Setting("docs_in_rows", True),
            ".",
        )
    return bool(reason)


def sign_of_documents(rows: Names, columns: Names) -> Message | None:
    """Why these names show that the rows are documents, if they do."""
    if _share(_is_document_name, rows) == 1 and _share(_is_document_name, columns) < 0.5:
        return Message("they have names such as ", Quoted(repr(rows[0])))
    if _columns_look_like_terms(rows, columns):
        # Terms in capitals are possible. Terms that are mostly ids, or so outnumbered, are not.
        are_ids = _share(lambda name: not name or any(map(str.isdigit, name)), rows) > 0.75
        if not rows or are_ids or len(columns) > max(len(rows), _FEW_DOCUMENTS):
            word = Quoted(repr(_pick_word(columns)))
            return Message("its columns are words, such as ", word, ", and its rows are not")
    return None


def may_mislead(terms: Names, docs: Names) -> bool:
    """Whether a table with these terms in its rows needs a heading to say that they are terms."""
    is_doubtful = sign_of_documents(terms, docs) or _columns_look_like_terms(terms, docs)
    return bool(is_doubtful) or are_row_numbers(terms)


def warn_of_turned_rows(file: str, reason: str) -> None:
    """Warn that the rows are read as documents. ``reason`` marks what it quotes."""
    warn(
        _rows_of(file),
        " are read as documents, since ",
        reason,
        ". If they are terms, give ",
        Setting("docs_in_rows", False),
        ".",
    )


def are_row_numbers(names: Sequence[object]) -> bool:
    """Whether these count up from 1, as R numbers rows, or from 0, as pandas does."""
    first = [str(name) for name in names[:_SAMPLE]]
    return any(first == list(map(str, range(start, start + len(first)))) for start in (0, 1))


def expand_numbers(names: Names) -> Names:
    """Among names that are all numbers, R's "1e+05" becomes 100000, like its neighbours."""
    odd = [name for name in names if not (name and name.isdecimal())]
    if not 0 < len(odd) < len(names) or not all(_SHORTENED_NUMBER.fullmatch(n or "") for n in odd):
        return names
    return [f"{float(name):.15g}" if name and "e" in name else name for name in names]


def make_named_matrix(
    cells: Any, rows: Names, columns: Names, is_turned: bool, file: str
) -> TextMatrix:
    """Terms × documents. Missing names are numbered, and repeated names are told apart."""
    terms, docs, cells = (columns, rows, cells.T) if is_turned else (rows, columns, cells)
    if sparse.issparse(cells) and 2 * cells.nnz >= cells.shape[0] * cells.shape[1]:
        cells = cells.toarray()
    return TextMatrix(
        cells,
        make_names_distinct(terms, "term", Quoted(repr(file))) or None,
        make_names_distinct(docs, "document", Quoted(repr(file))) or None,
    )


def make_names_distinct(names: Sequence[str | None], kind: str, where: str | Quoted) -> list[str]:
    """``names`` with blanks and repeats numbered. A warning says ``where`` they were found."""
    filled = [name or f"{kind[0]}{at}" for at, name in enumerate(names, 1)]
    given = [new for old, new in zip(names, filled, strict=True) if not old]
    if any(names) and given:
        names_given = Quoted(list_items(given))
        warn(f"Some {kind}s in ", where, " have no name, and are called ", names_given, ".")
    repeats = repeated_names(filled)
    if repeats:
        warn(
            f"Some {kind}s occur more than once in ",
            where,
            ". Each is kept, and the later ones got a number: ",
            Quoted(list_items(repeats)),
            ".",
        )
    return make_unique(filled)


def _rows_of(file: str) -> Message:
    return Message("The rows of ", Quoted(repr(file)))


def _columns_look_like_terms(rows: Names, columns: Names) -> bool:
    return len(columns) > 1 and _share(_is_word, columns) > 0.5 and _share(_is_word, rows) < 0.25


def _sample(names: Names) -> Names:
    return names[:: len(names) // _SAMPLE + 1]


def _share(test: Callable[[str], bool], names: Names) -> float:
    """The share of the names that pass a test, in a sample from all along them."""
    sample = _sample(names)
    return sum(test(name or "") for name in sample) / max(len(sample), 1)


def _is_document_name(name: str) -> bool:
    return bool(_DOCUMENT_NAME.fullmatch(name))


def _is_word(name: str) -> bool:
    """Whether a name is like the terms that programs make: letters in lower case, or t1."""
    if _NUMBERED_TERM.fullmatch(name):
        return True
    is_long_enough = len(name) > 1 or not name.isascii()
    is_plain = name == name.lower() and not re.search(r"[\d\s\[]", name)
    return (
        is_long_enough and is_plain and any(map(str.isalpha, name)) and not _is_document_name(name)
    )


def _pick_word(names: Names) -> str:
    words = [name for name in _sample(names) if name and _is_word(name)]
    return next(filter(str.isalpha, words), words[0])
