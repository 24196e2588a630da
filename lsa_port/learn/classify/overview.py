"""The terms that speak most for each class of a linear model."""

from lsa_port.learn.classify.linear_rule import LinearRule
from lsa_port.learn.classify.rule import Model
from lsa_port.learn.classify.wording_features import Wording
from lsa_port.linalg import top_n

_SHOWN_TERMS = 8


def strongest_terms(model: Model, rule: LinearRule, wording: Wording | None) -> list[str]:
    """For each class, as one text, those whose weight is furthest above the classes' mean."""
    terms = model.terms if wording is None else model.terms[wording.lexicons[0].keys]
    usual = 0 if model.multi_label else rule.weights.mean(axis=1)
    texts = []
    for weights in rule.weights.T:
        lead = weights - usual
        lead = lead[: len(terms)] if model.basis is None else model.basis @ lead
        best = top_n(lead, _SHOWN_TERMS)
        texts.append(", ".join(terms[best[lead[best] > 0]]))
    return texts
