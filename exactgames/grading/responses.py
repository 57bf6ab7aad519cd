"""Grading a fixed mix, or a response x(y) by cases and formulas: it must land in the target for every y."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from exactgames.exact.errors import InputError
from exactgames.exact.expressions import substitute
from exactgames.exact.expressions.tree import number
from exactgames.exact.mixes import simple_mixes
from exactgames.exact.polynomials import And, Atom, Condition, Or, combination, ring
from exactgames.exact.vectors import Vector
from exactgames.grading.conditions import (
    Branch,
    FoundMix,
    branches,
    evaluator,
    find_mix,
    free_weights,
    holds,
    in_target,
    negation,
    to_condition,
    weights,
)
from exactgames.grading.exercise import Exercise, slack
from exactgames.grading.reading.claims import ClaimedVector
from exactgames.grading.reading.vectors import is_mix, not_a_mix, read_condition, unrounded
from exactgames.grading.result import AMBIGUOUS, Grade
from exactgames.grading.roles import NatureNames
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.model.game import Game
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target

MAX_CASES = 200
_MIXES_TRIED = 50  # where a target has auxiliary variables, these may be the only way to a counterexample
_EVERYWHERE = And(())


class ClaimedCase(NamedTuple):
    where: Condition
    branches: Sequence[Branch]


@dataclass(frozen=True)
class ClaimedResponse:
    """At each y, the first case that applies gives the weights.

    It is `implicit` if it does not say which of two actions a lone letter or number refers to.
    """

    cases: Sequence[ClaimedCase]
    columns: int
    implicit: bool = False

    @classmethod
    def constant(cls, mix: Vector, columns: int) -> "ClaimedResponse":
        return cls([ClaimedCase(_EVERYWHERE, branches(list(map(number, mix)), columns))], columns)

    @cached_property
    def fixed(self) -> Vector | None:
        """The weights, if they are written without cases and without y."""
        (where, found), *others = self.cases
        if others or where != _EVERYWHERE or len(found) != 1:
            return None
        constant = all(part.is_constant() for part in (*found[0].tops, found[0].bottom))
        return self.at(next(simple_mixes(self.columns))) if constant else None

    def case_at(self, nature: Vector) -> ClaimedCase | None:
        return next((case for case in self.cases if holds(case.where, nature)), None)

    def at(self, nature: Vector) -> Vector | None:
        for guard, tops, bottom in case.branches if (case := self.case_at(nature)) else ():
            if holds(guard, nature):
                total, *values = map(evaluator(nature), [bottom, *tops])
                return tuple(value / total for value in values)
        return None

    def normalised(self) -> "ClaimedResponse":
        def scaled(branch: Branch) -> Branch:
            total = sum(branch.tops[1:], branch.tops[0])
            return Branch(And([branch.guard, negation(Atom(total, "="))]), branch.tops, total)

        cases = [ClaimedCase(where, list(map(scaled, found))) for where, found in self.cases]
        return replace(self, cases=cases)

    def failure(self, game: Game, target: Target, *, where_defined: bool = False) -> Condition:
        """The y at which it gives no mix, or one that misses the target."""
        y, space = weights(self.columns), ring(self.columns - 1)
        against = [[combination(space, values, y) for values in zip(*row)] for row in game.payoffs]

        def wrong(branch: Branch) -> Condition:
            guard, x, total = branch
            mixes = [Atom(sum(x, -total), "="), *(Atom(weight * total) for weight in x)]
            lands = in_target(target, [combination(space, values, x) for values in zip(*against)], total)
            return And([guard, negation(And([*mixes, lands]))])

        failures: list[Condition] = []
        earlier: list[Condition] = []
        for where, found in self.cases:
            undefined = Or(()) if where_defined else negation(Or([branch.guard for branch in found]))
            failures.append(And([where, negation(Or(earlier)), Or([undefined, *map(wrong, found)])]))
            earlier.append(where)
        return Or([*failures, negation(Or(earlier))])


def read_response(
    exercise: Exercise, written: Sequence[ClaimedVector], names: NatureNames
) -> ClaimedResponse:
    """One mix, or the cases in their order."""
    if len(written) > MAX_CASES:
        raise InputError(f"there are more cases than the limit of {MAX_CASES}")
    size, mixes = len(exercise.game.columns), [names.entries(exercise.rows, case) for case in written]
    regions = [read_condition(names.spelled(case.where)) if case.where else None for case in written]
    formulas = [*filter(None, regions), *(entry for mix in mixes for entry in mix.entries)]
    used = {name for formula in formulas for name in formula.names}
    values = names.values(free_weights(size), used)
    cases = [
        ClaimedCase(
            _EVERYWHERE if region is None else to_condition(substitute(region, values), size),
            branches([substitute(entry, values) for entry in mix.entries], size),
        )
        for region, mix in zip(regions, mixes)
    ]
    return ClaimedResponse(cases, size, any(mix.implicit for mix in mixes) or not used.isdisjoint(names.lone))


def grade_response(exercise: Exercise, response: ClaimedResponse, deadline: Deadline) -> Grade:
    nature, evidence = _find_failure(response, exercise.game, exercise.target, deadline)
    if nature is None:
        grade = _landed(exercise, response)
        return grade if grade.evidence == "solver" else replace(grade, evidence=evidence)
    fault = _fault(exercise, response, nature)
    slips = (
        *fault.slips,
        *_misreadings(exercise, response, deadline),
        *_shortcuts(exercise, response, fault),
    )
    if response.implicit and "order" in slips:
        return AMBIGUOUS
    return replace(fault, slips=tuple(dict.fromkeys(slips)), evidence=evidence)


def _find_failure(
    response: ClaimedResponse, game: Game, target: Target, deadline: Deadline, *, is_hint: bool = False
) -> FoundMix:
    """A y at which the response fails, or None. For a fixed mix and a convex target, pure columns decide."""
    size = response.columns
    if isinstance(target, ConvexSet) and (response.fixed or target.auxiliary):
        for y in islice(simple_mixes(size), size if response.fixed else size + _MIXES_TRIED):
            if not _lands(response.fixed or response.at(y), y, game, target):
                return FoundMix(y)
        if response.fixed:
            return FoundMix(None)
    try:
        failing = response.failure(game, target)
    except InputError:  # the target has no description without auxiliary variables
        raise OutOfTime from None
    return find_mix(failing, size, deadline, is_hint=is_hint)


def _lands(mix: Vector | None, nature: Vector, game: Game, target: Target) -> bool:
    return mix is not None and is_mix(mix) and target.contains(game.payoff(mix, nature))


def _landed(exercise: Exercise, response: ClaimedResponse) -> Grade:
    if response.fixed:
        mix = exercise.row_mix(response.fixed)
        return Grade("right", f"{mix} keeps the payoff in the target against every mix.")
    lands = "the response answers every mix of Nature with a mix whose payoff is in the target"
    if isinstance(exercise.target, ConvexSet):
        return Grade("right", f"{lands}.")
    slips = ("convex criterion",)
    if exercise.decision.approachable is False:
        why = f"{lands}, and yet the target is not approachable."
        return Grade("wrong", why, slips=slips, evidence=exercise.decision.evidence or "solver")
    return Grade("undecided", f"{lands}, but the target is not known to be convex.", slips=slips)


def _fault(exercise: Exercise, response: ClaimedResponse, nature: Vector) -> Grade:
    mix, against = response.at(nature), f"against {exercise.column_mix(nature)}"
    if _lands(mix, nature, exercise.game, exercise.target):
        near = ", ".join(f"{float(weight):.6g}" for weight in nature)
        return Grade("wrong", f"it fails at an irrational mix of Nature, near ({near}).")
    if response.case_at(nature) is None:
        return Grade("wrong", f"{against}, no case applies.", {"nature": nature}, ("missing case",))
    if mix is None:
        return Grade("wrong", f"{against}, the formula divides by zero.", {"nature": nature})
    if not is_mix(mix):
        explanation = not_a_mix(mix) if response.fixed else f"{against}, {not_a_mix(mix)}"
        return Grade("wrong", explanation, {"nature": nature, "mix": mix})
    payoff = exercise.game.payoff(mix, nature)
    why = f"{against}, the mix {exercise.row_mix(mix)} pays {exercise.outside(payoff)}."
    return Grade("wrong", why, {"nature": nature, "mix": mix, "payoff": payoff})


def _misreadings(exercise: Exercise, response: ClaimedResponse, deadline: Deadline) -> Iterator[str]:
    """The slips whose repair makes the answer right."""
    game, target, size = exercise.game, exercise.target, response.columns
    repairs = [("not normalised", response.normalised(), game)]
    if (fixed := response.fixed) is not None:
        repairs.append(("rounded", ClaimedResponse.constant(unrounded(fixed), size), game))
    repairs += [(slip, response, other) for slip, other in exercise.misreadings]
    with suppress(OutOfTime, InputError):
        for slip, repaired, played in repairs:
            if _find_failure(repaired, played, target, deadline, is_hint=True).mix is None:
                yield slip
        if not fixed:
            failing = response.failure(game, target, where_defined=True)
            if find_mix(failing, size, deadline, is_hint=True).mix is None:
                yield "division by zero"


def _shortcuts(exercise: Exercise, response: ClaimedResponse, fault: Grade) -> Iterator[str]:
    """The weaker tests that the answer passes."""
    if "payoff" not in fault.counterexample:
        return
    if max(fault.counterexample["nature"]) < 1:  # pure columns are tried first
        yield "pure columns"
    if response.fixed and exercise.needs_a_response:
        yield "fixed mix"
    if exercise.facets_are_approachable and (
        _keeps_one_facet(exercise, response.fixed) if response.fixed else exercise.decision.excludable
    ):
        yield "single facets"


def _keeps_one_facet(exercise: Exercise, mix: Vector) -> bool:
    """Whether the mix meets, against every column, an inequality that some payoff breaks."""
    assert isinstance(exercise.target, Polyhedron)
    paid, payoffs = exercise.game.transposed().against(mix), [g for row in exercise.game.payoffs for g in row]
    return any(
        min(slack(form, z) for z in paid) >= 0 > min(slack(form, z) for z in payoffs)
        for form in exercise.target.inequalities
    )
