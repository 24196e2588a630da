"""Finds where some terms stand in texts, without looking closely at every word."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import islice, product
from typing import Any

import numpy as np

from lsa_port.core.errors import LsaError, Setting
from lsa_port.text.corpus import token_spans
from lsa_port.text.languages import STOP_WORD_LANGUAGES, language_name, stopwords
from lsa_port.text.markup import without_tags
from lsa_port.text.numbering import packed
from lsa_port.text.spelling import folded, without_greek_accents, written_form
from lsa_port.text.tokenizer import Located, PhraseFinder, Tokenizer, word_list
from lsa_port.text.words import (
    BLANK_LINE,
    CHUNK,
    PARAGRAPH_END,
    UNSPACED,
    Splitter,
    host_word,
    in_full,
    is_negated,
    is_whole_in_one_character,
    kind_of,
)

# GATHERED from text.words.rules: Which words are one term, and which are left out: a study's
# settings, made ready for use.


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


# GATHERED from text.words.forms: Chooses the form in which each stem is shown.


def commonest_forms(
    rules: Rules, words: list[str], uses: np.ndarray, rows: np.ndarray, keys: list[str]
) -> list[str]:
    """The form for each key, from the ``uses`` of each word and its row in ``keys``, or -1.

    Of forms that are as common, the shortest wins, and then the first in the order of characters.
    A merged term has the name that the user gave it. A key that no word has gets ``""``.
    """
    counted = np.flatnonzero((rows >= 0) & (uses > 0))
    most = np.zeros(len(keys), uses.dtype)
    np.maximum.at(most, rows[counted], uses[counted])
    leaders = counted[uses[counted] == most[rows[counted]]]
    tied = leaders[np.bincount(rows[leaders])[rows[leaders]] > 1]
    spelled = np.array([*words, ""], object)
    ranks = [(len(word), word) for word in spelled[tied].tolist()]
    best: dict[int, int] = {}
    for at, row in enumerate(rows[tied].tolist()):
        if ranks[at] < ranks[best.setdefault(row, at)]:
            best[row] = at

    chosen = np.full(len(keys), len(words))
    chosen[rows[leaders]] = leaders
    chosen[list(best)] = tied[list(best.values())]
    picked = spelled[chosen].tolist()
    forms = [word if word.isalnum() or not word else rules.form_of(word) for word in picked]

    for row in (row for row, key in enumerate(keys) if key in rules.names) if rules.names else ():
        members = counted[rows[counted] == row].tolist()
        members.sort(key=lambda at: (-uses[at], len(words[at]), words[at]))
        if members:
            forms[row] = _merged_form(rules, keys[row], [words[at] for at in members])
    return forms


def _merged_form(rules: Rules, key: str, words: list[str]) -> str:
    """The name of a merged term; or, if that is a bare stem, the first of its own ``words``."""
    name = rules.names[key]
    own = zip(words, rules.own_keys(words), strict=True)
    forms = [rules.form_of(word) for word, own_key in own if own_key == name]
    return forms[0] if forms and name not in forms else name


# GATHERED from text.words.tokenizer: The tokenizer of a study.


_UNINFLECTED = (None, "chinese", "japanese", "thai")
_SWITCH_OF_KIND = {
    "link": "remove_links",
    "e-mail address": "remove_emails",
    "handle": "remove_handles",
    "hashtag": "remove_hashtags",
    "emoji": "remove_emoji",
    "punctuation": "remove_punctuation",
    "number": "remove_numbers",
}
_CHUNKS_REMEMBERED = 2**16


@dataclass(frozen=True, repr=False)
class StudyTokenizer(Tokenizer):
    """How text becomes terms in a study: one term for each word, shown as people wrote it.

    Unlike `Tokenizer`, it folds case by language, splits contractions into whole words ("weren't"
    gives "were" and "not"), splits Chinese, Japanese and Thai, and knows links from words. Count
    with `count_corpus`; the tokenizer in the result's recipe then knows the ``forms``.

    An entry in a list of words matches in any letter case, as any form of its term or as the bare
    stem. It may have several words. In ``drop`` and ``keep``, an n-gram is written as it is shown.

    Parameters
    ----------
    language
        The language of the texts, or ``None`` if none is clear.
    stemming
        Whether the forms of a word are one term. It is off for no language, Chinese, Japanese
        and Thai.
    min_word_length, max_word_length
        Inclusive bounds on the characters of a word as written. ``None`` is no bound. No word in
        Chinese, Japanese, Korean or Thai is too short.
    stopwords
        Words to leave out. One that is in the language's standard list matches only as it is
        written, so that "will" spares "willing".
    phrases
        Runs of words that become one term, in any inflection: "front desk" gives ``front_desk``.
    remove_xml
        Whether to take out tags, comments and scripts, and decode entities.
    remove_numbers
        Whether to leave out numbers such as 42 and 3.5.
    ngrams
        The most neighbouring terms to join into one, or the fewest and the most, as ``(2, 2)``.
    remove_punctuation
        If false, each sign is a term.
    pretokenized
        Whether texts are lists of tokens, which are kept as given. Entries other than stop words
        then match in their own letter case. Counting a `Corpus` of tokens sets this.
    mend_typography
        Always true here.
    drop
        Terms to leave out, with all their forms.
    keep
        Terms to keep, whatever any other setting but ``drop`` says.
    merge
        For each term, the others that count as it: ``{"noisy": ["loud"]}``.
    remove_links, remove_emails, remove_handles, remove_hashtags, remove_emoji
        Whether to leave out each of these. One that stays is a single term, and is not stemmed.
    forms
        Set by counting: the form in which each stem is shown.
    real_words
        Set by counting: words in the lists that the texts use, and so are not meant as bare stems.

    Examples
    --------
    >>> tokenizer = lp.StudyTokenizer("english", True, stopwords=["the", "were"])
    >>> tokenizer("The waiters weren't rude 😀 https://example.org")
    ['waiters', 'not', 'rude', '😀']
    >>> counts = lp.count_corpus(lp.Corpus(["libraries", "a library, my library"]), tokenizer)
    >>> counts.recipe.tokenizer("Libraries")
    ['library']
    """

    remove_xml: bool = True
    _: KW_ONLY
    drop: Collection[str] = ()
    keep: Collection[str] = ()
    merge: Mapping[str, Collection[str]] = field(default_factory=dict, hash=False)
    remove_links: bool = True
    remove_emails: bool = True
    remove_handles: bool = True
    remove_hashtags: bool = False
    remove_emoji: bool = False
    forms: Mapping[str, str] = field(default_factory=dict, hash=False)
    real_words: Collection[str] = frozenset()

    def __post_init__(self) -> None:
        super().__post_init__()
        # Faults in the lists are found now, not at the first text.
        self._rules  # noqa: B018

    def _tidied(self) -> dict[str, Any]:
        language = None if self.language is None else language_name(self.language)
        merge = {} if self.merge is None else self.merge
        if not isinstance(merge, Mapping):
            example = "{'noisy': ['loud']}"
            raise LsaError(Setting("merge"), f" gives each term its others, as {example} does.")
        return {
            "language": language,
            "stemming": bool(self.stemming) and language not in _UNINFLECTED,
            "stopwords": frozenset(_entries(self.stopwords, "stopwords")),
            **{name: _entries(getattr(self, name), name) for name in ("phrases", "drop", "keep")},
            "merge": {str(term): _entries(others, "merge") for term, others in merge.items()},
            "mend_typography": True,
            "forms": dict(self.forms),
            "real_words": frozenset(self.real_words),
        }

    def words(self, text: str) -> list[str]:
        """Split a text into words.

        Parameters
        ----------
        text
            The text.

        Returns
        -------
        list of str
            Its words, links and emoji in lower case, with nothing left out yet. A phrase is one
            word with spaces in it.
        """
        located = self._locate(self.readable(text))
        words = [each.word for each in located if each.word != PARAGRAPH_END]
        if self._rules.splitter.with_signs and self.remove_punctuation and not self.pretokenized:
            # Signs were looked for only because they end a phrase.
            reasons = self._analyze(words)[1]
            return [word for word, why in zip(words, reasons, strict=True) if why != "punctuation"]
        return words

    def terms_of(self, words: list[str]) -> list[str]:
        """Turn words into terms.

        Parameters
        ----------
        words
            Words as `words` gives them.

        Returns
        -------
        list of str
            The term for each, or ``""`` where the word is left out. A word whose stem is not in
            ``forms`` is shown as it is, and so cannot be taken for the form of another stem.
        """
        rules, unseen = self._rules, dict(self._rules.names)
        return [
            "" if reason else self.forms.get(key) or unseen.setdefault(key, rules.form_of(word))
            for word, key, reason in zip(words, *self._analyze(words), strict=True)
        ]

    def ngrams_of(self, terms: list[str]) -> list[str]:
        """Join neighbouring terms.

        Parameters
        ----------
        terms
            The terms of a text, in order.

        Returns
        -------
        list of str
            Each run of as many terms as ``ngrams`` allows, joined by ``_``, but those in ``drop``.
        """
        dropped = self._shown_runs(self._rules.dropped_runs)
        return [run for run in super().ngrams_of(terms) if run not in dropped]

    def readable(self, text: str) -> str:
        """Take the markup out of a text, if that is to be removed.

        Parameters
        ----------
        text
            The text.

        Returns
        -------
        str
            The text in which words are looked for. A "<" that starts no tag stays.
        """
        return without_tags(text) if self.remove_xml and not self.pretokenized else text

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Find where the words of a text stand.

        Parameters
        ----------
        text
            A `readable` text.

        Returns
        -------
        iterator of (int, int)
            The start and end of each word or phrase.
        """
        return iter(dict.fromkeys((start, end) for start, end, _ in self._locate(text)))

    @cached_property
    def kept_terms(self) -> frozenset[str]:
        """The terms that ``keep`` names, as shown. Bounds on documents do not apply to them."""
        keys = (self._rules.merged_into.get(key, key) for key in self._rules.kept)
        words = (self.forms[key] for key in keys if key in self.forms)
        return frozenset(words) | self._shown_runs(self._rules.kept_runs)

    def restrict(self, terms: Iterable[str]) -> StudyTokenizer:
        """Forget every word of the texts that is not needed to find some terms.

        Parameters
        ----------
        terms
            The terms that may be known, as shown.

        Returns
        -------
        StudyTokenizer
            One that can be shared. Its ``forms`` and lists hold only these terms, the words in
            them, their other forms that were listed, and standard stop words. The words that were
            merged into them go too, since those may be rare.

        Examples
        --------
        >>> counts = lp.count_corpus(lp.Corpus(["Ann sails"]), lp.StudyTokenizer("english", True))
        >>> counts.recipe.tokenizer.restrict(["sails"]).forms
        {'sail': 'sails'}
        """
        forms = self._forms_for(word_list(terms, "terms"))
        rules, standard = self._rules, set(standard_stop_words(self.language))

        def is_needed(entry: str) -> bool:
            if not (words := rules.entry_words(entry)):
                return False
            keys = [*rules.own_keys([" ".join(words)]), *rules.spellings(words[: len(words) == 1])]
            return any(key in forms for key in keys)

        def needed(entries: Iterable[str]) -> list[str]:
            return [entry for entry in entries if entry in standard or is_needed(entry)]

        restricted = replace(
            self,
            **{
                name: needed(getattr(self, name))
                for name in ("stopwords", "phrases", "drop", "keep")
            },  # type: ignore[arg-type]
            merge={term: () for term in self.merge if is_needed(term)},
            forms=forms,
            real_words=(),
        )
        still_listed = restricted._rules.possible_stems.intersection(self.real_words)
        return replace(restricted, real_words=still_listed)

    # What follows is for counting and marking words, and is not for users.

    def _shown_runs(self, runs: Iterable[tuple[str, ...]]) -> frozenset[str]:
        known = (run for run in runs if all(key in self.forms for key in run))
        return frozenset("_".join(self.forms[key] for key in run) for run in known)

    def _forms_for(self, terms: list[str]) -> dict[str, str]:
        """The part of ``forms`` that these terms need, in their order."""
        key_of = {form: key for key, form in self.forms.items()}
        if self.ngram_sizes[-1] > 1:
            # An n-gram needs the forms of its terms, which may hold an underscore themselves.
            most = max((form.count("_") for form in key_of), default=0) + 1
            terms = [
                "_".join(parts[start : start + size])
                for parts in (term.split("_") for term in terms)
                for size in range(1, min(most, len(parts)) + 1)
                for start in range(len(parts) - size + 1)
            ]
        return {key_of[term]: term for term in terms if term in key_of}

    def _analyze(self, words: list[str]) -> tuple[list[str], list[str]]:
        return self._rules.analyze(words)

    def _locate(self, text: str) -> list[Located]:
        if self.pretokenized:
            found = [Located(start, end, text[start:end]) for start, end in token_spans(text)]
        else:
            found = [
                Located(chunk.start() + start, chunk.start() + end, word)
                for chunk in CHUNK.finditer(text)
                for start, end, word in self._locate_in_chunk(chunk[0])
            ]
        return self._rules.with_phrases_joined(found)

    def _locate_in_chunk(self, chunk: str) -> tuple[Located, ...]:
        if (found := self._chunks.get(chunk)) is None:
            if len(self._chunks) >= _CHUNKS_REMEMBERED:
                self._chunks.clear()
            found = tuple(self._rules.splitter.locate(chunk))
            if len(chunk) < 100:
                self._chunks[chunk] = found
        return found

    def _pack(self, text: str) -> bytes:
        """Given tokens as for any tokenizer; any other text whole, to be split in bulk."""
        if self.pretokenized:
            return packed(self.words(text))
        text = self.readable(text)
        if self._rules.splitter.with_signs:
            text = BLANK_LINE.sub(f" {PARAGRAPH_END} ", text)
        return text.encode(errors="surrogatepass")

    def _spelling(self, term: str) -> str:
        return term

    @cached_property
    def _chunks(self) -> dict[str, tuple[Located, ...]]:
        return {}

    @cached_property
    def _rules(self) -> Rules:
        kinds = {kind for kind, switch in _SWITCH_OF_KIND.items() if getattr(self, switch)}
        removed = kinds & {"number"} if self.pretokenized else kinds
        edits = Edits(self.drop, self.keep, self.merge, frozenset(self.real_words), removed)
        return Rules(self, edits, self._stems)


def _entries(entries: Iterable[str] | None, argument: str) -> tuple[str, ...]:
    tidy = (" ".join(entry.split()) for entry in word_list(entries, argument))
    return tuple(dict.fromkeys(filter(None, tidy)))


# GATHERED from text.words.finding: Finds where some terms stand in texts, without looking closely
# at every word.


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
