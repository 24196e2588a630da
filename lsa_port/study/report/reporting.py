"""`Study.report`: which sections a report has, the results that they need, and its file."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice, check_count, check_top, check_words
from lsa_port.core.errors import LsaError, Setting, collected_warnings, format_count
from lsa_port.core.progress import Progress, silent
from lsa_port.io import atomic_path, output_suffixes
from lsa_port.io.atomic import output_path
from lsa_port.io.store.studies import Provenance, ThemeSet
from lsa_port.study import opening
from lsa_port.study.grouping import PassageCounts
from lsa_port.study.groups import Groups, compare_groups, describe_group_tests
from lsa_port.study.learning import DEFAULT_METHOD, run_experiment
from lsa_port.study.report import sections
from lsa_port.study.report.blocks import Block, redact_block, write_web_page
from lsa_port.study.report.names import find_names
from lsa_port.study.report.redaction import Redaction
from lsa_port.study.selection import (
    BY_HAND,
    Selection,
    WordsInUse,
    record_selection,
    restrict_word_lists,
    select,
)
from lsa_port.study.settings import is_heading
from lsa_port.study.stages import Stages
from lsa_port.study.tables import is_shareable
from lsa_port.study.themes.description import QUOTE_WIDTH, ThemeDescription
from lsa_port.study.themes.methods import InSpace
from lsa_port.study.themes.result import find_themes
from lsa_port.study.trends import Trends, describe_trend_tests, follow_over_time
from lsa_port.text.files import PathLike

REPORT_SECTIONS = ("summary", "data", "themes", "groups", "trends", "map", "classifier", "methods")

_SECTIONS_ON_THEMES = {"summary", "themes", "groups", "trends", "map"}
_MAX_FILES_IN_TITLE = 2
_MIN_DOCUMENTS_ON_MAP = 3
_FOLDS = 5
# A classifier that nobody asked for would take most of a large report's time.
_MAX_TESTED_UNASKED = 10_000
# Beyond this, names are sought in a sample and in the quotes. That still has all the common ones.
_MAX_CHARACTERS_FOR_NAMES = 4_000_000


class ReportOptions(NamedTuple):
    """The arguments of `Study.report`, as they were given."""

    sections: Iterable[str] | None = None
    where: Any = None
    by: Hashable | Iterable[Hashable] = None
    over: Hashable = None
    period: str | None = None
    classifier: str | Mapping[str, Any] | None = None
    quotes: int = 0
    title: str | None = None
    mask: str | Iterable[str] = ()


def default_title(provenance: Provenance) -> str:
    if 0 < len(provenance.files) <= _MAX_FILES_IN_TITLE:
        return f"What is in {' and '.join(provenance.files)}"
    return "What the texts are about"


def write_report(
    stages: Stages,
    kept: ThemeSet | None,
    provenance: Provenance,
    path: PathLike,
    options: ReportOptions,
    progress: Progress,
) -> None:
    """Write the file of `Study.report`. ``kept`` are the study's own themes."""
    suffix = output_path(path, "a report", output_suffixes("report")).suffix.lower()
    report = _Report(Selection(stages, kept, provenance), options, progress)
    blocks = [redact_block(block, report.redaction) for block in report.blocks()]
    title = report.redaction.text(options.title or default_title(report.provenance))
    about = [format_count(len(report.stages.docs), "document"), date.today().isoformat()]
    if report.provenance.filters:
        about[0] += f", where {'; and '.join(report.provenance.filters)}"
    subtitle = report.redaction.sentence(" · ".join(about))
    progress("Writing the report", 1.0)
    with atomic_path(path) as temporary:
        if suffix == ".docx":
            # This loads python-docx.
            from lsa_port.study.report.word_file import write_word_file

            write_word_file(title, subtitle, blocks, temporary)
        else:
            write_web_page(title, subtitle, blocks, temporary)


