"""The vocabulary of a corpus: the table of its terms, and the pairs that could be phrases."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import xlogy

from lsa_port.core.checks import check_bounds, check_count, check_top
from lsa_port.core.progress import Progress, check_progress, silent
from lsa_port.matrix.building import is_kept_anyway
from lsa_port.matrix.counting import TermCounts, fit_terms
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.storage import document_frequencies, sum_over_blocks, take_columns
from lsa_port.matrix.text_matrix import Texts
from lsa_port.text.corpus import as_corpus
from lsa_port.text.numbering import BREAK
from lsa_port.text.tokenized import TokenizedTexts, TokenRanges
from lsa_port.text.tokenizer import LEFT_OUT, Tokenizer, tokenizer_for

# A pair of words or terms is one number, with the first in its upper 32 bits.
_LOWER_HALF = 2**32 - 1


def list_terms(
    corpus: Texts,
    tokenizer: Tokenizer,
    min_docs: int | None = None,
    max_docs: int | None = None,
    *,
    left_out: bool = False,
    progress: Progress | None = None,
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
    corpus = as_corpus(corpus)
    tokenizer, bounds = tokenizer_for(corpus, tokenizer), (min_docs, max_docs)
    table = tabulate_terms(corpus.texts, tokenizer, bounds, None, left_out, progress)
    return table if left_out else table.drop(columns="left_out")


def collocations(
    corpus: Texts,
    tokenizer: Tokenizer,
    top: int | None = 50,
    min_count: int = 2,
    *,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Propose phrases: the pairs of terms that most surely belong together.

    Two words are a pair if no other word, punctuation or blank line stands between them. The score
    is the log-likelihood ratio G² of the 2×2 table of all such pairs, by whether the first and the
    second are these terms. Pairs that are rarer than chance, or hold a word that the tokenizer
    leaves out, are not proposed.

    Parameters
    ----------
    corpus
        The texts.
    tokenizer
        How a text becomes terms. A phrase that it already has counts as one word.
    top
        How many to give, or ``None`` for all.
    min_count
        The fewest uses of a pair.
    progress
        Called with the share that is done.

    Returns
    -------
    pandas.DataFrame
        For each phrase, in its commonest form and ready for ``phrases=``: its ``count``, its
        number of ``documents`` and its ``log_likelihood``. The best come first.

    Examples
    --------
    >>> corpus = lp.Corpus(["Slow customer service.", "Customer service was kind", "It was slow"])
    >>> lp.collocations(corpus, lp.StudyTokenizer("english")).index.tolist()
    ['customer service']
    """
    check_top(top)
    check_count("min_count", min_count)
    progress = check_progress(progress)
    corpus = as_corpus(corpus)
    tokens = TokenizedTexts(corpus.texts, tokenizer_for(corpus, tokenizer), progress)
    return tabulate_phrases(tokens.by_document(), top, min_count, progress)


def tabulate_phrases(
    texts: TokenRanges, top: int | None, min_count: int = 2, progress: Progress = silent
) -> pd.DataFrame:
    """The table of `collocations`. For passages, its column ``documents`` counts those."""
    words, (term_of_word, is_term, _) = texts.tokens.words, texts.tokens.kinds
    word_pairs, uses, documents = _count_pairs(texts, progress)
    first_words, second_words = _split_pairs(word_pairs)
    first, second = term_of_word[first_words], term_of_word[second_words]
    uses_as_first, uses_as_second = np.bincount(first, uses), np.bincount(second, uses)

    # A pair of terms has the uses of all its pairs of words, and is shown as the commonest.
    which, term_pairs = pd.factorize(_join_pairs(first, second))
    uses_as_terms = uses * (is_term[first_words] & is_term[second_words] & (first != second))
    count, most_uses = np.bincount(which, uses_as_terms)[which], np.zeros(len(term_pairs), np.int64)
    np.maximum.at(most_uses, which, uses_as_terms)
    row, column, total = uses_as_first[first], uses_as_second[second], float(uses.sum())
    is_above_chance = count * total >= row * column
    at = np.flatnonzero(
        (uses_as_terms == most_uses[which]) & (count >= min_count) & is_above_chance
    )

    join_words = texts.tokens.tokenizer.rules.join_words
    shown = zip(first_words[at].tolist(), second_words[at].tolist(), strict=True)
    phrases = np.array([join_words((words[one], words[other])) for one, other in shown], object)
    likelihood = _log_likelihood(count[at], row[at], column[at], total)
    order = np.lexsort((phrases, -likelihood))
    order = order[~pd.Index(which[at[order]]).duplicated()][:top]
    columns = {
        "count": count[at[order]].astype(np.int64),
        "documents": documents.reindex(term_pairs[which[at[order]]]).to_numpy(),
        "log_likelihood": likelihood[order],
    }
    return pd.DataFrame(columns, name_index(phrases[order].tolist()).rename("phrase"))


