"""What a study learns from its labels: `training` and `predicting` have the methods of `Study`.

`experiments` runs them on the study's own words and weights.
"""
