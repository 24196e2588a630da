import io
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

import lsa_port as lp
from lsa_port.plot.map_regions import is_in_region


def islands(count, size=40):
    """Round islands on a grid, each with a name of about 30 characters."""
    numbers = np.repeat(np.arange(count), size)
    centres = 10 * np.column_stack(divmod(numbers, 5))
    points = centres + np.random.default_rng(0).normal(size=centres.shape)
    layout = pd.DataFrame(points, [f"d{row}" for row in range(len(points))], ["x", "y"])
    return layout, pd.Series([f"cancelled, rebooked, flight {n:02}" for n in numbers], layout.index)


def line_of(values):
    return pd.DataFrame({"x": range(len(values)), "y": 0}, [f"d{n}" for n in range(len(values))])


def colour_at(ax, point):
    ax.figure.canvas.draw()
    x, y = ax.transData.transform(point).astype(int)
    return np.asarray(ax.figure.canvas.buffer_rgba())[-y - 1, x, :3] / 255


def lightness(colour):
    return np.dot(to_rgb(colour), [0.2126, 0.7152, 0.0722])


@pytest.mark.parametrize("background", ["white", "#21252d"])
def test_25_themes_have_25_colours_and_names_by_their_islands_that_never_overlap(ax, background):
    ax.figure.set_size_inches(8, 7)
    ax.set_facecolor(background)
    layout, themes = islands(25)
    drawn = lp.plot.document_map(layout, ax, colors=themes)
    ax.figure.canvas.draw()
    assert len(set(drawn.colors.values())) == 25
    assert drawn.colors.items() < lp.plot.category_colors(themes, ax).items()
    boxes = {each.name: Bbox.from_extents(each.box) for each in drawn.regions.placed}
    assert set(boxes) == set(themes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes.values(), 2))
    for name, box in boxes.items():
        middle = box.get_points().mean(axis=0)
        assert drawn.regions.named_at(middle) == name
        centre = layout[themes == name].mean()
        assert np.hypot(*ax.transData.inverted().transform(middle) - centre) < 5


def test_a_name_goes_to_the_densest_part_and_not_to_the_mean(ax):
    layout, _ = islands(5)
    themes = ["split"] * 40 + ["rest"] * 150 + ["split"] * 10
    drawn = lp.plot.document_map(layout, ax, colors=themes)
    ax.figure.canvas.draw()
    box = next(each.box for each in drawn.regions.placed if each.name == "split")
    assert abs(ax.transData.inverted().transform(box.reshape(2, 2)).mean(axis=0)[1]) < 4


def named(ax, drawn):
    ax.figure.canvas.draw()
    return {each.name for each in drawn.regions.placed}


def test_a_scattered_category_is_listed_and_not_named_on_the_map(ax):
    layout, _ = islands(10)
    themes = pd.Series(np.repeat([*"abcdefghij"], 40), layout.index)
    themes.iloc[::4] = "everywhere"
    drawn = lp.plot.document_map(layout, ax, colors=themes)
    assert named(ax, drawn) == set("abcdefghij")
    assert drawn.scattered == [entry.name for entry in drawn.key.entries] == ["everywhere"]
    # Nor does it get a region by being drawn, or highlighted, alone.
    drawn.highlight(themes == "everywhere")
    assert named(ax, drawn) == set()
    alone = lp.plot.document_map(layout, ax, colors=themes, docs=themes == "everywhere")
    assert (named(ax, alone), alone.scattered) == (set(), ["everywhere"])


def test_no_name_goes_to_the_strays_of_a_category(ax):
    layout, _ = islands(5)
    themes = pd.Series(["split"] * 40 + ["rest"] * 150 + ["split"] * 10, layout.index)
    drawn = lp.plot.document_map(layout, ax, colors=themes, docs=layout.index[160:])
    assert drawn.scattered == ["split"]
    assert "split" not in named(ax, drawn)


@pytest.mark.parametrize(("size", "count"), [(30, 3), (100, 12), (600, 2), (600, 20)])
def test_categories_given_at_random_seldom_get_a_region(size, count):
    random = np.random.default_rng(size)
    codes = np.arange(size) % count
    with_region = [
        len(set(codes[is_in_region(random.normal(size=(size, 2)), codes)])) for _ in range(20)
    ]
    assert np.mean(with_region) <= 0.05 * count


