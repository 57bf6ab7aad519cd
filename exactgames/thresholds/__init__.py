"""The value of a parameter at which a target becomes approachable.

`search` narrows a `Bracket` of two certified decisions, steered by `estimate`. If the problem is a polynomial
`family`, `monotone` may show that the verdict changes only once, and `proof` at which algebraic number, from the
candidates of `elimination`. The checker does not repeat those two arguments; docs/thresholds.md gives them.
`lemmas` does the same for the best constant of a lemma.
"""
