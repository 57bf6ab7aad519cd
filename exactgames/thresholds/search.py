"""The search for a threshold, from the first two decisions to the proofs."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from exactgames.approach.bracket import Bracket, End, step_from
from exactgames.approach.decide import decide
from exactgames.approach.decision import Decision
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.numbers import simplest_between, to_fraction
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.result import LemmaResult
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.limits.watchdog import apart, time_limited
from exactgames.problems.problem import Problem
from exactgames.tables.arguments import to_positive
from exactgames.thresholds.estimate import Estimate, estimate
from exactgames.thresholds.family import ConvexFamily, read_family
from exactgames.thresholds.monotone import monotonicity
from exactgames.thresholds.parameter import at_value
from exactgames.thresholds.proof import prove_exact
from exactgames.thresholds.result import Threshold

_EXACT_SECONDS = 5.0  # the exact value is an extra, so it does not get the whole time limit
_BY_CHANCE = 10**6  # a fraction as simple as one in this many estimates holds is likely the threshold
# Estimates are made this good at least, so that a threshold with a long denominator is recognised.
_ESTIMATE_ERROR = Fraction(1, 10**45)


@time_limited
def threshold(
    problem: Problem | Lemma,
    name: str,
    low: Any,
    high: Any,
    *,
    precision: Any = "1e-9",
    time_limit: float | None = 60,
    exact: bool = True,
    progress: Progress | None = None,
) -> Threshold:
    """Where, between `low` and `high`, the parameter `name` changes whether the target is approachable.
    For a `Lemma` it is whether that holds, so the threshold is its best constant.

    The result has two values at most `precision` apart, each with its decision. If `exact` is set, a few
    seconds more go into proving the value itself, which for a game is an algebraic number.

    >>> loads = {"payoffs": [[[1, 0], [0, 0]], [[0, 0], [0, 2]]], "target": "max(z1, z2) <= t"}
    >>> print(threshold(Problem.from_table(loads | {"parameters": {"t": 0}}), "t", 0, 1).exact)
    6 - 4*sqrt(2)
    """
    deadline = Deadline.after(time_limit)
    ends, gap = _read_arguments(problem, name, low, high, precision)
    if isinstance(problem, Lemma):
        from exactgames.thresholds.lemmas.search import search_lemma

        below, above = (
            LemmaResult(at_value(problem, name, end), reason="the time limit was reached") for end in ends
        )
        with suppress(OutOfTime, KeyboardInterrupt):
            return apart(partial(search_lemma, problem, name, ends, gap, exact, deadline), progress)
        return Threshold(name=name, values=ends, decisions=(below, above), precision=gap)
    first, last = (
        Decision(game=p.game, target=p.required_target())
        for p in [at_value(problem, name, end) for end in ends]
    )
    with suppress(OutOfTime, KeyboardInterrupt):  # eliminating unknowns takes long calls of flint
        return apart(partial(_search, problem, name, ends, gap, exact, deadline), progress)
    return Threshold(name=name, values=ends, decisions=(first, last), precision=gap)


def _search(
    problem: Problem,
    name: str,
    ends: tuple[Fraction, Fraction],
    gap: Fraction,
    exact: bool,
    deadline: Deadline,
    progress: Progress | None = None,
) -> Threshold:
    def decide_at(value: Fraction, share: float = 1 / 3) -> Decision:
        """No one value may take all the time that is left."""
        there, seconds = at_value(problem, name, value), deadline.remaining * share
        if (decision := decide(there.game, there.required_target(), time_limit=seconds)).interrupted:
            raise KeyboardInterrupt
        return decision

    first, last = End(ends[0], decide_at(ends[0], 1 / 2)), End(ends[1], decide_at(ends[1], 1))
    verdicts = {end.decision.approachable for end in (first, last)}
    found = monotone = None
    if None not in verdicts:
        family = read_family(problem, name)
        monotone = monotonicity(problem, name, family, ends, True in verdicts)
    if verdicts == {True, False}:
        by_verdict = {bool(end.decision.approachable): end for end in (first, last)}
        bracket = Bracket(decide_at, deadline, 1 if first.decision.approachable else -1, by_verdict)
        estimator = _NewtonEstimator(family, bracket, gap)
        with suppress(KeyboardInterrupt):  # the ends so far are still proved
            bracket.narrow(gap, estimator, progress)
            if exact and family:
                found = prove_exact(family, bracket, estimator.latest, deadline.within(_EXACT_SECONDS))
        first, last = sorted(bracket.ends.values(), key=lambda end: end.value)
    return Threshold(
        name=name,
        values=(first.value, last.value),
        decisions=(first.decision, last.decision),
        precision=gap,
        exact=found.value if found else None,
        exact_proof=found.proof if found else None,
        monotone_proof=monotone,
    )


def _read_arguments(
    problem: Problem | Lemma, name: str, low: Any, high: Any, precision: Any
) -> tuple[tuple[Fraction, Fraction], Fraction]:
    if not isinstance(problem, Problem | Lemma):
        raise InputError(
            "problem: a Problem is needed, such as load(path) gives for a game with a target, or a Lemma"
        )
    if not problem.parameters:
        raise InputError(
            f"the problem has no parameters: add one, such as parameters = {{ {name[:40]} = 0 }}"
        )
    if name not in problem.parameters:
        raise unknown("parameter", name, problem.parameters)
    with located("the interval"):
        first, last = sorted((to_fraction(low), to_fraction(high)))
        if first == last:
            raise InputError("its ends must differ")
    return (first, last), to_positive(precision, "precision")


@dataclass
class _NewtonEstimator:
    family: ConvexFamily | None
    bracket: Bracket[Decision]
    precision: Fraction
    latest: Estimate | None = None

    def __call__(self) -> bool:
        """Probe on both sides of an estimate. Returns whether that moved the excludable end."""
        bracket, before = self.bracket, self.bracket.outside
        if self.family is None or (nature := before.decision.nature) is None:
            return False
        error = min(self.precision / _BY_CHANCE, _ESTIMATE_ERROR)
        found = estimate(self.family, nature, before.value, bracket.inside.value, error, bracket.deadline)
        if not found or not bracket.values[0] - found.error <= found.value <= bracket.values[1] + found.error:
            return False
        self.latest, step = found, bracket.outward * max(self.precision / 2, 4 * found.error)
        if bracket.probe(step_from(found.value, step)) is False:
            simple = simplest_between(found.value - found.error, found.value + found.error)
            if simple.denominator**2 * found.error * _BY_CHANCE > 1 or bracket.probe(simple) is None:
                bracket.probe(step_from(found.value, -step))
        return bracket.outside is not before