def test_points_have_their_colours_by_name_and_other_is_grey(ax):
    themes = pd.Series(["other", "b", None, "a"], ["d3", "d2", "d1", "d0"])
    drawn = lp.plot.document_map(line_of(themes), ax, colors=themes, names=False)
    grey = lp.plot.category_colors(themes)["other"]
    for x, colour in enumerate([drawn.colors["a"], grey, drawn.colors["b"], grey]):
        assert colour_at(ax, (x, 0)) == pytest.approx(to_rgb(colour), abs=0.02)
    assert [entry.name for entry in drawn.key.entries] == ["a", "b", "other"]


def test_no_answer_is_grey_and_no_scattered_theme(ax):
    drawn = lp.plot.document_map(line_of("abcd"), ax, colors=["no answer", "a", "a", "no answer"])
    assert (list(drawn.colors), drawn.scattered) == (["a"], [])


def test_highlighting_fades_the_others_until_it_is_undone(ax):
    drawn = lp.plot.document_map(line_of("abc"), ax, colors=[*"aaa"], names=False, highlight=["d1"])
    full = pytest.approx(to_rgb(drawn.colors["a"]), abs=0.02)
    assert colour_at(ax, (1, 0)) == full
    assert colour_at(ax, (0, 0)).min() > 0.8
    drawn.highlight(None)
    assert colour_at(ax, (0, 0)) == full


def test_some_documents_keep_the_colours_and_the_view_that_they_have_among_all(ax):
    layout, themes = islands(4)
    whole = lp.plot.document_map(layout, other := Figure().subplots(), colors=themes)
    part = lp.plot.document_map(layout, ax, colors=themes, docs=layout.index[-5:])
    assert part.docs.equals(layout[-5:])
    assert part.colors == whole.colors
    assert ax.get_ylim() == pytest.approx(other.get_ylim())


@pytest.mark.parametrize(
    ("values", "names"),
    [
        ([10.0, 2.5, 1.0], "1 2.5 10"),
        (
            pd.to_datetime(["2015-02-01 10:00", "2014-12-31 09:00", "2015-01-05 23:59"]),
            "2014-12-31 2015-01-05 2015-02-01",
        ),
    ],
)
def test_numbers_and_dates_get_colours_and_a_legend_in_order(values, names):
    space = lp.lsa(np.eye(3) + 1, 2)
    for drawn in (
        lp.plot.document_map(line_of(values), Figure().subplots(), colors=values),
        lp.plot.space_map(space, Figure().subplots(), labels=values, terms=False),
    ):
        assert [entry.name for entry in drawn.key.entries] == names.split()
        assert (np.diff([lightness(entry.colour) for entry in drawn.key.entries]) > 0).all()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.integers(-50, 900) | st.just(0), min_size=1, max_size=80))
def test_each_number_lies_in_the_range_that_its_colour_stands_for(numbers):
    ax = Figure().subplots()
    drawn = lp.plot.document_map(line_of(numbers), ax, colors=np.array(numbers, float))
    assert len(drawn.key.entries) <= 11
    for number, code in zip(numbers, ax.lines[0].coloring.codes, strict=True):
        ends = drawn.key.entries[code].name.split(" to ")
        assert float(ends[0]) <= number <= float(ends[-1])


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_names_show_as_typed_and_documents_without_a_place_are_left_out(ax, kind):
    layout = line_of("abc").assign(y=[0, np.nan, 1])
    drawn = lp.plot.document_map(layout, ax, colors=[r"$\broken{$", "gone", "<b>"])
    ax.figure.savefig(io.BytesIO(), format=kind)
    assert {each.name for each in drawn.regions.placed} == {r"$\broken{$", "<b>"}
    assert "islands" in ax.get_xlabel()


@pytest.mark.parametrize("count", [0, 1])
def test_a_layout_of_one_document_or_none_is_drawn(ax, count):
    drawn = lp.plot.document_map(line_of("a" * count), ax, colors=["a"] * count)
    ax.figure.canvas.draw()
    assert len(drawn.regions.placed) == count


