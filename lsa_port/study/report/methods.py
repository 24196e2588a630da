"""The part of a report that says how its findings were made, for a thesis or a paper."""

from collections.abc import Hashable, Iterable, Iterator
from importlib.metadata import version
from typing import Any

from lsa_port.core.errors import format_count
from lsa_port.io.store.studies import Partition
from lsa_port.learn.consensus import RUNS, SAMPLE_SHARE
from lsa_port.space import LSASpace
from lsa_port.study.partition import ByWords
from lsa_port.study.report.blocks import Block, Heading, Paragraph
from lsa_port.study.settings import Settings
from lsa_port.study.stages import Stages
from lsa_port.study.theme_description import MIN_SIZE_FOR_FAIR, VERDICTS
from lsa_port.text import languages

MAP = (
    "The map is a t-SNE layout of the documents' directions in the space and, with equal weight, "
    "of their fits to each theme. It has a perplexity of up to 10, and starts from the first two "
    "principal components."
)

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
_LOCAL_WEIGHTS = {"tf": "its count", "logtf": "the logarithm of its count", "bintf": "its presence"}


def section(
    stages: Stages,
    space: LSASpace | None,
    paragraphs: Iterable[list[str]],
    headings: Iterable[Hashable],
) -> Iterator[Block]:
    """The methods, for a report that used this ``space`` and the columns with these ``headings``.

    No other column is named. Each paragraph is a list of statements, and none is made twice.
    """
    settings, shown = stages.settings, set(map(str, headings))
    kinds = {column: kind for column, kind in settings.column_kinds.items() if column in shown}
    settings = settings.replace(k=settings.k if space is None else space.k, column_kinds=kinds)
    opening = [f"The analysis was made with lsa_port {version('lsa-port')}."]
    if stages.source.corpus is not None:
        opening += _describe_words(settings)
    if space is not None:
        opening += _describe_space(space, settings)
    yield Heading("Methods")
    stated: set[str] = set()
    for paragraph in (opening, *paragraphs):
        statements = [each for each in paragraph if each not in stated]
        stated.update(statements)
        if statements:
            yield Paragraph(" ".join(statements))
    values = (f"{name}: {_format_value(value)}" for name, value in settings.to_dict().items())
    yield Heading("Every setting", 2)
    yield Paragraph("; ".join(values) + ".", is_aside=True)


def describe_themes(partition: Partition, documents: int) -> list[str]:
    """``documents`` is the number that the report is on."""
    samples = f"{RUNS} random samples of {SAMPLE_SHARE:.0%}"
    if partition.method == ByWords.name:
        statements = [
            f"Themes were found by consensus clustering. Each of {samples} of the documents, as "
            "log tf-idf vectors of the terms that are in two or more, was reduced by LSA to three "
            "dimensions for each theme (at most 100) and divided by spherical k-means. The runs "
            "were then combined, and each document was moved to the theme whose other documents it "
            "fits best. One that fits less than a third as well as the median document is “other”."
        ]
    else:
        statements = ["Themes were found by spherical k-means of the documents in that space."]
    if partition.number is None:
        statements.append("Their number was set by the size of the corpus.")
    else:
        statements.append(f"The number asked for was {partition.number:,}.")
    if documents < len(partition.docs):
        statements.append(
            f"They were found in all {len(partition.docs):,} documents, and counted in "
            f"{documents:,}."
        )
    if partition.is_edited:
        statements.append("Themes were then renamed, merged or split by the analyst.")
    bands = ", ".join(f"{word} from {least:g}" for word, least in VERDICTS.items() if least)
    statements.append(
        "Stability is a theme's mean Jaccard overlap with the closest cluster in the runs on "
        f"{samples}; it is called {bands}, and else unstable. A theme of fewer than "
        f"{MIN_SIZE_FOR_FAIR} documents is weak at best."
    )
    return statements


def describe_classifier(options: dict[str, Any]) -> list[str]:
    """``options`` are the arguments of `Study.evaluate`."""
    name = _CLASSIFIERS.get(options["method"], options["method"])
    others = [f"{option} = {value!r}" for option, value in options.items() if option != "method"]
    if others:
        name += f" ({', '.join(others)})"
    return [
        f"The classifier is {name}.",
        "Terms, weights and the model were fitted on the training documents alone, and repeated "
        "texts were kept on one side.",
    ]


def _describe_words(settings: Settings) -> Iterator[str]:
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
    lists = {
        "dropped": settings.drop,
        "kept": settings.keep,
        "joined as phrases": settings.phrases,
        "merged": settings.merge,
    }
    edits = [verb for verb, words in lists.items() if words]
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
