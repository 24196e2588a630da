"""Themes, on model-written texts whose subjects are planted."""

import json
import pickle
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp

pytestmark = pytest.mark.filterwarnings(
    "ignore:No term is left in", "ignore:Not in the vocabulary", "ignore:Of the 17 added documents"
)

SUBJECTS = {
    "sea": "ship boat ocean sail harbour anchor",
    "forest": "tree wood oak pine branch fern",
    "kitchen": "pan oven soup salt bread spoon",
    "music": "song drum piano violin choir flute",
}
SIZES = {"sea": 50, "forest": 40, "kitchen": 30, "music": 20}
REST = ["The tax invoice.", "None", "N/A", "I don't know.", ""]


def sentence(subject, random):
    first, second, third, fourth = random.choice(SUBJECTS[subject].split(), 4, replace=False)
    return f"The {first} and the {second}s, or a {third} with its {fourth}."


def on_one_subject(seed=0):
    random = np.random.default_rng(seed)
    subjects = np.repeat(list(SIZES), list(SIZES.values()))
    return pd.DataFrame({"subject": subjects, "text": [sentence(s, random) for s in subjects]})


def on_several_subjects(size=120, seed=0):
    """Each text has a sentence on each of one to three subjects. The `REST` comes last."""
    random, odds = np.random.default_rng(seed), np.array(list(SIZES.values())) / 140
    drawn = (random.choice(list(SIZES), 1 + row % 3, False, odds) for row in range(size))
    texts = [*(" ".join(sentence(each, random) for each in row) for row in drawn), *REST]
    rows = np.arange(len(texts))
    days = [f"2025-03-0{1 + row % 4}" for row in rows]
    return pd.DataFrame({"text": texts, "side": np.where(rows % 5 < 2, "a", "b"), "day": days})


def study_of(table, **options):
    return lp.Study(table, text="text", label=False, language="english", **options)


def holds(texts, words):
    """Whether each text has any of some words, or their plurals."""
    words = words.split() if isinstance(words, str) else words
    forms = "|".join(word.removesuffix("s") for word in words)
    return pd.Series(texts).str.contains(rf"\b(?:{forms})s?\b", case=False).to_numpy()


def subject_of(words):
    [subject] = [name for name, own in SUBJECTS.items() if holds(words, own).any()]
    return subject


def by_subject(themes):
    """The themes, each named by its subject."""
    return themes.rename({name: subject_of(words) for name, words in themes.words.items()})


def assert_same(themes, expected):
    assert themes.words == expected.words
    pd.testing.assert_frame_equal(themes.table, expected.table)
    assert np.array_equal(themes.mentions, expected.mentions)
    assert themes.assignments.tolist() == expected.assignments.tolist()


def assert_consistent(themes):
    mentions, main, sizes = themes.mentions, themes.assignments, themes.table["size"]
    assert sizes.index.is_unique
    assert list(main.cat.categories) == list(sizes.index)
    assert sizes[themes.names].tolist() == sorted(mentions.sum(), reverse=True)
    assert sizes.drop(themes.names).sum() == (~mentions.any(axis=1)).sum()
    assert main.isin(themes.names).equals(mentions.any(axis=1).astype(bool))
    assert all(mentions[name][main == name].all() for name in themes.names)
    assert themes.fit.between(-1.001, 1.001).all()


@pytest.fixture(scope="module")
def table():
    return on_several_subjects()


@pytest.fixture(scope="module")
def found(table):
    return study_of(table).themes()


@pytest.fixture(scope="module")
def themes(found):
    return by_subject(found)


@pytest.fixture(scope="module")
def edited(themes):
    return themes.merge("kitchen", "music", name="indoors").edit("sea", add="tax")


@pytest.fixture(scope="module")
def single():
    return on_one_subject()


@pytest.fixture(scope="module")
def apart(single):
    return study_of(single).themes()


@pytest.fixture(scope="module")
def groups(single):
    return by_subject(study_of(single, k=4).themes(4, "kmeans"))


