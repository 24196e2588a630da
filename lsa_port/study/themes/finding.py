"""Finding themes as lists of words. Arrays only.

Words get vectors from the company that they keep, so that "bag" lies beside "luggage" although few
texts use both. Samples of the passages are clustered by those vectors many times over. A cluster
that keeps coming back is a theme, and is replaced by the few words that best pick out its passages.

A passage is a row of counts here: a whole text, or a sentence. ``docs/methods.md`` has the steps.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse, special
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from lsa_port.core.progress import Progress
from lsa_port.learn.clustering import indicators
from lsa_port.linalg import top_n, truncated_svd, unit_columns, unit_rows
from lsa_port.linalg.threads import one_thread
from lsa_port.matrix.cells import to_dense
from lsa_port.study.themes.clusters import (
    as_columns,
    direction_groups,
    group_sums,
    held_out_fits,
    on_grid,
    term_profiles,
)
from lsa_port.study.themes.shuffling import are_beyond_chance
from lsa_port.study.themes.word_rows import (
    idf_of,
    order_by_content,
    presence_of,
    term_lists,
    tf_idf,
)

STAGE = "Finding themes"

SAMPLE_SHARE = 0.8
"""Each run clusters this share of the passages."""

MIN_STABILITY = 0.5
"""A theme holds from this stability on."""

MAX_BY_DEFAULT = 20
"""More themes than this are hard to read."""

_THEMES_PER_CUBE_ROOT = 2.1
_FEWEST_IN_ONE_TEXT = 3

# More passages than this hardly move the themes.
_MAX_PASSAGES = 25_000
# Few passages need many runs to agree, and their runs are cheap. Work is counted in cells.
_FEWEST_RUNS, _MOST_RUNS = 12, 36
_WORK_IN_RUNS = 3.2e7
_WORK_IN_SAMPLE = 1.5e6
_WORK_IN_PASSAGE = 100
_FEWEST_FOR_CLUSTER = 100
_REFINING_ROUNDS = 4
_STARTS = 10
_RUNS_IN_BATCH = 3
_FEWEST_BATCHES = 4

_MAX_WORD_VECTORS = 4_000
_MAX_PAIRS = 5e7
_WORDS_IN_BLOCK = 500
# Too many dimensions part the words of one subject, so their number grows only by the root of the
# data: of the passages or of their words, whichever allows more.
_PASSAGES_PER_SQUARE, _WORDS_PER_SQUARE = 2, 16
_MOST_DIMENSIONS_PER_THEME = 4
_FEWEST_DIMENSIONS, _MOST_DIMENSIONS = 8, 100
# Without it, rare words would count as the closest company of every word.
_CONTEXT_SMOOTHING = 0.75
# The share of a passage's vector that is its plain LSA, which also places its rare words.
_LSA_SHARE = 0.15

# Clusters of different runs are the same theme from this mean Jaccard overlap on.
_SAME_CLUSTER = 0.2
# Themes whose centres have this cosine are parts of one subject.
_SAME_SUBJECT = 0.66
# Where texts have only a few subjects, each is cut into a family of clusters, and no two families
# are alike at all. A larger family is more than a subject: a language, perhaps.
_SAME_FAMILY = 0.3
_LARGEST_FAMILY = 6
# Themes whose passages have this Jaccard overlap are the same.
_TWINS = 0.8
_FEWEST_PASSAGES = 3

# A word's precision is taken as if it stood in this many more passages outside the theme, so that a
# rare word has to be more precise than a common one.
_PRIOR_PASSAGES = 4
_AS_GOOD = 0.8
_FIRST_PRECISION = 0.4
_LEAST_PRECISION = 0.25
# A text is counted for any one of its sentences, so there a vague word spoils the share.
_LEAST_PRECISION_IN_SENTENCES = 0.38
_PRECISION_BELOW_F1 = 0.27
# A word must be in this share of a theme's passages. Long ones have more words for one subject.
_LEAST_SHARE = 0.015
_LEAST_SHARE_TIMES_LENGTH = 0.4
# At most so many words may be expected to join a theme by luck.
_LUCKY_WORDS = 1

_SENTENCES_IN_SHORT_TEXT = 1.25
_WORDS_FOR_CARRY_OVER = 500
_DIMENSIONS_FOR_CARRY_OVER = 12
_LEAST_CARRY_OVER = 0.1
# The carry-over must be this many times what chance gives among so many texts.
_CARRY_OVER_ERRORS = 4


class Proposal(NamedTuple):
    """A theme's terms by position, best first. Its stability is 0 if it is no more than chance."""

    terms: list[int]
    stability: float


