"""A recorded call gives the same whether it is run, or printed and then run by Python."""

import datetime
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp
from lsa_port_gui.model import choices, exports, themes
from lsa_port_gui.model.calls import LP, SPACE, STUDY, Variable, literal
from lsa_port_gui.model.exports import write_script
from lsa_port_gui.model.state import Origin, Rows, State

pytestmark = pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")

AWKWARD = "room'''\"); raise SystemExit # \\\n{x}"


def ignore(stage, done):
    pass


def state_of(table, folder, **chosen):
    path = folder / "table.csv"
    lp.write_table(table, path)
    origin = Origin("table", repr(str(path)))
    study = lp.Study(path, label="topic", k=5)
    return State.start(origin, study, choices.Choices(**chosen)).compute(ignore)


def test_a_call_prints_as_it_was_written_but_for_defaults():
    call = STUDY.search(AWKWARD, top=10, by="words").head(2)["meaning"]
    assert repr(call) == f"study.search({AWKWARD!r}, by='words').head(2)['meaning']"


def test_a_value_that_only_equals_the_default_is_kept():
    assert repr(STUDY.terms(left_out=0)) == "study.terms(left_out=0)"


def test_variables_come_after_those_that_they_use():
    call = Variable("near", LP.associate(SPACE, Variable("word", "ship")))
    assert [each.assignment() for each in call.variables()] == [
        "space = study.space",
        "word = 'ship'",
        "near = lp.associate(space, word)",
    ]


def test_a_call_within_a_call_can_be_cancelled():
    def cancel(stage, done):
        raise lp.Cancelled

    with pytest.raises(lp.Cancelled):
        STUDY.themes().assignments.head().run(lp.Study(lp.example("landauer")), cancel)


@pytest.mark.parametrize(
    "value",
    [np.int64(3), ("a",), {"a'": [np.float64("inf")]}, datetime.date(2020, 1, 2), pd.Timestamp(0)],
)
def test_a_value_is_written_as_python_that_gives_it_back(value):
    assert eval(literal(value), {"pd": pd, "datetime": datetime}) == value


@pytest.mark.parametrize("rule", [None, lp.Filter({"stars": {"from": 2}})], ids=["all", "some"])
def test_a_script_of_every_analysis_prints_what_the_calls_give(tmp_path, rule):
    table = lp.example("reviews").table[::4].assign(year=[2023, 2024] * 25)
    run = choices.Run("rocchio", folds=2, settings=lp.Settings(label="topic", stemming=False))
    state = state_of(
        table,
        tmp_path,
        search=choices.SearchChoice(f'noisy "the room" {AWKWARD}', relevant=("d2",)),
        associate=choices.AssociateChoice(is_on=True, in_space=False, threshold=0.3),
        compare=choices.CompareChoice("items", "room\nbed", "A room. A bed.", "a room", "the bed"),
        words=choices.WordsChoice(term="room", order="left"),
        dimensions=choices.DimensionsChoice(rotated=True),
        themes=choices.ThemesChoice(by="stars", over="year", terms="room" if rule else ""),
        terms=choices.TermsChoice("food"),
        coding=choices.CodingChoice("topic", 1),
        classify=choices.ClassifyChoice((run,), curve="k", text=AWKWARD),
        explain=choices.ExplainChoice("food", ("breakfast",)),
    )
    if rule is not None:
        state = replace(state, rows=Rows.pick(state.study, rule, "some"))
    of_tabs = [themes.groups_by(state, "stars"), themes.trends_over(state, "year")]
    of_tabs += [themes.WcssCurve(), themes.Tree()]
    analyses = exports.Snapshot(state, dict.fromkeys(of_tabs)).list_analyses()
    assert len(analyses) == 20

    printed = []
    exec(write_script(state, analyses), {"print": lambda *values: printed.append(values[0])})
    calls = [call for each in analyses for call in each.printouts(each.call(state), state)]
    for call, value in zip([SPACE, *calls], printed, strict=True):
        assert str(call.run(state.study, ignore)) == str(value), call


def test_dates_that_can_be_read_in_two_ways_stay_out_of_the_script(tmp_path):
    table = lp.example("reviews").table[::10].assign(day=["3/4/25", "5/6/25"] * 10)
    state = state_of(table, tmp_path, themes=choices.ThemesChoice(over="day"))
    trends = themes.trends_over(state, "day")
    work = exports.Snapshot(state, {trends: trends.run(state, ignore)})
    assert isinstance(work.results[trends], lp.AmbiguousDatesError)
    assert list(work.complete(work.list_analyses(), ignore)) == [themes.themes_of(state)]
