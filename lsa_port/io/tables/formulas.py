"""Keeps a spreadsheet from running text in a CSV file, or on the clipboard, as a formula."""

import re

# Text that already starts with apostrophes gets one more, so that the step can be undone.
# A number with a sign is no formula, nor is a lone dash.
_LIKE_A_FORMULA = re.compile(r"'*\s*(?:[=@]|[+-](?![0-9.,]*%?\s*\Z))")


def defused(text: str) -> str:
    return f"'{text}" if _LIKE_A_FORMULA.match(text) else text


def restored(text: str) -> str:
    return text[1:] if text.startswith("'") and _LIKE_A_FORMULA.match(text) else text
