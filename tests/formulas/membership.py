"""Membership of points, by other means than the product's: Z3 for sets, and long decimals for formulas."""

from decimal import Decimal, localcontext

import z3

from exactgames.sets.convex import ConvexSet

TINY = Decimal("1e-60")


def is_member(target, point):
    if not isinstance(target, ConvexSet):
        return target.contains(point)
    if not target.auxiliary:
        return target.holds_at(point)
    lifted = [z3.RealVal(str(z)) for z in point] + [z3.Real(f"u{i}") for i in range(target.auxiliary)] + [1]

    def value(form):
        return z3.Sum([z3.RealVal(0), *(c * x for c, x in zip(form, lifted) if c)])

    solver = z3.SolverFor("QF_NRA")
    solver.add([value(form) >= 0 for form in target.inequalities])
    for cone in target.cones:
        left, right = value(cone.left), value(cone.right)
        squares = sum(w * value(term) * value(term) for w, term in zip(cone.weights, cone.terms))
        solver.add(left >= 0, right >= 0, left * right >= squares)
    return solver.check() == z3.sat


class Undefined(Exception):
    pass


def _root(x):
    if x < -TINY:
        raise Undefined
    return x.sqrt() if x > TINY else Decimal(0)


def holds(left, relation, right, point):
    """Whether a comparison holds whose sides the tests wrote in Python's syntax, in u, v and w."""
    with localcontext(prec=100):
        names = {name: Decimal(z.numerator) / z.denominator for name, z in zip("uvw", point)}
        names |= {
            "sqrt": lambda x: _root(Decimal(x)),
            "norm": lambda *xs: _root(Decimal(sum(x * x for x in xs))),
        }
        try:
            excess = eval(left, names) - eval(right, names)
        except Undefined:
            return False
    return {">=": excess > -TINY, "<=": excess < TINY, "=": abs(excess) < TINY}[relation]
