"""`Units`: which documents are independent of each other, for every test, interval and fold."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, format_count
from lsa_port.learn.design import Design
from lsa_port.learn.documents import without_forwarding
from lsa_port.learn.near_repeats import connect, group_near_repeats, join_groups
from lsa_port.matrix import TextMatrix
from lsa_port.study.findings import quote
from lsa_port.study.tables import table_of
from lsa_port.table.columns import Column, Table, as_list
from lsa_port.table.headings import fold_text
from lsa_port.table.origins import combine_groups, file_headings, find_origins, number_cells
from lsa_port.text import Corpus

Reason = Literal["column", "source", "speaker", "repeats"]

# A short answer has at most so many terms and words. Many people may give it alike.
_SHORT_TERMS = 4
_SHORT_WORDS = 6
# Below this share of the documents, short answers are not what people were asked for.
_FEW_SHORT_ANSWERS = 0.05
# Texts with more terms than this are left to `group_near_repeats`, unless they are equal.
_FEW_TERMS = 8
# A copy may add so many words at the ends of a text, but at most one for every two of its own.
_ADDED_WORDS = 3
_WORDS_FOR_EACH_ADDED = 2
# Equal rows are copies if fewer than this many would be equal by chance.
_EXPECTED_BY_CHANCE = 0.05
_ROWS_FOR_EACH_COPY = 5
_CUT_WORD = re.compile(r" \S*(?:…|\.{3})$")
_HANDLE = re.compile(r"(?<!\w)@\w")
_REASONS = {
    "source": "the parts of one text",
    "speaker": "the turns of one speaker",
    "repeats": "repeats and near repeats of a text",
}


@dataclass(frozen=True, repr=False, eq=False)
class Units:
    """The sets of documents that are independent of each other. ``str`` says what they are.

    Parameters
    ----------
    codes
        The number of each document's unit, from 0, in the order of the corpus.
    weights
        What each document counts for in a test: 1, or 1/n for each of n copies.
    index
        That of the study.
    reasons
        What put documents together: the user's "column"; or any of one "source" that was split, one
        "speaker", and "repeats". There are none if each document is a unit.
    column
        The heading that the setting ``unit`` names, or ``None``.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"text": ["loud", "cold", "late"], "guest": ["Al", "Bo", "Al"]})
    >>> units = lp.Study(table, text="text", unit="guest").units()
    >>> units.count, units.assignments.tolist()
    (2, [0, 1, 0])
    """

    codes: np.ndarray
    weights: np.ndarray
    index: pd.Index
    reasons: tuple[Reason, ...] = ()
    column: Hashable = None

    @property
    def count(self) -> int:
        """The number of units."""
        return int(self.codes.max(initial=-1)) + 1

    @property
    def assignments(self) -> pd.Series:
        """The number of each document's unit."""
        return pd.Series(self.codes, self.index, name="unit", copy=True)

    @cached_property
    def design(self) -> Design:
        """The units in the form that the tests take."""
        return Design(self.codes, self.weights)

    def __str__(self) -> str:
        documents = format_count(len(self.codes), "document")
        if not self.reasons:
            return f"Each document counts as an independent unit: {self.count:,} in all."
        units = format_count(self.count, "independent unit")
        if "column" in self.reasons:
            return f"The {documents} are {units}, one for each {quote(self.column)}."
        first, *others = (_REASONS[reason] for reason in self.reasons)
        reasons = ", and so are ".join([f"{first} are one unit", *others])
        return f"The {documents} are {units}: {reasons}."

    def __repr__(self) -> str:
        return f"<Units: {self}>"


def find_units(
    unit: Any, corpus: Corpus | None, table: Table, counts: TextMatrix | None, index: pd.Index
) -> Units:
    """The units under the setting ``unit``. Only ``None`` needs the ``counts``."""
    alone, ones = np.arange(len(index)), np.ones(len(index))
    if unit is False:
        return Units(alone, ones, index)
    sources, speakers = find_origins(table_of(corpus), len(index))
    if unit is not None:
        column = unit_column(table, unit)
        named = number_cells(column)
        # Rows that name nobody are still one unit if they were split from one text.
        codes = np.where(named >= 0, named, -1 - sources)
        return Units(pd.factorize(codes)[0], ones, index, ("column",), column.name)

    origins = join_groups(sources, speakers)
    repeats = alone if counts is None else _find_repeats(corpus, table, counts)
    codes = pd.factorize(_join_copied_origins(origins, repeats))[0]
    copies = combine_groups(codes, repeats)
    found: dict[Reason, np.ndarray] = {"source": sources, "speaker": speakers, "repeats": copies}
    reasons = tuple(reason for reason, groups in found.items() if pd.Index(groups).has_duplicates)
    return Units(codes, 1 / np.bincount(copies)[copies], index, reasons)


def take_units(units: Units, mask: np.ndarray) -> Units:
    """The units of some of the documents."""
    codes = pd.factorize(units.codes[mask])[0]
    reasons = units.reasons if units.column is not None or pd.Index(codes).has_duplicates else ()
    return Units(codes, units.weights[mask], units.index[mask], reasons, units.column)


def unit_column(table: Table, heading: Hashable) -> Column:
    """The column that the setting ``unit`` names."""
    column = table.column(heading, "unit")
    if column.kind == "empty":
        raise LsaError(f"The column {column.name!r} is empty.", setting="unit")
    return column


