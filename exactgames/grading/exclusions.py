"""Grading an excluding mix: no answer of the player may reach the target."""

from collections.abc import Iterator
from contextlib import suppress

from exactgames.exact.polynomials import combination
from exactgames.exact.vectors import Matrix, Vector, dot, normalized, opposite
from exactgames.exact.words import point, text
from exactgames.grading.conditions import FoundMix, find_mix, in_target, weights
from exactgames.grading.exercise import Exercise, slack
from exactgames.grading.reading.vectors import TypedVector, is_mix, not_a_mix, unrounded
from exactgames.grading.result import AMBIGUOUS, Grade
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.model.game import Game
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.solvers.lp import solve_game


def grade_exclusion(
    exercise: Exercise, typed: TypedVector, direction: Vector | None, deadline: Deadline
) -> Grade:
    nature, game = typed.values(exercise.parameters), exercise.game
    if not is_mix(nature):
        slips = tuple(_misreadings(exercise, nature, deadline))
        return Grade("wrong", not_a_mix(nature), {"nature": nature}, slips)
    payoffs, against = game.against(nature), f"against {exercise.column_mix(nature)}"
    mix, evidence = answering_mix(exercise, payoffs, deadline)
    if mix is None:
        fault = None if direction is None else _direction_fault(exercise, payoffs, direction)
        why = f"{against}, no mix of the player has its payoff in the target."
        return Grade("right", why, evidence=evidence) if fault is None else fault
    slips = (*_misreadings(exercise, nature, deadline), *_shortcuts(exercise.target, payoffs))
    if typed.implicit and "order" in slips:
        return AMBIGUOUS
    if not mix or not is_mix(mix) or not exercise.target.contains(payoff := game.payoff(mix, nature)):
        explanation = f"{against}, an irrational mix of the player reaches the target."
        return Grade("wrong", explanation, slips=slips, evidence=evidence)
    why = f"{against}, the mix {exercise.row_mix(mix)} pays {exercise.paid(payoff)}, which is in the target."
    return Grade("wrong", why, {"nature": nature, "mix": mix, "payoff": payoff}, slips)


def answering_mix(exercise: Exercise, payoffs: Matrix, deadline: Deadline) -> FoundMix:
    """A mix of the payoffs that is in the target, as `find_mix` gives it; () if one merely exists."""
    target = exercise.target
    if not (isinstance(target, ConvexSet) and target.auxiliary):
        x = weights(len(payoffs))
        paid = [combination(x[0].context(), values, x) for values in zip(*payoffs)]
        return find_mix(in_target(target, paid, x[0] ** 0), len(x), deadline)
    decision = exercise.decide(Game([[payoff] for payoff in payoffs]), deadline.remaining)
    if decision.approachable is None:
        raise OutOfTime
    response = getattr(decision, "response", None)
    mix = None if not decision.approachable else response([1]) if response else ()
    return FoundMix(mix, decision.evidence or "solver")


def _misreadings(exercise: Exercise, nature: Vector, deadline: Deadline) -> Iterator[str]:
    game = exercise.game
    repairs = [("rounded", unrounded(nature), game)]
    repairs += [(slip, nature, other) for slip, other in exercise.misreadings]
    if sum(nature):
        repairs.append(("not normalised", normalized(nature), game))
    found = set()
    with suppress(OutOfTime):
        for slip, mix, played in repairs:
            if slip in found or not is_mix(mix):
                continue
            if answering_mix(exercise, played.against(mix), deadline).mix is None:
                found.add(slip)
                yield slip


def _shortcuts(target: Target, payoffs: Matrix) -> Iterator[str]:
    if not any(map(target.contains, payoffs)):
        yield "pure rows"
    if isinstance(target, Polyhedron) and not target.auxiliary:
        # An equation has no inside to miss, so only inequalities without their opposite count.
        forms = set(target.inequalities)
        slacks = [[slack(form, z) for form in forms] for z in payoffs]
        if forms and forms.isdisjoint(map(opposite, forms)) and solve_game(slacks).value == 0:
            yield "boundary"


def _direction_fault(exercise: Exercise, payoffs: Matrix, direction: Vector) -> Grade | None:
    """The direction, or its opposite, must put every payoff strictly beyond the target."""
    target, claim = exercise.target, f"the mix excludes, but the direction {point(direction)}"
    if not isinstance(target, Polyhedron):
        return Grade("undecided", f"{claim} is checked against polyhedra only.")
    for sign in (-1, 1):
        p = [sign * entry for entry in direction]
        least = min(dot(p, z) for z in payoffs)
        if target.is_empty or ((bound := target.support(p)) is not None and least > bound):
            return None
    reach = "is unbounded" if bound is None else f"reaches {text(bound)}"
    why = f"along it some row pays {text(least)}, and the target {reach}"
    return Grade("wrong", f"{claim} does not separate: {why}.")
