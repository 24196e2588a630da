"""The findings of a report, a function for each section."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lsa_port import plot
from lsa_port.learn import Evaluation
from lsa_port.linalg.norms import zero_columns
from lsa_port.progress import Progress
from lsa_port.study.groups.comparison import Groups
from lsa_port.study.groups.trends import Trends
from lsa_port.study.groups.wording import counted, percent, quoted
from lsa_port.study.repeats import is_repeat
from lsa_port.study.report.blocks import Block, Bullets, Heading, Paragraph, Quote, figure, table
from lsa_port.study.report.reading_notes import for_others
from lsa_port.study.themes.describing import OTHER
from lsa_port.study.themes.themes import Themes

if TYPE_CHECKING:
    from lsa_port.study.study import Study

_LARGEST_THEMES = 3
_FINDINGS_IN_SUMMARY = 2
_MOST_ROWS_DRAWN = 30
_TERMS_PER_GROUP = 8


def summary(themes: Themes, groups: list[Groups], trends: Trends | None) -> Iterator[Block]:
    """It repeats no finding on an unstable theme."""
    rows = themes.table.drop(OTHER, errors="ignore")
    shares = rows["share"].head(_LARGEST_THEMES)
    largest = "; ".join(f"{quoted(name)} ({percent(share)})" for name, share in shares.items())
    shaky = [quoted(name) for name in rows.index[rows["verdict"] == "unstable"]]
    facts = [f"The documents fall into {counted(len(rows), 'theme')}. The largest: {largest}."]
    if shaky:
        facts.append(
            f"Themes that are unstable under resampling, and so to be read with care: {len(shaky)}."
        )
    for result in filter(None, (*groups, trends)):
        doubtful = [*shaky, quoted(OTHER)]
        sound = [each for each in result.findings if not any(name in each for name in doubtful)]
        facts += sound[:_FINDINGS_IN_SUMMARY]
    yield Heading("In short")
    yield Bullets(facts)


def data(study: Study, progress: Progress) -> Iterator[Block]:
    read, corpus, counts, size = study._provenance, study.corpus, study.counts, len(study.docs)
    settings, source = study.settings, ", ".join(map(quoted, read.files))
    facts = [f"{counted(read.documents, 'document')} read" + f" from {source}" * bool(source) + "."]
    if size != read.documents:
        facts.append(f"Only a selection of {size:,} of them is studied here.")
    if settings.text is not None:
        columns = settings.text if isinstance(settings.text, tuple) else [settings.text]
        facts.append(f"The texts are those of {' and '.join(map(quoted, columns))}.")
    facts += for_others(read.notes, read.files)
    if len(study.folded):
        facts.append(f"Added after the fit, without changing it: {len(study.folded):,}.")
    texts = () if corpus is None else filter(None, map(str.strip, corpus.texts))
    if repeats := int(is_repeat(texts).sum()):
        facts.append(f"Repeats of an earlier text, which count like any other: {repeats:,}.")
    if counts is not None:
        if empty := sum(int(zero_columns(part).sum()) for part in counts._parts()):
            facts.append(f"Documents that are blank or have no term left: {empty:,}.")
        total = f"{counted(len(counts.terms), 'term')}, used {counts.sum():,.0f} times in all"
        facts.append(f"The documents hold {total}.")
    yield Heading("What was read")
    yield Bullets(facts)
    if corpus is not None:
        words = study.terms(left_out=True, progress=progress).query("left_out != ''")
        if len(words):
            reasons = words.groupby("left_out")["count"].agg(different="size", uses="sum")
            reasons = reasons.rename_axis("reason").sort_values("uses", ascending=False)
            yield table("Words that were left out.", reasons, different=",", uses=",.0f")


def themes_and_quotes(themes: Themes, quotes: int) -> Iterator[Block]:
    rows = themes.table
    yield Heading("Themes")
    yield Paragraph(
        f"Each document is in one theme, or in {quoted(OTHER)} if it fits none. Stability, from 0 "
        "to 1, says how well a theme comes back when the analysis is repeated on samples. Where it "
        "is weak or unstable, its borders and size are partly chance: build nothing on them."
    )
    shown = rows.drop(columns="terms").rename(columns={"size": "documents"})
    yield table("The themes by size.", shown, documents=",", share=".1%", stability=".2f")
    said = themes.quotes(quotes) if quotes and themes.study.corpus is not None else None
    for name, row in rows.drop(OTHER, errors="ignore").iterrows():
        size = f"{counted(row['size'], 'document')} ({percent(row['share'])})"
        yield Heading(str(name), 2)
        yield Paragraph(f"{size}; {row['verdict']}. Terms: {row['terms']}.", is_aside=True)
        if said is not None:
            yield from map(Quote, said.loc[said["theme"] == name, "quote"])


def groups_of(groups: Groups) -> Iterator[Block]:
    column, shares = quoted(groups.column), groups.shares.head(_MOST_ROWS_DRAWN)
    yield Heading(f"By {groups.column}")
    yield Bullets([*groups.findings, *groups.notes])
    yield figure(
        f"The share of each group's documents that is in each theme, by {column}."
        + _cut(groups.shares),
        _height(len(shares)),
        lambda ax: plot.group_shares(
            shares, groups.marks, ax, sizes=groups.sizes, ordered=groups.kind != "category"
        ),
    )
    if (means := groups.means) is not None:
        yield figure(
            f"The mean of {column} in each theme, with its 95% interval.{_cut(means)}",
            _height(len(shares)),
            lambda ax: plot.group_means(means.head(_MOST_ROWS_DRAWN), ax, name=str(groups.column)),
        )
    if len(groups.terms):
        best = groups.terms.groupby("group", sort=False, observed=True)["term"]
        terms = best.agg(lambda each: ", ".join(each[:_TERMS_PER_GROUP])).to_frame("terms")
        yield table("The terms that set each group apart.", terms.rename_axis(groups.column))


def trends_of(trends: Trends) -> Iterator[Block]:
    shares, low, high = (
        each.head(_MOST_ROWS_DRAWN) for each in (trends.shares, trends.low, trends.high)
    )
    yield Heading("Over time")
    yield Bullets([*trends.findings, *trends.notes])
    yield figure(
        f"The share of each {trends.period}'s documents that is in each theme, with its 95% band."
        + _cut(trends.shares),
        _height(len(shares), 0.4),
        lambda ax: plot.trend_lines(
            shares, low, high, trends.marks, ax, trend=trends.changes["trend"]
        ),
    )


def map_of(themes: Themes, layout: pd.DataFrame) -> Iterator[Block]:
    yield Heading("Map")
    yield figure(
        "Each point is a document, coloured by its theme. Documents with like words lie together; "
        "the sizes of islands and the distances between them mean little.",
        5.8,
        lambda ax: plot.document_map(layout, ax, colors=themes.assignments, caption=False),
    )


def classifier(result: Evaluation, label: object) -> Iterator[Block]:
    baseline, folds = result.baseline, len(result.by_fold)
    how = f"{folds}-fold cross-validation" if folds > 1 else "a test on held-out documents"
    yield Heading("Predicting " + ("the labels" if label is None else str(label)))
    yield Paragraph(
        f"In {how}, the classifier gave {percent(result.accuracy)} of "
        f"{counted(len(result.labels), 'document')} the right label, with a macro F of "
        f"{result.macro['f']:.2f}. The baseline, which always answers {quoted(result.majority)}, "
        f"gets {percent(baseline['accuracy'])} right, with a macro F of {baseline['macro_f']:.2f}."
    )
    classes = result.per_class.rename(columns={"f": "F", "support": "documents"})
    yield table(
        "Precision is the share of a class's predictions that are right, and recall the share of "
        "its documents that are found. F is their harmonic mean.",
        classes.rename_axis("class"),
        **dict.fromkeys(("precision", "recall", "F"), ".2f"),
        documents=",",
    )
    yield figure(
        "The predicted labels against the true ones.",
        float(np.clip(1.2 + 0.35 * len(classes), 2.4, 6.5)),
        lambda ax: plot.confusion_matrix(result, ax),
    )


def _height(rows: int, each: float = 0.26) -> float:
    return min(0.9 + each * rows, 8.5)


def _cut(rows: pd.DataFrame) -> str:
    return f" Only the {_MOST_ROWS_DRAWN} largest themes are shown." * (
        len(rows) > _MOST_ROWS_DRAWN
    )