def tabulate_terms(
    texts: Sequence[str] | TokenRanges,
    tokenizer: Tokenizer,
    bounds: tuple[int | None, int | None],
    positions: np.ndarray | None,
    left_out: bool,
    progress: Progress | None,
) -> pd.DataFrame:
    """The table of `list_terms`, always with the column ``left_out``.

    With ``positions`` only those documents are counted, but all decide what a term is.
    """
    min_docs, max_docs = bounds
    check_bounds("docs", min_docs, max_docs)
    found = fit_terms(texts, len(texts), tokenizer, progress, with_left_out=True)
    cells = found.builder.build()
    documents = document_frequencies(cells)
    terms, forms = list(found.terms), _forms_by_row(found)

    reasons = np.full(len(terms), "", object)
    is_bounded = ~is_kept_anyway(name_index(terms), found.tokenizer)
    reasons[is_bounded & (documents < (min_docs or 0))] = "too rare"
    reasons[is_bounded & (documents > (np.inf if max_docs is None else max_docs))] = "too common"
    for row in np.flatnonzero(documents).tolist():
        if terms[row].startswith(LEFT_OUT):
            _, reasons[row], name = terms[row].split(BREAK)
            terms[row] = forms.get(row, [name])[0]

    if positions is not None:
        cells = take_columns(cells, positions)
        documents = document_frequencies(cells)
    is_listed = (documents > 0) & ((reasons != "punctuation") if left_out else (reasons == ""))
    counts = sum_over_blocks(cells, lambda block: block.sum(axis=1)).astype(np.int64)
    # Terms that are equally common stand in the order of their characters.
    rows = np.array(sorted(np.flatnonzero(is_listed).tolist(), key=terms.__getitem__), np.intp)
    rows = rows[np.argsort(-counts[rows], kind="stable")]
    columns = {
        "forms": [", ".join(forms.get(row) or [terms[row]]) for row in rows.tolist()],
        "count": counts[rows],
        "documents": documents[rows],
        "left_out": reasons[rows].tolist(),
    }
    return pd.DataFrame(columns, name_index([terms[row] for row in rows.tolist()]).rename("term"))


def _forms_by_row(found: TermCounts) -> dict[int, list[str]]:
    """The words that are counted in each row, commonest first. An n-gram has none."""
    used = np.flatnonzero((found.rows >= 0) & (found.uses > 0))
    words = found.words
    used = np.array(sorted(used.tolist(), key=words.__getitem__), np.intp)
    lengths = np.fromiter((len(words[at]) for at in used.tolist()), np.intp, len(used))
    used = used[np.lexsort((lengths, -found.uses[used]))]
    show_word = found.tokenizer.rules.show_word
    forms: dict[int, list[str]] = {}
    for at, row in zip(used.tolist(), found.rows[used].tolist(), strict=True):
        forms.setdefault(row, []).append(show_word(words[at]))
    return forms


def _log_likelihood(
    both: np.ndarray, row: np.ndarray, column: np.ndarray, total: float
) -> np.ndarray:
    """Dunning's G² of 2×2 tables, from their first cell, their first margins and their total."""
    cells = (
        (both, row * column),
        (row - both, row * (total - column)),
        (column - both, (total - row) * column),
        (total - row - column + both, (total - row) * (total - column)),
    )
    # A cell whose margins multiply to 0 is empty, and adds nothing.
    return 2 * np.sum(
        [xlogy(n, n * total / np.maximum(margins, 1)) for n, margins in cells], axis=0
    )


def _count_pairs(
    texts: TokenRanges, progress: Progress
) -> tuple[np.ndarray, np.ndarray, pd.Series]:
    """The pairs of neighbours and their uses; and the number of texts of each pair of terms."""
    kinds = texts.tokens.kinds
    uses, documents = [], []
    for found in texts.occurrences(progress, "Finding phrases"):
        word, text = found.item.astype(np.int64), found.text
        is_word = kinds.is_word[word]
        at = np.flatnonzero(is_word[:-1] & is_word[1:] & (text[:-1] == text[1:]))
        uses.append(np.unique(_join_pairs(word[at], word[at + 1]), return_counts=True))

        at = at[kinds.is_term[word[at]] & kinds.is_term[word[at + 1]]]
        which, term_pairs = pd.factorize(_join_pairs(kinds.key[word[at]], kinds.key[word[at + 1]]))
        once_in_each_text = pd.unique(_join_pairs(which.astype(np.int64), text[at])) >> 32
        documents.append((term_pairs, np.bincount(once_in_each_text, minlength=len(term_pairs))))
    word_pairs, all_uses = _add_up(uses)
    term_pairs, all_documents = _add_up(documents)
    return word_pairs, all_uses, pd.Series(all_documents, term_pairs)


def _join_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first << 32 | second


def _split_pairs(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return pairs >> 32, pairs & _LOWER_HALF


def _add_up(parts: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct numbers in some batches, and the sum of each one's counts."""
    numbers, counts = map(np.concatenate, zip(*parts, strict=True))
    which, distinct = pd.factorize(numbers)
    return distinct, np.bincount(which, counts, len(distinct)).astype(np.int64)
