"""The names of the months in many languages, from ICU."""

import datetime
import unicodedata
from functools import cache

# Where two languages give one name to different months, the earlier one decides.
_LOCALES = (
    "en en_GB de de_AT fr es it pt nl sv da nb fi pl cs sk hu ro el tr ru uk bg ca eu ga lt id ar "
    "hi ne ta he sl et lv sr"
)
_SHORTEST = 3


def month_of(word: str) -> int | None:
    """The month, from 1, that a word names in full or in short, with or without its accents."""
    return _months().get(_bare(word))


def _bare(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold().rstrip("."))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _months() -> dict[str, int]:
    from icu4py.messageformat import MessageFormat

    months: dict[str, int] = {}
    for locale in _LOCALES.split():
        for pattern in ("MMMM", "LLLL", "MMM", "LLL"):
            form = MessageFormat(f"{{day,date,{pattern}}}", f"{locale}@calendar=gregorian")
            for month in range(1, 13):
                name = form.format({"day": datetime.datetime(2001, month, 15)})
                # Catalan has "de març" and "d’abril".
                word = _bare(name.replace("’", " ").split()[-1])
                if len(word) >= _SHORTEST:
                    months.setdefault(word, month)
    # German spreadsheets have their own short form of März.
    return months | {"mrz": 3}
