"""Learning from documents: selecting terms, classifying, evaluating, clustering and explaining.

The adapters for scikit-learn are in `lsa_port.learn.scikit`, which is imported on its own.
"""

from lsa_port.learn.bayes import naive_bayes
from lsa_port.learn.classifier import Classifier
from lsa_port.learn.clustering import Clustering, cluster_table, nmi, purity
from lsa_port.learn.evaluation import Evaluation, evaluate
from lsa_port.learn.experiment import Experiment
from lsa_port.learn.explaining import Explanation, explain_class
from lsa_port.learn.hierarchy import Hierarchy, hierarchical
from lsa_port.learn.k_means import KMeansRounds, kmeans, kmeans_curve, kmeans_rounds
from lsa_port.learn.nearest import DecisionRegions, decision_regions, knn, rocchio
from lsa_port.learn.selection import select_terms
from lsa_port.learn.splits import stratified_split
from lsa_port.learn.support_vectors import svm
from lsa_port.learn.term_scores import (
    Contingency,
    chi_square,
    contingency,
    mutual_information,
    term_table,
)
from lsa_port.learn.trees import decision_tree

__all__ = [
    "Classifier",
    "Clustering",
    "Contingency",
    "DecisionRegions",
    "Evaluation",
    "Experiment",
    "Explanation",
    "Hierarchy",
    "KMeansRounds",
    "chi_square",
    "cluster_table",
    "contingency",
    "decision_regions",
    "decision_tree",
    "evaluate",
    "explain_class",
    "hierarchical",
    "kmeans",
    "kmeans_curve",
    "kmeans_rounds",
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