def _join_copied_origins(origins: np.ndarray, repeats: np.ndarray) -> np.ndarray:
    """Join each origin to one that has more than half of its documents too.

    One greeting that all the speeches share does not make them one.
    """
    sizes = np.bincount(origins)
    rows = pd.DataFrame({"origin": origins, "repeat": repeats, "size": sizes[origins]})
    rows = rows[np.bincount(repeats)[repeats] > 1]
    # Each text is credited to the largest origin that has it.
    by_size = rows.sort_values("size", ascending=False, kind="stable")
    rows["owner"] = by_size.groupby("repeat")["origin"].transform("first")
    shared = rows.groupby(["origin", "owner"]).size().reset_index(name="documents")
    shared = shared[2 * shared["documents"] > sizes[shared["origin"]]]
    return connect(shared[["origin", "owner"]].to_numpy().T, len(sizes))[origins]


def _find_repeats(corpus: Corpus | None, table: Table, counts: TextMatrix) -> np.ndarray:
    """A number for each document, which its repeats and near repeats share."""
    near = group_near_repeats(counts)
    if corpus is None:
        return near
    presence = sparse.csc_array(counts.cells != 0)
    terms = np.diff(presence.indptr)
    # Equal texts have equal counts, so most long ones need not be read.
    checksums = pd.Series(np.sqrt(np.arange(2, presence.shape[0] + 2)) @ presence)
    read = np.flatnonzero((terms <= _FEW_TERMS) | checksums.duplicated(keep=False))
    texts = [without_forwarding(fold_text(corpus.texts[at])) for at in read.tolist()]
    text_of, distinct = pd.factorize(np.array(texts, object))

    equal = np.arange(len(terms)) + len(distinct)
    equal[read] = text_of
    is_short = np.zeros(len(terms), bool)
    is_short[read] = np.array([_has_few_words(text) for text in distinct], bool)[text_of]
    is_short &= terms <= _SHORT_TERMS
    if is_short.mean() < _FEW_SHORT_ANSWERS:
        # Among long texts, a few words that no other text uses are a slogan and not an answer.
        uses = presence @ (1 / np.bincount(equal)[equal])
        is_short &= (terms == 0) | ((uses > 1.5).astype(float) @ presence > 0)

    same = equal.copy()
    same[read] = _group_with_longer(distinct.tolist())[text_of]
    copied = np.arange(len(terms))
    if pd.Index(equal[is_short]).has_duplicates:
        copied = _find_copied_rows(equal, _number_other_cells(table_of(corpus), table, len(terms)))
    return join_groups(near, np.where(is_short, -1 - copied, same))


def _has_few_words(text: str) -> bool:
    """A message to somebody's handle is no answer, however short."""
    return text.count(" ") < _SHORT_WORDS and not _HANDLE.search(text)


def _group_with_longer(texts: Sequence[str]) -> np.ndarray:
    """A number for each of some different texts, shared with those that add words at its ends."""
    texts = [_CUT_WORD.sub("", text) for text in texts]
    position = {text: at for at, text in enumerate(texts) if not _has_few_words(text)}
    pairs = [
        (at, position[inner])
        for at, text in enumerate(texts)
        for inner in _without_ends(text)
        if inner in position
    ]
    return connect(np.array(pairs, np.intp).reshape(-1, 2).T, len(texts))


def _without_ends(text: str) -> Iterator[str]:
    """The text, and each one that it may be a longer copy of."""
    words = text.split(" ")
    most = min(_ADDED_WORDS, len(words) // (_WORDS_FOR_EACH_ADDED + 1))
    for added in range(most + 1):
        for start in range(added + 1):
            yield " ".join(words[start : len(words) - added + start])


def _number_other_cells(frame: pd.DataFrame, table: Table, count: int) -> np.ndarray:
    """A number for each row, shared by those that agree in every column but the text and file."""
    skipped = [*as_list(frame.attrs.get("columns", {}).get("text")), *file_headings(frame)]
    columns = [table.column_at(at) for at, name in enumerate(frame) if name not in skipped]
    return combine_groups(np.zeros(count, int), *(column.cells.codes for column in columns))


def _find_copied_rows(texts: np.ndarray, others: np.ndarray) -> np.ndarray:
    """A number for each row, shared by copies. For a short answer, only its row can tell.

    Equal rows are copies if they agree in cells that are too rare for chance, such as a time. And
    if every row of the table is there twice, so is each short answer.
    """
    rows = combine_groups(texts, others)
    sizes = np.bincount(rows)
    with_text, with_others = (np.bincount(each)[each] - sizes[rows] for each in (texts, others))
    # Cells that no other row has are less of a surprise where other rows often share theirs.
    with_others = with_others + np.mean(with_others > 0)
    is_copied = (with_text + 1) * with_others < _EXPECTED_BY_CHANCE * (len(rows) - sizes[rows])
    # With few different rows, it is no surprise that an answer has its cells to itself.
    is_copied &= len(sizes) >= 1 / _EXPECTED_BY_CHANCE
    copies = int(np.gcd.reduce(sizes))
    if len(sizes) < _ROWS_FOR_EACH_COPY * copies:
        copies = 1
    turn = pd.Series(rows).groupby(rows).cumcount().to_numpy() // copies
    return combine_groups(rows, np.where(is_copied, 0, turn))
