"""Proving that a set contains no B-set, by removing it bit by bit (Perchet 2014, proof of Prop 1.4).

Let the average payoff be e, and let Nature play the mix y until those stages are the share s of all stages.
Whatever the player does, the expected average is then in the polytope (1 − s)·e + s·R(y), the *landing set*.
A B-set through e meets every landing set of e. So if one misses the target, then e is in no B-set inside the
target, and nor are the points around e. They are removed. That leaves less to miss, so more can be removed, and
if nothing is left there is no B-set. With s = 1 the landing set is R(y) for every e, and all goes at once.

1. `enclosures` covers the target, within the payoffs' hull, by polytopes: the *cells*.
2. `candidates` guesses in floats which (e, y, s) have a landing set far from all cells.
3. `separation` finds exact hyperplanes between that landing set and the cells. The region to remove is all
   the points whose landing sets lie beyond these same hyperplanes.
4. `pruning` cuts the region out of the cells, records the step for `checker.removals`, and repeats from 2.
   At the start, and whenever the guesses remove nothing, it runs the B-set test on the cells: either they are a
   B-set, or the test's failing pair gives a removal.
"""
