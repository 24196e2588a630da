"""The tokenizer of a study: which words are one term, which are left out, and how each is shown.

`StudyTokenizer` holds the settings and the user's lists of words, and `StudyRules` makes them ready
for use. What a word is stands in `words`. The words of a chunk, which is what stands between white
space, do not depend on its neighbours, so each distinct chunk is split only once.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import compress, islice, product
from typing import Any, Self

import numpy as np

from lsa_port.core.errors import LsaError, Setting
from lsa_port.text.chunk_reader import ChunkReader
from lsa_port.text.corpus import token_spans
from lsa_port.text.languages import language_name, standard_stop_words
from lsa_port.text.markup import remove_tags
from lsa_port.text.numbering import BREAK, WordReader
from lsa_port.text.repeated import PassageRemover
from lsa_port.text.spelling import fold, remove_greek_accents, written_form
from lsa_port.text.tokenizer import LEFT_OUT, Naming, Rules, Span, Tokenizer, word_list
from lsa_port.text.words import (
    CHUNK,
    HAS_WORD,
    PARAGRAPH_END,
    UNSPACED,
    Located,
    PhraseFinder,
    Splitter,
    expand_elision,
    host_word,
    is_negated,
    is_whole_in_one_character,
    kind_of,
)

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
# Each word of an entry may be a bare stem, which doubles its readings.
_MOST_READINGS = 64
_CHUNKS_REMEMBERED = 2**16
_LONGEST_CHUNK_REMEMBERED = 99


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
    boilerplate
        Passages whose words are left out wherever they stand together, such as a mail footer.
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

    kind = "study"
    word_rules = "readable"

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
    boilerplate: Collection[str] = ()
    forms: Mapping[str, str] = field(default_factory=dict, hash=False)
    real_words: Collection[str] = frozenset()

    def __post_init__(self) -> None:
        super().__post_init__()
        # Faults in the lists are found now, not at the first text.
        self.rules  # noqa: B018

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
        located = self.locate(self.readable(text))
        words = [each.word for each in located if each.word != PARAGRAPH_END]
        if self.rules.splitter.with_signs and self.remove_punctuation and not self.pretokenized:
            # Signs were looked for only because they end a phrase.
            reasons = self.analyze(words)[1]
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
        rules, unseen = self.rules, dict(self.rules.names)
        return [
            "" if reason else self.forms.get(key) or unseen.setdefault(key, rules.form_of(word))
            for word, key, reason in zip(words, *self.analyze(words), strict=True)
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
        dropped = self._show_runs(self.rules.dropped_runs)
        return [run for run in super().ngrams_of(terms) if run not in dropped]

    def readable(self, text: str) -> str:
        return remove_tags(text) if self.remove_xml and not self.pretokenized else text

    def spans(self, text: str) -> Iterator[Span]:
        # The two words of "weren't" have one place.
        return iter(dict.fromkeys((start, end) for start, end, _ in self.locate(text)))

    def analyze(self, words: list[str]) -> tuple[list[str], list[str]]:
        return self.rules.analyze(words)

    def spell(self, terms: list[str]) -> list[str]:
        return terms

    def locate(self, text: str) -> list[Located]:
        return self.rules.locate(text)

    def mark(self, text: str, terms: Iterable[str]) -> list[Span]:
        # An n-gram is marked through its words, and a phrase as a whole.
        words = []
        for term in terms:
            if self.pretokenized:
                words += [*self.words(term.replace("_", " ")), term]
            else:
                words += self.words(term)
        keys = {key for key, reason in zip(*self.analyze(words), strict=True) if not reason}
        if not keys:
            return []
        located = _KeyFinder(self.rules, keys).locate(text)
        distinct = list({each.word for each in located})
        analysis = zip(distinct, *self.analyze(distinct), strict=True)
        hits = {word for word, key, reason in analysis if key in keys and not reason}
        return list(dict.fromkeys((start, end) for start, end, word in located if word in hits))

    @cached_property
    def kept_terms(self) -> frozenset[str]:
        """The terms that ``keep`` names, as shown. Bounds on documents do not apply to them."""
        keys = (self.rules.merged_into.get(key, key) for key in self.rules.kept)
        words = (self.forms[key] for key in keys if key in self.forms)
        return frozenset(words) | self._show_runs(self.rules.kept_runs)

    def restrict(self, terms: Iterable[str]) -> Self:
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
            merged into them go too, since those may be rare, and so does the ``boilerplate``.

        Examples
        --------
        >>> counts = lp.count_corpus(lp.Corpus(["Ann sails"]), lp.StudyTokenizer("english", True))
        >>> counts.recipe.tokenizer.restrict(["sails"]).forms
        {'sail': 'sails'}
        """
        forms = self.rules.forms_for(word_list(terms, "terms"))
        rules = self.rules
        standard = set(standard_stop_words(self.language))

        def is_needed(entry: str) -> bool:
            words = rules.entry_words(entry)
            if not words:
                return False
            keys = rules.own_keys([" ".join(words)])
            if len(words) == 1:
                # One word may also be a bare stem.
                keys += rules.spellings(words)
            return any(key in forms for key in keys)

        def keep_needed(entries: Iterable[str]) -> list[str]:
            return [entry for entry in entries if entry in standard or is_needed(entry)]

        restricted = replace(
            self,
            stopwords=keep_needed(self.stopwords),
            phrases=keep_needed(self.phrases),
            drop=keep_needed(self.drop),
            keep=keep_needed(self.keep),
            merge={term: () for term in self.merge if is_needed(term)},
            boilerplate=(),
            forms=forms,
            real_words=(),
        )
        still_listed = restricted.rules.possible_stems.intersection(self.real_words)
        return replace(restricted, real_words=still_listed)

    @cached_property
    def rules(self) -> StudyRules:
        return StudyRules(self)

    def _normalize_fields(self) -> dict[str, Any]:
        language = None if self.language is None else language_name(self.language)
        merge = {} if self.merge is None else self.merge
        if not isinstance(merge, Mapping):
            example = "{'noisy': ['loud']}"
            raise LsaError(Setting("merge"), f" gives each term its others, as {example} does.")
        return {
            "language": language,
            "stemming": bool(self.stemming) and language not in _UNINFLECTED,
            "stopwords": frozenset(_normalize_entries(self.stopwords, "stopwords")),
            "phrases": _normalize_entries(self.phrases, "phrases"),
            "drop": _normalize_entries(self.drop, "drop"),
            "keep": _normalize_entries(self.keep, "keep"),
            "merge": {
                str(term): _normalize_entries(others, "merge") for term, others in merge.items()
            },
            "boilerplate": _normalize_entries(self.boilerplate, "boilerplate"),
            "mend_typography": True,
            "forms": dict(self.forms),
            "real_words": frozenset(self.real_words),
        }

    def _show_runs(self, runs: Iterable[tuple[str, ...]]) -> frozenset[str]:
        known = (run for run in runs if all(key in self.forms for key in run))
        return frozenset("_".join(self.forms[key] for key in run) for run in known)


