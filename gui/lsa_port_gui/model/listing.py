"""Documents to list, with their scores and snippets."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.searching import label_of, text_of
from lsa_port_gui.model.sheet import text_columns
from lsa_port_gui.model.state import State

_LONGEST_SEARCHED = 20_000
_EXPORTED_START = 300


@dataclass(frozen=True, eq=False)
class Listing:
    """Documents to list. ``scores`` has their names as its index, and a few columns."""

    state: State
    scores: pd.DataFrame
    terms: Sequence[str] = ()
    starred: Collection[str] | None = None
    note: Callable[[str], str] | None = None

    @classmethod
    def of(
        cls, state: State, names: Sequence[str] | pd.Index, terms: Sequence[str] = ()
    ) -> "Listing":
        return cls(state, pd.DataFrame(index=pd.Index(names, dtype=object)), terms)

    def snippet(self, name: str, width: int) -> lp.Snippet:
        _, text = self.title_and_text(name)
        return lp.snippet(text, self.terms, tokenizer_of(self.state), width)

    def title_and_text(self, name: str) -> tuple[str, str]:
        """A paper is known by its title, which is blank unless such a column starts the texts."""
        text = text_of(self.state, name)[:_LONGEST_SEARCHED]
        first, *others = text_columns(self.state.study)
        title, _, rest = text.partition("\n\n")
        if others and rest and str(first).casefold() == "title":
            return lp.one_line(title), rest
        return "", text

    def note_on(self, name: str) -> str:
        return lp.one_line(self.note(name) if self.note else label_of(self.state, name))

    def table(self) -> pd.DataFrame:
        """To export: the scores, with each document's label and the start of its text."""
        state, table = self.state, self.scores.rename_axis("document")
        if self.note or state.labels is not None:
            table = table.assign(label=list(map(self.note_on, table.index)))
        if state.corpus is None:
            return table
        texts = (state.corpus.text(name)[:1000] for name in table.index)
        return table.assign(start=[lp.snippet(text, width=_EXPORTED_START).text for text in texts])


def tokenizer_of(state: State) -> lp.Tokenizer | None:
    return state.space.recipe.tokenizer if state.space else None
