"""Pictures as plain geometry, which SVG, TikZ and matplotlib all draw.

A place is the complex number x + iy, in centimetres from the lower left corner. Floats are enough here,
since a picture proves nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from exactgames.exact.words import plain

INK, GREY, WHITE = "#222222", "#777777", "#ffffff"
GREEN, BLUE, ORANGE, RED, PURPLE = "#1b8a5a", "#2166ac", "#d97c0b", "#c2272d", "#7b4fa6"
TINTS = ("#a6cee3", "#fdbf6f", "#b2df8a", "#cab2d6", "#fb9a99", "#ffe680")

POINT = 2.54 / 72
"""A typographer's point, in centimetres."""
_LONGEST_TEXT = 16  # a longer label would cover its neighbours
_SIDES = (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j, 1j, -1j, 1, -1)


class Style(NamedTuple):
    """Colours as "#rrggbb", the line's width in points, and the opacity of the fill."""

    line: str | None = INK
    fill: str | None = None
    width: float = 0.8
    dashed: bool = False
    opacity: float = 1


class Shape(NamedTuple):
    """Broken lines. If they are `closed`, one inside another is a hole."""

    lines: Sequence[Sequence[complex]]
    style: Style
    closed: bool = False


class Disc(NamedTuple):
    centre: complex
    radius: float
    style: Style


class Label(NamedTuple):
    """Literal text, centred at `place` or starting there. A `backed` one hides what is below it."""

    place: complex
    text: str
    colour: str = INK
    size: float = 9
    centred: bool = True
    backed: bool = False

    @property
    def extent(self) -> complex:
        """About half the width and half the height."""
        return complex(0.27 * len(self.text) + 0.1, 0.55) * self.size * POINT


Mark = Shape | Disc | Label


@dataclass
class Drawing:
    """Marks in the order in which they are painted, and the upper right corner."""

    size: complex
    marks: list[Mark] = field(default_factory=list)
    _keys: int = 0

    def add(self, *marks: Mark) -> None:
        self.marks += marks

    def label_near(self, places: Sequence[complex], text: str, colour: str = INK) -> None:
        """Put a text beside one of the places, the first if that is as free as any."""
        label = Label(0, shortened(text), colour)
        reach = label.extent + (0.07 + 0.07j)
        spots = (p + complex(s.real * reach.real, s.imag * reach.imag) for p in places for s in _SIDES)
        obstacles, half = list(self._obstacles()), label.extent

        def crowding(spot: complex) -> float:
            """How much of other marks, and of the outside, the label would cover."""
            x, y, room = spot.real, spot.imag, self.size - spot
            outside = min(x, room.real) < half.real or min(y, room.imag) < half.imag
            return 100 * outside + sum(
                cost
                for place, extent, cost in obstacles
                if abs(place.real - x) < half.real + extent.real
                and abs(place.imag - y) < half.imag + extent.imag
            )

        self.add(label._replace(place=min(spots, key=crowding)))

    def _obstacles(self) -> Iterator[tuple[complex, complex, int]]:
        """Boxes, by centre and half size, with the cost of covering each."""
        for mark in self.marks:
            if isinstance(mark, Label):
                yield mark.place if mark.centred else mark.place + mark.extent.real, mark.extent, 60
            elif isinstance(mark, Disc):
                yield mark.centre, mark.radius * (1 + 1j), 15
            elif mark.style.line:
                yield from ((p, 0, 1) for line in mark.lines for p in _along(line, mark.closed))

    def key(self, corner: complex, style: Style, text: str) -> None:
        """One more line of a legend, whose upper left is `corner`."""
        start = corner - (0.25j + 0.5j * self._keys)
        if style.fill:
            self.add(Shape([rectangle(start - 0.12j, start + 0.5 + 0.12j)], style, closed=True))
        else:
            self.add(Shape([[start, start + 0.5]], style))
        self.add(label := Label(start + 0.7, text, centred=False))
        self._keys += 1
        self.size = complex(max(self.size.real, label.place.real + 2 * label.extent.real), self.size.imag)


def _along(line: Sequence[complex], closed: bool) -> Iterator[complex]:
    for start, end in zip(line, [*line[1:], line[0]] if closed else line[1:]):
        steps = 1 + int(abs(end - start) / 0.15)
        yield from (start + (end - start) * k / steps for k in range(steps))


def dot(place: complex, colour: str = INK, radius: float = 0.06) -> Disc:
    return Disc(place, radius, Style(None, colour))


def rectangle(low: complex, high: complex) -> list[complex]:
    return [low, complex(high.real, low.imag), high, complex(low.real, high.imag)]


def arrow(line: Sequence[complex], colour: str = INK, width: float = 1) -> list[Shape]:
    """A broken line with a head at its end."""
    tip, last = line[-1], line[-1] - line[-2]
    back = -0.22 * last / (abs(last) or 1)
    head = [tip, tip + back * (1 + 0.35j), tip + back * (1 - 0.35j)]
    shaft = [*line[:-1], tip + back / 2] if abs(last) > abs(back) / 2 else line[:-1]
    return [Shape([shaft], Style(colour, width=width)), Shape([head], Style(None, colour), closed=True)]


def shortened(label: str, length: int = _LONGEST_TEXT) -> str:
    label = plain(label)
    return label if len(label) <= length else label[: length - 1] + "…"
