"""Finds listed runs of words."""

from collections.abc import Iterable, Iterator, Sequence


class PhraseFinder:
    """Of phrases that overlap it takes the first, and of those that start together the longest."""

    def __init__(self, phrases: Iterable[tuple[str, ...]]) -> None:
        self.phrases = {phrase for phrase in phrases if len(phrase) > 1}
        self._longest_first: dict[str, list[int]] = {}
        for first, size in sorted({(each[0], len(each)) for each in self.phrases}, reverse=True):
            self._longest_first.setdefault(first, []).append(size)
        self.longest = max(map(len, self.phrases), default=1)

    def size_at(self, words: Sequence[str], start: int = 0) -> int:
        """The number of words in the phrase that starts here, or 1 if none does."""
        for size in self._longest_first.get(words[start], ()):
            if start + size <= len(words) and tuple(words[start : start + size]) in self.phrases:
                return size
        return 1

    def runs(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The start and end of each phrase, and of each word that is in none."""
        start = 0
        while start < len(words):
            end = start + self.size_at(words, start)
            yield start, end
            start = end
