"""Sections 3.2 and 3.3, checking rules and smooth calibration.

A checking rule has a universe of outcomes and a tested part of it, which may depend on the past. A stage is
active if its outcome is in the universe. μ_v is the hat function of a vertex v of a triangulation of the
forecasts.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from sympy import symbols

from exactgames import (
    CheckingRule,
    CheckingRules,
    NormalForm,
    RandomCheckingRules,
    Record,
    RoundedCalibration,
    SmoothCalibration,
    in_hannan_set,
)
from proofs_check import PROVED, REFUTED, VERIFIED, Facts, at_most, claim, equal, for_all, identity, vectors
from proofs_check.shared.calibration import (
    FINITE_RULES,
    HATS,
    RECORDS,
    SHORT_BINARY,
    cells,
    error_on,
    frequency_identity,
)
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import normalized
from proofs_check.shared.regret import AT_EACH_STAGE, OBSTINATE, Alter, as_given, mean, proof_steps

_PACKAGE = "exactgames.strategies.calibration"


@claim(
    "perchet.def-3.3",
    "Definition 3.3",
    VERIFIED,
    given=[SHORT_BINARY],
    on=RECORDS,
    broken={"score": Record.mean_error},
    case=AT_EACH_STAGE,
    computed_by=f"{_PACKAGE}.Record.set_score",
)
def family_calibration(record: Record, score: Callable[[Record], Any] = Record.set_score) -> Facts:
    """A strategy is calibrated for a family of sets if the largest ‖Σ 1{p ∈ F}(ω − p)‖/n over its sets F has
    limsup ≤ 0. For all sets, the largest is on the forecasts that err to one side.
    """
    values = [p for p, _, _ in cells(record)]
    subsets = (chosen for size in range(len(values) + 1) for chosen in combinations(values, size))
    yield equal(score(record), max(error_on(record, chosen) for chosen in subsets))


@claim(
    "perchet.ex-3.2.alternating", "Section 3.2", VERIFIED, broken={"period": 3}, case="even horizons up to 20"
)
def alternating_outcomes(period: int = 2) -> Facts:
    """The forecast 1/2 is calibrated on the outcomes 0, 1, 0, 1, …, yet is off by 1/2 on the even stages."""
    even = CheckingRule({1}, when=lambda n, past: n % period == 1)
    for pairs in range(1, 11):
        forecasts, outcomes = [HALF] * 2 * pairs, [0, 1] * pairs
        yield equal(
            [Record.of(forecasts, outcomes).set_score(), even.score(forecasts, outcomes)],
            [0, QUARTER],
            n=2 * pairs,
        )


def _due(n: int, past: Sequence[int]) -> bool:
    """Whether the next outcome other than 0 will be 1."""
    return sum(map(bool, past)) % 2 == 0


@claim("perchet.ex-3.2.three-states", "Section 3.2", VERIFIED, broken={"when": None}, case="horizons up to 6")
def three_states(when: Any = _due) -> Facts:
    """Let outcome 0 have chance 1/3 at each stage, and 1 and 2 alternate on the others. Each has chance 1/3
    at stage n, to within 3⁻ⁿ, so the uniform forecast passes every fixed subsequence. The rule that expects
    the alternation gives it a mean score of 1/6 or more.
    """
    third, rule = Fraction(1, 3), CheckingRule({1}, {1, 2}, when)
    paths: dict[tuple[int, ...], Fraction] = {(): Fraction(1)}
    for n in range(1, 7):
        paths = {
            (*past, outcome): chance * share
            for past, chance in paths.items()
            for outcome, share in ((0, third), (2 - _due(n, past), 2 * third))
        }
        yield at_most(
            abs(sum(chance for path, chance in paths.items() if path[-1] == 1) - third), third**n, n=n
        )
        scores = (chance * rule.score([[third] * 3] * n, path) for path, chance in paths.items())
        yield at_most(Fraction(1, 6), sum(scores), n=n)


@claim(
    "perchet.def-3.4",
    "Definition 3.4",
    VERIFIED,
    broken={"conditional": False},
    case=AT_EACH_STAGE,
    computed_by=f"{_PACKAGE}.CheckingRule.score",
)
def checking_rule(conditional: bool = True) -> Facts:
    """The score of a rule is the frequency of its active stages, times the gap on them between the frequency
    of the tested outcomes and their mean forecast given the universe.
    """
    forecasts = [normalized(weights) for weights in ((1, 2, 3), (4, 1, 1), (1, 1, 2))]
    for outcomes in product(range(3), repeat=3):
        if active := [(p, outcome) for p, outcome in zip(forecasts, outcomes) if outcome != 2]:
            observed = mean(outcome == 0 for _, outcome in active)
            announced = mean(p[0] / (1 - p[2]) if conditional else p[0] for p, _ in active)
            score = CheckingRule({0}, {0, 1}).score(forecasts, outcomes)
            yield equal(score, Fraction(len(active), 3) * abs(observed - announced))


@claim(
    "perchet.thm-3.2",
    "Theorem 3.2",
    VERIFIED,
    broken=OBSTINATE,
    case=FINITE_RULES,
    computed_by=f"{_PACKAGE}.CheckingRules",
)
def deterministic_rules(alter: Alter = as_given) -> Facts:
    """Given a law on the checking rules that ignore the current forecast, a deterministic strategy passes
    almost all of them. Here the rules test an outcome after each run of up to two outcomes.
    """
    yield from proof_steps(alter(CheckingRules(2, recall=2)))


@claim(
    "perchet.prop-3.2",
    "Proposition 3.2",
    VERIFIED,
    broken=OBSTINATE,
    case=f"{FINITE_RULES}, up to the mesh of a grid",
    computed_by=f"{_PACKAGE}.RandomCheckingRules",
)
def rules_on_sets_of_forecasts(alter: Alter = as_given) -> Facts:
    """One strategy passes countably many rules that each test an outcome on the forecasts of a set, at stages
    chosen from the past.
    """
    sides = (lambda p: p[0] < HALF, lambda p: p[0] >= HALF)
    rules = [
        CheckingRule({1}, when=when, forecasts=side)
        for side in sides
        for when in (None, lambda n, past: n % 2 == 0)
    ]
    yield from proof_steps(alter(RandomCheckingRules(2, rules, grid=6)))


@claim(
    "perchet.sec-3.3.score",
    "Section 3.3",
    PROVED,
    broken={"power": 2},
    computed_by=f"{_PACKAGE}.Record.weighted_score",
)
def score_as_a_sum(power: int = 1) -> Facts:
    """On the forecasts of a set F, frequency × ‖ω̄ − p̄‖ = ‖Σ 1{p ∈ F}(ω − p)‖/n."""
    yield frequency_identity(power)


@claim(
    "perchet.prop-3.3",
    "Proposition 3.3",
    VERIFIED,
    broken=OBSTINATE,
    case=f"two outcomes and no checking rules; {HATS}",
    computed_by=f"{_PACKAGE}.SmoothCalibration",
)
def smooth_calibration(alter: Alter = as_given) -> Facts:
    """A deterministic strategy has ‖Σ g(p)(ω − p)‖/n → 0 for each continuous g ≥ 0, against every Nature. For
    hat functions, the squares sum to at most 9/8n on every path.
    """
    for steps in (2, 5):
        yield from proof_steps(alter(SmoothCalibration(2, steps)), "smooth-rate")


@claim(
    "perchet.alg-3.3.rounding",
    "Section 3.3",
    VERIFIED,
    broken=OBSTINATE,
    computed_by=f"{_PACKAGE}.RoundedCalibration",
)
def rounding(alter: Alter = as_given) -> Facts:
    """Round the smooth forecast p to the vertex v with chance μ_v(p). The expected error at v is μ_v·(ω − p)
    + μ_v·(p − v), and the last term has norm at most μ_v·ε, since only the vertices around p are drawn.
    """
    share, (outcome, p, v) = symbols("mu"), vectors("w p v")
    yield identity(share * (outcome - v), share * (outcome - p) + share * (p - v))
    for outcomes in (2, 3):
        yield from proof_steps(alter(RoundedCalibration(outcomes, 3)), "unbiased", "nearby")


@claim(
    "perchet.sec-3.3.nash",
    "Section 3.3",
    REFUTED,
    case="one player with two actions",
    step_of="perchet.prop-3.3",
    note="The size of the payoffs matters. With payoffs (0, 3), v = (1/4, 3/4), X(v) = (0, 1) and ε = 1/4, "
    "the loss at v is 3/4.",
)
def near_equilibrium() -> Facts:
    """If X(v) is an ε-best reply to v and ‖v − X(v)‖ ≤ ε, then v is a 2ε-equilibrium."""
    found = in_hannan_set(NormalForm([[0, 3]]), [QUARTER, 1 - QUARTER])
    yield at_most(found.deviation.gain if found.deviation else 0, 2 * QUARTER, "the gain from deviating")


@near_equilibrium.corrected(broken={"share": HALF})
def near_equilibrium_corrected(share: Any = 1) -> Facts:
    """v is a (1 + c)ε-equilibrium, where c is a Lipschitz constant of the gains from deviating."""
    c, epsilon, reply, v = symbols("c epsilon x v")
    ranges = {c: (0, None), epsilon: (0, None), reply: (0, epsilon / c), v: (0, reply + epsilon)}
    yield for_all(c * v, (1 + share * c) * epsilon, ranges)
