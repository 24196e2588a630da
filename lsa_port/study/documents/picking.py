"""The one rule by which every method of a study picks documents."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.learn.documents import repeat_groups
from lsa_port.linalg.norms import zero_columns
from lsa_port.progress import silent
from lsa_port.study.defaults import NO_DATA
from lsa_port.study.documents.by_column import rows_meeting
from lsa_port.study.documents.filters import Filter
from lsa_port.study.documents.positions import positions_in
from lsa_port.study.documents.repeats import text_numbers
from lsa_port.study.search.conditions import documents_meeting
from lsa_port.study.search.operators import read_operators
from lsa_port.study.stages import Stages
from lsa_port.text.stored import taken


def pick_rows(stages: Stages, which: Any) -> np.ndarray:
    """Positions, from a `Filter`, conditions on columns, or whatever `positions_in` takes."""
    docs = stages.docs
    if isinstance(which, Mapping):
        masks = [rows_meeting(stages, column, condition) for column, condition in which.items()]
        return np.flatnonzero(np.all([np.ones(len(docs), bool), *masks], axis=0))
    if not isinstance(which, Filter):
        return positions_in(which, docs, stages.source.row_index)
    mask = np.ones(len(docs), bool) if which.names is None else docs.isin(which.names)
    for column, condition in which.columns.items():
        mask &= rows_meeting(stages, column, condition, must_occur=False)
    if which.search:
        mask &= _holders(stages, which.search)
    rows = np.flatnonzero(mask)
    if which.skip_blanks or which.skip_repeats:
        contents = _contents(stages, rows)
        is_blank = contents == ""
        is_out = np.where(is_blank, which.skip_blanks, contents.duplicated() & which.skip_repeats)
        rows = rows[~is_out]
    return rows


def _holders(stages: Stages, search: str) -> np.ndarray:
    query = read_operators(search, stages.space(silent).terms)
    rest = query.text
    for phrase in query.required:
        rest = rest.replace(" ".join(phrase.split()), " ", 1)
    return documents_meeting(stages, [*query.required, *rest.split()], query.excluded)


def _contents(stages: Stages, rows: np.ndarray) -> pd.Index:
    """For each row a value that its repeats share, or "" if it is blank."""
    corpus, matrix = stages.source.corpus, stages.source.matrix
    if corpus is not None:
        # The first is there to give the number of the blank ones.
        texts = chain([""], taken(corpus.texts, rows))
        numbers = np.asarray(text_numbers(" ".join(text.casefold().split()) for text in texts))
        return pd.Index(np.where(numbers == numbers[0], "", numbers.astype(object))[1:], object)
    if matrix is None:
        raise LsaError(f"Blanks and repeats cannot be told from {NO_DATA}.", setting="contents")
    groups = repeat_groups(matrix).astype(object)
    return pd.Index(np.where(zero_columns(matrix.cells), "", groups)[rows], object)
