"""What `Groups` and `Trends` share: documents in groups, and themes and terms counted in those.

A group comes from a column of the table, a user's Series, or a term.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_words
from lsa_port.core.errors import LsaError, Setting, UnknownNameError, format_count, list_items, warn
from lsa_port.core.progress import Progress, silent
from lsa_port.learn.design import MIN_UNITS, Design, fisher_exact, ratio
from lsa_port.learn.term_scores import chi_square_of, information_of
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.rows import RowIndex
from lsa_port.study import statistics
from lsa_port.study.findings import MAX_FINDINGS, Finding, Per, format_estimate, quote
from lsa_port.study.stages import Stages
from lsa_port.study.units import Units, take_units
from lsa_port.study.vocabulary import list_uses
from lsa_port.table.categories import category_key, natural_order
from lsa_port.table.columns import GROUPING, Column, read_series
from lsa_port.table.periods import choose_period, period_name, periods_of

MIN_KEY_UNITS = 3
"""The fewest units of a group that a key term must be in."""

# Below this χ², no term comes near the level, and the exact test is spared.
_MIN_CHI2 = 2
_SIGNS = {1: " ▲", 0: "  ", -1: " ▼"}
_RANGES = 5
_MAX_THEMES = 100
_BLANK = "(blank)"


class Members(NamedTuple):
    """``matrix`` is groups × documents, with 1 for a member. A document may be in any number.

    ``is_known`` is false for the documents of which it is not known where they belong.
    """

    names: pd.Index
    matrix: sparse.csr_array
    is_known: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return self.matrix.sum(axis=1).astype(np.int64)

    def among(self, is_kept: np.ndarray) -> "Members":
        """The same groups, with only some of the documents in them."""
        matrix = sparse.csr_array(self.matrix.multiply(is_kept[None, :]))
        matrix.eliminate_zeros()
        return Members(self.names, matrix, self.is_known & is_kept)

    def take(self, groups: np.ndarray) -> "Members":
        return Members(self.names[groups], self.matrix[groups], self.is_known)

    def without_empty(self) -> "Members":
        return self.take(np.flatnonzero(self.sizes))

    def rename(self, heading: Hashable) -> "Members":
        """The same groups, under this heading."""
        return self._replace(names=self.names.rename(heading))

    def mask(self, group: int) -> np.ndarray:
        return self.matrix[[group]].toarray()[0] > 0

    def find(self, name: Any, what: str) -> int:
        """The position of a group by its name, in any letter case."""
        for spell in (str, category_key):
            spellings = list(map(spell, self.names))
            if spell(name) in spellings:
                return spellings.index(spell(name))
        raise UnknownNameError(
            f"There is no {what} {str(name)!r}. There are {list_items(self.names)}.", setting=what
        )


class PassageCounts(NamedTuple):
    """Themes for ``of``, with rates. ``raised`` is as ``mentions``, but counts the passages that
    raise each theme, and ``passages`` has the number of all passages in each document."""

    mentions: pd.DataFrame
    raised: np.ndarray
    passages: np.ndarray


class Measure(NamedTuple):
    """How some ``rows`` of a result are counted: as ``hits`` in the ``trials`` of each document."""

    rows: np.ndarray
    hits: sparse.csr_array
    trials: np.ndarray
    per: Per

    @property
    def scale(self) -> int:
        return 1000 if self.per == "1,000 words" else 1

    def among(self, is_kept: np.ndarray) -> "Measure":
        hits = sparse.csr_array(self.hits.multiply(is_kept[None, :]))
        return self._replace(hits=hits, trials=self.trials * is_kept)

    def totals(self, groups: Any) -> tuple[np.ndarray, np.ndarray]:
        """The hits of each row, and the trials, in groups that are given as groups × documents."""
        return (self.hits @ groups.T).toarray(), groups @ self.trials


class Subjects(NamedTuple):
    """The themes and terms of a result: the documents that have each, and the ``rates`` of some."""

    members: Members
    rates: tuple[Measure, ...] = ()


class Estimates(NamedTuple):
    """Themes × groups: a share or rate, the ends of its 95% interval, and that of all others."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    elsewhere: np.ndarray


