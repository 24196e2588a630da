"""The findings and the methods of a report, with a function for each section.

``theme_table`` is always `Themes.table`, for the documents that the report is on. A section with
figures imports `plot` itself, since that loads matplotlib.
"""

from collections.abc import Hashable, Iterable, Iterator
from importlib.metadata import version
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import format_count
from lsa_port.core.progress import Progress
from lsa_port.io.store.studies import Provenance, ThemeSet
from lsa_port.learn import Evaluation
from lsa_port.space import LSASpace
from lsa_port.study.findings import Finding, percent, quote
from lsa_port.study.groups import Groups, describe_scores
from lsa_port.study.report.blocks import (
    Block,
    Bullets,
    Heading,
    Paragraph,
    Quote,
    make_figure,
    make_table,
)
from lsa_port.study.report.redaction import Redaction
from lsa_port.study.settings import Settings
from lsa_port.study.stages import Stages
from lsa_port.study.tables import text_headings
from lsa_port.study.themes.description import MIN_SIZE_FOR_FAIR, NO_ANSWER, OTHER, VERDICTS
from lsa_port.study.themes.finding import SAMPLE_SHARE
from lsa_port.study.themes.methods import ByWords
from lsa_port.study.trends import Trends, busiest_period
from lsa_port.study.vocabulary import tabulate_words
from lsa_port.table.rows import is_repeat
from lsa_port.text import languages

MAP = (
    "The map is a t-SNE layout of the documents' directions in the space, and owes nothing to the "
    "themes. It has a perplexity of up to 10, and starts from the first two principal components."
)

_NO_THEME = "No theme holds beyond chance."
_THEME_HEADINGS = {"size": "documents", "rate": "of_sentences"}
_LARGEST_THEMES = 3
_FINDINGS_IN_SUMMARY = 2
_MAX_ROWS_DRAWN = 30
_TERMS_PER_GROUP = 8
_REMOVED = {
    "remove_links": "links",
    "remove_emails": "e-mail addresses",
    "remove_handles": "@handles",
    "remove_xml": "HTML tags",
    "remove_hashtags": "hashtags",
    "remove_emoji": "emoji",
    "remove_numbers": "numbers",
    "remove_punctuation": "punctuation",
}
_CLASSIFIERS = {
    "wording": "a linear support vector machine on terms, their pairs and their letters",
    "naive_bayes": "multinomial Naive Bayes",
    "multinomial": "multinomial Naive Bayes",
    "bernoulli": "Bernoulli Naive Bayes",
    "rocchio": "Rocchio's nearest centroid",
    "knn": "k nearest neighbours",
    "svm": "a linear support vector machine",
    "decision_tree": "a decision tree",
}
# These settings hold names of ours, which no mask should touch.
_CHOICES = {"word_rules", "language", "selection", "local", "global_weight", "themes_in"}
_LOCAL_WEIGHTS = {"tf": "its count", "logtf": "the logarithm of its count", "bintf": "its presence"}


def summary(
    theme_table: pd.DataFrame,
    compared: list[Groups],
    over_time: Trends | None,
    ratings: list[Trends],
) -> Iterator[Block]:
    """The largest themes and the strongest findings, but none on an unstable theme."""
    found = theme_table.drop([OTHER, NO_ANSWER], errors="ignore")
    facts = [_describe_largest(found)]
    unstable = int((found["verdict"] == "unstable").sum())
    if unstable:
        caution = (
            f"Of these themes, {unstable:,} {'is' if unstable == 1 else 'are'} unstable: other "
            "samples of the documents divide differently."
        )
        if compared or over_time is not None:
            caution += " The findings below leave them out."
        facts.append(caution)
    for each in compared:
        strongest = _split_by_stability(each.records, theme_table)[0][:_FINDINGS_IN_SUMMARY]
        facts += map(str, strongest)
        if each.scores and any(finding.kind == "mean" for finding in strongest):
            facts.append(describe_scores(each.column, each.scores))
    if over_time is not None:
        strongest = _split_by_stability(over_time.records, theme_table)[0][:_FINDINGS_IN_SUMMARY]
        facts += map(str, strongest)
    for rating in ratings:
        facts += _describe_rating(rating)[:1]
    yield Heading("In short")
    yield Bullets(facts)


def data(stages: Stages, provenance: Provenance, progress: Progress) -> Iterator[Block]:
    """What was read, and the rows and words that were left out."""
    yield Heading("What was read")
    facts = [*_describe_reading(stages, provenance), *_describe_documents(stages, progress)]
    yield Bullets(facts)
    if stages.source.corpus is None:
        return
    left_out = tabulate_words(stages, True, progress).query("left_out != ''")
    if len(left_out):
        reasons = left_out.groupby("left_out")["count"].agg(different="size", uses="sum")
        reasons = reasons.rename_axis("reason").sort_values("uses", ascending=False)
        yield make_table("Words that were left out.", reasons, different=",", uses=",.0f")