def find_likely_names(
    whole: Selection, options: ReportOptions, top: int | None, progress: Progress
) -> pd.DataFrame:
    """The table of `Study.likely_names`."""
    top = check_top(top)
    report = _Report(whole, options, progress)
    corpus, language = report.stages.source.corpus, report.stages.settings.language
    if corpus is None:
        return find_names([], language, [], progress)
    texts = corpus.texts
    step = sum(map(len, texts)) // _MAX_CHARACTERS_FOR_NAMES + 1
    if step > 1:
        quotes = () if report.theme_quotes is None else report.theme_quotes["quote"]
        texts = [*islice(texts, 0, None, step), *quotes]
    names = find_names(texts, language, report.users_words(), progress)
    return names if top is None else names.head(max(top, int(names["in_report"].sum())))


class _Report:
    """The results that one report shows. Each is computed when the first section needs it.

    It keeps only the selected documents, so no section can draw on the others.
    """

    def __init__(self, whole: Selection, options: ReportOptions, progress: Progress) -> None:
        self.options = options
        self.progress = progress
        self.quotes = check_count("quotes", options.quotes, least=0)
        words = check_words("mask", options.mask)
        self.stages, self.kept, self.provenance = _select(whole, options.where, progress)
        corpus, settings = self.stages.source.corpus, self.stages.settings
        self.redaction = Redaction(() if corpus is None else corpus.texts, settings, words)
        self.label = settings.label if is_heading(settings.label) else None
        self.by = _headings(self.label if options.by is None else options.by)
        if options.sections is None:
            self.sections = self._default_sections()
        else:
            self.sections = self._check_sections(options.sections)

    def users_words(self) -> Iterator[str]:
        """What the report would print of the texts and the labels."""
        yield from self.theme_table.index
        yield from self.theme_table["terms"]
        if self.theme_quotes is not None:
            yield from self.theme_quotes["quote"]
        for groups in self.groups:
            yield from map(str, groups.sizes.index)
            yield from groups.terms["term"]

    def blocks(self) -> list[Block]:
        writers = {
            "summary": self._summary_section,
            "data": self._data_section,
            "themes": self._themes_section,
            "groups": self._groups_section,
            "trends": self._trends_section,
            "map": self._map_section,
            "classifier": self._classifier_section,
            "methods": self._methods_section,
        }
        blocks: list[Block] = []
        for name in REPORT_SECTIONS:
            if name in self.sections:
                blocks += writers[name]()
        return blocks

    @cached_property
    def themes(self) -> ThemeDescription:
        return find_themes(self.stages, self.kept, progress=self.progress)

    @cached_property
    def theme_names(self) -> dict[Hashable, str]:
        """What the report calls each theme. Every result below has these names."""
        return self.redaction.theme_names(self.themes.names)

    @cached_property
    def assignments(self) -> pd.Categorical:
        return self.themes.assignments.rename_categories(self.theme_names)

    @cached_property
    def mentions(self) -> PassageCounts:
        names = [self.theme_names[name] for name in self.themes.names]
        mentions = pd.DataFrame(self.themes.mentions, self.stages.rows.index, names)
        return PassageCounts(mentions, *self.themes.passages_by_document)

    @cached_property
    def theme_table(self) -> pd.DataFrame:
        table = self.themes.table(self.stages.has_long_texts(silent)).rename(index=self.theme_names)
        if self.themes.theme_set.words is not None:
            # A theme is its words, so a reader needs them all to check its share.
            words = dict(zip(self.theme_names.values(), self.themes.words, strict=True))
            table["terms"] = [", ".join(words.get(name, ())) for name in table.index]
        return table.assign(terms=table["terms"].map(self.redaction.terms))

    @cached_property
    def theme_quotes(self) -> pd.DataFrame | None:
        corpus = self.stages.source.corpus
        if not self.quotes or corpus is None:
            return None
        every_theme, every_row = range(len(self.themes.names)), np.ones(len(corpus), bool)
        quotes = self.themes.quotes(every_theme, self.quotes, QUOTE_WIDTH, every_row)
        excerpts = map(
            self.redaction.excerpt, quotes["quote"], map(corpus.text, quotes["document"])
        )
        themes = [self.theme_names[name] for name in quotes["theme"]]
        return pd.DataFrame({"theme": themes, "quote": list(excerpts)}, dtype=object)

    @cached_property
    def groups(self) -> list[Groups]:
        if "groups" not in self.sections:
            return []
        themes = self.mentions
        # What a comparison warns of is also in its notes, which its section shows.
        with collected_warnings():
            compared = [
                compare_groups(self.stages, heading, themes, progress=self.progress)
                for heading in self.by
            ]
        for groups in compared:
            if groups.kind in ("number", "date"):
                self.redaction.spare(groups.sizes.index)
        return [self._with_redacted_terms(groups) for groups in compared]

    @cached_property
    def trends(self) -> Trends | None:
        return self._over_time(self.mentions) if "trends" in self.sections else None

    @cached_property
    def rating_trends(self) -> list[Trends]:
        """How the answers to each rating among the groups change over time."""
        if self.trends is None:
            return []
        is_dated = self.trends.crosstab.groups.is_known
        return [
            self._over_time(groups.column)
            for groups in self.groups
            if groups.kind == "rating" and (groups.crosstab.groups.is_known & is_dated).any()
        ]

    @cached_property
    def classifier_options(self) -> dict[str, Any]:
        given = self.options.classifier
        options = dict(given) if isinstance(given, Mapping) else {"method": given}
        options["method"] = options.get("method") or DEFAULT_METHOD
        return options

    def _with_redacted_terms(self, groups: Groups) -> Groups:
        redact = self.redaction.terms
        records = [replace(each, terms=tuple(map(redact, each.terms))) for each in groups.records]
        terms = groups.terms.assign(term=groups.terms["term"].map(redact))
        return replace(groups, records=tuple(records), terms=terms)

    def _over_time(self, of: Any) -> Trends:
        heading, period = self.options.over, self.options.period
        with collected_warnings():
            return follow_over_time(self.stages, heading, of, period=period)

    def _default_sections(self) -> set[str]:
        """All for which there is something to show."""
        names = set(REPORT_SECTIONS)
        # A filter may leave one label, and so nothing to compare it with.
        if not self.by or (self.options.by is None and not _has_two_labels(self.stages)):
            names.remove("groups")
        if self.options.over is None:
            names.remove("trends")
        if len(self.stages.docs) < _MIN_DOCUMENTS_ON_MAP or not _has_space(
            self.stages, self.progress
        ):
            names.remove("map")
        if self.options.classifier is None and not _has_enough_labels(self.stages, self.progress):
            names.remove("classifier")
        return names

    def _check_sections(self, given: Iterable[str]) -> set[str]:
        names = [given] if isinstance(given, str) else given
        wanted = {check_choice("sections", name, REPORT_SECTIONS) for name in names}
        if not wanted:
            raise LsaError(Setting("sections"), " is empty, so there is nothing to report.")
        if "groups" in wanted and not self.by:
            raise LsaError("The section 'groups' needs a column: give ", Setting("by"), ".")
        if "trends" in wanted and self.options.over is None:
            raise LsaError("The section 'trends' needs a column: give ", Setting("over"), ".")
        return wanted

    def _summary_section(self) -> Iterable[Block]:
        return sections.summary(self.theme_table, self.groups, self.trends, self.rating_trends)

    def _data_section(self) -> Iterable[Block]:
        return sections.data(self.stages, self.provenance, self.progress)

    def _themes_section(self) -> Iterable[Block]:
        return sections.themes(self.theme_table, self.theme_quotes, self.themes.theme_set)

    def _groups_section(self) -> Iterable[Block]:
        for done, groups in enumerate(self.groups):
            self.progress("Drawing", done / len(self.groups))
            yield from sections.groups(groups, self.theme_table, self.redaction)

    def _trends_section(self) -> Iterable[Block]:
        assert self.trends is not None
        return sections.trends(self.trends, self.theme_table, self.rating_trends, self.redaction)

    def _map_section(self) -> Iterable[Block]:
        # The rows are numbered, since a map may label its points and the names are not for it.
        layout = pd.DataFrame(self.stages.layout(self.progress), columns=["x", "y"])
        return sections.document_map(layout, pd.Series(self.assignments, name="theme"))

    def _classifier_section(self) -> Iterable[Block]:
        tested = self.stages
        if self.options.classifier is None:
            tested = _labelled_sample(tested, self.progress)
        options = dict(self.classifier_options)
        how = {key: options.pop(key) for key in ("folds", "test", "seed") if key in options}
        result = run_experiment(tested, "evaluate", options, self.progress, **how)
        return sections.classifier(result, self.label, tested is not self.stages, self.redaction)

    def _methods_section(self) -> Iterable[Block]:
        paragraphs = []
        uses_space = "map" in self.sections or self.sections <= {"data", "methods"}
        if self.sections & _SECTIONS_ON_THEMES:
            theme_set = self.themes.theme_set
            paragraphs.append(sections.describe_themes(theme_set))
            uses_space = uses_space or theme_set.method == InSpace.name
        paragraphs += [describe_group_tests(groups) for groups in self.groups]
        headings = [groups.column for groups in self.groups]
        if self.trends is not None:
            paragraphs.append(describe_trend_tests(self.trends))
            headings.append(self.trends.column)
        if "map" in self.sections:
            paragraphs.append([sections.MAP])
        if "classifier" in self.sections:
            paragraphs.append(sections.describe_classifier(self.classifier_options))
        space = self.stages.space(self.progress) if uses_space else None
        return sections.methods(self._shown_settings(headings), self.stages, space, paragraphs)

    def _shown_settings(self, headings: list[Hashable]) -> dict[str, Any]:
        """The settings, with no column but these, and with no word that the documents lack."""
        settings, shown = self.stages.settings.to_dict(), set(map(str, headings))
        settings["column_kinds"] = {
            column: kind if isinstance(kind, str) else "rating"
            for column, kind in settings["column_kinds"].items()
            if column in shown
        }
        corpus = self.stages.source.corpus
        if self.provenance.filters and corpus is not None:
            settings |= restrict_word_lists(
                settings, WordsInUse(corpus.texts, settings["language"])
            )
        return sections.redact_settings(settings, self.redaction)


