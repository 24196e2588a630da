"""Finding documents and terms: `searching` has the methods of `Study`, and `hits` ranks.

The rest reads a query's operators and conditions, and cuts its snippets.
"""
