"""Removing the parts of a set that no B-set inside it can meet (Perchet 2014, proof of Prop 1.4)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import count
from random import Random
from typing import NamedTuple

from exactgames.approach.nonconvex.arena import Arena, Finding, Search
from exactgames.approach.nonconvex.atlas import Atlas, to_point, written
from exactgames.approach.nonconvex.bsets.strata import Strata
from exactgames.approach.nonconvex.mixes import mixes_through
from exactgames.approach.nonconvex.payoffs import few_facets, frame
from exactgames.approach.nonconvex.questions import Failure, Holds
from exactgames.approach.nonconvex.result import Removal
from exactgames.approach.nonconvex.separation import kept_convex, separators
from exactgames.approach.nonconvex.subsets import propose
from exactgames.checker.reading import Invalid
from exactgames.checker.regions import Region, without
from exactgames.checker.removals import check_removals, doomed, merged, reachable
from exactgames.checker.sets import Form
from exactgames.exact.mixes import rounded_mix, simple_mixes
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector, primitive
from exactgames.exact.words import rows_json, text
from exactgames.sets.convex import tidy
from exactgames.sets.polyhedron import Polyhedron

_HALVINGS = (0, 1, 2, 3, 4, 6, 8, 11, 16, 24, 36, 54, 80, 120, 180, 270, 400, 600, 900, 1400, 2000)
_MOST_LARGE_SHARES = 15
# A round skips the prospects that are this many times smaller than its best, as they only breed cells.
_SPREAD = 4
_ROUNDS_BETWEEN_SHOTS = 16
_MOST_WORK_TO_SHORTEN = 5_000


class Step(NamedTuple):
    nature: Vector
    share: Fraction
    separators: Sequence[Form]
    merged: Sequence[Region] = ()

    def to_json(self) -> Json:
        step: Json = {"nature": written(self.nature), "share": text(self.share)}
        step["separators"] = rows_json(self.separators)
        return step | ({"merged": [rows_json(cell.forms) for cell in self.merged]} if self.merged else {})


class Pruning:
    """The cells that remain of a cover, and the steps that removed the rest.

    `cover` is the part of a proof from which `outer_cells` gives the first cells.
    """

    def __init__(self, arena: Arena, cells: Sequence[Region], cover: Json) -> None:
        self.arena, self.cover = arena, cover
        self.first = self.cells = cells
        self.steps: list[Step] = []
        self._random = Random(0)
        self._reached: dict[Vector, Region] = {}

    def _reach(self, nature: Vector) -> Region:
        """R(y) by its points, and by inequalities that hold on it."""
        if nature not in self._reached:
            points = reachable(self.arena.game, nature)
            self._reached[nature] = points._replace(forms=few_facets(points) or frame(points))
        return self._reached[nature]

    def _remove(self, point: Vector, nature: Vector, share: Fraction, *hints: Form) -> bool:
        """Remove a region around the point, if this mix and share lead from it clear of all cells."""
        game, reach = self.arena.game, self._reach(nature)
        ends = (
            [(1 - share) * e + share * g for e, g in zip(point, to_point(ray))] for ray in reach.generators
        )
        polytope = Region((), tuple(primitive((*end, 1)) for end in ends))
        axes = [*hints, *(primitive(form[:-1]) for form in reach.forms)]
        if (forms := separators(self.arena, polytope, self.cells, axes)) is None:
            return False
        region = doomed(game, nature, share, forms)
        start = primitive((*point, 1))
        trimmed = [kept for cell in self.cells if (kept := kept_convex(cell, region, start))]
        self.steps.append(Step(nature, share, forms, trimmed))
        self.cells = reduce(merged, trimmed, without(self.cells, region))
        return True

    def finish(self, nature: Vector) -> bool:
        """Remove everything, if R(nature) misses all cells."""
        return self._remove((Fraction(0),) * self.arena.dimension, nature, Fraction(1))

    def _shoot(self, hole: Vector) -> bool:
        """Try to finish with a mix whose R(y) passes through a point that is in no cell."""
        used = self.arena.payoffs.rows, self.arena.payoffs.columns
        mixes = mixes_through(self.arena.game, used, hole, self._random, self.arena.deadline)
        return any(map(self.finish, mixes))

    def _pierce(self, failure: Failure) -> Iterator[None]:
        """Make a hole where a normal has no answer. Exact arithmetic finds it, however small it is."""
        small = [Fraction(1, 2**bits) for bits in _HALVINGS]
        # Shares near 1 make long numbers, so they come in only as the pruning drags on.
        large = [1 - share for share in small[2 : min(len(self.steps), _MOST_LARGE_SHARES)][::-3]]
        for share in (small[0], *large, *small[1:]):
            if self._remove(failure.point, failure.nature, share, failure.normal):
                break
            yield
        if self.cells:
            self._shoot(failure.point)

    def run(self, failure: Failure | None = None, rounds: int | None = None) -> Search:
        """Prune until nothing remains, a B-set remains, or the rounds are over."""
        winners: list[Vector] = []
        if failure and not any(cell.contains(primitive((*failure.point, 1))) for cell in self.cells):
            failure = None
        for number in count() if rounds is None else range(rounds):
            if self.cells and not winners:
                answer = failure or Strata(self.arena.questions, Atlas.of_regions(self.cells)).test()
                if isinstance(answer, Holds):
                    yield propose(self.arena, self.cells)
                    return
                if answer is not None:
                    yield from self._pierce(answer)
                    winners, failure = [rounded_mix(answer.nature, 2**20)], None
            if self.cells:
                done = len(self.steps)
                yield from self._round(winners, number)
                winners = [step.nature for step in self.steps[done:]]
            if not self.cells:
                yield self.finding()
                return
            if self.arena.remaining is None or self.arena.is_polyhedral or rounds == number + 1:
                self.arena.remaining = self.cells
            yield None

    def _round(self, winners: Sequence[Vector], number: int) -> Iterator[None]:
        from exactgames.approach.nonconvex.scouting import Scout, mixes_to_try, shares_to_try

        mixes = mixes_to_try(self.arena.payoffs, winners, self._random, is_first=number == 0)
        shares = shares_to_try(self._random, is_first=number == 0)
        prospects = Scout(self.arena).survey(
            self.cells, {y: self._reach(y) for y in mixes}, shares, self._random
        )
        before = len(self.cells)
        vertices = {ray for cell in self.cells for ray in cell.generators}
        for radius, point, nature, share in prospects:
            if radius * _SPREAD < prospects[0].radius:
                break
            if any(
                point in cell.generators if point in vertices else cell.contains(point) for cell in self.cells
            ):
                self._remove(to_point(point), nature, share)
                yield
        if prospects and self.cells and (len(self.cells) > before or number % _ROUNDS_BETWEEN_SHOTS == 0):
            self._shoot(to_point(prospects[0].point))

    def finding(self) -> Finding:
        """The proof, once no cell remains. Without any cell to start from, every mix excludes."""
        arena, size = self.arena, self.arena.game.shape[1]
        steps = self._shortened() or [Step(next(simple_mixes(size)), Fraction(1), [])]
        removals = tuple(
            Removal(step.nature, step.share, Polyhedron(arena.dimension, tidy(doomed(arena.game, *step[:3]))))
            for step in steps
        )
        claim = "excludable" if len(steps) == 1 and steps[0].share == 1 else "not_approachable"
        proof = self.cover | {"removals": [step.to_json() for step in steps]}
        return Finding(claim, proof, removals=removals)

    def _shortened(self) -> list[Step]:
        """The steps without those that the proof can do without."""
        steps = self.steps
        if len(steps) ** 2 * (len(self.first) + 1) > _MOST_WORK_TO_SHORTEN:
            return steps
        for step in reversed(self.steps):
            others = [other for other in steps if other is not step]
            try:
                check_removals(self.arena.game, self.first, [other.to_json() for other in others])
            except Invalid:
                continue
            steps = others
        return steps
