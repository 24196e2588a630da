"""`Study.report`: which sections a report has, the results that they need, and its file."""

from collections.abc import Hashable, Iterable, Mapping
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice, check_count
from lsa_port.core.errors import LsaError, Setting, collected_warnings, format_count
from lsa_port.core.progress import Progress
from lsa_port.io import atomic_path, output_suffixes
from lsa_port.io.atomic import output_path
from lsa_port.io.store.studies import Partition, Provenance
from lsa_port.study import opening
from lsa_port.study.filters import row_mask
from lsa_port.study.groups import Groups, compare_groups, describe_group_tests
from lsa_port.study.learning import DEFAULT_METHOD, run_experiment
from lsa_port.study.partition import InSpace
from lsa_port.study.report import sections
from lsa_port.study.report.blocks import Block, write_web_page
from lsa_port.study.settings import is_heading
from lsa_port.study.stages import Stages
from lsa_port.study.tables import is_shareable
from lsa_port.study.theme_description import QUOTE_WIDTH, ThemeDescription
from lsa_port.study.themes import find_themes
from lsa_port.study.trends import Trends, describe_trend_tests, follow_over_time
from lsa_port.table.rows import group_repeats
from lsa_port.text.files import PathLike

REPORT_SECTIONS = ("summary", "data", "themes", "groups", "trends", "map", "classifier", "methods")

_SECTIONS_ON_THEMES = {"summary", "themes", "groups", "trends", "map"}
_MAX_FILES_IN_TITLE = 2
_FOLDS = 5
# A classifier that nobody asked for would take most of a large report's time.
_MAX_TESTED_UNASKED = 10_000


class ReportOptions(NamedTuple):
    """The arguments of `Study.report`, as they were given."""

    sections: Iterable[str] | None
    where: Any
    by: Hashable | Iterable[Hashable]
    over: Hashable
    period: str | None
    classifier: str | Mapping[str, Any] | None
    quotes: int
    title: str | None


def default_title(provenance: Provenance) -> str:
    if 0 < len(provenance.files) <= _MAX_FILES_IN_TITLE:
        return f"What is in {' and '.join(provenance.files)}"
    return "What the texts are about"


def write_report(
    stages: Stages,
    kept: Partition | None,
    provenance: Provenance,
    path: PathLike,
    options: ReportOptions,
    progress: Progress,
) -> None:
    """Write the file of `Study.report`. ``kept`` are the study's own themes."""
    suffix = output_path(path, "a report", output_suffixes("report")).suffix.lower()
    report = _Report(stages, kept, provenance, options, progress)
    blocks = report.blocks()
    title = str(options.title or default_title(provenance))
    subtitle = (
        f"{format_count(len(report.selection.docs), 'document')} · {date.today().isoformat()}"
    )
    progress("Writing the report", 1.0)
    with atomic_path(path) as temporary:
        if suffix == ".docx":
            # This loads python-docx.
            from lsa_port.study.report.word_file import write_word_file

            write_word_file(title, subtitle, blocks, temporary)
        else:
            write_web_page(title, subtitle, blocks, temporary)


