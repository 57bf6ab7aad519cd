"""The untrusted search for proofs and counterexamples of lemmas.

A proof. `proofs` turns a statement into goals, and `goals` tries tactics on each. A tactic extends a `draft`, which
holds the steps so far and the checker's context after them. The tactics in `factors`, `ends`, `inverses`, `known`,
`approximants` and `calculus` reduce a goal to others, and those in `boxes` and `identities` end a proof. An identity of
squares goes this way, which `plain` also offers for bare polynomials:

    goal and facts → `system` (polynomials) → `program` (bases of monomials)
        → `linear`, or `semidefinite` with `faces` (exact weights) → `system` (a step of the proof)

Last, `tidy` drops the facts that were not used.

A counterexample. `points` draws and optimises in floats, or takes a point from Z3 (`solver`), and rounds it until the
checker's evaluation accepts it.

`samples` and `floats` give values that only choose what to try. `trees` has small operations on terms.
"""
