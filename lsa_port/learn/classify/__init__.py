"""The classifiers: a file for each method, and the contract that they share.

They learn from features that are ready; choosing those is `select`, and testing is `validate`.
"""
