"""The loop that makes removals until no cell remains, or the cells are a B-set.

It need not end: the removals may shrink for ever towards a B-set. Then only the deadline stops it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import count
from random import Random
from typing import NamedTuple

from exactgames.approach.nonconvex.bsets.pairs import FailingPair
from exactgames.approach.nonconvex.bsets.strata import by_strata
from exactgames.approach.nonconvex.context import Context, Proved
from exactgames.approach.nonconvex.payoffs import few_facets, frame, mixes_through
from exactgames.approach.nonconvex.pieces import PieceIndex, to_point, to_ray, vertices, written
from exactgames.approach.nonconvex.removals.enclosures import MOST_CELLS, enclose, finest_near
from exactgames.approach.nonconvex.removals.separation import kept_convex, separators
from exactgames.approach.nonconvex.result import Attempt, Conclusion, Removal
from exactgames.approach.nonconvex.subsets.proposals import propose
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

# At a failing pair every small enough share works. These exponents k, for 2^-k, reach a tiny one in few tries.
_HALVINGS = (1, 2, 3, 4, 6, 8, 11, 16, 24, 36, 54, 80, 120, 180, 270, 400, 600, 900, 1400, 2000)
_LARGE_SHARE_EXPONENTS = 14  # only the first so many may give shares 1 − 2^-k, whose numbers grow long
_RADIUS_RATIO = 4  # a candidate this many times smaller than the round's best would only add cells
_ROUNDS_BETWEEN_FINISHES = 16  # trying to finish takes a run of Newton's method
_MIX_DENOMINATOR = 2**20  # a failing pair's mix is rounded before later rounds build on it
_MOST_WORK_TO_SHORTEN = 5_000  # steps² times cells, since the proof is checked again for each step


def prune(context: Context) -> Attempt:
    """Prune the pieces. If some are curved, start again and again, with finer cells and more rounds each time."""
    if context.is_polyhedral:
        yield from Pruning(context, *enclose(context)).run(context.failing_pair)
        return
    for level in count(1):
        pair = context.failing_pair
        cells, outer = enclose(context, finest_near(context.hull, pair and pair.point, level))
        yield None
        yield from Pruning(context, cells, outer).run(context.failing_pair, rounds=2 * level)
        if len(cells) >= MOST_CELLS:
            return


class RemovalStep(NamedTuple):
    """A removal as the checker reads it. Each of `merged` becomes one cell in place of the cells inside it."""

    nature: Vector
    share: Fraction
    separators: Sequence[Form]
    merged: Sequence[Region] = ()

    def to_json(self) -> Json:
        step: Json = {"nature": written(self.nature), "share": text(self.share)}
        step["separators"] = rows_json(self.separators)
        return step | ({"merged": [rows_json(cell.forms) for cell in self.merged]} if self.merged else {})


class Pruning:
    """The `cells` that remain, and the `steps` that removed the rest. `outer` is from `enclose`, as the cells are."""

    def __init__(self, context: Context, cells: Sequence[Region], outer: Json) -> None:
        self.context, self.outer = context, outer
        self.first_cells = self.cells = cells
        self.steps: list[RemovalStep] = []
        self._random = Random(0)
        self._reached: dict[Vector, Region] = {}

    def run(self, pair: FailingPair | None = None, rounds: int | None = None) -> Attempt:
        """Prune until nothing remains, a B-set remains, or the rounds are over. A known `pair` saves a test."""
        useful: list[Vector] = []  # the mixes that removed something in the last round
        if pair and not any(cell.contains(to_ray(pair.point)) for cell in self.cells):
            pair = None
        for number in count() if rounds is None else range(rounds):
            if self.cells and not useful:  # the first round, or the guesses have stalled
                outcome = pair or by_strata(self.context, PieceIndex(self.cells))
                if isinstance(outcome, Proved):
                    yield propose(self.context, self.cells)  # None unless the cells lie in the target
                    return
                if outcome is not None:
                    yield from self._remove_at_pair(outcome)
                    useful, pair = [rounded_mix(outcome.nature, _MIX_DENOMINATOR)], None
            if self.cells:
                done = len(self.steps)
                yield from self._remove_candidates(useful, number)
                useful = [step.nature for step in self.steps[done:]]
            if not self.cells:
                yield self.conclusion()
                return
            # Finer cells start afresh, so until their last round the coarser ones may have ruled out more.
            if self.steps and (self.context.remaining is None or rounds in (None, number + 1)):
                self.context.remaining = self.cells
            yield None

    def _reach(self, nature: Vector) -> Region:
        """R(y) by its points, and by inequalities that hold on it."""
        if nature not in self._reached:
            points = reachable(self.context.game, nature)
            self._reached[nature] = points._replace(forms=few_facets(points) or frame(points))
        return self._reached[nature]

    def _remove(self, point: Vector, nature: Vector, share: Fraction, *normals: Form) -> bool:
        """Remove a region around the point, if its landing set misses all cells. The `normals` may separate them."""
        reach = self._reach(nature)
        ends = (zip(point, to_point(ray)) for ray in reach.generators)
        landing = Region((), tuple(to_ray((1 - share) * e + share * g for e, g in end) for end in ends))
        axes = [*normals, *(primitive(form[:-1]) for form in reach.forms)]
        if (forms := separators(self.context, landing, self.cells, axes)) is None:
            return False
        removed = doomed(self.context.game, nature, share, forms)  # the inequalities of the region
        trimmed = [kept for cell in self.cells if (kept := kept_convex(cell, removed, to_ray(point)))]
        self.steps.append(RemovalStep(nature, share, forms, trimmed))
        self.cells = reduce(merged, trimmed, without(self.cells, removed))
        return True

    def finish(self, nature: Vector) -> bool:
        """Remove everything, if R(nature) misses all cells. With the share 1, any starting point will do."""
        return self._remove((Fraction(0),) * self.context.dimension, nature, Fraction(1))

    def _finish_through(self, hole: Vector) -> bool:
        """Try to finish with a mix whose R(y) passes through a point that has just been removed."""
        game, hull, deadline = self.context.game, self.context.hull, self.context.deadline
        mixes = mixes_through(hole, game, hull.rows, hull.columns, self._random, deadline)
        return any(map(self.finish, mixes))

    def _remove_at_pair(self, pair: FailingPair) -> Iterator[None]:
        """Remove around a failing pair, with the first share that works in a falling sequence.

        The normal is proximal, so a ball that touches the point is free of cells. With a small enough share, the
        pair's mix puts the landing set inside that ball.
        """
        small = [Fraction(1, 2**bits) for bits in _HALVINGS]
        # Each removal so far allows one more exponent. Of the shares 1 − 2^-k above 1/2, every third is tried.
        allowed = min(max(len(self.steps) - 1, 0), _LARGE_SHARE_EXPONENTS)
        large = [1 - share for share in reversed(small[1:allowed])]
        for share in (Fraction(1), *large[::3], *small):
            if self._remove(pair.point, pair.nature, share, primitive(pair.normal)):
                break
            yield
        if self.cells:
            self._finish_through(pair.point)

    def _remove_candidates(self, useful: Sequence[Vector], number: int) -> Iterator[None]:
        """One round: make the removals that look best in floats."""
        from exactgames.approach.nonconvex.removals import candidates  # numpy is slow to load

        mixes = candidates.mixes_to_try(self.context.hull, useful, self._random, is_first=number == 0)
        shares = candidates.shares_to_try(self._random, is_first=number == 0)
        reach = {nature: self._reach(nature) for nature in mixes}
        best = candidates.ranked(self.context, self.cells, reach, shares, self._random)
        cells_before, corners = len(self.cells), set(vertices(self.cells))
        for radius, point, nature, share in best:
            if radius * _RADIUS_RATIO < best[0].radius:
                break
            # An earlier removal of this round may have taken the point, or the corner that it was.
            if any(point in c.generators if point in corners else c.contains(point) for c in self.cells):
                self._remove(to_point(point), nature, share)
                yield
        may_have_opened_a_gap = len(self.cells) > cells_before
        if best and self.cells and (may_have_opened_a_gap or number % _ROUNDS_BETWEEN_FINISHES == 0):
            self._finish_through(to_point(best[0].point))

    def conclusion(self) -> Conclusion:
        """The proof, once no cell remains. Without any cell to start from, every mix excludes."""
        game, dimension = self.context.game, self.context.dimension
        steps = self._needed_steps() or [RemovalStep(next(simple_mixes(game.shape[1])), Fraction(1), [])]
        removals = tuple(
            Removal(nature, share, Polyhedron(dimension, tidy(doomed(game, nature, share, forms))))
            for nature, share, forms, _ in steps
        )
        claim = "excludable" if len(steps) == 1 and steps[0].share == 1 else "not_approachable"
        return Conclusion(claim, self.outer | {"removals": [s.to_json() for s in steps]}, removals=removals)

    def _needed_steps(self) -> list[RemovalStep]:
        """Drop each step, from the last to the first, if the checker accepts the proof without it."""
        steps = self.steps
        if len(steps) ** 2 * (len(self.first_cells) + 1) <= _MOST_WORK_TO_SHORTEN:
            for step in reversed(self.steps):
                others = [other for other in steps if other is not step]
                with suppress(Invalid):
                    check_removals(self.context.game, self.first_cells, [other.to_json() for other in others])
                    steps = others
        return steps
