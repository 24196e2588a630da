"""The names of the themes in a file of format version 2, which did not store them.

They are worked out as release 0.2.0 did, once, when the file is opened. Nothing here may change.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lsa_port.core.progress import Progress
from lsa_port.io.store.studies import ThemeSet
from lsa_port.linalg import top_n
from lsa_port.matrix import TextMatrix, collocations
from lsa_port.study.stages import Stages
from lsa_port.study.tables import is_shareable
from lsa_port.study.themes.description import OTHER, free_name, share_root
from lsa_port.study.themes.methods import ByWords, InSpace, fit_of_main, method_for
from lsa_port.text import Corpus, Tokenizer
from lsa_port.text.words import kind_of

_TERMS_FOR_NAME = 12
_TEXTS_FOR_PHRASES = 300
_LETTERS_FOR_PHRASES = 2000
_MAX_PHRASES = 300
# A phrase stands for a term if it is in this share of the texts that have the term.
_PHRASE_SHARE = 0.4
# A word such as "no", "get" or "automatic" seldom ends a clause, and says little without the next.
# Such an open word takes a phrase that is in fewer of its texts.
_SELDOM_LAST = 0.15
_OPEN_PHRASE_SHARE = 0.1
_MIN_OPEN_PHRASE_TEXTS = 5
_SMALL_WORD = 3


def restore_names(themes: ThemeSet, stages: Stages, progress: Progress) -> ThemeSet:
    """``themes`` with the names that they were shown under, if the file lacks those."""
    counts = stages.counts(progress)
    if counts is None or themes.words is not None or any(themes.default_names) or all(themes.names):
        return themes
    method = method_for(ByWords if themes.method == ByWords.name else InSpace, stages, progress)
    if themes.fingerprint != method.fingerprint or not themes.docs.equals(stages.docs):
        return themes
    fit = fit_of_main(method.fits(themes.parts, len(themes.theme_of)), themes.parts)
    best_first = np.argsort(-fit, kind="stable")
    taken = {OTHER, *(name.casefold() for name in themes.names if name)}
    names: list[str | None] = []
    for theme, given in enumerate(themes.names):
        name = None
        if given is None:
            members = best_first[themes.themes[best_first] == theme]
            name = free_name(_name_entries(members, counts, stages), taken)
            taken.add(name.casefold())
        names.append(name)
    return replace(themes, default_names=tuple(names))


def _name_entries(members: np.ndarray, counts: TextMatrix, stages: Stages) -> list[str]:
    is_fitted, corpus = stages.is_fitted, stages.source.corpus
    if is_fitted[members].any():
        members = members[is_fitted[members]]
    # Rows that a workbook hid counted in a theme, but lent it no word.
    visible = members[is_shareable(corpus, len(is_fitted))[members]]
    if not len(visible):
        return ["hidden rows"]
    presence = (counts.cells != 0).astype(np.int32)
    within, doc_freq = presence[:, members].sum(axis=1), presence @ is_fitted.astype(np.int32)
    rest = max(is_fitted.sum() - len(members), 1)
    inside, outside = within / len(members), (doc_freq - within) / rest
    score = inside * np.log(np.maximum(inside, 1e-300) / (outside + 0.5 / (rest + 1)))
    score *= np.cbrt(within / np.maximum(doc_freq, 1))
    if score.max() <= 0:
        score = inside
    score = score * (presence[:, visible].sum(axis=1) > 0)
    best = top_n(score, _TERMS_FOR_NAME)
    best = best[score[best] > 0]
    if corpus is None or counts.recipe.tokenizer is None:
        return list(map(str, counts.terms[best]))
    sample = visible[:: math.ceil(len(visible) / _TEXTS_FOR_PHRASES)]
    texts = [corpus.texts[at][:_LETTERS_FOR_PHRASES] for at in sample]
    in_sample = pd.Series(presence[:, sample][best].sum(axis=1), counts.terms[best])
    return _expand_to_phrases(in_sample, texts, counts.recipe.tokenizer)


def _expand_to_phrases(
    doc_freq: pd.Series, texts: Sequence[str], tokenizer: Tokenizer
) -> list[str]:
    """The terms, best first, each as a phrase if that says more, and no word twice.

    ``doc_freq`` has, for each term, the number of ``texts`` that hold it. Numbers, and small words
    that find no phrase, come last unless most texts hold them.
    """
    phrases = collocations(Corpus(texts), tokenizer, _MAX_PHRASES)["documents"]
    phrases = phrases.sort_values(ascending=False, kind="stable")
    words_of = {phrase: set(tokenizer(phrase)) for phrase in phrases.index}
    all_text = "\n".join(texts).lower()
    entries: list[str] = []
    fillers: list[str] = []
    used: set[str] = set()
    for term, documents in doc_freq.items():
        # The words of a pair or phrase that is itself a term are joined by "_".
        words = term.replace("_", " ").split()
        if any(share_root(word, each) for word in (term, *words) for each in used):
            continue
        unused = phrases[[term in each and not used & each for each in words_of.values()]]
        fitting = list(unused.index[unused >= max(_PHRASE_SHARE * documents, 2)])
        is_open = not fitting and _is_seldom_last(term, all_text)
        if is_open:
            least = max(_OPEN_PHRASE_SHARE * documents, _MIN_OPEN_PHRASE_TEXTS)
            common = unused.index[unused >= least]
            fitting = [phrase for phrase in common if phrase.startswith(f"{term} ")]
        entry = fitting[0] if fitting else " ".join(words) or term
        says_little = (is_open and len(term) <= _SMALL_WORD) or kind_of(term) == "number"
        if says_little and not fitting and 2 * documents < len(texts):
            fillers.append(entry)
        else:
            entries.append(entry)
        used.update([term, *words, *words_of.get(entry, ())])
    return entries + fillers


def _is_seldom_last(word: str, text: str) -> bool:
    followers = re.findall(rf"(?<!\w){re.escape(word)}(?!\w)([ -]\w|)", text)
    return followers.count("") < _SELDOM_LAST * len(followers)
