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


def test_judged_queries_are_scored_saved_and_exported(user):
    (user.folder / "queries.csv").write_text("id,text\nq1,human computer\nq2,graph minors\n")
    judged = {"q1": ["c1", "c2", "c3", "c4", "c5"], "q2": ["m1", "m4"]}
    lines = [f"{query} 0 {name} 1" for query, names in judged.items() for name in names]
    (user.folder / "judged.qrels").write_text("\n".join(lines))
    user.example("landauer")
    page = user.go("search")
    user.click(page.evaluating)
    user.chosen_files += [user.folder / "queries.csv", user.folder / "judged.qrels"]
    user.click(page.evaluation.invitation.button)

    queries = {"human computer": judged["q1"], "graph minors": judged["q2"]}
    study = lp.Study(lp.example("landauer"), k=2)
    shown = page.evaluation.means.table()
    assert shown.to_numpy() == pytest.approx(study.evaluate_search(queries).means.T.to_numpy())
    # In two dimensions, all five titles on computers come before those on graphs.
    assert page.evaluation.queries.table().at["q1", "meaning"] == 1
    by_k = page.evaluation.by_k.table()
    assert by_k.to_numpy() == pytest.approx(study.evaluate_search_by_k(queries).to_numpy())

    user.menu("Save", user.folder / "work.lsa")
    user.open(user.folder / "work.lsa")
    assert user.go("search").evaluation.means.table().equals(shown)
    script = user.exported_script()
    assert script["evaluation"].means.T.to_numpy() == pytest.approx(shown.to_numpy())
    assert script["by_k"].to_numpy() == pytest.approx(by_k.to_numpy())

    user.click_row(page.evaluation.queries, 1)
    user.click(page.evaluation.search)
    listing = page.hits.listing
    assert {name for name in listing.scores.index if "✓" in listing.note_on(name)} == {"m1", "m4"}
