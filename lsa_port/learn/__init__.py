"""Selecting terms, classifying, clustering, and judging the results."""

from lsa_port.learn.bayes import naive_bayes
from lsa_port.learn.classifier import Classifier
from lsa_port.learn.cluster_scores import cluster_table, nmi, purity
from lsa_port.learn.clustering import Clustering
from lsa_port.learn.evaluation import Evaluation, evaluate
from lsa_port.learn.experiment import Experiment
from lsa_port.learn.explain import explain_class
from lsa_port.learn.explain_steps import Explanation
from lsa_port.learn.hierarchy import Hierarchy, hierarchical
from lsa_port.learn.kmeans_search import kmeans, kmeans_curve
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
    "Clustering",
    "Contingency",
    "Evaluation",
    "Experiment",
    "Explanation",
    "Hierarchy",
    "chi_square",
    "cluster_table",
    "contingency",
    "decision_tree",
    "evaluate",
    "explain_class",
    "hierarchical",
    "kmeans",
    "kmeans_curve",
    "knn",
    "mutual_information",
    "naive_bayes",
    "nmi",
    "purity",
    "rocchio",
    "select_terms",
    "stratified_split",
    "svm",
    "term_table",
]