@pytest.fixture(scope="module")
def speeches():
    """Eight long texts, each of which raises every subject, and the sea more than the last."""
    random = np.random.default_rng(0)
    plans = [["sea"] * (10 + 10 * row) + list(SIZES)[1:] * 40 for row in range(8)]
    texts = [" ".join(sentence(each, random) for each in random.permutation(p)) for p in plans]
    days = pd.date_range("2025-03-01", periods=8)
    return by_subject(study_of(pd.DataFrame({"text": texts, "day": days})).themes())


# Mentions


def test_the_subjects_of_sentences_are_found(themes, table):
    assert themes.found_in == "sentences"
    for subject, words in SUBJECTS.items():
        assert (themes.mentions[subject] == holds(table["text"], words)).mean() > 0.97
    assert set(themes.mentions.sum(axis=1)) == {0, 1, 2, 3}


def test_texts_that_keep_to_one_subject_are_taken_whole(apart, single):
    assert apart.found_in == "texts"
    assert by_subject(apart).assignments.tolist() == single["subject"].tolist()
    longer = single.assign(text=single["text"] + " " + on_one_subject(1)["text"])
    assert study_of(pd.concat([longer] * 2, ignore_index=True)).themes().found_in == "texts"


def test_a_setting_says_where_themes_are_found(found, apart):
    assert found.study.replace(themes_in="texts").themes().found_in == "texts"
    assert apart.study.replace(themes_in="sentences").themes().found_in == "sentences"


def test_a_document_raises_a_theme_if_it_has_one_of_its_words(found, table):
    for name, words in found.words.items():
        assert found.mentions[name].tolist() == holds(table["text"], words).tolist()
        assert found.rules[name] == " OR ".join(words)
    assert_consistent(found)


def test_the_main_theme_is_the_one_that_a_text_says_most_about(themes):
    sea, music = (" ".join(themes.words[name]) for name in ("sea", "music"))
    texts = [f"{sea}. A {music.split()[0]}.", f"A {sea.split()[0]}. {music}."]
    assert themes.assign(texts)["theme"].tolist() == ["sea", "music"]
    assert themes.mentions_in(texts)[["sea", "music"]].all(axis=None)


def test_sizes_shares_groups_and_time_count_mentions(themes, table):
    mentions = themes.mentions
    assert themes.table["share"][themes.names].tolist() == pytest.approx(mentions.mean().tolist())
    assert set(themes.documents("sea").index) == set(table.index[mentions["sea"]])
    for counted, column in ((themes.by("side"), "side"), (themes.over("day"), "day")):
        expected = mentions.groupby(table[column]).sum().T
        assert np.array_equal(counted.counts.loc[themes.names], expected)


def test_an_export_has_the_mentions_and_keeps_the_users_columns(themes, table, tmp_path):
    renamed = themes.rename({"sea": "side", "forest": "theme", "music": "=1+1"})
    renamed.export(tmp_path / "t.xlsx")
    written = pd.read_excel(tmp_path / "t.xlsx", engine="openpyxl")
    assert list(written)[:5] == [*table, "theme", "theme fit"]
    assert written["side"].tolist() == table["side"].tolist()
    assert written["theme"].tolist() == renamed.assignments.tolist()
    assert np.array_equal(written.iloc[:, 5:], renamed.mentions)


def test_passages_show_why_a_text_has_its_themes(themes, table):
    passages = themes.passages()
    for row, theme, words, start, end, text in passages.itertuples():
        assert table["text"][row][start:end] == text
        assert words.split(", ") == [word for word in themes.words[theme] if holds([text], word)[0]]
    assert passages["theme"].value_counts().to_dict() == themes.mentions.sum().to_dict()
    assert themes.passages("sea", where=[2]).equals(passages.query("theme == 'sea' & index == 2"))


@pytest.mark.parametrize("width", [10, 280])
def test_a_quote_is_a_whole_sentence_that_raises_the_theme(themes, table, width):
    quotes = themes.quotes(3, width=width)
    assert quotes["theme"].tolist() == np.repeat(themes.names, 3).tolist()
    assert quotes["quote"].is_unique
    for row, theme, _, quote in quotes.itertuples():
        assert quote in re.split(r"(?<=\.) ", table["text"][row])
        assert holds([quote], themes.words[theme])[0]