def _headings(given: Any) -> list[Hashable]:
    if given is None:
        return []
    return list(given) if pd.api.types.is_list_like(given) else [given]


def _select(whole: Selection, where: Any, progress: Progress) -> Selection:
    """The study of the documents that the report is on."""
    selection = whole
    # All that counting these documents warns of was said of the whole study.
    with collected_warnings():
        if len(whole.stages.docs) != whole.provenance.documents:
            provenance = record_selection(whole.provenance, len(whole.stages.docs), [BY_HAND])
            selection = whole._replace(provenance=provenance)
        if where is not None:
            selection = select(selection, where)
        is_wanted = is_shareable(selection.stages.source.corpus, len(selection.stages.docs))
        if not is_wanted.all():
            selection = select(selection, is_wanted, ["the workbook does not hide the row"])
        # The tokens come first, so that the counts, themes and classifier all come from them.
        selection.stages.tokens(progress)
        selection.stages.counts(progress)
    return selection


def _has_space(stages: Stages, progress: Progress) -> bool:
    """There is none if the texts are all alike, since every term then has the weight 0."""
    weighted = stages.weighted(progress)
    return weighted is None or bool(weighted.lengths.any())


def _has_two_labels(stages: Stages) -> bool:
    corpus = stages.corpus(silent)
    return corpus is not None and len(set(corpus.labels or ()) - {None}) > 1


def _has_enough_labels(stages: Stages, progress: Progress) -> bool:
    """Whether at least two classes have an independent unit for each fold."""
    corpus = stages.corpus(progress)
    if corpus is None or corpus.labels is None:
        return False
    labels = pd.Series(corpus.labels, dtype=object)
    rows = pd.DataFrame({"label": labels, "unit": stages.units(progress).codes})
    sizes = rows.explode("label").groupby("label", sort=False)["unit"].nunique()
    return (sizes >= _FOLDS).sum() >= 2


def _labelled_sample(stages: Stages, progress: Progress) -> Stages:
    corpus = stages.corpus(progress)
    if corpus is None or corpus.labels is None:
        return stages
    labelled = np.flatnonzero([label is not None for label in corpus.labels])
    if len(labelled) <= _MAX_TESTED_UNASKED:
        return stages
    drawn = np.random.default_rng(0).choice(labelled, _MAX_TESTED_UNASKED, replace=False)
    return opening.start(stages.source.subset(np.sort(drawn)), stages.settings)
