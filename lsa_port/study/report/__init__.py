"""A study as a document to hand over.

`reporting` gathers the results, `sections` writes them as `blocks`, and `redaction` keeps
private data out. The blocks become a web page or, in `word_file`, a Word file.
"""
