"""Finds the order of the answers on a rating scale."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from lsa_port.table.headings import folded

_MOST_STEPS = 11
_LOWEST, _HIGHEST = -5, 10
# "4", "4 stars", "4/5", "4 out of 5", "4 - Agree" and "Agree (4)"; but not "4 Main Street".
_NUMBERED = re.compile(
    r"(-?\d\d?(?:[.,][05])?)(?:\s*(?:/|out of|of|von|sur|de|su)\s*(?:5|10))?"
    r"(?:\s*(?:stars?|sterne?|étoiles?|estrell?as?|stell[ae]|ster|sterren|[★⭐])|\s*[-–=:.)(]\s*\D+)?"
    r"|\D+\((\d\d?)\)"
)
_STARS = re.compile(r"[★⭐*]+☆*")


def are_steps(numbers: Sequence[float]) -> bool:
    """Whether different numbers look like those of a scale: few, small, and whole or halves."""
    fits = all(_LOWEST <= number <= _HIGHEST and not 2 * number % 1 for number in numbers)
    return fits and 3 <= len(numbers) <= _MOST_STEPS


def scores_of(answers: Sequence[str]) -> dict[str, float] | None:
    """A score for each of the different answers, if they are plainly on one scale.

    Those that stand beside a scale, such as "Don't know", get none.
    """
    beside, scales = _scales()
    keys = {answer: key for answer in answers if (key := _key(answer)) not in beside}
    if not 2 <= len(keys) <= 3 * _MOST_STEPS:
        return None
    numbers = {answer: x for answer in keys if (x := _number_in(folded(answer))) is not None}
    if len(numbers) == len(keys) and are_steps(sorted(set(numbers.values()))):
        return numbers
    for scale, middle in scales:
        if all(key in scale for key in keys.values()):
            used = {scale[key] for key in keys.values()}
            # "Agree" shows that "Disagree" was offered, even if nobody chose it.
            steps = sorted(used if middle is None else used | {2 * middle - at for at in used})
            return {answer: steps.index(scale[key]) + 1.0 for answer, key in keys.items()}
    return None


def _number_in(answer: str) -> float | None:
    if _STARS.fullmatch(stars := answer.replace("\ufe0f", "")):
        return len(stars.rstrip("☆"))
    found = _NUMBERED.fullmatch(answer)
    return float((found[1] or found[2]).replace(",", ".")) if found else None


def _key(answer: str) -> str:
    return folded(re.sub(r"[-_,.]", " ", answer.replace("’", "'")))


@cache
def _scales() -> tuple[set[str], list[tuple[dict[str, int], int | None]]]:
    content = tomllib.loads((files(__package__) / "scales.toml").read_text("utf-8"))
    scales = [
        (
            {
                _key(word): at
                for at, step in enumerate(scale)
                for word in step.lstrip("=").split("|")
            },
            next((at for at, step in enumerate(scale) if step.startswith("=")), None),
        )
        for language in content["scales"].values()
        for scale in language
    ]
    return set(map(_key, content["beside"].split("|"))), scales
