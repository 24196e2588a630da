"""A study's own themes: found when asked for, edited, and carried over to a changed study."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lsa_port.core.errors import (
    LsaError,
    Quoted,
    Setting,
    collected_warnings,
    format_count,
    list_items,
    warn,
)
from lsa_port.core.progress import Progress, silent
from lsa_port.io.store.studies import NO_ANSWER, OTHER, ThemeSet
from lsa_port.learn.k_means import kmeans
from lsa_port.study.settings import AUTO
from lsa_port.study.stages import Stages
from lsa_port.study.themes import finding
from lsa_port.study.themes.methods import (
    ByWords,
    Method,
    best_allowed,
    count_distinct,
    has_cells,
    mentions_of,
    parts_of,
    require_enough,
)

_STARTS = 10
# A new theme is the one that the user named if their documents have this Jaccard overlap.
_SAME_THEME = 0.5
# Fewer documents may have one main theme by chance, and have nothing inside it to find.
_FEWEST_TO_DIVIDE = 10


def theme_set_for(
    method: Method,
    kept: ThemeSet | None,
    number: int | str | None,
    stages: Stages,
    progress: Progress,
) -> ThemeSet:
    """The themes by ``method``, given those that the study ``kept`` and any ``number``."""
    if kept is not None and number is None and kept.method == method.name:
        if kept.fingerprint == method.fingerprint and _has_its_words(kept, method):
            return _with_added_documents(kept, method)
        if kept.is_edited:
            carried = _carry_over(kept, method, stages, progress)
            if carried is not None:
                return carried
    if isinstance(number, int):
        fresh = settle(method.find(number, stages, progress), method, progress)
    else:
        fresh = _find_again(
            None if kept is None or number == AUTO else kept.number, method, stages, progress
        )
    if fresh.number is not None and len(fresh.names) < fresh.number:
        warn(
            f"There are {len(fresh.names):,} themes instead of {fresh.number:,}: the documents of "
            "the others had too little in common."
        )
    return fresh if kept is None else _with_names_of(kept, fresh, method)


def settle(theme_set: ThemeSet, method: Method, progress: Progress = silent) -> ThemeSet:
    """With each document's main theme, without empty themes, and with the largest first."""
    if isinstance(method, ByWords) and theme_set.words is not None:
        parts = method.main_parts(theme_set, progress)
    else:
        parts = _with_nearest(theme_set, ~method.is_fitted, method)
    parts = np.where(method.is_non_answer & (parts < 0), NO_ANSWER, parts)
    return _tidy(replace(theme_set, parts=parts), method)


def rename_themes(theme_set: ThemeSet, names: dict[int, str | None]) -> ThemeSet:
    """``names`` is by position. ``None`` gives a theme back the name from its words."""
    new = _with_entries(theme_set.names, names)
    given = [name for name in new if name is not None]
    uses = Counter(name.casefold() for name in given)
    repeated = [name for name in given if uses[name.casefold()] > 1]
    if repeated:
        raise LsaError(
            f"Two themes cannot both be called {repeated[0]!r}. Merge them instead.", setting="name"
        )
    return replace(theme_set, names=new, is_edited=True)


def merge_themes(
    theme_set: ThemeSet, themes: Collection[int], name: str | None, method: Method
) -> ThemeSet:
    """The parts stay apart inside the theme, so that it can be split into them again."""
    first = min(themes)
    theme_of = np.where(np.isin(theme_set.theme_of, list(themes)), first, theme_set.theme_of)
    merged = _edit(theme_set, first, theme_of=theme_of)
    return _tidy(rename_themes(merged, dict.fromkeys(themes) | {first: name}), method)


