"""A study's predictions for its own documents, of which some may have no label."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Setting, listed, unknown_name, warn
from lsa_port.core.progress import Progress
from lsa_port.learn import Classifier, Experiment
from lsa_port.learn.documents import Documents
from lsa_port.matrix import count_corpus
from lsa_port.study.settings import STEP_RULES, UNWEIGHTED, WEIGHTS, Settings, build_tokenizer
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus

# GATHERED from study.learning.experiments: Runs an `Experiment` on a study's own words, bounds,
# selection and weights.


DEFAULT_METHOD = "wording"

_BOUNDS = {"min_glob_freq": "min_docs", "max_glob_freq": "max_docs"}
_OPTIONS = [name for name in inspect.signature(Experiment).parameters if name != "counting"]
_USUAL_SHORTEST_WORD = 2


def labelled_corpus(stages: Stages, progress: Progress) -> Corpus:
    """The corpus, or the error that says how to get labels."""
    corpus = stages.corpus(progress)
    if corpus is not None and corpus.labels is not None:
        return corpus
    if not stages.source.has_data:
        raise LsaError(f"This needs labels, and this is {NO_DATA}.", setting="contents")
    if corpus is None or (table := corpus.table) is None:
        raise LsaError("This needs labels: a table with a column of them, or a subfolder for each.")
    columns = listed(table.columns, 40)
    raise LsaError("This needs labels. Name their column with ", Setting("label"), f": {columns}.")


def run_experiment(
    stages: Stages, step: str, options: dict[str, Any], progress: Progress, **arguments: Any
) -> Any:
    """``step`` names a method of `Experiment`, and ``options`` override the study's choices."""
    corpus, settings = labelled_corpus(stages, progress), stages.settings
    for name in options.keys() - set(_OPTIONS):
        raise unknown_name("option", name, _OPTIONS)
    own: dict[str, Any] = {"terms": settings.best_terms, "selection": settings.selection}
    own["calibrate"] = True
    is_bayes = options["method"] in ("naive_bayes", "bernoulli")
    if is_bayes:
        model = {"model": "bernoulli"} if options["method"] == "bernoulli" else {}
        given = options.get("options", {})
        bayes = {"alpha": "auto", **model, **given} if isinstance(given, Mapping) else given
        options = options | {"method": "naive_bayes", "options": bayes}
    in_space = options.get("k") is not None or arguments.get("over") == "k"
    by_wording = options["method"] == "wording" and not in_space
    if not (is_bayes or by_wording) and "weighting" not in options:
        own["weighting"] = None if settings.weighting == UNWEIGHTED else settings.weighting
        if len(settings.weighting) < len(WEIGHTS):
            warn("The weights of this space cannot be fitted again, so the default ones are used.")
    if not stages.is_fixed:
        own["counting"] = {bound: getattr(settings, name) for bound, name in _BOUNDS.items()}
    names_rows = any(isinstance(arguments.get(each), Iterable) for each in ("folds", "test"))
    if by_wording and not stages.is_fixed and not names_rows:
        corpus = _labelled_part(corpus)
    with _own_names():
        experiment = Experiment(**own | options)
        documents = _documents(stages, corpus, by_wording, progress)
        return getattr(experiment, step)(documents, corpus.labels, **arguments, progress=progress)


def _labelled_part(corpus: Corpus) -> Corpus:
    """No model learns from the others, and while coding they are nearly all that would be read."""
    rows = [row for row, label in enumerate(corpus.labels or ()) if label is not None]
    return corpus.subset(rows) if 0 < len(rows) < len(corpus) else corpus


def _documents(stages: Stages, corpus: Corpus, by_wording: bool, progress: Progress) -> Any:
    if stages.is_fixed:
        return stages.counts(progress)
    if by_wording:
        tokenizer = build_tokenizer(_with_small_words(stages.settings), stages.source.steps)
        counts = count_corpus(corpus, tokenizer, progress)
        return Documents.in_order(counts, corpus.texts, progress)
    # An upper bound applied to all the documents has dropped terms that a fold would keep.
    return (stages.all_counts if stages.settings.max_docs else stages.counts)(progress)


def _with_small_words(settings: Settings) -> Settings:
    """The settings without the defaults that leave out "why", "I" and "?".

    Those say little of a text's subject, and much of what is asked or felt. The user's own lists
    and bounds stay, and so do the steps of tm or quanteda.
    """
    if settings.word_rules in STEP_RULES:
        return settings
    shortest = settings.min_word_length
    return settings.replace(
        stopwords=settings.stopwords is not True and settings.stopwords,
        min_word_length=None if shortest == _USUAL_SHORTEST_WORD else shortest,
        remove_punctuation=False,
        ngrams=1,
    )


@contextmanager
def _own_names() -> Iterator[None]:
    try:
        yield
    except LsaError as error:
        if error.setting not in _BOUNDS:
            raise
        message = error.message.worded(lambda name, value: Setting(_BOUNDS.get(name, name), value))
        raise type(error)(message) from error


# GATHERED from study.learning.predicting: A study's predictions for its own documents, of which
# some may have no label.


_TRAINED_ON = "The text was used for training, and not tested."


def _unlabelled(corpus: Corpus) -> np.ndarray:
    return np.flatnonzero([label is None for label in corpus.labels or ()])


def _closest_calls(model: Classifier, chances: pd.DataFrame) -> pd.DataFrame:
    has_label = chances.notna().all(axis=1).to_numpy()
    values, classes = np.nan_to_num(chances.to_numpy()), model.classes.to_numpy()
    if model.multi_label:
        at = np.abs(values - 0.5).argmin(axis=1)
        lead = 2 * values[np.arange(len(at)), at] - 1
        yes, no = classes[at], np.array([f"not {each}" for each in classes], object)[at]
        best, second = np.where(lead > 0, yes, no), np.where(lead > 0, no, yes)
    else:
        order = np.argsort(-values, axis=1, kind="stable")[:, :2]
        best, second = classes[order].T
        lead = np.diff(np.take_along_axis(values, order, axis=1))[:, 0]
    columns = {"predicted": best, "runner_up": second}
    named = {name: np.where(has_label, each, None) for name, each in columns.items()}
    margin = np.where(has_label, np.abs(lead), np.nan)
    return pd.DataFrame(named, chances.index, dtype=object).assign(margin=margin)