def test_what_is_no_layout_or_has_too_few_colours_is_refused(ax):
    with pytest.raises(lp.LsaError) as raised:
        lp.plot.document_map(np.zeros((3, 2)), ax)
    assert raised.value.setting == "layout"
    with pytest.raises(lp.LsaError, match="2 labels for 3 documents"):
        lp.plot.document_map(line_of("abc"), ax, colors=np.zeros(2))


def test_a_stray_point_in_view_does_not_bring_its_name_along(ax):
    layout, themes = islands(2)
    themes.iloc[0] = themes.iloc[-1]
    drawn = lp.plot.document_map(layout, ax, colors=themes)
    ax.set(xlim=(-4, 4), ylim=(-4, 4))
    ax.figure.canvas.draw()
    assert [each.name for each in drawn.regions.placed] == [themes.iloc[1]]


def test_a_rating_has_the_colours_of_its_groups():
    steps = ["bad", "fair", "good"]
    values = pd.Categorical(["good", "bad", "fair"], steps, True)
    drawn = lp.plot.document_map(line_of(values), Figure().subplots(), colors=values)
    shares = pd.DataFrame([[0.2, 0.3, 0.5]], columns=steps)
    lp.plot.group_shares(shares, ax=(ax := Figure().subplots()), ordered=True)
    bars = [to_rgb(bar.get_facecolor()) for bar in ax.patches]
    assert list(drawn.colors) == steps
    assert list(map(to_rgb, drawn.colors.values())) == bars


@pytest.mark.parametrize(
    "index",
    [[7, 3, 5], ["c", "a", "b"], pd.to_datetime(["2025-03-01", "2025-01-01", "2025-02-01"])],
)
def test_colours_and_choices_go_by_the_layouts_index(ax, index):
    layout = line_of("abc").astype(float).set_axis(index)
    colors = pd.Series([*"abc"], index)[::-1]
    drawn = lp.plot.document_map(
        layout, ax, colors=colors, docs=layout.index[1:], highlight=colors == "c"
    )
    assert drawn.docs.equals(layout[1:])
    assert ax.lines[0].coloring.codes.tolist() == [1, 2]
    assert ax.lines[0].highlighted.tolist() == [False, True]
    drawn.mark(layout.index[[1]])
    assert drawn.overlay[0].get_xydata().tolist() == [[1, 0]]
    assert lp.plot.document_map(layout, ax, docs=colors == "a").docs.equals(layout[:1])


def test_a_repeated_index_matches_itself(ax):
    layout = line_of("abc").set_axis([1, 0, 1])
    drawn = lp.plot.document_map(layout, ax, colors=pd.Series([*"abc"], [1, 0, 1]), docs=[1])
    assert drawn.docs["x"].tolist() == ax.lines[0].coloring.codes.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("rows", "given"),
    [(["d0", "d1", "d2"], [0, 1, 2]), ([7, 3, 5], [0, 1, 2]), ([1, 0, 1], [1, 1, 0])],
)
def test_colours_with_another_index_are_refused(ax, rows, given):
    with pytest.raises(lp.LsaError, match="index"):
        lp.plot.document_map(line_of("abc").set_axis(rows), ax, colors=pd.Series([*"abc"], given))


def test_among_numbered_rows_a_number_is_no_position(ax):
    with pytest.raises(lp.UnknownNameError):
        lp.plot.document_map(line_of("abc").set_axis([7, 3, 5]), ax, docs=[0])


def test_names_are_not_passed_over_on_a_map_that_has_none(ax):
    drawn = lp.plot.document_map(line_of("abc").set_axis([7, 3, 5]), ax)
    with pytest.raises(lp.LsaError) as raised:
        drawn.mark(["d1"])
    assert raised.value.setting == "docs"


def test_a_category_without_documents_has_a_colour_of_its_own():
    used = lp.plot.category_colors(pd.Categorical(["b", "c"]))
    every = lp.plot.category_colors(pd.Categorical(["b", "c"], ["a", "b", "c"]))
    assert every.pop("a") not in used.values()
    assert every == used
