import datetime
import pickle

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.table.dates import read_dates


def study_of(cells, heading="when", **options):
    texts = [f"slow service{row}" for row in range(len(cells))]
    return lp.Study(pd.DataFrame({"text": texts, heading: cells}), text="text", **options)


def dates_of(cells, **options):
    return study_of(cells, **options).column("when").tolist()


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-12-31", "2025/12/31", "31.12.2025", "31. 12. 2025", "12/31/25", "31-12-25"),
        *("20251231", "2025. 12. 31.", "2025年12月31日", "2025년 12월 31일", "٣١/١٢/٢٠٢٥"),
        *("31 December 2025", "Dec 31, 2025", "December 31st, 2025", "31-Dec-25", "31DEC2025"),
        *("Wednesday, 31 Dec 2025", "31. Dezember 2025", "31 déc. 2025", "31 decembre 2025"),
        *("31 de diciembre de 2025", "31 декабря 2025 г.", "31 grudnia 2025", "31 Aralık 2025"),
        *("31. joulukuuta 2025", "2025. december 31.", "Mi., 31.12.2025", "31 दिसंबर 2025"),
    ],
)
def test_a_day_is_read_as_people_type_it(cell):
    assert dates_of([cell]) == [pd.Timestamp(2025, 12, 31)]


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-12-31 23:05", "2025-12-31T23:05:00Z", "2025-12-31T23:05:00.123+05:30"),
        *("2025-12-31 23:05:00 -0800", "12/31/2025 11:05 PM", "12/31/25 11:05:00 p.m. EST"),
        *("Wed Dec 31 23:05:00 +0000 2025", "Wed, 31 Dec 2025 23:05:00 GMT", "31.12.2025 23.05"),
        *("31.12.2025, 23:05 Uhr", "31/12/2025 à 23h05", "2025/12/31 11:05:00 PM GMT+1"),
        *("Dec 31, 2025 at 11:05\u202fPM", "23:05 31/12/2025", "2025/12/31 午後11:05"),
    ],
)
def test_a_time_stays_that_of_its_own_clock(cell):
    assert dates_of([cell]) == [pd.Timestamp(2025, 12, 31, 23, 5)]


@pytest.mark.parametrize("cell", ["2025-10", "10/2025", "October 2025", "Oct-25", "2025 Q4"])
def test_a_month_or_quarter_is_its_first_day_and_has_no_days(cell):
    assert dates_of([cell]) == [pd.Timestamp(2025, 10, 1)]
    with pytest.raises(lp.LsaError, match="give only the"):
        study_of([cell]).over("when", period="day")


def test_an_iso_week_is_its_monday():
    # 1 January 2025 was a Wednesday.
    assert dates_of(["2025-W01", "2025W05"]) == list(pd.to_datetime(["2024-12-30", "2025-01-27"]))


@pytest.mark.parametrize(
    "cells",
    [
        ["1.10", "3.10", "2.11"],
        ["10.0.0.1", "10.1.2.3", "10.2.3.14"],
        ["12:30", "13:45", "09:10"],
        ["May", "June", "April"],
        ["555-123-4567", "555-321-7654", "555-111-2222"],
        ["18-24", "25-34", "35-44"],
        ["stayed in May 2024 again", "we came June 2023", "since March 2021 closed"],
        [1200, 1350, 1999],
    ],
)
def test_what_only_looks_like_a_date_is_none(cells):
    assert study_of(cells).columns().loc["when", "kind"] != "date"


def test_one_cell_decides_the_order_for_all():
    assert dates_of(["03/04/2025", "13/04/2025"])[0] == pd.Timestamp(2025, 4, 3)
    assert dates_of(["03/04/2025", "04/13/2025"])[0] == pd.Timestamp(2025, 3, 4)


def test_an_ambiguous_column_is_a_question_that_a_setting_answers(tmp_path):
    study = study_of(["01/01/2025", "03/04/2025", "05/06/2025"])
    assert study.columns().loc["when", ["kind", "ambiguous"]].tolist() == ["date", True]
    for ask in (study.column, study.by, study.over):
        with pytest.raises(lp.AmbiguousDatesError, match="'when': 'day_first'") as raised:
            ask("when")
    question = pickle.loads(pickle.dumps(raised.value))
    assert (question.setting, question.column) == ("column_kinds", "when")
    assert question.choices == {"day_first": "3 April 2025", "month_first": "4 March 2025"}
    answered = study.compute().replace(column_kinds={"WHEN": "month_first"})
    assert answered.space is study.space
    answered.save(tmp_path / "a.lsa")
    assert lp.Study(tmp_path / "a.lsa").column("when").iloc[1] == pd.Timestamp(2025, 3, 4)


