"""Grading a pair (e, p) of the B-set condition (Perchet 2014, Def 1.3 and Lemma 1.2)."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from exactgames.approach.nonconvex.bsets.pairs import check_pair
from exactgames.exact.vectors import Vector, dot
from exactgames.exact.words import plain, point, text
from exactgames.grading.reading.vectors import is_mix, not_a_mix
from exactgames.grading.result import Grade
from exactgames.grading.setting import Setting
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.sets.unions import PolyhedralUnion
from exactgames.solvers.lp import solve_game

# People give a normal's direction, so it also counts if it is proximal once it is made this short.
_SHORT = Fraction(1, 10**40)


def grade_pair(
    setting: Setting, e: Vector, p: Vector, mix: Vector | None, nature: Vector | None, deadline: Deadline
) -> Grade:
    """The claim is that `mix` answers the pair or, without it, that none does, as `nature` may show."""
    if not setting.target.contains(e):
        return Grade("wrong", f"e is {setting.outside(e)}.", {"point": e})
    if not _is_normal(setting, setting.target, e, p, deadline):
        grade = _not_normal(setting, e, p, deadline)
    elif not (grade := _at_normal(setting, e, p, mix, nature)).correct:
        return grade
    # Z3 tells what is a normal to a curved set.
    return (
        grade
        if isinstance(setting.target, Polyhedron | PolyhedralUnion)
        else replace(grade, evidence="solver")
    )


def _at_normal(setting: Setting, e: Vector, p: Vector, mix: Vector | None, nature: Vector | None) -> Grade:
    excess = [[dot(p, g) - dot(p, e) for g in row] for row in setting.game.payoffs]
    for given in filter(None, (mix, nature)):
        if not is_mix(given):
            return Grade("wrong", not_a_mix(given))
    if mix is not None:
        worst, column = max(zip((dot(mix, column) for column in zip(*excess)), setting.game.columns))
        if worst <= 0:
            return Grade("right", f"p is a normal at e, and {setting.row_mix(mix)} keeps <p, g - e> <= 0.")
        return Grade(
            "wrong", f"against {plain(column)}, {setting.row_mix(mix)} has <p, g - e> = {text(worst)} > 0."
        )
    value, optimal_nature, answer = solve_game(list(zip(*excess)))
    if value <= 0:
        return Grade(
            "wrong",
            f"the mix {setting.row_mix(answer)} answers the pair: it keeps <p, g - e> <= {text(value)}.",
            {"mix": answer},
            ("pure rows",) if all(max(row) > 0 for row in excess) else (),
        )
    shown = nature or optimal_nature
    least, row = min(zip((dot(shown, row) for row in excess), setting.game.rows))
    against = f"against {setting.column_mix(shown)}"
    if least <= 0:
        return Grade(
            "wrong", f"the pair does fail, but {against}, {plain(row)} has <p, g - e> = {text(least)}."
        )
    return Grade("right", f"p is a normal at e, and {against} every action has <p, g - e> >= {text(least)}.")


def _is_normal(setting: Setting, target: Target, e: Vector, p: Vector, deadline: Deadline) -> bool:
    for normal in (p, [entry * _SHORT for entry in p]):
        proximal = check_pair(setting.game, target, e, normal, time_limit=deadline.remaining).proximal
        if proximal is None:
            raise OutOfTime
        if proximal:
            return True
    return False


def _not_normal(setting: Setting, e: Vector, p: Vector, deadline: Deadline) -> Grade:
    target, explanation = setting.target, f"p = {point(p)} is not a proximal normal at e = {point(e)}"
    slips, center = tuple(_slips(setting, e, p, deadline)), tuple(a + b for a, b in zip(e, p))
    if not isinstance(target, Polyhedron | PolyhedralUnion):
        return Grade("wrong", f"{explanation}: the set has points nearer than e to e + p.", slips=slips)
    nearer = target.project(center) if isinstance(target, Polyhedron) else target.nearest_points(center)[0]
    return Grade(
        "wrong",
        f"{explanation}: {point(nearer)} is in the set and nearer to e + p.",
        {"nearer": nearer},
        slips,
    )


def _slips(setting: Setting, e: Vector, p: Vector, deadline: Deadline) -> Iterator[str]:
    target = setting.target
    if _is_normal(setting, target, e, tuple(-entry for entry in p), deadline):
        yield "inward normal"
    pieces = target.polyhedra if isinstance(target, PolyhedralUnion) else ()
    if any(piece.contains(e) and _is_normal(setting, piece, e, p, deadline) for piece in pieces):
        yield "single piece"
