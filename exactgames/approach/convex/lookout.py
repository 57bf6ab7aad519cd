"""What the cells that fail reveal: a witness, or a point at which the margin is zero or nearly so."""

from collections.abc import Sequence

import numpy as np

from exactgames.approach.convex.climb import climb
from exactgames.approach.convex.interior import NOISE, Floats
from exactgames.approach.convex.replies import refute
from exactgames.approach.convex.scaling import to_integers
from exactgames.approach.convex.side import Side
from exactgames.approach.convex.tight import TightPoints, simple_guesses
from exactgames.approach.convex.tree import Failure, Node
from exactgames.approach.convex.witness import Excluded, Witness, separates
from exactgames.checker.cells import Vertex
from exactgames.exact.vectors import primitive

_STARTS = 8
_MANY_CELLS = 700
# Heights, on a scale of 1, that the quick and the careful local search cannot tell from zero.
_NEARLY_TIGHT, _TIGHT = 3e-4, 1e-7


class Lookout:
    """Searches from the worst cells each time that the number of cells has grown by a fixed factor."""

    def __init__(self, side: Side, mixes: Side, points: TightPoints) -> None:
        self.side, self.scaled, self.mixes, self.points = side, side.scaled, mixes, points
        self.cells = 0
        # On a small game a few cells cost less than one search, and often finish the proof.
        self.due = 1 if self.scaled.tensor.size > 100 else 4
        self.tight = False

    def inspect(self, failures: Sequence[Failure], examined: int) -> None:
        self.cells += examined
        worst = sorted(failures, key=lambda failure: failure.value)[:_STARTS]
        for hint in [failure.hint for failure in worst if failure.hint][:2]:
            self._test(hint)
        if self.side.is_plain:
            self._glance(worst[0])
        if self.cells < self.due and len(worst[-1].node.live) > 1:
            return
        if cuts := self.points.cuts:  # cells that keep shrinking away from the known points lead to new ones
            elsewhere = [failure for failure in failures if not self.points.inside(failure.node)]
            worst = sorted(elsewhere, key=lambda failure: failure.node.share)[:_STARTS] or worst
        self.tight |= worst[0].value > -_TIGHT
        self._search_from(worst)
        growth = 1 if self.points.cuts > cuts else 3 if self.cells < 30 and not self.tight else 2
        self.due = self.cells * growth + 1

    def _glance(self, failure: Failure) -> None:
        """The refutation's weights at one vertex may already leave no reply there."""
        weights = failure.dual.sum(1)
        values = (weights[:, None] @ self.scaled.matrices(self.scaled.positions(failure.node.vertices))).max(
            2
        )
        if values[place := int(values.argmin()), 0] < -NOISE:
            self._offer(failure.node.vertices[place], weights[place])

    def _offer(self, point: Vertex, weights: Floats) -> None:
        witness = self._witness(point, self.scaled.multipliers(weights))
        if separates(self.mixes, witness):
            raise Excluded(witness)

    def survey(self, node: Node) -> None:
        """Search a cell from random starts alone."""
        self._climb([node], np.empty((0, len(node.live))), np.empty((0, len(self.side.binding))))

    def _search_from(self, failures: Sequence[Failure]) -> None:
        first = failures[0]
        if self.side.choices:  # the refutation weighs Nature's columns, so it hints at her mix
            heaviest = first.dual[first.mass.sum(1).argmax()].sum(0)
            self._ascend(self.mixes, primitive(to_integers(heaviest)))
        elif self.side.constraints.has_facets_only:
            alike = [failure for failure in failures if len(failure.node.live) == len(first.node.live)]
            duals = np.array([failure.dual for failure in alike])
            self._climb([failure.node for failure in alike], duals.sum((2, 3)), duals.sum((1, 2)))
        else:
            self._ascend(self.side, self._point(first.node, first.mass.sum(1)))

    def _point(self, node: Node, weights: Floats) -> Vertex:
        return self.scaled.vertex(to_integers(weights @ self.scaled.positions(node.vertices)))

    def _test(self, point: Vertex) -> None:
        """Raise `Excluded` if there is no reply at the point."""
        if multipliers := refute(self.mixes if self.side.choices else self.side, point):
            raise Excluded(self._witness(point, primitive(multipliers)))

    def _witness(self, point: Vertex, multipliers: Vertex) -> Witness:
        over_mixes = self.side.over == "mixes" or self.side.choices
        return Witness(point, multipliers) if over_mixes else Witness(multipliers, point)

    def _climb(self, nodes: Sequence[Node], points: Floats, weights: Floats) -> None:
        """Start from the hints, one for each cell, and from random points of the same cells."""
        self.cells += 1
        random = np.random.default_rng(self.cells)

        def scattered(hints: Floats) -> Floats:
            starts: Floats = random.dirichlet([0.5] * hints.shape[1], _STARTS)
            starts[: len(hints)] += 0.7 * (hints - starts[: len(hints)])
            starts += 0.03 * (1 / hints.shape[1] - starts)
            return starts

        positions = np.array([self.scaled.positions(node.vertices) for node in nodes])
        matrices = self.scaled.matrices(positions)[np.arange(_STARTS) % len(nodes)]
        peak = climb(matrices, scattered(points), scattered(weights))
        point = self._point(nodes[peak.cell % len(nodes)], peak.point)
        if peak.height > NOISE:
            self._offer(point, peak.weights)
        if peak.height > -self._thin or self.tight:
            self._ascend(self.side, point)

    @property
    def _thin(self) -> float:
        """The margin below which the careful search pays. It is dear, so that rises with the cells spent."""
        return _NEARLY_TIGHT * (0.15 + self.cells / _MANY_CELLS)

    def _ascend(self, side: Side, start: Vertex) -> None:
        from exactgames.approach.convex.summit import Landscape

        # Of an equation's two facets keep the one in use: together they have height 0 and say nothing.
        axes = [i for i, weight in enumerate(start) if weight or side.over == "mixes"]
        landscape = Landscape(side, axes, side.working_bits)
        height = landscape.ascend(start)
        if height > _TIGHT:
            self._test(landscape.rough().point)
        # A formula may also cut short a long subdivision whose margin is thin but plain.
        if height > _TIGHT or height < -(self._thin if self.cells > _MANY_CELLS else _TIGHT):
            return
        self.tight |= height > -_TIGHT
        if side is self.side and self.points.has_one_near(landscape.rough().point, 1e-5):
            return
        height_found, point = landscape.refined()
        for candidate in dict.fromkeys([*simple_guesses(point, side.working_bits), point]):
            self._test(candidate)
        if side is self.side:
            self.points.note(point, height_found)
