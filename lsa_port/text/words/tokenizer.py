"""The tokenizer of a study."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any

from lsa_port.errors import LsaError, Setting
from lsa_port.text.languages import language_name
from lsa_port.text.packing import packed
from lsa_port.text.tokenizer import Located, Tokenizer, word_list
from lsa_port.text.tokens import token_spans
from lsa_port.text.words.patterns import BLANK_LINE, CHUNK, PARAGRAPH_END
from lsa_port.text.words.rules import Edits, Rules, standard_stop_words
from lsa_port.text.words.tags import without_tags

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
