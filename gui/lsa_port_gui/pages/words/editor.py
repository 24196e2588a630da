"""Drops, keeps, merges and joins terms, each as one named step that Undo takes back."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import pandas as pd
from PySide6.QtWidgets import QWidget

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.words import ListDialog, MergeDialog, PhraseDialog
from lsa_port_gui.jobs import message_for
from lsa_port_gui.model.edits import Edit
from lsa_port_gui.model.word_edits import can_edit_words, name_of_edits, named

_MOST_AT_ONCE = 500


class Offer(NamedTuple):
    """Something to do with some terms. ``verb`` is for a button, and ``text`` for a menu."""

    verb: str
    text: str
    run: Callable[[], object]
    is_possible: bool
    key: str = ""


class WordEditor:
    """Builds on the latest settings, so that edits can follow each other while a fit runs."""

    def __init__(self, controller: Controller, parent: QWidget) -> None:
        self._controller, self._parent = controller, parent

    @property
    def study(self) -> lp.Study:
        return self._controller.latest_study

    def offers(self, terms: Sequence[str]) -> list[Offer]:
        """The four edits, of which some may not be possible."""
        state, settings, names = self._controller.state, self._controller.wanted, named(terms)
        can_edit = can_edit_words(state)
        has_terms = can_edit and bool(terms)
        counted = pd.Index([]) if state.counts is None else state.counts.terms
        is_counted = counted.get_indexer(pd.Index(terms, dtype=object)) >= 0
        may_be_left_out = settings.min_docs or settings.max_docs or settings != state.settings
        can_keep = has_terms and bool(may_be_left_out or not is_counted.all())
        merging = f"Merge {names}…" if len(terms) > 1 else f"Merge {names} with…"
        if terms and not is_counted.any() and all(" " in term for term in terms):
            phrasing = f"Make {'a phrase' if len(terms) == 1 else 'phrases'} of {names}"
            phrase = self.reporting(self.add_phrases, terms)
        else:
            phrasing, phrase = "Make a phrase…", partial(self._ask_for_phrase, terms)
        can_merge = can_edit and settings.word_rules != "r"
        return [
            Offer("Drop", f"Drop {names}", self.reporting(self.drop, terms), has_terms, "Del"),
            Offer("Keep", f"Keep {names}", self.reporting(self.keep, terms), can_keep, "K"),
            Offer("Merge…", merging, partial(self._ask_to_merge, terms), can_merge, "M"),
            Offer("Make phrase", phrasing, phrase, can_edit, "P"),
        ]

    def offer_to_take_back(self, edits: pd.DataFrame, key: str = "") -> Offer:
        is_possible = can_edit_words(self._controller.state) and not edits.empty
        run = self.reporting(self.take_back, edits)
        return Offer("Take back", f"Take back {name_of_edits(edits)}", run, is_possible, key)

    def drop(self, terms: Sequence[str]) -> None:
        self._edit_list(f"Drop {named(terms)}", lp.Study.drop_terms, terms)

    def keep(self, terms: Sequence[str]) -> None:
        self._edit_list(f"Keep {named(terms)}", lp.Study.keep_terms, terms)

    def merge(self, terms: Sequence[str], into: str | None) -> None:
        study = self.study.merge_terms(terms, into)
        into = into or terms[0]
        others = [term for term in terms if term != into] or terms
        self._use(f"Merge {named(others)} into {named([into])}", study)

    def add_phrases(self, phrases: Sequence[str]) -> None:
        name = f"Make {'a phrase' if len(phrases) == 1 else 'phrases'} of {named(phrases, 'run')}"
        self._use(name, self.study.add_phrases(phrases))

    def take_back(self, edits: pd.DataFrame) -> None:
        self._use(f"Take back {name_of_edits(edits)}", self.study.take_back(edits))

    def use_stop_words(self, words: Sequence[str], name: str = "Edit the stop list") -> None:
        self._use(name, self.study.with_stop_words(words))

    def ask_for_words(self) -> None:
        uses = {
            "Drop these words": self.drop,
            "Keep these words": self.keep,
            "Make phrases of these": self.add_phrases,
        }
        ListDialog(self._parent, "Your own words", uses).open()

    def ask_for_stop_words(self) -> None:
        uses = {"Use": self.use_stop_words}
        ListDialog(self._parent, "The stop list", uses, sorted(self.study.stop_words)).open()

    def reporting(self, edit: Callable[..., object], *arguments: object) -> Callable[[], None]:
        """The edit as an action that shows its own refusal."""

        def run() -> None:
            try:
                edit(*arguments)
            except lp.LsaError as error:
                self._controller.report(message_for(error))

        return run

    def _ask_to_merge(self, terms: Sequence[str]) -> None:
        complete = self._controller.state.vocabulary.starting_with
        MergeDialog(self._parent, terms, complete, self.merge).open()

    def _ask_for_phrase(self, terms: Sequence[str]) -> None:
        words = " ".join(terms).replace("_", " ") + " " * (len(terms) == 1)
        complete = self._controller.state.vocabulary.starting_with
        PhraseDialog(self._parent, words, complete, lambda typed: self.add_phrases([typed])).open()

    def _edit_list(self, name: str, edit: Callable[..., lp.Study], terms: Sequence[str]) -> None:
        """Every entry of the lists is read again, which for long ones would hold up the window."""
        settings = self._controller.wanted
        if len(terms) + len(settings.drop) + len(settings.keep) <= _MOST_AT_ONCE:
            self._use(name, edit(self.study, terms))
        else:
            self._controller.change(name, Edit(lambda study, _: edit(study, terms), code=""))

    def _use(self, name: str, study: lp.Study) -> None:
        controller = self._controller
        if study.settings != controller.wanted:
            controller.began.emit()
            controller.use(study, name)
