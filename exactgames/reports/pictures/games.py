"""A game and its target on the line or in the plane, with what a proof speaks of; and Nature's mixes by case."""

import cmath
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from math import pi

from exactgames.approach.convex.response import Case
from exactgames.approach.nonconvex.result import Removal
from exactgames.checker.pieces import Piece
from exactgames.checker.regions import convex_hull
from exactgames.exact.vectors import Rational, Vector, dot as inner, normalized, opposite, primitive
from exactgames.model.game import Game
from exactgames.reports.figure import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    RED,
    TINTS,
    Drawing,
    Label,
    Shape,
    Style,
    arrow,
    dot,
    rectangle,
    shortened,
)
from exactgames.reports.pictures.outlines import (
    Outline,
    clipped,
    convex_outline,
    piece_outline,
    traceable_pieces,
)
from exactgames.reports.pictures.plane import Plane, points_near
from exactgames.sets.target import Target

TARGET = Style(GREEN, "#d3ecdf", 1)
_THIN_TARGET = Style("#74c6a0", width=5)
_REACHABLE = Style(ORANGE, ORANGE, 1.8, opacity=0.2)
# With more actions, dots or numbers than these, a picture is too crowded to read.
MOST_SEGMENTS = 5
_MOST_DOTS = 100
_MOST_NUMBERED = 12
_CORNERS = {2: (1.5 + 1.1j, 11.5 + 1.1j), 3: (1.5 + 0.7j, 8 + 0.7j, 4.75 + 6.33j)}
_ROOM_FOR_A_NUMBER = 0.12  # square centimetres


def scene(game: Game, target: Target | None, also: Sequence[Vector] = (), shown: Sequence[int] = ()) -> Plane:
    """The target, in a window that holds the payoffs and some other points."""
    payoffs = _payoffs(game)
    near = points_near(target, payoffs) if target and game.dimension <= 2 else []
    plane = Plane([*payoffs, *near, *also], game.coordinates, shown)
    if target is not None:
        outlines = plane.outlines(target)
        plane.paint([outline for outline in outlines if outline.is_area], TARGET)
        plane.paint(
            [outline for outline in outlines if not outline.is_area], _THIN_TARGET, _THIN_TARGET.width
        )
        plane.legend(
            TARGET if any(outline.is_area for outline in outlines) else _THIN_TARGET,
            "the target" if outlines else "the target (not shown)",
        )
    return plane


def _payoffs(game: Game) -> list[Vector]:
    return list(dict.fromkeys(g for row in game.payoffs for g in row))


def _backdrop(game: Game, target: Target, also: Sequence[Vector] = ()) -> Plane:
    plane = scene(game, target, also)
    _all_payoffs(plane, game)
    return plane


def _all_payoffs(plane: Plane, game: Game) -> None:
    plane.hull(_payoffs(game), style := Style(GREY, width=0.6, dashed=True), level=0.12)
    plane.legend(style, "hull of the payoffs")


def segments(game: Game, target: Target | None) -> Drawing:
    """What each action of either player can lead to, as the other's mix varies."""
    plane = scene(game, target)
    if max(len(game.rows), len(game.columns)) > MOST_SEGMENTS:
        _all_payoffs(plane, game)
        if game.dimension == 2:
            plane.add(*(dot(plane.place(g), GREY, 0.04) for g in _payoffs(game)[:_MOST_DOTS]))
        return plane
    ours, hers = Style(BLUE, width=1.5), Style(ORANGE, width=1.2, dashed=True)
    actions = [(*pair, ours) for pair in zip(game.rows, game.payoffs)]
    actions += [(*pair, hers) for pair in zip(game.columns, zip(*game.payoffs))]
    levels = [1 - (k + 1) / (len(actions) + 0.6) for k in range(len(actions))]
    drawn = [plane.hull(points, style, level) for (_, points, style), level in zip(actions, levels)]
    for (_, points, _), level in zip(actions, levels):
        plane.add(*(dot(plane.place(g, level)) for g in points))
    for (label, _, style), corners in zip(actions, drawn):
        beside = _on_edges(corners) if game.dimension == 2 else corners
        plane.label_near(beside, label, style.line or INK)
    plane.legend(ours, "an action of the player")
    plane.legend(hers, "an action of Nature")
    return plane