def propose_themes(
    counts: sparse.csr_array, document: np.ndarray, number: int | None, progress: Progress
) -> list[Proposal]:
    """Up to ``number`` themes in passages × terms. The order of the rows changes nothing.

    ``document`` is that of each passage. By default, the parts of one subject are joined, and only
    the themes that hold are given.
    """
    passages = Sample(counts)
    if not passages.rows.nnz:
        return []
    found = _search(passages, number, document[-1] - document[0] + 1 < len(document), progress)
    if not found:
        return []
    report = partial(_report_fixed, progress, 1.0)
    is_real = are_beyond_chance([each.terms for each in found], counts, document, report)
    found = [
        each if real else each._replace(stability=0.0)
        for each, real in zip(found, is_real, strict=True)
    ]
    # A speech has too few sentences to prove much, yet its reader wants an outline.
    needs_outline = document[0] == document[-1] and is_real.sum() < _FEWEST_IN_ONE_TEXT
    if number is not None or needs_outline:
        return found
    return [each for each in found if each.stability]


def default_count(passages: int) -> int:
    """How many themes to look for: 14 in 300 passages, and 20 from about 800."""
    return min(round(_THEMES_PER_CUBE_ROOT * passages ** (1 / 3)), MAX_BY_DEFAULT)


def divide_terms(
    counts: sparse.csr_array, terms: np.ndarray, count: int, progress: Progress
) -> list[list[int]]:
    """Share out a theme's terms among up to ``count`` clusters of the passages that hold them.

    A cluster that would get none takes the term that marks it best, which may be a new one.
    """
    passages = Sample(counts[np.flatnonzero(counts[:, terms].sum(axis=1))])
    if not passages.rows.nnz:
        return [terms.tolist()]
    report = partial(_report_fixed, progress, 0.0)
    groups = direction_groups(passages.vectors(count, report), count, _STARTS, 0, report)
    inside = passages.presence.T @ as_columns(groups, groups.max() + 1)
    doc_freq = np.bincount(counts.indices, minlength=counts.shape[1])
    score = inside**2 / (doc_freq[:, None] + _PRIOR_PASSAGES)
    owner = dict(zip(terms.tolist(), inside[terms].argmax(axis=1).tolist(), strict=True))
    for group in range(inside.shape[1]):
        owners = list(owner.values())
        if group not in owners:
            free = score[:, group].copy()
            free[[term for term, own in owner.items() if owners.count(own) == 1]] = 0
            if free.any():
                owner[int(free.argmax())] = group
    return [[term for term in owner if owner[term] == each] for each in sorted(set(owner.values()))]


def stability_of_kmeans(
    rows: np.ndarray, groups: np.ndarray, count: int, progress: Progress
) -> np.ndarray:
    """For each group of unit rows, its overlap with the closest of k-means on samples."""
    at = np.random.default_rng(0).permutation(len(rows))[:_MAX_PASSAGES]
    rows, runs = on_grid(rows[at]), []
    for seed in range(_FEWEST_RUNS):
        report = partial(_report_fixed, progress, seed / _FEWEST_RUNS)
        own = rows[_draw_sample(np.arange(len(rows)), count, seed)]
        centres = unit_columns(
            group_sums(own, direction_groups(own, count, 1, seed, report), count)
        )
        runs.append(as_columns((rows @ centres).argmax(axis=1), count))
    return _mean_best_overlap(as_columns(groups[at], count), runs)