def themes(
    theme_table: pd.DataFrame, quotes: pd.DataFrame | None, theme_set: ThemeSet
) -> Iterator[Block]:
    found = theme_table.drop([OTHER, NO_ANSWER], errors="ignore")
    yield Heading("Themes")
    if found.empty:
        yield Paragraph(f"{_NO_THEME} The texts may be too few, or too unlike each other.")
        return
    is_one_text = len(theme_set.docs) == 1
    yield Paragraph(" ".join(_explain_themes(theme_table, theme_set)))
    unwanted = ["terms", "size", "share"] if is_one_text else ["terms"]
    yield make_table(
        "The themes by size.",
        theme_table.drop(columns=unwanted).rename(columns=_THEME_HEADINGS),
        documents=",",
        share=".1%",
        of_sentences=".1%",
        stability=".2f",
    )
    for name, row in found.iterrows():
        sizes = []
        if not is_one_text:
            sizes.append(f"{format_count(row['size'], 'document')} ({percent(row['share'])})")
        if "rate" in row:
            sizes.append(f"{percent(row['rate'])} of the sentences")
        about = f"{' and '.join(sizes)}; {row['verdict']}."
        if row["terms"]:
            about += f" {'Terms' if theme_set.words is None else 'Words'}: {row['terms']}."
        yield Heading(str(name), 2)
        yield Paragraph(about, is_aside=True)
        if quotes is not None:
            for text in quotes.loc[quotes["theme"] == name, "quote"]:
                yield Quote(text)


def groups(result: Groups, theme_table: pd.DataFrame, redaction: Redaction) -> Iterator[Block]:
    from lsa_port import plot

    column, heading = quote(result.column), redaction.text(result.column)
    labels = redaction.labels(result.sizes.index)
    shares, marks = (
        table.head(_MAX_ROWS_DRAWN).rename(columns=labels).rename_axis(columns=heading)
        for table in (result.estimates[0], result.marks)
    )
    sizes, terms = result.sizes.rename(labels).rename_axis(heading), result.terms
    yield Heading(f"By {result.column}")
    yield from _list_findings(result.records, map(redaction.text, result.notes), theme_table)
    if len(shares):
        counted = result.per.iloc[0]
        caption = f"The share of each group's {counted} that raise each theme, by {column}."
        yield make_figure(
            _caption(caption, result),
            _height(len(shares)),
            lambda ax: plot.group_shares(
                shares, marks, ax, sizes=sizes, ordered=result.kind != "category", per=result.per
            ),
        )
    if result.means is not None:
        means = result.means.head(_MAX_ROWS_DRAWN)
        yield make_figure(
            _caption(f"The mean of {column} in each theme, with any 95% interval.", result),
            _height(len(means)),
            lambda ax: plot.group_means(means, ax, name=heading),
        )
    if len(terms):
        by_group = terms.groupby("group", sort=False, observed=True)["term"]
        best = by_group.agg(lambda each: ", ".join(each[:_TERMS_PER_GROUP])).to_frame("terms")
        best = best.rename(labels).rename_axis(heading)
        yield make_table("The terms that set each group apart.", best)


def trends(
    result: Trends, theme_table: pd.DataFrame, ratings: list[Trends], redaction: Redaction
) -> Iterator[Block]:
    from lsa_port import plot

    shares, low, high = (
        table.head(_MAX_ROWS_DRAWN).rename_axis(columns=redaction.text(result.column))
        for table in result.estimates
    )
    notes = [sentence for rating in ratings for sentence in _describe_rating(rating)]
    if (result.sizes == result.sizes.max()).sum() == 1:
        notes.append(str(busiest_period(result.crosstab)))
    notes += map(redaction.text, result.notes)
    yield Heading("Over time")
    yield from _list_findings(result.records, notes, theme_table)
    if not len(shares):
        return
    caption = (
        f"The share of each {result.period}'s {result.per.iloc[0]} that raise each theme, with "
        "its 95% band where there are enough units for one."
    )
    yield make_figure(
        _caption(caption, result),
        _height(len(shares), inches_per_row=0.34),
        lambda ax: plot.trend_lines(
            shares,
            low,
            high,
            result.marks,
            ax,
            trend=result.changes["trend"],
            sizes=result.sizes,
            per=result.per,
        ),
    )


