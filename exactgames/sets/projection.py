"""Nearest points of a target, in integers, for strategies that need one at every stage."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import Any

from flint import fmpz_mat

from exactgames.checker.sets import Form
from exactgames.exact.balls import Real, between
from exactgames.exact.errors import InputError
from exactgames.exact.linear import null_space
from exactgames.exact.rounding import root_bounds
from exactgames.exact.vectors import dot, over_common_denominator
from exactgames.exact.words import point
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.sets.unions import PolyhedralUnion

Offset = tuple[Sequence[int], int]
"""z − π(z), as integers over a denominator."""

_FACES_KEPT = 4096  # bounds the memory of a long play
CURVED_PRECISION = Fraction(1, 2**30)  # far below the terms of Blackwell's bound, yet in short numbers


class Projector:
    """The Euclidean projection on a target, for a point z = sums/scale."""

    exact = True

    def __init__(self, target: Any) -> None:
        self.target = target

    def offset(self, sums: Sequence[int], scale: int) -> Offset:
        z = [Fraction(total, scale) for total in sums]
        return over_common_denominator([a - b for a, b in zip(z, self.target.project(z))])

    def squared_distance(self, sums: Sequence[int], scale: int) -> Real:
        offset, denominator = self.offset(sums, scale)
        return Fraction(dot(offset, offset), denominator * denominator)


class BoxProjector(Projector):
    """Each coordinate is clipped. The sides are integers over `denominator`, or None where they are open."""

    def __init__(self, target: Polyhedron) -> None:
        super().__init__(target)
        sides: list[list[Fraction]] = [[] for _ in range(2 * target.dimension)]
        for *normal, constant in target.inequalities:
            weight = sum(normal)
            sides[2 * normal.index(weight) + (weight < 0)].append(Fraction(-constant, weight))
        ends = [(min if k % 2 else max)(side, default=None) for k, side in enumerate(sides)]
        _, self.denominator = over_common_denominator([end for end in ends if end])
        scaled = [None if end is None else int(end * self.denominator) for end in ends]
        self.lower, self.upper = scaled[0::2], scaled[1::2]
        if any(
            low > high for low, high in zip(self.lower, self.upper) if low is not None and high is not None
        ):
            raise InputError("the target is empty")

    def offset(self, sums: Sequence[int], scale: int) -> Offset:
        q = self.denominator
        return [
            above
            if high is not None and (above := q * total - high * scale) > 0
            else below
            if low is not None and (below := q * total - low * scale) < 0
            else 0
            for total, low, high in zip(sums, self.lower, self.upper)
        ], q * scale


class Face:
    """The projection on the flat where some independent inequalities are tight, linear in (sums, scale).

    It is the projection on the polyhedron exactly where no form of `tests` is negative: these are the
    multiplier of each tight inequality, and the slack of each other one.
    """

    def __init__(
        self, inequalities: Sequence[Form], forms: Any, normals: Any, tight: tuple[int, ...]
    ) -> None:
        self.tight, self.denominator = tight, 1
        multipliers, offsets = [], fmpz_mat(normals.ncols(), forms.ncols())
        if tight:
            active = fmpz_mat([list(inequalities[k]) for k in tight])
            walls: Any = fmpz_mat([list(inequalities[k][:-1]) for k in tight])
            pushes, denominator = (walls * walls.transpose()).solve(-active).numer_denom()
            multipliers, offsets = pushes.tolist(), -walls.transpose() * pushes
            self.denominator = int(denominator)
        tests = (forms * self.denominator - normals * offsets).tolist()
        for k, multiplier in zip(tight, multipliers):
            tests[k] = multiplier
        self.tests = [list(map(int, row)) for row in tests]
        self.offsets = [list(map(int, row)) for row in offsets.tolist()]
        self.neighbours: dict[int, tuple[int, ...]] = {}


class FaceProjector(Projector):
    """A play revisits few faces of a polyhedron, so they are kept, and a failed test points to the next one.

    A negative multiplier is let go first, and else the most violated inequality is made tight. The nearest
    point is unique, so the answer does not depend on the face from which the walk starts.
    """

    def __init__(self, target: Polyhedron) -> None:
        super().__init__(target)
        self.normals = [form[:-1] for form in target.inequalities]
        forms, normals = (fmpz_mat(list(map(list, rows))) for rows in (target.inequalities, self.normals))
        self.face = lru_cache(_FACES_KEPT)(lambda tight: Face(target.inequalities, forms, normals, tight))
        self.latest = self.face(())
        self.patience = 4 * target.dimension + 8  # a longer walk may be going round in a circle

    def neighbour(self, face: Face, k: int) -> Face:
        """The face with inequality k let go, or made tight (in place of one that it depends on, if any)."""
        if (tight := face.neighbours.get(k)) is None:
            kept = set(face.tight) ^ {k}
            if k in kept:
                used = list(zip(*(self.normals[j] for j in (*face.tight, k))))
                for relation in null_space(used, len(kept)):
                    kept.remove(min(zip(relation, face.tight))[1])
            tight = face.neighbours[k] = tuple(sorted(kept))
        return self.face(tight)

    def offset(self, sums: Sequence[int], scale: int) -> Offset:
        lifted, face = (*sums, scale), self.latest
        for _ in range(self.patience):
            values = [dot(form, lifted) for form in face.tests]
            if (least := min(values)) >= 0:
                self.latest = face
                return [dot(form, lifted) for form in face.offsets], face.denominator * scale
            loose = min(face.tight, key=values.__getitem__, default=0)
            face = self.neighbour(face, loose if face.tight and values[loose] < 0 else values.index(least))
        return super().offset(sums, scale)


class UnionProjector(Projector):
    """Of several nearest points, the one in the first piece that has one."""

    def __init__(self, target: PolyhedralUnion) -> None:
        super().__init__(target)
        self.pieces = [projector(piece) for piece in target.polyhedra if not piece.is_empty]
        if not self.pieces:
            raise InputError("the target is empty")

    def offset(self, sums: Sequence[int], scale: int) -> Offset:
        offsets = (piece.offset(sums, scale) for piece in self.pieces)
        return min(offsets, key=lambda offset: Fraction(dot(offset[0], offset[0]), offset[1] ** 2))


class CurvedProjector(Projector):
    """A rational point of the set within CURVED_PRECISION/scale² of the projection."""

    exact = False

    def __init__(self, target: ConvexSet) -> None:
        super().__init__(target)
        self._known = lru_cache(_FACES_KEPT)(self._enclose)

    def _enclose(self, sums: tuple[int, ...], scale: int) -> tuple[Offset, Fraction]:
        """The offset from that point, and a lower bound on the squared distance."""
        z, precision = [Fraction(total, scale) for total in sums], CURVED_PRECISION / scale**2
        projection = self.target.project(z, precision)
        if projection.error > precision:
            raise InputError(f"the target's nearest point to {point(z)} could not be found precisely enough")
        return over_common_denominator([a - b for a, b in zip(z, projection.point)]), projection.lower

    def offset(self, sums: Sequence[int], scale: int) -> Offset:
        return self._known(tuple(sums), scale)[0]

    def squared_distance(self, sums: Sequence[int], scale: int) -> Real:
        return between(self._known(tuple(sums), scale)[1], super().squared_distance(sums, scale))


class BallProjector(CurvedProjector):
    """The nearest point lies towards the centre, so one square root finds it."""

    def __init__(self, target: ConvexSet, centre: Sequence[Fraction], squared_radius: Fraction) -> None:
        super().__init__(target)
        self.centre, self.denominator = over_common_denominator(centre)
        self.squared_radius = squared_radius
        self.bits = ceil((squared_radius + 1) / CURVED_PRECISION).bit_length()

    def _enclose(self, sums: tuple[int, ...], scale: int) -> tuple[Offset, Fraction]:
        away = [total * self.denominator - c * scale for total, c in zip(sums, self.centre)]
        unit = scale * self.denominator
        length = dot(away, away)
        if length <= self.squared_radius * unit**2:
            return ([0] * len(away), 1), Fraction(0)
        low, high = root_bounds(self.squared_radius * unit**2 / length, self.bits + 2 * scale.bit_length())
        top, bottom = (1 - low).as_integer_ratio()
        least = (1 - min(high, Fraction(1))) ** 2 * Fraction(length, unit**2)
        return ([top * entry for entry in away], bottom * unit), least


def _is_side(form: Form) -> bool:
    return form[:-1].count(0) == len(form) - 2


def projector(target: Target) -> Projector:
    if isinstance(target, PolyhedralUnion):
        return UnionProjector(target)
    if not isinstance(target, ConvexSet):
        raise InputError(
            "the target must be convex, or a union of polyhedra, for its nearest points to be found"
        )
    if not isinstance(target, Polyhedron):
        return BallProjector(target, *ball) if (ball := target.as_ball) else CurvedProjector(target)
    if not target.auxiliary and all(map(_is_side, target.inequalities)):
        return BoxProjector(target)
    if target.is_empty:
        raise InputError("the target is empty")
    return Projector(target) if target.auxiliary else FaceProjector(target)