def choose_terms(
    presence: sparse.csc_array, members: np.ndarray, are_sentences: bool = False
) -> list[list[int]]:
    """For each theme, the terms of which any one marks a passage as its member, by the best F₁.

    ``members`` is passages × themes, from 0 to 1. No term goes to two themes.
    """
    inside, doc_freq = presence.T @ members, presence.sum(axis=0)
    precision = inside / (doc_freq[:, None] + _PRIOR_PASSAGES)
    score = inside * precision
    sizes = members.sum(axis=0)
    owner = inside.argmax(axis=1)
    is_first = np.zeros(len(owner), bool)
    for theme in np.argsort(-score.max(axis=0), kind="stable"):
        free = np.where(is_first, 0, score[:, theme])
        if free.max() > 0:
            # Of words that are about as good, the commoner is the more likely name of the subject.
            first = np.where(free >= _AS_GOOD * free.max(), inside[:, theme], 0).argmax()
            is_first[first], owner[first] = True, theme
    own = np.arange(len(owner)), owner
    least_share = min(_LEAST_SHARE, _LEAST_SHARE_TIMES_LENGTH * len(members) / max(presence.nnz, 1))
    is_common = inside[own] >= least_share * sizes[owner]
    least_of_all = _LEAST_PRECISION_IN_SENTENCES if are_sentences else _LEAST_PRECISION
    candidates = np.flatnonzero(is_first | (is_common & (precision[own] > least_of_all)))
    # Among thousands of rare words, some fall into one theme by luck.
    uses, theme_share = inside[own][candidates], sizes[owner[candidates]] / len(members)
    p = special.betainc(uses, np.maximum(doc_freq[candidates] - uses, 0) + 1, theme_share)
    candidates = candidates[is_first[candidates] | (p * (doc_freq > 2).sum() < _LUCKY_WORDS)]
    candidates = candidates[np.lexsort((-score[own][candidates], ~is_first[candidates]))]

    def add_greedily(theme: int, least_precision: float) -> tuple[list[int], float]:
        is_member, is_marked = members[:, theme], np.zeros(len(members), bool)
        chosen: list[int] = []
        terms = candidates[owner[candidates] == theme]
        is_precise = precision[terms, theme] > min(least_precision, _FIRST_PRECISION)
        for term in terms[is_first[terms] | is_precise].tolist():
            rows = _holders(presence, term)
            added = rows[~is_marked.take(rows)]
            if not chosen or is_member[added].sum() >= max(least_precision * len(added), 1):
                is_marked[added] = True
                chosen.append(term)
        return chosen, 2 * is_member[is_marked].sum() / max(sizes[theme] + is_marked.sum(), 1)

    found = []
    for theme in range(members.shape[1]):
        f1 = add_greedily(theme, _FIRST_PRECISION)[1]
        # A word raises F₁ if over half that share of the passages which it adds are right.
        least = f1 - _PRECISION_BELOW_F1 if are_sentences else f1 / 2
        found.append(add_greedily(theme, max(least, least_of_all))[0])
    return found


def suits_sentences(counts: sparse.csr_array, document: np.ndarray) -> bool:
    """Whether themes are better sought in sentences × terms than in the sum for each ``document``.

    They are, unless the words that go together within a sentence also go together across the
    sentences of a text. Then a text keeps to one subject, and as a whole shows it more clearly.
    """
    has_terms = np.diff(counts.indptr) > 0
    texts = len(np.unique(document[has_terms]))
    if has_terms.sum() <= _SENTENCES_IN_SHORT_TEXT * texts:
        return False
    presence = presence_of(counts)
    presence = presence[:, np.sort(top_n(presence.sum(axis=0), _WORDS_FOR_CARRY_OVER))]
    by_text = indicators(document, document[-1] + 1) @ presence
    within = (presence.T @ presence).toarray().astype(float)
    across = (by_text.T @ by_text).toarray() - within
    values, vectors = np.linalg.eigh(_association(within))
    values, vectors = values[-_DIMENSIONS_FOR_CARRY_OVER:], vectors[:, -_DIMENSIONS_FOR_CARRY_OVER:]
    carried = np.trace(vectors.T @ _association(across) @ vectors)
    least = max(_LEAST_CARRY_OVER, _CARRY_OVER_ERRORS / np.sqrt(texts))
    return bool(carried < least * values[values > 0].sum())


