"""Maps of a word's neighbours and of a list of words."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lsa_port as lp

SPACE = lp.lsa(lp.example("ship"), 3)


def names_on(ax):
    ax.figure.canvas.draw()
    return {placed.name for artist in ax.artists for placed in artist.placed}


def points_on(ax):
    return [each.get_offsets() for each in ax.collections if hasattr(each, "get_sizes")]


@pytest.mark.parametrize("method", ["pca", "mds"])
def test_a_word_is_drawn_among_its_neighbours(ax, method):
    words = ["boat", *SPACE.neighbors("boat", 3).index]
    expected = lp.word_layout(SPACE, words, method)
    assert_allclose(lp.plot.neighbor_map(SPACE, "boat", ax, 3, method=method), expected)
    assert_allclose(np.vstack(points_on(ax)[::-1]), expected)
    assert names_on(ax) == set(words)
    assert f"({expected.attrs['shares'][0]:.0%})" in ax.get_xlabel()


def test_a_vector_is_drawn_under_its_name(ax):
    lp.plot.neighbor_map(SPACE, lp.compose(SPACE, "ship", "wood"), ax, 2)
    assert "ship wood" in names_on(ax)


def test_labels_stay_with_their_words_when_one_is_left_out(ax):
    words, labels = ["zebra", "boat $x^$", "tree", "ship"], ["animal", "sea", "_land", "sea"]
    with pytest.warns(lp.LsaWarning, match="'zebra'"):
        layout = lp.plot.word_map(SPACE, words, ax, labels=labels)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["sea", "_land"]
    assert_allclose(points_on(ax)[1], layout.loc[["boat $x^$", "ship"]])
    assert names_on(ax) == set(words[1:])


def test_a_column_of_words_is_named_by_them_and_not_by_its_rows(ax):
    lp.plot.word_map(SPACE, pd.Series(["ship", "tree"]), ax)
    assert names_on(ax) == {"ship", "tree"}


def test_a_series_of_labels_is_matched_to_the_words(ax):
    words = pd.Series(["boat", "tree", "ship"], [5, 3, 4])
    labels = pd.Series(["land", "sea", "sea"], [3, 4, 5])
    layout = lp.plot.word_map(SPACE, words, ax, labels=labels)
    assert ax.collections[-1].get_offsets().tolist() == [layout.loc["tree"].tolist()]
    with pytest.raises(lp.LsaError, match="index"):
        lp.plot.word_map(SPACE, words.tolist(), ax, labels=labels)
