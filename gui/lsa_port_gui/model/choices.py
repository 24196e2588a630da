"""What the user has chosen in each view. It is saved with the work, and changes no fit."""

from dataclasses import dataclass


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
class Choices:
    dimensions: DimensionsChoice = DimensionsChoice()
    matrix: MatrixChoice = MatrixChoice()
    map: MapChoice = MapChoice()
    search: SearchChoice = SearchChoice()
    associate: AssociateChoice = AssociateChoice()
