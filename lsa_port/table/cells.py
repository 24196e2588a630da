"""What a single cell holds: its text, whether it is an answer at all, and whether it is prose."""

from __future__ import annotations

import datetime
import json
import math
import unicodedata
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.table.headings import MISSING

# Thai, Chinese and Japanese leave no spaces between words.
_UNSPACED = ((0x0E00, 0x0EFF), (0x3040, 0x9FFF))
# From this many words in a cell on average, a column holds prose.
_PROSE_WORDS = 2.5
# The few phrases of a multiple choice repeat, and have to be longer than this to count as prose.
_REPEATED_PROSE_WORDS = 6
_LETTERS_COUNTED = 500

# A spreadsheet leaves these in the CSV files that it saves too, in the language of its menus.
_SPREADSHEET_ERRORS = {
    "English": "#N/A #DIV/0! #NAME? #NULL! #NUM! #REF! #VALUE! #SPILL! #CALC! #FIELD! #BLOCKED! "
    "#CONNECT! #BUSY! #UNKNOWN! #GETTING_DATA #EXTERNAL! #PYTHON! #TIMEOUT! #ERROR!",
    "Czech and Slovak": "#HODNOTA! #ODKAZ! #REFERENCIA!",
    "Danish, Norwegian and Swedish": "#DIVISION/0! #NAVN? #NAMN? #NUL! #REFERENCE! #REFERENS! "
    "#OGILTIGT! #VERDI! #OVERFLYT! #BEREGN!",
    "Dutch": "#DEEL/0! #NAAM? #LEEG! #GETAL! #VERW! #WAARDE! #OVERLOPEN! #BEREKENEN!",
    "Finnish": "#JAKO/0! #NIMI? #LUKU! #VIITTAUS! #ARVO! #PUUTTUU!",
    "French": "#NOM? #NOMBRE! #VALEUR! #PROPAGATION! #EPARS! #CHAMP!",
    "German": "#ZAHL! #BEZUG! #WERT! #KALK! #FELD!",
    "Italian": "#NOME? #NULLO! #RIF! #VALORE! #ESPANSIONE! #CAMPO!",
    "Polish": "#DZIEL/0! #NAZWA? #ZERO! #LICZBA! #ADR! #ARG! #N/D! #ROZLANIE! #OBL!",
    "Portuguese and Spanish": "#NOMBRE? #NULO! #VALOR! #DESPEJAR!",
    "Turkish": "#SAYI/0! #AD? #SAYI!",
}
_ERRORS = frozenset(" ".join(_SPREADSHEET_ERRORS.values()).split())


def is_missing(value: Any) -> bool:
    """Whether a Python value stands for nothing: ``None``, NaN, NaT or pandas' NA."""
    return pd.api.types.is_scalar(value) and bool(pd.isna(value))


def is_answer(text: str, missing: Sequence[str] = ()) -> bool:
    """Whether a trimmed cell says anything.

    A spreadsheet's error does not, nor does a cell that its file declares to be ``missing``.
    """
    return bool(text) and text not in _ERRORS and text not in missing


def is_gap(cell: Any) -> bool:
    """Whether a cell says nothing beside numbers: a blank, a spreadsheet's error, or "n/a"."""
    text = as_text(cell).strip()
    return not is_answer(text) or text.lower() in MISSING


def is_prose(cells: Sequence[Any]) -> bool:
    """Whether cells hold several words each, and are not the few phrases of a multiple choice."""
    if not cells:
        return False
    words = fmean(_count_words(cell) if isinstance(cell, str) else 0 for cell in cells)
    are_repeated = 4 * len(set(map(str, cells))) <= len(cells)
    return words >= (_REPEATED_PROSE_WORDS if are_repeated else _PROSE_WORDS)


def _count_words(text: str) -> float:
    """About how many words the start of a text has. Two unspaced letters count as one word."""
    start = text[:_LETTERS_COUNTED]
    unspaced = sum(low <= ord(letter) <= high for letter in start for low, high in _UNSPACED)
    return unspaced / 2 + sum(any(map(str.isalpha, word)) for word in start.split())


def whole_if_possible(value: Any) -> Any:
    """A float such as 5.0 as the int that it equals, and any other value as it is."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return int(value) if is_whole else value


def is_blank(cell: Any) -> bool:
    """Whether a cell is a text with nothing in it but white space."""
    return isinstance(cell, str) and (not cell or cell.isspace())


def as_text(value: Any) -> str:
    """A value as a spreadsheet shows it: ``1`` and not ``1.0``, nothing for a missing one."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if type(value) is float:
        return "" if math.isnan(value) else str(whole_if_possible(value))
    if isinstance(value, list | tuple | np.ndarray):
        return ", ".join(map(as_text, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if is_missing(value):
        return ""
    if pd.api.types.is_bool(value):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(whole_if_possible(value))


def as_label(value: Any) -> str:
    """A value as a name, with accents in one spelling whichever system saved them."""
    return unicodedata.normalize("NFC", as_text(value).strip())
