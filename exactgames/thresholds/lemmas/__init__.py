"""The best constant of a lemma.

`search` narrows a `Bracket` of two certified answers. `estimate` pushes counterexamples towards the change, and
suggests its value and the points that show it to be sharp. `proof` has those suggestions proved as lemmas of their
own, made by `family`. docs/lemmas.md gives the argument.
"""
