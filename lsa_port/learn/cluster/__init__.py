"""Grouping documents or rows without labels: k-means and hierarchical clustering.

The scores that compare clusters with labels belong here too.
"""
