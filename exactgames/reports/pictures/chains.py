"""A chain as a graph, with its classes and invariant measures."""

import cmath
from decimal import Decimal
from typing import Any

from exactgames.chains.measures import InvariantMeasures
from exactgames.exact.errors import InputError
from exactgames.model.chain import written
from exactgames.reports.figure import (
    GREY,
    INK,
    TINTS,
    WHITE,
    Disc,
    Drawing,
    Label,
    Mark,
    Style,
    arrow,
    shortened,
)

MAX_STATES = 60
_MOST_LABELLED_EDGES = 50
_RADIUS = 0.62
_SPACING = 3.6
_BEND = 0.16


def graph(result: InvariantMeasures) -> Drawing:
    """The states on a circle, class by class. Each closed class has a colour, and shows its states' masses.

    Transient states are white, with dashed borders. Arrows carry the rates if there are few enough to read.
    """
    size = len(result.states)
    if size > MAX_STATES:
        raise InputError(f"a drawing is limited to {MAX_STATES} states, and this chain has {size}")
    order = [i for members in (*result.classes, result.transient) for i in members]
    radius = max(_SPACING * size / (2 * cmath.pi), _SPACING * 0.6)
    around = {i: cmath.rect(radius, cmath.pi * (1 - 2 * k / size)) for k, i in enumerate(order)}
    centre = complex(radius, max(abs(place.imag) for place in around.values())) + 2.6 * _RADIUS * (1 + 1j)
    drawing, edges = Drawing(2 * centre), list(result.chain.edges())
    curves = [[centre + p for p in _curve(around[i], around[j])] for i, j, _ in edges]
    drawing.add(*(shape for curve in curves for shape in arrow(curve, GREY, 0.8)))
    for (i, j, rate), curve in zip(edges if len(edges) <= _MOST_LABELLED_EDGES else (), curves):
        # Off the middle, where edges across the circle meet.
        drawing.add(Label(curve[8 if i == j else 6], _value(rate), size=8, backed=True))
    for c, (members, masses) in enumerate(zip(result.classes, result.masses)):
        for i, mass in zip(members, masses):
            lines = [shortened(result.states[i]), *filter(None, [_value(mass)])]
            drawing.add(*_state(centre + around[i], lines, Style(INK, TINTS[c % len(TINTS)])))
    for i in result.transient:
        drawing.add(
            *_state(centre + around[i], [shortened(result.states[i])], Style(INK, WHITE, dashed=True))
        )
    return drawing


def _state(place: complex, lines: list[str], style: Style) -> list[Mark]:
    top, sizes = place + 0.17j * (len(lines) - 1), (min(9, 60 / max(1, len(line))) for line in lines)
    labels = (Label(top - 0.34j * k, line, size=size) for k, (line, size) in enumerate(zip(lines, sizes)))
    return [Disc(place, _RADIUS, style), *labels]


def _curve(start: complex, end: complex) -> list[complex]:
    """A parabola, so that an edge and its reverse stay apart. A loop points away from the centre."""
    if start == end:
        outward = _RADIUS * start / abs(start)
        control = start + 3.4 * outward
        first, last = (start + outward * cmath.rect(1, angle) for angle in (0.6, -0.6))
    else:
        control = (start + end) / 2 + 1j * _BEND * (end - start)
        first, last = (place + _RADIUS * (control - place) / abs(control - place) for place in (start, end))
    return [
        (1 - t) ** 2 * first + 2 * t * (1 - t) * control + t**2 * last for t in (k / 16 for k in range(17))
    ]


def _value(entry: Any) -> str:
    """Exact if that is short. A long number is rounded, and marked so; a long formula is left out."""
    if shortened(exact := written(entry)) == exact:
        return exact
    if not hasattr(entry, "denominator"):
        return ""
    return f"≈{Decimal(entry.numerator) / entry.denominator:.3g}"
