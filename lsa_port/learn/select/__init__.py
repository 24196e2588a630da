"""Scoring terms against classes, and keeping the best.

The steps from plain counts to the weighted matrix are here too, for folds and studies alike.
"""