def split_theme(
    theme_set: ThemeSet, theme: int, count: int, method: Method, stages: Stages, progress: Progress
) -> ThemeSet:
    """A theme that was merged from ``count`` parts becomes those again."""
    own = np.flatnonzero(theme_set.theme_of == theme)
    new_themes = len(theme_set.names) + np.arange(count)
    theme_set = replace(
        theme_set,
        names=(*theme_set.names, *[None] * count),
        default_names=(*theme_set.default_names, *[None] * count),
        is_edited=True,
    )
    theme_of = theme_set.theme_of.copy()
    if len(own) == count:
        theme_of[own] = new_themes
        return _tidy(replace(theme_set, theme_of=theme_of), method)
    divided = replace(
        theme_set,
        theme_of=np.append(theme_of, new_themes),
        stability=np.append(theme_set.stability, [theme_set.stability[own].min()] * count),
    )
    if isinstance(method, ByWords) and theme_set.words is not None:
        cells = method.passages_to_search(theme_set.found_in, stages, progress)[1]
        terms = method.terms.get_indexer(theme_set.words_of(theme))
        shares = finding.divide_terms(cells, terms, count, progress)
        require_enough(count, len(shares), "this theme")
        words = _with_entries(theme_set.words, dict.fromkeys(own, ()))
        words += tuple(tuple(method.terms[each]) for each in shares)
        return settle(replace(divided, words=words), method)
    at = np.flatnonzero(np.isin(theme_set.parts, own))
    require_enough(count, count_distinct(method.rows[at]), "this theme")
    # The only warning is of empty documents, which join the largest part.
    with collected_warnings():
        found = kmeans(method.rows[at], count, by_direction=True, starts=_STARTS, progress=progress)
    parts = theme_set.parts.copy()
    parts[at] = len(theme_of) + np.maximum(found.clusters.to_numpy() - 1, 0)
    return _tidy(replace(divided, parts=parts), method)


def edit_words(
    theme_set: ThemeSet, theme: int, added: Sequence[str], removed: Sequence[str], method: Method
) -> ThemeSet:
    """The theme with more or fewer words, in any of their forms."""
    if not isinstance(method, ByWords):
        advice = Setting("method", ByWords.name)
        raise LsaError("The themes of k-means have no words to edit. Use ", advice, ".")
    theme_set = method.in_words(theme_set)
    assert theme_set.words is not None
    own_words = theme_set.words_of(theme)
    to_add, to_remove = (list(map(method.term_for, words)) for words in (added, removed))
    for word, term in zip(added, to_add, strict=True):
        if term not in method.terms:
            raise LsaError(
                Quoted(repr(word)),
                " is no term of this study. If the texts have it, it is left out or is several "
                "words: first keep it, or make it a phrase.",
                setting="add",
            )
    for word, term in zip(removed, to_remove, strict=True):
        if term not in own_words:
            known = Quoted(list_items(own_words))
            raise LsaError(Quoted(repr(word)), " is not among ", known, ".", setting="remove")
    own = np.flatnonzero(theme_set.theme_of == theme).tolist()
    words = {at: [word for word in theme_set.words[at] if word not in to_remove] for at in own}
    words[own[0]] += [term for term in dict.fromkeys(to_add) if term not in own_words]
    if not any(words.values()):
        raise LsaError("A theme needs a word. To do without the theme, drop it.", setting="remove")
    new = _with_entries(theme_set.words, {at: tuple(part) for at, part in words.items()})
    return settle(_edit(theme_set, theme, words=new), method)


def drop_themes(theme_set: ThemeSet, themes: Collection[int], method: Method) -> ThemeSet:
    gone = np.flatnonzero(np.isin(theme_set.theme_of, list(themes)))
    if theme_set.words is not None:
        words = _with_entries(theme_set.words, dict.fromkeys(gone, ()))
        return settle(replace(theme_set, words=words, is_edited=True), method)
    parts = np.where(np.isin(theme_set.parts, gone), OTHER, theme_set.parts)
    return _tidy(replace(theme_set, parts=parts, is_edited=True), method)


def _edit(theme_set: ThemeSet, theme: int, **changes: Any) -> ThemeSet:
    """A theme that changes is named afresh, unless the user has named it."""
    default_names = _with_entries(theme_set.default_names, {theme: None})
    return replace(theme_set, default_names=default_names, is_edited=True, **changes)


def _find_again(number: int | None, method: Method, stages: Stages, progress: Progress) -> ThemeSet:
    """A ``number`` that was asked for earlier may be more than these documents allow."""
    if number is not None:
        number = min(number, count_distinct(method.rows[method.is_fitted])) or None
    return settle(method.find(number, stages, progress), method, progress)


