"""What the user has chosen in each view. It is saved with the work, and changes no fit."""

from dataclasses import dataclass

from lsa_port_gui.model.settings import Selection


@dataclass(frozen=True)
class MapChoice:
    """``dims`` count from 0; ``None`` is the pair that suits the data."""

    dims: tuple[int, int] | None = None
    terms: bool = True
    docs: bool = True
    unit_length: bool = False
    colour: str = "label"


@dataclass(frozen=True)
class SearchChoice:
    """A typed query, or the document that others should be ``like``."""

    text: str = ""
    like: str | None = None
    relevant: tuple[str, ...] = ()


@dataclass(frozen=True)
class AssociateChoice:
    is_on: bool = False
    term: str | None = None
    measure: str = "cosine"
    threshold: float = 0.7
    in_space: bool = True


@dataclass(frozen=True)
class DimensionsChoice:
    dimension: int = 1
    rotated: bool = False


@dataclass(frozen=True)
class MatrixChoice:
    kind: str = "counts"


@dataclass(frozen=True)
class TermsChoice:
    """Here and below, a class is noted as its text."""

    label: str | None = None
    by: str = "chi_square"


@dataclass(frozen=True)
class Run:
    """One way to classify, and to test it. ``folds=None`` is a single split."""

    method: str = "multinomial"
    selection: Selection | None = None
    k: int | None = None
    folds: int | None = 5


@dataclass(frozen=True)
class ClassifyChoice:
    """``curve`` is what the ``current`` run's score is drawn against: "terms" or "k"."""

    runs: tuple[Run, ...] = ()
    current: int = 0
    curve: str | None = None
    text: str = ""

    @property
    def run(self) -> Run | None:
        return self.runs[self.current] if 0 <= self.current < len(self.runs) else None


@dataclass(frozen=True)
class ClusterChoice:
    count: int | None = None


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
    terms: TermsChoice = TermsChoice()
    classify: ClassifyChoice = ClassifyChoice()
    cluster: ClusterChoice = ClusterChoice()
    explain: ExplainChoice = ExplainChoice()
