"""A study's terms as they stand in its texts: their table, their phrases and their uses."""

from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress, silent
from lsa_port.matrix import TextMatrix, collocations
from lsa_port.matrix.concordances import find_uses
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.vocabulary import tabulate_terms
from lsa_port.study.filters import pick_rows
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus
from lsa_port.text.tokenizer import tokenizer_for


def tokenize(stages: Stages, text: str) -> list[str]:
    if not isinstance(text, str):
        raise LsaError(f"tokenize takes a text, not a {type(text).__name__}.")
    # Only the tokenizer that has counted knows the form in which each stem is shown.
    counts = stages.counts(silent)
    encoder = stages.space(silent).encoder if counts is None else counts.encoder
    return encoder.tokenizer(text)


def terms(stages: Stages, left_out: bool, progress: Progress, where: Any = None) -> pd.DataFrame:
    settings = stages.settings
    if stages.source.matrix is None:
        corpus = _require_texts(stages)
        tokenizer, positions = stages.tokenizer(progress), _positions(stages, where)
        bounds = (settings.min_docs, settings.max_docs)
        table = tabulate_terms(corpus, tokenizer, bounds, positions, left_out, progress)
        counts = stages.counts(progress) if stages.folded else None
        if counts is not None:
            table = _as_fitted(table, counts)
    else:
        counts = stages.counts(progress)
        assert counts is not None
        table = _terms_of_matrix(counts, _positions(stages, where))
    reasons = table.pop("left_out")
    weighted = stages.weighted(progress) if settings.best_terms or stages.is_fixed else None
    if weighted is not None:
        reasons = reasons.mask((reasons == "") & ~table.index.isin(weighted.terms), "not selected")
    return table.assign(left_out=reasons.to_numpy()) if left_out else table[reasons == ""]


def phrases(
    stages: Stages, top: int | None, min_count: int, where: Any, progress: Progress
) -> pd.DataFrame:
    corpus, positions = _require_texts(stages), _positions(stages, where)
    if positions is not None:
        corpus = corpus.subset(positions)
    return collocations(corpus, stages.tokenizer(progress), top, min_count, progress=progress)


def concordance(
    stages: Stages, term: str, width: int, top: int | None, where: Any, progress: Progress
) -> pd.DataFrame:
    corpus, counts = _require_texts(stages), stages.counts(progress)
    assert counts is not None
    tokenizer = tokenizer_for(corpus, stages.tokenizer(progress))
    among = _positions(stages, where)
    uses = find_uses(corpus, counts, tokenizer, term, width, among, top, progress)
    if stages.rows.labels is None:
        return uses
    return stages.rows.label(uses, uses["row"].to_numpy(np.intp))


def _require_texts(stages: Stages) -> Corpus:
    if stages.source.corpus is not None:
        return stages.source.corpus
    if stages.source.matrix is None:
        raise LsaError(f"This needs the texts, and this is {NO_DATA}.", setting="contents")
    raise LsaError("This needs the texts, and a matrix has only their counts.")


def _positions(stages: Stages, where: Any) -> np.ndarray | None:
    return None if where is None else np.unique(pick_rows(stages, where))


def _terms_of_matrix(counts: TextMatrix, positions: np.ndarray | None) -> pd.DataFrame:
    m = counts if positions is None else counts[:, positions]
    columns = {"forms": m.terms, "count": m.sum(axis=1), "documents": (m != 0).sum(axis=1)}
    table = pd.DataFrame(columns).astype({"documents": int}).assign(left_out="")
    if positions is not None:
        table = table[table["documents"] > 0]
    return table.rename_axis("term").sort_values("count", ascending=False, kind="stable")


def _as_fitted(table: pd.DataFrame, counts: TextMatrix) -> pd.DataFrame:
    """A table of the terms of all the texts, with the names and the bounds of the fitted ones."""
    is_word = table["left_out"].isin(["", "too rare", "too common"]).to_numpy()
    names = table.index.tolist()
    # With more texts, another form of a word may be the commonest.
    for row in np.flatnonzero(is_word & ~table.index.isin(counts.terms)).tolist():
        query = counts.encoder.read(names[row])
        if len(query.terms) == 1 and not query.unknown and query.terms[0] not in table.index:
            names[row] = query.terms[0]
    table = table.set_axis(name_index(names).rename("term"))
    reasons = table["left_out"].replace("", "new since the fit")
    return table.assign(left_out=reasons.mask(is_word & table.index.isin(counts.terms), ""))
