"""A text that its owner has already split."""

from __future__ import annotations

from collections.abc import Iterable


class Tokens(str):
    """Some tokens with a space between them. It is a text to all that reads or shows texts."""

    tokens: tuple[str, ...]

    def __new__(cls, tokens: Iterable[str]) -> Tokens:
        # A line break parts the words of a packed text, and white space alone is no token.
        kept = tuple(filter(None, (token.strip().replace("\n", " ") for token in tokens)))
        text = super().__new__(cls, " ".join(kept))
        text.tokens = kept
        return text

    def __getnewargs__(self) -> tuple[tuple[str, ...]]:  # type: ignore[override]
        return (self.tokens,)


def tokens_in(text: str) -> list[str]:
    """The tokens that ``text`` was made of, or else what stands between its spaces."""
    return list(text.tokens) if isinstance(text, Tokens) else text.split()


def token_spans(text: str) -> list[tuple[int, int]]:
    """Where each of `tokens_in` starts and ends."""
    spans, end = [], 0
    for token in tokens_in(text):
        start = text.index(token, end)
        end = start + len(token)
        spans.append((start, end))
    return spans
