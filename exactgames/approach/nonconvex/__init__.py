"""Targets that need not be convex. Such a set is approachable exactly when it contains a B-set.

`decide` puts the game and the target's pieces in a `context`, and lets three kinds of search take turns on it:
`subsets` looks for a B-set inside the target, `removals` for a proof that there is none, and `exclusion` for a
way in which Nature stays clear of it. All of them use the B-set test of `bsets`, which comes down to convex
questions. The first conclusion goes to the checker, and becomes a `result`.

`line` and `products` reduce special targets, `pieces` and `payoffs` hold the geometry, and `horizon` solves the
game of n stages. Throughout, R(y) = {g(x, y) : x} is what the player can reach against Nature's mix y, and
S(x) = {g(x, y) : y} is where his mix x keeps the expected payoff.
"""
