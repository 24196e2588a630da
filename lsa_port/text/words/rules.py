"""Which words are one term, and which are left out: a study's settings, made ready for use."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from lsa_port.errors import LsaError, Setting
from lsa_port.text.languages import STOP_WORD_LANGUAGES, stopwords
from lsa_port.text.phrases import PhraseFinder
from lsa_port.text.spelling import folded, without_greek_accents, written_form
from lsa_port.text.tokenizer import Located, Tokenizer
from lsa_port.text.words.contractions import host_word, in_full, is_negated
from lsa_port.text.words.patterns import (
    CHUNK,
    PARAGRAPH_END,
    UNSPACED,
    is_whole_in_one_character,
    kind_of,
)
from lsa_port.text.words.splitting import Splitter

# Each word of an entry may be a bare stem, which doubles its readings.
_MOST_READINGS = 64


def joined(words: Iterable[str], gap: str) -> str:
    """The words of a phrase as one, with ``gap`` wherever people would write a space."""
    text = ""
    for word in words:
        is_tight = (
            not text or text[-1] == "'" or (UNSPACED.match(word) and UNSPACED.match(text[-1]))
        )
        text += word if is_tight else gap + word
    return text


@dataclass
class Edits:
    """A user's lists, as typed."""

    drop: Iterable[str]
    keep: Iterable[str]
    merge: Mapping[str, Iterable[str]]
    real_words: frozenset[str]
    removed_kinds: set[str]


