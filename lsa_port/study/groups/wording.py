"""The pieces that sentences of findings are made of."""

from typing import Any

from lsa_port.study.groups.columns import Column

MOST_FINDINGS = 8


def quoted(name: Any) -> str:
    return f"“{' '.join(str(name).split())}”"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.{2 if abs(value) >= 0.1 else 3}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def left_out_notes(column: Column, without_theme: int, theme: str) -> list[str]:
    """Sentences on the documents that have no part in a result."""
    blank = int(column.values.isna().sum()) - sum(column.unreadable.values())
    notes = [f"Left out: {counted(blank, 'document')} with no {quoted(column.name)}."] * bool(blank)
    notes += [f"Left out: {column.fault}"] * bool(column.unreadable)
    if without_theme:
        notes.append(f"Left out: {counted(without_theme, 'document')} with no {quoted(theme)}.")
    return notes
