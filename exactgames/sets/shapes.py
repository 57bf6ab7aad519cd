"""The convex sets that users name: half-spaces, hulls, boxes and balls."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from exactgames.checker.cones import TooManyRays
from exactgames.checker.sets import Cone
from exactgames.exact.errors import InputError, located
from exactgames.exact.numbers import is_infinite, to_fraction
from exactgames.exact.vectors import Matrix, Rational, Vector, dot, over_common_denominator
from exactgames.sets.combinations import convex_set
from exactgames.sets.convex import ConvexSet, tidy
from exactgames.sets.polyhedron import Polyhedron, from_generators
from exactgames.tables.arguments import to_entries, to_matrix, to_vector
from exactgames.tables.containers import is_sequence, read_array

# A set with more facets than this keeps auxiliary variables in their place.
MAX_FACETS = 300


def halfspaces(A: Any, b: Any, dimension: int | None = None) -> Polyhedron:
    """The polyhedron {z : A z <= b}. With no rows it is the whole space, and `dimension` is needed."""
    normals = to_matrix(table := read_array(A, "A"), "A", dimension)
    bounds = to_vector(b, "b", len(normals), table.rows)
    if not normals and dimension is None:
        raise InputError("A: has no rows, so the dimension must be given")
    forms = [(*(-entry for entry in normal), bound) for normal, bound in zip(normals, bounds)]
    return Polyhedron(dimension or len(normals[0]), tidy(forms)).labelled(table.columns)


def hull(vertices: Any, rays: Any = (), dimension: int | None = None) -> Polyhedron:
    """The convex hull of `vertices`, plus the cone of `rays`. With no vertices it is empty, and needs `dimension`."""
    points = to_matrix(table := read_array(vertices, "vertices"), "vertices", dimension)
    if not points and dimension is None:
        raise InputError("vertices: there are none, so the dimension must be given")
    dimension = dimension or len(points[0])
    directions = to_matrix(rays, "rays", dimension, (None, table.columns))
    if directions and not points:
        raise InputError("vertices: rays need a vertex to start from; for a cone, give the origin")
    try:
        return from_generators(dimension, points, directions, MAX_FACETS).labelled(table.columns)
    except TooManyRays:
        return _lifted_hull(points, directions).labelled(table.columns)


def _lifted_hull(points: Matrix, directions: Matrix) -> Polyhedron:
    """(z, 1) = Σ u_j·generator_j with u >= 0."""
    columns = [(*point, 1) for point in points] + [(*ray, 0) for ray in directions]
    d, count = len(points[0]), len(columns)
    equations = [[*_unit(i, d, -1), *row, -1 if i == d else 0] for i, row in enumerate(zip(*columns))]
    signs = [_unit(d + j, d + count + 1) for j in range(count)]
    opposites = ([-entry for entry in form] for form in equations)
    return Polyhedron(d, tidy([*equations, *opposites, *signs]), count)


def box(lower: Any = None, upper: Any = None, dimension: int | None = None) -> Polyhedron:
    """The box {z : lower <= z <= upper}. A side or an entry that is None or infinite is unbounded."""
    forms: list[list[Rational]] = []
    labels = _labels(lower) or _labels(upper)
    for name, side, sign in (("lower", lower, 1), ("upper", upper, -1)):
        if side is None:
            continue
        entries = to_entries(side, name, labels) if is_sequence(side) else [side] * (dimension or 1)
        dimension = dimension or len(entries)
        if len(entries) != dimension:
            raise InputError(f"{name}: has length {len(entries)}, but length {dimension} is needed")
        for i, entry in enumerate(entries):
            with located(f"{name}[{i}]"):
                if (bound := _bound(entry, sign)) is not None:
                    forms.append([*_unit(i, dimension, sign * bound.denominator), -sign * bound.numerator])
    if not dimension:
        raise InputError("a box needs a lower side, an upper side or a dimension")
    return Polyhedron(dimension, tidy(forms)).labelled(labels)


def _labels(vector: Any) -> Sequence[Any] | None:
    return read_array(vector, "vector").rows if hasattr(vector, "iloc") else None


def _bound(entry: Any, sign: int) -> Fraction | None:
    if entry is None:
        return None
    if not is_infinite(entry):
        return to_fraction(entry)
    if str(entry).strip().startswith(("-", "−")) != (sign > 0):
        raise InputError(
            f"this infinity would leave the box empty; an open side is {'-inf' if sign > 0 else 'inf'}"
        )
    return None


def ball(center: Any, radius: Any, norm: Any = 2) -> ConvexSet:
    """The closed ball {z : ‖z − center‖ <= radius}, in the norm 1, 2 or "inf"."""
    middle = to_vector(center, "center")
    with located("radius"):
        size = to_fraction(radius)
        if size < 0:
            raise InputError("must not be negative")
    name = str(norm).strip().lower()
    if name not in ("1", "2", "inf", "infinity", "∞"):
        raise InputError(f'norm: must be 1, 2 or "inf", not {name[:40]!r}')
    if size == 0 or len(middle) == 1 or name not in ("1", "2"):
        return box([c - size for c in middle], [c + size for c in middle]).labelled(_labels(center))
    return (_diamond(middle, size) if name == "1" else _round_ball(middle, size)).labelled(_labels(center))


def _diamond(center: Vector, radius: Fraction) -> Polyhedron:
    d = len(center)
    if 2**d <= MAX_FACETS:
        corners = product((-1, 1), repeat=d)
        return Polyhedron(d, tidy((*signs, radius - dot(center, signs)) for signs in corners))
    sides: list[list[Rational]] = [
        [*_unit(i, d, s), *_unit(i, d), -s * center[i]] for i in range(d) for s in (-1, 1)
    ]
    return Polyhedron(d, tidy([*sides, [*[0] * d, *[-1] * d, radius]]), d)  # u_i >= |z_i − c_i|


def _round_ball(center: Vector, radius: Fraction) -> ConvexSet:
    d = len(center)
    (*middle, size), scale = over_common_denominator([*center, radius])
    side = (*[0] * d, size)
    terms = tuple((*_unit(i, d, scale), -middle[i]) for i in range(d))
    return convex_set(d, cones=[Cone(side, side, (1,) * d, terms)])


def _unit(position: int, length: int, value: int = 1) -> list[int]:
    return [value if i == position else 0 for i in range(length)]
