"""What the documents are about: themes, their names and quotes, and the user's edits of them.

`methods` divide the documents, a `Partition` records the result, and `Themes` shows it.
"""
