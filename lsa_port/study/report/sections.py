"""The findings of a report, a function for each section."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lsa_port import plot
from lsa_port.core.errors import counted
from lsa_port.core.progress import Progress
from lsa_port.learn import Evaluation
from lsa_port.linalg.norms import zero_columns
from lsa_port.study.grouping import percent, quoted
from lsa_port.study.groups import Groups
from lsa_port.study.report.blocks import Block, Bullets, Heading, Paragraph, Quote, figure, table
from lsa_port.study.settings import Settings
from lsa_port.study.statistics import wilson
from lsa_port.study.themes import OTHER, Themes
from lsa_port.study.trends import Trends, busiest_period
from lsa_port.table.repeats import is_repeat
from lsa_port.text import StudyTokenizer
from lsa_port.text.words import kind_of

if TYPE_CHECKING:
    from lsa_port.study.study import Study


# GATHERED from study.report.discretion: Makes quotes, and what the readers of files said, fit to
# hand over.


_LITERAL_OR_END = re.compile(r"""(?<!\w)('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|[.:](?:\s|$)""")

# Seven digits or more, as of a telephone or an account, unless they are a date or a span of years.
_LONG_NUMBER = re.compile(
    r"(?<![\d.-])(?!(?:\d{4}-\d\d-\d\d|\d\d?[.-]\d\d?[.-]\d{4}|[12]\d{3}-[12]\d{3})(?![\d-]))"
    r"\+?\(?\d(?:[ ().‑–-]{0,2}\d){6,}"
)


def without_contacts(text: str, settings: Settings) -> str:
    """With a word in brackets for each long number, and for each address that is not studied."""
    is_masked = {
        "e-mail address": settings.remove_emails,
        "handle": settings.remove_handles,
        "link": settings.remove_links,
    }
    for start, end in sorted(StudyTokenizer(remove_xml=False).spans(text), reverse=True):
        if is_masked.get(kind := kind_of(text[start:end].lower())):
            text = f"{text[:start]}[{kind}]{text[end:]}"
    return _LONG_NUMBER.sub("[number]", text)


def for_others(notes: Iterable[str], names: Iterable[object]) -> list[str]:
    """What happened, without the examples and advice that follow it.

    A note was written for the analyst, and may quote any cell, heading, sheet or document's name.
    Of all that it quotes, only ``names`` are shown.
    """
    shown = {repr(str(name)): quoted(name) for name in names}
    return list(dict.fromkeys(_first_clause(note, shown) for note in notes))


def _first_clause(note: str, shown: dict[str, str]) -> str:
    ends = (each.start() for each in _LITERAL_OR_END.finditer(note) if each[1] is None)
    clause = note[: next(ends, None)]
    return _LITERAL_OR_END.sub(lambda each: shown.get(each[0], quoted("…")), clause) + "."


_LARGEST_THEMES = 3
_FINDINGS_IN_SUMMARY = 2
_MOST_ROWS_DRAWN = 30
_TERMS_PER_GROUP = 8


def theme_table(themes: Themes, assigned: pd.Series) -> pd.DataFrame:
    """`Themes.table`, for the documents that are ``assigned``."""
    sizes = assigned.value_counts(sort=False)
    rows = themes.table.loc[list(sizes.index)]
    return rows.assign(size=sizes.to_numpy(), share=sizes.to_numpy() / len(assigned))


def summary(
    rows: pd.DataFrame, groups: list[Groups], trends: Trends | None, ratings: list[Trends]
) -> Iterator[Block]:
    """It repeats no finding on an unstable theme."""
    themes = rows.drop(OTHER, errors="ignore")
    largest = "; ".join(
        f"{quoted(row.Index)} ({percent(row.share)}{', unstable' * (row.verdict == 'unstable')})"
        for row in themes.nlargest(_LARGEST_THEMES, "share").itertuples()
    )
    facts = [f"The documents fall into {counted(len(themes), 'theme')}."]
    facts[0] += f" The largest: {largest}." * bool(largest)
    if unstable := int((themes["verdict"] == "unstable").sum()):
        facts.append(
            f"Of these themes, {unstable:,} {'is' if unstable == 1 else 'are'} unstable: other "
            "samples of the documents divide differently."
            + " The findings below leave them out."
            * bool(groups or trends)
        )
    for each in groups:
        findings = _split(each.findings, rows)[0][:_FINDINGS_IN_SUMMARY]
        # A mean of answers in words says nothing without their scores.
        has_mean = any(finding.startswith("The mean") for finding in findings)
        facts += findings + [note for note in each.notes if has_mean and " were scored " in note]
    if trends is not None:
        facts += _split(trends.findings, rows)[0][:_FINDINGS_IN_SUMMARY]
        facts += [finding for each in ratings for finding in _rating_findings(each)[:1]]
    yield Heading("In short")
    yield Bullets(facts)


def _split(findings: Iterable[str], rows: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Those to rely on, and those on unstable themes. One on "other" says nothing."""

    def is_on(finding: str, names: Iterable[str]) -> bool:
        return any(
            finding.startswith(name) or f" in {name}: " in finding for name in map(quoted, names)
        )

    unstable = rows.index[rows["verdict"] == "unstable"]
    findings = [each for each in findings if not is_on(each, [OTHER])]
    doubtful = [each for each in findings if is_on(each, unstable)]
    return [each for each in findings if each not in doubtful], doubtful


def _findings(findings: Iterable[str], notes: Iterable[str], rows: pd.DataFrame) -> Iterator[Block]:
    sound, doubtful = _split(findings, rows)
    if items := [*sound, *notes]:
        yield Bullets(items)
    if doubtful:
        yield Paragraph("On themes that are unstable, and so only leads to follow up:", True)
        yield Bullets(doubtful)


def _rating_findings(trends: Trends) -> list[str]:
    """Those that name an answer, with the column that it is of."""
    column = quoted(trends.shares.index.name)
    return [f"In {column}, {each}" for each in trends.findings if each.startswith("“")]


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


def themes_and_quotes(
    rows: pd.DataFrame, quotes: pd.DataFrame | None, settings: Settings
) -> Iterator[Block]:
    yield Heading("Themes")
    yield Paragraph(
        f"Each document is in one theme, or in {quoted(OTHER)} if it fits none. Stability, from 0 "
        "to 1, says how well a theme comes back when the analysis is repeated on samples. The "
        "borders and size of a weak theme are partly chance, and of an unstable one largely so."
    )
    shown = rows.drop(columns="terms").rename(columns={"size": "documents"})
    yield table("The themes by size.", shown, documents=",", share=".1%", stability=".2f")
    for name, row in rows.drop(OTHER, errors="ignore").iterrows():
        size = f"{counted(row['size'], 'document')} ({percent(row['share'])})"
        yield Heading(str(name), 2)
        terms = f" Terms: {row['terms']}." * bool(row["terms"])
        yield Paragraph(f"{size}; {row['verdict']}.{terms}", is_aside=True)
        for quote in () if quotes is None else quotes.loc[quotes["theme"] == name, "quote"]:
            yield Quote(without_contacts(quote, settings))


def groups_of(groups: Groups, rows: pd.DataFrame, terms: pd.DataFrame) -> Iterator[Block]:
    column, shares = quoted(groups.column), groups.shares.head(_MOST_ROWS_DRAWN)
    yield Heading(f"By {groups.column}")
    yield from _findings(groups.findings, groups.notes, rows)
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
    if len(terms):
        best = terms.groupby("group", sort=False, observed=True)["term"]
        terms = best.agg(lambda each: ", ".join(each[:_TERMS_PER_GROUP])).to_frame("terms")
        yield table("The terms that set each group apart.", terms.rename_axis(groups.column))


def trends_of(trends: Trends, rows: pd.DataFrame, ratings: list[Trends]) -> Iterator[Block]:
    shares, low, high = (
        each.head(_MOST_ROWS_DRAWN) for each in (trends.shares, trends.low, trends.high)
    )
    yield Heading("Over time")
    of_ratings = [finding for each in ratings for finding in _rating_findings(each)]
    yield from _findings(
        trends.findings, [*of_ratings, busiest_period(trends), *trends.notes], rows
    )
    yield figure(
        f"The share of each {trends.period}'s documents that is in each theme, with its 95% band."
        + _cut(trends.shares),
        _height(len(shares), 0.34),
        lambda ax: plot.trend_lines(
            shares, low, high, trends.marks, ax, trend=trends.changes["trend"], sizes=trends.sizes
        ),
    )


def map_of(themes: Themes, layout: pd.DataFrame, docs: pd.Index) -> Iterator[Block]:
    yield Heading("Map")
    yield figure(
        "Each point is a document, coloured by its theme. Documents with like words lie together; "
        "the sizes of islands and the distances between them mean little.",
        5.8,
        lambda ax: plot.document_map(
            layout, ax, colors=themes.assignments, docs=docs, caption=False
        ),
    )


def classifier(result: Evaluation, label: object, is_sample: bool) -> Iterator[Block]:
    baseline, folds, tested = result.baseline, len(result.by_fold), len(result.labels)
    how = f"{folds}-fold cross-validation" if folds > 1 else "a test on held-out documents"
    how += " on a random sample" * is_sample
    low, high = map(float, wilson(np.array(result.accuracy * tested), np.array(tested)))
    yield Heading("Predicting " + ("the labels" if label is None else str(label)))
    yield Paragraph(
        f"In {how}, the classifier gave {percent(result.accuracy)} of "
        f"{counted(tested, 'document')} the right label (95% interval {percent(low)} to "
        f"{percent(high)}), with a macro F of {result.macro['f']:.2f}. The baseline, which always "
        f"answers {quoted(result.majority)}, gets {percent(baseline['accuracy'])} right, with a "
        f"macro F of {baseline['macro_f']:.2f}."
        + " So the classifier is not shown to be right more often."
        * bool(low <= baseline["accuracy"])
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
