"""The part of a report that says how its findings were made, for a thesis or a paper."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from lsa_port.core.errors import counted
from lsa_port.learn.consensus import RUNS, SAMPLE_SHARE
from lsa_port.space import LSASpace
from lsa_port.study.report.blocks import Block, Heading, Paragraph
from lsa_port.study.settings import Settings
from lsa_port.study.themes import FEWEST_FOR_FAIR, VERDICTS, Themes
from lsa_port.text import languages

if TYPE_CHECKING:
    from lsa_port.study.study import Study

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
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z“])")
MAP = (
    "The map is a t-SNE layout of the documents' directions in the space and, with equal weight, "
    "of their fits to each theme. It has a perplexity of up to 10, and starts from the first two "
    "principal components."
)


def methods(
    study: Study, space: LSASpace | None, paragraphs: Iterable[str], columns: Iterable[object]
) -> Iterator[Block]:
    """The arguments are those that the report used. No other column is even named."""
    shown, settings = set(map(str, columns)), study.settings
    kinds = {column: kind for column, kind in settings.column_kinds.items() if column in shown}
    settings = settings.replace(k=settings.k if space is None else space.k, column_kinds=kinds)
    sentences = [f"The analysis was made with lsa_port {version('lsa-port')}."]
    sentences += [] if study.corpus is None else _words(settings)
    sentences += [] if space is None else _space(space, settings)
    yield Heading("Methods")
    yield Paragraph(" ".join(sentences))
    said: set[str] = set()
    for paragraph in paragraphs:
        sentences = [each for each in _SENTENCE_END.split(paragraph) if each not in said]
        said.update(sentences)
        if sentences:
            yield Paragraph(" ".join(sentences))
    values = {name: _shown(value) for name, value in settings.to_dict().items()}
    yield Heading("Every setting", 2)
    yield Paragraph("; ".join(f"{name}: {value}" for name, value in values.items()) + ".", True)


def of_themes(themes: Themes, documents: int) -> str:
    number, samples = themes._partition.number, f"{RUNS} random samples of {SAMPLE_SHARE:.0%}"
    how = (
        f"Themes were found by consensus clustering. Each of {samples} of the documents, as log "
        "tf-idf vectors of the terms that are in two or more, was reduced by LSA to three "
        "dimensions for each theme (at most 100) and divided by spherical k-means. The runs were "
        "then combined, and each document was moved to the theme whose other documents it fits "
        "best. One that fits less than a third as well as the median document is “other”."
        if themes.method == "consensus"
        else "Themes were found by spherical k-means of the documents in that space."
    )
    chosen = (
        "Their number was set by the size of the corpus."
        if number is None
        else f"The number asked for was {number:,}."
    )
    if documents < (found_in := len(themes._partition.docs)):
        chosen += f" They were found in all {found_in:,} documents, and counted in {documents:,}."
    edited = " Themes were then renamed, merged or split by the analyst." * themes.is_edited
    bands = ", ".join(f"{word} from {least:g}" for word, least in VERDICTS.items() if least)
    return (
        f"{how} {chosen}{edited} Stability is a theme's mean Jaccard overlap with the closest "
        f"cluster in the runs on {samples}; it is called {bands}, and else unstable. A theme "
        f"of fewer than {FEWEST_FOR_FAIR} documents is weak at best."
    )


def of_classifier(how: dict[str, Any]) -> str:
    options = {name: value for name, value in how.items() if name != "method"}
    given = ", ".join(f"{name} = {value!r}" for name, value in options.items())
    return (
        f"The classifier is {_CLASSIFIERS.get(how['method'], how['method'])}"
        f"{f' ({given})' * bool(given)}. Terms, weights and the model were fitted on the training "
        "documents alone, and repeated texts were kept on one side."
    )


def _words(settings: Settings) -> Iterator[str]:
    language = settings.language.title() if settings.language else "no particular language"
    removed = [name for switch, name in _REMOVED.items() if getattr(settings, switch)]
    removed += ["stop words"] * bool(
        settings.stopwords and (settings.language or settings.stopwords is not True)
    )
    edits = {"dropped": settings.drop, "kept": settings.keep, "joined as phrases": settings.phrases}
    edits["merged"] = settings.merge
    yield (
        f"The texts were read as {language} and split into lower-case words"
        f"{f', without {_series(removed)}' * bool(removed)}."
    )
    if settings.stemming and settings.language in languages()["stemming"]:
        yield "The forms of a word count as one term, by the Snowball stemmer."
    if own := [verb for verb, words in edits.items() if words]:
        yield f"The analyst's own lists, below, name words that were {_series(own)}."


def _space(space: LSASpace, settings: Settings) -> Iterator[str]:
    local = {"tf": "its count", "logtf": "the logarithm of its count", "bintf": "its presence"}
    if not space.recipe.unknown:
        yield (
            f"For the space, each term was weighted by {local.get(settings.local, settings.local)}"
            + f" times its {settings.global_weight} weight" * bool(settings.global_weight)
            + ", and each document was brought to length 1" * (settings.unit_length is True)
            + "."
        )
    yield (
        "Latent semantic analysis, by a truncated singular value decomposition, reduced "
        f"{counted(len(space.terms), 'term')} to {counted(space.k, 'dimension')}."
    )


def _series(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{key} ({_shown(each)})" for key, each in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    return "none" if value is None else str(value)
