"""Finds where some terms stand in texts, without looking closely at every word."""

from collections.abc import Collection

from lsa_port.text.tokenizer import Located
from lsa_port.text.words.patterns import CHUNK, PARAGRAPH_END
from lsa_port.text.words.tokenizer import StudyTokenizer


class TermFinder:
    """Finds the uses of the terms with these ``keys``. It gets quicker with each text."""

    def __init__(self, tokenizer: StudyTokenizer, keys: Collection[str]) -> None:
        self._tokenizer, self._rules, self._keys = tokenizer, tokenizer._rules, set(keys)
        merged = {key for key, into in self._rules.merged_into.items() if into in self._keys}
        # Any phrase may take a word away from a term, so the words of all of them matter.
        self._telling_keys = self._keys.union(merged, *self._rules.phrases.phrases)
        self._read: set[str] = set()
        self._telling: set[str] = set()

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each use in a `readable` text."""
        if self._tokenizer.pretokenized:
            located = self._tokenizer._locate(text)
        else:
            located = self._rules.with_phrases_joined(self._telling_words(text))
        words = list({each.word for each in located})
        judged = zip(words, *self._rules.analyze(words), strict=True)
        hits = {word for word, key, reason in judged if key in self._keys and not reason}
        return [(start, end) for start, end, word in located if word in hits]

    def _telling_words(self, text: str) -> list[Located]:
        """The words of the chunks that matter, with a break in place of the others."""
        chunks = set(CHUNK.findall(text))
        self._read_chunks([chunk for chunk in chunks - self._read if chunk[0] != "\n"])
        telling, located, last = chunks & self._telling, [], -1
        for number, chunk in enumerate(CHUNK.finditer(text) if telling else ()):
            if chunk[0] in telling:
                offset = chunk.start()
                located += [Located(offset, offset, PARAGRAPH_END)] * (number > last + 1)
                located += [
                    Located(offset + start, offset + end, word)
                    for start, end, word in self._tokenizer._locate_in_chunk(chunk[0])
                ]
                last = number
        return located

    def _read_chunks(self, chunks: list[str]) -> None:
        self._read.update(chunks)
        splitter = self._rules.splitter
        for positions, words, sizes in splitter.split_all(splitter.lower_ascii(chunks)):
            keys = zip(positions.repeat(sizes).tolist(), self._rules.own_keys(words), strict=True)
            self._telling.update(chunks[at] for at, key in keys if key in self._telling_keys)
            if splitter.with_signs:
                # A chunk without a word or a sign does not end a phrase.
                self._telling.update(chunks[at] for at in positions[sizes == 0].tolist())
