"""What the user has chosen in each view. It is saved with the work, and changes no fit."""

from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import lsa_port as lp
from lsa_port_gui.model.captions import MEASURES, SCORES

# GATHERED from model.records: Frozen dataclasses as JSON, and back, checking each value against
# its annotation.
#
# ``Annotated[kind, allowed]`` admits only the values that are in ``allowed``.


_LARGEST = 10**9
Count = Annotated[int, range(1, _LARGEST)]
Position = Annotated[int, range(_LARGEST)]


def as_json(value: Any) -> Any:
    if isinstance(value, lp.Settings):
        return value.to_dict()
    if is_dataclass(value):
        return {each.name: as_json(getattr(value, each.name)) for each in fields(value)}
    return list(map(as_json, value)) if isinstance(value, tuple) else value


def restored_fields(kind: Any, stored: Any, path: str = "") -> tuple[Any, list[str]]:
    """A dataclass, and the names of the fields that could not be used and so have their default."""
    if not isinstance(stored, dict):
        return kind(), [path.rstrip(".") or "all"]
    hints, usable, lost = get_type_hints(kind, include_extras=True), {}, []
    for name, value in stored.items():
        try:
            if is_dataclass(hints[name]) and hints[name] is not lp.Settings:
                usable[name], inner = restored_fields(hints[name], value, f"{path}{name}.")
                lost += inner
            else:
                usable[name] = _restored(hints[name], value)
        except (KeyError, ValueError):
            lost.append(path + name)
    return kind(**usable), lost


def _restored(kind: Any, value: Any) -> Any:
    options = get_args(kind)
    if get_origin(kind) in (Union, UnionType):
        for option in options:
            with suppress(ValueError):
                return _restored(option, value)
    elif get_origin(kind) is Annotated:
        if _restored(options[0], value) in options[1]:
            return value
    elif kind is lp.Settings and isinstance(value, dict):
        return lp.Settings().replace(**value)
    elif isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        record, lost = restored_fields(kind, value)
        if not lost:
            return record
    elif get_origin(kind) is tuple and isinstance(value, list):
        kinds = options[:1] * len(value) if options[-1] is ... else options
        if len(kinds) == len(value):
            return tuple(map(_restored, kinds, value))
    elif kind is float and type(value) in (int, float):
        if abs(value) <= _LARGEST:
            return value
    elif type(value) is kind:
        return value
    raise ValueError(value)


_LARGE_CORPUS = 1000
_NOT_OF_RUNS = ("text", "k", "best_terms", "selection", "column_kinds")
_TOY_CORPUS = 30
PERIODS = ("hour", "day", "week", "month", "quarter", "year")
METHODS = {
    "wording": "Wording",
    "multinomial": "Naive Bayes",
    "bernoulli": "Bernoulli NB",
    "rocchio": "Rocchio",
    "knn": "kNN",
    "svm": "SVM",
    "decision_tree": "Decision tree",
}


@dataclass(frozen=True)
class MapChoice:
    """``dims`` count from 0; ``None`` is the pair that suits the data.

    ``colour`` is "theme", "label", "none", or "column:" and a heading.
    """

    dims: tuple[Position, Position] | None = None
    terms: bool = True
    docs: bool = True
    unit_length: bool = False
    colour: str = "label"
    kind: Annotated[str, ("layout", "dimensions", "kmeans", "rocchio", "knn")] = "dimensions"
    clusters: Count = 3
    neighbors: Count = 1


@dataclass(frozen=True)
class SearchChoice:
    """A typed query, or the document that others should be ``like``. ``by=None`` is the default."""

    text: str = ""
    like: str | None = None
    relevant: tuple[str, ...] = ()
    by: Annotated[str, ("both", "meaning", "words")] | None = None


@dataclass(frozen=True)
class AssociateChoice:
    is_on: bool = False
    term: str | None = None
    measure: Annotated[str, MEASURES] = "cosine"
    threshold: float = 0.7
    in_space: bool = True


