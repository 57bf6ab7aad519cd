"""Section 4.3, checking rules and smooth calibration by approachability.

For a checking rule, N counts its active stages and e is its mean error on them.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from sympy import symbols

from exactgames import CheckingRule, CheckingRules, RandomCheckingRules, SmoothCalibration
from exactgames.replay import replay
from proofs_check import PROVED, VERIFIED, Facts, at_most, below, claim, identity
from proofs_check.shared.calibration import CONDITIONAL_RULES, FINITE_RULES, HATS
from proofs_check.shared.instances import HALF
from proofs_check.shared.regret import OBSTINATE, Alter, as_given, positive, proof_steps

_RULES, _SMOOTH = "perchet.thm-4.6", "perchet.thm-4.7"


@claim(
    _RULES,
    "Theorem 4.6",
    VERIFIED,
    broken=OBSTINATE,
    case=FINITE_RULES,
    computed_by="exactgames.strategies.calibration.CheckingRules",
)
def deterministic_checking(alter: Alter = as_given) -> Facts:
    """Given a law on the rules that ignore the current forecast, a deterministic strategy has e → 0 for
    almost every rule that is active infinitely often.
    """
    for strategy in (CheckingRules(3, CONDITIONAL_RULES), CheckingRules(2)):
        yield from proof_steps(alter(strategy), "one-step")


@claim(
    f"{_RULES}.diagonal", "the proof of Theorem 4.6", PROVED, broken={"conditional": False}, step_of=_RULES
)
def no_drift_on_the_diagonal(conditional: bool = True) -> Facts:
    """If the outcome has the law p that was forecast, each rule's next error has mean 0. So g(p, p) = 0 for
    the weighted sum g of the errors.
    """
    tested, untested = symbols("t u")
    rule = CheckingRule({0}, {0, 1} if conditional else None)
    part, whole = rule.masses([tested, untested, 1 - tested - untested])
    yield identity(tested * (1 - part / whole) - untested * part / whole, 0)


@claim(
    f"{_RULES}.denominator",
    "the proof of Theorem 4.6",
    PROVED,
    broken={"activities": (HALF,)},
    step_of=_RULES,
)
def next_count(activities: Sequence[Any] = (0, 1)) -> Facts:
    """With X = 1 on an active stage and 0 on another, X/(1 + N) = X/(N + X)."""
    N = symbols("N")
    yield from (identity(X / (1 + N), X / (N + X)) for X in activities)


@claim(
    f"{_RULES}.step",
    "the proof of Theorem 4.6",
    VERIFIED,
    broken=OBSTINATE,
    step_of=_RULES,
    case="finitely many rules",
)
def interior_forecast(alter: Alter = as_given) -> Facts:
    """At stage n some forecast p with positive chances has g(p, ω) ≤ 1/n² for every outcome, where g is the
    mean over the rules of e·(next error)/(N + 1).
    """
    for rules in (CONDITIONAL_RULES, None):
        strategy = alter(CheckingRules(3, rules))
        yield from proof_steps(strategy, "drift")
        for at in replay(strategy, "oakes-dawid", 10, inequalities=[]).trace:
            yield below(0, min(strategy.forecast(at.state)), n=at.n)


@claim(
    "perchet.prop-4.6",
    "Proposition 4.6",
    VERIFIED,
    broken=OBSTINATE,
    case=f"{FINITE_RULES}, up to the mesh of a grid",
    computed_by="exactgames.strategies.calibration.RandomCheckingRules",
)
def random_checking(alter: Alter = as_given) -> Facts:
    """With chance, the same holds for rules that look at the current forecast."""
    rules = [
        *CONDITIONAL_RULES,
        CheckingRule({0}, forecasts=lambda p: p[0] < HALF),
        CheckingRule({1}, {0, 1}, forecasts=lambda p: p[1] > p[0]),
    ]
    yield from proof_steps(alter(RandomCheckingRules(3, rules, grid=5)))


@claim(
    _SMOOTH,
    "Theorem 4.7",
    VERIFIED,
    broken=OBSTINATE,
    case=f"no checking rules; {HATS}",
    computed_by="exactgames.strategies.calibration.SmoothCalibration",
)
def smooth_by_approachability(alter: Alter = as_given) -> Facts:
    """A deterministic strategy has ‖Σ g(p)(ω − p)‖/n → 0 for every continuous g ≥ 0. For hat functions the
    squares of the sums rise by a bounded amount at each stage.
    """
    for outcomes in (2, 3):
        yield from proof_steps(alter(SmoothCalibration(outcomes, 3)))


def _root(sums: Sequence[int]) -> Fraction:
    """Where the line through the sums falls to 0, or an end at which it points outwards."""
    place = next((k for k, total in enumerate(sums) if total <= 0), None)
    if not place:
        return Fraction(place is None)
    return (place + Fraction(sums[place], sums[place - 1] - sums[place])) / (len(sums) - 1)


@claim(
    f"{_SMOOTH}.step",
    "the proof of Theorem 4.7",
    VERIFIED,
    broken={"choose": lambda sums: HALF},
    step_of=_SMOOTH,
    case="two outcomes and hat functions, where an exact rational p exists",
    reading="The lemma that is used is 5.1, not 5.4.",
)
def smooth_step(choose: Callable[[Sequence[int]], Fraction] = _root) -> Facts:
    """Whatever the sums S_k = Σ g_k(p)(ω − p) so far, some p has Σ λ_k·g_k(p)·⟨S_k, ω − p⟩ ≤ 0 for every outcome."""
    for sums in product((-2, 0, 1, 3), repeat=4):
        p = choose(sums)
        pull = sum(positive(1 - abs(3 * p - k)) * total for k, total in enumerate(sums))
        yield at_most(max(pull * (outcome - p) for outcome in (0, 1)), 0)
