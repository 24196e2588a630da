"""The one redaction that takes out of a report what should not be handed to other people."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property

import regex

from lsa_port.core.errors import Message, Quoted
from lsa_port.study.findings import quote
from lsa_port.study.report.long_numbers import find_long_numbers
from lsa_port.study.settings import Settings
from lsa_port.text import StudyTokenizer, languages
from lsa_port.text.corpus import make_unique
from lsa_port.text.languages import standard_stop_words, stemmer
from lsa_port.text.spelling import plain_word
from lsa_port.text.words import UNSPACED, kind_of

WORD = regex.compile(r"[[\p{L}\p{M}]--" + UNSPACED.pattern + r"]+|\p{Nd}+", regex.V1)
"""A run of letters or of digits. It is smaller than a token, so that "Smith's" holds "Smith"."""
JOINED_SCRIPT = regex.compile(rf"{UNSPACED.pattern}|\p{{Hangul}}", regex.V1)
"""A letter of a script in which a name runs on into the next word, or in Korean into a particle."""

_NUMBER = "[number]"
_PIECE = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+")
_DIGITS = re.compile(r"\d+(?:[.,:]\d+)*")
_MAY_HAVE_ADDRESS = re.compile(r"@|\.[^\W\d]{2}|://")
_TAG = re.compile(r"[#@]\w+")
_HUMP = regex.compile(r"\p{Lu}\p{Ll}+")
_QUOTATION = re.compile("“[^“”]*”")
_END_OF_CLAUSE = re.compile(r"[.:](?:\s|$)")
# A term gives a masked number away if so many of its uses, or such a share of them, are in one.
_MIN_USES_AS_PIECE = 3
_MIN_SHARE_AS_PIECE = 0.1
# Stemmers know few endings of names, so outside English any short ending makes a form.
_SHORTEST_ROOT = 5
_LONGEST_ENDING = 4
_SHORTEST_IN_TAG = 4


class Redaction:
    """Masks long numbers, the addresses that are not studied, and the user's ``words``.

    ``texts`` are those that the report is on. They show which terms are pieces of what is masked.
    """

    def __init__(self, texts: Sequence[str], settings: Settings, words: Sequence[str] = ()) -> None:
        self._texts = texts
        self._settings = settings
        self._words = _MaskedWords(words, settings.language)
        self._tokenizer = StudyTokenizer(remove_xml=False)
        self._own_labels: set[str] = set()
        # The study's own rules keep an address whole, so only digits can be pieces.
        self._cuts_addresses = settings.word_rules != "readable"
        self._piece = _PIECE if self._cuts_addresses else _DIGITS

    def spare(self, labels: Iterable[object]) -> None:
        """Leave these alone from now on: they are the report's own, as ranges of numbers are."""
        self._own_labels.update(form for label in labels for form in (str(label), quote(label)))

    def text(self, text: object) -> str:
        """Anything that people wrote, such as a quote, a label or a title."""
        text = str(text)
        return text if text in self._own_labels else _replace_spans(text, self._find(text))

    def excerpt(self, excerpt: str, whole: str) -> str:
        """A part of a text, whose start or end may cut through a number."""
        whole, inner = " ".join(whole.split()), excerpt.strip("… ")
        offset = whole.find(inner) - excerpt.find(inner)
        spans = self._find(excerpt)
        if inner in whole:
            first = excerpt.find(inner)
            for start, end in find_long_numbers(whole):
                start, end = max(start - offset, first), min(end - offset, first + len(inner))
                if start < end:
                    spans.append((start, end, _NUMBER))
        return _replace_spans(excerpt, spans)

    def terms(self, terms: object) -> str:
        """A term, or a name or a list of terms. Any of them may be a piece of what is masked."""
        terms = str(terms)
        pieces = [
            (*piece.span(), self._pieces[piece[0]])
            for piece in self._piece.finditer(terms)
            if piece[0] in self._pieces
        ]
        return _replace_spans(terms, [*self._find(terms), *pieces])

    def sentence(self, sentence: str) -> str:
        """One of the report's own, where all that came from the user is in quotation marks.

        Its other words and its figures stay: to mask a Mr Fisher leaves Fisher's test alone.
        """
        if re.search("[“”]", _QUOTATION.sub("", sentence)):
            return self.text(sentence)
        return _QUOTATION.sub(lambda found: self.text(found[0]), sentence)

    def labels(self, labels: Iterable[Hashable]) -> dict[Hashable, str]:
        """What to call each of some groups or classes. They stay different from each other."""
        return _rename(labels, self.text)

    def theme_names(self, names: Iterable[Hashable]) -> dict[Hashable, str]:
        return _rename(names, self.terms)

    def _find(self, text: str) -> list[tuple[int, int, str]]:
        numbers = [(*span, _NUMBER) for span in find_long_numbers(text)]
        return [*self._find_addresses(text), *numbers, *self._words.find(text)]

    def _find_addresses(self, text: str) -> list[tuple[int, int, str]]:
        if not _MAY_HAVE_ADDRESS.search(text):
            return []
        is_masked = {
            "e-mail address": self._settings.remove_emails,
            "handle": self._settings.remove_handles,
            "link": self._settings.remove_links,
        }
        kinds = {span: kind_of(text[slice(*span)].lower()) for span in self._tokenizer.spans(text)}
        return [(*span, f"[{kind}]") for span, kind in kinds.items() if is_masked.get(kind)]

    @cached_property
    def _pieces(self) -> dict[str, str]:
        """The terms that a tokenizer cuts out of what is masked, each with its mask."""
        uses, masked_uses, masks = Counter[str](), Counter[str](), dict[str, str]()
        for text in self._texts:
            found = self._piece.findall(text.lower())
            if not found:
                continue
            uses.update(found)
            spans = [(*span, _NUMBER) for span in find_long_numbers(text)]
            if self._cuts_addresses:
                spans += self._find_addresses(text)
            for start, end, mask in spans:
                typed = text[start:end].lower()
                pieces = {*self._piece.findall(typed), *re.findall(r"\d+", typed)}
                masked_uses.update(pieces)
                masks |= dict.fromkeys(pieces, mask)
        found_pieces = {
            piece: masks[piece]
            for piece, count in masked_uses.items()
            if count >= _MIN_SHARE_AS_PIECE * uses[piece]
            or (count >= _MIN_USES_AS_PIECE and masks[piece] == _NUMBER)
        }
        stems = stem_words(list(found_pieces), self._settings.language)
        return dict(zip(stems, found_pieces.values(), strict=True)) | found_pieces


