"""Random unions in the plane, and the B-set condition for them written directly for Z3."""

from fractions import Fraction as F
from itertools import pairwise, permutations

import z3

from tests.approach.nonconvex.problems import BLACKWELL, DIAGONAL, FORECAST, Problem


def random_problem(random):
    """Points, segments and polygons on a coarse grid, so that they often touch or overlap."""
    shape = random.choice([(2, 2), (2, 2), (3, 2), (2, 3)])
    table = [[[random.randint(0, 1) for _ in "uv"] for _ in range(shape[1])] for _ in range(shape[0])]
    payoffs = random.choice([BLACKWELL, DIAGONAL, FORECAST, table])

    def point():
        return [F(random.randint(0, 4), 4) for _ in "uv"]

    pieces = [
        [point() for _ in range(random.choice([1, 2, 2, 3, 3, 4]))] for _ in range(random.randint(2, 3))
    ]
    if random.random() < 0.5:  # a piece that is approachable by itself makes B-sets common
        pieces.append([*random.choice(payoffs), point()])
    return Problem(payoffs, pieces, None, None)


def real(value):
    return z3.Q(F(value).numerator, F(value).denominator)


def inside(vertices, z):
    """z is in the bounding box, and on the vertices' side of each line through two of them that has one."""
    conditions = []
    for i in range(2):
        conditions += [z[i] >= real(min(v[i] for v in vertices)), z[i] <= real(max(v[i] for v in vertices))]
    for u, v in permutations(vertices, 2):
        a, b = u[1] - v[1], v[0] - u[0]
        if all(a * (w[0] - u[0]) + b * (w[1] - u[1]) >= 0 for w in vertices):
            conditions.append(real(a) * (z[0] - real(u[0])) + real(b) * (z[1] - real(u[1])) >= 0)
    return z3.And(conditions)


def is_satisfiable(*conditions):
    solver = z3.SolverFor("QF_NRA")
    solver.add(*conditions)
    status = solver.check()
    assert status != z3.unknown
    return status == z3.sat


def is_b_set(payoffs, pieces):
    """No point e, normal p and mix y have ⟨p, g(a, y) − e⟩ > 0 for every row a."""
    e, p = z3.Reals("e1 e2"), z3.Reals("p1 p2")
    y = [z3.Real(f"y{b}") for b in range(len(payoffs[0]))]

    def excess(z):
        return sum(p[i] * (real(z[i]) - e[i]) for i in range(2))

    return not is_satisfiable(
        z3.Or([inside(piece, e) for piece in pieces]),
        z3.Or(p[0] == 1, p[0] == -1, z3.And(p[0] == 0, z3.Or(p[1] == 1, p[1] == -1))),
        *(z3.Implies(inside(piece, e), z3.And([excess(v) <= 0 for v in piece])) for piece in pieces),
        *(weight >= 0 for weight in y),
        sum(y) == 1,
        *(sum(weight * excess(g) for weight, g in zip(y, row)) > 0 for row in payoffs),
    )


def meets_open_ball(pieces, centre, squared_radius):
    z = z3.Reals("z1 z2")
    in_ball = sum((z[i] - real(centre[i])) ** 2 for i in range(2)) < real(squared_radius)
    return is_satisfiable(z3.Or([inside(piece, z) for piece in pieces]), in_ball)


def random_band(random):
    """A band or a path that meets each of Nature's segments, so that no fixed mix excludes it."""
    slopes = [0, *sorted(F(k, 12) for k in random.sample(range(1, 12), random.randint(1, 3))), 1]
    width = F(random.randint(0, 3), 24)
    inner = [F(random.randint(8, 16), 24) for _ in slopes]
    rungs = [[[x, x * y], [x + width, (x + width) * y]] for x, y in zip(inner, slopes)]
    return Problem(BLACKWELL, [first + second for first, second in pairwise(rungs)], None, None)
