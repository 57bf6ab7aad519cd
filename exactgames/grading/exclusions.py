"""Grading an excluding mix: no answer of the player may reach the target."""

from collections.abc import Iterator
from contextlib import suppress

from exactgames.exact.polynomials import combination
from exactgames.exact.vectors import Matrix, Vector, dot, normalized, opposite
from exactgames.exact.words import point, text
from exactgames.grading.formulas import in_target
from exactgames.grading.points import Found, find_mix, weights
from exactgames.grading.reading.vectors import Typed, is_mix, not_a_mix, unrounded
from exactgames.grading.result import AMBIGUOUS, Grade
from exactgames.grading.setting import Setting, slack
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.model.game import Game
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.solvers.lp import solve_game


def grade_exclusion(setting: Setting, typed: Typed, direction: Vector | None, deadline: Deadline) -> Grade:
    nature, game = typed.values(setting.parameters), setting.game
    if not is_mix(nature):
        return Grade(
            "wrong", not_a_mix(nature), {"nature": nature}, tuple(_misreadings(setting, nature, deadline))
        )
    payoffs, against = game.against(nature), f"against {setting.column_mix(nature)}"
    mix, evidence = answering_mix(setting, payoffs, deadline)
    if mix is None:
        right = Grade(
            "right", f"{against}, no mix of the player has its payoff in the target.", evidence=evidence
        )
        fault = None if direction is None else _direction_fault(setting, payoffs, direction)
        return right if fault is None else fault
    slips = (*_misreadings(setting, nature, deadline), *_shortcuts(setting.target, payoffs))
    if typed.implicit and "order" in slips:
        return AMBIGUOUS
    if not mix or not is_mix(mix) or not setting.target.contains(payoff := game.payoff(mix, nature)):
        explanation = f"{against}, an irrational mix of the player reaches the target."
        return Grade("wrong", explanation, slips=slips, evidence=evidence)
    explanation = (
        f"{against}, the mix {setting.row_mix(mix)} pays {setting.paid(payoff)}, which is in the target."
    )
    return Grade("wrong", explanation, {"nature": nature, "mix": mix, "payoff": payoff}, slips)


def answering_mix(setting: Setting, payoffs: Matrix, deadline: Deadline) -> Found:
    """A mix of the payoffs that is in the target, as `find_mix` gives it; () if one merely exists."""
    target = setting.target
    if not (isinstance(target, ConvexSet) and target.auxiliary):
        x = weights(len(payoffs))
        paid = [combination(x[0].context(), values, x) for values in zip(*payoffs)]
        return find_mix(in_target(target, paid, x[0] ** 0), len(x), deadline)
    decision = setting.decide(Game([[payoff] for payoff in payoffs]), deadline.remaining)
    if decision.approachable is None:
        raise OutOfTime
    response = getattr(decision, "response", None)
    mix = None if not decision.approachable else response([1]) if response else ()
    return Found(mix, decision.evidence or "solver")


def _misreadings(setting: Setting, nature: Vector, deadline: Deadline) -> Iterator[str]:
    game = setting.game
    repairs = [
        ("rounded", unrounded(nature), game),
        *((slip, nature, g) for slip, g in setting.misreadings),
    ]
    if sum(nature):
        repairs.append(("not normalised", normalized(nature), game))
    found = set()
    with suppress(OutOfTime):
        for slip, mix, played in repairs:
            if (
                slip not in found
                and is_mix(mix)
                and answering_mix(setting, played.against(mix), deadline).mix is None
            ):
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


def _direction_fault(setting: Setting, payoffs: Matrix, direction: Vector) -> Grade | None:
    """The direction, or its opposite, must put every payoff strictly beyond the target."""
    target, claim = setting.target, f"the mix excludes, but the direction {point(direction)}"
    if not isinstance(target, Polyhedron):
        return Grade("undecided", f"{claim} is checked against polyhedra only.")
    for sign in (-1, 1):
        p = [sign * entry for entry in direction]
        least = min(dot(p, z) for z in payoffs)
        if target.is_empty or ((bound := target.support(p)) is not None and least > bound):
            return None
    reach = "is unbounded" if bound is None else f"reaches {text(bound)}"
    return Grade(
        "wrong", f"{claim} does not separate: along it some row pays {text(least)}, and the target {reach}."
    )
