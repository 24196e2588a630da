"""Colours, fonts and frames that all the figures share."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps, font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from lsa_port.core.errors import LsaError, Setting
from lsa_port.text.passages import one_line

SAFE_COLOURS = 7
"""The first so many class colours are Okabe and Ito's, which stay apart under colour blindness."""

_CLASS_MARKERS = "DsvPX*"

# matplotlib's own font has no Chinese, Japanese, Korean, Indic or Thai letters, and few emoji.
_WIDER_FONTS = (
    "Noto Sans CJK JP",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "Leelawadee UI",
    "Arial Unicode MS",
    "Noto Emoji",
    "Segoe UI Symbol",
)


class Colours(NamedTuple):
    """The colours for one background. ``ramp_range`` is the part of viridis that shows on it."""

    ink: str
    muted: str
    grid: str
    term: str
    document: str
    query: str
    accent: str
    faint: str
    classes: tuple[str, ...]
    ramp_range: tuple[float, float]

    def class_style(self, number: int) -> tuple[str, str]:
        """The colour and marker of a class. The marker changes where colours get harder to tell."""
        marker = _CLASS_MARKERS[number // SAFE_COLOURS % len(_CLASS_MARKERS)]
        return self.classes[number % len(self.classes)], marker

    def ramp(self, count: int) -> list[str]:
        """Colours from dark to light, for values from low to high."""
        return [to_hex(each) for each in colormaps["viridis"](np.linspace(*self.ramp_range, count))]

    def steps(self, count: int) -> list[str]:
        """Colours from red through grey to blue, for the steps of a rating from low to high."""
        scale = LinearSegmentedColormap.from_list("", [self.document, self.muted, self.term])
        return [to_hex(each) for each in scale(np.linspace(0, 1, count))]


# After the safe ones, each class colour is the furthest in OKLab from those before it and from
# grey, of all that suit the background.
_LIGHT = Colours(
    ink="#1f2430",
    muted="#6b7280",
    grid="#e2e5ea",
    term="#0066b3",
    document="#cf3a1f",
    query="#008a5e",
    accent="#c77700",
    faint="#b4b9c2",
    classes=(
        *("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#d55e00", "#0072b2", "#c9b800"),
        *("#780078", "#584800", "#8f70ff", "#970018", "#00df78", "#4028b7", "#805880"),
        *("#bf1878", "#8f8000", "#ff87ff", "#007000", "#006060", "#ff9f97", "#a740bf"),
        *("#40d7c7", "#b79ff7", "#ff5870", "#40af00"),
    ),
    ramp_range=(0.0, 0.93),
)
_DARK = Colours(
    ink="#e6e8ee",
    muted="#9aa3b2",
    grid="#343a46",
    term="#6cb8f5",
    document="#ff8266",
    query="#35d6a0",
    accent="#f2b13c",
    faint="#5d6573",
    classes=(
        *("#e69f00", "#56b4e9", "#10b585", "#cc79a7", "#e8641b", "#3f7fe0", "#f0e442"),
        *("#ffc7ff", "#20ffe7", "#9738bf", "#c71058", "#878000", "#58e768", "#af80ff"),
        *("#afc78f", "#ff87f7", "#9f5838", "#ffa797", "#008f00", "#9fdfff", "#008f9f"),
        *("#87af00", "#975080", "#b7a7df", "#ff5878"),
    ),
    ramp_range=(0.22, 1.0),
)


def axes_or_new(ax: Axes | None) -> Axes:
    """``ax``, or else the Axes of a new pyplot figure."""
    if ax is None:
        # Imported on use: pyplot chooses a backend, which a program with its own Axes has done.
        from matplotlib import pyplot

        return pyplot.subplots(layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise LsaError(
            Setting("ax"),
            " is a matplotlib Axes, as from figure.subplots(), or None for a new figure; "
            f"not a {type(ax).__name__}. Give other arguments by name.",
        )
    return ax


def colours(ax: Axes | None) -> Colours:
    """Those that suit the background, which without Axes is taken to be light."""
    return _DARK if ax is not None and sum(to_rgb(ax.get_facecolor())) < 1.5 else _LIGHT


def pixels_per_point(renderer: RendererBase) -> float:
    return float(renderer.points_to_pixels(1.0))  # type: ignore[arg-type]


def size_in_points(ax: Axes) -> np.ndarray:
    """The width and height of the Axes, in the unit of font sizes."""
    return np.array(ax.bbox.size) * 72 / ax.figure.dpi


def slant(degrees: float) -> dict[str, Any]:
    """Text properties for names below an axis that are too long to stand side by side."""
    return {"rotation": degrees, "ha": "right", "rotation_mode": "anchor"}


def as_typed() -> dict[str, Any]:
    """Text properties for the user's own words, so that "$x$" is not read as a formula.

    Returns
    -------
    dict
        Keywords for matplotlib's ``text`` or ``set_title``, with fonts for other scripts.
    """
    return {"parse_math": False, "usetex": False, "fontfamily": _font_families()}


def figure_name(name: object, most: int = 28) -> str:
    """`shorten`, with an emoji that no font can draw spelt out, where it would be an empty box."""
    text = str(name)
    return shorten(text if text.isascii() else "".join(map(_spell_out_if_missing, text)), most)


def shorten(name: object, most: int = 28) -> str:
    """Fit a name on one short line, as the figures do.

    Parameters
    ----------
    name
        A term, a document's name or a class.
    most
        The most characters, with the ellipsis.

    Returns
    -------
    str
        The name on one line, ending in "…" if it was cut.

    Examples
    --------
    >>> lp.plot.shorten("a very long name", 7)
    'a very…'
    """
    line = one_line(str(name))
    return line if len(line) <= most else line[: most - 1] + "…"


def frame(ax: Axes, x_label: str, y_label: str) -> None:
    """Name the axes, and quieten the frame so that the data stands out."""
    tones = colours(ax)
    ax.set_xlabel(x_label, color=tones.ink, **as_typed())
    ax.set_ylabel(y_label, color=tones.ink, **as_typed())
    ax.tick_params(colors=tones.muted, labelsize="small", length=3)
    for axis in (ax.xaxis, ax.yaxis):
        axis.get_offset_text().set_color(tones.muted)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(tones.muted)
    ax.set_axisbelow(True)


def draw_k_line(ax: Axes, k: int) -> Line2D:
    """The line at k. `move_k` finds it, and its entry in a legend, by the id."""
    return ax.axvline(k, color=colours(ax).ink, linewidth=1.2, linestyle="--", gid="k")


def whole_ticks(ax: Axes) -> None:
    """For an x axis that counts."""
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def legend_above(ax: Axes, entries: Mapping[str, Artist], **options: Any) -> None:
    place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": 3, "borderaxespad": 0}
    spacing = {"columnspacing": 1.2, "handlelength": 1.5}
    legend(ax, list(entries.values()), list(entries), **place | spacing | options)


def legend(ax: Axes, handles: Sequence[Artist], names: Sequence[object], **options: Any) -> Legend:
    """A legend whose entries show as typed, even those that start with "_"."""
    blanks = [" "] * len(names)
    drawn = ax.legend(
        handles, blanks, frameon=False, fontsize="small", labelcolor=colours(ax).ink, **options
    )
    for text, name, handle in zip(drawn.get_texts(), names, handles, strict=True):
        text.set(text=figure_name(name), gid=handle.get_gid(), **as_typed())
    return drawn


@cache
def _font_families() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["sans-serif", *(font for font in _WIDER_FONTS if font in installed)]


@cache
def _spell_out_if_missing(character: str) -> str:
    if unicodedata.category(character) not in ("So", "Sk"):
        return character
    fonts = (
        font_manager.get_font(font_manager.findfont(FontProperties(family=[name])))
        for name in _font_families()
    )
    if any(font.get_char_index(ord(character)) for font in fonts):
        return character
    return f":{unicodedata.name(character, 'symbol').lower()}:"
