"""Finding documents and terms: `searching` has the methods of `Study`, and `hits` ranks.

The rest reads a query's operators, finds its phrases and cuts its snippets.
"""