def _carry_over(
    kept: ThemeSet, method: Method, stages: Stages, progress: Progress
) -> ThemeSet | None:
    """``None`` for a study of one theme's documents, which is made to see what is inside it."""
    unnamed = (None,) * len(kept.names)
    start = replace(kept, fingerprint=method.fingerprint, default_names=unnamed)
    carried = method.carry_over(start, stages, progress)
    is_subset = len(method.docs) < len(kept.docs)
    is_divisible = is_subset and len(method.docs) >= _FEWEST_TO_DIVIDE
    if is_divisible and _is_one_theme(kept, carried, method, stages):
        return None
    carried = settle(carried, method, progress)
    if not is_subset:
        _warn_of_lost_names([name for name in kept.names if name and name not in carried.names])
    return carried


def _is_one_theme(kept: ThemeSet, carried: ThemeSet, method: Method, stages: Stages) -> bool:
    """Whether a subset's documents had one main theme or none, or are all that raise some theme.

    It is not enough that they all raise it: some texts do so by chance, and long ones always.
    """
    is_selected = kept.docs.isin(method.docs)
    if len(np.setdiff1d(kept.themes[is_selected], NO_ANSWER)) == 1:
        return True
    raised_by_all = np.flatnonzero(mentions_of(method.membership(carried), carried).all(axis=0))
    is_whole = ~np.isin(raised_by_all, kept.themes[~is_selected])
    return bool(is_whole.any()) and not stages.has_long_texts(silent)


def _has_its_words(kept: ThemeSet, method: Method) -> bool:
    """The same counts may go by other words, as after a merged term is renamed."""
    if not isinstance(method, ByWords) or kept.words is None:
        return True
    return all(word in method.terms for part in kept.words for word in part)


def _with_added_documents(kept: ThemeSet, method: Method) -> ThemeSet:
    if kept.docs.equals(method.docs):
        return kept
    return settle(replace(kept, docs=method.docs, parts=parts_of(kept, method)), method)


def _with_nearest(theme_set: ThemeSet, is_new: np.ndarray, method: Method) -> np.ndarray:
    is_new = is_new & has_cells(method.rows) & ~method.is_non_answer
    if not is_new.any():
        return theme_set.parts
    fits = method.fits(theme_set.parts, len(theme_set.theme_of))
    return np.where(is_new, best_allowed(fits, is_new[:, None]), theme_set.parts)


def _with_names_of(old: ThemeSet, new: ThemeSet, method: Method) -> ThemeSet:
    """The user's names go to the themes that have mostly the same documents."""
    at = old.docs.get_indexer(method.docs)
    before, now = old.themes[at[at >= 0]], np.maximum(new.themes[at >= 0], OTHER) + 1
    names: list[str | None] = [None] * len(new.names)
    sizes, lost = np.bincount(now, minlength=len(names) + 1)[1:], []
    for theme, name in enumerate(old.names):
        was_in = before == theme
        if name is None or not was_in.any():
            continue
        both = np.bincount(now[was_in], minlength=len(names) + 1)[1:]
        overlap = both / (sizes + was_in.sum() - both)
        if overlap.max(initial=0) >= _SAME_THEME and names[overlap.argmax()] is None:
            names[overlap.argmax()] = name
        else:
            lost.append(name)
    _warn_of_lost_names(lost)
    return replace(new, names=tuple(names), is_edited=any(names))


def _warn_of_lost_names(names: list[str]) -> None:
    if names:
        gone = f"{format_count(len(names), 'theme')} that you named can no longer be found: "
        warn(gone, Quoted(list_items(names)), ".")


def _tidy(theme_set: ThemeSet, method: Method) -> ThemeSet:
    """Without empty parts or themes, and with the largest theme first."""
    used, sizes = np.flatnonzero(method.membership(theme_set).any(axis=0)), method.sizes(theme_set)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    places = np.zeros(len(sizes), int)
    places[order] = np.arange(len(order))
    parts, words = theme_set.parts, theme_set.words
    return replace(
        theme_set,
        parts=np.where(parts >= 0, np.searchsorted(used, parts), parts),
        stability=theme_set.stability[used],
        theme_of=places[theme_set.theme_of[used]],
        words=None if words is None else tuple(words[part] for part in used),
        names=tuple(theme_set.names[theme] for theme in order),
        default_names=tuple(theme_set.default_names[theme] for theme in order),
    )


def _with_entries(values: tuple[Any, ...], changes: dict[Any, Any]) -> tuple[Any, ...]:
    return tuple(changes.get(at, value) for at, value in enumerate(values))
