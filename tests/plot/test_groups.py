import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import lsa_port as lp

NAMES = [f"$theme$ {n:02} with a longer name" for n in range(20)]


@pytest.fixture(scope="module")
def study():
    random = np.random.default_rng(0)
    columns = {
        "text": "slow service",
        "theme": random.choice(NAMES, 900),
        "stars": random.integers(1, 6, 900),
        "day": random.choice(["2025-03-01", "2025-03-02", "2025-03-04", "2025-03-05"], 900),
    }
    return lp.Study(pd.DataFrame(columns))


@pytest.fixture
def ax():
    return FigureCanvasAgg(Figure((7, 4.8), layout="constrained")).figure.subplots()


def assert_names_are_whole_and_apart(ax):
    ax.figure.canvas.draw()
    assert sorted(label.get_text() for label in ax.get_yticklabels()) == NAMES
    boxes = [label.get_window_extent() for label in ax.get_yticklabels()]
    assert all(box.x0 >= 0 and box.count_overlaps(boxes) == 1 for box in boxes)


def test_a_bar_is_where_a_click_finds_its_documents(study, ax):
    groups = study.by("stars", "theme")
    shown = lp.plot.group_shares(groups.shares, groups.marks, ax, sizes=groups.sizes, ordered=True)
    assert_names_are_whole_and_apart(ax)
    longest = max(ax.patches, key=lambda bar: bar.get_width())
    group, theme = lp.plot.cell_at(shown, *longest.get_center())
    assert len(groups.documents(group, theme)) / groups.sizes[group] == groups.shares.max().max()
    assert lp.plot.cell_at(shown, -2, 1) == (None, NAMES[1])
    assert lp.plot.cell_at(shown, None, None) is None


def test_means_are_in_order(study, ax):
    means = study.by("stars", "theme").means
    shown = lp.plot.group_means(means, ax)
    assert_names_are_whole_and_apart(ax)
    assert lp.plot.row_at(shown, 0.3) == means["mean"].idxmax()


def test_a_period_without_documents_breaks_the_line(study, ax):
    found = study.over("day", "theme")
    shown = lp.plot.trend_lines(found.shares, found.low, found.high, found.marks, ax)
    assert_names_are_whole_and_apart(ax)
    line = next(line for line in ax.lines if len(line.get_xdata()) == 5)
    assert np.isnan(line.get_ydata()).tolist() == [False, False, True, False, False]
    assert lp.plot.cell_at(shown, *line.get_xydata()[3]) == (pd.Period("2025-03-04"), NAMES[0])


def test_nothing_to_draw_is_refused(study, ax):
    with pytest.raises(lp.LsaError, match="no themes"):
        lp.plot.group_shares(study.by("stars").shares, ax=ax)


def test_the_documents_of_each_period_stand_above_the_trends():
    table = lp.example("reviews").table.assign(year=[2023] * 50 + [2024] * 150)
    found, ax = lp.Study(table).over("year", of="topic"), Figure().subplots()
    lp.plot.trend_lines(found.shares, found.low, found.high, ax=ax, sizes=found.sizes)
    first, second = (bar.get_height() for bar in ax.patches)
    assert second / first == pytest.approx(150 / 50)


def test_rates_are_joined_across_the_years_between_texts(ax):
    rates = pd.DataFrame([[2.0, np.nan, np.nan, 8.0, np.nan, 4.0]], ["war"])
    lp.plot.trend_lines(
        rates, rates * np.nan, rates * np.nan, ax=ax, per=pd.Series({"war": "1,000 words"})
    )
    x, y = ax.lines[-1].get_data()
    assert x.tolist() == [0, 3, 5]
    assert (y[1] - y[0]) / (y[2] - y[0]) == pytest.approx(3)


def test_long_names_leave_the_bars_room_in_a_narrow_figure():
    names = [f"a theme with a very long name indeed, number {n}" for n in range(5)]
    figure = Figure((3.3, 4), layout="constrained")
    lp.plot.group_shares(pd.DataFrame(0.5, names, ["a", "b", "c"]), ax=figure.subplots())
    figure.draw_without_rendering()
    assert figure.axes[0].get_position().width > 0.5
