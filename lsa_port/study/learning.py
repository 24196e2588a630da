"""What a study learns from its labels, and its predictions for its own documents."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_top
from lsa_port.core.errors import (
    LsaError,
    Setting,
    UnknownNameError,
    collected_warnings,
    list_items,
    unknown_name,
    warn,
)
from lsa_port.core.progress import Progress, silent
from lsa_port.learn import (
    Classifier,
    Contingency,
    Evaluation,
    Experiment,
    Explanation,
    contingency,
    explain_class,
    term_table,
)
from lsa_port.learn.classifier import EMPTY, NO_KNOWN_TERM
from lsa_port.learn.documents import Documents
from lsa_port.learn.experiment import METHOD_OPTIONS, plain_counts
from lsa_port.learn.labels import class_index
from lsa_port.learn.splits import is_split
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.building import count_documents
from lsa_port.study.filters import row_mask
from lsa_port.study.settings import STEP_RULES, UNWEIGHTED, WEIGHTS, Settings, build_tokenizer
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.table.categories import category_key
from lsa_port.table.rows import group_repeats
from lsa_port.text import Corpus
from lsa_port.text.tokenizer import tokenizer_for

DEFAULT_METHOD = "wording"

# The study's names for the bounds that an `Experiment` calls as R does.
_BOUNDS = {"min_glob_freq": "min_docs", "max_glob_freq": "max_docs"}
_USUAL_SHORTEST_WORD = 2
_MOST_LISTED = 40
_TRAINED_ON = "The text was used for training, and not tested."


class ExperimentOptions(TypedDict, total=False):
    """The arguments of `Experiment` that may override a study's own."""

    options: Mapping[str, Any]
    terms: int | None
    selection: str
    combine: str | None
    max_overlap: float | None
    weighting: Mapping[str, Any] | str | None
    k: int | None
    tune_thresholds: bool
    calibrate: bool
    abstain: bool


class ExplainOptions(TypedDict, total=False):
    """The options of `lsa_port.explain_class`."""

    terms: Iterable[str]
    most_terms: int
    held_out: Corpus | float | None
    candidates: int
    seed: int


def classes(stages: Stages) -> pd.Index:
    return class_index(_require_labels(stages, silent))


def find_class(stages: Stages, name: Any) -> Any:
    """The class that is spelt ``name``, or else the one that is the same category."""
    known = classes(stages)
    found = [each for each in known if str(each) == str(name)]
    if not found:
        found = [each for each in known if category_key(each) == category_key(name)]
    if len(found) != 1:
        raise UnknownNameError(
            f"There is no class {name!r}. The classes are {list_items(known, _MOST_LISTED)}."
        )
    return found[0]


def counts_and_labels(
    stages: Stages, where: Any, progress: Progress
) -> tuple[TextMatrix, tuple[Any, ...]]:
    """A document that is not among ``where`` has no label, and so takes no part."""
    labels = _require_labels(stages, progress)
    if where is not None:
        pairs = zip(labels, row_mask(stages, where), strict=True)
        labels = tuple(label if is_inside else None for label, is_inside in pairs)
    return stages.require_counts(progress), labels


def class_terms(stages: Stages, label: Any, where: Any) -> pd.DataFrame:
    label = find_class(stages, label)
    counts, labels = counts_and_labels(stages, where, silent)
    return term_table(counts, labels, label, units=stages.units(silent).design)


def explain(
    stages: Stages, label: Any, where: Any, options: Mapping[str, Any], progress: Progress
) -> Explanation:
    label = find_class(stages, label)
    space = stages.space(progress)
    counts, labels = counts_and_labels(stages, where, progress)
    units = stages.units(progress).design
    return explain_class(space, counts, labels, label, units=units, progress=progress, **options)


def term_contingency(stages: Stages, term: str, label: Any, where: Any) -> Contingency:
    label = find_class(stages, label)
    counts, labels = counts_and_labels(stages, where, silent)
    return contingency(counts, labels, term, label, units=stages.units(silent).design)