@dataclass(frozen=True, eq=False)
class Crosstab:
    """Themes × groups. Only the documents whose theme and group are both known count.

    ``measures`` are what is tested and shown: the ``rates`` if the texts are long, and else
    presence. ``tests`` is the number of tests that ``p`` is corrected for.
    """

    themes: Members
    groups: Members
    units: Units
    rates: tuple[Measure, ...]
    measures: tuple[Measure, ...]
    counts: np.ndarray
    p: np.ndarray
    marks: np.ndarray
    tests: int

    @property
    def has_themes(self) -> bool:
        return not self.themes.names.empty

    @property
    def total(self) -> int:
        return int(self.groups.is_known.sum())

    @cached_property
    def is_tested(self) -> np.ndarray:
        """Which groups have enough units, as have the others, to be compared with those."""
        design, groups = self.units.design, self.groups
        tested = [
            size >= MIN_UNITS and design.can_compare(groups.mask(at), groups.is_known)
            for at, size in enumerate(groups.sizes)
        ]
        return np.array(tested, bool)

    @property
    def per(self) -> np.ndarray:
        """What each row of `shown` is of."""
        per = np.empty(len(self.themes.names), object)
        for measure in self.measures:
            per[measure.rows] = measure.per
        return per

    @property
    def shows_rates(self) -> bool:
        return any(measure.per != "documents" for measure in self.measures)

    @cached_property
    def shares(self) -> Estimates:
        return self.estimate([_presence(self.themes)])

    @cached_property
    def shown(self) -> Estimates:
        return self.estimate(self.measures) if self.shows_rates else self.shares

    def estimate(self, measures: Iterable[Measure]) -> Estimates:
        """A row that none of the measures has is NaN."""
        value, low, high, elsewhere = np.full((4, *self.counts.shape), np.nan)
        for measure in measures:
            rows, scale, by_document = measure.rows, measure.scale, measure.hits.tocsc()
            hits, trials = measure.totals(self.groups.matrix)
            value[rows] = scale * ratio(hits, trials)
            others = measure.hits.sum(axis=1)[:, None] - hits
            elsewhere[rows] = scale * ratio(others, measure.trials.sum() - trials)
            for at in np.flatnonzero(trials):
                docs = self.groups.matrix[[at]].indices
                design = self.units.design.take(docs)
                ends = design.share_interval(by_document[:, docs], measure.trials[docs])
                low[rows, at], high[rows, at] = scale * np.array(ends)
        return Estimates(value, low, high, elsewhere)

    @cached_property
    def known_units(self) -> Units:
        """The units of the documents that count."""
        return take_units(self.units, self.groups.is_known)

    def label(self, cells: np.ndarray) -> pd.DataFrame:
        """An array of this shape, under the names of the themes and the groups."""
        return pd.DataFrame(cells, self.themes.names, self.groups.names, copy=True)

    def documents(self, group: int | None, theme: Hashable) -> pd.Index:
        """The documents of a group, given by position, that have a theme. ``None`` is any."""
        mask = self.groups.is_known if group is None else self.groups.mask(group)
        if theme is not None:
            mask = mask & self.themes.mask(self.themes.find(theme, "theme"))
        return self.units.index[mask]

    def cells(self) -> pd.DataFrame:
        """A row for each theme in each group."""
        sizes, theme_sizes = self.groups.sizes, self.themes.sizes[:, None]
        tables = {
            "documents": self.counts,
            "of": np.broadcast_to(sizes, self.counts.shape),
            **dict(zip(("share", "low", "high", "share_elsewhere"), self.shares, strict=True)),
            "expected": theme_sizes * sizes / self.total,
        }
        if self.shows_rates:
            headings = ("rate", "rate_low", "rate_high", "rate_elsewhere")
            tables |= dict(zip(headings, self.shown, strict=True))
            tables["per"] = np.broadcast_to(self.per[:, None], self.counts.shape)
        tables |= {"p": self.p, "mark": self.marks}
        themes, groups = np.indices(self.counts.shape).reshape(2, -1)
        names = {"theme": self.themes.names[themes], "group": self.groups.names[groups]}
        return pd.DataFrame(names | {name: table.ravel() for name, table in tables.items()})

    def strongest(self, kind: Literal["share", "peak"]) -> list[Finding]:
        """Each theme's marked cell that is furthest from chance, the furthest first.

        A "peak" is always high. A "share" may be low, if its theme is high in no group: less of a
        theme in one group is mostly the other side of more of it in another.
        """
        shown = {f"shown_{name}": each.ravel() for name, each in self.shown._asdict().items()}
        cells = self.cells().assign(**shown, per=self.per.repeat(len(self.groups.names)))
        is_wanted = cells["mark"] > 0
        if kind == "share":
            is_high_somewhere = cells["theme"].isin(cells["theme"][is_wanted])
            is_wanted |= (cells["mark"] < 0) & ~is_high_somewhere
        cells = cells[is_wanted]
        distance = (cells["documents"] - cells["expected"]) ** 2 / cells["expected"]
        if self.shows_rates:
            distance = -cells["p"]
        cells = cells.loc[distance.sort_values(ascending=False, kind="stable").index]
        return [
            Finding(
                kind,
                self.groups.names.name,
                subject=cell.theme,
                group=cell.group,
                direction=cell.mark,
                value=cell.shown_value,
                reference=cell.shown_elsewhere,
                interval=(cell.shown_low, cell.shown_high),
                size=cell.of,
                p=cell.p,
                per=cell.per,
            )
            for cell in cells.drop_duplicates("theme").head(MAX_FINDINGS).itertuples()
        ]

    def format_shares(self) -> pd.DataFrame:
        """What is `shown` as text, with its marks, and in a last row the groups' documents."""
        rows = [
            [_format_cell(value, mark, per) for value, mark in zip(values, marks, strict=True)]
            for values, marks, per in zip(self.shown.value, self.marks, self.per, strict=True)
        ]
        rows.append([f"{size:,}{_SIGNS[0]}" for size in self.groups.sizes])
        names = pd.Index([*self.themes.names, "(documents)"], name=self.themes.names.name)
        return pd.DataFrame(rows, names, self.groups.names)


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """The attributes that `Groups` and `Trends` have in common. A period is a group too."""

    crosstab: Crosstab
    records: tuple[Finding, ...]
    notes: tuple[str, ...]

    @property
    def findings(self) -> tuple[str, ...]:
        """A sentence for each of the ``records``."""
        return tuple(map(str, self.records))

    @property
    def column(self) -> Hashable:
        """The heading of the groups or the dates."""
        return self.crosstab.groups.names.name

    @property
    def sizes(self) -> pd.Series:
        """The number of documents in each group or period."""
        groups = self.crosstab.groups
        return pd.Series(groups.sizes, groups.names, name="documents")

    @property
    def counts(self) -> pd.DataFrame:
        """The documents of each group or period that are in a theme, or that hold a term."""
        return self.crosstab.label(self.crosstab.counts)

    @property
    def shares(self) -> pd.DataFrame:
        """The `counts` divided by the `sizes`. A period without documents has no share."""
        return self.crosstab.label(self.crosstab.shares.value)

    @property
    def low(self) -> pd.DataFrame:
        """The lower end of each share's 95% interval."""
        return self.crosstab.label(self.crosstab.shares.low)

    @property
    def high(self) -> pd.DataFrame:
        """The upper end of each share's 95% interval."""
        return self.crosstab.label(self.crosstab.shares.high)

    @property
    def rates(self) -> pd.DataFrame:
        """For a term, its uses per 1,000 words. For a theme, the share of sentences that raise it.

        A theme that was given for whole documents has no rate.
        """
        return self.crosstab.label(self.crosstab.estimate(self.crosstab.rates).value)

    @property
    def estimates(self) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
        """What is tested and shown, with the lower and the upper ends of its 95% intervals.

        That is the `rates` where the texts are long, and else the `shares`.
        """
        value, low, high = map(self.crosstab.label, self.crosstab.shown[:3])
        return value, low, high

    @property
    def per(self) -> pd.Series:
        """What each row of the `estimates` is of: "documents", "sentences" or "1,000 words"."""
        return pd.Series(self.crosstab.per, self.crosstab.themes.names, name="per")

    @property
    def units(self) -> Units:
        """The independent units of these documents, which the tests and intervals respect."""
        return self.crosstab.known_units

    @property
    def p(self) -> pd.DataFrame:
        """The corrected p of each of the `estimates` against that in all the other documents."""
        return self.crosstab.label(self.crosstab.p)

    @property
    def marks(self) -> pd.DataFrame:
        """1 where an estimate is high beyond chance, -1 where it is low, and else 0."""
        return self.crosstab.label(self.crosstab.marks)