@pytest.mark.parametrize(
    ("cells", "choices"),
    [
        (["13/04/2025", "04/14/2025", "01/02/2025"], ["day_first", "month_first"]),
        (["25-03-01", "25-03-14", "25-04-28"], ["day_first", "year_first"]),
    ],
)
def test_cells_that_point_two_ways_are_a_question_too(cells, choices):
    with pytest.raises(lp.AmbiguousDatesError) as raised:
        dates_of(cells)
    assert list(raised.value.choices) == choices


def test_cells_that_cannot_be_read_are_reported():
    study = study_of([*["13.01.2025"] * 10, "31.02.2025", "soon", "", "n/a"])
    assert study.columns().loc["when", ["missing", "unreadable"]].tolist() == [2, 2]
    with pytest.warns(lp.LsaWarning, match="2 cells of 'when'.*'31.02.2025', 'soon'"):
        trends = study.over("when")
    assert trends.sizes.tolist() == [10]
    assert "'soon'" in " ".join(trends.notes)


def test_dates_of_a_workbook_and_of_pandas(tmp_path):
    moments = pd.to_datetime(["2025-03-04 23:30", "2025-05-06 00:00"])
    pd.DataFrame({"text": "slow service", "when": moments}).to_excel(tmp_path / "a.xlsx")
    assert lp.Study(tmp_path / "a.xlsx").column("when").tolist() == moments.tolist()
    assert dates_of(moments.tz_localize("Asia/Tokyo")) == moments.tolist()
    assert dates_of(moments.to_period("M")) == list(pd.to_datetime(["2025-03-01", "2025-05-01"]))


@pytest.mark.parametrize("number", [45658, 1735689600, 1735689600000, 2025])
def test_numbers_that_stand_for_dates(number):
    assert dates_of([number], column_kinds={"when": "date"}) == [pd.Timestamp(2025, 1, 1)]
    assert study_of([number], "date").column("date").iloc[0] == pd.Timestamp(2025, 1, 1)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.dates(datetime.date(1970, 1, 1), datetime.date(2060, 1, 1)), min_size=1),
    st.sampled_from(["%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%m-%d-%y", "%Y-%m-%d", "%d %b %Y"]),
)
def test_dates_are_read_rightly_or_asked_about(days, form):
    found = read_dates([day.strftime(form) for day in days])
    assert found.choices or found.values.astype("datetime64[D]").tolist() == days


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.text("0123456789²٣ ./-:+TZapmMyQ年", max_size=20), min_size=1, max_size=4))
def test_any_text_is_a_date_or_not(texts):
    assert len(read_dates(texts).values) == len(texts)


def test_dates_as_labels_are_periods(tmp_path):
    cells = pd.date_range("2025-01-01", "2025-04-30").strftime("%d.%m.%Y")
    study = study_of(cells, label="when")
    assert study.classes.tolist() == ["2025-01", "2025-02", "2025-03", "2025-04"]
    assert study.corpus.table["when"].tolist() == cells.tolist()
    study.save(tmp_path / "a.lsa")
    opened = lp.Study(tmp_path / "a.lsa")
    assert opened.labels == study.labels == study_of(cells).replace(label="when").labels
    assert opened.replace(column_kinds={"when": "category"}).labels == tuple(cells)
    assert study_of(cells[-3:], label="when").labels == tuple(cells[-3:])


def test_a_range_of_rows_reads_a_column_as_the_study_does():
    study = study_of(["03/04/2025", "05/06/2025 23:30 -08:00"])
    june = {"when": {"from": "2025-06-05", "to": "2025-06-05"}}
    with pytest.raises(lp.AmbiguousDatesError):
        study.subset(june)
    answered = study.replace(column_kinds={"when": "day_first"})
    for which in (june, lp.Filter(june)):
        assert answered.subset(which).corpus.names == ("d2",)
    assert study_of(["1,5", "12,5", "3"]).subset({"when": {"from": 4}}).corpus.names == ("d2",)
