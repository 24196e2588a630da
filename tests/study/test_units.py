import numpy as np
import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.learn.near_repeats import group_near_repeats


def posts(count, seed=0, words=9):
    random = np.random.default_rng(seed)
    return [" ".join(f"w{n}" for n in random.choice(2000, words, False)) for _ in range(count)]


def study_of(source, **settings):
    return lp.Study(source, language="english", **settings)


def sets_of(codes, names):
    return {frozenset(names[codes == code]) for code in set(codes)}


@pytest.mark.parametrize("form", ["{}", "RT @al: {}", "{} indeed", " {} http://t.co/x"])
@pytest.mark.parametrize("words", [4, 9, 200])
def test_copies_are_one_unit(form, words):
    texts = posts(60, words=words)
    units = study_of(texts + [form.format(text).upper() for text in texts]).units()
    assert (units.codes.tolist(), units.reasons) == ([*range(60)] * 2, ("repeats",))
    assert set(units.weights) == {0.5}


@pytest.mark.parametrize("form", ["wow {} indeed", "{} says Al Bo", "RT @al: {:.30}…"])
def test_short_posts_with_a_few_words_more_or_less_are_copies(form):
    texts = [f"@firm {text} of the" for text in posts(60, words=4)]
    texts = [text.ljust(31, "x") for text in texts]
    assert study_of(texts + [form.format(text) for text in texts]).units().count == 60


def test_the_order_of_the_rows_changes_nothing():
    texts = posts(100)
    texts = np.array(texts + [f"{text[6:]} w{n}" for n, text in enumerate(texts * 2)])
    order = np.random.default_rng(0).permutation(len(texts))
    first, second = (study_of(list(each)).units().codes for each in (texts, texts[order]))
    assert sets_of(first, np.arange(len(texts))) == sets_of(second, order)


def test_texts_that_drift_word_by_word_are_not_chained():
    texts = [" ".join(f"w{n}" for n in range(start, start + 10)) for start in range(300)]
    assert np.bincount(group_near_repeats(study_of(texts).counts)).max() < 10


@pytest.fixture
def answers():
    random = np.random.default_rng(0)
    group = random.choice(["a", "b"], 400)
    others = random.choice(["service", "the food", "long queues", "staff", "no parking"], 400)
    is_price = random.random(400) < np.where(group == "a", 0.5, 0.2)
    return pd.DataFrame({"text": np.where(is_price, "price", others), "group": group})


def test_short_answers_are_not_copies_unless_every_row_is(answers):
    study = study_of(answers, text="text")
    groups = study.by("group")
    assert (study.units().count, groups.terms["term"][0]) == (400, "price")
    twice = study_of(pd.concat([answers] * 2), text="text")
    assert twice.units().count == 400
    assert twice.by("group").terms["p"][0] == pytest.approx(groups.terms["p"][0])


def test_a_stock_phrase_is_a_short_answer(answers):
    answers["text"] = answers["text"].replace("price", "good value for money overall")
    assert study_of(answers, text="text").units().count == 400