def document_map(layout: pd.DataFrame, assignments: pd.Series) -> Iterator[Block]:
    from lsa_port import plot

    yield Heading("Map")
    yield make_figure(
        "Each point is a document, coloured by its main theme. Documents with like words lie "
        "together; the sizes of islands and the distances between them mean little.",
        5.8,
        lambda ax: plot.document_map(layout, ax, colors=assignments, caption=False),
    )


def classifier(
    result: Evaluation, label: Hashable, is_sample: bool, redaction: Redaction
) -> Iterator[Block]:
    """``label`` is the heading of the labels, or ``None`` if they came from no column."""
    from lsa_port import plot

    yield Heading("Predicting the labels" if label is None else f"Predicting {label}")
    yield Paragraph(_describe_accuracy(result, is_sample))
    result = _rename_classes(result, redaction.labels(result.classes))
    classes = result.per_class.rename(columns={"f": "F", "support": "documents"})
    yield make_table(
        "Precision is the share of a class's predictions that are right, and recall the share of "
        "its documents that are found. F is their harmonic mean.",
        classes.rename_axis("class"),
        precision=".2f",
        recall=".2f",
        F=".2f",
        documents=",",
    )
    yield make_figure(
        "The predicted labels against the true ones.",
        float(np.clip(1.2 + 0.35 * len(classes), 2.4, 6.5)),
        lambda ax: plot.confusion_matrix(result, ax),
    )


def methods(
    shown: dict[str, Any],
    stages: Stages,
    space: LSASpace | None,
    paragraphs: Iterable[list[str]],
) -> Iterator[Block]:
    """The methods, for a report that used this ``space``. ``shown`` are the settings to print.

    Each paragraph is a list of statements, and none is made twice.
    """
    settings = stages.settings
    if settings.unit is None:
        shown = shown | {"unit": "auto"}
    if space is not None:
        shown = shown | {"k": space.k}
    opening = [f"The analysis was made with lsa_port {version('lsa-port')}."]
    if stages.source.corpus is not None:
        opening += _describe_words(settings, shown)
    if space is not None:
        opening += _describe_space(space, settings)
    yield Heading("Methods")
    stated: set[str] = set()
    for paragraph in (opening, *paragraphs):
        statements = [each for each in paragraph if each not in stated]
        stated.update(statements)
        if statements:
            yield Paragraph(" ".join(statements))
    values = (f"{name}: {_format_value(value)}" for name, value in shown.items())
    yield Heading("Every setting", 2)
    yield Paragraph("; ".join(values) + ".", is_aside=True)