def _on_edges(corners: Sequence[complex]) -> list[complex]:
    return [a + (b - a) * t for t in (0.5, 0.3, 0.7) for a, b in zip(corners, [*corners[1:], corners[0]])]


def replies(game: Game, target: Target, reply: Callable[[Vector], Vector | None]) -> Drawing:
    """The payoffs g(x(y), y), for the y of a grid at which `reply` has a mix."""
    plane, count = _backdrop(game, target), len(game.columns)
    steps = {2: 40, 3: 12, 4: 6}.get(count, 0)
    grid = [y for y in product(range(steps + 1), repeat=count) if sum(y) == steps] if steps else []
    mixes = list(map(normalized, grid or ([int(b == c) for b in range(count)] for c in range(count))))
    places = dict.fromkeys(plane.place(game.payoff(x, y)) for y in mixes[:_MOST_DOTS] if (x := reply(y)))
    plane.add(*(dot(place, BLUE, 0.05 if len(places) > 1 else 0.1) for place in places))
    plane.legend(Style(BLUE, width=2.5), "payoffs of the replies")
    return plane


def _reachable(plane: Plane, game: Game, nature: Vector) -> None:
    payoffs = game.against(nature)
    corners = plane.hull(payoffs, _REACHABLE)
    if len(payoffs) <= MOST_SEGMENTS:
        plane.add(*(dot(plane.place(g), ORANGE, 0.08) for g in payoffs))
        for label, g in zip(game.rows, payoffs):
            plane.label_near([plane.place(g)], label, ORANGE)
    plane.legend(_REACHABLE if corners[2:] else _REACHABLE._replace(fill=None), "payoffs against y")


def _hyperplane(plane: Plane, normal: Sequence[Rational], level: Rational, text: str) -> list[complex]:
    form = primitive([*normal, -level])
    outline, style = (
        piece_outline(Piece((form, opposite(form))), plane.lower, plane.upper),
        Style(RED, dashed=True),
    )
    ends = [plane.stretched(end) for line in outline.lines for end in line]
    if ends:
        plane.add(Shape([ends], style))
        plane.legend(style, text)
    return ends


def exclusion(
    game: Game, target: Target, nature: Vector, halfspace: tuple[Vector, Fraction] | None
) -> Drawing:
    """The payoffs against a fixed mix, and the half-space ⟨p, z⟩ <= bound that keeps the target from them."""
    plane = _backdrop(game, target)
    if halfspace and (ends := _hyperplane(plane, *halfspace, "the bound on the target")):
        start, p = 0.8 * ends[0] + 0.2 * ends[-1], halfspace[0]
        size = max(abs(entry) / (high - low) for entry, low, high in zip(p, plane.lower, plane.upper))
        heading = plane.place([low + entry / size for low, entry in zip(plane.lower, p)]) - plane.place(
            plane.lower
        )
        plane.add(*arrow([start, tip := start + 0.7 * heading / abs(heading)], RED))
        plane.label_near([tip], "p", RED)
    _reachable(plane, game, nature)
    return plane


