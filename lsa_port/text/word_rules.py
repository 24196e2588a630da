"""Which words are one term in a study, which are left out, and the form that shows each term.

`Rules` holds the settings of a `StudyTokenizer` and the user's lists of words, made ready for use.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from lsa_port.core.errors import LsaError, Setting
from lsa_port.text.corpus import token_spans
from lsa_port.text.languages import standard_stop_words
from lsa_port.text.spelling import fold, remove_greek_accents, written_form
from lsa_port.text.tokenizer import PhraseFinder, Tokenizer
from lsa_port.text.words import (
    CHUNK,
    PARAGRAPH_END,
    UNSPACED,
    Located,
    Splitter,
    expand_elision,
    host_word,
    is_negated,
    is_whole_in_one_character,
    kind_of,
)

# Each word of an entry may be a bare stem, which doubles its readings.
_MOST_READINGS = 64
_CHUNKS_REMEMBERED = 2**16
_LONGEST_CHUNK_REMEMBERED = 99


@dataclass
class WordLists:
    """A user's lists, as typed, and the kinds of token that are left out."""

    drop: Iterable[str]
    keep: Iterable[str]
    merge: Mapping[str, Iterable[str]]
    real_words: frozenset[str]
    removed_kinds: set[str]


class Rules:
    """Gives each word its key, which all the forms of a term share, and says why it is left out.

    A phrase is a word with spaces in it. A run is the keys of an n-gram.

    Attributes
    ----------
    splitter
        Splits a chunk of text into words.
    phrases
        Finds the keys of the words that make a phrase.
    possible_stems
        The words in entries that are read both as words and as bare stems.
    merged_into
        For the key of each merged term, the key that it counts as.
    names
        The name that the user gave to each merged term, by its key.
    kept, kept_runs, dropped_runs
        The keys and the n-grams in the user's lists.
    """

    def __init__(
        self, settings: Tokenizer, lists: WordLists, stem: Callable[[list[str]], list[str]]
    ) -> None:
        self._settings = settings
        self._lists = lists
        self._stem = stem
        self._language = settings.language
        self._pretokenized = settings.pretokenized
        self._phrase_keys: dict[tuple[str, ...], str] = {}
        self._words_of_entry: dict[str, list[str]] = {}
        self._words_of_chunk: dict[str, tuple[Located, ...]] = {}
        self.possible_stems: set[str] = set()
        self.merged_into: dict[str, str] = {}
        self.names: dict[str, str] = {}

        merged = [entry for target, sources in lists.merge.items() for entry in (target, *sources)]
        listed = map(self._written_form, [*lists.drop, *lists.keep, *merged])
        stop_list = {self._written_form(entry): entry for entry in settings.stopwords}
        self._unsplit = frozenset([*filter(is_negated, listed), *stop_list])
        self._entry_splitter = Splitter(self._language, True, self._unsplit)

        self._stop_words = {expand_elision(fold(form), self._language) for form in stop_list}
        self._stop_words |= set(map(remove_greek_accents, self._stop_words))
        # "will" is a function word, and "willing" is not. A user's own entry names a whole term.
        standard = set(map(fold, standard_stop_words(self._language)))
        own = [entry for form, entry in stop_list.items() if fold(form) not in standard]
        self._stop_keys = self._read_entries(own)

        self._read_entries(settings.phrases)
        self._read_merges()
        self._dropped, self.dropped_runs = self._read_entries_and_runs(lists.drop)
        self.kept, self.kept_runs = self._read_entries_and_runs(lists.keep)
        self._listed = self._dropped | self.kept | self._stop_keys | self.merged_into.keys()

        self.phrases = PhraseFinder(self._phrase_keys)
        # Signs are looked for if they can be terms, or if they can end a phrase.
        lists_sign = any(kind_of(key) == "punctuation" for key in (*self.kept, *self.merged_into))
        with_signs = bool(self._phrase_keys) or lists_sign or not settings.remove_punctuation
        self.splitter = Splitter(self._language, with_signs, self._unsplit)

    def locate(self, text: str) -> list[Located]:
        """The words and phrases of a readable text, with their places."""
        if self._pretokenized:
            found = [Located(start, end, text[start:end]) for start, end in token_spans(text)]
        else:
            found = [
                Located(chunk.start() + start, chunk.start() + end, word)
                for chunk in CHUNK.finditer(text)
                for start, end, word in self.locate_in_chunk(chunk[0])
            ]
        return self.join_phrases(found)

    def locate_in_chunk(self, chunk: str) -> tuple[Located, ...]:
        """The words of a chunk, which are remembered since most chunks come again."""
        found = self._words_of_chunk.get(chunk)
        if found is None:
            if len(self._words_of_chunk) >= _CHUNKS_REMEMBERED:
                self._words_of_chunk.clear()
            found = tuple(self.splitter.locate(chunk))
            if len(chunk) <= _LONGEST_CHUNK_REMEMBERED:
                self._words_of_chunk[chunk] = found
        return found

    def join_phrases(self, located: list[Located]) -> list[Located]:
        if not self.phrases.phrases:
            return located
        words = [each.word for each in located]
        distinct = list(set(words))
        key_of = dict(zip(distinct, self.own_keys(distinct), strict=True))
        joined = []
        for first, end in self.phrases.runs([key_of[word] for word in words]):
            if end == first + 1:
                joined.append(located[first])
            else:
                phrase = " ".join(words[first:end])
                joined.append(Located(located[first].start, located[end - 1].end, phrase))
        return joined

    def analyze(self, words: list[str]) -> tuple[list[str], list[str]]:
        """The key of each word; and why it is left out, or ``""``."""
        spellings, keys, kinds = self._spell_and_stem(words)
        if self._pretokenized:
            spellings = [fold(self._written_form(word)) for word in words]
        reasons = [""] * len(words)
        for at, kind in kinds.items():
            if kind in self._lists.removed_kinds or keys[at] == PARAGRAPH_END:
                reasons[at] = kind
        for at in np.flatnonzero(self._needs_closer_look(spellings, keys)).tolist():
            reasons[at] = self._reason(spellings[at], keys[at])
        if self.merged_into:
            keys = list(map(self.merged_into.get, keys, keys))
        return keys, reasons

    def own_keys(self, words: list[str]) -> list[str]:
        """The key of each word before any merging."""
        return self._spell_and_stem(words)[1]

    def spellings(self, words: list[str]) -> list[str]:
        """Each word in the one spelling that is stemmed and looked up."""
        if self._pretokenized:
            return words
        return [word if word.isalnum() and word.isascii() else self._spell(word) for word in words]

    def form_of(self, word: str) -> str:
        """How ``word`` is shown as a term."""
        if " " not in word:
            return expand_elision(word, self._language) if word[-1] == "'" else word
        if self._pretokenized:
            return word.replace(" ", "_") if self._phrase_key(word) else word
        parts = [part for part in word.split(" ") if kind_of(part) != "punctuation"]
        return _join_as_term(parts) or word.replace(" ", "")

    def commonest_forms(
        self, keys: list[str], words: list[str], uses: np.ndarray, rows: np.ndarray
    ) -> list[str]:
        """The form for each key, from the ``uses`` of each word and its row in ``keys``, or -1.

        Of forms that are as common, the shortest wins, and then the first in the order of
        characters. A merged term has the name that the user gave it. A key that no word has gets
        ``""``.
        """
        used = np.flatnonzero((rows >= 0) & (uses > 0))
        most_uses = np.zeros(len(keys), uses.dtype)
        np.maximum.at(most_uses, rows[used], uses[used])
        leaders = used[uses[used] == most_uses[rows[used]]]
        tied = leaders[np.bincount(rows[leaders])[rows[leaders]] > 1]

        # The empty word at the end is for the keys that have none.
        candidates = np.array([*words, ""], object)
        ranks = [(len(word), word) for word in candidates[tied].tolist()]
        best_of_tied: dict[int, int] = {}
        for at, row in enumerate(rows[tied].tolist()):
            if ranks[at] < ranks[best_of_tied.setdefault(row, at)]:
                best_of_tied[row] = at
        chosen = np.full(len(keys), len(words))
        chosen[rows[leaders]] = leaders
        chosen[list(best_of_tied)] = tied[list(best_of_tied.values())]
        forms = [
            word if word.isalnum() or not word else self.form_of(word)
            for word in candidates[chosen].tolist()
        ]
        if not self.names:
            return forms

        for row, key in enumerate(keys):
            if key in self.names:
                members = used[rows[used] == row].tolist()
                members.sort(key=lambda at: (-uses[at], len(words[at]), words[at]))
                if members:
                    forms[row] = self._merged_form(key, [words[at] for at in members])
        return forms

    def entry_words(self, entry: str) -> list[str]:
        """The words of something that a user typed."""
        if entry not in self._words_of_entry:
            self._words_of_entry[entry] = self._split_entry(entry)
        return self._words_of_entry[entry]

    # Judging words.

    def _written_form(self, entry: str) -> str:
        return written_form(entry.strip(), self._language)

    def _spell(self, word: str) -> str:
        spelling = word if word.isascii() else fold(word).replace(" ", "")
        if spelling.endswith("'"):
            return expand_elision(spelling, self._language)
        # "e-mail" is spelled as "email" is.
        return spelling[0] + spelling[2:] if spelling[1:2] == "-" else spelling

    def _spell_and_stem(self, words: list[str]) -> tuple[list[str], list[str], dict[int, str]]:
        """The spellings and the keys; and by position, the kind of each word that is not plain.

        A plain word has only ASCII letters and digits, and needs nothing but the stemmer.
        """
        is_plain = np.fromiter(map(str.isalnum, words), bool, len(words))
        is_plain &= np.fromiter(map(str.isascii, words), bool, len(words))
        spellings, to_stem = list(words), list(words)
        kinds: dict[int, str] = {}
        unstemmed: dict[int, str] = {}
        for at in np.flatnonzero(~is_plain).tolist():
            word = words[at]
            kinds[at] = "word"
            phrase_key = self._phrase_key(word) if " " in word else None
            if phrase_key:
                unstemmed[at] = phrase_key
            elif not self._pretokenized:
                spellings[at] = to_stem[at] = self._spell(word)
                kinds[at] = kind_of(spellings[at])
                if kinds[at] != "word":
                    # A link or an emoji is its own key. The stemmer gets a digit in its place.
                    unstemmed[at] = spellings[at]
                    to_stem[at] = "0"
        # Most words are their own stems, and then need no second string.
        stems = zip(self._stem(to_stem), spellings, strict=True)
        keys = [stem if stem and stem != word else word for stem, word in stems]
        for at in kinds:
            if unstemmed.get(at):
                keys[at] = unstemmed[at]
            elif not self._pretokenized:
                keys[at] = remove_greek_accents(keys[at])
        return spellings, keys, kinds

    def _phrase_key(self, word: str) -> str | None:
        return self._phrase_keys.get(tuple(self.own_keys(word.split(" "))))

    def _needs_closer_look(self, spellings: list[str], keys: list[str]) -> np.ndarray:
        """A mask of the words that `_reason` has to judge. Most do not, and this is quick."""
        count, settings = len(keys), self._settings
        lengths = np.fromiter(map(len, spellings), np.intp, count)
        mask = lengths < (settings.min_word_length or 0)
        if settings.max_word_length is not None:
            mask |= lengths > settings.max_word_length
        mask |= np.fromiter(map(self._stop_words.__contains__, spellings), bool, count)
        if self._listed:
            mask |= np.fromiter(map(self._listed.__contains__, keys), bool, count)
        if settings.remove_numbers:
            mask |= np.fromiter(map(str.isdecimal, spellings), bool, count)
        return mask

    def _reason(self, word: str, key: str) -> str:
        """Why a word is left out, or ``""``. The first rule that applies decides."""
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
        if word == PARAGRAPH_END or kind in self._lists.removed_kinds:
            return kind
        if kind not in ("word", "number") and not self._pretokenized:
            return ""
        shortest, longest = self._settings.min_word_length, self._settings.max_word_length
        if len(word) < (shortest or 0) and not is_whole_in_one_character(word):
            return "too short"
        return "too long" if longest is not None and len(word) > longest else ""

    def _merged_form(self, key: str, words: list[str]) -> str:
        """The name of a merged term; or, if that is a bare stem, the first of its own ``words``."""
        name = self.names[key]
        own = zip(words, self.own_keys(words), strict=True)
        forms = [self.form_of(word) for word, own_key in own if own_key == name]
        return forms[0] if forms and name not in forms else name

    # Reading the user's lists.

    def _split_entry(self, entry: str) -> list[str]:
        if self._pretokenized:
            return entry.split()
        chunks = CHUNK.findall(entry.strip())
        form = self._written_form(chunks[0]) if len(chunks) == 1 else None
        if form is not None and form not in self._unsplit:
            words = Splitter(self._language, True, {form}).words(chunks[0])
            if words == [form] and kind_of(form) == "word":
                return [host_word(form, self._language)]
        words = [word for chunk in chunks for word in self._entry_splitter.words(chunk)]
        # Quotation marks or a comma around an entry are no part of it.
        inner = [at for at, word in enumerate(words) if kind_of(word) != "punctuation"]
        return words[inner[0] : inner[-1] + 1] if inner else words

    def _read_entries_and_runs(
        self, entries: Iterable[str]
    ) -> tuple[set[str], set[tuple[str, ...]]]:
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
        return self._read_entries(others), runs

    def _read_entries(self, entries: Iterable[str]) -> set[str]:
        return {key for entry in entries for key in self._read_entry(entry)}

    def _read_entry(self, entry: str) -> list[str]:
        """The keys that an entry may mean, the likeliest first. Several words become a phrase."""
        words = self.entry_words(entry)
        if not words:
            return []
        readings = []
        for word, key in zip(self.spellings(words), self.own_keys(words), strict=True):
            if key == word or word in self._lists.real_words:
                readings.append([key])
            else:
                readings.append([key, word])
                self.possible_stems.add(word)
        if len(words) == 1:
            return readings[0]

        # "St. Louis" is also found without its full stop.
        bare = readings
        if not self._pretokenized:
            bare = [each for each in readings if kind_of(each[0]) != "punctuation"] or readings
        likeliest = tuple(each[0] for each in bare)
        key = self._phrase_keys.get(likeliest) or _join_as_term(likeliest)
        for variant in (readings, bare):
            for keys in islice(product(*variant), _MOST_READINGS):
                self._phrase_keys.setdefault(keys, key)
        return [key]

    def _read_merges(self) -> None:
        targets: dict[str, str] = {}
        for target, sources in self._lists.merge.items():
            keys = self._read_entry(target)
            if not keys:
                raise LsaError(Setting("merge"), f" needs a word to merge into, not {target!r}.")
            into = keys[0]
            self.names.setdefault(into, self.form_of(" ".join(self.entry_words(target))))
            for source in (target, *sources):
                for key in self._read_entry(source):
                    if key != into and targets.setdefault(key, into) != into:
                        both = f"{self.names[targets[key]]!r} and {self.names[into]!r}"
                        raise LsaError(Setting("merge"), f" puts {source!r} into both {both}.")

        # A target may itself be merged into another term.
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


def _join_as_term(words: Iterable[str]) -> str:
    """The words of a phrase as one, with an underscore wherever people would write a space."""
    text = ""
    for word in words:
        is_tight = (
            not text or text[-1] == "'" or (UNSPACED.match(word) and UNSPACED.match(text[-1]))
        )
        text += word if is_tight else f"_{word}"
    return text