def run_experiment(
    stages: Stages, step: str, options: Mapping[str, Any], progress: Progress, **arguments: Any
) -> Any:
    """Run an `Experiment` on the study's own words, bounds, selection and weights.

    ``step`` names its method, which takes the ``arguments``. ``options`` has the "method" of
    learning, and any `ExperimentOptions`.
    """
    labels = _require_labels(stages, progress)
    known = ["method", *ExperimentOptions.__annotations__]
    for name in options:
        if name in METHOD_OPTIONS:
            advice = Setting("options", {name: options[name]})
            raise LsaError(f"{name!r} is a parameter of the method. Give it as ", advice, ".")
        if name not in known:
            raise unknown_name("option", name, known)
    if stages.source.has_points and options["method"] == "wording":
        # Points have no words, and what is left of that method is its linear SVM.
        options = {**options, "method": "svm"}
    in_space = options.get("k") is not None or arguments.get("over") == "k"
    by_wording = options["method"] == "wording" and not in_space
    choices = _experiment_arguments(stages, options, by_wording)
    test = arguments.get("test")
    if pd.api.types.is_list_like(test) and not is_split(test):
        arguments["test"] = row_mask(stages, test)
    names_rows = any(isinstance(arguments.get(each), Iterable) for each in ("folds", "test"))
    corpus = stages.corpus(progress)
    if corpus is not None and by_wording and not stages.is_fixed and not names_rows:
        corpus = _labelled_part(corpus)
        labels = corpus.labels or ()
    with _study_names_in_errors():
        experiment = Experiment(**choices)
        documents = _documents(stages, corpus, by_wording, progress)
        units = stages.units(progress).codes[stages.docs.get_indexer(documents.counts.docs)]
        documents = documents._replace(units=units)
        return getattr(experiment, step)(documents, labels, **arguments, progress=progress)


def predict_documents(
    stages: Stages,
    evaluation: Evaluation | None,
    options: Mapping[str, Any],
    progress: Progress,
    **split: Any,
) -> pd.DataFrame:
    """The predictions of an evaluation, and those of a model of all the labels for the rest.

    Without ``evaluation`` one is made on the ``split``, if the labels are enough for that.
    """
    unlabelled, count = _unlabelled(_require_labels(stages, progress)), len(stages.docs)
    if evaluation is None:
        try:
            evaluation = run_experiment(stages, "evaluate", options, progress, **split)
        except LsaError as error:
            if error.setting != "folds" or split["folds"] is not None or split["test"] is not None:
                raise
    tested, parts = np.empty(0, np.intp), []
    if evaluation is not None:
        tested = _tested_positions(stages, evaluation, unlabelled)
        parts.append((tested, evaluation.labels))
    if len(unlabelled):
        model = run_experiment(stages, "fit", options, progress)
        # The table says which documents get no label, so no warning has to.
        with collected_warnings():
            rest = model.predictions(_take(stages, unlabelled, progress), progress=progress)
        parts.append((unlabelled, rest))

    corpus = stages.source.corpus
    predicted = np.full(count, None)
    probability = np.full(count, np.nan)
    reason = np.full(count, _TRAINED_ON, object)
    for positions, part in parts:
        predicted[positions] = part["predicted"]
        probability[positions] = part.get("probability", np.nan)
        reason[positions] = None
        for at in positions[part["predicted"].isna()]:
            is_empty = corpus is not None and not corpus.texts[at].strip()
            reason[at] = EMPTY if is_empty else NO_KNOWN_TERM
    everyone = np.arange(count)
    table = pd.Series(predicted, dtype=object).to_frame("predicted")
    table = table.assign(probability=probability, cross_validated=np.isin(everyone, tested))
    if pd.notna(reason).any():
        table = table.assign(reason=reason)
    return _label_rows(stages, table, everyone)


def label_next(
    stages: Stages, top: int | None, options: Mapping[str, Any], progress: Progress
) -> pd.DataFrame:
    """The unlabelled documents that a classifier can least decide, each text once."""
    unlabelled, top = _unlabelled(_require_labels(stages, progress)), check_top(top)
    if not len(unlabelled):
        raise LsaError("Every document has a label, so there is none to label next.")
    model = run_experiment(stages, "fit", options, progress)
    corpus = stages.corpus(progress)
    positions = unlabelled if corpus is None else _new_texts(corpus, unlabelled)
    candidates = _take(stages, positions, progress)
    with collected_warnings():
        probabilities = model.predict_proba(candidates, progress=progress)
    table = _closest_calls(model, probabilities)
    table["text"] = candidates.texts if isinstance(candidates, Corpus) else ""
    best = np.argsort(table["margin"].to_numpy(), kind="stable")[:top]
    return _label_rows(stages, table.iloc[best], positions[best])


