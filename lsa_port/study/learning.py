"""Runs an `Experiment` on a study's own counts, bounds, selection and weights."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, Setting, UnknownNameError, listed, unknown_name, warn
from lsa_port.learn import Experiment
from lsa_port.learn.labelling import class_index
from lsa_port.progress import Progress, silent
from lsa_port.study.defaults import NO_DATA
from lsa_port.study.settings import UNWEIGHTED, WEIGHTS
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus

_BOUNDS = {"min_glob_freq": "min_docs", "max_glob_freq": "max_docs"}
_OPTIONS = [name for name in inspect.signature(Experiment).parameters if name != "counting"]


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


def classes(stages: Stages) -> pd.Index:
    return class_index(labelled_corpus(stages, silent).labels or ())


def find_class(stages: Stages, name: Any) -> Any:
    known = classes(stages)
    found = [each for each in known if str(each) == str(name)]
    found = found or [each for each in known if str(each).casefold() == str(name).casefold()]
    if len(found) != 1:
        raise UnknownNameError(f"There is no class {name!r}. The classes are {listed(known, 40)}.")
    return found[0]


def run_experiment(
    stages: Stages, step: str, options: dict[str, Any], progress: Progress, **arguments: Any
) -> Any:
    """``step`` names a method of `Experiment`, and ``options`` override the study's choices."""
    corpus, settings = labelled_corpus(stages, progress), stages.settings
    for name in options.keys() - set(_OPTIONS):
        raise unknown_name("option", name, _OPTIONS)
    own: dict[str, Any] = {"terms": settings.best_terms, "selection": settings.selection}
    if options["method"] == "bernoulli":
        bayes = {"model": "bernoulli", **options.get("options", {})}
        options = options | {"method": "naive_bayes", "options": bayes}
    if options["method"] != "naive_bayes" and "weighting" not in options:
        own["weighting"] = None if settings.weighting == UNWEIGHTED else settings.weighting
        if len(settings.weighting) < len(WEIGHTS):
            warn("The weights of this space cannot be fitted again, so the default ones are used.")
    if not stages.is_fixed:
        own["counting"] = {bound: getattr(settings, name) for bound, name in _BOUNDS.items()}
    # An upper bound applied to all the documents has dropped terms that a fold would keep.
    counts = stages.all_counts if settings.max_docs and not stages.is_fixed else stages.counts
    with _own_names():
        experiment = Experiment(**own | options)
        data = counts(progress), corpus.labels
        return getattr(experiment, step)(*data, **arguments, progress=progress)


@contextmanager
def _own_names() -> Iterator[None]:
    try:
        yield
    except LsaError as error:
        if error.setting not in _BOUNDS:
            raise
        message = error.message.worded(lambda name, value: Setting(_BOUNDS.get(name, name), value))
        raise type(error)(message) from error