class _MaskedWords:
    """Finds each word of the user's ``entries`` in any form, letter case or accents.

    Where there are several entries their masks are numbered, so that two people stay two.
    """

    def __init__(self, entries: Sequence[str], language: str | None) -> None:
        self._language = language
        self._by_form: dict[str, str] = {}
        self._by_root: dict[str, str] = {}
        self._phrases: list[tuple[regex.Pattern[str], str]] = []
        small_words = set(map(plain_word, standard_stop_words(language)))
        for number, entry in enumerate(entries, 1):
            mask = "[masked]" if len(entries) == 1 else f"[masked {number}]"
            words = WORD.findall(entry)
            if len(words) != 1 or JOINED_SCRIPT.search(entry):
                self._phrases.append((_phrase_pattern(entry), mask))
            if JOINED_SCRIPT.search(entry):
                pieces = StudyTokenizer().words(entry)
                self._phrases += [(_phrase_pattern(piece), mask) for piece in pieces]
            if len(words) > 1:
                # An initial, or the "of" in a name, says nothing by itself.
                telling = [w for w in words if len(w) > 1 and plain_word(w) not in small_words]
                words = [*telling, "".join(words)]
            for word in words:
                self._add(word, mask)

    def find(self, text: str) -> list[tuple[int, int, str]]:
        if not self._by_form and not self._phrases:
            return []
        spans = [
            (*found.span(), mask) for each, mask in self._phrases for found in each.finditer(text)
        ]
        for found in (*WORD.finditer(text), *_HUMP.finditer(text)):
            mask = self._mask_of(found[0])
            if mask:
                spans.append((found.start(), found.end(), mask))
        for tag in _TAG.finditer(text):
            plain = plain_word(tag[0])
            spans += [
                (*tag.span(), mask)
                for form, mask in self._by_form.items()
                if len(form) >= _SHORTEST_IN_TAG and form in plain
            ]
        return spans

    def _add(self, word: str, mask: str) -> None:
        plain = plain_word(word)
        for form in (*self._forms_of(word), f"{plain}s"):
            self._by_form.setdefault(form, mask)
        root = plain.rstrip("aeiouyаеиоуыэюяй")
        if self._language != "english" and len(root) >= _SHORTEST_ROOT and root.isalpha():
            self._by_root.setdefault(root, mask)

    def _mask_of(self, word: str) -> str | None:
        forms = self._forms_of(word)
        roots = (forms[0][: len(forms[0]) - ending] for ending in range(_LONGEST_ENDING + 1))
        masks = [*map(self._by_form.get, forms), *map(self._by_root.get, roots)]
        return next(filter(None, masks), None)

    def _forms_of(self, word: str) -> list[str]:
        """The word and its stem. A stemmer needs the accents, so they go last."""
        return [plain_word(word), *map(plain_word, stem_words([word.lower()], self._language))]


def stem_words(words: list[str], language: str | None) -> list[str]:
    """A language without a stemmer has its words as they are."""
    if language is None or language not in languages()["stemming"]:
        return words
    return stemmer(language)(words)


def _phrase_pattern(entry: str) -> regex.Pattern[str]:
    """Its parts in order, with any spaces, hyphens or underscores between them."""
    parts = re.findall(r"[^\s_-]+", entry) or [entry]
    pattern = r"[\s_-]*".join(map(regex.escape, parts))
    if not JOINED_SCRIPT.search(entry):
        pattern = rf"(?<![\p{{L}}\p{{N}}]){pattern}(?![\p{{L}}\p{{N}}])"
    return regex.compile(pattern, regex.IGNORECASE)


def _replace_spans(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    """Spans that overlap take the mask of the first, and of the longest if they start together."""
    parts, done = [], 0
    for start, end, mask in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done:
            parts += [text[done:start], mask]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def _rename(names: Iterable[Hashable], redact: Callable[[object], str]) -> dict[Hashable, str]:
    names = list(dict.fromkeys(names))
    return dict(zip(names, make_unique([redact(name) for name in names]), strict=True))


def redact_note(note: Message, files: Iterable[str]) -> str:
    """A reader's warning as a report gives it. Of all that it quotes, only ``files`` are named.

    It ends with its first clause, since the examples and advice after that are for the analyst.
    """
    file_names = {repr(name): quote(name) for name in files}
    clause = ""
    for part in note.parts:
        if isinstance(part, Quoted) and part.text in file_names:
            clause += file_names[part.text]
            continue
        words, *rest = _END_OF_CLAUSE.split(Message(part).redacted, maxsplit=1)
        clause += words
        if rest:
            break
    return f"{clause}."
