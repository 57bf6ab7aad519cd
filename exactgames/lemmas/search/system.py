"""A goal and the facts that bear on it, as polynomials without denominators.

Each inequality is multiplied by its denominators, and each equation that can be solved for an atom is used to
remove that atom. `System.step` undoes both, and writes an identity among the polynomials as a step of a proof.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from flint import fmpq_mpoly

from exactgames.checker.lemma.facts import Context, Fact, constant
from exactgames.checker.lemma.terms import Condition, Term, difference, minus, negation
from exactgames.checker.polynomials import Polynomial, combine
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.polynomials import monomial_of, ring
from exactgames.exact.words import text
from exactgames.lemmas.search.trees import Json, is_square, power, term_of, times, to_json, total


class NonNegative(NamedTuple):
    """`polynomial` is the product of the terms in `positive` and `nonnegative`, which are known to be so."""

    polynomial: fmpq_mpoly
    positive: tuple[Term, ...] = ()
    nonnegative: tuple[Term, ...] = ()


class Equation(NamedTuple):
    """`polynomial` is 0, because it is the sum of the `origins`, which are 0, times their multipliers."""

    polynomial: fmpq_mpoly
    origins: dict[int, fmpq_mpoly]


class Summand(NamedTuple):
    """weight · Π factors · (square), where the square is of a polynomial or of a combination of vectors.

    `parts` maps each vector atom to its coefficient, or None to the polynomial. With the kind "covariance" the
    vectors are centred, and the square is averaged.
    """

    weight: Fraction
    factors: Sequence[NonNegative]
    parts: dict[int | None, fmpq_mpoly]
    kind: str = "dot"


def atoms_under(context: Context, polynomials: Iterable[Polynomial]) -> set[int]:
    """The atoms in the polynomials, and those from which they are built."""
    found: set[int] = set()
    waiting = [i for polynomial in polynomials for monomial in polynomial for i in monomial]
    while waiting:
        if (i := waiting.pop()) not in found:
            found.add(i)
            atom = context.atoms[i]
            waiting += [j for argument in atom.arguments for monomial in argument for j in monomial]
            waiting += atom.indices if atom.kind in ("dot", "covariance") else ()
    return found


def relevant(context: Context, goal: Polynomial) -> tuple[set[int], list[Fact]]:
    """The atoms and facts that are linked to the goal by shared atoms. To a constant, all are."""
    live = atoms_under(context, [goal])
    under = [(fact, atoms_under(context, [fact.polynomial])) for fact in context.facts.values()]
    stated = [atoms for fact, atoms in under if not fact.is_definition]
    if not live:
        live = live.union(*stated)
    while more := [atoms for atoms in stated if atoms & live and not atoms <= live]:
        live = live.union(*more)
    return live, [fact for fact, atoms in under if atoms <= live]


class Ring:
    """The polynomials in the atoms of a context, on python-flint."""

    def __init__(self, context: Context) -> None:
        self.context, self.size = context, max(1, len(context.atoms))
        self.flint = ring(self.size)
        self.one = self.flint.constant(1)

    def lift(self, polynomial: Polynomial) -> fmpq_mpoly:
        return self.flint.from_dict(
            {tuple(map(m.count, range(self.size))): to_flint(c) for m, c in polynomial.items()}
        )

    def lower(self, polynomial: fmpq_mpoly) -> Polynomial:
        return {monomial_of(powers): from_flint(c) for powers, c in polynomial.terms()}

    def term(self, polynomial: fmpq_mpoly) -> Term:
        return term_of(self.context, self.lower(polynomial))

    def coefficients(self, polynomial: fmpq_mpoly, variable: int) -> dict[int, fmpq_mpoly]:
        """The coefficient of each power of the variable."""
        groups: dict[int, dict[tuple[int, ...], Any]] = {}
        for exponents, c in polynomial.terms():
            groups.setdefault(int(exponents[variable]), {})[
                *exponents[:variable], 0, *exponents[variable + 1 :]
            ] = c
        return {k: self.flint.from_dict(group) for k, group in groups.items()}

    def cleared(self, polynomial: Polynomial) -> tuple[fmpq_mpoly, list[Term]]:
        """The polynomial times positive terms that remove its reciprocals, and these terms."""
        result, factors = self.lift(polynomial), []
        for i, atom in reversed(list(enumerate(self.context.atoms[: self.size]))):
            if atom.kind == "reciprocal" and (top := int(result.degrees()[i])) > 0:
                sign = sign_of(self.context, atom.arguments[0])
                term = atom.term[1] if atom.term[0] == "^" else term_of(self.context, atom.arguments[0])
                if sign:
                    factors += [term if sign > 0 else minus(term)] * top
                else:
                    top += top % 2
                    factors += [("^", term, 2)] * (top // 2)
                d = self.lift(atom.arguments[0])
                parts = [c * d ** (top - k) for k, c in self.coefficients(result, i).items()]
                result = sum(parts[1:], parts[0]) * (sign or 1) ** top
        return result, factors


def in_lowest_terms(context: Context, term: Term) -> Term:
    """The term as one quotient."""
    polynomial = context.translate(term)
    algebra = Ring(context)
    numerator, denominators = algebra.cleared(polynomial)
    kept: Counter[Term] = Counter()
    for denominator in (d for term in denominators for d in ([term[1]] * 2 if is_square(term) else [term])):
        quotient, remainder = divmod(numerator, algebra.lift(context.translate(denominator)))
        if remainder.is_zero():
            numerator = quotient
        else:
            kept[denominator] += 1
    return times(algebra.term(numerator), *(power(denominator, -k) for denominator, k in kept.items()))


def sign_of(context: Context, polynomial: Polynomial) -> int:
    """1 or -1 if the polynomial is known to be positive or negative, else 0."""
    if value := constant(polynomial):
        return 1 if value > 0 else -1
    return next((sign for sign in (1, -1) if context.find(combine([(sign, polynomial)]), ">")), 0)


class System(Ring):
    """`inequalities[0]` is the negation of the goal. `groups` has the vector atoms for each kind of inner product."""

    def __init__(self, context: Context, goal: Condition) -> None:
        context = context.branch()
        term, relation = difference(negation(goal, context.sorts))
        denied = Fact(term, context.translate(term), relation)
        live, facts = relevant(context, denied.polynomial)
        self.groups = {
            kind: sorted({j for i in live if context.atoms[i].kind == kind for j in context.atoms[i].indices})
            for kind in ("dot", "covariance")
        }
        inner = {
            (k, i, j): context.inner(i, j, k)
            for k, group in self.groups.items()
            for i in group
            for j in group
        }
        super().__init__(context)
        self._inner = {key: self.lift(polynomial) for key, polynomial in inner.items()}
        self._origins: list[tuple[Term, list[Term]] | None] = []
        self.solved: list[tuple[int, Equation]] = []
        self.equations: list[Equation] = []
        self._read_equations([fact for fact in facts if fact.relation == "="], live)
        self._unreduced: dict[tuple[Any, ...], fmpq_mpoly] = {}
        self.inequalities = [self.inequality(denied)]
        for fact in sorted((fact for fact in facts if fact.relation != "="), key=lambda f: f.relation != ">"):
            self._include(self.inequality(fact))
        self.inner = {key: self.reduced(polynomial) for key, polynomial in self._inner.items()}
        used = [p.polynomial for p in self.inequalities] + [e.polynomial for e in self.equations]
        degrees = [polynomial.degrees() for polynomial in (*used, *self.inner.values())]
        self.variables = [i for i in range(self.size) if any(row[i] > 0 for row in degrees)]

    def inequality(self, fact: Fact) -> NonNegative:
        polynomial, denominators = self.cleared(fact.polynomial)
        is_strict = fact.relation == ">"
        positive, weak = (
            ((fact.term, *denominators), ()) if is_strict else (tuple(denominators), (fact.term,))
        )
        self._unreduced[positive, weak] = polynomial
        return NonNegative(self.reduced(polynomial), positive, weak)

    def _include(self, new: NonNegative) -> None:
        """Unless it says nothing new."""
        p = new.polynomial
        if p.is_zero():
            is_useful = not new.nonnegative
        else:
            unit = p / abs(p.leading_coefficient())
            others = (q.polynomial for q in self.inequalities[1:] if not q.polynomial.is_zero())
            is_useful = not unit.is_one() and all(unit != q / abs(q.leading_coefficient()) for q in others)
        if is_useful:
            self.inequalities.append(new)

    def _read_equations(self, facts: list[Fact], live: set[int]) -> None:
        sources: list[tuple[Term, Polynomial]] = [(fact.term, fact.polynomial) for fact in facts]
        for i in sorted(live):
            if (atom := self.context.atoms[i]).kind == "root":  # the checker applies these by itself
                sources.append((None, combine([(1, {(i,) * atom.indices[0]: 1}), (-1, atom.arguments[0])])))
        waiting = []
        for k, (term, polynomial) in enumerate(sources):
            cleared, denominators = self.cleared(polynomial)
            self._origins.append(None if term is None else (term, denominators))
            waiting.append(Equation(cleared, {k: self.one}))
        while True:
            waiting = [
                equation for equation in map(self._tracked, waiting) if not equation.polynomial.is_zero()
            ]
            choice = next(((v, e) for e in waiting if (v := self._solvable(e.polynomial)) is not None), None)
            if choice is None:
                self.equations = waiting
                return
            self.solved.append(choice)

    def _solvable(self, polynomial: fmpq_mpoly) -> int | None:
        """The latest atom that stands in the polynomial in one term only, alone."""
        linear = [i for i, degree in enumerate(polynomial.degrees()) if degree == 1]
        return next((i for i in reversed(linear) if polynomial.derivative(i).is_constant()), None)

    def _without(self, polynomial: fmpq_mpoly, variable: int, equation: fmpq_mpoly) -> fmpq_mpoly:
        if polynomial.degrees()[variable] <= 0:
            return polynomial
        images = list(self.flint.gens())
        images[variable] -= equation / equation.derivative(variable)
        return polynomial.compose(*images)

    def reduced(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        """Without the atoms for which equations were solved."""
        for variable, equation in self.solved:
            polynomial = self._without(polynomial, variable, equation.polynomial)
        return polynomial

    def _tracked(self, equation: Equation) -> Equation:
        polynomial, origins = equation.polynomial, dict(equation.origins)
        for variable, used in self.solved:
            rest = self._without(polynomial, variable, used.polynomial)
            if rest != polynomial:
                quotient = (polynomial - rest) / used.polynomial
                for k, multiplier in used.origins.items():
                    origins[k] = origins.get(k, 0) - quotient * multiplier
            polynomial = rest
        return Equation(polynomial, origins)

    def step(self, summands: Sequence[Summand], multipliers: Sequence[fmpq_mpoly] = ()) -> Json:
        """The step for: the summands, and `equations` times `multipliers`, add up to 0."""
        summands = [self._with_whole_square(summand) for summand in summands]
        origins: dict[int, fmpq_mpoly] = {}
        if self._origins:
            whole = sum((self._expanded(summand) for summand in summands), self.one * 0)
            origins = self._tracked(Equation(whole, {})).origins
        for equation, multiplier in zip(self.equations, multipliers):
            for k, factor in equation.origins.items():
                origins[k] = origins.get(k, 0) + multiplier * factor
        scale = 1 / summands[0].weight
        equations = [
            (origin[0], times(self.term(multiplier * to_flint(scale)), *origin[1]))
            for k, multiplier in origins.items()
            if (origin := self._origins[k]) and not multiplier.is_zero()
        ]
        terms = [
            summand_json(
                summand.weight * scale,
                [term for factor in summand.factors for term in factor.positive],
                [term for factor in summand.factors for term in factor.nonnegative],
                self._square(summand),
            )
            for summand in summands
        ]
        return squares_step(terms, equations)

    def _with_whole_square(self, summand: Summand) -> Summand:
        coefficients = [c for part in summand.parts.values() for c in part.coeffs()]
        unit = coefficients[0]
        for c in coefficients:
            unit = unit.gcd(c)
        unit = abs(unit) if coefficients[0] > 0 else -abs(unit)
        parts = {key: part / unit for key, part in summand.parts.items()}
        return summand._replace(weight=summand.weight * from_flint(unit) ** 2, parts=parts)

    def _expanded(self, summand: Summand) -> fmpq_mpoly:
        parts = summand.parts.items()
        square = sum(
            a * b * (1 if i is None or j is None else self._inner[summand.kind, i, j])
            for i, a in parts
            for j, b in parts
        )
        factors = (self._unreduced[factor.positive, factor.nonnegative] for factor in summand.factors)
        return prod(factors, start=self.one * square * to_flint(summand.weight))

    def _square(self, summand: Summand) -> Term:
        if None in summand.parts:
            return 1 if summand.parts[None].is_one() else ("^", self.term(summand.parts[None]), 2)
        vectors = [
            (self.context.atoms[i].term, self.term(c)) for i, c in summand.parts.items() if i is not None
        ]
        if summand.kind == "dot":
            return ("^", ("norm", total(times(c, v) for v, c in vectors)), 2)
        return ("E", ("^", ("norm", total(times(c, ("+", v, minus(("E", v)))) for v, c in vectors)), 2))


def summand_json(
    weight: Any, positive: Sequence[Term], nonnegative: Sequence[Term], square: Term = 1
) -> Json:
    return {
        "weight": text(weight),
        "positive": [to_json(term) for term in positive if term != 1],
        "nonnegative": list(map(to_json, nonnegative)),
        "square": to_json(square),
    }


def against_negation(goal: Condition, shown: Term) -> list[Json]:
    """The summands for the goal's negation and for a term that is known to stand in the goal's relation to 0."""
    denied = difference(negation(goal, {}))[0]
    strict, weak = (shown, denied) if difference(goal)[1] == ">" else (denied, shown)
    return [summand_json(1, [strict], []), summand_json(1, [], [weak])]


def squares_step(summands: list[Json], equations: Sequence[tuple[Term, Term]] = ()) -> Json:
    return {"rule": "squares", "sum": summands, "equations": [list(map(to_json, pair)) for pair in equations]}
