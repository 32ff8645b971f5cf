"""How much each predictor adds to a baseline model of what people did. docs/comparison.md explains.

design      the rows and columns of one outcome's regressions
fitting     least squares, or with `intercepts` for participants and words
robust      tests that do not take the rows to be independent
held_out    cross-validation, and the paired test between predictors
outcome     all of these, and the `shapes` of the effects, for one outcome
tables      the same for every outcome, with `caveats`
"""
