"""What the user has chosen in each view. It is saved with the work, and changes no fit.

Users' files store these fields by name, so give a new one a default, and rename none. On opening,
a field of the type ``Annotated[kind, allowed]`` admits only the values that are in ``allowed``.
"""

from dataclasses import dataclass, replace
from typing import Annotated

import lsa_port as lp
from lsa_port_gui.model.captions import MEASURES, SCORES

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
LARGEST_NUMBER = 10**9
_LARGE_CORPUS = 1000
TOY_CORPUS = 30
_NOT_OF_RUNS = ("text", "k", "best_terms", "selection", "column_kinds")

Count = Annotated[int, range(1, LARGEST_NUMBER)]
Position = Annotated[int, range(LARGEST_NUMBER)]


@dataclass(frozen=True)
class MapChoice:
    """``dims`` count from 0; ``None`` is the pair that suits the data.

    ``colour`` is "theme", "label", "none", or "column:" and a heading. ``two_terms`` is what was
    typed for the axes of the kind "terms".
    """

    dims: tuple[Position, Position] | None = None
    terms: bool = True
    docs: bool = True
    unit_length: bool = False
    colour: str = "label"
    kind: Annotated[str, ("layout", "dimensions", "terms", "kmeans", "rocchio", "knn")] = (
        "dimensions"
    )
    two_terms: str = ""
    clusters: Count = 3
    neighbors: Count = 1


@dataclass(frozen=True)
class SearchChoice:
    """A typed query, or the document that others should be ``like``. ``by=None`` is the default."""

    text: str = ""
    like: str | None = None
    relevant: tuple[str, ...] = ()
    by: Annotated[str, ("both", "meaning", "words")] | None = None

    @property
    def is_asked(self) -> bool:
        return self.like is not None or bool(self.text.strip())


@dataclass(frozen=True)
class JudgedQuery:
    name: str = ""
    text: str = ""
    relevant: tuple[str, ...] = ()


@dataclass(frozen=True)
class JudgementsChoice:
    """The ``queries`` that searches are evaluated on, and the ``title`` of their file."""

    is_on: bool = False
    title: str = ""
    queries: tuple[JudgedQuery, ...] = ()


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
    """Here and below, a class is noted as its text. ``term`` has its 2 × 2 table on show."""

    label: str | None = None
    by: Annotated[str, SCORES] = "chi_square"
    term: str | None = None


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
    judgements: JudgementsChoice = JudgementsChoice()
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
    """Those that suit work which has none yet."""
    # At their own lengths, the terms of a large corpus dwarf its documents.
    choice = MapChoice(unit_length=documents > _LARGE_CORPUS)
    if are_new_texts and documents > TOY_CORPUS:
        choice = replace(choice, kind="layout", colour="theme")
    return Choices(map=choice)


def with_run_settings(choices: Choices, settings: lp.Settings) -> Choices:
    """A run that does not name its settings is given those of the study."""
    own = settings_for_runs(settings)
    runs = tuple(replace(run, settings=run.settings or own) for run in choices.classify.runs)
    return replace(choices, classify=replace(choices.classify, runs=runs))


def settings_for_runs(settings: lp.Settings) -> lp.Settings:
    """Without those that no run depends on. A run has a k and a selection of its own."""
    usual = lp.Settings()
    return settings.replace(**{name: getattr(usual, name) for name in _NOT_OF_RUNS})
