"""Finds the paragraphs among lines that know only where they stand on a page."""

import re
from collections import Counter, defaultdict
from itertools import accumulate, pairwise
from typing import NamedTuple

_NUMBER = re.compile(r"\d+")
_BARE_NUMBER = re.compile(r"[-–\s]*\d{1,4}[-–\s]*")
_SENTENCE_END = re.compile(r"[.!?:…。！？؟][\"'”’»)\]\d]*$")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff]")
_FIRST_WORD = re.compile(r"[\u0e00-\u0eff\u2e80-\ud7ff]{1,2}|\S+")
# Word processors take their bullets from symbol fonts, whose characters are private ones.
_BULLET = re.compile(r"[•◦▪‣●■\uf020-\uf0ff]")
_NEIGHBOURS = 4


class Line(NamedTuple):
    """A line of text. Lengths are in points, and ``baseline`` grows towards the page's top."""

    text: str
    left: float
    right: float
    baseline: float
    height: float


def find_paragraphs(pages: list[list[Line]]) -> list[list[str]]:
    """The lines of each paragraph. Running heads come last, once each, and page numbers go."""
    pages, running_heads = _without_margins([_with_pieces_joined(page) for page in pages])
    lines = [line for page in pages for line in page]
    spacing = _usual_spacing(lines)
    paragraphs: list[list[str]] = []
    for at, line in enumerate(lines):
        if at == 0 or _starts_paragraph(lines, at, spacing):
            paragraphs.append([])
        paragraphs[-1].append(line.text)
    return paragraphs + [[head] for head in running_heads]


def _with_pieces_joined(page: list[Line]) -> list[Line]:
    """A raised or lowered character can end a line early. What follows is put back on it."""
    groups: list[list[Line]] = []
    for line in page:
        last = groups[-1][-1] if groups else None
        if last and abs(last.baseline - line.baseline) < 0.5 * max(last.height, line.height):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [
        max(pieces, key=lambda piece: len(piece.text))._replace(
            text=" ".join(piece.text for piece in pieces),
            left=min(piece.left for piece in pieces),
            right=max(piece.right for piece in pieces),
        )
        for pieces in groups
    ]


def _without_margins(pages: list[list[Line]]) -> tuple[list[list[Line]], list[str]]:
    """Set aside what stands apart at the same height on many pages, but for its numbers."""
    places: dict[tuple[str, int], dict[int, list[Line]]] = defaultdict(dict)
    for number, page in enumerate(pages):
        for block in _outer_blocks(page):
            places[_NUMBER.sub("0", _text_of(block)), round(block[0].baseline)][number] = block
    margins: list[set[Line]] = [set() for _ in pages]
    heads = []
    for blocks in places.values():
        # Left and right pages often have different heads.
        if len(blocks) >= max(2, len(pages) // 3) and _differ_by_page_alone(blocks):
            for number, block in blocks.items():
                margins[number].update(block)
            if not _BARE_NUMBER.fullmatch(head := _text_of(blocks[min(blocks)])):
                heads.append(head)
    bodies = zip(pages, margins, strict=True)
    return [[line for line in page if line not in margin] for page, margin in bodies], heads


def _outer_blocks(page: list[Line]) -> list[list[Line]]:
    """The runs of lines between gaps that lie within the first two or the last two lines."""
    blocks: list[list[Line]] = []
    for line in sorted(page, key=lambda line: -line.baseline):
        if not blocks or blocks[-1][-1].baseline - line.baseline > 1.5 * line.height:
            blocks.append([])
        blocks[-1].append(line)
    ends = zip(blocks, accumulate(map(len, blocks)), strict=True)
    outer = [block for block, end in ends if end <= 2 or end - len(block) >= len(page) - 2]
    return outer if len(blocks) > 1 else []


def _text_of(block: list[Line]) -> str:
    return " ".join(line.text for line in block)


def _differ_by_page_alone(blocks: dict[int, list[Line]]) -> bool:
    """Whether each number in these blocks stays the same or counts the pages."""
    numbers = [[int(n[-9:]) for n in _NUMBER.findall(_text_of(each))] for each in blocks.values()]
    return all(
        len(set(values)) == 1
        or len({value - page for value, page in zip(values, blocks, strict=True)}) == 1
        for values in zip(*numbers, strict=True)
    )


def _usual_spacing(lines: list[Line]) -> float:
    """The distance between the lines of a paragraph, in heights of a line."""
    steps = Counter(
        round((above.baseline - line.baseline) / line.height, 1)
        for above, line in pairwise(lines)
        if above.baseline > line.baseline and not _SENTENCE_END.search(above.text)
    )
    common = [step for step, count in steps.items() if count >= 0.3 * max(steps.values())]
    return min(max(min(common, default=1.2), 1), 2.5)


def _starts_paragraph(lines: list[Line], at: int, spacing: float) -> bool:
    above, line = lines[at - 1], lines[at]
    step = (above.baseline - line.baseline) / min(above.height, line.height)
    ends_sentence = bool(_SENTENCE_END.search(above.text))
    runs_on = line.text[0].islower() and not ends_sentence
    if _BULLET.match(line.text) or (step > 1.15 * spacing + 0.05 and not runs_on):
        return True
    if runs_on:
        # Text in lower case throughout has nothing but its gaps to go by.
        return step > 1.3 * spacing and not above.text.endswith("-")
    if abs(above.height - line.height) > 0.15 * line.height:
        return True
    if _leaves_room(lines, at - 1, line):
        return True
    below = lines[min(at + 1, len(lines) - 1)]
    # Under a hanging indent, as in a list of references, it is the last line that is set in.
    if _is_set_in(line, below) and not _leaves_room(lines, at, below):
        return True
    return ends_sentence and _is_set_in(line, above)


def _is_set_in(line: Line, other: Line) -> bool:
    return 0.5 < (line.left - other.left) / line.height < 6


def _leaves_room(lines: list[Line], at: int, following: Line) -> bool:
    """Whether the first word of the ``following`` line would have fitted on this one."""
    line = lines[at]
    column = [
        other
        for other in lines[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
        if other.left < line.right and line.left < other.right
        if abs(other.baseline - line.baseline) < 3 * _NEIGHBOURS * line.height
    ] or [line]
    if _RIGHT_TO_LEFT.search(line.text):
        room = line.left - min(other.left for other in column)
    else:
        room = max(other.right for other in column) - line.right
    word = _FIRST_WORD.match(following.text)
    letter = (following.right - following.left) / len(following.text)
    # Letters differ in width, so only plenty of room counts.
    needed = letter * (1.3 * len(word[0] if word else "") + 3)
    return room > needed * (1 if _SENTENCE_END.search(line.text) else 2)
