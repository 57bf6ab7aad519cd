"""From any mix that excludes to a proof in the simplest fractions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement, count, islice
from math import comb, gcd
from typing import NamedTuple

from exactgames.approach.convex.replies import common_reply
from exactgames.approach.convex.side import Side
from exactgames.checker.cells import Vertex
from exactgames.checker.cover import weighted_sum
from exactgames.checker.reading import Rational, dot, primitive, text
from exactgames.exact.deadline import OutOfTime
from exactgames.exact.numbers import normalized
from exactgames.exact.rounding import nearby_rays
from exactgames.model.certificates import Json
from exactgames.model.polyhedron import Polyhedron

# Every mix is tried, by rising denominator, as long as that takes no more than this many.
_LATTICE_POINTS = 130
# Linear programs spent on simpler mixes, times their number of entries.
_EFFORT = 3000


class Witness(NamedTuple):
    """Nature's mix up to a factor, and multipliers on the target's forms that separate every action from it."""

    nature: Vertex
    multipliers: Sequence[Rational]


class Excluded(Exception):
    """Ends the search, from however deep, with a witness."""

    def __init__(self, witness: Witness) -> None:
        self.witness = witness


def exclusion_proof(mixes: Side, witness: Witness) -> Json:
    target = mixes.target
    if isinstance(target, Polyhedron) and target.is_empty:
        witness = Witness(
            (1, *[0] * (mixes.size - 1)), primitive(target.maximize([0] * target.dimension).dual)
        )
    else:
        simplifier = _Simplifier(mixes, witness)
        with suppress(OutOfTime):
            simplifier.simplify_nature()
        witness = simplifier.with_simple_direction()
    return {
        "nature": list(map(text, normalized(witness.nature))),
        "multipliers": list(map(text, witness.multipliers)),
    }


class _Simplifier:
    """Tests mixes against the best witness so far and the replies met so far, and only then by a program."""

    def __init__(self, mixes: Side, witness: Witness) -> None:
        self.side = mixes
        self.programs = max(
            4, _EFFORT // (mixes.actions * len(mixes.binding) * (4 if mixes.is_curved else 1))
        )
        self.replies: list[list[list[int]]] = []
        self.keep(witness)

    def keep(self, witness: Witness) -> None:
        self.best = Witness(witness.nature, primitive(witness.multipliers))
        by_action = zip(*self.side.system.slices)
        self.separations = [[dot(self.best.multipliers, row) for row in rows] for rows in by_action]

    def excludes(self, nature: Vertex) -> bool:
        """Whether the mix is shown to exclude. If so it becomes the best witness."""
        side = self.side
        if all(dot(row, nature) < 0 for row in self.separations):
            self.best = self.best._replace(nature=nature)
            return True
        if not self.programs or any(
            side.constraints.in_cone(weighted_sum(nature, reply)) for reply in self.replies
        ):
            return False
        self.programs -= 1
        if side.is_curved:
            mix, _, multipliers = common_reply(side, [nature])
        else:
            reply = side.reply(nature)
            mix, multipliers = (reply.mix, None) if reply.room >= 0 else (None, reply.multipliers)
        if multipliers:
            self.keep(Witness(nature, multipliers))
        elif mix and not side.constraints.auxiliary:
            self.replies.append([weighted_sum(primitive(mix), matrix) for matrix in side.system.slices])
        return bool(multipliers)

    def simplify_nature(self) -> None:
        found, columns = self.best.nature, self.side.size
        if columns == 2:
            self.programs += 200
            _simplest_ratio(found, self.excludes)
        else:
            spare, self.programs = self.programs, 0  # first see how far the multipliers in hand go
            next(filter(self.excludes, nearby_rays(found, 40)))
            self.programs = spare
        limit = sum(self.best.nature)
        candidates = {*_lattice(columns), *islice(nearby_rays(found, min(limit, 40)), 50)}
        any(
            map(
                self.excludes,
                sorted((y for y in candidates if sum(y) < limit), key=lambda y: (sum(y), y[::-1])),
            )
        )

    def with_simple_direction(self) -> Witness:
        """Round the multipliers, and for a polyhedron push the separating plane up against it."""
        target, (nature, multipliers) = self.side.target, self.best
        by_action = list(zip(*self.side.system.at_vertex(nature)))
        if not target.auxiliary:
            # In these units a facet's multiplier weighs its normal in lowest terms, whatever its offset.
            units = (
                [gcd(*form[:-1]) or 1 for form in target.forms]
                if target.has_facets_only
                else [1] * len(multipliers)
            )
            for ray in nearby_rays([w * unit for w, unit in zip(multipliers, units)], 40):
                rounded = primitive([Fraction(w, unit) for w, unit in zip(ray, units)])
                if all(dot(rounded, values) < 0 for values in by_action) and target.in_dual_cone(rounded):
                    multipliers = rounded
                    break
        inward = target.valid_inequality(multipliers)[:-1]
        if not any(inward):
            return Witness(nature, multipliers)
        direction = primitive([-entry for entry in inward])
        if isinstance(target, Polyhedron):
            return Witness(nature, target.maximize(direction).dual)
        scale = Fraction(-dot(direction, direction)) / dot(direction, inward)
        return Witness(nature, [w * scale for w in multipliers])


def _lattice(columns: int) -> Iterator[Vertex]:
    for denominator in count(1):
        if columns == 1 or (denominator > 1 and comb(columns + denominator, columns) > _LATTICE_POINTS):
            return
        for chosen in combinations_with_replacement(range(columns), denominator):
            yield primitive([chosen.count(b) for b in range(columns)])


def _simplest_ratio(goal: Vertex, works: Callable[[Vertex], bool]) -> None:
    """Descend the Stern–Brocot tree towards `goal`, which works, and stop at the first pair that works too.

    That is the simplest pair of the interval around the goal on which `works` holds.
    """
    older, newer = (1, 0), (0, 1)
    top, bottom = goal[1], goal[0]
    if works(older) or works(newer):
        return
    while bottom:
        run, top, bottom = top // bottom, bottom, top % bottom

        def after(steps: int, older: Vertex = older, newer: Vertex = newer) -> tuple[int, int]:
            return older[0] + steps * newer[0], older[1] + steps * newer[1]

        if run and works(after(run)):
            low, high = 0, run
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (low, middle) if works(after(middle)) else (middle, high)
            return
        older, newer = newer, after(run)
