"""The choices that decide the space."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

import lsa_port as lp
from lsa_port_gui.model.records import Count

LANGUAGES = {name: name.title() for name in lp.languages()["stemming"]} | {"other": "Other"}
NGRAMS = {1: "Single words", 2: "Also pairs", 3: "Also triples"}
LOCAL_WEIGHTS = {"tf": "Count", "logtf": "Log of count", "bintf": "Present or not"}
GLOBAL_WEIGHTS = {
    None: "None",
    "1-entropy": "1 − entropy",
    "idf": "idf",
    "gfidf": "gf / df",
    "normalisation": "1 / row length",
    "1+entropy": "1 + entropy (R)",
}
SCORES = {"chi_square": "χ²", "mutual_information": "MI", "document_frequency": "frequency"}


@dataclass(frozen=True)
class Preparation:
    """From texts to counts. Apart from the stop words, these are arguments of ``textmatrix``."""

    language: Annotated[str, LANGUAGES] = "english"
    use_stopwords: bool = True
    own_stopwords: tuple[str, ...] = ()
    stemming: bool = False
    ngrams: Annotated[int, NGRAMS] = 1
    min_word_length: Count = 2
    max_word_length: Count | None = None
    min_glob_freq: Count | None = None
    max_glob_freq: Count | None = None
    remove_numbers: bool = False
    remove_xml: bool = False

    @property
    def uses_standard_list(self) -> bool:
        return self.use_stopwords and self.language in lp.languages()["stopwords"]

    def plain_arguments(self) -> dict[str, Any]:
        arguments = asdict(self)
        del arguments["use_stopwords"], arguments["own_stopwords"]
        return arguments

    def arguments(self) -> dict[str, Any]:
        standard = lp.stopwords(self.language) if self.uses_standard_list else []
        return self.plain_arguments() | {"stopwords": [*standard, *self.own_stopwords]}


@dataclass(frozen=True)
class Weighting:
    """The arguments of ``weight``."""

    local: Annotated[str, LOCAL_WEIGHTS] = "logtf"
    global_weight: Annotated[str, tuple(GLOBAL_WEIGHTS)] | None = "1-entropy"
    unit_length: bool = True


UNWEIGHTED = Weighting("tf", None, False)


@dataclass(frozen=True)
class Selection:
    """Keeps only the terms that best tell the classes apart."""

    method: Annotated[str, SCORES] = "chi_square"
    terms: Count = 1000


@dataclass(frozen=True)
class Settings:
    """``label_column`` replaces the labels that were read, and ``k=None`` is the default rule."""

    preparation: Preparation = Preparation()
    label_column: str | None = None
    selection: Selection | None = None
    weighting: Weighting = Weighting()
    k: Count | None = None
