"""What the cells that fail reveal: a witness, or a point at which the margin is zero or nearly so."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from exactgames.approach.convex.climb import climb
from exactgames.approach.convex.interior import NOISE, Floats
from exactgames.approach.convex.replies import refute
from exactgames.approach.convex.scaling import Scaled, to_integers
from exactgames.approach.convex.side import Side
from exactgames.approach.convex.tree import Failure, Node
from exactgames.approach.convex.witness import Excluded, Witness, separates
from exactgames.checker.cells import Vertex
from exactgames.checker.reading import primitive
from exactgames.exact.linear import solve
from exactgames.exact.numbers import Vector, normalized
from exactgames.exact.rounding import simplest_near
from exactgames.model.certificates import Json

if TYPE_CHECKING:
    from exactgames.approach.convex.formulas import Replies

_STARTS = 8
_NEARLY_TIGHT = 3e-4
_TIGHT = 1e-7
_COARSE_BITS = 24
_MAX_SUMMITS = 40


class TightPoint(NamedTuple):
    """`exact` is false for an approximation to an irrational point at which the margin is zero."""

    point: Vertex
    exact: bool


class Lookout:
    """Searches from the worst cells each time that the number of cells has grown by a fixed factor."""

    def __init__(self, scaled: Scaled, mixes: Side) -> None:
        self.scaled, self.side, self.mixes = scaled, scaled.side, mixes
        self.random = np.random.default_rng(0)
        self.cells = 0
        # On a small game a few cells cost less than one search, and often finish the proof.
        self.due = 1 if scaled.tensor.size > 100 else 4
        self.summits: list[TightPoint] = []
        self.tight = False
        self._tried_on_all = False

    def inspect(self, failures: Sequence[Failure], examined: int) -> None:
        self.cells += examined
        worst = sorted(failures, key=lambda failure: failure.value)[:_STARTS]
        for hint in [failure.hint for failure in worst if failure.hint][:2]:
            self.test(hint)
        if self.cells < self.due and len(worst[-1].node.live) > 1:
            return
        known = len(self.summits)
        if known:  # the cells that keep shrinking away from the known summits point to new ones
            elsewhere = [failure for failure in failures if not self._summits_in(failure.node)]
            worst = sorted(elsewhere, key=lambda failure: failure.node.share)[:_STARTS] or worst
        self.due = self.cells * (3 if self.cells < 30 and not self.tight else 2) + 1
        self.tight |= worst[0].value > -_TIGHT
        if self.side.choices:
            self._from_directions(worst)
        elif self.side.constraints.has_facets_only:
            self._climb([failure for failure in worst if len(failure.node.live) == len(worst[0].node.live)])
        else:
            self._ascend(self.side, self._point(worst[0].node, worst[0].mass.sum(1)))
        if any(summit.exact for summit in self.summits[known:]):
            self.due = self.cells + 1

    def _point(self, node: Node, weights: Floats) -> Vertex:
        return self.scaled.vertex(
            to_integers(weights @ np.array(list(map(self.scaled.position, node.vertices))))
        )

    def test(self, point: Vertex) -> None:
        """Raise `Excluded` if there is no reply at the point."""
        if multipliers := refute(self.mixes if self.side.choices else self.side, point):
            raise Excluded(self._witness(point, primitive(multipliers)))

    def _witness(self, point: Vertex, multipliers: Vertex) -> Witness:
        over_mixes = self.side.over == "mixes" or self.side.choices
        return Witness(point, multipliers) if over_mixes else Witness(multipliers, point)

    def _climb(self, failures: Sequence[Failure]) -> None:
        starts = [failures[i % len(failures)] for i in range(_STARTS)]
        positions = np.array([list(map(self.scaled.position, failure.node.vertices)) for failure in starts])
        points, weights = (
            np.array([failure.dual.sum(axes) for failure in starts]) for axes in ((1, 2), (0, 1))
        )
        peak = climb(
            self.scaled.matrices(positions),
            *(self._scatter(hints, len(failures)) for hints in (points, weights)),
        )
        point = self._point(starts[peak.cell].node, peak.point)
        if peak.height > NOISE:
            found = self._witness(point, self.scaled.multipliers(peak.weights))
            if separates(self.mixes, found):
                raise Excluded(found)
        if peak.height > -_NEARLY_TIGHT or self.tight:
            self._ascend(self.side, point)

    def _scatter(self, hints: Floats, distinct: int) -> Floats:
        """Starting points: the distinct hints moved off the boundary, then random ones."""
        noise = self.random.dirichlet([0.5] * hints.shape[1], len(hints))
        trust = 0.7 * (np.arange(len(hints)) < distinct)[:, None]
        return trust * hints + (0.97 - trust) * noise + 0.03 / hints.shape[1]

    def _from_directions(self, failures: Sequence[Failure]) -> None:
        """Here the refutation weighs Nature's columns, so it hints at her mix."""
        for failure in failures[:1]:
            heaviest = failure.dual[failure.mass.sum(1).argmax()].sum(0)
            self._ascend(self.mixes, primitive(self.side.spread(to_integers(heaviest))))

    def _ascend(self, side: Side, start: Vertex) -> None:
        from exactgames.approach.convex.summit import Landscape

        # Of an equation's two facets keep the one in use: together they have height 0 and say nothing.
        axes = [i for i, weight in enumerate(start) if weight or side.over == "mixes"]
        landscape = Landscape(side, axes, side.working_bits)
        height = landscape.ascend(start)
        if height > _TIGHT:
            self.test(landscape.rough().point)
        if abs(height) > _TIGHT:
            return
        self.tight = True
        found = landscape.refined()
        ratios = [Fraction(entry, max(found.point)) for entry in found.point]
        fine, coarse = (
            primitive(simplest_near(ratios, bits)) for bits in (side.working_bits // 3, _COARSE_BITS)
        )
        for candidate in dict.fromkeys([coarse, fine, found.point]):
            self.test(candidate)
        if side is not self.side or len(self.summits) >= _MAX_SUMMITS:
            return
        if max(fine).bit_length() < side.working_bits // 8:
            self._note(TightPoint(fine, exact=True))
        elif (
            max(coarse).bit_length() < _COARSE_BITS // 3
        ):  # too flat for Newton's method, but near a simple point
            self._note(TightPoint(coarse, exact=True))
        else:
            self._note(TightPoint(fine, exact=found.height < -Fraction(1, 1 << side.working_bits // 2)))

    def _note(self, summit: TightPoint) -> None:
        position = np.array(self.scaled.position(summit.point))
        if all(abs(position - self.scaled.position(known.point)).max() > 1e-12 for known in self.summits):
            self.summits.append(summit)

    def _summits_in(self, node: Node) -> list[tuple[Vector, bool]]:
        """The known summits that lie in the cell, as weights on its vertices."""
        columns = list(zip(*node.vertices))
        located = ((solve(columns, summit.point), summit.exact) for summit in self.summits)
        return [(weights, exact) for weights, exact in located if weights and min(weights) >= 0]

    def cut_at_summit(self, node: Node) -> Sequence[int] | None:
        for weights, exact in self._summits_in(node):
            if exact and sum(map(bool, weights)) > 1:
                by_place = dict(zip(node.live, primitive(weights)))
                return [by_place.get(i, 0) for i in range(self.side.size)]
        return None

    def formula_for_all(self, root: Node) -> Json | None:
        """After the first summit, try for one formula on the whole orthant."""
        if not self.summits or self._tried_on_all or len(root.live) < 2:
            return None
        self._tried_on_all = True
        return self._formula(root)

    def close(self, node: Node) -> bool:
        """Try a formula on a cell that holds a summit."""
        if not self.summits or not (step := self._formula(node)):
            return False
        node.step = lambda: step
        return True

    def _formula(self, node: Node) -> Json | None:
        from exactgames.approach.convex.formula_leaves import formula_step
        from exactgames.approach.convex.formulas import Frame

        if not (inside := self._summits_in(node)):
            return None
        masses = list(map(sum if self.side.over == "mixes" else self.scaled.mass, node.vertices))
        weights, exact = inside[0]
        summit = normalized([weight * mass for weight, mass in zip(weights, masses)])
        return formula_step(Frame(self.side, node, masses), self._replies, summit, exact=exact)

    @cached_property
    def _replies(self) -> "Replies":
        from exactgames.approach.convex.formulas import Replies

        return Replies(self.side, self.side.working_bits)
