"""What is known at a place in a proof, and the translation of terms into polynomials.

The variables of the polynomials are atoms: the declared names, inner products of vectors, and one for each root,
reciprocal, exp, log, max and min. A vector is a polynomial with one vector atom in each monomial.
"""

from copy import copy
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple, Self

from ..polynomials import MAX_DEGREE, Polynomial, combine, product
from ..reading import Invalid, Rational, require
from .notation import written
from .terms import Condition, Sorts, Term, difference, is_plain, is_vector, minus, unfolded
from .values import raised, root

ONE: Polynomial = {(): 1}
_MEANS = "E has rules only for random vectors, their inner products and squared norms, with fixed weights"


class Atom(NamedTuple):
    """It has the value of `term`. `indices` holds a root's degree, or the vector atoms of an inner product."""

    kind: str
    term: Term
    arguments: tuple[Polynomial, ...] = ()
    indices: tuple[int, ...] = ()
    is_random: bool = False

    @property
    def function(self) -> tuple[Any, ...]:
        """What equal atoms share. A random one may equal a fixed one at this outcome only, so the two stay apart."""
        return self.kind, self.indices, len(self.arguments), self.is_random


class Fact(NamedTuple):
    """`term`, whose translation is `polynomial`, stands in `relation` to 0."""

    term: Term
    polynomial: Polynomial
    relation: str
    is_definition: bool = False


class Unproved(Invalid):
    """The condition `args[0]` is needed, and is not among the facts."""

    def __str__(self) -> str:
        return f"{written(self.args[0])} is needed, and has not been shown"


