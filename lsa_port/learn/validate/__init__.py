"""Measuring classifiers: splits, cross-validation, and precision, recall and F.

Whatever must be fitted again in each fold is wired together here.
"""
