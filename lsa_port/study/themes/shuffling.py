"""Whether a theme is more than the same words would give if they were shuffled among the texts."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse, special

from lsa_port.linalg import top_n
from lsa_port.study.themes.word_rows import mark_rows, order_by_content, presence_of, term_lists

_SHUFFLES = 50
_WORDS_TO_SHUFFLE = 60_000
# Company is measured in windows of so many words. A long text would hold nearly all the common
# words, and sentences would keep apart the words that close them, however those are shuffled.
_WORDS_IN_WINDOW = 16
_WORDS_IN_OVERALL_TEST = 100
_MOST_Z_OF_ALL_WORDS = 300
# In standard deviations above the shuffles: for the corpus as a whole, and then for each theme.
_OVERALL_Z, _THEME_Z = 4.0, 1.28
# In an answer such as "more jobs", the word has little company to be tested by.
_SHARE_OF_SHORT_ANSWER = 1 / 3
_LEVEL_FOR_ONE_WORD = 0.001


def are_beyond_chance(
    themes: Sequence[Sequence[int]],
    counts: sparse.csr_array,
    document: np.ndarray,
    report: Callable[[], object],
) -> np.ndarray:
    """Whether each list of terms keeps closer company in passages × terms than shuffled words do.

    Themes are chosen for their company, so that test alone would pass some on noise. Therefore the
    corpus's commonest terms, which were not chosen so, have to pass it first.
    """
    random = np.random.default_rng(0)
    windows, words = _cut_into_windows(counts, document, random)
    presence = presence_of(counts)
    uses = np.bincount(words, minlength=counts.shape[1])
    commonest = [[term] for term in top_n(uses, _WORDS_IN_OVERALL_TEST) if uses[term] > 1]
    used, words = np.unique(words, return_inverse=True)
    lists = term_lists([*themes, *commonest], counts.shape[1])[used].tocoo()
    measures = [_company(windows, words, lists)]
    for _ in range(_SHUFFLES):
        report()
        measures.append(_company(windows, random.permutation(words), lists))
    z = _standardize(np.array(measures))
    # No single word may decide, since "wi" and "fi" stay together wherever "wi-fi" is moved.
    most = _MOST_Z_OF_ALL_WORDS / max(len(commonest), 1)
    overall = _standardize(np.minimum(z[:, len(themes) :], most).sum(axis=1))[0]
    has_company = z[0, : len(themes)] > _THEME_Z

    held, lengths = mark_rows(presence, themes), np.diff(presence.indptr)
    sizes = (held > 0).sum(axis=0)
    is_short = (1 / np.maximum(lengths, 1)) @ held >= _SHARE_OF_SHORT_ANSWER * sizes
    is_found = (overall > _OVERALL_Z) & (has_company | is_short)
    return is_found | _stand_alone(held, lengths, document)


def _stand_alone(held: sparse.csr_array, lengths: np.ndarray, document: np.ndarray) -> np.ndarray:
    """Whether each theme is mostly given as an answer of one word, and more so than by chance.

    Where most words are such answers, shuffling leaves them as they are and can disprove nothing.
    """
    is_alone = (lengths == 1) & (np.bincount(document, lengths)[document] == 1)
    alone, uses = (is_alone @ held).astype(int), held.sum(axis=0).astype(int)
    chance = is_alone.sum() / lengths.sum()
    is_unusual = special.bdtrc(alone - 1, uses, chance) < _LEVEL_FOR_ONE_WORD
    return (2 * alone > uses) & (is_unusual | (chance > 0.5))


def _cut_into_windows(
    counts: sparse.csr_array, document: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The window and the term of each word. A window may span passages, but not documents."""
    order = order_by_content(counts, document)
    is_first = np.diff(document, prepend=-1)[order] != 0
    enough = np.searchsorted(np.cumsum(np.diff(counts.indptr)[order]), _WORDS_TO_SHUFFLE) + 1
    cells = sparse.coo_array(counts[order[:enough]])
    # A matrix may count millions of uses, which would tell no more than a handful.
    uses = np.minimum(np.ceil(cells.data), _WORDS_IN_WINDOW).astype(int)
    passage, words = np.repeat(cells.row, uses), np.repeat(cells.col, uses)
    words = words[np.lexsort((random.random(len(words)), passage))]
    text = np.cumsum(is_first)[passage]
    place = np.arange(len(words)) - np.searchsorted(text, text)
    windows = np.cumsum(place % _WORDS_IN_WINDOW == 0) - 1
    return windows[:_WORDS_TO_SHUFFLE], words[:_WORDS_TO_SHUFFLE]


def _company(windows: np.ndarray, words: np.ndarray, lists: sparse.coo_array) -> np.ndarray:
    """For each list of terms, how far its neighbours are commoner than elsewhere, as a deviance."""
    terms, count = lists.shape
    cells = np.sort(windows * terms + words)
    window, term = np.divmod(cells[np.diff(cells, prepend=-1) > 0], terms)
    lengths, doc_freq = np.bincount(window), np.bincount(term, minlength=terms)
    starts = np.append(0, np.cumsum(lengths))
    presence = sparse.csr_array(
        (np.ones(len(term), np.float32), term, starts), (len(lengths), terms)
    )
    held = presence @ lists.toarray()
    beside = presence.T @ held
    # A term is not its own neighbour.
    beside[lists.coords] -= doc_freq[lists.row]
    neighbours = (lengths - 1.0) @ held
    at = np.flatnonzero(beside > 1)
    term, of_list = np.divmod(at, count)
    found, usual = beside.take(at), neighbours[of_list] * doc_freq[term] / lengths.sum()
    is_excess = found > usual
    deviance = special.kl_div(found[is_excess], usual[is_excess])
    return np.bincount(of_list[is_excess], deviance, count)


def _standardize(measures: np.ndarray) -> np.ndarray:
    """The real measure and then those of the shuffles, in standard deviations of the latter."""
    excess = (measures - measures[1:].mean(axis=0)).round(6)
    return excess / np.maximum(measures[1:].std(axis=0), 1e-6)
