import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties

from lsa_port.plot.map_labels import Lettering


def ink(renderer):
    """How much ink there is, and the row and column of its centre."""
    alpha = np.asarray(renderer.buffer_rgba())[..., 3] / 255
    return alpha.sum(), [np.average(axis, weights=alpha) for axis in np.indices(alpha.shape)]


@pytest.mark.parametrize("text", ["ship", "Typography", "größe", "$x^2$"])
def test_a_name_is_drawn_as_matplotlib_draws_it(text):
    ours, theirs, lettering = RendererAgg(200, 50, 150), RendererAgg(200, 50, 150), Lettering()
    lettering.draw(ours, text, np.array([10, 10]), "black")
    baseline = 50 - 10 - 0.27 * lettering.height(ours)
    font = FontProperties(family=["sans-serif"], size="small")
    theirs.draw_text(theirs.new_gc(), 10, baseline, text, font, 0)
    assert ink(ours)[0] == pytest.approx(ink(theirs)[0], rel=0.05)
    assert ink(ours)[1] == pytest.approx(ink(theirs)[1], abs=2)
