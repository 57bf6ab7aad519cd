"""Closed sets of payoffs, each held as the exact constraints that a certificate states.

A `Target` is a `ConvexSet` (a `Polyhedron` or a `CurvedSet`) or one of the `unions`. Users get them from `shapes` and
`combinations`. A *form* is a tuple f that stands for the affine function f·(z, u, 1) of the payoff z and of any
auxiliary variables u; a convex set asks that its forms' values lie in a cone. Polyhedra are handled by exact linear
programs. For curved sets, `conic` guesses points in `standard` coordinates and confirms them exactly.
"""