def redact_settings(settings: dict[str, Any], redaction: Redaction) -> dict[str, Any]:
    """The settings of `Settings.to_dict`, with each of the user's words and headings redacted."""

    def redact(value: Any) -> Any:
        if isinstance(value, dict):
            return {redact(key): redact(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(redact, value))
        return redaction.terms(value) if isinstance(value, str) else value

    return {name: value if name in _CHOICES else redact(value) for name, value in settings.items()}


def describe_themes(theme_set: ThemeSet) -> list[str]:
    samples = f"random samples of {SAMPLE_SHARE:.0%}"
    if theme_set.words is not None:
        where = "sentences" if theme_set.found_in == "sentences" else "whole texts"
        statements = [
            f"Themes were found in the {where}. Words were given vectors by LSA of their positive "
            f"pointwise mutual information, and at least ten {samples} of the {where} were divided "
            "by spherical k-means on those. Each cluster that kept coming back was replaced by the "
            "words that best pick it out, by F₁.",
            "A document raises a theme if it holds any of its words, in any form.",
        ]
    elif theme_set.method == ByWords.name:
        statements = ["Themes were found by consensus clustering, with each document in one."]
    else:
        statements = ["Themes were found by spherical k-means of the documents in that space."]
    if theme_set.number is not None:
        statements.append(f"The number asked for was {theme_set.number:,}.")
    elif theme_set.words is not None:
        statements.append(
            "Only themes that hold were kept: those that come back in the samples, and whose words "
            "go together more than shuffled words do."
        )
    else:
        statements.append("Their number was set by the size of the corpus.")
    if theme_set.is_edited:
        statements.append("The analyst then edited the themes or their names.")
    bands = ", ".join(f"{word} from {least:g}" for word, least in VERDICTS.items() if least)
    statements.append(
        "Stability is a theme's mean Jaccard overlap, as it was found, with the closest one in "
        f"each of the {samples}; it is called {bands}, and else unstable. A theme of fewer than "
        f"{MIN_SIZE_FOR_FAIR} documents is weak at best."
    )
    return statements


def describe_classifier(options: dict[str, Any]) -> list[str]:
    """``options`` are the arguments of `Study.evaluate`."""
    name = _CLASSIFIERS.get(options["method"], options["method"])
    # The folds and the documents to test may be lists of names, which are not for a report.
    others = [
        f"{option} = {value!r}"
        if isinstance(value, Number | None) or option not in ("folds", "test")
        else f"the analyst's own {option}"
        for option, value in options.items()
        if option != "method"
    ]
    if others:
        name += f" ({', '.join(others)})"
    return [
        f"The classifier is {name}.",
        "Terms, weights and the model were fitted on the training documents alone, and each "
        "independent unit was kept on one side.",
    ]


def _explain_themes(theme_table: pd.DataFrame, theme_set: ThemeSet) -> Iterator[str]:
    if theme_set.words is None:
        yield "Each document is in at most one theme."
    elif len(theme_set.docs) == 1:
        yield "A theme is a list of words, and a sentence raises it if it holds any of them."
    else:
        where = "sentences" if theme_set.found_in == "sentences" else "whole texts"
        yield (
            f"The themes were found in the {where}. Each is a list of words, and a document raises "
            "it if it holds any of them. One document may raise several, so the shares may add up "
            "to more than 100%."
        )
        if "rate" in theme_table:
            yield "A long text raises most themes, so their shares of the sentences say more."
    if OTHER in theme_table.index:
        yield f"The documents under {quote(OTHER)} have no theme."
    if NO_ANSWER in theme_table.index:
        yield f"Those under {quote(NO_ANSWER)} are blank, or only say that there is nothing to say."
    yield (
        "Stability, from 0 to 1, says how well a theme comes back when the analysis is repeated on "
        "samples. The borders and size of a weak theme are partly chance."
    )


def _describe_largest(found: pd.DataFrame) -> str:
    if found.empty:
        return _NO_THEME
    measure, whole = ("rate", "sentences") if "rate" in found else ("share", "documents")
    largest = []
    for name, row in found.nlargest(_LARGEST_THEMES, measure).iterrows():
        caution = ", unstable" if row["verdict"] == "unstable" else ""
        largest.append(f"{quote(name)} ({percent(row[measure])}{caution})")
    return (
        f"The analysis found {format_count(len(found), 'theme')}. The largest, by their share of "
        f"the {whole}: {'; '.join(largest)}."
    )


def _describe_reading(stages: Stages, provenance: Provenance) -> Iterator[str]:
    read = format_count(provenance.documents, "document")
    read += " selected" if provenance.filters else " read"
    if provenance.files:
        read += f" from {', '.join(map(quote, provenance.files))}"
    yield f"{read}."
    if provenance.filters:
        yield (
            f"The filter: {'; and '.join(provenance.filters)}. Everything in this report comes "
            "from these documents alone."
        )
    headings = text_headings(stages.settings.text)
    if headings:
        yield f"The texts are those of {' and '.join(map(quote, headings))}."
    # The notes were redacted when they were made, and that can leave several alike.
    yield from dict.fromkeys(provenance.notes)


def _describe_documents(stages: Stages, progress: Progress) -> Iterator[str]:
    corpus, counts = stages.source.corpus, stages.counts(progress)
    if stages.folded:
        yield f"Added after the fit, without changing it: {stages.folded:,}."
    units = stages.units(progress)
    repeats = 0 if corpus is None else int(is_repeat(corpus.texts).sum())
    if repeats:
        yield f"Repeats of an earlier text, which count in sizes and shares: {repeats:,}."
    yield str(units)
    if stages.settings.unit is None and units.count > len(units.codes) - repeats:
        yield "Short answers that are alike are not taken for copies."
    passages = len(stages.boilerplate(progress))
    if passages:
        yield f"Footers or notices that many texts repeat, whose words are left out: {passages:,}."
    if counts is not None:
        empty = int(counts.empty_documents().sum())
        if empty:
            yield f"Documents that are blank or have no term left: {empty:,}."
        terms = format_count(len(counts.terms), "term")
        yield f"The documents hold {terms}, used {counts.sum():,.0f} times in all."


def _describe_rating(rating: Trends) -> list[str]:
    """The findings on the answers to a rating, each with the rating's heading."""
    heading = quote(rating.shares.index.name)
    return [f"In {heading}, {each}" for each in rating.records if each.kind in ("trend", "peak")]


def _rename_classes(result: Evaluation, names: dict[Hashable, str]) -> Evaluation:
    def rename(entry: Any) -> Any:
        return tuple(map(rename, entry)) if isinstance(entry, tuple) else names.get(entry)

    labels = {side: list(map(rename, result.labels[side])) for side in ("true", "predicted")}
    # In a column of strings, a missing label would become NaN and so a class.
    return Evaluation(pd.DataFrame(labels, dtype=object), order=names.values())


def _describe_accuracy(result: Evaluation, is_sample: bool) -> str:
    baseline, folds, tested = result.baseline, len(result.by_fold), len(result.labels)
    test = f"{folds}-fold cross-validation" if folds > 1 else "a test on held-out documents"
    if is_sample:
        test += " on a random sample"
    interval, about = result.accuracy_interval, ""
    if interval is not None:
        about = f" (95% interval {percent(interval[0])} to {percent(interval[1])})"
    has_several = any(isinstance(each, tuple) for each in result.labels["true"])
    right = "exactly the right labels" if has_several else "the right label"
    text = (
        f"In {test}, the classifier gave {percent(result.accuracy)} of "
        f"{format_count(tested, 'document')} {right}{about}, with a macro F of "
        f"{result.macro['f']:.2f}. The baseline, which always answers {quote(result.majority)}, "
        f"gets {percent(baseline['accuracy'])} right, with a macro F of {baseline['macro_f']:.2f}."
    )
    if interval is None:
        units = format_count(result.units, "independent unit")
        return f"{text} With {units}, there are too few for an interval or a comparison."
    if interval[0] <= baseline["accuracy"]:
        return f"{text} So the classifier is not shown to be right more often."
    return text


def _list_findings(
    findings: Iterable[Finding], notes: Iterable[str], theme_table: pd.DataFrame
) -> Iterator[Block]:
    sound, doubtful = _split_by_stability(findings, theme_table)
    items = list(dict.fromkeys([*map(str, sound), *notes]))
    if items:
        yield Bullets(items)
    if doubtful:
        yield Paragraph(
            "On themes that are unstable, and so only leads to follow up:", is_aside=True
        )
        yield Bullets([str(finding) for finding in doubtful])


def _split_by_stability(
    findings: Iterable[Finding], theme_table: pd.DataFrame
) -> tuple[list[Finding], list[Finding]]:
    """Those to rely on, and those on unstable themes. One on "other" says nothing, and goes."""
    unstable = set(theme_table.index[theme_table["verdict"] == "unstable"])
    findings = [finding for finding in findings if finding.subject not in (OTHER, NO_ANSWER)]
    sound = [finding for finding in findings if finding.subject not in unstable]
    doubtful = [finding for finding in findings if finding.subject in unstable]
    return sound, doubtful


def _caption(text: str, result: Groups | Trends) -> str:
    if len(result.counts) > _MAX_ROWS_DRAWN:
        return f"{text} Only the {_MAX_ROWS_DRAWN} largest themes are shown."
    return text


def _height(rows: int, inches_per_row: float = 0.26) -> float:
    return min(0.9 + inches_per_row * rows, 8.5)


def _describe_words(settings: Settings, shown: dict[str, Any]) -> Iterator[str]:
    language = settings.language.title() if settings.language else "no particular language"
    reading = f"The texts were read as {language} and split into lower-case words"
    removed = [name for switch, name in _REMOVED.items() if getattr(settings, switch)]
    # True stands for the language's own list, so without a language there is none.
    if settings.stopwords and (settings.language or settings.stopwords is not True):
        removed.append("stop words")
    if removed:
        reading += f", without {_join_with_and(removed)}"
    yield f"{reading}."
    if settings.stemming and settings.language in languages()["stemming"]:
        yield "The forms of a word count as one term, by the Snowball stemmer."
    verbs = {"drop": "dropped", "keep": "kept", "phrases": "joined as phrases", "merge": "merged"}
    edits = [verb for name, verb in verbs.items() if shown[name]]
    if edits:
        yield f"The analyst's own lists, below, name words that were {_join_with_and(edits)}."


def _describe_space(space: LSASpace, settings: Settings) -> Iterator[str]:
    if not space.recipe.unknown:
        weighting = _LOCAL_WEIGHTS.get(settings.local, settings.local)
        if settings.global_weight:
            weighting += f" times its {settings.global_weight} weight"
        if settings.unit_length is True:
            weighting += ", and each document was brought to length 1"
        yield f"For the space, each term was weighted by {weighting}."
    yield (
        "Latent semantic analysis, by a truncated singular value decomposition, reduced "
        f"{format_count(len(space.terms), 'term')} to {format_count(space.k, 'dimension')}."
    )


def _join_with_and(items: list[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def _format_value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{key} ({_format_value(each)})" for key, each in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    return "none" if value is None else str(value)
