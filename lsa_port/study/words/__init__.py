"""A study's words: `vocabulary` shows them and `editing` changes them, as methods of `Study`.

`tokenizers` turns the settings into a tokenizer, and back.
"""
