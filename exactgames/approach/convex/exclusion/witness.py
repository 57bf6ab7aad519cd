"""A mix that excludes, and how it becomes a proof in the simplest fractions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import comb, gcd
from typing import NamedTuple

from exactgames.approach.convex.restatement import Restatement
from exactgames.checker.cells import Vertex
from exactgames.exact.mixes import simple_rays
from exactgames.exact.result import Json
from exactgames.exact.rounding import nearby_rays
from exactgames.exact.vectors import Rational, dot, normalized, primitive
from exactgames.exact.words import text
from exactgames.limits.deadline import OutOfTime
from exactgames.sets.polyhedron import Polyhedron

# Every mix is tried, by rising denominator, as long as that takes no more than this many.
_LATTICE_POINTS = 130
_FEW_ENTRIES, _SCREENED_AT_ONCE = 60, 100  # below the first, exact programs beat a batch in floats
# Simplifying may solve exact programs with this many entries in all, and at least this many programs.
_EFFORT, _LEAST_PROGRAMS = 1000, 4
_PROGRAMS_FOR_TWO_COLUMNS = 400  # there the simplest mix is promised, and each digit takes a few


class Witness(NamedTuple):
    """Nature's mix up to a factor, and multipliers on the target's forms that separate every action from it."""

    nature: Vertex
    multipliers: Sequence[Rational]


class Excluded(Exception):
    """Ends the search, from however deep, with a witness."""

    def __init__(self, witness: Witness) -> None:
        self.witness = witness


def try_mix(mixes: Restatement, nature: Vertex) -> None:
    """Raise `Excluded` if the mix has no reply."""
    if multipliers := mixes.refute(nature):
        raise Excluded(Witness(nature, multipliers))


def separates(mixes: Restatement, witness: Witness) -> bool:
    """Whether multipliers from the dual cone make every action's value negative against the mix."""
    used = [(weight, matrix) for weight, matrix in zip(witness.nature, mixes.system.slices) if weight]
    return all(
        sum(weight * dot(witness.multipliers, matrix[a]) for weight, matrix in used) < 0
        for a in range(mixes.actions)
    )


def exclusion_proof(mixes: Restatement, witness: Witness) -> Json:
    if contradiction := mixes.target.refutation:
        witness = Witness((1, *[0] * (mixes.size - 1)), primitive(contradiction))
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
    """Holds the best witness so far, and tests simpler mixes against it."""

    def __init__(self, mixes: Restatement, witness: Witness) -> None:
        self.mixes = mixes
        self.best = Witness(witness.nature, primitive(witness.multipliers))
        self.programs = max(_LEAST_PROGRAMS, _EFFORT // (mixes.actions * len(mixes.breakable)))

    def excludes(self, nature: Vertex, guess: Sequence[int] | None = None) -> bool:
        """Whether the mix is shown to exclude, by the `guess` at multipliers or a program. If so it is kept."""
        self.mixes.deadline.check()
        multipliers: Sequence[Rational] | None = guess or self.best.multipliers
        if not separates(self.mixes, Witness(nature, multipliers or ())):
            self.programs -= 1
            multipliers = self.mixes.refute(nature) if self.programs >= 0 else None
        if multipliers:
            self.best = Witness(nature, primitive(multipliers))
        return bool(multipliers)

    def simplify_nature(self) -> None:
        found, columns = self.best.nature, self.mixes.size
        if sum(found) == 1:
            return
        if columns == 2:
            self.programs += _PROGRAMS_FOR_TWO_COLUMNS
            _simplest_ratio(found, self.excludes)
            found = self.best.nature
        # The multipliers in hand cost nothing to try, and limit how far the programs need to look.
        nearby = []
        for nature in nearby_rays(found):
            if separates(self.mixes, Witness(nature, self.best.multipliers)):
                self.best = self.best._replace(nature=nature)
                break
            nearby.append(nature)
        limit = sum(self.best.nature)
        candidates = {y for y in (*_lattice(columns, limit), *nearby) if sum(y) < limit}
        ordered = sorted(candidates, key=lambda y: (sum(y), y[::-1]))
        for nature, guess in self._screened(ordered):
            if self.excludes(nature, guess):
                return

    def _screened(self, natures: Sequence[Vertex]) -> Iterator[tuple[Vertex, Sequence[int] | None]]:
        """The mixes that floats do not rule out, with multipliers for those that they expect to exclude."""
        mixes = self.mixes
        if (
            not mixes.target.has_facets_only
            or mixes.actions * len(mixes.breakable) * len(natures) < _FEW_ENTRIES
        ):
            yield from ((nature, None) for nature in natures)
            return
        from exactgames.approach.convex.leaves.linear import screen

        for start in range(0, len(natures), _SCREENED_AT_ONCE):
            yield from screen(mixes.scaled, natures[start : start + _SCREENED_AT_ONCE])

    def with_simple_direction(self) -> Witness:
        """Round the multipliers, and for a polyhedron push the separating plane up against it."""
        target, (nature, multipliers) = self.mixes.target, self.best
        by_action = list(zip(*self.mixes.system.at_vertex(nature)))
        if not target.auxiliary:
            # In these units a facet's multiplier weighs its normal in lowest terms, whatever its offset.
            units = [(gcd(*form[:-1]) or 1) if target.has_facets_only else 1 for form in target.forms]
            for ray in nearby_rays([w * unit for w, unit in zip(multipliers, units)]):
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


def _lattice(columns: int, limit: int) -> Iterator[Vertex]:
    """Every mix with a denominator below the limit, as long as they are few."""
    for nature in simple_rays(columns):
        denominator = sum(nature)
        if denominator >= limit or (
            denominator > 1 and comb(columns + denominator, columns) > _LATTICE_POINTS
        ):
            return
        yield nature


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
