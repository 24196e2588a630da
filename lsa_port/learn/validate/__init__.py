"""Splits, cross-validation and the measures of a classifier."""