def test_quotes_say_something(single):
    short = pd.DataFrame({"text": ["ship boat"] * 10})
    themes = by_subject(study_of(pd.concat([single, short], ignore_index=True)).themes(4))
    assert "ship boat" not in themes.quotes(2, "sea")["quote"].tolist()


def test_a_short_text_is_quoted_whole_but_not_run_into_its_title():
    for gap, expected in ((". ", "Indexing. It is hard to index"), ("\n\n", "It is hard to index")):
        study = lp.Study([f"Indexing{gap}It is hard to index"] * 3, themes_in="texts")
        assert study.themes(1).quotes()["quote"].tolist() == [expected]


def test_a_summary_has_the_themes_own_sentences(themes, apart, single):
    assert set(themes.summary("sea", 2)["sentence"]) < set(themes.passages("sea")["text"])
    assert set(apart.summary(1, 2)["sentence"]) < set(single["text"][50:90])


def test_terms_have_their_shares_of_documents(themes, table):
    term, row = next(themes.terms("sea").iterrows())
    inside = holds(table["text"], term)[themes.mentions["sea"]].mean()
    assert row.tolist() == pytest.approx([inside, 0])


def test_long_texts_have_rates(speeches, tmp_path):
    sentences = [text.split(". ") for text in speeches.study.corpus.texts]
    raised = [holds(each, speeches.words["sea"]) for each in sentences]
    rates = [each.mean() for each in raised]
    assert speeches.mentions.all(axis=None)
    assert speeches.rates["sea"].tolist() == pytest.approx(rates)
    assert speeches.table["rate"]["sea"] == pytest.approx(np.concatenate(raised).mean())
    assert speeches.table["rate"].is_monotonic_decreasing
    speeches.export(tmp_path / "t.csv")
    assert pd.read_csv(tmp_path / "t.csv")["sea"].tolist() == pytest.approx(rates)


def test_the_main_theme_of_a_long_text_is_the_one_that_stands_out(speeches):
    main = speeches.assignments.tolist()
    # The share of the sea rises from 8% of the sentences to 40%, and is 27% in all.
    assert "sea" not in main[:3]
    assert main[-3:] == ["sea"] * 3
    assert speeches.assign(list(speeches.study.corpus.texts))["theme"].tolist() == main


def test_one_long_text_has_themes(speeches):
    themes = lp.Study([speeches.study.corpus.texts[3]]).themes()
    assert {subject_of(words) for words in themes.words.values()} == set(SUBJECTS)


def test_new_texts_raise_themes_by_the_same_words(edited):
    new = pd.Series(["an oven", "the violins", "a tax", "a ledger", "None"], [5, 6, 7, 8, 8])
    expected = ["indoors", "indoors", "sea", "other", "no answer"]
    edited = edited.edit("indoors", add=["oven", "violin"])
    for given_as in (new, iter(new), pd.DataFrame({"side": "boats", "Text": new})):
        assert edited.assign(given_as)["theme"].tolist() == expected
    assert edited.assign(new).index.equals(new.index)
    with pytest.raises(lp.LsaError):
        edited.assign(pd.DataFrame({"side": ["boats"]}))


@pytest.mark.parametrize("heading", [0, 0.0, 3])
def test_a_heading_may_be_a_number(heading):
    numbered = pd.DataFrame({heading: ["dirty room", "cold soup"] * 3})
    themes = lp.Study(numbered, text=heading).themes(2)
    assert themes.mentions_in(numbered[::-1]).equals(themes.mentions[::-1])


# Themes that hold


