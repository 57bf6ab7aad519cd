"""For regression tests of one's own theorems: strategies for Hypothesis, and assertions for pytest.

A failed assertion prints the witness. An undecided question is a failure too.
"""

from collections.abc import Iterable
from typing import Any

from exactgames import Game, Target, bset, decide
from proofs_check.kit.claims import Claim, StatementCheck, Status
from proofs_check.kit.domains import instance
from proofs_check.kit.facts import Fact, certified
from proofs_check.kit.findings import examine
from proofs_check.kit.outcomes import SEARCH_EXAMPLES, run, search
from proofs_check.kit.random_instances import (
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

__tracebackhide__ = True


def _require(condition: object, witness: object) -> None:
    if not condition:
        raise AssertionError(str(witness))


def assert_claim(claim: Claim) -> None:
    """The claim earns its recorded status on its own instances."""
    outcome = run(claim)
    _require(outcome.as_recorded, outcome)


def assert_no_counterexample(claim: Claim, examples: int = SEARCH_EXAMPLES, seed: int = 0) -> None:
    """The claim, or its correction, holds on random instances, of which at least one really tests it."""
    outcome = search(claim, examples, seed)
    judged = outcome if outcome.correction is None else outcome.correction
    _require(judged.status is Status.VERIFIED, outcome)


def assert_can_fail(claim: Claim) -> None:
    """Each `broken` value makes a fact of the check false, and at least one refutes its conclusion."""
    check = claim.surviving
    _require(check.broken, f"{claim.id} declares no broken variant")
    findings = {name: examine(check, variant={name: value}) for name, value in check.broken.items()}
    for name, found in findings.items():
        _require(found.is_false, f"{claim.id} survives a broken {name}: {found}")
    refuted = any(found.status is Status.REFUTED for found in findings.values())
    _require(refuted, f"no broken variant of {claim.id} reaches its conclusion: {findings}")


def assert_holds(*facts: Fact | Iterable[Fact]) -> None:
    """Every one of these facts holds, and they are not all vacuous."""
    flat = (fact for part in facts for fact in ([part] if isinstance(part, Fact) else part))
    found = examine(StatementCheck(lambda: flat))
    _require(found.status in (Status.PROVED, Status.VERIFIED), f"{found.status}. {found.evidence}")


def _assert_verdict(result: Any, game: Game, target: Target, **expected: bool) -> None:
    wanted = ", ".join(f"{name} = {value}" for name, value in expected.items())
    witness = f"Expected {wanted} for {instance('', game, target)}\n{result}"
    _require(certified(result, **expected).holds, witness)


def assert_approachable(game: Game, target: Target, **options: Any) -> None:
    """The player can approach the target. `options` are those of `exactgames.decide`."""
    _assert_verdict(decide(game, target, **options), game, target, approachable=True)


def assert_not_approachable(game: Game, target: Target, **options: Any) -> None:
    """The player cannot approach the target, whether or not Nature can exclude it."""
    _assert_verdict(decide(game, target, **options), game, target, approachable=False)


def assert_excludable(game: Game, target: Target, **options: Any) -> None:
    """Nature can keep the average payoff away from the target."""
    _assert_verdict(decide(game, target, **options), game, target, excludable=True)


def assert_b_set(game: Game, target: Target, **options: Any) -> None:
    """The target meets Blackwell's condition at every point and proximal normal."""
    _assert_verdict(bset(game, target, **options), game, target, b_set=True)