def members_of(values: pd.Series | pd.Categorical) -> Members:
    """From a category for each document, or a tuple of them."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        found = pd.Categorical(values)
        docs = np.flatnonzero(found.codes >= 0)
        names, groups = found.categories, found.codes[docs]
    else:
        cells = [cell or () for cell in values]
        names = pd.Index(sorted(set(chain.from_iterable(cells)), key=natural_order))
        docs = np.repeat(np.arange(len(cells)), list(map(len, cells)))
        groups = names.get_indexer(list(chain.from_iterable(cells)))
    matrix = sparse.csr_array((np.ones(len(docs)), (groups, docs)), (len(names), len(values)))
    return Members(names, matrix, np.bincount(docs, minlength=len(values)) > 0)


def groups_of(column: Column, most: int) -> tuple[Members, int]:
    """The groups that have documents, and how many small ones were pooled into the last."""
    values = column.values
    if column.kind == "date":
        periods = periods_of(values, choose_period(column, None, most))
        values = periods.rename_categories(period_name)
    elif column.kind == "number":
        values = _cut_into_ranges(values.to_numpy())
    members = members_of(values).without_empty()
    if column.kind != "category" or len(members.names) <= most:
        return members.rename(column.name), 0
    by_size = np.argsort(-members.sizes, kind="stable")
    kept, rest = members.take(np.sort(by_size[: most - 1])), by_size[most - 1 :]
    pooled = sparse.csr_array((members.matrix[rest].sum(axis=0) > 0)[None, :].astype(float))
    names = pd.Index([*kept.names, f"({len(rest):,} others)"], name=column.name)
    matrix = sparse.csr_array(sparse.vstack([kept.matrix, pooled]))
    return Members(names, matrix, members.is_known), len(rest)


def count_words(stages: Stages) -> np.ndarray:
    """The words of each document; or its terms, in a matrix or a script without spaces."""
    terms = np.asarray(stages.require_counts(silent).cells.sum(axis=0), float)
    corpus = stages.source.corpus
    if corpus is None:
        return terms
    words = np.fromiter((len(text.split()) for text in corpus.texts), float)
    return np.maximum(words, terms)


def themes_in(stages: Stages, of: Any) -> Subjects:
    """From a column's heading, a value for each document, or documents × themes.

    ``None`` gives no themes.
    """
    if isinstance(of, PassageCounts):
        members = _members_of_mentions(of.mentions, stages.rows)
        hits, rows = sparse.csr_array(of.raised.T, dtype=float), np.arange(len(members.names))
        return Subjects(members, (Measure(rows, hits, of.passages.astype(float), "sentences"),))
    if isinstance(of, pd.DataFrame):
        return Subjects(_members_of_mentions(of, stages.rows))
    if of is None:
        documents = len(stages.docs)
        names = pd.Index([], object, name="theme")
        return Subjects(Members(names, sparse.csr_array((0, documents)), np.ones(documents, bool)))
    if not pd.api.types.is_list_like(of):
        return Subjects(groups_of(find_grouping_column(stages, of, "of"), _MAX_THEMES)[0])
    values = _align_values(of, stages.rows)
    if isinstance(values.dtype, pd.CategoricalDtype):
        members = members_of(values)
    else:
        members = groups_of(read_series(values, "category"), _MAX_THEMES)[0]
    return Subjects(members.rename("theme" if values.name is None else values.name))


def add_terms(stages: Stages, subjects: Subjects, terms: str | Iterable[str] | None) -> Subjects:
    """``subjects``, and a row for each word or phrase, in any of its forms."""
    themes, wanted = subjects.members, check_words("terms", terms)
    if not wanted:
        return subjects
    uses = sparse.csr_array(np.array([_count_uses(stages, term) for term in wanted], float))
    matrix = sparse.csr_array(sparse.vstack([themes.matrix, uses > 0]), dtype=float)
    names = [f"{term} (term)" if term in themes.names else term for term in wanted]
    heading = themes.names.name if len(themes.names) else "term"
    members = Members(pd.Index([*themes.names, *names], name=heading), matrix, themes.is_known)
    rows = len(themes.names) + np.arange(len(wanted))
    rates = Measure(rows, uses, count_words(stages), "1,000 words")
    return Subjects(members, (*subjects.rates, rates))


def find_column(stages: Stages, name: Hashable, setting: str = "column") -> Column:
    """The column with this heading. What could not be read in it is warned of."""
    if stages.source.table.columns.empty:
        raise UnknownNameError(
            f"This study did not come from a table, so it has no column {name!r}.", setting=setting
        )
    column = stages.table(silent).column(name, setting)
    if column.question is not None:
        raise column.question
    if column.unreadable and column.values.notna().any():
        warn(f"{column.fault} Such cells count as missing.")
    return column


def find_grouping_column(stages: Stages, name: Hashable, setting: str = "column") -> Column:
    """As `find_column`, but one that makes no groups is refused."""
    column = find_column(stages, name, setting)
    if column.values.isna().all():
        raise LsaError(column.fault or f"The column {column.name!r} is empty.", setting=setting)
    if column.kind == "category" and column.values.dtype != object:
        column = _with_blanks_of_a_tick_box(column)
    if column.kind not in GROUPING:
        raise LsaError(
            f"The column {column.name!r} holds {column.kind}s, which make no groups. To take each "
            "different one as a group, say ",
            Setting("column_kinds", {str(column.name): "category"}),
            ".",
        )
    return column


def require_overlap(column: Column, themes: Members) -> None:
    if not (column.values.notna().to_numpy() & themes.is_known).any():
        raise LsaError(
            f"No document has both a {themes.names.name} and a {column.name!r}.", setting="of"
        )


def cross_tabulate(subjects: Subjects, groups: Members, units: Units, is_long: bool) -> Crosstab:
    """Count and test each theme in each group. All who are in ``groups`` have a known theme."""
    themes = subjects.members.among(groups.is_known)
    rates = tuple(measure.among(groups.is_known) for measure in subjects.rates)
    measures, row_tests = [_presence(themes)], _test_positions(themes)
    if is_long and rates:
        row_tests = np.arange(len(themes.names))
        plain = np.setdiff1d(row_tests, np.concatenate([measure.rows for measure in rates]))
        measures = [_presence(themes.take(plain))._replace(rows=plain), *rates]
    counts = (themes.matrix @ groups.matrix.T).toarray().astype(np.int64)
    raw_p, excess = np.full(counts.shape, np.nan), np.zeros(counts.shape)
    column_tests = _test_positions(groups)
    for at in np.flatnonzero(groups.sizes >= MIN_UNITS).tolist():
        inside = groups.mask(at)
        for rows, hits, trials, _ in measures:
            a, b, c, d = units.design.tables(hits, trials, inside)
            plain_excess = (hits @ inside) * trials.sum() - hits.sum(axis=1) * (trials @ inside)
            # Copies count once in a test, so it may point the other way than the shares shown.
            excess[rows, at] = np.where((a * d - b * c) * plain_excess > 0, plain_excess, 0)
            if column_tests[at] == at:
                raw_p[rows, at] = units.design.compare(hits, trials, inside)
    raw_p[row_tests != np.arange(len(row_tests))] = np.nan
    p = statistics.holm(raw_p)[np.ix_(row_tests, column_tests)]
    marks, tests = statistics.marks_of(p, excess), int((~np.isnan(raw_p)).sum())
    return Crosstab(themes, groups, units, rates, tuple(measures), counts, p, marks, tests)


@dataclass(frozen=True, eq=False)
class KeyTerms:
    """Finds the terms that set groups apart: by presence, or by rate if ``words`` are given."""

    counts: TextMatrix
    design: Design
    words: np.ndarray | None

    @classmethod
    def of_study(cls, stages: Stages, progress: Progress) -> "KeyTerms":
        counts, units = stages.require_counts(progress), stages.units(progress)
        return cls(
            counts, units.design, count_words(stages) if stages.has_long_texts(silent) else None
        )

    def find(self, groups: Members, top: int, progress: Progress = silent) -> pd.DataFrame:
        """A row for each of the ``top`` terms of each group, best first."""
        cells, is_known = sparse.csr_array(self.counts.cells), groups.is_known
        presence = sparse.csr_array(cells > 0, dtype=float)
        terms = np.flatnonzero(self.design.count_units_with(presence, is_known) >= MIN_KEY_UNITS)
        measures = [Measure(terms, presence[terms], is_known.astype(float), "documents")]
        if self.words is not None:
            measures.append(Measure(terms, cells[terms], self.words * is_known, "1,000 words"))
        parts = []
        for at in range(len(groups.names)):
            progress("Comparing the groups", at / len(groups.names))
            parts.append(self._test_group(measures, groups.mask(at)).assign(group=at))
        found = pd.concat(parts)
        tests = len(terms) * len(groups.names)
        found["p"] = statistics.benjamini_hochberg(found["p"].to_numpy(), tests)
        found = found[found["p"] < statistics.LEVEL]
        found = found.sort_values(["group", "bits", "term"], ascending=[True, False, True])
        found = found.groupby("group").head(top).reset_index(drop=True)
        found.insert(0, "group", groups.names[found.pop("group")])
        return found.assign(term=self.counts.terms[found["term"]]).drop(columns="bits")

    def _test_group(self, measures: list[Measure], inside: np.ndarray) -> pd.DataFrame:
        """The terms that may set one group apart. The last of the measures is the one tested."""
        design, (terms, hits, trials, _) = self.design, measures[-1]
        rows, p, bits = np.empty(0, int), np.empty(0), np.empty(0)
        if design.can_compare(inside, trials > 0) and len(terms):
            a, b, c, d = design.tables(hits, trials, inside)
            chi2 = chi_square_of(a, a + c, a[0] + b[0], a[0] + b[0] + c[0] + d[0])
            rows = np.flatnonzero((a * d > b * c) & (chi2 > _MIN_CHI2))
            rows = rows[design.count_units_with(hits[rows], inside) >= MIN_KEY_UNITS]
        if len(rows):
            tables = design.tables(hits[rows], trials, inside)
            effects = design.effects(hits[rows], trials, inside)
            p = fisher_exact(np.rint(tables / effects))
            a, b, c, _ = tables
            bits = information_of(a, a + c, a[0] + b[0], tables[:, 0].sum()) / effects
        found = {"term": terms[rows], "documents": (measures[0].hits[rows] @ inside).astype(int)}
        for name, measure in zip(("share", "rate"), measures, strict=False):
            for heading, side in ((name, inside), (f"{name}_elsewhere", ~inside & (trials > 0))):
                share = ratio(measure.hits[rows] @ side, measure.trials @ side)
                found[heading] = measure.scale * share
        return pd.DataFrame(found | {"p": p, "bits": bits})


def describe_units(crosstab: Crosstab) -> list[str]:
    """Notes on the units if they are not just the documents, and on the rates if they are shown."""
    notes = [str(crosstab.known_units)] if crosstab.known_units.reasons else []
    if crosstab.shows_rates:
        forms = {
            "sentences": "a theme is measured by the share of sentences that raise it",
            "1,000 words": "a term is measured by its uses per 1,000 words",
        }
        used = [form for per, form in forms.items() if per in crosstab.per]
        notes.append(f"The texts are long, so {', and '.join(used)}.")
    return notes


def describe_design(units: Units) -> list[str]:
    """What all the tests assume, for an account of the methods."""
    statements = [str(units)]
    if "repeats" in units.reasons:
        statements.append("Copies of a text count once in a test.")
    statements.append(
        "Where a unit has several documents, sentences or words that are counted, a test allows "
        "for its design effect (Rao and Scott), and so does an interval (Korn and Graubard). A "
        f"test needs {MIN_UNITS} units on each side. Each kind of test is made at 2%, so that the "
        "chance of any false finding stays within 5%."
    )
    return statements


def left_out_notes(column: Column, themes: Members) -> list[str]:
    """Sentences on the documents that have no part in a result."""
    notes = []
    blank = int(column.values.isna().sum()) - sum(column.unreadable.values())
    if blank:
        notes.append(f"Left out: {format_count(blank, 'document')} with no {quote(column.name)}.")
    if column.unreadable:
        notes.append(f"Left out: {column.fault}")
    without_theme = int((column.values.notna().to_numpy() & ~themes.is_known).sum())
    if without_theme:
        documents = format_count(without_theme, "document")
        notes.append(f"Left out: {documents} for which {quote(themes.names.name)} is not given.")
    return notes


def _with_blanks_of_a_tick_box(column: Column) -> Column:
    """Where there is only one answer, the blanks are the group to compare it with."""
    values = column.values
    if len(values.cat.categories) > 1 or _BLANK in values.cat.categories:
        return column
    return replace(column, values=values.cat.add_categories(_BLANK).fillna(_BLANK))


def _cut_into_ranges(numbers: np.ndarray) -> pd.Categorical:
    """Ranges that hold about as many documents each. Equal numbers stay together."""
    ordered = np.sort(numbers[~np.isnan(numbers)])
    ends = [0]
    while (start := ends[-1]) < len(ordered):
        ranges_left = _RANGES + 1 - len(ends)
        size = math.ceil((len(ordered) - start) / ranges_left)
        ends.append(int(np.searchsorted(ordered, ordered[start + size - 1], "right")))
    ranges = [(ordered[start], ordered[end - 1]) for start, end in pairwise(ends)]
    names = _name_ranges(ranges, digits=6)
    if len(set(names)) < len(names) or any("e+" in name for name in names):
        names = _name_ranges(ranges, digits=17)
    codes = np.searchsorted([high for _, high in ranges], numbers)
    return pd.Categorical.from_codes(np.where(np.isnan(numbers), -1, codes), names, ordered=True)


def _name_ranges(ranges: list[tuple[float, float]], digits: int) -> list[str]:
    ends = [(f"{low:.{digits}g}", f"{high:.{digits}g}") for low, high in ranges]
    return [low if low == high else f"{low} to {high}" for low, high in ends]


def _align_values(of: Any, rows: RowIndex) -> pd.Series:
    """A value for each document. A Series or a dict is matched by its index, and may lack some."""
    if isinstance(of, Set) or getattr(of, "ndim", 1) != 1:
        kind = type(of).__name__
        raise LsaError(Setting("of"), f" is a heading, a Series or a DataFrame, not a {kind}.")
    if not isinstance(of, pd.Series | Mapping):
        values, documents = pd.Series(of), len(rows.names)
        if len(values) != documents:
            raise LsaError(
                Setting("of"), f" has {len(values):,} values for {documents:,} documents."
            )
        return values
    values = of if isinstance(of, pd.Series) else pd.Series(dict(of))
    positions = _match_rows(values.index, rows)
    # No row has the position -1, so those documents get a missing value.
    return values.reset_index(drop=True).reindex(positions).reset_index(drop=True)


def _match_rows(index: pd.Index, rows: RowIndex) -> np.ndarray:
    try:
        return rows.match(index, "the themes")
    except LsaError as error:
        raise LsaError(error.message, setting="of") from None


def _members_of_mentions(mentions: pd.DataFrame, rows: RowIndex) -> Members:
    """A document may have no theme, or several. One that is missing, or has a gap, is not known."""
    is_given = mentions.notna().to_numpy(bool)
    is_valid = mentions.isin([True, False]).to_numpy(bool) | ~is_given
    if not is_valid.all():
        heading = mentions.columns[is_valid.all(axis=0).argmin()]
        problem = f" is a DataFrame, so it must hold only True and False, but {heading!r} does not."
        raise LsaError(Setting("of"), problem)
    if mentions.columns.has_duplicates:
        raise LsaError(Setting("of"), " has two themes of one name.")
    positions = _match_rows(mentions.index, rows)
    # A last row stands for the documents that the table lacks, whose position is -1.
    is_known = np.append(is_given.all(axis=1), False)[positions]
    cells = np.pad(mentions.isin([True]).to_numpy(bool), ((0, 1), (0, 0)))[positions]
    names = mentions.columns.to_flat_index()
    matrix = sparse.csr_array((cells & is_known[:, None]).T, dtype=float)
    return Members(names.rename(names.name or "theme"), matrix, is_known)


def _presence(themes: Members) -> Measure:
    rows = np.arange(len(themes.names))
    return Measure(rows, themes.matrix, themes.is_known.astype(float), "documents")


def _count_uses(stages: Stages, term: str) -> np.ndarray:
    """How often each document has a word or a phrase."""
    counts = stages.require_counts(silent)
    if term in counts.terms:
        uses = sparse.csr_array(counts.cells[[counts.terms.get_loc(term)]]).toarray()[0]
        return np.maximum(uses, 0)
    tokens = stages.tokens(silent)
    is_used = np.zeros(1, bool) if tokens is None else tokens.documents_with(term)
    if not is_used.any():
        raise UnknownNameError(f"No document holds {term!r}.", setting="terms")
    rows = list_uses(stages, term, 1, None, is_used, silent)["row"].to_numpy(int)
    return np.maximum(np.bincount(rows, minlength=len(is_used)), is_used)


def _test_positions(members: Members) -> np.ndarray:
    """For each group, the group whose test it takes.

    That is its own, unless two groups share out the documents. Then one test answers for both.
    """
    positions = np.arange(len(members.names))
    used = np.flatnonzero(members.sizes)
    if len(used) == 2 and np.array_equal(members.matrix.sum(axis=0), members.is_known):
        positions[used[1]] = used[0]
    return positions


def _format_cell(value: float, mark: int, per: Per) -> str:
    return "" if np.isnan(value) else format_estimate(value, per) + _SIGNS[mark]
