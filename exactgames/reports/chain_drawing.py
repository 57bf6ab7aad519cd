"""A chain drawn as a graph, with its classes and invariant measures."""

import cmath
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from exactgames.chains import InvariantMeasures
from exactgames.checker.wording import plain
from exactgames.exact.errors import InputError
from exactgames.model.chain import written

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_STATES = 60
_MOST_LABELLED_EDGES = 50
_LONGEST_TEXT = 16
_RADIUS = 0.42
_SPACING = 2.4
_BEND = 0.16
_CLASS_COLOURS = ("#a6cee3", "#fdbf6f", "#b2df8a", "#cab2d6", "#fb9a99", "#ffff99")
_TEXT: dict[str, Any] = {"ha": "center", "va": "center", "parse_math": False, "usetex": False}


def draw_chain(result: InvariantMeasures) -> "Figure":
    """The states on a circle, class by class. Each closed class has a colour, and shows its states' masses.

    Transient states are white, with dashed borders. Arrows carry the rates if there are few enough to read.
    """
    from matplotlib.figure import Figure

    size = len(result.states)
    if size > MAX_STATES:
        raise InputError(f"a drawing is limited to {MAX_STATES} states, and this chain has {size}")
    order = [i for members in (*result.classes, result.transient) for i in members]
    radius = max(_SPACING * size / (2 * cmath.pi), _SPACING * 0.6)
    places = {i: cmath.rect(radius, cmath.pi * (1 - 2 * k / size)) for k, i in enumerate(order)}
    reach = radius + 1.3
    figure = Figure(figsize=(2 * reach, 2 * reach))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    axes.set_axis_off()
    for c, (members, masses) in enumerate(zip(result.classes, result.masses)):
        for i, mass in zip(members, masses):
            lines = [_short(result.states[i]), _value(mass)]
            _draw_state(axes, places[i], lines, facecolor=_CLASS_COLOURS[c % len(_CLASS_COLOURS)])
    for i in result.transient:
        _draw_state(axes, places[i], [_short(result.states[i])], facecolor="white", linestyle="--")
    edges = list(result.chain.edges())
    for i, j, rate in edges:
        _draw_edge(axes, places[i], places[j], _value(rate) if len(edges) <= _MOST_LABELLED_EDGES else "")
    return figure


def _draw_state(axes: "Axes", place: complex, lines: Sequence[str], **style: Any) -> None:
    from matplotlib.patches import Circle

    axes.add_patch(Circle(_pair(place), _RADIUS, edgecolor="black", **style))
    for k, line in enumerate(lines):
        height = 0.11 * (len(lines) - 1 - 2 * k)
        axes.text(*_pair(place + 1j * height), line, size=min(11, 90 / max(1, len(line))), **_TEXT)


def _draw_edge(axes: "Axes", start: complex, end: complex, label: str) -> None:
    """A parabola, so that an edge and its reverse stay apart. A loop points away from the centre."""
    from matplotlib.patches import FancyArrowPatch
    from matplotlib.path import Path

    if start == end:
        outward = _RADIUS * start / abs(start)
        control = start + 3 * outward
        ends = [start + outward * cmath.rect(1, angle) for angle in (0.5, -0.5)]
    else:
        control = (start + end) / 2 + 1j * _BEND * (end - start)
        ends = [place + _RADIUS * (control - place) / abs(control - place) for place in (start, end)]
    path = Path([_pair(ends[0]), _pair(control), _pair(ends[1])], [Path.MOVETO, Path.CURVE3, Path.CURVE3])
    axes.add_patch(FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=14, color="#444444"))
    if label:
        t = 0.5 if start == end else 0.35  # off the middle, where edges across the circle meet
        place = (1 - t) ** 2 * ends[0] + 2 * t * (1 - t) * control + t**2 * ends[1]
        axes.text(*_pair(place), label, size=9, bbox={"color": "white", "pad": 1}, **_TEXT)


def _pair(place: complex) -> tuple[float, float]:
    return place.real, place.imag


def _value(entry: Any) -> str:
    """Exact if that is short. A long number is rounded, and marked so."""
    if len(exact := written(entry).replace(" ", "")) <= _LONGEST_TEXT or not hasattr(entry, "denominator"):
        return _short(exact)
    return f"≈{Decimal(entry.numerator) / entry.denominator:.3g}"


def _short(label: str) -> str:
    return plain(label if len(label) <= _LONGEST_TEXT else label[: _LONGEST_TEXT - 1] + "…")
