"""The lists ``drop``, ``keep``, ``merge`` and ``phrases``, changed so that they stay consistent."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from lsa_port.errors import LsaError, Setting
from lsa_port.study.settings import Settings
from lsa_port.study.words.tokenizers import standard_list
from lsa_port.text import StudyTokenizer, Tokenizer
from lsa_port.text.words.patterns import HAS_WORD


class Edit(NamedTuple):
    """``setting`` names the list that holds ``words``. Only a merge has an ``into``."""

    setting: str
    words: str
    into: str = ""


class WordLists:
    """A working copy of the lists. Entries are compared as terms: "Hotels" is "hotel"."""

    def __init__(self, settings: Settings, tokenizer: Tokenizer) -> None:
        self._settings, self._tokenizer = settings, tokenizer
        self._keys: dict[str, tuple[str, ...]] = {}
        self.edits = [
            *(Edit("drop", entry) for entry in settings.drop),
            *(Edit("keep", entry) for entry in settings.keep),
            *(
                Edit("merge", entry, name)
                for name, entries in settings.merge.items()
                for entry in entries or [name]
            ),
            *(Edit("phrases", entry) for entry in settings.phrases),
        ]
        if not isinstance(settings.stopwords, bool):
            own, standard = settings.stopwords, standard_list(settings.language)
            added, removed = set(own).difference(standard), set(standard).difference(own)
            changes = [f"+{word}" for word in sorted(added)] + [f"−{w}" for w in sorted(removed)]
            self.edits += [Edit("stopwords", ", ".join(changes))] * bool(changes)

    def changes(self) -> dict[str, Any]:
        """The settings that hold these edits."""
        lists: dict[str, Any] = {"drop": [], "keep": [], "phrases": [], "merge": {}}
        for setting, words, into in self.edits:
            if setting == "merge":
                lists["merge"].setdefault(into, []).extend([words] * (words != into))
            elif setting != "stopwords":
                lists[setting].append(words)
        return lists

    def edits_of(self, terms: Iterable[str]) -> list[Edit]:
        keys = set(map(self._key, terms))
        return [
            edit
            for edit in self.edits
            if edit.setting != "stopwords"
            and (self._key(edit.words) in keys or (edit.into and self._key(edit.into) in keys))
        ]

    def add(self, setting: str, entries: Iterable[str], into: str = "") -> None:
        listed = {self._key(edit.words) for edit in self.edits if edit.setting == setting}
        for entry in entries:
            if (key := self._key(entry)) not in listed:
                listed.add(key)
                self.edits.append(Edit(setting, entry, into))

    def remove(self, setting: str, entries: Iterable[str]) -> None:
        keys = set(map(self._key, entries))
        self.edits = [
            edit
            for edit in self.edits
            if edit.setting != setting or self._key(edit.words) not in keys
        ]

    def undrop(self, entries: Collection[str]) -> list[str]:
        """Gives those that were dropped: themselves, or with the term that they count as."""
        dropped = {self._key(edit.words) for edit in self.edits if edit.setting == "drop"}
        into = {self._key(edit.words): edit.into for edit in self.edits if edit.into}
        names = {entry: [entry, into.get(self._key(entry), entry)] for entry in entries}
        self.remove("drop", [name for both in names.values() for name in both])
        return [entry for entry in entries if dropped.intersection(map(self._key, names[entry]))]

    def take_back(self, edits: Collection[Edit]) -> None:
        self.edits = [edit for edit in self.edits if edit not in edits]

    def merge(self, terms: Collection[str], into: str) -> None:
        """A term that names a group brings the group, and one within a group leaves it."""
        keys = set(map(self._key, terms))
        merges = [edit for edit in self.edits if edit.setting == "merge"]
        for edit in merges:
            # The target may already count as another term, which the new words then join.
            if self._key(edit.words) == self._key(into) and self._key(edit.into) not in keys:
                into = edit.into
        keys.add(self._key(into))
        brought = [edit for edit in merges if self._key(edit.into) in keys]
        members = [*(edit.words for edit in brought), *terms]
        self.take_back(set(brought))
        self.remove("merge", [into, *members])
        self.remove("drop", [into, *terms])
        others = [each for each in members if self._key(each) != self._key(into)]
        self.add("merge", others or [into], into)

    def add_phrases(self, phrases: Collection[str]) -> None:
        for phrase in phrases:
            if len(self._key(phrase)) < 2:
                raise LsaError(Setting("phrases"), f" have two words or more, unlike {phrase!r}.")
        self.add("phrases", phrases)

    def _key(self, entry: str) -> tuple[str, ...]:
        if entry not in self._keys:
            self._keys[entry] = self._stems_in(entry.replace("_", " ")) or (entry,)
        return self._keys[entry]

    def _stems_in(self, entry: str) -> tuple[str, ...]:
        if not isinstance(self._tokenizer, StudyTokenizer):
            return tuple(entry.lower().split())
        rules = self._tokenizer._rules
        words = rules.entry_words(entry)
        return tuple(rules.own_keys([word for word in words if HAS_WORD.search(word)] or words))
