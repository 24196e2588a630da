"""`Study.report`: which sections a report has, in what order, and in which kind of file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import date
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from lsa_port.errors import LsaError, Setting, collected_warnings
from lsa_port.io import atomic_path, output_suffixes
from lsa_port.io.tables.writing import output_path
from lsa_port.learn import Evaluation
from lsa_port.progress import Progress, silent
from lsa_port.study import checks, exports
from lsa_port.study.experiments import DEFAULT_METHOD
from lsa_port.study.repeats import text_numbers
from lsa_port.text.files import PathLike

if TYPE_CHECKING:
    from lsa_port.study.report.blocks import Block
    from lsa_port.study.study import Study

REPORT_SECTIONS = ("summary", "data", "themes", "groups", "trends", "map", "classifier", "methods")
_FOLDS = 5


class Reporting:
    """The method of `Study` that writes it up."""

    def report(
        self,
        path: PathLike,
        sections: Iterable[str] | None = None,
        *,
        by: Any = None,
        over: Any = None,
        period: str | None = None,
        classifier: str | Mapping[str, Any] | None = None,
        quotes: int = 3,
        title: str | None = None,
        progress: Progress = silent,
    ) -> None:
        """Write a report to hand over, on the study's own `themes`.

        It shows the texts that are quoted, and the columns named here. It has no other column and
        no document's name, and loads nothing from the network.

        Parameters
        ----------
        path
            One HTML file (``.html``), or a Word file (``.docx``).
        sections
            Any of "summary", "data", "themes", "groups", "trends", "map", "classifier" and
            "methods". By default, all for which there is something to show.
        by
            A column, or several, whose groups to compare. By default the ``label`` column, if any.
        over, period
            A column of dates to follow the themes over, and the period, as in `over`.
        classifier
            A method to `evaluate` on the labels, or all of that call's arguments as a dict.
        quotes
            How many for each theme. With 0 the report holds no text of any document.
        title
            By default, the name of the file that was read.
        progress
            Called with each step's name and the share of it that is done.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews"))
        >>> study.report("reviews.html", ["themes", "groups", "methods"], by="stars")
        """
        study = cast("Study", self)
        kind = output_path(path, "a report", output_suffixes("report")).suffix.lower()
        exports.refuse_input(path, study._inputs)
        quotes = checks.checked("quotes", quotes, checks.count, 0)
        if by is None:
            by = [study.settings.label] if study.settings.label else []
        columns = list(by) if pd.api.types.is_list_like(by) else [by]
        has_classes = classifier is not None or _has_enough_labels(study)
        wanted = _sections(sections, bool(columns), over is not None, has_classes)
        how = dict(classifier) if isinstance(classifier, Mapping) else {"method": classifier}
        how["method"] = how.get("method") or DEFAULT_METHOD
        blocks = _blocks(study, wanted, columns, (over, period), how, quotes, progress)

        files = study._provenance.files
        title = title or (
            f"What is in {files[0]}" if len(files) == 1 else "What the texts are about"
        )
        subtitle = f"{len(study.docs):,} documents · {date.today().isoformat()}"
        progress("Writing the report", 1.0)
        if kind == ".docx":
            from lsa_port.study.report.word_file import write_word_file as write
        else:
            from lsa_port.study.report.web_page import write_web_page as write  # type: ignore[assignment]
        with atomic_path(path) as temporary:
            write(str(title), subtitle, blocks, temporary)


def _has_enough_labels(study: Study) -> bool:
    """Whether at least two classes have a text for each fold."""
    if study.corpus is None or study.labels is None:
        return False
    rows = pd.DataFrame(
        {"label": pd.Series(study.labels, dtype=object), "text": text_numbers(study.corpus.texts)}
    )
    sizes = rows.explode("label").groupby("label", sort=False)["text"].nunique()
    return (sizes >= _FOLDS).sum() >= 2


def _sections(
    sections: Iterable[str] | None, has_groups: bool, has_dates: bool, has_classifier: bool
) -> set[str]:
    if sections is None:
        is_there = {"groups": has_groups, "trends": has_dates, "classifier": has_classifier}
        return {name for name in REPORT_SECTIONS if is_there.get(name, True)}
    names = [sections] if isinstance(sections, str) else sections
    wanted = {checks.checked("sections", name, checks.one_of(REPORT_SECTIONS)) for name in names}
    for name, setting, is_given in (("groups", "by", has_groups), ("trends", "over", has_dates)):
        if name in wanted and not is_given:
            raise LsaError(f"The section {name!r} needs a column: give ", Setting(setting), ".")
    if not wanted:
        raise LsaError(Setting("sections"), " is empty, so there is nothing to report.")
    return wanted


def _blocks(
    study: Study,
    wanted: set[str],
    columns: list[Any],
    time: tuple[Any, str | None],
    how: dict[str, Any],
    quotes: int,
    progress: Progress,
) -> list[Block]:
    # They load matplotlib.
    from lsa_port.study.report import methods, sections

    blocks: list[Block] = []
    paragraphs: list[str] = []
    if wanted & {"summary", "themes", "groups", "trends", "map"}:
        themes = study.themes(progress=progress)
        paragraphs.append(methods.of_themes(themes))
    # What these leave out stands in their sections.
    with collected_warnings():
        groups = [themes.by(each, progress=progress) for each in columns if "groups" in wanted]
        trends = themes.over(time[0], period=time[1]) if "trends" in wanted else None
    crossed = [each for each in (*groups, trends) if each is not None]
    paragraphs += [each.method for each in crossed]
    if "summary" in wanted:
        blocks += sections.summary(themes, groups, trends)
    if "data" in wanted:
        blocks += sections.data(study, progress)
    if "themes" in wanted:
        blocks += sections.themes_and_quotes(themes, quotes)
    for done, each in enumerate(groups):
        progress("Drawing", done / len(groups))
        blocks += sections.groups_of(each)
    if trends is not None:
        blocks += sections.trends_of(trends)
    if "map" in wanted:
        blocks += sections.map_of(themes, study.layout(progress=progress))
        paragraphs.append(methods.MAP)
    if "classifier" in wanted:
        result: Evaluation = study.evaluate(**how, progress=progress)
        blocks += sections.classifier(result, study.settings.label or None)
        paragraphs.append(methods.of_classifier(how))
    if "methods" in wanted:
        shown = [each.column for each in crossed]
        blocks += methods.methods(study.compute(progress=progress), paragraphs, shown)
    return blocks
