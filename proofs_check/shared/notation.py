"""The notation that both texts share.

g(a, b) is a payoff, M the largest Euclidean norm of one, L = M², and P their convex hull. E_g = E ∩ P, ‖S‖ is
the largest norm in a set S, and κ = (M + ‖E_g‖)².
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb, gcd, lcm
from operator import mul
from random import Random
from typing import Any

from exactgames import (
    Game,
    PolyhedralUnion,
    Polyhedron,
    Target,
    bset,
    decide,
    game_value,
    grid_mixes,
    hull,
    intersect,
)
from exactgames.exact.balls import Real, sqrt

Vector = tuple[Fraction, ...]
Matrix = tuple[Vector, ...]

_MOST_MIXES = 30  # a check solves a program or more for each mix, on a user's game of any size


def fractions(entries: Iterable[Any]) -> Vector:
    return tuple(map(Fraction, entries))


def normalized(weights: Sequence[Any]) -> Vector:
    """The mix that is proportional to the weights."""
    total = sum(weights)
    return tuple(Fraction(weight, total) for weight in weights)


def whole_weights(weights: Sequence[Any]) -> tuple[int, ...]:
    """The least whole numbers that are proportional to the weights."""
    scale = lcm(*(weight.denominator for weight in weights))
    scaled = [int(weight * scale) for weight in weights]
    divisor = gcd(*scaled) or 1
    return tuple(weight // divisor for weight in scaled)


def minus(left: Iterable[Any], right: Iterable[Any]) -> Vector:
    return tuple(u - v for u, v in zip(left, right))


def plus(left: Iterable[Any], right: Iterable[Any], times: Any = 1) -> Vector:
    """left + times·right."""
    return tuple(u + times * v for u, v in zip(left, right))


def dot(left: Iterable[Any], right: Iterable[Any]) -> Any:
    """⟨u, v⟩, for numbers or symbols."""
    return sum(map(mul, left, right))


def square(vector: Iterable[Any]) -> Any:
    """‖v‖², for numbers or symbols."""
    return sum(entry * entry for entry in vector)


def payoffs(game: Game) -> Matrix:
    """The different payoffs."""
    return tuple(dict.fromkeys(g for row in game.payoffs for g in row))


def largest_square(points: Iterable[Vector]) -> Fraction:
    return max(map(square, points), default=Fraction(0))


def squared_norm(game: Game) -> Fraction:
    """L = M²."""
    return largest_square(payoffs(game))


def largest_entry(game: Game) -> Fraction:
    """Sorin's ‖A‖."""
    return max(abs(entry) for g in payoffs(game) for entry in g)


def pieces(target: Target) -> Sequence[Polyhedron]:
    """A polyhedron or a union of them, as a list."""
    if isinstance(target, PolyhedralUnion):
        return target.polyhedra
    assert isinstance(target, Polyhedron)
    return [target]


def corners(target: Target) -> list[Vector]:
    return [vertex for piece in pieces(target) for vertex in piece.generators.vertices]


def nearest_points(target: Any, z: Vector) -> Matrix:
    return target.nearest_points(z) if isinstance(target, PolyhedralUnion) else (target.project(z),)


def squared_distance(target: Target, z: Vector) -> Any:
    return square(minus(z, nearest_points(target, z)[0]))


@lru_cache(maxsize=64)
def restricted(game: Game, target: Target) -> Target:
    """E_g."""
    return intersect(target, hull(payoffs(game)))


def kappa(game: Game, bounded: Target) -> Real:
    """(M + ‖S‖)² for a bounded set S, as a fraction if it is one."""
    payoff, point = squared_norm(game), largest_square(corners(bounded))
    return payoff + point + 2 * sqrt(payoff * point)


@lru_cache(maxsize=256)
def decision(game: Game, target: Target) -> Any:
    return decide(game, target)


@lru_cache(maxsize=256)
def b_set(game: Game, target: Target) -> Any:
    return bset(game, target)


def projected_value(game: Game, normal: Vector, point: Vector) -> Fraction:
    """min_x max_y ⟨normal, g(x, y) − point⟩."""
    return -game_value([[dot(normal, minus(point, g)) for g in row] for row in game.payoffs]).value


def meets(points: Matrix, target: Target) -> bool:
    """Whether the convex hull of the points meets the target."""
    return any(not (hull(points) & piece).is_empty for piece in pieces(target))


def mixes(size: int, steps: int = 6) -> list[Vector]:
    """The mixes whose weights are multiples of 1/steps; of a coarser grid, if those are many."""
    while steps > 1 and comb(size + steps - 1, steps) > _MOST_MIXES:
        steps -= 1
    return grid_mixes(size, steps)


def probes(game: Game, count: int = 24) -> list[Vector]:
    """The same few points each time, from a lattice in and around the box that holds the payoffs."""
    random = Random(0)
    ranges = [(min(values), max(values) - min(values) or 1) for values in zip(*payoffs(game))]
    points = (
        tuple(low + span * Fraction(random.randint(-4, 12), 8) for low, span in ranges) for _ in range(count)
    )
    return list(dict.fromkeys(points))


def scaled_simplex(size: int, factor: Any) -> list[Vector]:
    """The vertices of the simplex, stretched by `factor` about its centre."""
    centre = (Fraction(1, size),) * size
    return [plus(centre, minus(vertex, centre), factor) for vertex in mixes(size, 1)]


def roots_in_order(first: Any, second: Any, third: Any) -> tuple[Any, Any]:
    """Rational sides for √first ≤ √second + √third, so that a tie is seen as one."""
    excess = first - second - third
    return excess * abs(excess), 4 * second * third
