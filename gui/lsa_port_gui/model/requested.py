"""The analyses that the user has asked for in the views."""

from collections.abc import Container

from lsa_port_gui.model.analyses import Analysis, Associate
from lsa_port_gui.model.classifying import Curve, Evaluate, Train
from lsa_port_gui.model.clustering import Tree, WcssCurve
from lsa_port_gui.model.comparing import comparisons
from lsa_port_gui.model.explaining import Explain, TermTable
from lsa_port_gui.model.groups import groups_by, trends_over
from lsa_port_gui.model.poles import Poles
from lsa_port_gui.model.state import State
from lsa_port_gui.model.suggesting import Predict, Suggest
from lsa_port_gui.model.themes import themes_of
from lsa_port_gui.model.words import Concordance


def requested(state: State, computed: Container[Analysis]) -> list[Analysis]:
    """In the order of the exported script. Those that only a tab asks for count if ``computed``."""
    choices, space = state.choices, state.space
    assert space is not None
    found: list[Analysis] = []
    if not space.recipe.unknown:
        query = state.study.plain_query(choices.search.text)
        if choices.associate.is_on and (terms := space.read_query(query).terms):
            term = choices.associate.term if choices.associate.term in terms else terms[0]
            found.append(Associate(term, choices.associate))
        found += comparisons(choices.compare).values()
    if state.corpus is not None and choices.words.term.strip():
        found.append(Concordance(choices.words.term))
    if choices.dimensions.rotated:
        found.append(Poles(rotated=True))
    if (themes := themes_of(state)) in computed or (state.corpus and len(state.corpus) > 1):
        found.append(themes)
    crossed = [
        groups_by(state, choices.themes.by or ""),
        trends_over(state, choices.themes.over or ""),
    ]
    found += [each for each in (*crossed, WcssCurve(), Tree()) if each in computed]
    if state.counts is not None and len(classes := state.classes) > 1:
        if choices.terms.label in classes:
            found.append(TermTable(choices.terms))
        found += [Predict()] * (Suggest.chosen(state) is not None)
        found += map(Evaluate, choices.classify.runs)
        if (run := choices.classify.run) is not None:
            found += [Curve(run, choices.classify.curve)] if choices.classify.curve else []
            found += [Train(run)] if choices.classify.text.strip() else []
        if choices.explain.label in classes and choices.explain.terms:
            found.append(Explain(choices.explain))
    return found
