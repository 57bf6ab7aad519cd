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
from exactgames.grading.formulas import Branch, branches, free_weights, in_target, to_condition
from exactgames.grading.names import NatureNames
from exactgames.grading.points import Found, evaluator, find_mix, holds, negation, weights
from exactgames.grading.reading.claims import Witness
from exactgames.grading.reading.vectors import is_mix, not_a_mix, read_condition, unrounded
from exactgames.grading.result import AMBIGUOUS, Grade
from exactgames.grading.setting import Setting, slack
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.model.game import Game
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target

MAX_CASES = 200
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

        return replace(
            self, cases=[ClaimedCase(where, list(map(scaled, found))) for where, found in self.cases]
        )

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


def read_response(setting: Setting, written: Sequence[Witness], names: NatureNames) -> ClaimedResponse:
    """One mix, or the cases in their order."""
    if len(written) > MAX_CASES:
        raise InputError(f"there are more cases than the limit of {MAX_CASES}")
    size, mixes = len(setting.game.columns), [names.entries(setting.rows, case) for case in written]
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


def grade_response(setting: Setting, response: ClaimedResponse, deadline: Deadline) -> Grade:
    nature, evidence = _find_failure(response, setting.game, setting.target, deadline)
    if nature is None:
        grade = _landed(setting, response)
        return grade if grade.evidence == "solver" else replace(grade, evidence=evidence)
    fault = _fault(setting, response, nature)
    slips = (*fault.slips, *_misreadings(setting, response, deadline), *_shortcuts(setting, response, fault))
    if response.implicit and "order" in slips:
        return AMBIGUOUS
    return replace(fault, slips=tuple(dict.fromkeys(slips)), evidence=evidence)


def _find_failure(response: ClaimedResponse, game: Game, target: Target, deadline: Deadline) -> Found:
    """A y at which the response fails, or None. For a fixed mix and a convex target, pure columns decide."""
    size = response.columns
    if isinstance(target, ConvexSet) and (response.fixed or target.auxiliary):
        tried = islice(simple_mixes(size), size if response.fixed else size + 50)
        failure = next(
            (y for y in tried if not _lands(response.fixed or response.at(y), y, game, target)), None
        )
        if failure or response.fixed:
            return Found(failure)
    try:
        failing = response.failure(game, target)
    except InputError:  # the target has no description without auxiliary variables
        raise OutOfTime from None
    return find_mix(failing, size, deadline)


def _lands(mix: Vector | None, nature: Vector, game: Game, target: Target) -> bool:
    return mix is not None and is_mix(mix) and target.contains(game.payoff(mix, nature))


def _landed(setting: Setting, response: ClaimedResponse) -> Grade:
    if response.fixed:
        return Grade(
            "right", f"{setting.row_mix(response.fixed)} keeps the payoff in the target against every mix."
        )
    lands = "the response answers every mix of Nature with a mix whose payoff is in the target"
    if isinstance(setting.target, ConvexSet):
        return Grade("right", f"{lands}.")
    if setting.decision.approachable is False:
        return Grade(
            "wrong",
            f"{lands}, and yet the target is not approachable.",
            slips=("convex criterion",),
            evidence=setting.decision.evidence or "solver",
        )
    return Grade(
        "undecided", f"{lands}, but the target is not known to be convex.", slips=("convex criterion",)
    )


def _fault(setting: Setting, response: ClaimedResponse, nature: Vector) -> Grade:
    mix, against = response.at(nature), f"against {setting.column_mix(nature)}"
    if _lands(mix, nature, setting.game, setting.target):
        near = ", ".join(f"{float(weight):.6g}" for weight in nature)
        return Grade("wrong", f"it fails at an irrational mix of Nature, near ({near}).")
    if response.case_at(nature) is None:
        return Grade("wrong", f"{against}, no case applies.", {"nature": nature}, ("missing case",))
    if mix is None:
        return Grade("wrong", f"{against}, the formula divides by zero.", {"nature": nature})
    if not is_mix(mix):
        explanation = not_a_mix(mix) if response.fixed else f"{against}, {not_a_mix(mix)}"
        return Grade("wrong", explanation, {"nature": nature, "mix": mix})
    payoff = setting.game.payoff(mix, nature)
    return Grade(
        "wrong",
        f"{against}, the mix {setting.row_mix(mix)} pays {setting.outside(payoff)}.",
        {"nature": nature, "mix": mix, "payoff": payoff},
    )


def _misreadings(setting: Setting, response: ClaimedResponse, deadline: Deadline) -> Iterator[str]:
    """The slips whose repair makes the answer right."""
    game, target, size = setting.game, setting.target, response.columns
    repairs = [("not normalised", response.normalised(), game)]
    if (fixed := response.fixed) is not None:
        repairs.append(("rounded", ClaimedResponse.constant(unrounded(fixed), size), game))
    repairs += [(slip, response, other) for slip, other in setting.misreadings]
    with suppress(OutOfTime, InputError):
        for slip, repaired, played in repairs:
            if _find_failure(repaired, played, target, deadline).mix is None:
                yield slip
        if (
            not fixed
            and find_mix(response.failure(game, target, where_defined=True), size, deadline).mix is None
        ):
            yield "division by zero"


def _shortcuts(setting: Setting, response: ClaimedResponse, fault: Grade) -> Iterator[str]:
    """The weaker tests that the answer passes."""
    if "payoff" not in fault.counterexample:
        return
    if max(fault.counterexample["nature"]) < 1:  # pure columns are tried first
        yield "pure columns"
    if response.fixed and setting.needs_a_response:
        yield "fixed mix"
    if setting.facets_are_approachable and (
        _keeps_one_facet(setting, response.fixed) if response.fixed else setting.decision.excludable
    ):
        yield "single facets"


def _keeps_one_facet(setting: Setting, mix: Vector) -> bool:
    """Whether the mix meets, against every column, an inequality that some payoff breaks."""
    assert isinstance(setting.target, Polyhedron)
    paid, payoffs = setting.game.transposed().against(mix), [g for row in setting.game.payoffs for g in row]
    return any(
        min(slack(form, z) for z in paid) >= 0 > min(slack(form, z) for z in payoffs)
        for form in setting.target.inequalities
    )
