"""The search for a threshold, from the first two decisions to the proofs."""

from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from exactgames.approach.decide import decide
from exactgames.approach.decision import Decision
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.numbers import to_fraction
from exactgames.exact.words import text
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.limits.watchdog import apart, time_limited
from exactgames.problems.problem import Problem
from exactgames.thresholds.bracket import Bracket, End
from exactgames.thresholds.estimate import Estimate, estimate
from exactgames.thresholds.family import Family, read_family
from exactgames.thresholds.monotone import monotonicity
from exactgames.thresholds.proof import prove_exact
from exactgames.thresholds.result import Threshold

EXACT_SECONDS = 5.0
# Estimates are made this good at least, so that a threshold with a long denominator is recognised.
_ESTIMATE_ERROR = Fraction(1, 10**45)


@time_limited
def threshold(
    problem: Problem,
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

    The result has two values at most `precision` apart, each with its decision. If `exact` is set, a few
    seconds more go into proving the value itself, which is an algebraic number.

    >>> loads = {"payoffs": [[[1, 0], [0, 0]], [[0, 0], [0, 2]]], "target": "max(z1, z2) <= t"}
    >>> print(threshold(Problem.from_table(loads | {"parameters": {"t": 0}}), "t", 0, 1).exact)
    6 - 4*sqrt(2)
    """
    deadline = Deadline.after(time_limit)
    ends, gap = _read_arguments(problem, name, low, high, precision)
    first, last = (_undecided(problem, name, value) for value in ends)
    with suppress(OutOfTime, KeyboardInterrupt):  # eliminating unknowns takes long calls of flint
        return apart(partial(_search, problem, name, ends, gap, exact, deadline), progress)
    return Threshold(name=name, values=ends, decisions=(first, last), precision=gap)


def _at(problem: Problem, name: str, value: Fraction) -> Problem:
    with located(f"at {name} = {text(value)[:60]}"):
        return problem.with_parameters(**{name: value})


def _undecided(problem: Problem, name: str, value: Fraction) -> Decision:
    there = _at(problem, name, value)
    return Decision(game=there.game, target=there.required_target())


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
        there, seconds = _at(problem, name, value), deadline.remaining * share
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
        bracket = Bracket(
            *((first, last) if first.decision.approachable else (last, first)), decide_at, deadline
        )
        with suppress(KeyboardInterrupt):  # the ends so far are still proved
            bracket.narrow(gap, lambda current: _estimate(family, current, gap), progress)
            if exact and family:
                found = prove_exact(family, bracket, deadline.within(EXACT_SECONDS))
        first, last = bracket.ends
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
    problem: Problem, name: str, low: Any, high: Any, precision: Any
) -> tuple[tuple[Fraction, Fraction], Fraction]:
    if not isinstance(problem, Problem):
        raise InputError("problem: a Problem is needed, such as load(path) gives for a game with a target")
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
    with located("precision"):
        if (gap := to_fraction(precision)) <= 0:
            raise InputError("must be positive")
    return (first, last), gap


def _estimate(family: Family | None, bracket: Bracket, precision: Fraction) -> Estimate | None:
    (start, excluded), error = bracket.outside, min(precision / 10**6, _ESTIMATE_ERROR)
    if family is None or excluded.nature is None:
        return None
    return estimate(family, excluded.nature, start, bracket.inside.value, error, bracket.deadline)
