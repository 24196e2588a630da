"""The tokenizer of a study, with its quick ways to count many texts and to find terms in them.

Both rest on one fact: the words of a chunk, which is what stands between white space, do not depend
on its neighbours. So each distinct chunk is split only once. What a word is stands in `words`, and
which words are one term in `word_rules`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, compress
from typing import Any, Self

import numpy as np

from lsa_port.core.errors import LsaError, Setting
from lsa_port.text.languages import language_name, standard_stop_words
from lsa_port.text.markup import remove_tags
from lsa_port.text.numbering import (
    BREAK,
    Batch,
    GrowingArray,
    Numbering,
    Occurrences,
    PackedWords,
    WordReader,
    WordTable,
    in_parts,
    ranges,
    unpack_words,
)
from lsa_port.text.tokenizer import LEFT_OUT, Finder, Naming, Span, Tokenizer, word_list
from lsa_port.text.word_rules import Rules, WordLists
from lsa_port.text.words import (
    BLANK_LINE,
    CHUNK,
    HAS_WORD,
    PARAGRAPH_END,
    Located,
    split_plain_chunks,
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
_PIECES_BETWEEN_REPORTS = 2**12
# In a script without spaces a piece is a sentence, and to remember all would be to hold the texts.
_INNER_WORDS_REMEMBERED = 2**22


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

    kind = "study"
    word_rules = "readable"
    learns_forms = True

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
        if self._rules.splitter.with_signs and self.remove_punctuation and not self.pretokenized:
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
        rules, unseen = self._rules, dict(self._rules.names)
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
        dropped = self._show_runs(self._rules.dropped_runs)
        return [run for run in super().ngrams_of(terms) if run not in dropped]

    def readable(self, text: str) -> str:
        return remove_tags(text) if self.remove_xml and not self.pretokenized else text

    def spans(self, text: str) -> Iterator[Span]:
        # The two words of "weren't" have one place.
        return iter(dict.fromkeys((start, end) for start, end, _ in self.locate(text)))

    def analyze(self, words: list[str]) -> tuple[list[str], list[str]]:
        return self._rules.analyze(words)

    def keys_of_terms(self, terms: list[str]) -> list[str]:
        if self.pretokenized:
            return terms
        key_of = {form: key for key, form in self.forms.items()}
        unseen = [term for term in terms if term not in key_of]
        key_of.update(zip(unseen, self.analyze(unseen)[0], strict=True))
        return [key_of[term] for term in terms]

    def keys_of_entry(self, entry: str) -> tuple[str, ...]:
        tokens = self._rules.entry_words(entry)
        words = [token for token in tokens if HAS_WORD.search(token)]
        return tuple(self._rules.own_keys(words or tokens))

    def term_of_stem(self, entry: str) -> str:
        stems = self._rules.spellings(self.words(entry))
        return "_".join(self.forms.get(stem, "") for stem in stems)

    def spell(self, terms: list[str]) -> list[str]:
        return terms

    def show_word(self, word: str) -> str:
        if " " not in word or self.pretokenized:
            return word
        return self._rules.form_of(word).replace("_", " ")

    def join_words(self, words: Iterable[str]) -> str:
        # No space follows an elided word, as in "l'hôtel".
        return " ".join(words).replace("' ", "'")

    def locate(self, text: str) -> list[Located]:
        return self._rules.locate(text)

    def locator(self, words: list[str]) -> Callable[[str], list[Located]]:
        if len(words) != 1:
            return self.locate
        # A stop word can be in every text, so only the chunks that hold the word are split.
        return _KeyFinder(self._rules, self.analyze(words)[0], self.pretokenized).locate

    def finder(self, term: str) -> Finder:
        if self.ngrams != 1 and "_" in term:
            return super().finder(term)
        keys = [key for key, form in self.forms.items() if form == term]
        return _KeyFinder(self._rules, keys, self.pretokenized).spans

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
        return list(dict.fromkeys(_KeyFinder(self._rules, keys, self.pretokenized).spans(text)))

    def word_reader(self) -> WordReader:
        if self.pretokenized:
            return super().word_reader()
        return _ChunkReader(self._rules, self.readable)

    @cached_property
    def kept_terms(self) -> frozenset[str]:
        """The terms that ``keep`` names, as shown. Bounds on documents do not apply to them."""
        keys = (self._rules.merged_into.get(key, key) for key in self._rules.kept)
        words = (self.forms[key] for key in keys if key in self.forms)
        return frozenset(words) | self._show_runs(self._rules.kept_runs)

    def with_real_words(self, words: list[str]) -> tuple[Self, bool]:
        # "experiment" is a word, and the stem of "experimental". The texts show which is meant.
        rules = self._rules
        if self.forms or not rules.possible_stems:
            return self, False
        parts = [part for word in words for part in word.split(" ")]
        real = rules.possible_stems.intersection(rules.spellings(parts))
        if not real:
            return self, False
        changes_counts = not real.isdisjoint(rules.own_keys(parts))
        return replace(self, real_words=real.union(self.real_words)), changes_counts

    def name_terms(
        self, keys: list[str], words: list[str], uses: np.ndarray, rows: np.ndarray
    ) -> Naming:
        terms = self._rules.commonest_forms(keys, words, uses, rows)
        if self.forms:
            terms = list(map(self.forms.get, keys, terms))
        has_form = [
            bool(term) and key[0] != LEFT_OUT for key, term in zip(keys, terms, strict=True)
        ]
        forms = dict(zip(compress(keys, has_form), compress(terms, has_form), strict=True))
        forms.update(self.forms)

        # The rest are n-grams, words that are left out, and words that stand only inside phrases.
        dropped_keys = {BREAK.join(run) for run in self._rules.dropped_runs}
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
        joins_words = self.ngram_sizes[-1] > 1 or self.pretokenized
        may_repeat = joins_words and any("_" in form for form in forms.values())
        return Naming(replace(self, forms=forms), terms, dropped, may_repeat)

    def with_forms_of(self, terms: list[str], keep_others: bool = False) -> Self:
        if list(self.forms.values()) == terms:
            return self
        forms = self._forms_for(terms)
        if keep_others:
            forms.update(self.forms)
        return replace(self, forms=forms)

    def without_forms(self) -> Self:
        return replace(self, forms={}, real_words=())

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
            merged into them go too, since those may be rare.

        Examples
        --------
        >>> counts = lp.count_corpus(lp.Corpus(["Ann sails"]), lp.StudyTokenizer("english", True))
        >>> counts.recipe.tokenizer.restrict(["sails"]).forms
        {'sail': 'sails'}
        """
        forms = self._forms_for(word_list(terms, "terms"))
        rules = self._rules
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
            forms=forms,
            real_words=(),
        )
        still_listed = restricted._rules.possible_stems.intersection(self.real_words)
        return replace(restricted, real_words=still_listed)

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
            "mend_typography": True,
            "forms": dict(self.forms),
            "real_words": frozenset(self.real_words),
        }

    @cached_property
    def _rules(self) -> Rules:
        removed = {kind for kind, switch in _SWITCH_OF_KIND.items() if getattr(self, switch)}
        if self.pretokenized:
            removed &= {"number"}
        lists = WordLists(self.drop, self.keep, self.merge, frozenset(self.real_words), removed)
        return Rules(self, lists, self._stem)

    def _show_runs(self, runs: Iterable[tuple[str, ...]]) -> frozenset[str]:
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


