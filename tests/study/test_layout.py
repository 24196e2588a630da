"""A study's map keeps neighbours together."""

import numpy as np
import pytest
from sklearn.manifold import trustworthiness

import lsa_port as lp
from lsa_port.learn import layout


@pytest.fixture(scope="module")
def study():
    return lp.Study(lp.example("reviews"), k=20)


def trust(study):
    return trustworthiness(study.space.doc_coordinates(), study.layout(), metric="cosine")


def test_neighbours_stay_neighbours(study):
    flat = study.space.doc_coordinates()
    assert trust(study) > 0.9 > trustworthiness(flat, flat.iloc[:, 1:3], metric="cosine")


def test_scikit_learn_stands_in_for_open_tsne(study, monkeypatch):
    monkeypatch.setattr(layout, "find_spec", lambda name: None)
    assert trust(study.refit()) > 0.9


def test_documents_beyond_the_sample_go_beside_their_nearest(study, monkeypatch):
    monkeypatch.setattr(layout, "_MOST_LAID_OUT", 150)
    assert trust(study.refit()) > 0.85


def test_it_is_repeatable_and_saved(study, tmp_path, monkeypatch):
    assert study.refit().layout().equals(study.layout())
    study.save(tmp_path / "s.lsa")
    monkeypatch.setattr(layout, "_tsne", None)
    assert lp.Study(tmp_path / "s.lsa").layout().equals(study.layout())


def test_it_owes_nothing_to_the_themes(study):
    stages = []
    points = study.refit().layout(progress=lambda stage, done: stages.append(stage))
    assert not any("theme" in stage.lower() for stage in stages)
    assert study.refit().themes(3).study.layout().equals(points)


def test_a_saved_map_stays_whatever_themes_are_asked_for(study, tmp_path, monkeypatch):
    points = study.layout()
    study.save(tmp_path / "s.lsa")
    monkeypatch.setattr(layout, "_tsne", None)
    assert lp.Study(tmp_path / "s.lsa").themes(3).study.layout().equals(points)


def test_folded_documents_move_no_point(study):
    grown = study.add(["a quiet room", "tasty bread"], refit=False).layout()
    np.testing.assert_array_equal(grown[:200], study.layout())
    assert grown.notna().all(axis=None)


@pytest.mark.parametrize("size", [1, 2, 9, 10, 11, 40])
def test_repeats_share_a_point_and_blanks_have_none(study, size):
    texts = [*study.corpus.texts[:size], study.corpus.texts[0], ""]
    with lp.collected_warnings():
        points = lp.Study(texts).layout().to_numpy()
    assert np.isfinite(points[:-1]).all()
    assert np.isnan(points[-1]).all()
    assert points[0].tolist() == points[-2].tolist()


def test_it_can_be_cancelled(study):
    def cancel(stage, done):
        if "map" in stage and done > 0.5:
            raise lp.Cancelled

    with pytest.raises(lp.Cancelled):
        study.refit().layout(progress=cancel)