@settings(max_examples=3)
@given(st.integers(0, 2**32 - 1), st.sampled_from([None, 7]))
def test_the_order_of_the_rows_changes_nothing(seed, n):
    table = pd.concat([on_several_subjects(45, seed), on_one_subject(seed)[::4]], ignore_index=True)
    with lp.collected_warnings():
        one, other = (study_of(t).themes(n) for t in (table, table.sample(frac=1, random_state=0)))
    assert one.words == other.words
    pd.testing.assert_frame_equal(one.table, other.table)
    assert one.mentions.equals(other.mentions.sort_index())
    assert one.assignments.equals(other.assignments.sort_index())
    assert one.quotes()["quote"].tolist() == other.quotes()["quote"].tolist()


def test_the_order_of_many_like_rows_changes_no_name_or_quote():
    texts = ["dirty room", "room dirty", "Dirty room!"] * 140 + ["cold soup", "Cold soup"] * 20
    one, other = (lp.Study(sorted(texts, reverse=way)).themes(2) for way in (False, True))
    assert one.names == other.names == ["dirty room", "cold soup"]
    assert one.quotes()["quote"].tolist() == other.quotes()["quote"].tolist()


def test_a_few_rows_less_give_the_same_themes(themes, table):
    fewer = by_subject(study_of(table.sample(frac=0.95, random_state=0)).themes()).mentions
    assert (fewer == themes.mentions.loc[fewer.index, fewer.columns]).mean(axis=None) > 0.97


def test_non_answers_are_counted_apart(found):
    assert found.assignments.tolist()[-5:] == ["other", *["no answer"] * 4]
    assert found.table["size"]["no answer"] == len(found.documents("No answer")) == 4
    texts = ["Zimmer schmutzig", "Suppe kalt", "Keine Ahnung", "Nichts", "weiß nicht"] * 20
    for method in ("consensus", "kmeans"):
        themes = lp.Study(texts, language="german").themes(2, method)
        assert themes.table["size"].tolist() == [20, 20, 60]
        assert themes.assignments.tolist()[2:5] == ["no answer"] * 3


def test_a_footer_decides_no_theme(apart, single):
    footer = (
        "\n\nThis message is confidential and meant only for its addressee. If it has reached you "
        "by mistake, please delete every copy, and tell the sender about the error without delay."
    )
    mails = single.assign(text=single["text"] + np.where(single.index % 3, "", footer))
    with pytest.warns(lp.LsaWarning, match="confidential"):
        themes = study_of(mails).themes()
    assert themes.words == apart.words
    assert not themes.quotes(50)["quote"].str.contains("confidential").any()


@settings(max_examples=2)
@given(st.integers(0, 2**32 - 1))
def test_shuffled_words_give_no_theme(seed):
    words = np.array(" ".join(on_one_subject(seed)["text"]).split())
    texts = map(" ".join, np.random.default_rng(seed).permutation(words).reshape(140, -1))
    study = lp.Study([text.replace(".", "") for text in texts], language="english")
    assert study.themes().table["size"].to_dict() == {"other": 140}
    with lp.collected_warnings():
        assert set(study.themes(3).table["verdict"]) <= {"unstable", ""}


def test_planted_subjects_are_stable(themes):
    assert (themes.table["verdict"][themes.names] == "stable").all()


def test_three_hundred_texts_may_have_more_themes_than_their_cube_root():
    random, letters = np.random.default_rng(0), "bcdfghjklm"
    words = [[f"{first}a{last}o" for last in "bdgknprv"] for first in letters]
    texts = [" ".join(random.choice(own, 4, replace=False)) for own in words for _ in range(30)]
    assert lp.Study(texts, language="english").themes().table["size"].tolist() == [30] * 10


def test_forty_dirty_rooms_and_forty_cold_soups_are_two_themes():
    themes = lp.Study(["dirty room"] * 40 + ["cold soup"] * 40).themes()
    assert themes.table["size"].to_dict() == {"dirty room": 40, "cold soup": 40}


def test_a_name_has_words_that_many_of_its_documents_use(single):
    odd = np.where(single.index < 3, " Thye happily 03 04.", "")
    texts = single["text"] + odd
    themes = study_of(single.assign(text=texts)).themes().edit(0, add=["thye", "happily"])
    for name, raised in themes.mentions.items():
        for word in re.findall(r"\w+", name):
            assert holds(texts[raised], word).mean() > 0.3