def test_a_short_answer_sent_again_at_the_same_time_is_a_copy(answers):
    answers["time"] = pd.date_range("2025-01-01", periods=400, freq="min")
    assert study_of(answers.iloc[[*range(400), 7, 7, 7]], text="text").units().count == 400


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
def test_parts_keep_their_file_as_unit(tmp_path):
    for folder, seeds in (("a", range(6)), ("b", range(6, 9))):
        (tmp_path / folder).mkdir()
        for seed in seeds:
            parts = [*posts(4, seed), "Thank you all and God bless this great country of ours"]
            (tmp_path / folder / f"{seed}.txt").write_text("\n\n".join(parts))
    study = study_of(tmp_path / "a", split="paragraphs")
    assert study.units().codes.tolist() == np.arange(6).repeat(5).tolist()
    study.save(tmp_path / "saved.lsa")
    assert lp.Study(tmp_path / "saved.lsa").units().count == 6
    assert study.subset(list(range(12))).units().count == 3
    more = lp.read_corpus(tmp_path / "b", split="paragraphs")
    assert study.add(more).units().count == 9
    assert study.replace(unit=False).units().count == 30
    assert study_of(tmp_path / "a" / "0.txt", split="paragraphs").units().count == 5


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
def test_sentences_keep_their_row_as_unit():
    first, second = ([f"{text}. Then {text[::-1]}." for text in posts(5, n)] for n in (0, 1))
    study = study_of(first, split="sentences").add(second, split="sentences")
    assert study.units().codes.tolist() == np.arange(10).repeat(2).tolist()


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
@pytest.mark.parametrize("second", ["paragraphs", None])
@pytest.mark.parametrize("first", ["paragraphs", None])
def test_each_added_file_is_a_unit_whatever_its_name(tmp_path, first, second):
    for seed in range(6):
        (folder := tmp_path / "ab"[seed // 3]).mkdir(exist_ok=True)
        (folder / f"{seed % 3}.txt").write_text("\n\n".join(posts(2, seed)))
    study = study_of(tmp_path / "a", split=first).add(tmp_path / "b", split=second)
    sizes = [2 if split else 1 for split in (first, second) for _ in range(3)]
    assert study.units().codes.tolist() == np.arange(6).repeat(sizes).tolist()


def test_speakers_of_different_files_differ_unless_the_column_is_named():
    table = pd.DataFrame({"text": posts(5), "speaker": ["Al", "al", "Bo", "Al", None]})
    study = study_of(table.assign(file=list("xxxyy")), text="text")
    assert study.units().codes.tolist() == [0, 0, 1, 2, 3]
    assert study.replace(unit="Speaker").units().codes.tolist() == [0, 0, 1, 0, 2]
    with pytest.raises(lp.UnknownNameError) as raised:
        study.replace(unit="respondent").units()
    assert raised.value.setting == "unit"


def test_copies_make_no_finding_and_hide_none():
    random = np.random.default_rng(0)
    group, day = random.choice(["a", "b"], 400), random.integers(1, 9, 400)
    is_late = random.random(400) < np.where(group == "a", 0.55, 0.2)
    texts = [
        f"{text} late" if late else text for text, late in zip(posts(400), is_late, strict=True)
    ]
    table = pd.DataFrame({"text": texts, "group": group, "day": [f"2025-03-0{n}" for n in day]})
    table = table.iloc[[*range(400), *np.arange(8).repeat(20)]].reset_index(drop=True)
    study = study_of(table, text="text")
    themes = pd.DataFrame(
        {"late": table["text"].str.contains("late"), "x": table["text"] == texts[0]}
    )
    groups, trends = study.by("group", themes), study.over("day", themes)
    assert groups.marks.to_numpy().tolist() == [[1, -1], [0, 0]]
    assert groups.terms["term"].tolist() == ["late"]
    assert [finding.kind for finding in trends.records] == ["no_trend"]
    assert trends.rose(table["day"][0]).empty
    assert study.replace(unit=False).over("day", themes).marks.loc["x"].max() == 1


def test_copies_leave_every_p_as_it_was():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"text": posts(200), "group": random.choice(["a", "b", "c"], 200)})
    table["theme"] = np.where(
        random.random(200) < 0.2, table["group"], random.choice(["a", "b", "c"], 200)
    )
    copied = table.iloc[[*range(200), *np.arange(4).repeat(19)]].reset_index(drop=True)
    once, again = (study_of(each, text="text").by("group", "theme") for each in (table, copied))
    pd.testing.assert_frame_equal(once.p, again.p)


def test_too_few_units_are_described_and_not_tested():
    table = pd.DataFrame({"text": posts(120), "who": np.arange(120) // 20})
    table = table.assign(group=table["who"] < 3, year=2000 + table["who"])
    study = study_of(table, text="text", unit="who")
    for result in (study.by("group", "group"), study.over("year", "group")):
        assert [(each.kind, each.size) for each in result.records] == [("few_units", 6)]
        assert result.p.isna().all(axis=None)
        assert result.counts.sum().sum() == 120


def test_a_result_on_some_documents_has_their_periods_and_units():
    table = pd.DataFrame({"text": posts(60), "who": np.arange(60) // 2})
    table["year"] = 1990 + table["who"]
    themes = pd.DataFrame({"odd": table["who"] % 2 == 1})[40:]
    trends = study_of(table, text="text", unit="who").over("year", themes, period="year")
    assert trends.sizes.index.year.tolist() == list(range(2010, 2020))
    assert (trends.units.count, trends.units.index.tolist()) == (10, list(range(40, 60)))