class Rules:
    """Gives each word its key, which all the forms of a term share, and says why it is left out.

    A phrase is a word with spaces in it.
    """

    def __init__(
        self, settings: Tokenizer, edits: Edits, stems: Callable[[list[str]], list[str]]
    ) -> None:
        self._settings, self._edits, self._stems = settings, edits, stems
        self._language, self._as_given = settings.language, settings.pretokenized
        self._phrase_keys: dict[tuple[str, ...], str] = {}
        self._words_of_entry: dict[str, list[str]] = {}
        self.possible_stems: set[str] = set()
        """The words in entries that are read both as words and as bare stems."""

        merged = [entry for target, sources in edits.merge.items() for entry in (target, *sources)]
        listed = map(self._written, [*edits.drop, *edits.keep, *merged])
        stop_list = {self._written(entry): entry for entry in settings.stopwords}
        self._unsplit = frozenset([*filter(is_negated, listed), *stop_list])
        self._entry_splitter = Splitter(self._language, True, self._unsplit)

        self._stop_words = {in_full(folded(form), self._language) for form in stop_list}
        self._stop_words |= set(map(without_greek_accents, self._stop_words))
        # "will" is a function word, and "willing" is not. A user's own entry names a whole term.
        standard = set(map(folded, standard_stop_words(self._language)))
        own = [entry for form, entry in stop_list.items() if folded(form) not in standard]
        self._stop_keys = self._keys_of_entries(own)
        self._keys_of_entries(settings.phrases)
        self.merged_into: dict[str, str] = {}
        self.names: dict[str, str] = {}
        """The name that the user gave to each merged term, by its key."""
        self._add_merges()
        self._dropped, self.dropped_runs = self._keys_and_runs(edits.drop)
        self.kept, self.kept_runs = self._keys_and_runs(edits.keep)
        self._listed = self._dropped | self.kept | self._stop_keys | self.merged_into.keys()

        self.phrases = PhraseFinder(self._phrase_keys)
        lists_sign = any(kind_of(key) == "punctuation" for key in (*self.kept, *self.merged_into))
        with_signs = bool(self._phrase_keys) or lists_sign or not settings.remove_punctuation
        self.splitter = Splitter(self._language, with_signs, self._unsplit)

    def analyze(self, words: list[str]) -> tuple[list[str], list[str]]:
        """The key of each word; and why it is left out, or ``""``."""
        spellings, keys, kinds = self._spellings_and_keys(words)
        if self._as_given:
            spellings = [folded(self._written(word)) for word in words]
        # Most words need no closer look, and these tests find the others quickly.
        count, settings = len(words), self._settings
        lengths = np.fromiter(map(len, spellings), np.intp, count)
        unusual = lengths < (settings.min_word_length or 0)
        if settings.max_word_length is not None:
            unusual |= lengths > settings.max_word_length
        unusual |= np.fromiter(map(self._stop_words.__contains__, spellings), bool, count)
        if self._listed:
            unusual |= np.fromiter(map(self._listed.__contains__, keys), bool, count)
        if settings.remove_numbers:
            unusual |= np.fromiter(map(str.isdecimal, spellings), bool, count)
        reasons, removed = [""] * count, self._edits.removed_kinds
        for at, kind in kinds.items():
            if kind in removed or keys[at] == PARAGRAPH_END:
                reasons[at] = kind
        for at in np.flatnonzero(unusual).tolist():
            reasons[at] = self._reason(spellings[at], keys[at])
        if self.merged_into:
            keys = list(map(self.merged_into.get, keys, keys))
        return keys, reasons

    def own_keys(self, words: list[str]) -> list[str]:
        """The key of each word before any merging."""
        return self._spellings_and_keys(words)[1]

    def with_phrases_joined(self, located: list[Located]) -> list[Located]:
        if not self.phrases.phrases:
            return located
        words = [each.word for each in located]
        distinct = list(set(words))
        key_of = dict(zip(distinct, self.own_keys(distinct), strict=True))
        return [
            located[first]
            if last == first + 1
            else Located(located[first].start, located[last - 1].end, " ".join(words[first:last]))
            for first, last in self.phrases.runs([key_of[word] for word in words])
        ]

    def spellings(self, words: list[str]) -> list[str]:
        """Each word in the one spelling that is stemmed and looked up."""
        if self._as_given:
            return words
        return [w if w.isalnum() and w.isascii() else self._spelling(w) for w in words]

    def form_of(self, word: str) -> str:
        """How ``word`` is shown as a term."""
        if " " not in word:
            return in_full(word, self._language) if word[-1] == "'" else word
        if self._as_given:
            return word.replace(" ", "_") if self._phrase_key(word) else word
        parts = [part for part in word.split(" ") if kind_of(part) != "punctuation"]
        return joined(parts, "_") or word.replace(" ", "")

    def in_words(self, phrase: str) -> str:
        """A phrase as people would write it."""
        return phrase if self._as_given else self.form_of(phrase).replace("_", " ")

    def entry_words(self, entry: str) -> list[str]:
        """The words of something that a user typed."""
        if entry not in self._words_of_entry:
            self._words_of_entry[entry] = self._split_entry(entry)
        return self._words_of_entry[entry]

    def _split_entry(self, entry: str) -> list[str]:
        if self._as_given:
            return entry.split()
        chunks = CHUNK.findall(entry.strip())
        if len(chunks) == 1 and (form := self._written(chunks[0])) not in self._unsplit:
            words = Splitter(self._language, True, {form}).words(chunks[0])
            if words == [form] and kind_of(form) == "word":
                return [host_word(form, self._language)]
        words = [word for chunk in chunks for word in self._entry_splitter.words(chunk)]
        # Quotation marks or a comma around an entry are no part of it.
        inner = [at for at, word in enumerate(words) if kind_of(word) != "punctuation"]
        return words[inner[0] : inner[-1] + 1] if inner else words

    def _written(self, entry: str) -> str:
        return written_form(entry.strip(), self._language)

    def _spelling(self, word: str) -> str:
        spelling = word if word.isascii() else folded(word).replace(" ", "")
        if spelling.endswith("'"):
            return in_full(spelling, self._language)
        return spelling[0] + spelling[2:] if spelling[1:2] == "-" else spelling

    def _spellings_and_keys(self, words: list[str]) -> tuple[list[str], list[str], dict[int, str]]:
        """Also the kind of each word that is anything but ASCII letters and digits, by position."""
        is_plain = np.fromiter(map(str.isalnum, words), bool, len(words))
        is_plain &= np.fromiter(map(str.isascii, words), bool, len(words))
        spellings, to_stem, kinds, unstemmed = list(words), list(words), {}, {}
        for at in np.flatnonzero(~is_plain).tolist():
            word, kinds[at] = words[at], "word"
            if " " in word and (key := self._phrase_key(word)):
                unstemmed[at] = key
            elif not self._as_given:
                spellings[at] = to_stem[at] = word = self._spelling(word)
                if (kind := kind_of(word)) != "word":
                    kinds[at], unstemmed[at], to_stem[at] = kind, word, "0"
        # Most words are their own stems, and then need no second string.
        stems = zip(self._stems(to_stem), spellings, strict=True)
        keys = [stem if stem and stem != word else word for stem, word in stems]
        for at in unstemmed if self._as_given else kinds:
            keys[at] = unstemmed.get(at) or without_greek_accents(keys[at])
        return spellings, keys, kinds

    def _phrase_key(self, word: str) -> str | None:
        return self._phrase_keys.get(tuple(self.own_keys(word.split(" "))))

    def _reason(self, word: str, key: str) -> str:
        term = self.merged_into.get(key, key)
        if key in self._dropped or term in self._dropped:
            return "dropped"
        if key in self.kept or term in self.kept:
            return ""
        if key in self.merged_into and term not in self._stop_keys:
            return ""
        if word in self._stop_words or key in self._stop_keys or term in self._stop_keys:
            return "stop word"
        if " " in word:
            return ""
        kind = kind_of(word)
        if word == PARAGRAPH_END or kind in self._edits.removed_kinds:
            return kind
        if kind not in ("word", "number") and not self._as_given:
            return ""
        shortest, longest = self._settings.min_word_length, self._settings.max_word_length
        if len(word) < (shortest or 0) and not is_whole_in_one_character(word):
            return "too short"
        return "too long" if longest is not None and len(word) > longest else ""

    def _keys_and_runs(self, entries: Iterable[str]) -> tuple[set[str], set[tuple[str, ...]]]:
        """The keys of entries; and the keys in those that are n-grams, which are not phrases."""
        others, runs = [], set()
        for entry in entries:
            words = self.entry_words(entry.replace("_", " ")) if "_" in entry else []
            is_run = len(words) > 1 and len(words) in self._settings.ngram_sizes
            keys = tuple(self.own_keys(words)) if is_run else ()
            if is_run and keys not in self._phrase_keys:
                runs.add(tuple(self.merged_into.get(key, key) for key in keys))
            else:
                others.append(entry)
        return self._keys_of_entries(others), runs

    def _keys_of_entries(self, entries: Iterable[str]) -> set[str]:
        return {key for entry in entries for key in self._keys_of_entry(entry)}

    def _keys_of_entry(self, entry: str) -> list[str]:
        """The keys that an entry may mean, the likeliest first. Several words become a phrase."""
        if not (words := self.entry_words(entry)):
            return []
        spellings = self.spellings(words)
        readings = [
            [key] if key == word or word in self._edits.real_words else [key, word]
            for word, key in zip(spellings, self.own_keys(words), strict=True)
        ]
        self.possible_stems.update(word for each in readings for word in each[1:])
        if len(words) == 1:
            return readings[0]
        # "St. Louis" is also found without its full stop.
        bare = [each for each in readings if self._as_given or kind_of(each[0]) != "punctuation"]
        bare = bare or readings
        first = tuple(each[0] for each in bare)
        key = self._phrase_keys.get(first) or joined(first, "_")
        for variant in (readings, bare):
            for keys in islice(product(*variant), _MOST_READINGS):
                self._phrase_keys.setdefault(keys, key)
        return [key]

    def _add_merges(self) -> None:
        targets: dict[str, str] = {}
        for target, sources in self._edits.merge.items():
            if not (keys := self._keys_of_entry(target)):
                raise LsaError(Setting("merge"), f" needs a word to merge into, not {target!r}.")
            into = keys[0]
            self.names.setdefault(into, self.form_of(" ".join(self.entry_words(target))))
            for source in (target, *sources):
                for key in self._keys_of_entry(source):
                    if key != into and targets.setdefault(key, into) != into:
                        both = f"{self.names[targets[key]]!r} and {self.names[into]!r}"
                        raise LsaError(Setting("merge"), f" puts {source!r} into both {both}.")
        for key in (*targets, *self.names):
            path = [key]
            while path[-1] in targets:
                if targets[path[-1]] in path:
                    name = self.names[targets[path[-1]]]
                    raise LsaError(
                        Setting("merge"), f" goes in a circle, from {name!r} back to it."
                    )
                path.append(targets[path[-1]])
            self.merged_into[key] = path[-1]


def standard_stop_words(language: str | None) -> list[str]:
    return stopwords(language) if language in STOP_WORD_LANGUAGES else []