@pytest.mark.parametrize("ngrams", [1, 2])
def test_a_phrase_names_a_theme_and_no_word_comes_twice(single, ngrams):
    texts = single["text"].mask(single["subject"] == "sea", "Customer service: " + single["text"])
    name = study_of(single.assign(text=texts), ngrams=ngrams).themes(4).names[0]
    assert name.startswith("customer service")
    assert (name.count("customer"), name.count("service"), name.count("_")) == (1, 1, 0)


@pytest.mark.parametrize(("joined", "parted"), [(9, 6), (6, 9)])
def test_a_name_has_a_word_in_one_spelling(joined, parted):
    texts = ["wifi"] * joined + ["wi fi"] * parted + ["cold soup"] * 4
    themes = lp.Study(texts, language="english").themes(3)
    assert themes.merge(0, 1).names[0] == ("wifi" if joined > parted else "wi fi")


def test_k_and_the_weights_change_nothing(found, table):
    assert_same(study_of(table, k=2, global_weight="idf").themes(), found)


# Edits


def test_words_are_added_and_removed_in_any_form(themes, table):
    keep, *remove = themes.words["sea"]
    changed = themes.edit("sea", add=["OVENS", "tax"], remove=[word.upper() for word in remove])
    assert changed.mentions["sea"].tolist() == holds(table["text"], [keep, "oven", "tax"]).tolist()
    assert changed.mentions["kitchen"].equals(themes.mentions["kitchen"])
    assert_consistent(changed)


def test_a_merged_theme_is_raised_by_either_part_and_splits_into_them(themes):
    merged = themes.merge("kitchen", "music", name="music")
    assert merged.mentions["music"].equals(themes.mentions[["kitchen", "music"]].any(axis=1))
    assert_same(by_subject(merged.split("music")), themes)


def test_a_split_shares_out_the_words_and_leaves_the_others(themes):
    words = [*themes.words["sea"], *themes.words["music"]]
    mixed = themes.drop("music").edit("sea", add=words)
    assert by_subject(mixed.split("sea")).mentions[themes.names].equals(themes.mentions)
    assert len(themes.split("sea", 3)) == 6


def test_a_dropped_theme_leaves_its_documents_their_others(themes):
    changed = themes.drop("sea")
    assert changed.mentions.equals(themes.mentions.drop(columns="sea"))
    assert_consistent(changed)


def test_a_name_can_be_taken_back_and_no_two_are_alike(found):
    assert found.rename({0: "Mine"}).rename({"mine": None}).names == found.names
    assert len(set(found.rename({0: found.names[1]}).names)) == 4
    assert not found.drop().edit(0).is_edited


EDITS = st.tuples(
    st.sampled_from(["rename", "add", "remove", "merge", "split", "drop", "drop_terms"]),
    st.integers(0, 9),
    st.sampled_from(" ".join(SUBJECTS.values()).split()),
)


@settings(max_examples=8)
@given(edits=st.lists(EDITS, min_size=2, max_size=4))
def test_after_any_edits_a_theme_is_still_its_words(found, table, edits):
    themes = found
    for kind, number, word in edits:
        at = number % max(len(themes), 1)
        try:
            with lp.collected_warnings():
                themes = edit(themes, kind, at, word)
        except lp.LsaError:
            continue
        assert_consistent(themes)
        for name, words in themes.words.items():
            assert themes.mentions[name].tolist() == holds(table["text"], words).tolist()
    assert_same(themes.study.themes(), themes)


def edit(themes, kind, at, word):
    if kind == "drop_terms":
        return themes.study.drop_terms(word).themes()
    return {
        "rename": lambda: themes.rename({at: word}),
        "add": lambda: themes.edit(at, add=word),
        "remove": lambda: themes.edit(at, remove=themes.terms(at).index[0]),
        "merge": lambda: themes.merge(0, at),
        "split": lambda: themes.split(at),
        "drop": lambda: themes.drop(at),
    }[kind]()


