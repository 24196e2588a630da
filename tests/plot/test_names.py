import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import lsa_port as lp


@pytest.mark.filterwarnings("error:Glyph")
def test_an_emoji_is_drawn_or_spelt_out_and_never_an_empty_box():
    space = lp.Study(["thanks 🙏", "ship 🛳", "ship thanks ✈"], k=2).space
    figure = Figure()
    drawn = lp.plot.space_map(space, figure.subplots())
    FigureCanvasAgg(figure).draw()
    assert {"🙏", "🛳", "✈"} <= {placed.name for placed in drawn.names.placed}