def failing_pair(game: Game, target: Target, e: Vector, p: Vector, nature: Vector) -> Drawing:
    """The normal p at e, the ball that shows it to be proximal, and the payoffs beyond its hyperplane."""
    centre, scale = tuple(a + b for a, b in zip(e, p)), max(map(abs, p))
    radius = scale * Fraction(abs(complex(*(float(entry / scale) for entry in p))))
    turns = (cmath.rect(1, pi * k / 30) for k in range(60))
    circle = [tuple(c + radius * Fraction(t) for c, t in zip(centre, (u.real, u.imag))) for u in turns]
    plane, ball = _backdrop(game, target, circle), Style(RED, RED, 0.6, opacity=0.12)
    levels = (0.35, 0.65) if game.dimension == 1 else (0.5,)
    plane.add(Shape([convex_outline(plane.place(z, level) for z in circle for level in levels)], ball, True))
    plane.legend(ball, "the ball around e + p")
    _hyperplane(plane, p, inner(p, e), "through e, across p")
    plane.add(*arrow([plane.place(e), plane.place(centre)], RED), dot(plane.place(e), RED, 0.08))
    _reachable(plane, game, nature)
    plane.label_near([plane.place(e)], "e", RED)
    plane.label_near([plane.place(centre)], "p", RED)
    return plane


def with_set(game: Game, target: Target, other: Target, text: str) -> Drawing:
    """A second set over the target."""
    plane, style = _backdrop(game, target), Style(PURPLE, PURPLE, 1.2, opacity=0.3)
    plane.paint(plane.outlines(other), style, thickness=1.6)
    plane.legend(style, text)
    return plane


def pruning(game: Game, target: Target, removals: Sequence[Removal]) -> Drawing:
    """Each part of the target within the payoffs' hull, in the colour of the first removal that takes it."""
    plane, count = scene(game, target), len(removals)
    hull = convex_hull({primitive((*g, 1)) for g in _payoffs(game)}, game.dimension).forms
    colours = [_blend(k / max(count - 1, 1)) for k in range(count)]
    pieces = traceable_pieces(target)

    def taken(region: Target) -> list[Outline]:
        pairs = product(traceable_pieces(region), pieces)
        parts = (
            Piece(a.inequalities + b.inequalities + hull, a.polynomials + b.polynomials) for a, b in pairs
        )
        return [piece_outline(part, plane.lower, plane.upper) for part in parts]

    removed = [taken(removal.region) for removal in removals]
    for outlines, colour in zip(removed[::-1], colours[::-1]):
        plane.paint(
            [outline for outline in outlines if outline.lines], Style(colour, colour, 0.3), thickness=3.4
        )
    plane.legend(Style(None, colours[0]), "removed first")
    if count > 1:
        plane.legend(Style(None, colours[-1]), "removed last")
    _all_payoffs(plane, game)
    for k, outlines in enumerate(removed if count <= _MOST_NUMBERED else ()):
        if (spot := _own_spot(plane, outlines, removals[:k])) is not None:
            plane.add(dot(spot, INK, 0.04))
            plane.label_near([spot], str(k + 1))
    return plane


def _own_spot(plane: Plane, outlines: Sequence[Outline], earlier: Sequence[Removal]) -> complex | None:
    """A central place in what a removal takes, outside the earlier ones."""

    def is_left(unit: complex) -> bool:
        shares = map(Fraction, (unit.real, unit.imag))
        z = [low + (high - low) * share for low, high, share in zip(plane.lower, plane.upper, shares)]
        return not any(removal.region.contains(z) for removal in earlier)

    lines = (line[:: len(line) // 6 + 1] for outline in outlines for line in outline.lines)
    pairs = [(p, sum(line) / len(line)) for line in lines for p in line]
    spots = [spot for p, c in pairs[:24] for t in (0.02, 0.2, 0.5, 1) if is_left(spot := p + (c - p) * t)]
    return (
        plane.stretched(min(spots, key=lambda spot: abs(spot - sum(spots) / len(spots)))) if spots else None
    )


def _blend(share: float) -> str:
    """From yellow through red to violet."""
    return "#" + "".join(
        f"{round(a * (1 - share) ** 2 + 2 * b * share * (1 - share) + c * share**2):02x}"
        for a, b, c in zip((245, 200, 60), (255, 60, 60), (110, 70, 170))
    )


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
