import pytest

import lsa_port as lp


@pytest.mark.parametrize("query", ["noisy room", 'noisy "the room" -earplugs'])
def test_each_ranking_is_the_studys_and_the_script_follows(user, query):
    user.example("reviews")
    study = user.state.study
    assert list(user.search(query)) == ["score", "meaning", "words"]
    for name, by in {"By words": "words", "By meaning and words": "both"}.items():
        user.pick(user.page.ranking, name)
        shown, expected = user.page.hits.listing.scores, study.search(query, 50, by=by)
        assert shown.equals(expected[list(shown)])
        script = user.exported_script()
        assert list(script["hits"].index) == list(shown.index[:10])
        assert list(script["terms"].index) == list(user.page.close_terms.table.table().index[:10])


def test_the_conditions_are_shown_and_so_is_the_reason_for_no_hit(user):
    user.example("reviews")
    user.search('"thin walls" -pool')
    assert user.page.note.text() == "With “thin walls”. Without “pool”."
    user.search('"walls thin"')
    user.page.refresh()
    assert not user.page.hits_card.has_content
    assert user.page.hits_card.notice.text.text() == "No hit holds 'walls thin'."
    user.search("walls")
    assert user.page.hits_card.has_content


def test_a_space_without_counts_says_that_it_searches_by_meaning(user):
    lp.Study(lp.example("reviews"), k=10).save(user.folder / "bare.lsa", "space")
    user.open(user.folder / "bare.lsa")
    user.controller.choose("search", by="words")
    assert list(user.search("noisy")) == ["meaning"]
    assert "words cannot be matched" in user.page.hits_card.note.text()
    assert not user.page.ranking.isEnabled()
    user.search("noisy -room")
    assert "cannot be told" in user.page.hits_card.notice.text.text()


def test_a_paper_is_listed_by_its_title(user):
    papers = {"On ships": "Boats cross the ocean.", "On trees": "Wood comes of forests."}
    records = [
        f"TY  - JOUR\nTI  - {title}\nAB  - {text}\nER  - \n" for title, text in papers.items()
    ]
    (path := user.folder / "papers.ris").write_text("\n".join(records))
    user.open(path)
    best = user.search("ocean").index[0]
    assert user.page.hits.listing.title_and_text(best) == ("On ships", "Boats cross the ocean.")


def test_a_large_study_is_searched_in_the_background_with_the_same_hits(user, monkeypatch):
    monkeypatch.setattr("lsa_port_gui.model.searching._SEARCHED_AT_ONCE", 100)
    user.example("reviews")
    hits, study = user.search("loud"), user.state.study
    assert list(hits.index) == list(study.search("loud", 50).index)
    user.controller.search(like=hits.index[0])
    assert user.controller.jobs.active
    user.settle()
    assert list(user.page.hits.names) == list(study.similar_documents(hits.index[0], 50).index)
    user.controller.search("loud")
    user.menu("Search")
    assert user.page.field.selectedText() == "loud"