def _normalize_entries(entries: Iterable[str] | None, argument: str) -> tuple[str, ...]:
    tidy = (" ".join(entry.split()) for entry in word_list(entries, argument))
    return tuple(dict.fromkeys(filter(None, tidy)))


class _ChunkReader(WordReader):
    """Reads texts whole, and splits each distinct piece of them once.

    A piece is a plain word, or a chunk that `split_plain_chunks` left whole.
    """

    def __init__(self, rules: Rules, readable: Callable[[str], str]) -> None:
        super().__init__(partial(_pack_whole, readable, rules.splitter.with_signs))
        self._rules = rules
        self._keys = Numbering()
        self._key_of_word = GrowingArray(np.int64)
        # The first two keys of each phrase, as one number. They are numbered before any other.
        openings = [key for phrase in rules.phrases.phrases for key in phrase[:2]]
        first, second = self._keys.numbers(openings).reshape(-1, 2).T
        self._openings = first << 32 | second
        self._keys_in_openings = len(self._keys.strings())
        self._forget_pieces()

    def unpack(self, texts: list[bytes]) -> PackedWords:
        splitter = self._rules.splitter
        return unpack_words(
            texts, lambda data: split_plain_chunks(data, splitter.with_signs, splitter.language)
        )

    def number(self, found: PackedWords, report: Callable[[], None]) -> Batch:
        if len(self._inner_words.values) > _INNER_WORDS_REMEMBERED:
            self._forget_pieces()
        pieces, new = self._table.numbers(found)
        for some in in_parts(new, _PIECES_BETWEEN_REPORTS):
            self._learn_pieces(some)
            report()
        return self._words_of(pieces, found.per_text)

    def in_order(self, batch: Batch) -> Occurrences:
        found = super().in_order(batch)
        return self._join_phrases(found) if len(self._openings) else found

    def _forget_pieces(self) -> None:
        self._table = WordTable()
        # Most pieces are one word, and have its number. The nth of the others has ~n.
        self._word_of_piece = GrowingArray(np.int32)
        # The words of those others end to end, where those of each start, and how many it has.
        self._inner_words = GrowingArray(np.int64)
        self._starts = GrowingArray(np.int64)
        self._sizes = GrowingArray(np.int64)

    def _learn_pieces(self, pieces: list[str]) -> None:
        places, groups, group_sizes = zip(*self._rules.splitter.split_all(pieces), strict=True)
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

    def _words_of(self, pieces: np.ndarray, per_text: np.ndarray) -> Batch:
        words = self._word_of_piece.values.take(pieces)
        at = np.flatnonzero(words < 0)
        others = ~words[at]
        sizes = self._sizes.values[others]
        inner = self._inner_words.values[ranges(self._starts.values[others], sizes)]
        words = np.insert(words, np.repeat(at, sizes), inner)
        # How many more words than pieces there are up to the end of each text.
        gained = np.append(0, np.cumsum(sizes - 1))[np.searchsorted(at, np.cumsum(per_text))]
        return Batch(words[words >= 0].astype(np.int64), per_text + np.diff(gained, prepend=0))

    def _join_phrases(self, found: Occurrences) -> Occurrences:
        word, text, texts = found
        words, finder = self.words.strings(), self._rules.phrases
        for new in in_parts(words[len(self._key_of_word.values) :]):
            self._key_of_word.extend(self._keys.numbers(self._rules.own_keys(new)))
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
        return Occurrences(word[stays], text[stays], texts)


