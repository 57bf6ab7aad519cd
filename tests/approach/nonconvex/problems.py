"""Families of problems whose answers are known by argument, and changes that keep the answers."""

from fractions import Fraction as F
from itertools import pairwise, product
from random import Random
from typing import NamedTuple

from exactgames.exact.linear import echelon
from exactgames.exact.vectors import dot
from exactgames.formulas import formula
from exactgames.model.game import Game
from exactgames.sets.combinations import union
from exactgames.sets.shapes import halfspaces, hull

BLACKWELL = [[[1, 0], [1, 1]], [[0, 0], [0, 0]]]
DIAGONAL = [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]
FORECAST = [[[0, 1], [1, 0]], [[0, 0], [1, 1]]]


class Problem(NamedTuple):
    """`pieces` are lists of vertices, or one formula."""

    payoffs: list
    pieces: list | str
    b_set: bool
    approachable: bool

    @property
    def game(self):
        return Game(self.payoffs)

    @property
    def target(self):
        if isinstance(self.pieces, str):
            return formula(self.pieces, self.game.coordinates)
        return union(*map(hull, self.pieces))


def path(*points):
    return [list(pair) for pair in pairwise(points)]


def two_segments(left=F(1, 2), top=F(1, 4)):
    return Problem(BLACKWELL, [[[left, 0], [left, top]], [[1, top], [1, 1]]], False, False)


def chevron(bend=0):
    """With no bend its arms point at (1, 1) and (1, 0). Each of Nature's segments meets it once."""
    holds = bend <= 0
    return Problem(BLACKWELL, path([F(1, 2), 0], [F(5, 8) + bend, F(1, 4)], [F(2, 5), F(2, 5)]), holds, holds)


def overshoot(extra=F(1, 2)):
    """The chevron with both arms prolonged past its corner."""
    corner = [F(5, 8), F(1, 4)]
    ends = ([F(1, 2), 0], [F(2, 5), F(2, 5)])
    return Problem(
        BLACKWELL, [[e, [c + extra * (c - v) for c, v in zip(corner, e)]] for e in ends], False, True
    )


def axes(length):
    return Problem(DIAGONAL, path([length, 0], [0, 0], [0, length]), length >= 1, length >= 1)


def either_or(level, other=None):
    """For levels in (0, 1): the corner must not lie above the envelope √z1 + √z2 = 1."""
    other = other or level
    pieces = [[[level, 0], [2, 0], [2, 2], [level, 2]], [[0, other], [0, 2], [2, 2], [2, other]]]
    rest = 1 - level - other
    return Problem(DIAGONAL, pieces, False, rest >= 0 and rest**2 >= 4 * level * other)


def majority():
    return Problem(FORECAST, path([0, 1], [F(1, 2), F(1, 2)], [1, 1]), True, True)


def polyline(segments, radius=F(3, 5), dent=0):
    """Chords of a circle, of radius below 2/3, from the axis to the diagonal. A dent moves one vertex."""
    slopes = (F(2 * k, 5 * segments) for k in range(segments))
    points = [[radius * (1 - t * t) / (1 + t * t), radius * 2 * t / (1 + t * t)] for t in slopes]
    points.append([radius * F(7, 10)] * 2 if segments < 20 else [radius * F(41, 58)] * 2)
    points[segments // 2] = [(1 + dent) * entry for entry in points[segments // 2]]
    return Problem(BLACKWELL, path(*points), not dent, not dent)


def arc(squared_radius):
    holds = squared_radius <= F(1, 2)
    return Problem(BLACKWELL, f"z1^2 + z2^2 = {squared_radius} and 0 <= z2 <= z1", holds, holds)


def times(first, second):
    payoffs = [
        [[*g, *h] for g, h in product(row, other)] for row, other in product(first.payoffs, second.payoffs)
    ]
    pieces = [[[*u, *v] for u, v in product(p, q)] for p, q in product(first.pieces, second.pieces)]
    return Problem(payoffs, pieces, first.b_set and second.b_set, first.approachable and second.approachable)


def affine_image(problem, seed):
    random, d = Random(seed), len(problem.payoffs[0][0])
    matrix = []
    while len(echelon(matrix)) < d:
        matrix = [[F(random.randint(-9, 9), 7) for _ in range(d)] for _ in range(d)]
    shift = [random.randint(-3, 3) for _ in range(d)]

    def mapped(lists):
        return [[[dot(row, z) + c for row, c in zip(matrix, shift)] for z in points] for points in lists]

    return problem._replace(payoffs=mapped(problem.payoffs), pieces=mapped(problem.pieces))


def with_mixed_copies(problem, seed):
    """One more row and one more column, each a mix of two others, in a new order."""
    random, payoffs = Random(seed), problem.payoffs
    for _ in range(2):
        first, second = random.sample(payoffs, 2)
        rows = [*payoffs, [[F(u + 2 * v, 3) for u, v in zip(g, h)] for g, h in zip(first, second)]]
        payoffs = [list(column) for column in zip(*random.sample(rows, len(rows)))]
    return problem._replace(payoffs=payoffs)


def with_a_cut(problem, seed):
    """One piece becomes two, on the sides of a hyperplane through its centre."""
    random = Random(seed)
    pieces = random.sample(problem.pieces, len(problem.pieces))
    vertices = pieces.pop()
    normal = [random.randint(-5, 5) for _ in vertices[0]]
    level = F(sum(dot(normal, v) for v in vertices), len(vertices))
    for sign in (1, -1):
        half = hull(vertices) & halfspaces([[sign * n for n in normal]], [sign * level])
        pieces.append([list(v) for v in half.generators.vertices])
    return problem._replace(pieces=pieces)
