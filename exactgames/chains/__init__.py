"""Invariant measures of non-negative matrices.

`measures.invariant_measures` reads a `Chain`, finds its closed `classes`, and solves the `balance` equations of each,
those of a sparse class by `elimination`. The flows are the certificate. `trees` derives the same measures without
solving equations, and `weights` gives one measure quickly, without a certificate, to strategies.
"""
