"""Searches and comparisons, the lists of documents they give, and look-ups of a term or text."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import LP, SPACE, STUDY, Call, Variable
from lsa_port_gui.model.choices import AssociateChoice, CompareChoice, JudgedQuery, SearchChoice
from lsa_port_gui.model.sheet import text_columns
from lsa_port_gui.model.state import State

HITS = 50
_CLOSE_TERMS = 25
_TERMS_FOR_TEXT = 40
_SEARCHED_AT_ONCE = 50_000
_WORDS_WITH_SUGGESTIONS = 2
_LONGEST_SEARCHED = 20_000
_EXPORTED_START = 300
_SCORE_COLUMNS = {
    "both": ["score", "meaning", "words"],
    "meaning": ["meaning", "words"],
    "words": ["words", "meaning"],
}


@dataclass(frozen=True)
class SearchResult:
    """What the Search view shows. The first of the ``scores`` is the one that ranks the hits."""

    scores: pd.DataFrame
    terms: pd.Series
    known: Sequence[str] = ()
    unknown: Sequence[str] = ()
    ignored: Sequence[str] = ()
    required: Sequence[str] = ()
    excluded: Sequence[str] = ()
    reason: str | None = None
    suggestions: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Hits(Analysis):
    """The documents that a search finds. The view lists more than a script, and cuts snippets."""

    title = "Searching"
    needs = ("space", "rows")
    is_quiet = True
    search: SearchChoice
    is_for_view: bool = False

    def call(self, state: State) -> Call:
        search, by = self.search, ranking_of(state)
        options: dict[str, Any] = {"where": state.where}
        if by != state.study.rankings[0]:
            options["by"] = by
        if self.is_for_view:
            options.update(top=HITS, snippet_width=None)
        if search.like is not None:
            return Variable("hits", STUDY.similar_documents(search.like, **options))
        if search.relevant:
            options["relevant"] = list(search.relevant)
        return Variable("hits", STUDY.search(Variable("query", search.text), **options))


@dataclass(frozen=True)
class CloseTerms(Analysis):
    """The terms nearest to a search's query or document."""

    title = "Finding close terms"
    is_quiet = True
    search: SearchChoice
    top: int = 10

    def call(self, state: State) -> Call:
        if self.search.like is not None:
            return Variable("terms", STUDY.terms_near(self.search.like, top=self.top))
        query: Call = Variable("query", self.search.text)
        if _has_operators(state, self.search):
            query = STUDY.plain_query(query)
        return Variable("terms", STUDY.neighbors(query, top=self.top))


@dataclass(frozen=True)
class SlowSearch(Analysis):
    """`run_search` in the background, for a search that `is_slow`."""

    title = "Searching"
    needs = ("space", "rows")
    search: SearchChoice

    def run(self, state: State, progress: lp.Progress) -> SearchResult:
        return run_search(state, progress)


@dataclass(frozen=True)
class EvaluateSearch(Analysis):
    title = "Evaluating the search"
    queries: tuple[JudgedQuery, ...]

    def call(self, state: State) -> Call:
        return Variable("evaluation", STUDY.evaluate_search(_as_variable(self.queries)))

    def printouts(self, answer: Call, state: State) -> list[Call]:
        return [answer.means, answer.curve]


@dataclass(frozen=True)
class SearchByK(Analysis):
    """It tries its own values of k, and so outlasts a change of the study's."""

    title = "Evaluating at each k"
    needs = ("basis", "is_fixed")
    is_quiet = True
    queries: tuple[JudgedQuery, ...]

    def call(self, state: State) -> Call:
        return Variable("by_k", STUDY.evaluate_search_by_k(_as_variable(self.queries)))


