"""Finds a study's words in many texts at once, by splitting each distinct chunk only once."""

from collections.abc import Callable
from functools import partial
from itertools import chain

import numpy as np

from lsa_port.text.numbering import (
    GrowingArray,
    Numbering,
    Occurrences,
    PackedWords,
    WordReader,
    WordTable,
    cut_text,
    in_parts,
    ranges,
    unpack_words,
)
from lsa_port.text.words import (
    BLANK_LINE,
    PARAGRAPH_END,
    PhraseFinder,
    Splitter,
    split_plain_chunks,
)

# It parts chunks as a space does, and lasts through the removal of markup.
_PASSAGE_START = "\x1e"
_PIECES_BETWEEN_REPORTS = 2**12
# In a script without spaces a piece is a sentence, and to remember all would be to hold the texts.
_INNER_WORDS_REMEMBERED = 2**22


class ChunkReader(WordReader):
    """Reads texts whole, and splits each distinct piece of them once.

    A piece is a plain word, or a chunk that `split_plain_chunks` left whole. ``phrases`` are
    listed by the keys that ``keys_of`` gives to their words.
    """

    def __init__(
        self,
        readable: Callable[[str], str],
        splitter: Splitter,
        phrases: PhraseFinder,
        keys_of: Callable[[list[str]], list[str]],
    ) -> None:
        pack = partial(_pack_whole, readable, splitter.with_signs)
        super().__init__(pack, partial(_pack_passages, pack))
        self._splitter = splitter
        self._phrases = phrases
        self._keys_of = keys_of
        self._keys = Numbering()
        self._key_of_word = GrowingArray(np.int64)
        # The first two keys of each phrase, as one number. They are numbered before any other.
        openings = [key for phrase in phrases.phrases for key in phrase[:2]]
        first, second = self._keys.numbers(openings).reshape(-1, 2).T
        self._openings = first << 32 | second
        self._keys_in_openings = len(self._keys.strings())
        self._forget_pieces()

    def unpack(self, texts: list[bytes]) -> PackedWords:
        splitter = self._splitter
        return unpack_words(
            texts, lambda data: split_plain_chunks(data, splitter.with_signs, splitter.language)
        )

    def number(
        self, found: PackedWords, document: np.ndarray | None, report: Callable[[], None]
    ) -> Occurrences:
        if len(self._inner_words.values) > _INNER_WORDS_REMEMBERED:
            self._forget_pieces()
        pieces, new = self._table.numbers(found)
        for some in in_parts(new, _PIECES_BETWEEN_REPORTS):
            self._learn_pieces(some)
            report()
        words = self._words_of(pieces, found.per_text)._replace(document=document)
        return self._join_phrases(words) if len(self._openings) else words

    def _forget_pieces(self) -> None:
        self._table = WordTable()
        # Most pieces are one word, and have its number. The nth of the others has ~n.
        self._word_of_piece = GrowingArray(np.int32)
        # The words of those others end to end, where those of each start, and how many it has.
        self._inner_words = GrowingArray(np.int64)
        self._starts = GrowingArray(np.int64)
        self._sizes = GrowingArray(np.int64)

    def _learn_pieces(self, pieces: list[str]) -> None:
        places, groups, group_sizes = zip(*self._splitter.split_all(pieces), strict=True)
        at = np.concatenate(places)
        sizes = np.concatenate(group_sizes)
        numbers = self.words.numbers(list(chain.from_iterable(groups)))
        is_one_word = sizes == 1
        is_whole_piece = np.repeat(is_one_word, sizes)
        other_sizes = sizes[~is_one_word]

        word_of_piece = np.empty(len(pieces), np.int64)
        word_of_piece[at[is_one_word]] = numbers[is_whole_piece]
        word_of_piece[at[~is_one_word]] = ~(len(self._sizes.values) + np.arange(len(other_sizes)))
        self._word_of_piece.extend(word_of_piece)
        self._starts.extend(len(self._inner_words.values) + np.cumsum(other_sizes) - other_sizes)
        self._sizes.extend(other_sizes)
        self._inner_words.extend(numbers[~is_whole_piece])

    def _words_of(self, pieces: np.ndarray, per_text: np.ndarray) -> Occurrences:
        words = self._word_of_piece.values.take(pieces)
        at = np.flatnonzero(words < 0)
        others = ~words[at]
        sizes = self._sizes.values[others]
        inner = self._inner_words.values[ranges(self._starts.values[others], sizes)]
        words = np.insert(words, np.repeat(at, sizes), inner)
        # How many more words than pieces there are up to the end of each text.
        gained = np.append(0, np.cumsum(sizes - 1))[np.searchsorted(at, np.cumsum(per_text))]
        per_text = per_text + np.diff(gained, prepend=0)
        return Occurrences.from_sizes(words[words >= 0].astype(np.int64), per_text)

    def _join_phrases(self, found: Occurrences) -> Occurrences:
        word, text = found.item, found.whole_text
        words, finder = self.words.strings(), self._phrases
        for new in in_parts(words[len(self._key_of_word.values) :]):
            self._key_of_word.extend(self._keys.numbers(self._keys_of(new)))
        key, keys = self._key_of_word.values[word], self._keys.strings()

        # Only where two neighbours open a phrase is it worth a closer look.
        is_in_opening = key < self._keys_in_openings
        starts = np.flatnonzero(is_in_opening[:-1] & is_in_opening[1:])
        starts = starts[np.isin(key[starts] << 32 | key[starts + 1], self._openings)]
        limits = np.minimum(np.searchsorted(text, text[starts], "right"), starts + finder.longest)

        stays = np.ones(len(word), bool)
        phrase_at = {}
        end = 0
        for start, limit in zip(starts.tolist(), limits.tolist(), strict=True):
            if start >= end:
                end = start + finder.size_at([keys[each] for each in key[start:limit].tolist()])
                phrase_at[start] = " ".join([words[each] for each in word[start:end].tolist()])
                stays[start + 1 : end] = False
        word[list(phrase_at)] = self.words.numbers(list(phrase_at.values()))
        return found._replace(item=word[stays], text=found.text[stays])


def _pack_whole(readable: Callable[[str], str], with_signs: bool, text: str) -> bytes:
    text = readable(text)
    if with_signs:
        text = BLANK_LINE.sub(f" {PARAGRAPH_END} ", text)
    return text.encode(errors="surrogatepass")


def _pack_passages(pack: Callable[[str], bytes], text: str, starts: list[int]) -> list[bytes]:
    """The text is packed whole, since what is markup depends on all of it."""
    if len(starts) == 1:
        return [pack(text)]
    marked = _PASSAGE_START.join(cut_text(text.replace(_PASSAGE_START, "\x1f"), starts))
    parts = pack(marked).split(_PASSAGE_START.encode())
    # A start is lost only within a tag that was escaped twice.
    return parts + [b""] * (len(starts) - len(parts))