def _new_texts(corpus: Corpus, unlabelled: np.ndarray) -> np.ndarray:
    """The first of each text that has words, and that no labelled document repeats."""
    groups = group_repeats(corpus.texts)
    is_new = ~np.isin(groups[unlabelled], np.delete(groups, unlabelled))
    is_new &= ~pd.Index(groups[unlabelled]).duplicated()
    with_words = [at for at in unlabelled[is_new] if any(map(str.isalnum, corpus.texts[at]))]
    return np.array(with_words, np.intp)


def _take(stages: Stages, positions: np.ndarray, progress: Progress) -> Corpus | TextMatrix:
    """Some of the study's documents, as a classifier takes them."""
    corpus = stages.corpus(progress)
    if corpus is None:
        return stages.require_counts(progress)[:, positions]
    return corpus.subset(positions)


def _require_labels(stages: Stages, progress: Progress) -> tuple[Any, ...]:
    """Each document's label, or the error that says how to get them."""
    labels, corpus = stages.labels(progress), stages.source.corpus
    if labels is not None:
        return labels
    if not stages.source.has_data:
        raise LsaError(f"This needs labels, and this is {NO_DATA}.", setting="contents")
    if corpus is None:
        raise LsaError("This needs labels. Give the documents of the matrix theirs first.")
    if corpus.positional_table is None:
        raise LsaError("This needs labels: a table with a column of them, or a subfolder for each.")
    columns = list_items(corpus.positional_table.columns, _MOST_LISTED)
    raise LsaError("This needs labels. Name their column with ", Setting("label"), f": {columns}.")


def _experiment_arguments(
    stages: Stages, options: Mapping[str, Any], by_wording: bool
) -> dict[str, Any]:
    """The study's own choices, and ``options`` over them."""
    settings, method = stages.settings, options["method"]
    choices: dict[str, Any] = {
        "terms": settings.best_terms,
        "selection": settings.selection,
        "calibrate": not _is_by_the_book(method, options.get("options")),
        **options,
    }
    if not stages.is_fixed:
        choices["counting"] = {bound: getattr(settings, name) for bound, name in _BOUNDS.items()}
    if method in ("naive_bayes", "bernoulli"):
        choices["method"] = "naive_bayes"
        choices["options"] = _bayes_options(method, options.get("options", {}))
    elif not by_wording and "weighting" not in options:
        choices["weighting"] = None if settings.weighting == UNWEIGHTED else settings.weighting
        if len(settings.weighting) < len(WEIGHTS):
            warn("The weights of this space cannot be fitted again, so the default ones are used.")
    return choices


def _is_by_the_book(method: str, given: Any) -> bool:
    """Whether a textbook's method is named with its parameters, and so gives its own numbers."""
    if not isinstance(given, Mapping):
        return False
    if method in ("naive_bayes", "bernoulli"):
        return given.get("alpha", "auto") != "auto"
    return method in ("rocchio", "knn", "decision_tree") and bool(given)


def _bayes_options(method: str, given: Any) -> Any:
    if not isinstance(given, Mapping):
        # `Experiment` refuses it.
        return given
    defaults = {"alpha": "auto"}
    if method == "bernoulli":
        defaults["model"] = "bernoulli"
    return {**defaults, **given}


def _labelled_part(corpus: Corpus) -> Corpus:
    """No model learns from the others, and while coding they are nearly all that would be read."""
    labelled = [at for at, label in enumerate(corpus.labels or ()) if label is not None]
    return corpus.subset(labelled) if 0 < len(labelled) < len(corpus) else corpus


