"""Nature's mixes on two or three columns, divided into the cases of a response."""

from collections.abc import Sequence

from exactgames.approach.convex.response import Case
from exactgames.exact.vectors import Vector
from exactgames.reports.figure import INK, TINTS, Drawing, Label, Shape, Style, rectangle, shortened
from exactgames.reports.pictures.outlines import clipped

_CORNERS = {2: (1.5 + 1.1j, 11.5 + 1.1j), 3: (1.5 + 0.7j, 8 + 0.7j, 4.75 + 6.33j)}
_ROOM_FOR_A_NUMBER = 0.12  # square centimetres


def cover(cases: Sequence[Case], columns: Sequence[str]) -> Drawing:
    corners = _CORNERS[len(columns)]
    drawing = Drawing(complex(corners[1].real + 1.5, corners[-1].imag + 0.7))

    def place(y: Vector) -> complex:
        return sum(float(weight) * corner for weight, corner in zip(y, corners))

    numbers = []
    for k, case in enumerate(cases):
        ring = list(map(place, clipped(case.vertices, case.conditions)))
        if len(ring) < len(columns):
            continue
        if len(columns) == 2:
            ring = rectangle(ring[0] - 0.3j, ring[1] + 0.3j)
        drawing.add(Shape([ring], Style(INK, TINTS[k % len(TINTS)], 0.4), closed=True))
        area = abs(sum((a.conjugate() * b).imag for a, b in zip(ring, [*ring[1:], ring[0]]))) / 2
        if area > _ROOM_FOR_A_NUMBER:
            numbers.append(Label(sum(ring) / len(ring), str(k + 1)))
    shifts = (-0.65j, -0.65j) if len(columns) == 2 else (-0.35j, -0.35j, 0.3j)
    drawing.add(*numbers, *(Label(c + s, shortened(name)) for c, s, name in zip(corners, shifts, columns)))
    return drawing
