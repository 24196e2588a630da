"""Finds the order of the answers on a rating scale. The words of scales are in scales.toml."""

import re
import tomllib
from collections.abc import Hashable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from lsa_port.table.headings import fold_text

_FEWEST_STEPS, _MOST_STEPS = 3, 11
_LOWEST, _HIGHEST = -5, 10
# "4", "4 stars", "4/5", "4 out of 5", "4 - Agree" and "Agree (4)"; but not "4 Main Street".
_NUMBERED = re.compile(
    r"(-?\d\d?(?:[.,][05])?)(?:\s*(?:/|out of|of|von|sur|de|su)\s*(?:5|10))?"
    r"(?:\s*(?:stars?|sterne?|étoiles?|estrell?as?|stell[ae]|ster|sterren|[★⭐])|\s*[-–=:.)(]\s*(\D+))?"
    r"|(\D+)\((\d\d?)\)"
)
_OUT_OF = re.compile(r"\d\s*(?:/|out of|of|von|sur|de|su)\s*(5|10)\b")
_STARS = re.compile(r"[★⭐*]+☆*")


class _Scale(NamedTuple):
    """The step that each wording stands for, and the ``middle`` one if the scale is balanced."""

    steps: dict[str, int]
    middle: int | None


def are_steps(numbers: Sequence[float]) -> bool:
    """Whether different numbers look like those of a scale: few, small, and whole or halves."""
    if not _FEWEST_STEPS <= len(numbers) <= _MOST_STEPS:
        return False
    return all(_LOWEST <= number <= _HIGHEST and number % 0.5 == 0 for number in numbers)


def scores_of(answers: Sequence[str]) -> dict[str, float] | None:
    """A score for each of the different answers, if they are plainly on one scale.

    Those that stand beside a scale, such as "Don't know", get none.
    """
    beside, scales = _load_scales()
    keys = {answer: _key(answer) for answer in answers if _key(answer) not in beside}
    if not 2 <= len(set(map(fold_text, keys))) <= 3 * _MOST_STEPS:
        return None
    numbered = {answer: found for answer in keys if (found := _read_numbered(answer))}
    scores = {answer: number for answer, (number, _) in numbered.items()}
    # 5/10 is not 5/5, so answers that are out of different totals are on no one scale.
    totals = {total for answer in scores for total in _OUT_OF.findall(fold_text(answer))}
    if len(scores) == len(keys) and len(totals) < 2 and are_steps(sorted(set(scores.values()))):
        return scores
    for scale in scales:
        if all(key in scale.steps for key in keys.values()):
            offered = {scale.steps[key] for key in keys.values()}
            if scale.middle is not None:
                # "Agree" shows that "Disagree" was offered, even if nobody chose it.
                offered |= {2 * scale.middle - step for step in offered}
            steps = sorted(offered)
            return {answer: steps.index(scale.steps[key]) + 1.0 for answer, key in keys.items()}
    return None


def identify_steps(scores: dict[str, float]) -> dict[str, Hashable]:
    """For each scored answer, what it shares with those that are the same answer.

    "4", "4 stars" and "4 - Agree" are one. Other words are another answer even with the same
    score, as "neutral" and "mixed" are: the user may have meant to tell them apart.
    """
    words = {}
    for answer in scores:
        numbered = _read_numbered(answer)
        words[answer] = _key(answer if numbered is None else numbered[1])
    wordings: dict[float, set[str]] = {}
    for answer, score in scores.items():
        if words[answer] and not any(map(str.isdigit, words[answer])):
            wordings.setdefault(score, set()).add(words[answer])
    return {
        answer: (score, words[answer] if len(wordings.get(score, ())) > 1 else "")
        for answer, score in scores.items()
    }


def _read_numbered(answer: str) -> tuple[float, str] | None:
    """The number of an answer such as "4 - Agree" or "★★★★", and its own words if it has any."""
    text = fold_text(answer).replace("\ufe0f", "")
    if _STARS.fullmatch(text):
        return len(text.rstrip("☆")), ""
    found = _NUMBERED.fullmatch(text)
    if not found:
        return None
    return float((found[1] or found[4]).replace(",", ".")), found[2] or found[3] or ""


def _key(answer: str) -> str:
    return fold_text(re.sub(r"[-_,.()]", " ", answer.replace("’", "'")))


@cache
def _load_scales() -> tuple[set[str], list[_Scale]]:
    """The answers that stand beside any scale, and the scales."""
    content = tomllib.loads((files(__package__) / "scales.toml").read_text("utf-8"))
    scales = []
    for language in content["scales"].values():
        for listed in language:
            steps, middle = {}, None
            for at, step in enumerate(listed):
                if step.startswith("="):
                    middle = at
                for wording in step.lstrip("=").split("|"):
                    steps[_key(wording)] = at
            scales.append(_Scale(steps, middle))
    return set(map(_key, content["beside"].split("|"))), scales