class StudyRules(Rules):
    """Gives each word its key, which all the forms of a term share, and says why it is left out.

    A phrase is a word with spaces in it. A run is the keys of an n-gram.

    Attributes
    ----------
    splitter
        Splits a chunk of text into words.
    boilerplate
        Takes the passages that are left out from a readable text.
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

    learns_forms = True
    tokenizer: StudyTokenizer

    def __init__(self, tokenizer: StudyTokenizer) -> None:
        super().__init__(tokenizer)
        self._language = tokenizer.language
        self._pretokenized = tokenizer.pretokenized
        self._forms = tokenizer.forms
        self.boilerplate = PassageRemover(tokenizer.boilerplate)
        self._removed_kinds = {
            kind for kind, switch in _SWITCH_OF_KIND.items() if getattr(tokenizer, switch)
        }
        if tokenizer.pretokenized:
            self._removed_kinds &= {"number"}
        self._phrase_keys: dict[tuple[str, ...], str] = {}
        self._words_of_entry: dict[str, list[str]] = {}
        self._words_of_chunk: dict[str, tuple[Located, ...]] = {}
        self.possible_stems: set[str] = set()
        self.merged_into: dict[str, str] = {}
        self.names: dict[str, str] = {}

        merged = [
            entry for target, sources in tokenizer.merge.items() for entry in (target, *sources)
        ]
        listed = map(self._written_form, [*tokenizer.drop, *tokenizer.keep, *merged])
        stop_list = {self._written_form(entry): entry for entry in tokenizer.stopwords}
        self._unsplit = frozenset([*filter(is_negated, listed), *stop_list])
        self._entry_splitter = Splitter(self._language, True, self._unsplit)

        self._stop_words = {expand_elision(fold(form), self._language) for form in stop_list}
        self._stop_words |= set(map(remove_greek_accents, self._stop_words))
        # "will" is a function word, and "willing" is not. A user's own entry names a whole term.
        standard = set(map(fold, standard_stop_words(self._language)))
        own = [entry for form, entry in stop_list.items() if fold(form) not in standard]
        self._stop_keys = self._read_entries(own)

        self._read_entries(tokenizer.phrases)
        self._read_merges()
        self._dropped, self.dropped_runs = self._read_entries_and_runs(tokenizer.drop)
        self.kept, self.kept_runs = self._read_entries_and_runs(tokenizer.keep)
        self._listed = self._dropped | self.kept | self._stop_keys | self.merged_into.keys()

        self.phrases = PhraseFinder(self._phrase_keys)
        # Signs are looked for if they can be terms, or if they can end a phrase.
        lists_sign = any(kind_of(key) == "punctuation" for key in (*self.kept, *self.merged_into))
        with_signs = bool(self._phrase_keys) or lists_sign or not tokenizer.remove_punctuation
        self.splitter = Splitter(self._language, with_signs, self._unsplit)

    def locate(self, text: str) -> list[Located]:
        """The words and phrases of a readable text, with their places."""
        if self._pretokenized:
            found = [Located(start, end, text[start:end]) for start, end in token_spans(text)]
        else:
            found = [
                Located(chunk.start() + start, chunk.start() + end, word)
                for chunk in CHUNK.finditer(self.boilerplate.blank(text))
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
            if kind in self._removed_kinds or keys[at] == PARAGRAPH_END:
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

    def entry_words(self, entry: str) -> list[str]:
        """The words of something that a user typed."""
        if entry not in self._words_of_entry:
            self._words_of_entry[entry] = self._split_entry(entry)
        return self._words_of_entry[entry]

    # What the library asks of the rules of every tokenizer.

    def keys_of_terms(self, terms: list[str]) -> list[str]:
        if self._pretokenized:
            return terms
        key_of = {form: key for key, form in self._forms.items()}
        unseen = [term for term in terms if term not in key_of]
        key_of.update(zip(unseen, self.analyze(unseen)[0], strict=True))
        return [key_of[term] for term in terms]

    def keys_of_entry(self, entry: str) -> tuple[str, ...]:
        tokens = self.entry_words(entry)
        words = [token for token in tokens if HAS_WORD.search(token)]
        return tuple(self.own_keys(words or tokens))

    def term_of_stem(self, entry: str) -> str:
        stems = self.spellings(self.tokenizer.words(entry))
        return "_".join(self._forms.get(stem, "") for stem in stems)

    def show_word(self, word: str) -> str:
        if " " not in word or self._pretokenized:
            return word
        return self.form_of(word).replace("_", " ")

    def join_words(self, words: Iterable[str]) -> str:
        # No space follows an elided word, as in "l'hôtel".
        return " ".join(words).replace("' ", "'")

    def locator(self, words: list[str]) -> Callable[[str], list[Located]]:
        if len(words) != 1:
            return self.locate
        # A stop word can be in every text, so only the chunks that hold the word are split.
        return _KeyFinder(self, self.analyze(words)[0]).locate

    def term_locator(self, term: str) -> Callable[[str], list[Located]]:
        if self.tokenizer.ngrams != 1 and "_" in term:
            return self.locate
        return _KeyFinder(self, [key for key, form in self._forms.items() if form == term]).locate

    def word_reader(self) -> WordReader:
        if self._pretokenized:
            return super().word_reader()
        readable = self._countable if self.tokenizer.boilerplate else self.tokenizer.readable
        return ChunkReader(readable, self.splitter, self.phrases, self.own_keys)

    @property
    def splitting(self) -> Hashable:
        tokenizer = self.tokenizer
        phrases = (tokenizer.stemming, frozenset(self._phrase_keys)) if self._phrase_keys else None
        contractions = self.splitter.contractions_kept
        left_out = tokenizer.remove_xml, tuple(tokenizer.boilerplate)
        return self._language, self._pretokenized, left_out, contractions, phrases

    def skips(self, word: str) -> bool:
        if self._pretokenized or self.splitter.with_signs or HAS_WORD.search(word):
            return False
        return not self.splitter.words(word)

    def words_in(self, word: str) -> list[str]:
        return word.split(" ") if " " in word and self._phrase_key(word) else [word]

    def with_real_words(self, words: list[str]) -> tuple[Tokenizer, bool]:
        # "experiment" is a word, and the stem of "experimental". The texts show which is meant.
        if self._forms or not self.possible_stems:
            return self.tokenizer, False
        parts = [part for word in words for part in word.split(" ")]
        real = self.possible_stems.intersection(self.spellings(parts))
        if not real:
            return self.tokenizer, False
        changes_counts = not real.isdisjoint(self.own_keys(parts))
        real.update(self.tokenizer.real_words)
        return replace(self.tokenizer, real_words=real), changes_counts

    def name_terms(
        self, keys: list[str], words: list[str], uses: np.ndarray, rows: np.ndarray
    ) -> Naming:
        terms = self._commonest_forms(keys, words, uses, rows)
        if self._forms:
            terms = list(map(self._forms.get, keys, terms))
        has_form = [
            bool(term) and key[0] != LEFT_OUT for key, term in zip(keys, terms, strict=True)
        ]
        forms = dict(zip(compress(keys, has_form), compress(terms, has_form), strict=True))
        forms.update(self._forms)

        # The rest are n-grams, words that are left out, and words that stand only inside phrases.
        dropped_keys = {BREAK.join(run) for run in self.dropped_runs}
        dropped = []
        for row in np.flatnonzero(np.logical_not(has_form)).tolist():
            key = keys[row]
            if key[0] == LEFT_OUT:
                terms[row] = key
            else:
                terms[row] = "_".join(
                    [forms.get(part) or BREAK + part for part in key.split(BREAK)]
                )
            if key in dropped_keys:
                dropped.append(row)

        # A phrase and an n-gram of the same words are shown alike.
        joins_words = self.tokenizer.ngram_sizes[-1] > 1 or self._pretokenized
        may_repeat = joins_words and any("_" in form for form in forms.values())
        return Naming(replace(self.tokenizer, forms=forms), terms, dropped, may_repeat)

    def with_forms_of(self, terms: list[str], keep_others: bool = False) -> Tokenizer:
        if list(self._forms.values()) == terms:
            return self.tokenizer
        forms = self.forms_for(terms)
        if keep_others:
            forms.update(self._forms)
        return replace(self.tokenizer, forms=forms)

    def without_forms(self) -> Tokenizer:
        return replace(self.tokenizer, forms={}, real_words=())

    # Choosing the forms.

    def forms_for(self, terms: list[str]) -> dict[str, str]:
        """The part of the ``forms`` that these terms need, in their order."""
        key_of = {form: key for key, form in self._forms.items()}
        if self.tokenizer.ngram_sizes[-1] > 1:
            # An n-gram needs the forms of its terms, which may hold an underscore themselves.
            most = max((form.count("_") for form in key_of), default=0) + 1
            terms = [
                "_".join(parts[start : start + size])
                for parts in (term.split("_") for term in terms)
                for size in range(1, min(most, len(parts)) + 1)
                for start in range(len(parts) - size + 1)
            ]
        return {key_of[term]: term for term in terms if term in key_of}

    def _commonest_forms(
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

    # Judging words.

    def _countable(self, text: str) -> str:
        return self.boilerplate.blank(self.tokenizer.readable(text))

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
        stems = zip(self.tokenizer._stem(to_stem), spellings, strict=True)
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
        count, tokenizer = len(keys), self.tokenizer
        lengths = np.fromiter(map(len, spellings), np.intp, count)
        mask = lengths < (tokenizer.min_word_length or 0)
        if tokenizer.max_word_length is not None:
            mask |= lengths > tokenizer.max_word_length
        mask |= np.fromiter(map(self._stop_words.__contains__, spellings), bool, count)
        if self._listed:
            mask |= np.fromiter(map(self._listed.__contains__, keys), bool, count)
        if tokenizer.remove_numbers:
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
        if word == PARAGRAPH_END or kind in self._removed_kinds:
            return kind
        if kind not in ("word", "number") and not self._pretokenized:
            return ""
        shortest, longest = self.tokenizer.min_word_length, self.tokenizer.max_word_length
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
            is_run = len(words) > 1 and len(words) in self.tokenizer.ngram_sizes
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
            if key == word or word in self.tokenizer.real_words:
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
        for target, sources in self.tokenizer.merge.items():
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


class _KeyFinder:
    """Locates the words that may have these ``keys``. It gets quicker with each text."""

    def __init__(self, rules: StudyRules, keys: Collection[str]) -> None:
        self._rules = rules
        merged = {key for key, into in rules.merged_into.items() if into in keys}
        # Any phrase may take a word away from a term, so the words of all of them matter.
        self._relevant_keys = merged.union(keys, *rules.phrases.phrases)
        self._seen_chunks: set[str] = set()
        self._relevant_chunks: set[str] = set()

    def locate(self, text: str) -> list[Located]:
        """The words of the chunks that matter, with a break in place of the others."""
        if self._rules.tokenizer.pretokenized:
            return self._rules.locate(text)
        text = self._rules.boilerplate.blank(text)
        chunks = set(CHUNK.findall(text))
        self._learn_chunks([chunk for chunk in chunks - self._seen_chunks if chunk[0] != "\n"])
        relevant = chunks & self._relevant_chunks
        if not relevant:
            return []
        located = []
        last = -1
        for number, chunk in enumerate(CHUNK.finditer(text)):
            if chunk[0] not in relevant:
                continue
            offset = chunk.start()
            if number > last + 1:
                located.append(Located(offset, offset, PARAGRAPH_END))
            for start, end, word in self._rules.locate_in_chunk(chunk[0]):
                located.append(Located(offset + start, offset + end, word))
            last = number
        return self._rules.join_phrases(located)

    def _learn_chunks(self, chunks: list[str]) -> None:
        self._seen_chunks.update(chunks)
        splitter = self._rules.splitter
        for positions, words, sizes in splitter.split_all(splitter.lower_ascii(chunks)):
            keys = zip(positions.repeat(sizes).tolist(), self._rules.own_keys(words), strict=True)
            self._relevant_chunks.update(
                chunks[at] for at, key in keys if key in self._relevant_keys
            )
            if splitter.with_signs:
                # A chunk without a word or a sign does not end a phrase.
                self._relevant_chunks.update(chunks[at] for at in positions[sizes == 0].tolist())


def _normalize_entries(entries: Iterable[str] | None, argument: str) -> tuple[str, ...]:
    tidy = (" ".join(entry.split()) for entry in word_list(entries, argument))
    return tuple(dict.fromkeys(filter(None, tidy)))


def _join_as_term(words: Iterable[str]) -> str:
    """The words of a phrase as one, with an underscore wherever people would write a space."""
    text = ""
    for word in words:
        is_tight = (
            not text or text[-1] == "'" or (UNSPACED.match(word) and UNSPACED.match(text[-1]))
        )
        text += word if is_tight else f"_{word}"
    return text
