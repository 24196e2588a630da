"""Selecting terms, classifying, clustering, and judging the results."""

from lsa_port.learn.bayes import naive_bayes
from lsa_port.learn.classifier import Classifier
from lsa_port.learn.evaluation import Evaluation, evaluate
from lsa_port.learn.experiment import Experiment
from lsa_port.learn.nearest_centroid import rocchio
from lsa_port.learn.nearest_neighbors import knn
from lsa_port.learn.selection import select_terms
from lsa_port.learn.splits import stratified_split
from lsa_port.learn.support_vectors import svm
from lsa_port.learn.term_scores import chi_square, contingency, mutual_information, term_table
from lsa_port.learn.trees import decision_tree
from lsa_port.learn.two_by_two import Contingency

__all__ = [
    "Classifier",
    "Contingency",
    "Evaluation",
    "Experiment",
    "chi_square",
    "contingency",
    "decision_tree",
    "evaluate",
    "knn",
    "mutual_information",
    "naive_bayes",
    "rocchio",
    "select_terms",
    "stratified_split",
    "svm",
    "term_table",
]