@dataclass(frozen=True)
class DimensionsChoice:
    dimension: Position = 1
    rotated: bool = False


@dataclass(frozen=True)
class MatrixChoice:
    kind: str = "counts"


@dataclass(frozen=True)
class WordsChoice:
    """``term`` is what the concordance shows."""

    listed: str = "Terms"
    term: str = ""
    order: Annotated[str, ("text", "left", "right", "match")] = "text"


@dataclass(frozen=True)
class TermsChoice:
    """Here and below, a class is noted as its text."""

    label: str | None = None
    by: Annotated[str, SCORES] = "chi_square"


@dataclass(frozen=True)
class Selection:
    """Keeps only the terms that best tell the classes apart."""

    method: Annotated[str, SCORES] = "chi_square"
    terms: Count = 1000


@dataclass(frozen=True)
class Run:
    """One way to classify, and to test it. ``folds=None`` is a single split.

    ``alpha`` is the smoothing of Naive Bayes, or ``None`` to choose it. Its default and that of
    ``abstain`` are what saved runs that do not name them had. ``settings`` are the study's when
    the run was made, as `settings_for_runs` gives them; with ``None`` it follows the study.
    """

    method: Annotated[str, METHODS] = "wording"
    selection: Selection | None = None
    k: Count | None = None
    folds: Count | None = 5
    alpha: Count | None = 1
    abstain: bool = False
    settings: lp.Settings | None = None


def settings_for_runs(settings: lp.Settings) -> lp.Settings:
    """Without those that no run depends on. A run has a k and a selection of its own."""
    usual = lp.Settings()
    return settings.replace(**{name: getattr(usual, name) for name in _NOT_OF_RUNS})


@dataclass(frozen=True)
class CodingChoice:
    """The ``column`` of labels that was last trained on, and a number that each training raises."""

    column: str | None = None
    round: Position = 0


@dataclass(frozen=True)
class ClassifyChoice:
    """``curve`` is what the ``current`` run's score is drawn against: "terms" or "k"."""

    runs: tuple[Run, ...] = ()
    current: Position = 0
    curve: Annotated[str, ("terms", "k")] | None = None
    text: str = ""

    @property
    def run(self) -> Run | None:
        return self.runs[self.current] if self.current < len(self.runs) else None


@dataclass(frozen=True)
class ThemesChoice:
    """The columns to compare ``by`` and to follow ``over``, and any ``terms`` to follow."""

    by: str | None = None
    over: str | None = None
    period: Annotated[str, PERIODS] | None = None
    terms: str = ""


@dataclass(frozen=True)
class ExplainChoice:
    label: str | None = None
    terms: tuple[str, ...] = ()
    holds_out: bool = True


@dataclass(frozen=True)
class CompareChoice:
    """``mode`` names the field in view: "items", "text" or "essays" (with ``answers``)."""

    mode: str = "items"
    items: str = ""
    text: str = ""
    essays: str = ""
    answers: str = ""


@dataclass(frozen=True)
class Choices:
    map: MapChoice = MapChoice()
    search: SearchChoice = SearchChoice()
    associate: AssociateChoice = AssociateChoice()
    dimensions: DimensionsChoice = DimensionsChoice()
    compare: CompareChoice = CompareChoice()
    matrix: MatrixChoice = MatrixChoice()
    words: WordsChoice = WordsChoice()
    terms: TermsChoice = TermsChoice()
    coding: CodingChoice = CodingChoice()
    classify: ClassifyChoice = ClassifyChoice()
    themes: ThemesChoice = ThemesChoice()
    explain: ExplainChoice = ExplainChoice()


def first_choices(documents: int, are_new_texts: bool = False) -> Choices:
    # At their own lengths, the terms of a large corpus dwarf its documents.
    choice = MapChoice(unit_length=documents > _LARGE_CORPUS)
    if are_new_texts and documents > _TOY_CORPUS:
        choice = replace(choice, kind="layout", colour="theme")
    return Choices(map=choice)
