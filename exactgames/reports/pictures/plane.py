"""A framed part of the line or the plane of payoffs, on which sets can be painted."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import groupby, pairwise
from math import ceil, floor

from exactgames.exact.vectors import Rational, Vector
from exactgames.exact.words import rounded
from exactgames.reports.figure import GREY, Drawing, Label, Shape, Style, dot, rectangle, shortened
from exactgames.reports.pictures.outlines import (
    Outline,
    convex_outline,
    piece_outline,
    projections_of,
    traceable_pieces,
    window,
)
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target

_LONGEST_SIDE, _HIGHEST, _LINE_HEIGHT = 8.0, 6.8, 3.0  # centimetres, so that the legend fits on the page too
_MOST_DISTORTION = 3  # a window that is thinner than this gets two scales


class Chart(Drawing):
    """A drawing with a rectangle for the data, ticks below and to the left, and a legend to the right."""

    corner = 1.2 + 0.95j

    def __init__(self, span: complex, names: Sequence[str]) -> None:
        super().__init__(self.corner + span + (0.3 + 0.55j))
        self.span = span
        self.add(Shape([rectangle(self.corner, self.corner + span)], Style(GREY, width=0.4), closed=True))
        for name, spot in zip(names, (span.real / 2 - 0.7j, 1j * (span.imag + 0.3))):
            self.add(Label(self.corner + spot, shortened(name)))

    def stretched(self, unit: complex) -> complex:
        """The place of a point of the unit square."""
        return self.corner + complex(unit.real * self.span.real, unit.imag * self.span.imag)

    def tick(self, axis: int, share: float, text: str) -> None:
        start, outward = self.stretched(share * 1j**axis), -1 if axis else -1j
        label = Label(0, shortened(text, 9), GREY, 7.5)
        reach = 0.12 + (label.extent.real if axis else label.extent.imag)
        self.add(Shape([[start, start + 0.08 * outward]], Style(GREY, width=0.4)))
        self.add(label._replace(place=start + reach * outward))

    def legend(self, style: Style, text: str) -> None:
        self.key(self.corner + self.span + 0.4, style, text)


class Plane(Chart):
    """A window on some `points`, projected on the coordinates that are `shown`: by default the first two.

    Both axes have one scale unless the window would be too thin. A line is drawn as a strip.
    """

    def __init__(
        self, points: Sequence[Sequence[Rational]], names: Sequence[str], shown: Sequence[int] = ()
    ) -> None:
        self.lower, self.upper = window(points)
        self.shown = list(shown or range(len(names))[:2])
        span = complex(_LONGEST_SIDE, _LINE_HEIGHT)
        if len(self.shown) == 2:
            across, up = (self.upper[k] - self.lower[k] for k in self.shown)
            ratio = up / across
            height = float(ratio) if 1 / _MOST_DISTORTION <= ratio <= _MOST_DISTORTION else 0.8
            span = complex(1, height) * min(_LONGEST_SIDE, _HIGHEST / height)
        super().__init__(span, [names[k] for k in self.shown])
        for axis, k in enumerate(self.shown):
            low, high = self.lower[k], self.upper[k]
            for value, text in _ticks(low, high):
                self.tick(axis, float((value - low) / (high - low)), text)

    def unit(self, z: Sequence[Rational], level: float = 0.5) -> complex:
        shares = [float((z[k] - self.lower[k]) / (self.upper[k] - self.lower[k])) for k in self.shown]
        return complex(*[*shares, level][:2])

    def place(self, z: Sequence[Rational], level: float = 0.5) -> complex:
        """Where a point is drawn. On a strip, `level` is its height, from 0 to 1."""
        return self.stretched(self.unit(z, level))

    def hull(self, points: Sequence[Sequence[Rational]], style: Style, level: float = 0.5) -> list[complex]:
        """Draw the convex hull of the points, and return the places of its corners."""
        corners = convex_outline(self.place(z, level) for z in points)
        self.add(
            Shape([corners], style, len(corners) > 2)
            if corners[1:]
            else dot(corners[0], style.line or GREY, 0.1)
        )
        return corners

    def outlines(self, target: Target) -> list[Outline]:
        found = []
        if self.shown == list(range(target.dimension)) and not getattr(target, "auxiliary", 0):
            found = [piece_outline(piece, self.lower, self.upper) for piece in traceable_pieces(target)]
        if visible := [outline for outline in found if outline.lines]:
            return visible
        # What a grid misses, or what is described in more dimensions, can be found by its support points.
        projections = projections_of(target, self.lower, self.upper, self.shown)
        rings = (
            convex_outline(self.unit(z, level) for z in points for level in (0, 1)) for points in projections
        )
        return [Outline([ring], len(ring) > 2) for ring in rings]

    def paint(self, outlines: Sequence[Outline], style: Style, thickness: float = 2.6) -> None:
        """Areas have no border where the frame cuts them. What has no area is drawn with this `thickness`."""
        for lines in (outline.lines for outline in outlines if outline.is_area):
            self.add(
                Shape([list(map(self.stretched, ring)) for ring in lines], style._replace(line=None), True)
            )
        for outline in outlines:
            if outline.is_area:
                if borders := [
                    list(map(self.stretched, run)) for ring in outline.lines for run in _borders(ring)
                ]:
                    self.add(Shape(borders, style._replace(fill=None)))
                continue
            for line in ([self.stretched(p) for p in line] for line in outline.lines):
                is_point = max(abs(p - line[0]) for p in line) < 0.05
                thick = Shape([line], Style(style.line, width=thickness))
                self.add(dot(line[0], style.line or GREY, 0.08 + 0.02 * thickness) if is_point else thick)


def _borders(ring: Sequence[complex]) -> Iterator[list[complex]]:
    def on_frame(edge: tuple[complex, complex]) -> bool:
        middle = (edge[0] + edge[1]) / 2
        return min(middle.real, middle.imag, 1 - middle.real, 1 - middle.imag) < 1e-9

    for hidden, (first, *others) in groupby(pairwise([*ring, ring[0]]), on_frame):
        if not hidden:
            yield [*first, *(end for _, end in others)]


def _ticks(low: Fraction, high: Fraction) -> Iterator[tuple[Fraction, str]]:
    """A few round values. Where they could not be told apart in a few digits, there are none."""
    power = Fraction(10) ** (Decimal(rounded(high - low, 1, up=False)).adjusted() - 1)
    step = next(power * k for k in (2, 5, 10, 20) if high - low <= 6 * k * power)
    if max(abs(low), abs(high)) < 10**5 * step:
        for value in (k * step for k in range(ceil(low / step), floor(high / step) + 1)):
            short = Decimal(rounded(value, 7, up=False)).normalize()
            yield value, format(short, "f" if abs(short.adjusted()) < 5 else "e").replace("-", "−")


def points_near(target: Target, points: Sequence[Vector]) -> list[Vector]:
    """A point of a polyhedral target, if that brings it into view without dwarfing the `points`."""
    reach = 2 * max(max(values) - min(values) for values in zip(*points))
    centre = tuple((max(values) + min(values)) / 2 for values in zip(*points))
    if not isinstance(target, Polyhedron) or target.is_empty:
        return []
    nearest = target.project(centre)
    return [nearest] if not reach or all(abs(a - b) <= reach for a, b in zip(nearest, centre)) else []