@pytest.mark.parametrize("into", [None, "Big Money"])
def test_named_themes_follow_a_merging_of_terms(themes, table, into):
    words = themes.words["music"]
    changed = themes.study.merge_terms([words[0], "tax", "oak"], into).themes()
    expected = holds(table["text"], [*words, "tax", "oak"])
    assert changed.mentions["music"].tolist() == expected.tolist()
    assert changed.table["size"]["music"] == expected.sum() > themes.table["size"]["music"]


def test_named_themes_follow_a_dropping_of_terms(themes, table):
    keep, *drop = themes.words["music"]
    changed = themes.study.drop_terms(drop).themes()
    assert changed.mentions["music"].tolist() == holds(table["text"], keep).tolist()
    with pytest.warns(lp.LsaWarning, match="'music'"):
        assert "music" not in changed.study.drop_terms(keep).themes().names


def test_a_new_phrase_costs_a_theme_no_document():
    study = lp.Study(["dirty room", "a room", "cold soup"] * 9)
    themes = study.themes(2).rename({0: "Rooms"})
    assert themes.study.add_phrases("dirty room").themes().table["size"]["Rooms"] == 18


MORE = on_several_subjects(12, 1).set_axis(range(200, 217))
CHANGES = {
    "ngrams": lambda study: study.replace(ngrams=2),
    "rules of R": lambda study: study.replace(word_rules="r"),
    "subset": lambda study: study.subset(np.arange(125) % 5 > 0),
    "add": lambda study: study.add(MORE, refit=True),
    "fold in": lambda study: study.add(MORE, refit=False),
    "refit": lambda study: study.add(MORE, refit=False).refit(),
    "names": lambda study: study.with_document_names(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_edits_survive_a_change(edited, change):
    themes = CHANGES[change](edited.study).themes()
    assert set(themes.names) == set(edited.names)
    for name, words in edited.words.items():
        assert themes.mentions[name].tolist() == holds(themes.study.corpus.texts, words).tolist()
    assert_consistent(themes)


def test_folded_documents_change_no_theme(found):
    grown = found.study.add(MORE, refit=False).themes()
    assert grown.words == found.words
    assert grown.assignments.tolist()[:125] == found.assignments.tolist()


def test_edits_survive_a_subset_of_a_few_texts_with_one_main_theme(edited):
    few = edited.assignments.index[edited.assignments == "indoors"][:3]
    assert edited.study.subset(few).themes().table["size"]["indoors"] == 3


def test_edits_survive_a_subset_of_long_texts(speeches):
    assert set(speeches.study.subset(np.arange(8) % 2 == 0).themes().names) == set(SUBJECTS)


def test_names_survive_a_subset_of_texts_without_a_table():
    themes = lp.Study(["dirty room", "cold soup"] * 3).themes(2)
    named = themes.rename({"dirty room": "Cleaning", "cold soup": "Meals"})
    assert set(named.study.subset(np.arange(6) < 4).themes().names) == {"Cleaning", "Meals"}


def test_a_subset_of_one_theme_or_of_none_is_divided_afresh(apart, edited):
    indoors = apart.merge(2, 3, name="indoors")
    dropped = apart.drop(2, 3)
    for themes, name in ((indoors, "indoors"), (dropped, "other")):
        inside = themes.study.subset(themes.assignments == name).themes()
        assert by_subject(inside).names == ["kitchen", "music"]
    with lp.collected_warnings():
        assert "indoors" not in edited.study.subset(edited.mentions["indoors"]).themes().names


def test_a_name_stays_with_its_documents_when_themes_are_found_afresh(apart):
    named = apart.rename({0: "Sea"}).study
    assert named.themes(4).table["size"]["Sea"] == 50
    with pytest.warns(lp.LsaWarning, match="'Sea'"):
        assert "Sea" not in apart.merge(0, 1, 2, 3, name="Sea").study.themes("auto").names


# Saving


def test_themes_are_saved_and_pickled(found, edited, groups, tmp_path):
    for themes in (found, edited, groups):
        themes.study.save(tmp_path / "s.lsa")
        assert_same(lp.Study(tmp_path / "s.lsa").themes(), themes)
        assert_same(pickle.loads(pickle.dumps(themes.study)).themes(), themes)


@pytest.mark.parametrize(
    "damage",
    [
        {"method": "lda"},
        {"method": "kmeans"},
        {"found_in": "words"},
        {"number": -1},
        {"words": [["ship"]]},
        {"words": [[], ["a"], ["b"], ["c"]]},
        {"words": [[1], ["a"], ["b"], ["c"]]},
        {"names": ["a", "A", "b", "c"]},
        {"names": ["other", "a", "b", "c"]},
        {"default_names": []},
    ],
)
def test_a_damaged_record_is_refused(themes, damage, tmp_path):
    themes.study.save(tmp_path / "s.lsa")
    with zipfile.ZipFile(tmp_path / "s.lsa") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    manifest["content"]["study"]["themes"] |= damage
    with zipfile.ZipFile(tmp_path / "damaged.lsa", "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    with pytest.raises(lp.LsaError):
        lp.Study(tmp_path / "damaged.lsa")


# K-means, and studies without texts


def test_kmeans_is_the_librarys_kmeans(groups, single):
    clusters = lp.kmeans(groups.study.space, 4).clusters
    assert (groups.assignments.cat.codes + 1).tolist() == clusters.tolist()
    assert groups.assignments.tolist() == single["subject"].tolist()
    assert_consistent(groups)


def test_edits_of_kmeans_survive_another_k(groups, single):
    changed = groups.merge("kitchen", "music", name="indoors").drop("forest")
    after = changed.study.replace(k=6).themes()
    new_names = {"kitchen": "indoors", "music": "indoors", "forest": "other"}
    assert after.assignments.tolist() == single["subject"].replace(new_names).tolist()
    assert after.split("sea", 3).table["size"]["indoors"] == 50
    with pytest.raises(lp.LsaError):
        after.edit("sea", add="oak")


@pytest.mark.parametrize("kind", ["counts", "weighted", "space", "tokens"])
def test_a_study_without_texts_has_themes(apart, single, kind, tmp_path):
    study = apart.rename({0: "Secret"}).study.replace(k=4)
    if kind == "space":
        study.save(source := tmp_path / "s.lsa", "space")
    elif kind == "tokens":
        source = lp.Corpus([study.tokenize(text) for text in single["text"]])
    else:
        source = getattr(study, kind)
    themes = lp.Study(source).themes(4)
    assert themes.method == ("consensus" if kind in ("counts", "tokens") else "kmeans")
    assert not themes.is_edited
    assert by_subject(themes).assignments.tolist() == single["subject"].tolist()
    assert_consistent(themes.merge(1, 2).split(0).drop(1))
    if kind != "tokens":
        with pytest.raises(lp.LsaError):
            themes.quotes()


# Small corpora, and mistakes


@pytest.mark.parametrize("method", ["consensus", "kmeans"])
def test_everything_works_without_themes(table, method, tmp_path):
    some = study_of(table[-30:], k=4).themes(2, method)
    themes = some.drop(some.names).study.drop_terms("oak").themes()
    assert themes.table["size"].to_dict() == {"other": 26, "no answer": 4}
    assert themes.mentions.shape == themes.rates.shape == (30, 0)
    assert (themes.words, len(themes.quotes()), len(themes.passages())) == ({}, 0, 0)
    assert themes.assign("a boat")["theme"].tolist() == ["other"]
    assert themes.by("side").counts.empty
    assert themes.over("day").counts.empty
    themes.export(tmp_path / "t.csv")
    assert list(pd.read_csv(tmp_path / "t.csv")) == [*table, "theme", "theme fit"]
    themes.study.save(tmp_path / "s.lsa")
    assert_same(lp.Study(tmp_path / "s.lsa").themes(), themes)


@settings(max_examples=10)
@given(
    st.lists(st.lists(st.sampled_from(["ship", "boat", "oak", "no", "7"]), max_size=4), max_size=9),
    st.sampled_from([(None, "consensus"), (1, "consensus"), (None, "kmeans")]),
)
def test_any_small_corpus_is_accounted_for(texts, request):
    texts = ["ship", "ship boat", *map(" ".join, texts)]
    with lp.collected_warnings():
        themes = lp.Study(texts, language="english").themes(*request)
    assert_consistent(themes)
    assert (themes.assignments.groupby(np.array(texts)).nunique() == 1).all()
    assert set(themes.quotes(2)["theme"]) == set(themes.names)


def test_a_number_that_is_asked_for_is_given_even_of_few_texts_or_of_figures():
    for texts in (["ship boat", "oak tree"] * 2, ["12", "13"] * 2):
        assert lp.Study(texts).themes(2).table["size"].tolist() == [2, 2]


def test_texts_without_a_common_term_have_no_themes():
    study = lp.Study(["apple", "pear"])
    assert study.themes().names == []
    with pytest.raises(lp.LsaError):
        study.themes(1)


@pytest.mark.parametrize(
    ("call", "setting"),
    [
        (lambda t: t.study.themes(0), "n"),
        (lambda t: t.study.themes(141), "n"),
        (lambda t: t.study.themes(method="lda"), "method"),
        (lambda t: t.rename(["Sea"]), "names"),
        (lambda t: t.rename({0: " "}), "name"),
        (lambda t: t.rename({0: "Other"}), "name"),
        (lambda t: t.rename({0: "No answer"}), "name"),
        (lambda t: t.rename({0: "a", 1: "A"}), "name"),
        (lambda t: t.merge("forest", "music", name="SEA"), "name"),
        (lambda t: t.merge(0, 0), "themes"),
        (lambda t: t.merge(0, "other"), "theme"),
        (lambda t: t.split(4), "theme"),
        (lambda t: t.split(0, 1), "n"),
        (lambda t: t.split(0, 10**10), "n"),
        (lambda t: t.edit("sea", add="the"), "add"),
        (lambda t: t.edit("sea", remove="oak"), "remove"),
        (lambda t: t.edit("sea", remove=t.words["sea"]), "remove"),
        (lambda t: t.terms(0, top=0), "top"),
    ],
)
def test_mistakes_are_named(themes, call, setting):
    with pytest.raises(lp.LsaError) as raised:
        call(themes)
    assert raised.value.setting == setting


def test_an_unknown_theme_is_refused(themes):
    with pytest.raises(lp.UnknownNameError):
        themes.rename({"nothing": "x"})


def test_the_notebook_view_escapes_names(themes):
    assert "&lt;b&gt;" in themes.rename({0: "<b>"})._repr_html_()


def test_a_search_that_was_cancelled_can_be_started_again(found, table):
    study, shares = study_of(table), []

    def stop_halfway(stage, done):
        if stage == "Finding themes" and done >= 0.5:
            raise lp.Cancelled

    with pytest.raises(lp.Cancelled):
        study.themes(progress=stop_halfway)
    again = study.themes(progress=lambda stage, done: shares.append((stage, done)))
    assert_same(again, found)
    shares = [done for stage, done in shares if stage == "Finding themes"]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_wifi_has_its_share_of_the_lounge_reviews(corpora):
    table = pd.read_csv(corpora / "lounge-reviews.csv.gz")
    themes = lp.Study(table, text="content", label=False).themes()
    [name] = [name for name, words in themes.words.items() if "wifi" in words]
    truth = table["content"].str.contains(r"wi-? ?fi|internet|wireless", case=False)
    raised = themes.mentions[name]
    assert 2 * (raised & truth).sum() / (raised.sum() + truth.sum()) > 0.9

    narrow = themes.rename({name: "Wi-Fi"}).edit("Wi-Fi", remove=set(themes.words[name]) - {"wifi"})
    merged = narrow.study.merge_terms(["wifi", "wi-fi", "internet"]).themes()
    has_internet = table["content"].str.contains(r"\binternet\b", case=False)
    assert merged.mentions["Wi-Fi"][has_internet].all()
    assert merged.table["size"]["Wi-Fi"] > narrow.table["size"]["Wi-Fi"]