def _documents(
    stages: Stages, corpus: Corpus | None, by_wording: bool, progress: Progress
) -> Documents:
    if corpus is None or stages.is_fixed:
        counts = stages.require_counts(progress) if stages.is_fixed else stages.source.matrix
        texts = None if corpus is None else corpus.texts
        return Documents(plain_counts(counts), texts=texts, are_points=stages.source.has_points)
    if by_wording:
        return _in_order(stages, corpus, progress)
    # An upper bound applied to all the documents has dropped terms that a fold would keep.
    counts = stages.all_counts(progress) if stages.settings.max_docs else stages.counts(progress)
    assert counts is not None
    return Documents(counts, texts=corpus.texts)


def _in_order(stages: Stages, corpus: Corpus, progress: Progress) -> Documents:
    """The study's corpus, or its labelled part, with its small words and their order."""
    settings, boilerplate = _with_small_words(stages.settings), stages.boilerplate(progress)
    tokenizer = tokenizer_for(corpus, build_tokenizer(settings, stages.source.steps, boilerplate))
    # Twice over a small part is quicker than once over the whole, if nothing has read that yet.
    is_most = 2 * len(corpus) > len(stages.docs)
    tokens = stages.tokens(progress) if is_most else stages.tokens_at_hand(progress)
    read = None
    if tokens is not None:
        read = tokens.under(tokenizer, progress).by_document(stages.docs.get_indexer(corpus.names))
    counts = count_documents(corpus, tokenizer, progress, read)
    return Documents.in_order(counts, corpus.texts, progress, read)


def _with_small_words(settings: Settings) -> Settings:
    """The settings without the defaults that leave out "why", "I" and "?".

    Those say little of a text's subject, and much of what is asked or felt. The user's own lists
    and bounds stay, and so do the steps of tm or quanteda.
    """
    if settings.word_rules in STEP_RULES:
        return settings
    shortest = settings.min_word_length
    return settings.replace(
        stopwords=False if settings.stopwords is True else settings.stopwords,
        min_word_length=None if shortest == _USUAL_SHORTEST_WORD else shortest,
        remove_punctuation=False,
        ngrams=1,
    )


@contextmanager
def _study_names_in_errors() -> Iterator[None]:
    try:
        yield
    except LsaError as error:
        if error.setting not in _BOUNDS:
            raise
        message = error.message.worded(lambda name, value: Setting(_BOUNDS.get(name, name), value))
        raise type(error)(message) from error


def _unlabelled(labels: tuple[Any, ...]) -> np.ndarray:
    return np.flatnonzero([label is None for label in labels])


def _tested_positions(stages: Stages, evaluation: Evaluation, unlabelled: np.ndarray) -> np.ndarray:
    if isinstance(evaluation, Evaluation):
        names = evaluation.labels.get("document", evaluation.labels.index)
        positions = stages.docs.get_indexer(names)
        if (positions >= 0).all() and not np.isin(positions, unlabelled).any():
            return positions
    raise LsaError(Setting("evaluation"), " must be a result of this study's evaluate.")


def _label_rows(stages: Stages, table: pd.DataFrame, positions: np.ndarray) -> pd.DataFrame:
    """Under the user's own index, the documents' names go into a column."""
    if stages.rows.labels is not None:
        table = table.assign(document=stages.docs[positions])
    return stages.rows.label(table, positions)


def _closest_calls(model: Classifier, probabilities: pd.DataFrame) -> pd.DataFrame:
    """For each row the two likeliest answers, and the margin between them."""
    has_label = probabilities.notna().all(axis=1).to_numpy()
    values, names = np.nan_to_num(probabilities.to_numpy()), model.classes.to_numpy()
    if model.multi_label:
        at = np.abs(values - 0.5).argmin(axis=1)
        lead = 2 * values[np.arange(len(at)), at] - 1
        yes, no = names[at], np.array([f"not {each}" for each in names], object)[at]
        best, second = np.where(lead > 0, yes, no), np.where(lead > 0, no, yes)
    else:
        order = np.argsort(-values, axis=1, kind="stable")[:, :2]
        best, second = names[order].T
        lead = np.diff(np.take_along_axis(values, order, axis=1))[:, 0]
    columns = {
        "predicted": np.where(has_label, best, None),
        "runner_up": np.where(has_label, second, None),
    }
    margin = np.where(has_label, np.abs(lead), np.nan)
    return pd.DataFrame(columns, dtype=object).assign(margin=margin)
