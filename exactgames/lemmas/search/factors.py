"""Proving a goal from the signs of its factors.

A factor of even power is a square. Samples suggest the sign of each other factor, which is then proved by itself. If
several change sign, the proof splits on the first. In one variable, a factor without roots in an interval has
coefficients of one sign in the Bernstein basis of each small enough piece, by Descartes' rule of signs.
"""

from fractions import Fraction
from math import prod

from flint import fmpq, fmpq_mpoly, fmpq_poly

from exactgames.checker.lemma.facts import Fact
from exactgames.checker.lemma.terms import Condition, difference, negation
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.numbers import simplest_between
from exactgames.exact.vectors import Rational
from exactgames.lemmas.search.draft import Draft, cases_step
from exactgames.lemmas.search.samples import bounds
from exactgames.lemmas.search.system import NonNegative, Summand, System
from exactgames.lemmas.search.trees import Steps, whole

_MOST_SPLITS = 4  # each doubles the number of cases
# A proof in many pieces is hard to read, so it comes after the semidefinite programs. Each piece gains about a bit,
# so the second number allows a room of 1e-60.
_CUTS_BY_EFFORT = (1, 1, 110)


def by_factors(draft: Draft, goal: Condition) -> Steps | None:
    system = System(draft.context, goal)
    denied = system.inequalities[0]
    is_strict = bool(denied.nonnegative)
    _, factors = (-denied.polynomial).factor()
    has_denominators = len(denied.positive) + len(denied.nonnegative) > 1
    is_algebraic = not draft.kinds(goal).keys() & {"exp", "log"}
    if not factors or (sum(k for _, k in factors) == 1 and (is_algebraic or not has_denominators)):
        return None
    square = system.one if is_strict else prod((f ** (k // 2) for f, k in factors), start=system.one)
    signed: list[fmpq_mpoly] = []
    changing: list[fmpq_mpoly] = []
    for factor, k in factors:
        seen = draft.samples.signs(system.term(factor)) - {0}
        for _ in range(k if is_strict else k % 2):
            (signed if len(seen) == 1 else changing).append(factor * min(seen) if len(seen) == 1 else factor)
    rest = -denied.polynomial / prod(signed, start=square**2)
    if len(changing) > 1 and draft.samples.count and draft.depth < _MOST_SPLITS:
        return draft.split((">=", system.term(min(changing, key=len)), 0), goal)
    if len(changing) == sum(k for _, k in factors) > 1 or (
        rest.is_constant() and rest.leading_coefficient() < 0
    ):
        return None
    weight = abs(rest.leading_coefficient())
    lemmas = []
    for polynomial in signed if rest.is_constant() else [*signed, rest / weight]:
        fact = (">" if is_strict else ">=", system.term(polynomial), 0)
        if not draft.show(fact):
            return None
        lemmas.append(system.inequality(Fact(fact[1], system.lower(polynomial), fact[0])))
    summands = [
        Summand(Fraction(1), [denied], {None: system.one}),
        Summand(from_flint(weight), lemmas, {None: square}),
    ]
    return [*draft.steps, system.step(summands)]


def by_bernstein_basis(draft: Draft, goal: Condition) -> Steps | None:
    """For a polynomial in one name."""
    system = System(draft.context, goal)
    polynomial = -system.inequalities[0].polynomial
    variables = [i for i, degree in enumerate(polynomial.degrees()) if degree > 0]
    if len(variables) != 1 or draft.context.atoms[variables[0]].kind != "number":
        return None
    name = draft.context.atoms[variables[0]].term
    by_power = {int(exponents[variables[0]]): c for exponents, c in polynomial.terms()}
    f = fmpq_poly([by_power.get(k, 0) for k in range(max(by_power) + 1)])
    cuts = _CUTS_BY_EFFORT[min(draft.effort, len(_CUTS_BY_EFFORT) - 1)]
    return _Pieces(system, name, f).proof(*bounds(draft.context)[name], cuts, draft.steps)


class _Pieces:
    def __init__(self, system: System, name: str, f: fmpq_poly) -> None:
        self.system, self.name, self.f = system, name, f
        self.is_strict = bool(system.inequalities[0].nonnegative)

    def proof(self, low: Rational | None, high: Rational | None, cuts: int, before: Steps) -> Steps | None:
        if any(end is not None and self.f(to_flint(end)) < 0 for end in (low, high)):
            return None
        if summands := self._summands(low, high):
            denied = Summand(Fraction(1), self.system.inequalities[:1], {None: self.system.one})
            return [*before, self.system.step([denied, *summands])]
        if not cuts or (low is not None and low == high):
            return None
        on = ("<=", self.name, cut := middle(low, high))
        below = self.proof(low, cut, cuts - 1, [])
        above = below and self.proof(cut, high, cuts - 1, [])
        return (
            [*before, cases_step(("or", on, negation(on, {})), [below, above])] if below and above else None
        )

    def _summands(self, low: Rational | None, high: Rational | None) -> list[Summand]:
        """f as Σ c·(x − low)^i·(high − x)^j, if every c is at least 0. A missing end has the factor 1."""
        if (low is None and high is None) or low == high:
            return []
        f, n, y = self.f, self.f.degree(), fmpq_poly([0, 1])
        room = self._room(low, high) if self.is_strict else fmpq(0)
        f -= room
        if low is None or high is None:
            shifted = f(to_flint(low) + y) if low is not None else f(to_flint(high or 0) - y)
            terms = [(c, (i, 0) if high is None else (0, i)) for i, c in enumerate(shifted.coeffs())]
        else:
            a, b = to_flint(low), to_flint(high)
            mapped = sum((c * (a + b * y) ** k * (1 + y) ** (n - k) for k, c in enumerate(f.coeffs())), y * 0)
            terms = [(c / (b - a) ** n, (i, n - i)) for i, c in enumerate(mapped.coeffs())]
        if any(c < 0 for c, _ in terms) or (self.is_strict and room <= 0):
            return []
        ends = [self._end(">=", low), self._end("<=", high)]
        return [
            Summand(
                from_flint(c),
                [e for e, k in zip(ends, powers) if e for _ in range(k)],
                {None: self.system.one},
            )
            for c, powers in ([*terms, (room, (0, 0))] if room else terms)
            if c
        ]

    def _room(self, *ends: Rational | None) -> fmpq:
        return min(self.f(to_flint(end)) for end in ends if end is not None) / 2

    def _end(self, relation: str, end: Rational | None) -> NonNegative | None:
        if end is None:
            return None
        term, _ = difference((relation, self.name, end))
        return self.system.inequality(Fact(term, self.system.context.translate(term), ">="))


def middle(low: Rational | None, high: Rational | None) -> Rational:
    """A simple fraction well inside an interval, whose ends may be missing."""
    if (low is None or low < 0) and (high is None or high > 0):
        return 0
    if low is None or high is None:
        return whole(2 * low + 1 if low is not None else 2 * (high or 0) - 1)
    third = Fraction(high - low) / 3
    return whole(simplest_between(low + third, high - third))
