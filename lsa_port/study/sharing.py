"""The space of words alone, which is for sharing: it has no word that only a few people wrote."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.disk import take_rows
from lsa_port.core.errors import LsaError, collected_warnings
from lsa_port.core.progress import Progress
from lsa_port.learn.design import Design
from lsa_port.learn.documents import Documents
from lsa_port.learn.splits import inseparable_groups
from lsa_port.matrix import TextMatrix, count_corpus
from lsa_port.space import LSASpace
from lsa_port.study.report.redaction import Redaction
from lsa_port.study.stages import Stages
from lsa_port.study.tables import is_shareable
from lsa_port.text import StudyTokenizer, Tokenizer
from lsa_port.text.languages import standard_stop_words

# The usual smallest cell that statistics offices publish.
_MIN_WRITERS = 5


def word_space(stages: Stages, progress: Progress) -> LSASpace:
    """The space without its documents, its rare terms, or any list that names other words.

    What a report would mask, such as a telephone number, is left out however many wrote it.
    """
    space, counts = stages.space(progress), stages.counts(progress)
    recipe, tokenizer = replace(space.recipe, text_columns=()), space.recipe.tokenizer
    corpus = stages.source.corpus
    if counts is None or corpus is None:
        is_common = _require_doc_freq(stages, progress) >= _MIN_WRITERS
    else:
        people = _Writers(stages, counts, progress)
        is_common = people.count(counts.over(space.terms)) >= _MIN_WRITERS
        if isinstance(tokenizer, StudyTokenizer):
            words = _count_words(stages, tokenizer, progress)
            writers = pd.Series(people.count(words), words.terms)
            rare_forms = _find_rare_forms(tokenizer, writers)
            is_common &= [rare_forms.isdisjoint([term, *term.split("_")]) for term in space.terms]
            tokenizer = _without_rare_entries(tokenizer, writers)
    redaction = Redaction(() if corpus is None else corpus.texts, stages.settings)
    is_common = np.array(is_common)
    is_common[is_common] = [redaction.terms(term) == term for term in space.terms[is_common]]
    if not is_common.any():
        raise LsaError(
            f"No term is in {_MIN_WRITERS} or more different texts, so there is none to share."
        )
    terms = space.terms[is_common]
    if tokenizer is not None:
        recipe = replace(recipe, tokenizer=tokenizer.restrict(terms))
    if recipe.global_weights is not None:
        recipe = replace(recipe, global_weights=recipe.global_weights[terms])
    no_documents = np.empty((0, space.k))
    tk = take_rows(space.tk.to_numpy(), np.flatnonzero(is_common))
    return LSASpace(tk, space.sk, no_documents, terms, [], recipe=recipe)


class _Writers:
    """Counts how many people may have written a word. A text that was sent five times is one's."""

    def __init__(self, stages: Stages, counts: TextMatrix, progress: Progress) -> None:
        corpus = stages.source.corpus
        assert corpus is not None
        self._is_shareable = is_shareable(corpus, len(corpus))
        # Unlike a test, this takes even the shortest texts that are alike for copies.
        self._copies = Design(inseparable_groups(Documents(counts, texts=corpus.texts))[1])
        found = stages.with_settings(stages.settings.replace(unit=None)).units(progress)
        self._units = [found.design, stages.units(progress).design]

    def count(self, m: TextMatrix) -> np.ndarray:
        """For each term, the fewest different texts or units that hold it.

        Where the units are too few to hide among, as in one book, it is enough that all hold it.
        """
        presence = sparse.csr_array(m.cells != 0)
        fewest = self._copies.count_units_with(presence, self._is_shareable)
        for units in self._units:
            holding = units.count_units_with(presence, self._is_shareable)
            is_in_all = holding == units.count_units(self._is_shareable)
            fewest = np.where(is_in_all, fewest, np.minimum(fewest, holding))
        return fewest


def _require_doc_freq(stages: Stages, progress: Progress) -> np.ndarray:
    doc_freq = stages.doc_freq(progress)
    if doc_freq is None:
        raise LsaError(
            "This space came without its counts, so its rare terms cannot be told from the others. "
            "Start from its texts."
        )
    return doc_freq


def _count_words(stages: Stages, tokenizer: StudyTokenizer, progress: Progress) -> TextMatrix:
    """The counts of the words as they are written, of which none is left out or merged."""
    assert stages.source.corpus is not None
    plain = replace(
        tokenizer, stemming=False, stopwords=(), drop=(), keep=(), merge={}, phrases=(), ngrams=1
    )
    with collected_warnings():
        return count_corpus(stages.source.corpus, plain.rules.without_forms(), progress)


def _find_rare_forms(tokenizer: Tokenizer, writers: pd.Series) -> set[str]:
    """The words that few wrote, while at least twice as many wrote another form.

    A term is shown in its commonest form, so copies can make "Manning" the name of "man".
    """
    keys = tokenizer.analyze(writers.index.tolist())[0]
    most: dict[str, int] = defaultdict(int)
    for key, count in zip(keys, writers.tolist(), strict=True):
        most[key] = max(most[key], count)
    return {
        word
        for (word, count), key in zip(writers.items(), keys, strict=True)
        if count < _MIN_WRITERS and 2 * count <= most[key]
    }


def _without_rare_entries(tokenizer: StudyTokenizer, writers: pd.Series) -> StudyTokenizer:
    """The user's lists may name a rare form of a term that is shared."""
    harmless = {*tokenizer.forms.values(), *standard_stop_words(tokenizer.language)}
    rare = set(writers.index[writers < _MIN_WRITERS]) - harmless
    lists: dict[str, Any] = {
        name: [entry for entry in getattr(tokenizer, name) if entry.lower() not in rare]
        for name in ("stopwords", "drop", "keep")
    }
    return replace(tokenizer, **lists)
