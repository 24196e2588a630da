import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lsa_port as lp
from lsa_port.study.grouping import KeyTerms, PassageCounts, members_of

THEMES = ["wifi", "<b>food</b>", "other"]


@pytest.fixture(scope="module")
def table():
    """Wifi is commoner in the north and rises; there is a flood on 10 March, and no 20 March."""
    random = np.random.default_rng(0)
    day = random.choice([n for n in range(1, 29) if n != 20], 3000)
    branch = random.choice(["north", "south", "west"], 3000)
    is_wifi = random.random(3000) < 0.05 + 0.01 * day + 0.2 * (branch == "north")
    theme = np.where(is_wifi, "wifi", random.choice(THEMES[1:], 3000))
    flood = np.where((day == 10) & (random.random(3000) < 0.5), " flooding", "")
    words = [" ".join(f"w{n}" for n in random.integers(0, 300, 5)) for _ in day]
    columns = {
        "text": [
            f"{w}{' routers' * bool(r)}{f}" for w, r, f in zip(words, is_wifi, flood, strict=True)
        ],
        "day": [f"{n}.3.2025" for n in day],
        "branch": branch,
        "theme": pd.Categorical(theme, THEMES),
        "stars": random.integers(1, 5, 3000) + ~is_wifi,
        "paid": random.lognormal(3, 1, 3000).round(2),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def study(table):
    return lp.Study(table, language="english")


def test_counts_are_a_crosstab_and_p_is_fishers(study, table):
    groups = study.by("branch", study.column("theme"))
    crossed = pd.crosstab(table["theme"], table["branch"])
    assert groups.counts.index.tolist() == THEMES
    np.testing.assert_array_equal(groups.counts, crossed)
    np.testing.assert_allclose(groups.shares, crossed / crossed.sum())
    assert groups.marks.loc["wifi"].tolist() == [1, -1, -1]
    two_by_two = pd.crosstab(table["theme"] == "wifi", table["branch"] == "north")
    assert groups.p.loc["wifi", "north"] / stats.fisher_exact(two_by_two).pvalue == pytest.approx(9)
    row = groups.table.set_index(["theme", "group"]).loc["wifi", "north"]
    others = table[table["branch"] != "north"]
    assert row["share_elsewhere"] == pytest.approx((others["theme"] == "wifi").mean())


def test_a_finding_is_a_record_that_reads_as_a_sentence(study, table):
    groups = study.by("branch", "theme")
    finding = groups.records[0]
    is_north, is_wifi = table["branch"] == "north", table["theme"] == "wifi"
    share, elsewhere = is_wifi[is_north].mean(), is_wifi[~is_north].mean()
    assert (finding.kind, finding.subject, finding.group) == ("share", "wifi", "north")
    assert (finding.size, finding.direction) == (is_north.sum(), 1)
    assert (finding.value, finding.reference) == pytest.approx((share, elsewhere))
    assert finding.p == groups.p.loc["wifi", "north"]
    assert groups.findings[0] == (
        f"“wifi” is more common where “branch” is “north”: {share:.0%} of {is_north.sum():,} "
        f"documents, against {elsewhere:.0%} elsewhere."
    )


@pytest.mark.parametrize(
    ("ask", "kinds"),
    [
        (lambda study: study.by("stars", "theme"), ["mean", "share"]),
        (lambda study: study.by("paid", "theme"), ["no_mean", "no_share"]),
        (lambda study: study.by("branch"), ["terms"]),
        (lambda study: study.by("paid"), ["no_terms"]),
        (lambda study: study.over("day"), ["busiest"]),
        (lambda study: study.over("day", "theme", terms="floods"), ["trend", "peak"]),
        (lambda study: study.over("day", terms="floods"), ["no_trend", "peak"]),
        (lambda study: study.over("day", "theme", period="year"), ["few_periods"]),
    ],
)
def test_findings_have_their_kinds_and_a_sentence_each(study, ask, kinds):
    result = ask(study)
    assert list(dict.fromkeys(finding.kind for finding in result.records)) == kinds
    assert "\n".join(result.findings).splitlines() == [str(each) for each in result.records]


def test_two_groups_of_two_themes_are_one_test():
    table = pd.DataFrame({"text": "slow", "a": list("xxxxxxyyyyyy"), "b": list("pppppqqqqqqq")})
    expected = stats.fisher_exact(pd.crosstab(table["a"], table["b"])).pvalue
    np.testing.assert_allclose(lp.Study(table).by("a", "b").p, expected)


def test_means_of_a_rating_and_ranges_of_a_number(study, table):
    means = study.by("stars", "theme").means
    np.testing.assert_allclose(means["mean"], table.groupby("theme", observed=True)["stars"].mean())
    assert means["mark"].tolist() == [-1, 1, 1]
    paid = study.by("paid", "theme")
    assert not paid.means["mark"].any()
    assert np.abs(paid.sizes.to_numpy() - 600).max() < 5
    lowest = study.column("paid").loc[paid.documents(paid.sizes.index[0])]
    assert paid.sizes.index[0] == f"{lowest.min():g} to {lowest.max():g}"


def test_terms_are_shown_forms_and_beyond_chance(study):
    assert study.by("branch").terms[["group", "term"]].values.tolist() == [["north", "routers"]]


def test_a_repeated_text_sets_no_group_apart(table):
    spam = table[:40].assign(text="win prizes", branch="west")
    terms = lp.Study(pd.concat([table, spam]), language="english").by("branch").terms
    assert terms["term"].tolist() == ["routers"]


def test_many_groups_blanks_and_several_answers():
    cells = [["a", "b"], ["a"], ["a", "c", "d"], ["b"], [], ["a"]]
    study = lp.Study(pd.DataFrame({"text": "slow", "tags": cells}), label=False)
    groups = study.by("tags", ["x", "x", "y", "y", "y", None], most=3)
    assert groups.sizes.to_dict() == {"a": 3, "b": 2, "(2 others)": 1}
    assert groups.documents("A", "x").tolist() == [0, 1]
    assert len(groups.notes) == 4


def test_themes_are_matched_by_index_or_by_name(study, table):
    themes, expected = table["theme"], study.by("branch", "theme").counts
    assert study.by("branch", themes[::-1]).counts.equals(expected)
    assert study.by("branch", themes.set_axis(study.docs)[::-1]).counts.equals(expected)
    assert study.by("branch", themes[100:0:-1]).documents().tolist() == list(range(1, 101))
    for wrong in (themes.set_axis("x" + study.docs), pd.concat([themes] * 2), ["a"], table):
        with pytest.raises(lp.LsaError) as raised:
            study.by("branch", wrong)
        assert raised.value.setting == "of"


def test_a_rise_an_event_and_a_gap(study, table):
    trends = study.over("day", "theme", terms=["floods"])
    assert trends.period == "day"
    assert trends.changes["trend"].tolist() == ["rising", "falling", "falling", ""]
    assert trends.shares["2025-03-20"].isna().all()
    assert trends.marks.columns[trends.marks.loc["floods"] > 0].astype(str).tolist() == [
        "2025-03-10"
    ]
    assert not trends.marks.loc["wifi"].any()
    trend = next(finding for finding in trends.records if finding.subject == "wifi")
    assert (trend.kind, trend.direction) == ("trend", 1)
    assert trend.value == trends.changes.loc["wifi", "second_half"]
    assert "“floods” stood out on 2025-03-10" in " ".join(trends.findings)
    assert (
        len(trends.documents("2025-03-10", "floods")) == table["text"].str.contains("flood").sum()
    )
    assert study.over("day").rose("2025-03-10")["name"].tolist() == ["flooding"]
    assert trends.rose("2025-03-20").empty


def test_weeks_start_on_monday(study, table):
    trends = study.over("day", "theme", period="week")
    assert trends.table["period"][1] == "week of 2025-03-03"
    in_week = table["day"].isin([f"{n}.3.2025" for n in range(3, 10)]).sum()
    assert len(trends.documents("week of 2025-03-03")) == trends.sizes.iloc[1] == in_week


@pytest.mark.parametrize(
    ("days", "documents", "period"),
    [
        (1, 900, "hour"),
        (9, 900, "day"),
        (180, 900, "week"),
        (730, 900, "month"),
        (9000, 900, "year"),
    ],
)
def test_the_period_suits_the_span(days, documents, period):
    when = pd.Timestamp(2001, 1, 1) + pd.to_timedelta(np.linspace(0, days, documents), "D")
    assert lp.Study(pd.DataFrame({"text": "slow", "when": when})).over("when").period == period


def test_a_small_study_gets_periods_enough_to_show_a_trend():
    """168 reviews would fill quarters better, but four periods cannot tell a rise from a swing."""
    rows = [("slow" if n < month else "fine", month) for month in range(1, 13) for n in range(14)]
    table = pd.DataFrame([(text, f"2024-{m:02}-15") for text, m in rows], columns=["text", "when"])
    study = lp.Study(table, text="text", label=False)
    trends = study.over("when", terms="slow")
    assert (trends.period, trends.changes["trend"].tolist()) == ("month", ["rising"])
    halves = study.subset(study.docs[: 6 * 14]).over("when", terms="slow", period="quarter")
    assert halves.findings[0] == "2 quarters are too few to tell a rise or fall from a swing."


def test_a_mistyped_year_does_not_set_the_period(table):
    table = table.assign(day=["1.3.1925", *table["day"][1:]])
    trends = lp.Study(table, language="english").over("day", "theme")
    assert (trends.period, len(trends.sizes), trends.sizes.sum()) == ("day", 28, 2999)
    assert "1925-03-01" in " ".join(trends.notes)


def test_results_are_frozen_and_show_text_as_text(study):
    for result in (study.by("stars", "theme"), study.over("day", "theme")):
        assert "<b>food" in repr(result)
        assert "<b>" not in result._repr_html_()
        assert "Holm" in result.method
        with pytest.raises(dataclasses.FrozenInstanceError):
            result.counts = None


@pytest.mark.parametrize(
    ("ask", "error", "setting"),
    [
        (lambda study: study.by("text"), lp.LsaError, "column_kinds"),
        (lambda study: study.by("brunch"), lp.UnknownNameError, "column"),
        (lambda study: study.by("branch", "them"), lp.UnknownNameError, "of"),
        (lambda study: study.by("branch", [None] * 3000), lp.LsaError, "of"),
        (lambda study: study.by("branch").documents("east"), lp.UnknownNameError, "group"),
        (lambda study: study.over("branch"), lp.LsaError, "column_kinds"),
        (lambda study: study.over("day", period="decade"), lp.LsaError, "period"),
        (lambda study: study.over("day", terms="zebra"), lp.UnknownNameError, "terms"),
        (lambda study: study.over("day").documents("3/4/2025"), lp.UnknownNameError, None),
    ],
)
def test_a_wrong_question_is_refused(study, ask, error, setting):
    with pytest.raises(error) as raised:
        ask(study)
    assert setting in (None, raised.value.setting)


@pytest.mark.parametrize("rows", [1, 2, 7])
@pytest.mark.parametrize("column", ["day", "branch", "stars", "paid"])
def test_a_few_documents_show_nothing(table, rows, column):
    study = lp.Study(table[:rows], language="english", column_kinds={"day": "day_first"})
    for result in (study.by(column, "theme"), study.over("day", "theme")):
        assert result.counts.sum().sum() == rows
        assert not result.marks.any().any()
        assert result.findings[0] in repr(result)


def test_a_tick_box_is_compared_with_its_blanks():
    study = lp.Study(pd.DataFrame({"text": "slow", "bus": ["Bus", None, "Bus"]}), text="text")
    assert study.by("bus").sizes.to_dict() == {"Bus": 2, "(blank)": 1}


def test_shuffled_groups_seldom_have_terms(table):
    random, study = np.random.default_rng(0), lp.Study(table[:400], language="english")
    shuffled = (pd.Series(pd.Categorical(random.integers(0, 3, 400))) for _ in range(60))
    key_terms = KeyTerms(study.counts, study.units().design, None)
    assert sum(len(key_terms.find(members_of(g), 1)) > 0 for g in shuffled) <= 3


def test_a_printed_result_says_what_its_shares_and_means_are_of():
    answers = ["Agree"] * 7 + ["Disagree"] * 4 + ["Strongly agree"]
    study = lp.Study(pd.DataFrame({"text": "slow", "view": answers}), text="text", label=False)
    groups = study.by("view", ["x", "y"] * 6)
    sizes = next(line for line in str(groups).splitlines() if line.startswith("(documents)"))
    assert sizes.split()[1:] == ["4", "7", "1"]
    assert "scored “Disagree” 2, “Agree” 3, “Strongly agree” 4." in groups.notes[-1]
    assert "each group of “view”" in groups.method


@pytest.mark.parametrize(
    ("answers", "mean"),
    [
        (["Neutral", "Agree", "Strongly agree"], (3 + 4 + 5) / 3),
        (["Strongly disagree", "Agree", "Strongly agree"], (1 + 3 + 4) / 3),
        (["Poor", "Fair", "Good", "Very good", "Excellent"], 3),
    ],
)
def test_a_step_that_nobody_chose_keeps_its_place_on_a_balanced_scale(answers, mean):
    study = lp.Study(pd.DataFrame({"text": "slow", "view": answers * 4}), text="text", label=False)
    assert study.by("view", ["x"] * len(study.docs)).means["mean"].item() == pytest.approx(mean)


def test_two_answers_have_shares_and_no_mean():
    table = pd.DataFrame({"text": "slow", "view": ["negative", "positive"] * 6})
    assert lp.Study(table, text="text", label=False).by("view", ["x"] * 12).means is None


def test_a_document_may_have_no_theme_or_several(study, table):
    mentions = pd.DataFrame({"wifi": table["theme"] == "wifi", "dear": table["paid"] > 50})
    groups = study.by("branch", mentions[::-1])
    np.testing.assert_allclose(groups.shares, mentions.groupby(table["branch"]).mean().T)
    assert groups.marks.to_numpy().tolist() == [[1, -1, -1], [0, 0, 0]]
    assert study.over("day", mentions).changes["trend"].tolist() == ["rising", ""]
    assert study.by("branch", mentions[:100]).sizes.sum() == 100


@pytest.fixture(scope="module")
def speeches():
    """All have "war" and "peace", but "war" is ever rarer."""
    random, texts = np.random.default_rng(0), []
    for at in range(24):
        words = [f"w{n}" for n in random.integers(0, 900, 600)] + ["wars"] * (30 - at)
        texts.append(" ".join([*words, *["world peace"] * random.integers(2, 9)]))
    table = pd.DataFrame({"text": texts, "year": 1900 + 4 * np.arange(24)})
    return table.assign(era=np.where(table["year"] < 1948, "early", "late"))


def test_long_texts_are_compared_by_their_rates(speeches):
    study = lp.Study(speeches, text="text", language="english")
    trends = study.over("year", terms=["war", "world peace"])
    words = speeches["text"].str.split().str.len()
    expected = [1000 * speeches["text"].str.count(term) / words for term in ("war", "world peace")]
    np.testing.assert_allclose(trends.rates.dropna(axis=1), expected)
    assert trends.estimates[0].equals(trends.rates)
    assert trends.shares.min(axis=None) == 1
    assert trends.changes["trend"].tolist() == ["falling", ""]
    assert trends.records[0].per == "1,000 words"
    assert trends.records[0].value == pytest.approx(1000 * sum(range(7, 19)) / words[12:].sum())


def test_themes_of_long_texts_are_shares_of_sentences(speeches):
    raised = np.where(speeches[["era"]] == "early", 12, 3) + np.arange(24)[:, None] % 3
    of = PassageCounts(pd.DataFrame({"war": [True] * 24}), raised, np.full(24, 40))
    groups = lp.Study(speeches, text="text", language="english").by("era", of)
    np.testing.assert_allclose(groups.rates, [[13 / 40, 4 / 40]])
    assert groups.marks.to_numpy().tolist() == [[1, -1]]
    assert groups.table["rate"].tolist() == groups.rates.iloc[0].tolist()


def test_the_labels_of_a_matrix_are_a_column():
    texts = lp.Study(lp.example("reviews"))
    matrix = lp.Study(texts.counts, labels=list(texts.corpus.labels))
    pd.testing.assert_series_equal(
        matrix.by("label").sizes, texts.by("topic").sizes.rename_axis("label")
    )
    assert len(matrix.subset({"label": "food"}).docs) == 40
