"""Grading a pair (e, p) of the B-set condition (Perchet 2014, Def 1.3 and Lemma 1.2)."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from exactgames.approach.nonconvex.bsets.pairs import check_pair
from exactgames.exact.vectors import Vector, dot
from exactgames.exact.words import plain, point, text
from exactgames.grading.exercise import Exercise
from exactgames.grading.reading.vectors import is_mix, not_a_mix
from exactgames.grading.result import Grade
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.sets.unions import PolyhedralUnion
from exactgames.solvers.lp import solve_game

# People give a normal's direction, so it also counts if it is proximal once it is made this short.
_SHORT = Fraction(1, 10**40)


def grade_pair(
    exercise: Exercise, e: Vector, p: Vector, mix: Vector | None, nature: Vector | None, deadline: Deadline
) -> Grade:
    """The claim is that `mix` answers the pair or, without it, that none does, as `nature` may show."""
    if not exercise.target.contains(e):
        return Grade("wrong", f"e is {exercise.outside(e)}.", {"point": e})
    if not _is_normal(exercise, exercise.target, e, p, deadline):
        grade = _not_normal(exercise, e, p, deadline)
    elif not (grade := _at_normal(exercise, e, p, mix, nature)).correct:
        return grade
    if isinstance(exercise.target, Polyhedron | PolyhedralUnion):
        return grade
    return replace(grade, evidence="solver")  # Z3 tells what is a normal to a curved set


def _at_normal(exercise: Exercise, e: Vector, p: Vector, mix: Vector | None, nature: Vector | None) -> Grade:
    excess = [[dot(p, g) - dot(p, e) for g in row] for row in exercise.game.payoffs]
    for given in filter(None, (mix, nature)):
        if not is_mix(given):
            return Grade("wrong", not_a_mix(given))
    if mix is not None:
        worst, column = max(zip((dot(mix, column) for column in zip(*excess)), exercise.game.columns))
        if worst <= 0:
            return Grade("right", f"p is a normal at e, and {exercise.row_mix(mix)} keeps <p, g - e> <= 0.")
        why = f"against {plain(column)}, {exercise.row_mix(mix)} has <p, g - e> = {text(worst)} > 0."
        return Grade("wrong", why)
    value, optimal_nature, answer = solve_game(list(zip(*excess)))
    if value <= 0:
        why = f"the mix {exercise.row_mix(answer)} answers the pair: it keeps <p, g - e> <= {text(value)}."
        slips = ("pure rows",) if all(max(row) > 0 for row in excess) else ()
        return Grade("wrong", why, {"mix": answer}, slips)
    shown = nature or optimal_nature
    least, row = min(zip((dot(shown, row) for row in excess), exercise.game.rows))
    against = f"against {exercise.column_mix(shown)}"
    if least <= 0:
        why = f"the pair does fail, but {against}, {plain(row)} has <p, g - e> = {text(least)}."
        return Grade("wrong", why)
    return Grade("right", f"p is a normal at e, and {against} every action has <p, g - e> >= {text(least)}.")


def _is_normal(exercise: Exercise, target: Target, e: Vector, p: Vector, deadline: Deadline) -> bool:
    for normal in (p, [entry * _SHORT for entry in p]):
        proximal = check_pair(exercise.game, target, e, normal, time_limit=deadline.remaining).proximal
        if proximal is None:
            raise OutOfTime
        if proximal:
            return True
    return False


def _not_normal(exercise: Exercise, e: Vector, p: Vector, deadline: Deadline) -> Grade:
    target, explanation = exercise.target, f"p = {point(p)} is not a proximal normal at e = {point(e)}"
    slips, center = tuple(_slips(exercise, e, p, deadline)), tuple(a + b for a, b in zip(e, p))
    if not isinstance(target, Polyhedron | PolyhedralUnion):
        return Grade("wrong", f"{explanation}: the set has points nearer than e to e + p.", slips=slips)
    nearer = target.project(center) if isinstance(target, Polyhedron) else target.nearest_points(center)[0]
    why = f"{explanation}: {point(nearer)} is in the set and nearer to e + p."
    return Grade("wrong", why, {"nearer": nearer}, slips)


def _slips(exercise: Exercise, e: Vector, p: Vector, deadline: Deadline) -> Iterator[str]:
    target = exercise.target
    if _is_normal(exercise, target, e, tuple(-entry for entry in p), deadline):
        yield "inward normal"
    pieces = target.polyhedra if isinstance(target, PolyhedralUnion) else ()
    if any(piece.contains(e) and _is_normal(exercise, piece, e, p, deadline) for piece in pieces):
        yield "single piece"
