"""For regression tests of one's own theorems: hypothesis strategies, and assertions that print a witness."""

from proofs_check.testing.assertions import (
    assert_approachable,
    assert_b_set,
    assert_can_fail,
    assert_claim,
    assert_excludable,
    assert_holds,
    assert_no_counterexample,
    assert_not_approachable,
)
from proofs_check.testing.strategies import (
    approachable_sets,
    box_problems,
    chains,
    cone_problems,
    games,
    histories,
    mixes,
    numbers,
    points,
    polyhedra,
    polytopes,
    problems,
    scalar_games,
    unions,
)

__all__ = [
    "approachable_sets", "assert_approachable", "assert_b_set", "assert_can_fail", "assert_claim",
    "assert_excludable", "assert_holds", "assert_no_counterexample", "assert_not_approachable",
    "box_problems", "chains", "cone_problems", "games", "histories", "mixes", "numbers", "points",
    "polyhedra", "polytopes", "problems", "scalar_games", "unions",
]  # fmt: skip