@dataclass(frozen=True)
class _Comparison(Analysis):
    """A ``function`` of the library on the space and some texts. The view shows unknown words."""

    title = "Comparing"
    is_quiet = True
    function: str
    texts: tuple[str | tuple[str, ...], ...]

    def call(self, state: State) -> Call:
        if self.function == "similarity" and len(self.texts[0]) > lp.plot.MAX_HEAT_MAP_SIZE:
            raise lp.LsaError(
                f"Compare at most {lp.plot.MAX_HEAT_MAP_SIZE} at a time, or open them as a file."
            )
        texts = [text if isinstance(text, str) else list(text) for text in self.texts]
        return Variable(self.function, getattr(LP, self.function)(SPACE, *texts))


@dataclass(frozen=True)
class Associate(Analysis):
    title = "Associating"
    term: str
    choice: AssociateChoice

    def call(self, state: State) -> Call:
        choice = self.choice
        rows = SPACE if choice.in_space or state.weighted is None else STUDY.weighted
        terms = LP.associate(rows, self.term, choice.measure, choice.threshold)
        return Variable("associated", terms)


@dataclass(frozen=True, eq=False)
class Listing:
    """Documents to list. ``scores`` has their names as its index, and a few columns.

    ``passages`` are shown for the first rows, in place of their whole texts.
    """

    state: State
    scores: pd.DataFrame
    terms: Sequence[str] = ()
    starred: Collection[str] | None = None
    note: Callable[[str], str] | None = None
    passages: Sequence[str] = ()

    @classmethod
    def of(
        cls, state: State, names: Sequence[str] | pd.Index, terms: Sequence[str] = ()
    ) -> "Listing":
        return cls(state, pd.DataFrame(index=pd.Index(names, dtype=object)), terms)

    def snippet(self, row: int, width: int) -> lp.Snippet:
        if row < len(self.passages):
            text = self.passages[row]
        else:
            _, text = self.title_and_text(self.scores.index[row])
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
        return lp.one_line(self.note(name) if self.note else self.state.label_text(name))

    def table(self) -> pd.DataFrame:
        """To export: the scores, with each document's label and the start of its text."""
        state, table = self.state, self.scores.rename_axis("document")
        if self.note or state.labels is not None:
            table = table.assign(label=list(map(self.note_on, table.index)))
        if state.corpus is None:
            return table
        if len(self.passages) == len(table):
            return table.assign(passage=list(self.passages))
        texts = (state.corpus.text(name)[:1000] for name in table.index)
        return table.assign(start=[lp.snippet(text, width=_EXPORTED_START).text for text in texts])


def tokenizer_of(state: State) -> lp.Tokenizer | None:
    return state.space.recipe.tokenizer if state.space else None


def run_search(state: State, progress: lp.Progress = lambda stage, done: None) -> SearchResult:
    """The answer to the chosen search."""
    study, search = state.study, state.choices.search
    searching = Hits(search, is_for_view=True)
    terms = CloseTerms(search, _CLOSE_TERMS).run(state, progress)
    if search.like is not None:
        hits = searching.run(state, progress)
        return SearchResult(_scores(hits), terms, hits.attrs["terms"], reason=hits.attrs["reason"])

    query = study.space.read_query(study.plain_query(search.text))
    misspelt = query.unknown[:_WORDS_WITH_SUGGESTIONS]
    if study.space.docs.empty:
        scores, notes = pd.DataFrame(columns=["meaning"]), terms.attrs
    else:
        hits = searching.run(state, progress)
        scores, notes = _scores(hits), hits.attrs
    return SearchResult(
        scores,
        terms,
        known=query.terms,
        unknown=query.unknown,
        ignored=query.ignored,
        required=notes.get("required", ()),
        excluded=notes.get("excluded", ()),
        reason=notes["reason"],
        suggestions=tuple((word, term) for word in misspelt for term in study.suggest(word)),
    )


def is_slow(state: State) -> bool:
    """The first search for a phrase reads every text, and any search a large matrix."""
    search = state.choices.search
    if _has_operators(state, search):
        return True
    return search.is_asked and len(state.study.docs) > _SEARCHED_AT_ONCE


