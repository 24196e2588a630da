"""Who says what, and when: the kinds of a table's columns, and themes and terms by group and time.

`grouping` has the methods of `Study`; `comparison` and `trends` have their results.
"""