class _Report:
    """The results that one report shows. Each is computed when the first section needs it.

    The themes and the map are those of the ``whole`` study, and all else is of the ``selection``.
    """

    def __init__(
        self,
        whole: Stages,
        kept: Partition | None,
        provenance: Provenance,
        options: ReportOptions,
        progress: Progress,
    ) -> None:
        self.whole = whole
        self.kept = kept
        self.provenance = provenance
        self.options = options
        self.progress = progress
        self.quotes = check_count("quotes", options.quotes, least=0)
        self.label = whole.settings.label if is_heading(whole.settings.label) else None
        self.by = _headings(self.label if options.by is None else options.by)
        self.is_selected = row_mask(whole, options.where)
        self.is_selected &= is_shareable(whole.source.corpus, len(whole.docs))
        self.selection = _select(whole, self.is_selected, progress)
        if options.sections is None:
            self.sections = self._default_sections()
        else:
            self.sections = self._check_sections(options.sections)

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
        return find_themes(self.whole, self.kept, progress=self.progress)

    @cached_property
    def assignments(self) -> pd.Categorical:
        return self.themes.assignments[self.is_selected].remove_unused_categories()

    @cached_property
    def theme_table(self) -> pd.DataFrame:
        """`Themes.table`, with the sizes and shares in the selection."""
        sizes = self.assignments.value_counts().to_numpy()
        table = self.themes.table().loc[self.assignments.categories.tolist()]
        return table.assign(size=sizes, share=sizes / len(self.assignments))

    @cached_property
    def groups(self) -> list[Groups]:
        if "groups" not in self.sections:
            return []
        themes = self.assignments
        # What a comparison warns of is also in its notes, which its section shows.
        with collected_warnings():
            return [
                compare_groups(self.selection, heading, themes, progress=self.progress)
                for heading in self.by
            ]

    @cached_property
    def trends(self) -> Trends | None:
        return self._over_time(self.assignments) if "trends" in self.sections else None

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

    def _over_time(self, of: Any) -> Trends:
        heading, period = self.options.over, self.options.period
        with collected_warnings():
            return follow_over_time(self.selection, heading, of, period=period)

    def _default_sections(self) -> set[str]:
        """All for which there is something to show."""
        names = set(REPORT_SECTIONS)
        if not self.by:
            names.remove("groups")
        if self.options.over is None:
            names.remove("trends")
        if not _has_space(self.whole, self.progress):
            names.remove("map")
        if self.options.classifier is None and not _has_enough_labels(
            self.selection, self.progress
        ):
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
        return sections.data(self.selection, self.provenance, self.progress)

    def _themes_section(self) -> Iterable[Block]:
        quotes = None
        if self.quotes and self.whole.source.corpus is not None:
            every_theme = range(len(self.themes.names))
            quotes = self.themes.quotes(every_theme, self.quotes, QUOTE_WIDTH, self.is_selected)
        return sections.themes(self.theme_table, quotes, self.whole.settings)

    def _groups_section(self) -> Iterable[Block]:
        for done, groups in enumerate(self.groups):
            self.progress("Drawing", done / len(self.groups))
            yield from sections.groups(groups, self.theme_table, groups.terms)

    def _trends_section(self) -> Iterable[Block]:
        assert self.trends is not None
        return sections.trends(self.trends, self.theme_table, self.rating_trends)

    def _map_section(self) -> Iterable[Block]:
        names = self.whole.docs
        layout = pd.DataFrame(self.whole.layout(self.progress), names, ["x", "y"])
        themes = pd.Series(self.themes.assignments, names, name="theme")
        return sections.document_map(layout, themes, self.selection.docs)

    def _classifier_section(self) -> Iterable[Block]:
        tested = self.selection
        if self.options.classifier is None:
            tested = _labelled_sample(tested, self.progress)
        options = dict(self.classifier_options)
        how = {key: options.pop(key) for key in ("folds", "test", "seed") if key in options}
        result = run_experiment(tested, "evaluate", options, self.progress, **how)
        return sections.classifier(result, self.label, is_sample=tested is not self.selection)

    def _methods_section(self) -> Iterable[Block]:
        paragraphs = []
        uses_space = "map" in self.sections or self.sections <= {"data", "methods"}
        if self.sections & _SECTIONS_ON_THEMES:
            partition = self.themes.partition
            paragraphs.append(sections.describe_themes(partition, len(self.selection.docs)))
            uses_space = uses_space or partition.method == InSpace.name
        paragraphs += [describe_group_tests(groups) for groups in self.groups]
        headings = [groups.column for groups in self.groups]
        if self.trends is not None:
            paragraphs.append(describe_trend_tests(self.trends))
            headings.append(self.trends.column)
        if "map" in self.sections:
            paragraphs.append([sections.MAP])
        if "classifier" in self.sections:
            paragraphs.append(sections.describe_classifier(self.classifier_options))
        space = self.whole.space(self.progress) if uses_space else None
        return sections.methods(self.whole, space, paragraphs, headings)


def _headings(given: Any) -> list[Hashable]:
    if given is None:
        return []
    return list(given) if pd.api.types.is_list_like(given) else [given]


def _select(stages: Stages, mask: np.ndarray, progress: Progress) -> Stages:
    """The stages of some of the documents."""
    if mask.all():
        return stages
    # They are counted here, since all that counting warns of was said of the whole study.
    with collected_warnings():
        selection = opening.start(stages.source.subset(np.flatnonzero(mask)), stages.settings)
        selection.counts(progress)
    return selection


def _has_space(stages: Stages, progress: Progress) -> bool:
    """There is none if the texts are all alike, since every term then has the weight 0."""
    weighted = stages.weighted(progress)
    return weighted is None or bool(weighted.lengths.any())


def _has_enough_labels(stages: Stages, progress: Progress) -> bool:
    """Whether at least two classes have a different text for each fold."""
    corpus = stages.corpus(progress)
    if corpus is None or corpus.labels is None:
        return False
    labels = pd.Series(corpus.labels, dtype=object)
    rows = pd.DataFrame({"label": labels, "text": group_repeats(corpus.texts)})
    sizes = rows.explode("label").groupby("label", sort=False)["text"].nunique()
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
