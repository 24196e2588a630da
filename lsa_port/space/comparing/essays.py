"""Scores essays against model answers."""

from __future__ import annotations

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.matrix.text_matrix import Texts
from lsa_port.progress import Progress, silent
from lsa_port.space.comparing.entries import notes_on, place
from lsa_port.space.comparing.scaling import all_cosines
from lsa_port.space.lsa_space import LSASpace


def score_essays(
    space: LSASpace, essays: Texts, answers: Texts, *, progress: Progress = silent
) -> pd.DataFrame:
    """Score essays by their cosines with model answers.

    A cosine tells the subject, and not how much is said of it; ``length`` does. An essay without a
    known word scores 0, with a warning.

    Parameters
    ----------
    space
        A fitted space.
    essays
        One text or a list of them. A `Corpus`, a dict or a Series gives its own names.
    answers
        The model answers, in the same forms.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    pandas.DataFrame
        A row for each essay. ``score`` is its mean cosine with the answers, and ``length`` that of
        its vector in the space, where the answers average 1. ``closest`` is the nearest answer,
        ``best`` the cosine with it, and ``unknown`` the essay's unknown words. ``attrs`` are as in
        `LSASpace.search`.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> scores = lp.score_essays(space, {"Ann": "boat ocean", "Ben": "tree"}, ["ship ocean"])
    >>> scores["score"].idxmax()
    'Ann'
    """
    models = place(space, answers, progress, as_texts=True)
    for name, reason in zip(models.names, models.reasons, strict=True):
        if reason:
            raise LsaError(f"The model answer {name!r} has no place in the space. {reason}")
    placed = place(space, essays, progress, as_texts=True)
    cosines = np.nan_to_num(all_cosines(space, placed, models))
    columns = {
        "score": cosines.mean(axis=1),
        "length": placed.lengths / models.lengths.mean(),
        "best": cosines.max(axis=1),
        "closest": np.where(placed.is_placed, models.names[cosines.argmax(axis=1)], ""),
        "unknown": [", ".join(words) for words in placed.unknown],
    }
    scores = pd.DataFrame(columns, placed.axis)
    scores.attrs = notes_on(placed, models)
    return scores