def _pack_whole(readable: Callable[[str], str], with_signs: bool, text: str) -> bytes:
    text = readable(text)
    if with_signs:
        text = BLANK_LINE.sub(f" {PARAGRAPH_END} ", text)
    return text.encode(errors="surrogatepass")


class _KeyFinder:
    """Finds the uses of the terms with these ``keys``. It gets quicker with each text."""

    def __init__(self, rules: Rules, keys: Collection[str], pretokenized: bool) -> None:
        self._rules = rules
        self._keys = set(keys)
        self._pretokenized = pretokenized
        merged = {key for key, into in rules.merged_into.items() if into in self._keys}
        # Any phrase may take a word away from a term, so the words of all of them matter.
        self._relevant_keys = self._keys.union(merged, *rules.phrases.phrases)
        self._seen_chunks: set[str] = set()
        self._relevant_chunks: set[str] = set()

    def spans(self, text: str) -> list[Span]:
        """The start and end of each use in a readable text."""
        located = self.locate(text)
        words = list({each.word for each in located})
        analysis = zip(words, *self._rules.analyze(words), strict=True)
        hits = {word for word, key, reason in analysis if key in self._keys and not reason}
        return [(start, end) for start, end, word in located if word in hits]

    def locate(self, text: str) -> list[Located]:
        """The words of the chunks that matter, with a break in place of the others."""
        if self._pretokenized:
            return self._rules.locate(text)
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
