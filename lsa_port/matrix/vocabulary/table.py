"""The table of a corpus's terms, and of the words that did not become one."""

import numpy as np
import pandas as pd

from lsa_port.matrix.corpus_counts import is_kept_anyway, tokenizer_for
from lsa_port.matrix.counting import LEFT_OUT, Tally, document_frequencies, fit_terms
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.parts import columns_taken, for_each_row
from lsa_port.progress import Progress, silent
from lsa_port.text.bounds import checked_bounds
from lsa_port.text.corpus import Corpus
from lsa_port.text.packing import BREAK
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.words.tokenizer import StudyTokenizer


def list_terms(
    corpus: Corpus,
    tokenizer: Tokenizer,
    min_docs: int | None = None,
    max_docs: int | None = None,
    *,
    left_out: bool = False,
    progress: Progress = silent,
) -> pd.DataFrame:
    """List the terms of a corpus, commonest first.

    Parameters
    ----------
    corpus
        The texts.
    tokenizer
        How a text becomes terms.
    min_docs, max_docs
        Bounds on the number of documents that hold a term, as for `trim_terms`.
    left_out
        Whether to list the words that are no terms too, and add the column ``left_out``.
    progress
        Called with the share that is done.

    Returns
    -------
    pandas.DataFrame
        For each term its ``forms`` (commonest first, between commas), its ``count`` and its number
        of ``documents``. ``left_out`` is empty for a term, and otherwise one of "stop word",
        "dropped", "too short", "too long", "number", "link", "e-mail address", "handle",
        "hashtag", "emoji", "too rare" and "too common". Markup and punctuation are not listed.

    Examples
    --------
    >>> corpus = lp.Corpus(["The library", "libraries, a library"])
    >>> tokenizer = lp.StudyTokenizer("english", True, stopwords=["the"])
    >>> lp.list_terms(corpus, tokenizer, left_out=True)  # doctest: +NORMALIZE_WHITESPACE
                          forms  count  documents   left_out
    term
    library  library, libraries      3          2
    a                         a      1          1  too short
    the                     the      1          1  stop word
    """
    table = tabulate_terms(corpus, tokenizer, (min_docs, max_docs), None, left_out, progress)
    return table if left_out else table.drop(columns="left_out")


def tabulate_terms(
    corpus: Corpus,
    tokenizer: Tokenizer,
    bounds: tuple[int | None, int | None],
    positions: np.ndarray | None,
    left_out: bool,
    progress: Progress,
) -> pd.DataFrame:
    """With ``positions`` only those documents are counted, but all decide what a term is."""
    min_docs, max_docs = bounds
    checked_bounds("docs", min_docs, max_docs)
    tokenizer = tokenizer_for(corpus, tokenizer)
    tally = fit_terms(corpus.texts, len(corpus), tokenizer, progress, with_left_out=True)
    cells = tally.draft.finished()
    documents = document_frequencies(cells)
    terms, forms = list(tally.terms), _forms_by_row(tally)

    reasons = np.full(len(terms), "", object)
    is_bounded = ~is_kept_anyway(name_index(terms), tally.tokenizer)
    reasons[is_bounded & (documents < (min_docs or 0))] = "too rare"
    reasons[is_bounded & (documents > (np.inf if max_docs is None else max_docs))] = "too common"
    for row in np.flatnonzero(documents).tolist():
        if terms[row].startswith(LEFT_OUT):
            _, reasons[row], name = terms[row].split(BREAK)
            terms[row] = forms.get(row, [name])[0]

    cells = cells if positions is None else columns_taken(cells, positions)
    documents = document_frequencies(cells)
    is_listed = (documents > 0) & ((reasons != "punctuation") if left_out else (reasons == ""))
    counts = for_each_row(cells, lambda part: part.sum(axis=1)).astype(np.int64)
    rows = np.array(sorted(np.flatnonzero(is_listed).tolist(), key=terms.__getitem__), np.intp)
    rows = rows[np.argsort(-counts[rows], kind="stable")]
    columns = {
        "forms": [", ".join(forms.get(row) or [terms[row]]) for row in rows.tolist()],
        "count": counts[rows],
        "documents": documents[rows],
        "left_out": reasons[rows].tolist(),
    }
    return pd.DataFrame(columns, name_index([terms[row] for row in rows.tolist()]).rename("term"))


def _forms_by_row(tally: Tally) -> dict[int, list[str]]:
    """The words that are counted in each row, commonest first. An n-gram has none."""
    used = np.flatnonzero((tally.rows >= 0) & (tally.uses > 0))
    words = tally.words
    used = np.array(sorted(used.tolist(), key=words.__getitem__), np.intp)
    lengths = np.fromiter((len(words[at]) for at in used.tolist()), np.intp, len(used))
    used = used[np.lexsort((lengths, -tally.uses[used]))]
    rules = tally.tokenizer._rules if isinstance(tally.tokenizer, StudyTokenizer) else None
    forms: dict[int, list[str]] = {}
    for at, row in zip(used.tolist(), tally.rows[used].tolist(), strict=True):
        form = rules.in_words(words[at]) if rules and " " in words[at] else words[at]
        forms.setdefault(row, []).append(form)
    return forms