class Sample:
    """The passages that themes are sought in, in an order that their terms alone decide."""

    def __init__(self, counts: sparse.csr_array) -> None:
        counts = counts[order_by_content(counts)[:_MAX_PASSAGES]]
        self.presence = presence_of(counts)
        self.by_term = self.presence.tocsc()
        self.rows = tf_idf(counts, idf_of(counts))
        self._doc_freq = self.presence.sum(axis=0)

    def __len__(self) -> int:
        return self.presence.shape[0]

    # The solver's last digits vary with its threads, and k-means would magnify them.
    @one_thread()
    def vectors(self, count: int, progress: Progress) -> np.ndarray:
        """A vector of length 1 or 0 for each passage, with enough dimensions for so many themes."""
        allowed = max(len(self) / _PASSAGES_PER_SQUARE, self.rows.nnz / _WORDS_PER_SQUARE) ** 0.5
        dims = np.clip(int(allowed), count, _MOST_DIMENSIONS_PER_THEME * count)
        dims = int(np.clip(dims, _FEWEST_DIMENSIONS, _MOST_DIMENSIONS))
        plain = truncated_svd(self.rows.T, min(dims // 2, *self.rows.shape), progress=progress)
        by_company = unit_rows(self.rows @ unit_rows(self._word_vectors(dims, progress)))
        is_placed = by_company.any(axis=1)
        if is_placed.any():
            # What all the passages have in common tells none of them apart.
            by_company[is_placed] -= by_company[is_placed].mean(axis=0)
        parts = (
            unit_rows(by_company.round(12)) * np.sqrt(1 - _LSA_SHARE),
            unit_rows((plain.v * plain.s).round(12)) * np.sqrt(_LSA_SHARE),
        )
        return on_grid(unit_rows(np.hstack(parts)))

    def marks(self, terms: Sequence[Sequence[int]]) -> np.ndarray:
        """Passages × lists: 1 where a passage holds any of a list's terms."""
        marks = np.zeros((len(self), len(terms)), np.float32, "F")
        for column, each in zip(marks.T, terms, strict=True):
            for term in each:
                column[_holders(self.by_term, term)] = 1
        return marks

    def run_count(self, count: int) -> int:
        """How many times the passages are divided into ``count`` clusters."""
        work = (self.rows.nnz + _WORK_IN_PASSAGE * len(self)) * max(count / MAX_BY_DEFAULT, 1)
        return int(np.clip(_WORK_IN_RUNS / work, _FEWEST_RUNS, _MOST_RUNS))

    def _word_vectors(self, dims: int, progress: Progress) -> np.ndarray:
        """LSA of the positive pointwise mutual information between terms, by column of ``rows``."""
        shared = np.flatnonzero(self._doc_freq > 1)
        doc_freq = self._doc_freq[shared]
        common = np.sort(top_n(doc_freq, _MAX_WORD_VECTORS))
        if (doc_freq[common] > 2).any():
            common = common[doc_freq[common] > 2]
        presence = self.presence[:, shared[common]]
        lengths = presence.sum(axis=1, dtype=float)
        enough = np.searchsorted(np.cumsum(lengths**2), _MAX_PAIRS) + 1
        presence, lengths = presence[:enough], lengths[:enough]
        # A long passage has many pairs, each of which says less.
        weights = np.maximum(lengths - 1, 1) ** -0.5
        weighted = sparse.diags_array(weights) @ presence
        by_term, alone = presence.T.tocsr(), (lengths == 1) @ presence
        totals = by_term @ (weights * (lengths - 1)) + alone
        context = totals**_CONTEXT_SMOOTHING / (totals**_CONTEXT_SMOOTHING).sum()
        blocks = []
        for first in range(0, len(common), _WORDS_IN_BLOCK):
            progress(STAGE, 0.0)
            block = slice(first, first + _WORDS_IN_BLOCK)
            pairs = by_term[block] @ weighted
            term = first + np.repeat(np.arange(pairs.shape[0]), np.diff(pairs.indptr))
            # A word is its own company only where it stands alone.
            is_own = term == pairs.indices
            pairs.data[is_own] = alone[term[is_own]]
            expected = np.maximum(totals.take(term) * context.take(pairs.indices), 1e-300)
            pairs.data = np.log(np.maximum(pairs.data / expected, 1))
            pairs.eliminate_zeros()
            blocks.append(pairs)
        pairs = sparse.vstack(blocks, format="csr")
        svd = truncated_svd(pairs, min(dims, len(common)), progress=progress)
        vectors = np.zeros((len(shared), len(svd.s)))
        vectors[common] = (svd.u * np.sqrt(svd.s.round(9))).round(12)
        return vectors


def _search(
    passages: Sample, number: int | None, are_sentences: bool, progress: Progress
) -> list[Proposal]:
    """The stable themes, or the best ``number``. They have not been tested against chance."""
    is_default = number is None
    count = number or default_count(len(passages))
    vectors = passages.vectors(count, partial(_report_fixed, progress, 0.0))
    rows, run_count = passages.rows.astype(np.float32), passages.run_count(count)
    clusterings = []
    for seed in range(run_count):
        report = partial(_report_fixed, progress, seed / run_count)
        clusterings.append(_cluster(rows, vectors, count, seed, report))
    members = _recurring_clusters(clusterings, count)
    # One run alone is rougher than the themes are, so they are compared with those of a few runs.
    batches = max(len(clusterings) // _RUNS_IN_BATCH, _FEWEST_BATCHES)
    runs = [_recurring_clusters(clusterings[first::batches], count) for first in range(batches)]
    if is_default:
        members = _join_alike(members, vectors)
        runs = [_join_as(run, members) for run in runs]
    themes = [terms for terms in choose_terms(passages.by_term, members, are_sentences) if terms]
    if not themes:
        return []
    themes = _join_twins(themes, passages)

    marks_by_run = []
    for run in runs:
        progress(STAGE, 1.0)
        marks_by_run.append(passages.marks(choose_terms(passages.by_term, run, are_sentences)))
    if is_default:
        themes = [_part_that_holds(terms, passages, marks_by_run) for terms in themes]
    marks = passages.marks(themes)
    stability = _mean_best_overlap(marks, marks_by_run)
    holds = (stability.round(2) >= MIN_STABILITY) & (marks.sum(axis=0) >= _FEWEST_PASSAGES)
    found = list(map(Proposal, themes, stability.tolist()))
    return list(compress(found, holds)) if is_default else found


def _cluster(
    rows: sparse.csr_array, vectors: np.ndarray, count: int, seed: int, report: Callable[[], object]
) -> sparse.csc_array:
    """Passages × clusters, by k-means of a sample's ``vectors`` that is refined on its terms."""
    sample = _draw_sample(np.flatnonzero(vectors.any(axis=1)), count, seed)
    work = np.cumsum(np.diff(rows.indptr)[sample] + _WORK_IN_PASSAGE)
    sample = np.sort(
        sample[: max(np.searchsorted(work, _WORK_IN_SAMPLE), _FEWEST_FOR_CLUSTER * count)]
    )
    own = rows[sample]
    groups = direction_groups(vectors[sample], count, 1, seed, report)
    for _ in range(_REFINING_ROUNDS):
        report()
        groups = held_out_fits(own, groups, count).argmax(axis=1)
    fits = rows @ term_profiles(own, groups, count).astype(rows.dtype)
    members = indicators(np.where(fits.any(axis=1), fits.argmax(axis=1), -1), count)
    return members[np.diff(members.indptr) > 0].T


def _recurring_clusters(runs: list[sparse.csc_array], count: int) -> np.ndarray:
    """Passages × themes: how often a passage is in each of the clusters that recur most."""
    clusters = sparse.hstack(runs, format="csc")
    run_of = np.repeat(np.arange(len(runs)), [run.shape[1] for run in runs])
    overlap = _jaccard(clusters, clusters)
    group_of = _group_by_likeness(overlap, _SAME_CLUSTER)
    groups = [np.flatnonzero(group_of == group) for group in range(group_of.max() + 1)]
    sizes, worth = clusters.sum(axis=0), []
    for group in groups:
        best = np.zeros(len(runs))
        np.maximum.at(best, run_of[group], overlap[np.ix_(group, group)].mean(axis=1))
        worth.append(best.mean() * np.sqrt(sizes[group].mean()))
    chosen = [groups[at] for at in top_n(np.array(worth), count)]
    found = to_dense(clusters @ term_lists(chosen, len(run_of)))
    return np.minimum(found / [len(set(run_of[group])) for group in chosen], 1)


def _join_alike(members: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Clusters whose centres are close count as one. So does each of a few well-parted families."""
    centres = unit_rows(members.T @ vectors)
    likeness = centres @ centres.T
    group_of = _group_by_likeness(likeness, _SAME_SUBJECT)
    family_of = _group_by_likeness(likeness, _SAME_FAMILY)
    is_well_parted = np.array_equal(family_of, _group_by_likeness(likeness, 0))
    if is_well_parted and np.bincount(family_of).max() <= _LARGEST_FAMILY:
        group_of = family_of
    return np.minimum(members @ (group_of[:, None] == np.unique(group_of)), 1)


def _join_as(run: np.ndarray, members: np.ndarray) -> np.ndarray:
    """A run's clusters, where those that lie mostly within one theme count as one."""
    is_within = 2 * (run.T @ members) > run.sum(axis=0)[:, None]
    joined = run @ is_within[:, is_within.any(axis=0)]
    return np.hstack([joined, run[:, ~is_within.any(axis=1)]])


def _join_twins(themes: list[list[int]], passages: Sample) -> list[list[int]]:
    """Lists of terms that mark the same passages, as "dirty" and "room" may, are one theme."""
    marks = passages.marks(themes)
    joined: dict[int, list[int]] = {}
    for group, terms in zip(
        _group_by_likeness(_jaccard(marks, marks), _TWINS), themes, strict=True
    ):
        joined.setdefault(group, []).extend(terms)
    return list(joined.values())


def _group_by_likeness(likeness: np.ndarray, least: float) -> np.ndarray:
    """A group from 0 for each item, by average linkage."""
    if len(likeness) < 2:
        return np.zeros(len(likeness), int)
    distances = np.maximum(1 - squareform(likeness, checks=False), 0)
    return hierarchy.fcluster(hierarchy.linkage(distances, "average"), 1 - least, "distance") - 1


def _part_that_holds(terms: list[int], passages: Sample, runs: list[np.ndarray]) -> list[int]:
    """The longest start of a list of terms that is stable, or else all of it."""
    if _mean_best_overlap(passages.marks([terms]), runs)[0] >= MIN_STABILITY:
        return terms
    starts = [terms[:end] for end in range(len(terms), 0, -1)]
    return starts[(_mean_best_overlap(passages.marks(starts), runs) >= MIN_STABILITY).argmax()]


def _holders(presence: sparse.csc_array, term: int) -> np.ndarray:
    return presence.indices[presence.indptr[term] : presence.indptr[term + 1]]


def _association(pairs: np.ndarray) -> np.ndarray:
    """The residuals of correspondence analysis, for a table of how often two terms meet."""
    shares = pairs - np.diag(np.diag(pairs))
    shares /= max(shares.sum(), 1)
    expected = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    residuals = (shares - expected) / np.sqrt(np.maximum(expected, 1e-30))
    np.fill_diagonal(residuals, 0)
    return residuals


def _mean_best_overlap(members: np.ndarray, runs: Sequence[np.ndarray]) -> np.ndarray:
    """For each column of ``members``, the mean Jaccard overlap with the closest in each run."""
    return np.mean([_jaccard(members, run).max(axis=1) for run in runs], axis=0)


def _jaccard(a: np.ndarray | sparse.csc_array, b: np.ndarray | sparse.csc_array) -> np.ndarray:
    """Between the columns of two tables of zeros and ones."""
    both = to_dense(a.T @ b).astype(float, copy=False)
    either = np.maximum(a.sum(axis=0), 1)[:, None] - both
    either += b.sum(axis=0)
    return np.divide(both, either, out=both)


def _draw_sample(positions: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Of very few positions all are taken, so that there is enough for ``count`` clusters."""
    size = max(int(np.ceil(SAMPLE_SHARE * len(positions))), 2 * count)
    return np.random.default_rng(seed).permutation(positions)[:size]


def _report_fixed(progress: Progress, done: float, *_: object) -> object:
    return progress(STAGE, done)
