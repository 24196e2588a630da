"""A study's terms, as they stand in its texts."""

import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.matrix import list_terms
from lsa_port.progress import Progress
from lsa_port.study.defaults import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus, Tokenizer


def texts_and_tokenizer(stages: Stages, progress: Progress) -> tuple[Corpus, Tokenizer]:
    corpus, matrix = stages.source
    if corpus is None and matrix is None:
        raise LsaError(f"This needs the texts, and this is {NO_DATA}.", setting="contents")
    if corpus is None:
        raise LsaError("This needs the texts, and a matrix has only their counts.")
    return corpus, stages.tokenizer(progress)


def fitted_tokenizer(stages: Stages, progress: Progress) -> Tokenizer:
    """The one that knows the form in which each stem is shown."""
    return (
        stages.counts(progress) if stages.source.has_data else stages.space(progress)
    ).encoder.tokenizer  # type: ignore[union-attr]


def terms(stages: Stages, left_out: bool, progress: Progress) -> pd.DataFrame:
    settings = stages.settings
    if stages.source.matrix is not None and (m := stages.counts(progress)) is not None:
        columns = {"forms": m.terms, "count": m.sum(axis=1), "documents": (m != 0).sum(axis=1)}
        table = pd.DataFrame(columns).astype({"documents": int}).assign(left_out="")
        table = table.rename_axis("term").sort_values("count", ascending=False, kind="stable")
    else:
        bounds = settings.min_docs, settings.max_docs
        data = texts_and_tokenizer(stages, progress)
        table = list_terms(*data, *bounds, left_out=left_out, progress=progress)
    reasons = table.pop("left_out") if "left_out" in table else pd.Series("", table.index)
    if (settings.best_terms or stages.is_fixed) and (m := stages.weighted(progress)) is not None:
        reasons = reasons.mask((reasons == "") & ~table.index.isin(m.terms), "not selected")
    return table.assign(left_out=reasons.to_numpy()) if left_out else table[reasons == ""]
