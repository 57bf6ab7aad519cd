"""A chain as a graph, with its classes and invariant measures."""

import cmath
from collections.abc import Sequence
from decimal import Decimal
from itertools import cycle, pairwise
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
from exactgames.reports.pictures.placement import places_of

MAX_STATES = 60  # with more, the arrows hide one another
_MOST_LABELLED_EDGES = 50  # and so would the rates
_RADIUS = 0.62  # centimetres; a state holds two lines of text
_BEND = 0.7  # of two opposite arrows, at their control points, so that their rates stay apart


def graph(result: InvariantMeasures) -> Drawing:
    """Each closed class has a colour, and shows its states' masses.

    Transient states are white, with dashed borders. Arrows carry the rates if there are few enough to read.
    """
    if (size := len(result.states)) > MAX_STATES:
        raise InputError(f"a drawing is limited to {MAX_STATES} states, and this chain has {size}")
    rates = {(i, j): rate for i, j, rate in result.chain.edges()}
    places = places_of([i for members in (*result.classes, result.transient) for i in members], list(rates))
    xs, ys = [p.real for p in places.values()], [p.imag for p in places.values()]
    margin = 2.6 * _RADIUS * (1 + 1j)  # room for the loops
    places = {i: p - complex(min(xs), min(ys)) + margin for i, p in places.items()}
    drawing = Drawing(complex(max(xs) - min(xs), max(ys) - min(ys)) + 2 * margin)
    curves = [
        _loop(places[i], [p for k, p in places.items() if k != i and ((i, k) in rates or (k, i) in rates)])
        if i == j
        else _edge(places[i], places[j], (j, i) in rates)
        for i, j in rates
    ]
    drawing.add(*(shape for curve in curves for shape in arrow(curve, GREY, 0.8)))
    for ((i, j), rate), curve in zip(rates.items() if len(rates) <= _MOST_LABELLED_EDGES else (), curves):
        # Off the middle, where edges across a circle meet.
        drawing.add(Label(curve[8 if i == j else 6], _value(rate), size=8, backed=True))
    for members, masses, tint in zip(result.classes, result.masses, cycle(TINTS)):
        for i, mass in zip(members, masses):
            lines = [shortened(result.states[i]), *filter(None, [_value(mass)])]
            drawing.add(*_state(places[i], lines, Style(INK, tint)))
    for i in result.transient:
        drawing.add(*_state(places[i], [shortened(result.states[i])], Style(INK, WHITE, dashed=True)))
    return drawing


def _state(place: complex, lines: list[str], style: Style) -> list[Mark]:
    top, sizes = place + 0.17j * (len(lines) - 1), (min(9, 60 / max(1, len(line))) for line in lines)
    labels = (Label(top - 0.34j * k, line, size=size) for k, (line, size) in enumerate(zip(lines, sizes)))
    return [Disc(place, _RADIUS, style), *labels]


def _edge(start: complex, end: complex, has_reverse: bool) -> list[complex]:
    control = (start + end) / 2 + (1j * _BEND * (end - start) / abs(end - start) if has_reverse else 0)
    first, last = (place + _RADIUS * (control - place) / abs(control - place) for place in (start, end))
    return _parabola(first, control, last)


def _loop(place: complex, neighbours: Sequence[complex]) -> list[complex]:
    """It points into the widest gap between the state's other arrows."""
    angles = sorted(cmath.phase(other - place) for other in neighbours) or [-cmath.pi / 2]
    low, high = max(pairwise([*angles, angles[0] + cmath.tau]), key=lambda gap: gap[1] - gap[0])
    outward = cmath.rect(_RADIUS, (low + high) / 2)
    first, last = (place + outward * cmath.rect(1, angle) for angle in (0.6, -0.6))
    return _parabola(first, place + 3.4 * outward, last)


def _parabola(first: complex, control: complex, last: complex) -> list[complex]:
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
