"""Makes a document of each sentence, paragraph or line of some texts."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice
from lsa_port.core.progress import Progress
from lsa_port.io.sources import SPLITS, normalize_line_ends
from lsa_port.io.tables.columns import with_columns
from lsa_port.table.cells import as_text
from lsa_port.table.columns import as_list
from lsa_port.table.details import as_series, details_of
from lsa_port.table.headings import free_heading
from lsa_port.table.hidden import hidden_rows_of, set_hidden_rows
from lsa_port.table.origins import source_headings
from lsa_port.table.storage import Store, cells_of, in_batches, object_series
from lsa_port.text.corpus import Corpus, Tokens, is_pretokenized, make_unique, token_spans
from lsa_port.text.files import require_size
from lsa_port.text.numbering import ranges
from lsa_port.text.sentences import find_passages
from lsa_port.text.words import HAS_WORD

_BLANK_LINES = re.compile(r"\n\s*\n")


def split_text(blocks: Iterable[str], split: str, name: str) -> Iterator[str]:
    """The parts of a text that comes in blocks of whole lines. None is empty."""
    if split == "lines":
        parts: Iterable[str] = (line for block in blocks for line in block.split("\n"))
    else:
        parts = _split_paragraphs(blocks, name)
    if split == "sentences":
        found = (find_passages(batch).texts(batch) for batch in in_batches(parts, len))
        parts = (sentence for some in found for sentence in some if HAS_WORD.search(sentence))
    return filter(None, map(str.strip, parts))


def split_corpus(corpus: Corpus, split: str, progress: Progress) -> Corpus:
    """A document for each part of each text, with the labels, columns and index of its row.

    The column of texts holds the parts, and a new one names their rows. A blank text stays as one.
    """
    check_choice("split", split, SPLITS)
    sizes = []

    def all_parts() -> Iterator[str]:
        for parts in _parts_of_each(corpus.texts, split, progress):
            sizes.append(len(parts))
            yield from parts

    # On disk, a list of tokens would become a plain text.
    texts = list(all_parts()) if is_pretokenized(corpus) else Store().column(all_parts())

    rows = np.repeat(np.arange(len(corpus)), sizes)
    numbers = ranges(np.ones(len(sizes), int), np.array(sizes, int))
    numbered = zip(rows.tolist(), numbers.tolist(), strict=True)
    names = make_unique([f"{corpus.names[row]}:{number}" for row, number in numbered])
    row_index = None
    if corpus.row_index is not None:
        # As after pandas' extractall, the rows keep their index, and a level tells parts apart.
        outer = corpus.row_index[rows]
        levels = [*map(outer.get_level_values, range(outer.nlevels)), numbers]
        level_names = [*outer.names, free_heading("part", outer.names)]
        row_index = pd.MultiIndex.from_arrays(levels, names=level_names)
    return Corpus(
        texts,
        names,
        None if corpus.labels is None else [corpus.labels[row] for row in rows.tolist()],
        table=_table_of_parts(corpus, texts, rows),
        row_index=row_index,
    )


def mark_source(table: pd.DataFrame, heading: Hashable) -> pd.DataFrame:
    """``table``, with a note that this column names the file or the row of each part."""
    # Parts that are split again still come from the first source.
    if not source_headings(table):
        table.attrs["details"] = {**details_of(table), heading: {"names_source": True}}
    return table


def add_source_column(table: pd.DataFrame, names: Sequence[str]) -> None:
    """Put a first column into a table, with the name of the text that each row is from."""
    heading = free_heading("row", table.columns)
    table.insert(0, heading, object_series(names))
    mark_source(table, heading)


def _parts_of_each(texts: Sequence[str], split: str, progress: Progress) -> Iterator[list[str]]:
    if split != "sentences":
        for text in texts:
            if isinstance(text, Tokens):
                # A list of tokens has no lines.
                yield [text]
            else:
                yield list(split_text([normalize_line_ends(text)], split, "a text")) or [""]
        return
    passages = find_passages(texts, progress)
    for text, (first, last) in zip(texts, pairwise(passages.bounds.tolist()), strict=True):
        starts, ends = passages.start[first:last].tolist(), passages.end[first:last].tolist()
        if isinstance(text, Tokens):
            cuts = np.searchsorted([start for start, _ in token_spans(text)], starts[1:]).tolist()
            yield [Tokens(text.tokens[start:end]) for start, end in pairwise([0, *cuts, None])]
        else:
            yield [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _table_of_parts(corpus: Corpus, texts: Sequence[str], rows: np.ndarray) -> pd.DataFrame:
    whole = corpus.positional_table
    if whole is None:
        whole = pd.DataFrame(index=range(len(corpus)))
        if corpus.labels is not None:
            whole["label"] = object_series(corpus.labels)
            whole.attrs = {"columns": {"label": "label"}, "typed_labels": True}
    table = whole.iloc[rows].reset_index(drop=True)
    hidden = hidden_rows_of(whole)
    set_hidden_rows(table, None if hidden is None else hidden.around_parts(np.bincount(rows)))
    roles = whole.attrs.get("columns", {})
    headings = as_list(roles.get("text")) or [free_heading("text", table.columns)]

    # Where several columns were joined, each part stays in the one that it came from.
    is_placed = np.zeros(len(rows), bool)
    for heading in headings[:-1]:
        cells = [normalize_line_ends(as_text(cell)) for cell in cells_of(whole[heading])]
        pairs = zip(texts, rows.tolist(), strict=True)
        is_here = ~is_placed & [normalize_line_ends(text) in cells[row] for text, row in pairs]
        table[heading] = _only_where(texts, is_here)
        is_placed |= is_here
    table[headings[-1]] = _only_where(texts, ~is_placed) if is_placed.any() else as_series(texts)

    add_source_column(table, [corpus.names[row] for row in rows.tolist()])
    text = headings if len(headings) > 1 else headings[0]
    return with_columns(table, text, roles.get("label"))


def _only_where(texts: Sequence[str], mask: np.ndarray) -> pd.Series:
    cells = (text if is_wanted else None for text, is_wanted in zip(texts, mask, strict=True))
    return object_series(Store().column(cells))


def _split_paragraphs(blocks: Iterable[str], name: str) -> Iterator[str]:
    begun: list[str] = []
    length = 0
    for block in blocks:
        # The end of the line before it is the first half of any break at the start of a block.
        first, *others = _BLANK_LINES.split("\n" + block)
        begun.append(first[1:])
        if others:
            yield "".join(begun)
            yield from others[:-1]
            begun, length = [others[-1]], 0
        length += len(begun[-1])
        require_size(length, name, "Split it into lines.")
    yield "".join(begun)