def ranking_of(state: State) -> str:
    """The chosen ranking, if this study can give it."""
    chosen, possible = state.choices.search.by, state.study.rankings
    return chosen if chosen is not None and chosen in possible else possible[0]


def read_queries(paths: Sequence[str], progress: lp.Progress) -> tuple[JudgedQuery, ...] | None:
    """From one file, or from two. ``None`` if the one lacks the judgements."""
    try:
        table = lp.read_queries(*paths)
    except lp.LsaError as error:
        if error.setting == "judgements" and len(paths) == 1:
            return None
        raise
    rows = zip(table.index, table["text"], table["relevant"], strict=True)
    return tuple(JudgedQuery(name, text, tuple(relevant)) for name, text, relevant in rows)


def scores_by_query(evaluation: lp.SearchEvaluation) -> pd.DataFrame:
    """Each query's text, unless that is its name, and its average precision under each ranking."""
    scores = {by: evaluation.by_query.loc[by, "AP"] for by in evaluation.means.index}
    table = evaluation.queries[["text"]].assign(**scores).rename_axis("query")
    return table.drop(columns="text") if (table["text"] == table.index).all() else table


def list_comparisons(choice: CompareChoice) -> dict[str, Analysis]:
    """The comparison of each mode that has been given enough to work on."""
    found: dict[str, Analysis] = {}
    items, essays, answers = map(_split_texts, (choice.items, choice.essays, choice.answers))
    if len(items) > 1:
        found["items"] = _Comparison("similarity", (items,))
    if choice.text.strip():
        found["text"] = _Comparison("coherence", (choice.text,))
    if essays and answers:
        found["essays"] = _Comparison("score_essays", (essays, answers))
    return found


def text_of(state: State, doc: str) -> str:
    """A document's text; where there is only a matrix, the terms that it holds."""
    if state.corpus is not None:
        return state.corpus.text(doc)
    if state.counts is None:
        return ""
    terms = _nonzero_by_size(state.counts[:, doc]).iloc[:_TERMS_FOR_TEXT]
    return ", ".join(term if n == 1 else f"{term} ({n:g})" for term, n in terms.items())


def documents_with(state: State, term: str) -> pd.Index:
    """The documents of the filter that hold a term, those that hold it most often first."""
    if state.counts is None or term not in state.counts.terms:
        return pd.Index([])
    return _nonzero_by_size(state.narrow(state.counts[term])).index


def neighbors_of(state: State, term: str) -> pd.Series:
    with lp.collected_warnings():
        return state.study.neighbors(term, _CLOSE_TERMS)


def find_term(space: lp.LSASpace, typed: str) -> str | None:
    """The term that a typed word stands for, whatever its case or ending."""
    if typed in space.terms:
        return typed
    terms = () if space.recipe.unknown else space.read_query(typed).terms
    return terms[-1] if terms else None


def _as_variable(queries: Sequence[JudgedQuery]) -> Call:
    plain = {each.name: {"text": each.text, "relevant": list(each.relevant)} for each in queries}
    return Variable("queries", plain)


def _has_operators(state: State, search: SearchChoice) -> bool:
    return search.like is None and state.study.plain_query(search.text) != search.text


def _scores(hits: pd.DataFrame) -> pd.DataFrame:
    return hits[_SCORE_COLUMNS[hits.attrs["by"]]].dropna(axis=1)


def _nonzero_by_size(counts: pd.Series) -> pd.Series:
    return counts[counts != 0].sort_values(ascending=False, kind="stable")


def _split_texts(typed: str) -> tuple[str, ...]:
    """The paragraphs of a text; if it has only one, its lines."""
    parts = re.split(r"\n\s*\n", typed.strip())
    if len(parts) == 1:
        parts = typed.splitlines()
    return tuple(part.strip() for part in parts if part.strip())