class Context:
    """The facts, the disjunctions in `alternatives`, and the atoms in which they are written."""

    def __init__(self, sorts: Sorts) -> None:
        self.sorts = dict(sorts)
        self.atoms: list[Atom] = []
        self.facts: dict[tuple[Any, str], Fact] = {}
        self.alternatives: list[Condition] = []
        self.is_outermost = True
        self._is_assuming = False

    def branch(self, *conditions: Condition) -> Self:
        """A copy in which the conditions hold too."""
        inner = copy(self)
        inner.sorts, inner.atoms, inner.facts = dict(self.sorts), list(self.atoms), dict(self.facts)
        inner.alternatives, inner.is_outermost = list(self.alternatives), False
        for condition in conditions:
            inner.assume(condition)
        return inner

    def assume(self, condition: Condition) -> None:
        """Take the condition as true. A comparison that is true has its terms defined."""
        if condition[0] == "and":
            for part in condition[1:]:
                self.assume(part)
        elif condition[0] == "or":
            self.alternatives.append(condition)
        elif is_vector((gap := difference(condition))[0], self.sorts):
            vectors = [name for name, sort in self.sorts.items() if sort in ("vectors", "random")]
            means = [("E", name) for name in vectors if self.sorts[name] == "random"]
            for other in (gap[0], *vectors, *means):
                self.assume(("=", ("dot", gap[0], other), 0))
        else:
            self._is_assuming = True
            try:
                self._add(Fact(gap[0], self.translate(gap[0]), gap[1]))
            finally:
                self._is_assuming = False

    def define(self, condition: Condition) -> None:
        """Reject the condition unless the facts show that all its terms are defined."""
        for part in condition[1:]:
            (self.define if condition[0] in ("and", "or") else self.translate)(part)

    def find(self, polynomial: Polynomial, relation: str) -> Fact | None:
        """A fact on a positive multiple of the polynomial that gives it this relation to 0."""
        key = _direction(polynomial)
        return self.facts.get((key, relation)) or (self.facts.get((key, ">")) if relation == ">=" else None)

    def cite(self, term: Term, relation: str) -> Polynomial:
        """The translation of a term that is known to stand in this relation to 0."""
        polynomial = self.translate(term)
        if not self._knows(polynomial, relation):
            raise Unproved((relation, term, 0))
        return polynomial

    def _knows(self, polynomial: Polynomial, relation: str) -> bool:
        value = constant(polynomial)
        if value is not None and ((value > 0 and relation != "=") or (value == 0 and relation != ">")):
            return True
        return self.find(polynomial, relation) is not None

    def _add(self, fact: Fact) -> None:
        self.facts.setdefault((_direction(fact.polynomial), fact.relation), fact)

    def _need(self, term: Term, polynomial: Polynomial, relation: str) -> None:
        """A condition for a term to be defined."""
        if not self._knows(polynomial, relation):
            if not self._is_assuming:
                raise Unproved((relation, term, 0))
            self._add(Fact(term, polynomial, relation))

    def translate(self, term: Term) -> Polynomial:
        if isinstance(term, str):
            kind = "vector" if is_vector(term, self.sorts) else "number"
            return self._named(Atom(kind, term, is_random=self.sorts[term] == "random"))
        if not isinstance(term, tuple):
            return {(): term} if term else {}
        operation, *operands = term
        match operation:
            case "+":
                return combine([(1, self.translate(operand)) for operand in operands])
            case "*":
                return self.times(*map(self.translate, operands))
            case "^":
                return self._power(*operands)
            case "dot":
                return self._dot(*map(self.translate, operands))
            case "norm":
                return self._root(term, self._power(term, 2), 2)
            case "E":
                require(is_plain(operands[0], self.sorts), _MEANS)
                return combine([(c, self._mean(m)) for m, c in self.translate(operands[0]).items()])
            case "max" | "min" | "abs":
                return self._extreme(term)
            case "exp" | "log":
                return (self._exp if operation == "exp" else self._log)(operands[0])
        return self.translate(unfolded(term))

    def times(self, *factors: Polynomial) -> Polynomial:
        return self._reduced(product(*factors) if factors else ONE, clear=False)

    def is_zero(self, polynomial: Polynomial) -> bool:
        """Whether it is 0 once its denominators, which are not 0, are cleared."""
        return not self._reduced(polynomial, clear=True)

    def _reduced(self, polynomial: Polynomial, clear: bool) -> Polynomial:
        """With whole powers of roots worked out and, if `clear`, multiplied by its denominators."""
        for i, atom in reversed(list(enumerate(self.atoms))):
            is_removed = atom.kind == "root" or (clear and atom.kind == "reciprocal")
            if is_removed and any(i in monomial for monomial in polynomial):
                top, terms = max((m.count(i) for m in polynomial), default=0), []
                for m, c in polynomial.items():
                    k = m.count(i)
                    count, left = divmod(k, atom.indices[0]) if atom.indices else (top - k, 0)
                    rest = tuple(sorted([j for j in m if j != i] + [i] * left))
                    terms.append((c, product({rest: 1}, *atom.arguments * count)))
                polynomial = combine(terms)
        return polynomial

    def _named(self, new: Atom) -> Polynomial:
        """The atom, which is the same as an earlier one if it is the same function of equal arguments."""
        for i, atom in enumerate(self.atoms):
            if atom.term == new.term and atom.kind == new.kind:
                return {(i,): 1}
        if any(self.atoms[i].is_random for u in new.arguments for monomial in u for i in monomial):
            new = new._replace(is_random=True)
        for i, atom in enumerate(self.atoms if new.arguments or new.indices else ()):
            gaps = (combine([(1, u), (-1, v)]) for u, v in zip(atom.arguments, new.arguments))
            if atom.function == new.function and all(map(self.is_zero, gaps)):
                return {(i,): 1}
        self.atoms.append(new)
        return {(len(self.atoms) - 1,): 1}

    def _power(self, base: Term, exponent: Term) -> Polynomial:
        k = constant(self.translate(exponent))
        if k is None:
            self.cite(base, ">")  # never assumed, since the power may be defined without it
            return self._exp(("*", exponent, ("log", base)))
        operation = base[0] if isinstance(base, tuple) else ""
        if operation == "norm" and k > 0 and k % 2 == 0:
            return self._power(("dot", base[1], base[1]), k // 2)
        if k.denominator > 1:
            self._need(base, u := self.translate(base), ">=")
            term = ("sqrt", base) if k.denominator == 2 else ("^", base, Fraction(1, k.denominator))
            return self._whole_power(term, self._root(term, u, k.denominator), k.numerator)
        if k < 0 and operation == "*":
            return self.times(*(self._power(factor, k) for factor in base[1:]))
        if k < 0 and operation == "^" and type(base[2]) is int and base[2] > 0:
            return self._power(base[1], base[2] * k)
        return self._whole_power(base, self.translate(base), int(k))

    def _whole_power(self, term: Term, u: Polynomial, k: int) -> Polynomial:
        if k < 0:
            if not (self._knows(u, ">") or self._knows(combine([(-1, u)]), ">")):
                self._need(("^", term, 2), self.times(u, u), ">")
            value = constant(u)
            u = {(): 1 / Fraction(value)} if value else self._named(Atom("reciprocal", ("^", term, -1), (u,)))
        if (value := constant(u)) is not None:
            return self.translate(raised(value, abs(k)))
        require(abs(k) <= MAX_DEGREE, f"a degree is above the limit of {MAX_DEGREE}")
        return reduce(self.times, [u] * abs(k)) if k else ONE

    def _root(self, term: Term, u: Polynomial, degree: int) -> Polynomial:
        require(degree <= MAX_DEGREE, f"the degree of a root is above the limit of {MAX_DEGREE}")
        if (value := constant(u)) is not None and value >= 0 and len(ends := {*root(value, degree, 0)}) == 1:
            return self.translate(ends.pop())
        self._add(Fact(term, w := self._named(Atom("root", term, (u,), (degree,))), ">=", True))
        return w

    def _exp(self, argument: Term) -> Polynomial:
        u, term = self.translate(argument), ("exp", argument)
        if self.is_zero(u):
            return ONE
        if inverse := self._inside(u, "log"):
            w = inverse
        elif u[max(u)] < 0:
            w = self._named(Atom("reciprocal", term, (self._exp(minus(argument)),)))
        else:
            w = self._named(Atom("exp", term, (u,)))
        self._add(Fact(term, w, ">", True))
        return w

    def _log(self, argument: Term) -> Polynomial:
        self._need(argument, u := self.translate(argument), ">")
        if self.is_zero(combine([(1, u), (-1, ONE)])):
            return {}
        if isinstance(argument, tuple) and argument[0] == "exp":
            return self.translate(argument[1])
        return self._inside(u, "exp") or self._named(Atom("log", ("log", argument), (u,)))

    def _inside(self, u: Polynomial, kind: str) -> Polynomial | None:
        """The argument of u, if u is just one atom of this kind."""
        atoms = (atom for i, atom in enumerate(self.atoms) if atom.kind == kind and u == {(i,): 1})
        return next((atom.arguments[0] for atom in atoms), None)

    def _extreme(self, term: Term) -> Polynomial:
        kind, *options = unfolded(term) if term[0] == "abs" else term
        arguments = tuple(map(self.translate, options))
        w, sign = self._named(Atom(kind, term, arguments)), 1 if kind == "max" else -1
        for option, u in zip(options, arguments):
            gap, _ = difference((">=" if kind == "max" else "<=", term, option))
            self._add(Fact(gap, combine([(sign, w), (-sign, u)]), ">=", True))
        if (choice := ("or", *(("=", term, option) for option in options))) not in self.alternatives:
            self.alternatives.append(choice)
        return w

    def _dot(self, u: Polynomial, v: Polynomial) -> Polynomial:
        def split(monomial: tuple[int, ...]) -> tuple[int, Polynomial]:
            (vector,) = (i for i in monomial if self.atoms[i].kind == "vector")
            return vector, {tuple(i for i in monomial if i != vector): 1}

        left, right = ([(c, *split(m)) for m, c in w.items()] for w in (u, v))
        terms = [(c * d, product(a, b, self.inner(i, j))) for c, i, a in left for d, j, b in right]
        return self.times(combine(terms))

    def inner(self, i: int, j: int, kind: str = "dot") -> Polynomial:
        """The inner product of two vector atoms or, with the kind "covariance", E⟨g − Eg, h − Eh⟩."""
        i, j = sorted((i, j))
        u, v = (self.atoms[k].term for k in (i, j))
        if kind == "covariance":
            u, v = (("+", g, minus(("E", g))) for g in (u, v))
        term = ("^", ("norm", u), 2) if i == j else ("dot", u, v)
        is_random = kind == "dot" and (self.atoms[i].is_random or self.atoms[j].is_random)
        return self._named(Atom(kind, term if kind == "dot" else ("E", term), (), (i, j), is_random))

    def _mean(self, monomial: tuple[int, ...]) -> Polynomial:
        random = [self.atoms[i] for i in monomial if self.atoms[i].is_random]
        fixed = {tuple(i for i in monomial if not self.atoms[i].is_random): 1}
        if not random:
            return fixed
        require(len(random) == 1 and random[0].kind in ("vector", "dot"), _MEANS)
        if random[0].kind == "vector":
            return product(fixed, self._named(Atom("vector", ("E", random[0].term))))
        i, j = random[0].indices
        mean = self._dot(self._mean((i,)), self._mean((j,)))
        if self.atoms[i].is_random and self.atoms[j].is_random:
            mean = combine([(1, mean), (1, self.inner(i, j, "covariance"))])
        return product(fixed, mean)


def constant(polynomial: Polynomial) -> Rational | None:
    return None if any(polynomial) else polynomial.get((), 0)


def _direction(polynomial: Polynomial) -> Any:
    size = abs(polynomial[max(polynomial)]) if polynomial else 1
    return frozenset((m, c if size == 1 else Fraction(c) / size) for m, c in polynomial.items())
