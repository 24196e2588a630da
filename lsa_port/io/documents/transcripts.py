"""Reads what is said in WebVTT and SRT files, and who says it."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import pandas as pd

from lsa_port.core.errors import LsaError
from lsa_port.io.limits import require_few_records
from lsa_port.io.sources import Kind, Source
from lsa_port.io.tables.columns import with_columns

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"^[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME}).*", re.MULTILINE)
_CUE_NAME = re.compile(r"\n[ \t]*\n.+\n\Z|\n[ \t]*\d+[ \t]*\n\s*\Z")
_VTT_BLOCK = re.compile(r"\n[ \t]*\n(?:NOTE|STYLE|REGION)(?:[ \t].*)?(?:\n[ \t]*\S.*)*$", re.M)
_VOICE = re.compile(r"<v(?:\.[^\s<>]+)?\s+([^<>]+)>")
_WORD_TIME = re.compile(rf"<{_TIME}>")
_MARKUP = re.compile(r"<rt>[^<]*|</?[a-zA-Z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}")
_NAME = re.compile(r"\[([^\[\]]{1,60})\]:\s*|([^\W\d_][^:!?\[]{0,59})(?::\s+|:$|：)")
_SOUND = re.compile(r"\[[^\[\]]*\]|^\([^()]*\)$|[♪♫]")
_TURN_MARK = re.compile(r"^(?:>>+|[-–](?!\d))\s*")
_PAUSE_SECONDS = 2


class _Line(NamedTuple):
    start: float
    end: float
    speaker: str | None
    text: str


def is_transcript(source: Source) -> bool:
    text = source.opening.lstrip()
    return text.startswith("WEBVTT") or bool(_TIMING.match(re.sub(r"\A\d+\s*\n", "", text)))


def transcript_kind(source: Source) -> Kind:
    return "table" if any(turn.speaker for turn in source.parse_once(_read_turns)) else "texts"


def transcript_text(source: Source) -> str:
    return "\n\n".join(turn.text for turn in source.parse_once(_read_turns))


def transcript_turns(source: Source) -> list[tuple[str | None, str]]:
    return [(turn.speaker, turn.text) for turn in source.parse_once(_read_turns)]


def transcript_table(source: Source) -> pd.DataFrame:
    table = pd.DataFrame(source.parse_once(_read_turns), columns=_Line._fields)
    label = "speaker" if table["speaker"].notna().any() else None
    return with_columns(table[["speaker", "start", "end", "text"]], "text", label)


def _read_turns(source: Source) -> list[_Line]:
    """What one speaker says in a row. Where none is named, a pause ends a turn."""
    require_few_records(_TIMING, source.text, source.name)
    if source.text.strip() and not is_transcript(source) and not _TIMING.search(source.text):
        raise LsaError(
            f"{source.name!r} has no times such as 00:01:10.000 --> 00:01:14.500. "
            "If it is plain text, give it the ending .txt."
        )
    turns: list[list[_Line]] = []
    speaker = None
    for line in _find_speakers(list(_read_lines(source.text))):
        speaker = line.speaker or speaker
        words = " ".join(_SOUND.sub(" ", line.text).split())
        if not words:
            continue
        last = turns[-1][-1] if turns else None
        if (
            last is None
            or last.speaker != speaker
            or (not speaker and line.start - last.end >= _PAUSE_SECONDS)
        ):
            turns.append([])
        turns[-1].append(_Line(line.start, line.end, speaker, words))
    return [
        turn[0]._replace(end=turn[-1].end, text="\n".join(line.text for line in turn))
        for turn in turns
    ]


def _read_lines(text: str) -> Iterator[_Line]:
    if text.lstrip().startswith("WEBVTT"):
        text = _VTT_BLOCK.sub("", text)
    # Automatic captions time each word, and show each line again as it scrolls up.
    scrolls, previous = bool(_WORD_TIME.search(text)), ""
    for timing, following in pairwise(chain(_TIMING.finditer(text), [None])):
        assert timing
        cue = text[timing.end() : following.start() if following else None]
        start, end = _to_seconds(timing[1]), _to_seconds(timing[2])
        pieces = _VOICE.split(_CUE_NAME.sub("", cue) if following else cue)
        for voice, said in zip([None, *pieces[1::2]], pieces[::2], strict=True):
            speaker = voice and html.unescape(voice).strip()
            for marked in html.unescape(_MARKUP.sub("", said)).split("\n"):
                line = _TURN_MARK.sub("", marked.strip())
                if line and not (scrolls and line == previous):
                    yield _Line(start, end, speaker, line)
                    previous = line


def _find_speakers(lines: list[_Line]) -> list[_Line]:
    """Take "Ana: " at the start of a line for a speaker, but not "The point is: "."""
    if any(line.speaker for line in lines):
        return lines
    marks = [_NAME.match(line.text) for line in lines]
    names = [(mark[1] or mark[2]).strip() if mark else "" for mark in marks]
    times = Counter(filter(None, names))
    cues = len({line.start for line in lines})
    # Meeting software names the speaker in every cue, however that person typed the name.
    is_everywhere = times.total() >= max(2, 0.8 * cues)
    spoken = (name for name, line in zip(names, lines, strict=True) if _SOUND.sub("", line.text))
    opens_with_name = _is_capitalised(next(spoken, ""))
    speakers = {
        name
        for name in times
        if is_everywhere
        or (name.isupper() and times[name] > 1)
        or (opens_with_name and times.total() > 1 and _is_capitalised(name))
    }
    return [
        line._replace(speaker=name, text=line.text[mark.end() :])
        if mark and name in speakers
        else line
        for line, mark, name in zip(lines, marks, names, strict=True)
    ]


def _is_capitalised(name: str) -> bool:
    words = name.split()
    return 0 < len(words) <= 4 and not words[0][0].islower() and not words[-1][0].islower()


def _to_seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(part) * 60**place for place, part in enumerate(parts)), 3)
