"""A study's documents as the rows of the user's table: picking, labelling and adding them.

`methods.Documents` holds what `Study` offers of this.
"""
