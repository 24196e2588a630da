"""The choices that decide the space."""

from dataclasses import asdict, dataclass
from typing import Any

import lsa_port as lp

LANGUAGES = {name: name.title() for name in lp.languages()["stemming"]} | {"other": "Other"}


@dataclass(frozen=True)
class Preparation:
    """From texts to counts. Apart from the stop words, these are arguments of ``textmatrix``."""

    language: str = "english"
    use_stopwords: bool = True
    own_stopwords: tuple[str, ...] = ()
    stemming: bool = False
    ngrams: int = 1
    min_word_length: int = 2
    max_word_length: int | None = None
    min_glob_freq: int | None = None
    max_glob_freq: int | None = None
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

    local: str = "logtf"
    global_weight: str | None = "1-entropy"
    unit_length: bool = True


UNWEIGHTED = Weighting("tf", None, False)


@dataclass(frozen=True)
class Selection:
    """Keeps only the terms that best tell the classes apart."""

    method: str = "chi_square"
    terms: int = 1000


@dataclass(frozen=True)
class Settings:
    """``label_column`` replaces the labels that were read, and ``k=None`` is the default rule."""

    preparation: Preparation = Preparation()
    label_column: str | None = None
    selection: Selection | None = None
    weighting: Weighting = Weighting()
    k: int | None = None
