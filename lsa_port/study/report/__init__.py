"""A study as a document to hand over: `sections` and `methods` write it as `blocks`.

`web_page` and `word_file` lay those out, and know nothing of studies.
"""
