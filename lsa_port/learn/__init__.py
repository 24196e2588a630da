"""Learning from documents and their labels, in a subfolder for each subject.

What the subjects share is here: labels, checks of options, and the adapters for scikit-learn.
"""

from lsa_port.learn.classify.bayes import naive_bayes
from lsa_port.learn.classify.classifier import Classifier
from lsa_port.learn.classify.nearest_centroid import rocchio
from lsa_port.learn.classify.nearest_neighbors import knn
from lsa_port.learn.classify.regions import DecisionRegions, decision_regions
from lsa_port.learn.classify.support_vectors import svm
from lsa_port.learn.classify.trees import decision_tree
from lsa_port.learn.cluster.clustering import Clustering
from lsa_port.learn.cluster.hierarchy import Hierarchy, hierarchical
from lsa_port.learn.cluster.kmeans_rounds import KMeansRounds, kmeans_rounds
from lsa_port.learn.cluster.kmeans_search import kmeans, kmeans_curve
from lsa_port.learn.cluster.scores import cluster_table, nmi, purity
from lsa_port.learn.explain.explaining import explain_class
from lsa_port.learn.explain.steps import Explanation
from lsa_port.learn.select.selection import select_terms
from lsa_port.learn.select.term_scores import (
    chi_square,
    contingency,
    mutual_information,
    term_table,
)
from lsa_port.learn.select.two_by_two import Contingency
from lsa_port.learn.validate.evaluation import Evaluation, evaluate
from lsa_port.learn.validate.experiment import Experiment
from lsa_port.learn.validate.splits import stratified_split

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
