"""`Study.report`: which sections a report has, in what order, and in which kind of file."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import (
    check_choice,
)
from lsa_port.core.errors import LsaError, Setting, collected_warnings
from lsa_port.core.progress import Progress
from lsa_port.study.coding import hidden_rows
from lsa_port.study.learning import DEFAULT_METHOD
from lsa_port.table.repeats import text_numbers

if TYPE_CHECKING:
    from lsa_port.study.groups import Groups
    from lsa_port.study.report.blocks import Block
    from lsa_port.study.study import Study

REPORT_SECTIONS = ("summary", "data", "themes", "groups", "trends", "map", "classifier", "methods")
_FOLDS = 5
_MOST_FILES_IN_TITLE = 2
# A classifier that nobody asked for would take most of a large report's time.
_MOST_TESTED_UNASKED = 10_000


@dataclass(frozen=True)
class _Request:
    sections: set[str]
    by: list[Hashable]
    over: Hashable
    period: str | None
    classifier: str | Mapping[str, Any] | None
    quotes: int


def _part(study: Study, is_in: np.ndarray) -> Study:
    """It is counted at once, since all that counting warns of was said of the whole study."""
    if is_in.all():
        return study
    with collected_warnings():
        return study.subset(is_in).compute("counts")


def _has_space(study: Study, progress: Progress) -> bool:
    """Texts that are all alike weigh nothing."""
    weighted = study.compute("weighted", progress=progress).weighted
    return weighted is None or bool(weighted.lengths.any())


def _has_enough_labels(study: Study) -> bool:
    """Whether at least two classes have a text for each fold."""
    if study.corpus is None or study.labels is None:
        return False
    rows = pd.DataFrame(
        {"label": pd.Series(study.labels, dtype=object), "text": text_numbers(study.corpus.texts)}
    )
    sizes = rows.explode("label").groupby("label", sort=False)["text"].nunique()
    return (sizes >= _FOLDS).sum() >= 2


def _checked_sections(sections: Iterable[str], has_groups: bool, has_dates: bool) -> set[str]:
    names = [sections] if isinstance(sections, str) else sections
    wanted = {check_choice("sections", name, REPORT_SECTIONS) for name in names}
    for name, setting, is_given in (("groups", "by", has_groups), ("trends", "over", has_dates)):
        if name in wanted and not is_given:
            raise LsaError(f"The section {name!r} needs a column: give ", Setting(setting), ".")
    if not wanted:
        raise LsaError(Setting("sections"), " is empty, so there is nothing to report.")
    return wanted


def _blocks(study: Study, part: Study, request: _Request, progress: Progress) -> list[Block]:
    """``part`` has the documents to report on, and ``study`` the themes and the map."""
    # They load matplotlib.
    from lsa_port.study.report import methods, sections

    wanted, groups, trends = request.sections, [], None
    blocks: list[Block] = []
    paragraphs: list[str] = []
    uses_space = "map" in wanted
    if wanted & {"summary", "themes", "groups", "trends", "map"}:
        themes = study.themes(progress=progress)
        assigned = themes.assignments.loc[part.docs].cat.remove_unused_categories()
        rows = sections.theme_table(themes, assigned)
        paragraphs.append(methods.of_themes(themes, len(part.docs)))
        uses_space |= themes.method == "kmeans"
    # What these leave out stands in their sections.
    with collected_warnings():
        if "groups" in wanted:
            groups = [part.by(column, assigned, progress=progress) for column in request.by]
        if "trends" in wanted:
            trends = part.over(request.over, assigned, period=request.period)
        ratings = [
            part.over(trends.column, each.column, period=request.period)
            for each in groups
            if trends and each.kind == "rating" and each.documents().isin(trends.documents()).any()
        ]
    crossed = [each for each in (*groups, trends) if each is not None]
    paragraphs += [each.method for each in crossed]
    if "summary" in wanted:
        blocks += sections.summary(rows, groups, trends, ratings)
    if "data" in wanted:
        blocks += sections.data(part, progress)
    if "themes" in wanted:
        has_quotes = request.quotes and study.corpus is not None
        quotes = themes.quotes(request.quotes, where=list(part.docs)) if has_quotes else None
        blocks += sections.themes_and_quotes(rows, quotes, study.settings)
    for done, each in enumerate(groups):
        progress("Drawing", done / len(groups))
        blocks += sections.groups_of(each, rows, _visible_terms(part, each))
    if trends is not None:
        blocks += sections.trends_of(trends, rows, ratings)
    if "map" in wanted:
        blocks += sections.map_of(themes, study.layout(progress=progress), part.docs)
        paragraphs.append(methods.MAP)
    if "classifier" in wanted:
        given = request.classifier
        how = dict(given) if isinstance(given, Mapping) else {"method": given}
        how["method"] = how.get("method") or DEFAULT_METHOD
        tested = _labelled_sample(part) if given is None else part
        result = tested.evaluate(**how, progress=progress)
        blocks += sections.classifier(result, study.settings.label or None, tested is not part)
        paragraphs.append(methods.of_classifier(how))
    if "methods" in wanted:
        space = study.compute(progress=progress).space if uses_space or not paragraphs else None
        blocks += methods.methods(study, space, paragraphs, [each.column for each in crossed])
    return blocks


def _visible_terms(study: Study, groups: Groups) -> pd.DataFrame:
    """The terms of the groups, without the rows that a workbook hid."""
    is_visible = ~hidden_rows(study.corpus, len(study.docs))
    if is_visible.all():
        return groups.terms
    if not groups.documents().isin(study.docs[is_visible]).any():
        return groups.terms.head(0)
    with collected_warnings():
        return study.subset(is_visible).by(groups.column).terms


def _labelled_sample(study: Study) -> Study:
    labelled = np.flatnonzero([label is not None for label in study.labels or ()])
    if len(labelled) <= _MOST_TESTED_UNASKED:
        return study
    drawn = np.random.default_rng(0).choice(labelled, _MOST_TESTED_UNASKED, replace=False)
    return study.subset(np.sort(drawn))
