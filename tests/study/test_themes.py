"""Themes on texts that are drawn from known topics."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

import lsa_port as lp
from lsa_port.study.theme_description import expand_to_phrases

TOPICS = {
    "sea": "ship boat ocean sail harbour wave anchor deck captain tide reef mast",
    "forest": "tree wood leaf oak pine moss branch root bark fern acorn trunk",
    "kitchen": "pan oven soup salt bread knife spoon onion butter stove flour kettle",
    "music": "song drum piano violin choir tune chord flute opera rhythm guitar melody",
}
SIZES = {"sea": 50, "forest": 40, "kitchen": 30, "music": 20}


def drawn(seed=0, sizes=SIZES):
    random = np.random.default_rng(seed)
    rows = [
        (topic, " ".join(random.choice(TOPICS[topic].split(), 8)))
        for topic, size in sizes.items()
        for _ in range(size)
    ]
    return pd.DataFrame(rows, columns=["topic", "text"])


def study_of(table, **options):
    return lp.Study(table, text="text", label=False, language="english", **options)


@pytest.fixture(scope="module")
def table():
    return drawn()


@pytest.fixture(scope="module")
def themes(table):
    return study_of(table).themes(4)


@pytest.fixture(scope="module")
def edited(themes):
    return themes.rename({0: "Sea"}).merge(2, 3, name="Indoors")


def test_the_topics_are_found_largest_first(themes, table):
    assert themes.table["size"].tolist() == list(SIZES.values())
    assert themes.table["share"].tolist() == pytest.approx([50 / 140, 40 / 140, 30 / 140, 20 / 140])
    assert normalized_mutual_info_score(table["topic"], themes.assignments) == pytest.approx(1)
    for name, words in zip(themes.names, TOPICS.values(), strict=True):
        assert set(name.replace(",", "").split()) <= set(words.split())


def test_terms_have_their_shares_of_documents(themes, table):
    term, row = next(themes.terms(0).iterrows())
    holding = table["text"].str.split().map(lambda words: term in words)
    assert row.tolist() == [holding[:50].mean(), 0]


def test_the_number_is_the_cube_root_and_not_k(table):
    study = study_of(table, k=2)
    assert len(study.themes()) == round(140 ** (1 / 3))
    assert study.themes().assignments.equals(study_of(table, k=9).themes().assignments)


def test_real_topics_are_stable_and_noise_is_not(themes):
    assert (themes.table["verdict"] == "stable").all()
    words = " ".join(TOPICS.values()).split()
    noise = [" ".join(row) for row in np.random.default_rng(0).choice(words, (300, 8))]
    for found in (lp.Study(noise).themes(6), lp.Study(noise[:8]).themes()):
        assert not found.table["verdict"].isin(["stable", "fair"]).any()


def test_a_text_that_fits_nothing_is_other(table):
    strays = pd.DataFrame({"text": ["tax invoice ledger", "", "the of and"], "topic": "none"})
    with lp.collected_warnings():
        found = study_of(pd.concat([table, strays], ignore_index=True)).themes(4)
    assert found.assignments.tolist()[-3:] == ["other"] * 3
    assert found.table.index[-1] == "other"
    assert found.table["share"].sum() == pytest.approx(1)
    assert len(found.documents("other")) == 3


def test_new_texts_go_to_the_nearest(edited):
    with lp.collected_warnings():
        found = edited.assign(pd.Series(["an oven", "the violins", "boats", "tax"], [5, 6, 7, 8]))
    assert found["theme"].to_dict() == {5: "Indoors", 6: "Indoors", 7: "Sea", 8: "other"}


def test_a_phrase_names_a_theme(table):
    texts = table["text"].mask(table["topic"] == "sea", "Customer service. " + table["text"])
    assert study_of(table.assign(text=texts)).themes(4).names[0].startswith("customer service, ")


def test_a_name_says_no_word_twice(table):
    texts = table["text"].mask(table["topic"] == "sea", "Customer service. " + table["text"])
    words = study_of(table.assign(text=texts), ngrams=2).themes(4).names[0]
    assert words.startswith("customer service, ")
    assert (words.count("customer"), words.count("service"), words.count("_")) == (1, 1, 0)


def test_a_table_of_new_rows_is_read_by_its_column_of_texts(edited):
    new = pd.DataFrame({"topic": ["boats", "boats"], "Text": ["an oven", "boats"]}, [7, 9])
    assert edited.assign(new)["theme"].to_dict() == {7: "Indoors", 9: "Sea"}
    with pytest.raises(lp.LsaError, match="no column 'text'"):
        edited.assign(new[["topic"]])


@pytest.mark.parametrize("heading", [0, 0.0, 3])
def test_a_heading_may_be_a_number(table, heading):
    numbered = table[["text"]].set_axis([heading], axis=1)
    themes = lp.Study(numbered, text=heading).themes(4)
    assert themes.assign(numbered[::-7])["theme"].equals(
        themes.assignments[::-7].cat.add_categories("other")
    )


def test_quotes_differ_and_say_something(table):
    short = pd.DataFrame({"text": ["ship boat"] * 400, "topic": "sea"})
    found = study_of(pd.concat([table, short], ignore_index=True)).themes(4)
    quotes = (
        found.merge(0, 1).quotes(3, 0) if found.table["size"].iloc[0] == 400 else found.quotes(3, 0)
    )
    assert quotes["quote"].is_unique
    assert quotes["quote"].str.split().map(len).tolist().count(8) >= 2


def test_a_summary_has_the_themes_own_sentences(themes, table):
    assert set(themes.summary(1, 2)["sentence"]) < set(table["text"][50:90])


def test_a_long_text_is_quoted_by_a_passage(table):
    long = table.assign(text=(table["text"] + " ") * 20)
    assert study_of(long).themes(4).quotes(1, width=100)["quote"].str.len().max() < 130


def test_merging_and_splitting_leave_the_others(themes, edited):
    assert edited.table["size"].to_dict() == {"Sea": 50, themes.names[1]: 40, "Indoors": 50}
    assert edited.split("indoors").table["size"].tolist() == [50, 40, 30, 20]
    parts = themes.split(0, 3)
    assert len(parts) == 6
    assert parts.assignments.tolist()[50:] == themes.assignments.tolist()[50:]
    assert not set(parts.assignments[:50]) & {*themes.names[1:], "other"}


def test_a_split_finds_the_topics_inside(table):
    three = study_of(table).themes(3)
    mixed = table["topic"].groupby(three.assignments.to_numpy()).nunique().idxmax()
    found = three.split(mixed).assignments
    assert normalized_mutual_info_score(table["topic"], found) == pytest.approx(1)


def test_edits_are_saved(edited, tmp_path):
    edited.study.save(tmp_path / "s.lsa")
    again = lp.Study(tmp_path / "s.lsa")
    pd.testing.assert_frame_equal(again.themes().table, edited.table)
    assert again.themes().assignments.equals(edited.assignments)
    assert "Indoors" in again.replace(drop=["oven"]).themes().names


def test_a_saved_space_reveals_no_theme(edited, tmp_path):
    edited.study.save(tmp_path / "s.lsa", "space")
    alone = lp.Study(tmp_path / "s.lsa").themes(4)
    assert (alone.method, alone.is_edited) == ("kmeans", False)
    assert alone.table["size"].tolist() == list(SIZES.values())
    assert set(alone.names[0].split(", ")) <= set(TOPICS["sea"].split())
    with pytest.raises(lp.LsaError, match="need the texts"):
        alone.quotes()


@pytest.mark.parametrize(
    "change",
    [
        lambda study: study.replace(drop=["ship", "oven"], stemming=False),
        lambda study: study.subset(np.arange(140) % 3 > 0),
        lambda study: study.add(drawn(1).set_axis(range(140, 280)), refit=True),
        lambda study: study.add(drawn(1).set_axis(range(140, 280)), refit=False),
        lambda study: study.refit(),
    ],
)
def test_edits_survive_a_change(edited, change):
    study = change(edited.study)
    by_topic = study.themes().assignments.groupby(study.corpus.table["topic"].to_numpy())
    assert (by_topic.nunique() == 1).all()
    assert by_topic.first()[["sea", "kitchen", "music"]].tolist() == ["Sea", "Indoors", "Indoors"]


@pytest.mark.parametrize("theme", range(3))
def test_a_split_survives_a_change_that_is_not_about_it(theme):
    whole = lp.Study(lp.example("reviews")).themes(3)
    before = whole.split(theme, 3)
    before = before.rename({at: f"Mine {at}" for at in range(len(before))})
    after = before.study.replace(drop=["towel"]).themes()
    assert set(after.names) == set(before.names)
    assert (after.assignments.astype(str) == before.assignments.astype(str)).mean() > 0.97


def test_folded_documents_move_no_other():
    study = lp.Study(lp.example("reviews"), k=20)
    grown = study.add(study.corpus.table[:30], refit=False)
    assert grown.themes().assignments.cat.codes.tolist()[:200] == (
        study.themes().assignments.cat.codes.tolist()
    )


def test_a_name_goes_when_its_theme_does(edited):
    with pytest.warns(lp.LsaWarning, match="names are gone: 'Sea'"):
        found = edited.study.themes(1)
    assert "Sea" not in found.names


def test_a_subset_of_one_theme_is_divided_afresh(edited):
    with lp.collected_warnings():
        inside = edited.study.subset(edited.assignments == "Indoors").themes()
    assert len(inside) > 1


def test_kmeans_is_the_librarys_kmeans():
    study = lp.Study(lp.example("reviews"), k=20)
    found = study.themes(5, "kmeans")
    assert (found.assignments.cat.codes + 1).tolist() == lp.kmeans(study.space, 5).clusters.tolist()
    assert found.study.replace(k=10).themes().method == "kmeans"


def test_export_adds_columns_to_the_table(edited, table, tmp_path):
    edited.rename({"Sea": "=1+1"}).export(tmp_path / "t.xlsx")
    written = pd.read_excel(tmp_path / "t.xlsx", engine="openpyxl")
    assert list(written) == ["topic", "text", "theme", "theme fit"]
    assert written["text"].tolist() == table["text"].tolist()
    assert written["theme"][0] == "=1+1"


def test_the_notebook_view_escapes_names(themes):
    assert "&lt;b&gt;" in themes.rename({0: "<b>"})._repr_html_()


@pytest.mark.parametrize(
    ("call", "setting"),
    [
        (lambda t: t.study.themes(0), "n"),
        (lambda t: t.study.themes(141), "n"),
        (lambda t: t.study.themes(method="lda"), "method"),
        (lambda t: t.rename(["Sea"]), "names"),
        (lambda t: t.rename({0: " "}), "name"),
        (lambda t: t.rename({0: "Other"}), "name"),
        (lambda t: t.rename({0: "a", 1: "A"}), "name"),
        (lambda t: t.rename({0: "a"}).merge(1, 2, name="A"), "name"),
        (lambda t: t.merge(0, 0), "themes"),
        (lambda t: t.merge(0, "other"), "theme"),
        (lambda t: t.split(4), "theme"),
        (lambda t: t.split(0, 1), "n"),
        (lambda t: t.terms(0, top=0), "top"),
    ],
)
def test_mistakes_are_named(themes, call, setting):
    with pytest.raises(lp.LsaError) as raised:
        call(themes)
    assert raised.value.setting == setting


def test_an_unknown_theme_and_texts_without_a_common_term_are_refused(themes):
    with pytest.raises(lp.UnknownNameError):
        themes.rename({"nothing": "x"})
    with pytest.raises(lp.LsaError, match="share a term"):
        lp.Study(["apple", "pear"]).themes()


def test_a_merged_theme_may_take_the_name_of_any_of_its_parts(themes):
    assert "B" in themes.rename({0: "A", 1: "B"}).merge(0, 1, name="B").names


def test_progress_may_be_none(themes, tmp_path):
    study = themes.study
    assert study.themes(progress=None).names == themes.names
    assert len(themes.split(0, progress=None)) == 5
    assert len(themes.assign("a boat", progress=None)) == 1
    assert themes.by("topic", progress=None).sizes.sum() == 140
    themes.export(tmp_path / "t.csv", progress=None)
    study.report(tmp_path / "r.html", "themes", progress=None)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.sampled_from(TOPICS["sea"].split()[:5]), max_size=4), max_size=12),
    st.sampled_from(["consensus", "kmeans"]),
)
def test_any_small_corpus_is_divided_whole(texts, method):
    texts = ["ship", "ship boat", *map(" ".join, texts)]
    with lp.collected_warnings():
        study = lp.Study(texts, language="english")
        found, refitted = study.themes(method=method), study.replace(stemming=False)
        assert found.assignments.equals(refitted.themes(method=method).assignments)
    assert found.table["size"].to_dict() == found.assignments.value_counts().to_dict()
    assert found.table.index.is_unique
    assert found.fit.between(-1.001, 1.001).all()
    assert (found.assignments.groupby(np.array(texts)).nunique() == 1).all()
    assert set(found.quotes(2)["theme"]) == set(found.names)


def test_a_name_completes_an_open_word_and_repeats_no_root():
    ends = ["one came", "one helps", "water", "towel", "soap", "light", "key", "heat"]
    texts = [f"No {end}. Israel, Israeli, 42." for end in ends * 5]
    held = pd.Series({"no": 40, "42": 10, "israel": 40, "israeli": 40})
    entries = expand_to_phrases(held, texts, lp.StudyTokenizer("english"))
    assert entries == ["no one", "israel", "42"]


def test_a_quote_keeps_its_title_apart():
    texts = [f"Indexing by machine\n\nIt is {word} to index." for word in ("hard", "slow", "fun")]
    assert (
        lp.Study(texts)
        .themes()
        .quotes(1)["quote"]
        .iloc[0]
        .startswith("Indexing by machine — It is ")
    )
