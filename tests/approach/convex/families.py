"""Families of problems whose verdict is known by an argument. Each function gives (payoffs, target)."""

from fractions import Fraction
from itertools import permutations, product
from math import isqrt

from exactgames.sets.shapes import box, hull

HAIR = Fraction(1, 10**30)


def orthant(dimension, level=0):
    return box(upper=[level] * dimension)


def diagonal(weights):
    size = range(len(weights))
    return [[[weights[a] * (a == b == k) for k in size] for b in size] for a in size]


def loads(roots, miss=0):
    """With weights r², max_y min_x max_k w_k x_k y_k is 1/(Σ 1/r)²."""
    return diagonal([r * r for r in roots]), orthant(
        len(roots), sum(Fraction(1, r) for r in roots) ** -2 - miss
    )


def irrational_loads(weight, miss):
    """Weights (1, w) have the threshold w/(1 + √w)²."""
    root = Fraction(isqrt(weight * 10**120), 10**60)
    return diagonal([1, weight]), orthant(2, round(weight / (1 + root) ** 2 / HAIR) * HAIR - miss)


def ball_loads(machines, miss=0):
    """max_y min_x Σ (x_k y_k)² is 1/n³."""
    return diagonal([1] * machines), " + ".join(
        f"z{k + 1}^2" for k in range(machines)
    ) + f" <= {Fraction(1, machines**3) - miss}"


def cubed_ball_loads(roots, miss=0):
    """With weights r³ the least norm is at most (Σ 1/r²)^(-3/2)."""
    square = sum(Fraction(1, r * r) for r in roots) ** -3
    return diagonal([r**3 for r in roots]), " + ".join(
        f"z{k + 1}^2" for k in range(len(roots))
    ) + f" <= {square - miss}"


def regret(rewards, swaps, level=0):
    """A best reply has no regret for any swap."""
    payoffs = [
        [[rewards[swap[a]][b] - own for swap in swaps] for b, own in enumerate(row)]
        for a, row in enumerate(rewards)
    ]
    return payoffs, orthant(len(swaps), level)


def external_swaps(n):
    return [[k] * n for k in range(n)]


def internal_swaps(n):
    return [[j if a == i else a for a in range(n)] for i, j in permutations(range(n), 2)]


def all_swaps(n):
    return list(product(range(n), repeat=n))


def rewards(random, rows, columns):
    return [[random.randint(-9, 9) for _ in range(columns)] for _ in range(rows)]


def needle(random, columns):
    """All rows tie at one interior mix, so only there can no regret be made negative."""
    mix = [random.randint(3, 12) for _ in range(columns)]
    rows = [
        [r * sum(mix) - sum(m * v for m, v in zip(mix, row)) for r in row]
        for row in rewards(random, columns, columns)
    ]
    payoffs, _ = regret([*rows, [-sum(column) for column in zip(*rows)]], external_swaps(columns + 1))
    return payoffs, box(upper=[0] * columns + [-HAIR])


def calibration(forecasts, tolerance):
    """Approachable iff every probability is within the tolerance of a forecast."""
    payoffs = [
        [
            [(a == k) * (sign * (outcome - p) - tolerance) for k in range(len(forecasts)) for sign in (1, -1)]
            for outcome in (0, 1)
        ]
        for a, p in enumerate(forecasts)
    ]
    return payoffs, orthant(2 * len(forecasts))


def even_grid(points):
    return [Fraction(2 * k + 1, 2 * points) for k in range(points)]


def nearest_forecast(resolution):
    """Internal regret for the quadratic score on a grid over three outcomes."""
    grid = [
        [Fraction(c, resolution) for c in counts]
        for counts in product(range(resolution + 1), repeat=3)
        if sum(counts) == resolution
    ]
    return regret(
        [[2 * p - sum(q * q for q in forecast) for p in forecast] for forecast in grid],
        internal_swaps(len(grid)),
    )


def tracking(random, dimension, miss=0):
    """g(a, b) = u_a − v_b reaches 0 iff each v_b is in the hull of the u_a. The last is on a face or a hair out."""
    corners = [
        [random.randint(-9, 9) + 40 * (i == k) for k in range(dimension)] for i in range(dimension + 1)
    ]
    mixes = [[random.randint(1, 5) * (i != b) for i in range(dimension + 1)] for b in range(dimension + 1)]
    mixes[-1][-1] = -miss
    points = [
        [Fraction(sum(m * c[k] for m, c in zip(mix, corners))) / sum(mix) for k in range(dimension)]
        for mix in mixes
    ]
    return [[[u - v for u, v in zip(corner, point)] for point in points] for corner in corners], hull(
        [[0] * dimension]
    )


def polynomial(coefficients, miss=0):
    """Equations force x_i ∝ t^i against y = (1 − t, t), so the condition is Σ c_i t^i >= miss on [0, 1]."""
    degree = len(coefficients) - 1
    payoffs = [
        [[*((a == k + 1) - t * (a == k) for k in range(degree)), miss * (a == 0) - c] for t in (0, 1)]
        for a, c in enumerate(coefficients)
    ]
    return payoffs, box([0] * degree + [None], [0] * (degree + 1))


def brier(points, miss=0):
    """The nearest of n + 1 even forecasts costs y(1 − y) + 1/(4n²) at worst."""
    payoffs = [
        [[outcome, (Fraction(k, points) - outcome) ** 2] for outcome in (0, 1)] for k in range(points + 1)
    ]
    return payoffs, f"z2 <= z1 - z1^2 + {Fraction(1, 4 * points**2) - miss}"


def random_game(random, rows, columns, dimension):
    return [
        [[random.randint(-20, 20) for _ in range(dimension)] for _ in range(columns)] for _ in range(rows)
    ]
