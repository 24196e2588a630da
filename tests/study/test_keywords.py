"""The keywords that a type checker is told of are those that a study takes."""

import inspect

import pytest

import lsa_port as lp
from lsa_port.study.learning import ExperimentOptions, ExplainOptions
from lsa_port.study.settings import ReadingOptions, SettingsOptions, StudyOptions


def parameters(function):
    return set(inspect.signature(function).parameters)


def test_the_typed_keywords_are_in_step_with_what_they_stand_for():
    assert list(SettingsOptions.__annotations__) == list(lp.Settings().to_dict())
    assert set(StudyOptions.__annotations__) == {
        *lp.Settings().to_dict(),
        *ReadingOptions.__annotations__,
        "labels",
        "points",
    }
    assert set(ReadingOptions.__annotations__) <= parameters(lp.read_corpus) | parameters(
        lp.read_matrix
    )
    assert set(ExperimentOptions.__annotations__) == parameters(lp.Experiment) - {
        "method",
        "counting",
    }
    given_by_the_study = {"space", "counts", "labels", "label", "units", "progress"}
    assert set(ExplainOptions.__annotations__) == parameters(lp.explain_class) - given_by_the_study


def test_no_method_takes_untyped_keywords():
    for kind in (lp.Study, lp.Settings):
        for name, method in inspect.getmembers(kind, inspect.isfunction):
            for parameter in inspect.signature(method).parameters.values():
                if parameter.kind is parameter.VAR_KEYWORD:
                    assert parameter.annotation.startswith("Unpack["), name


ARGUMENTS = {
    "add": (["Cold soup"], False),
    "by": ("stars",),
    "concordance": ("room",),
    "curve": ("rocchio",),
    "evaluate_search": ({"soup": [0]},),
    "evaluate_search_by_k": ({"soup": [0]},),
    "explain_class": ("food",),
    "export": ("table", "out.csv"),
    "over": ("year",),
    "report": ("out.html", ["data"]),
    "save": ("out.lsa",),
}
WITH_PROGRESS = [
    name
    for name, method in inspect.getmembers(lp.Study, inspect.isfunction)
    if "progress" in parameters(method) and not name.startswith("_")
]


@pytest.fixture(scope="module")
def study():
    table = lp.example("reviews").table[:60].assign(year=[2023, 2024] * 30)
    table.loc[55:, "topic"] = None
    return lp.Study(table, k=5, progress=None)


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
@pytest.mark.parametrize("name", WITH_PROGRESS)
def test_progress_may_be_none_but_nothing_else_that_cannot_be_called(
    study, name, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    method, arguments = getattr(study, name), ARGUMENTS.get(name, ())
    method(*arguments, progress=None)
    with pytest.raises(lp.LsaError) as caught:
        method(*arguments, progress=True)
    assert caught.value.setting == "progress"
