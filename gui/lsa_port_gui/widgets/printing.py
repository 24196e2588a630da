"""A figure for a page: on white, with a title, and of one size whatever the window's."""

import io

import matplotlib
from matplotlib.transforms import Bbox

import lsa_port as lp
from lsa_port_gui.theme import THEMES
from lsa_port_gui.widgets.figure import FigureView

_CENTIMETRE = 1 / 2.54
_WIDTH, _HEIGHT, _HEADING = 16 * _CENTIMETRE, 12 * _CENTIMETRE, 1.3 * _CENTIMETRE
_MARGIN = 0.2 * _CENTIMETRE
_FIGURE = _WIDTH - 2 * _MARGIN, _HEIGHT - _HEADING - _MARGIN
_DOTS_PER_INCH = 300


def printed(view: FigureView, title: str, source: str, file_format: str) -> bytes:
    """The file's content. ``source`` goes below the title."""
    paper, buffer = THEMES["light"], io.BytesIO()
    with matplotlib.rc_context({"font.size": 9}):
        copy = view.painted_anew(paper.card, _FIGURE)
        figure = copy.figure
        # The heading lies above the figure's own area, so that no layout has to make room for it.
        for text, below_top, style in (
            (lp.plot.shorten(title, 70), 0.6, {"size": 11, "weight": "bold", "color": paper.ink}),
            (lp.plot.shorten(source, 110), 1.05, {"size": 8, "color": paper.muted}),
        ):
            up = 1 + (_HEADING - below_top * _CENTIMETRE) / _FIGURE[1]
            figure.text(0, up, text, style, **lp.plot.as_typed())
        page = Bbox.from_bounds(-_MARGIN, -_MARGIN, _WIDTH, _HEIGHT)
        figure.savefig(buffer, format=file_format, dpi=_DOTS_PER_INCH, bbox_inches=page)
    copy.deleteLater()
    return buffer.getvalue()
