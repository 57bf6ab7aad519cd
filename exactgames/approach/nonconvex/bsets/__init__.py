"""Is a set a B-set? It is unless it has a *failing pair*: a point e and a proximal normal p there, for which no
mix x has ⟨p, g(x, y) − e⟩ <= 0 for all y (Perchet 2014, Lemma 1.2).

`decide` hands a union of polyhedra to `strata`, and a curved set to `gradients`, for which `rational` finds exact
points. `pairs` tests one pair, and proves that a failing one is proximal.
"""
