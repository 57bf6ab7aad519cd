"""Random terms and steps, with all that the checker concludes compared with mpmath at a point."""

import random
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import mul

import mpmath
import pytest

from exactgames.checker.lemma import read_point
from exactgames.checker.lemma.facts import Context
from exactgames.checker.lemma.notation import written
from exactgames.checker.lemma.steps import KNOWN, follow
from exactgames.checker.lemma.terms import Statement, derivative, difference, minus, negation, tree
from exactgames.checker.lemma.values import Undefined
from exactgames.checker.reading import Invalid
from exactgames.exact.errors import InputError
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.search.trees import to_json

SORTS = {"x": "numbers", "y": "numbers", "n": "integers", "u": "vectors", "g": "random", "h": "random"}
SMALL = [0, 0, 1, 1, -1, 2, -2, 3, Fraction(1, 2), Fraction(-1, 2), Fraction(1, 3)]
EXPONENTS = [0, 1, 2, 2, 3, -1, -1, -2, Fraction(1, 2), Fraction(3, 2), Fraction(-1, 2), Fraction(1, 3)]
OUTCOMES = 2
NOISE = 1e-50  # far above the rounding at 80 digits, and far below the values of such small terms


@pytest.fixture(autouse=True)
def precision():
    with mpmath.workdps(80):
        yield


class Sample:
    """A point with many zeros and ties, and random terms to evaluate there."""

    def __init__(self, seed):
        self.generator = random.Random(seed)
        self.choice = self.generator.choice
        self.point = {"x": self.choice(SMALL), "y": self.choice(SMALL), "n": self.choice([-1, 0, 1, 2])}
        self.point |= {"u": self.entries(), "g": [self.entries() for _ in range(OUTCOMES)]}
        self.point["h"] = [self.entries() for _ in range(OUTCOMES)]

    def entries(self):
        return [self.choice(SMALL), self.choice(SMALL)]

    def number(self, depth, names="xxyn"):
        if depth <= 0:
            return self.choice([*names, *names, *SMALL[1::2]])
        a, b = self.number(depth - 1, names), self.number(self.choice([0, depth - 1]), names)
        u, v = self.vector(depth - 1), self.vector(0)
        return self.choice(
            [
                *((operation, a, b) for operation in ("+", "+", "*", "*", "max", "min", "^")),
                *((operation, a) for operation in ("abs", "sqrt", "exp", "log", "tanh", "E")),
                *(("^", base, self.choice(EXPONENTS)) for base in (a, a, a, ("norm", u))),
                ("^", a, ("+", b, self.choice(EXPONENTS), minus(b))),
                ("*", a, b, ("^", b, -1)),
                ("+", a, minus(b)),
                ("dot", u, v),
                ("norm", u),
                ("E", ("*", b, ("dot", u, v))),
                ("E", ("^", ("norm", u), 2)),
            ]
        )

    def vector(self, depth):
        if depth <= 0:
            return self.choice("uugh")
        u = self.vector(depth - 1)
        return self.choice([u, ("+", u, self.vector(0)), ("*", self.number(depth - 1), u), ("E", u)])

    def value(self, term, outcome):
        """Raises ArithmeticError where the manual says that the term is not defined."""
        if not isinstance(term, tuple):
            exact = self.point[term] if isinstance(term, str) else term
            exact = exact[outcome] if SORTS.get(term) == "random" else exact
            return mpmath.matrix(list(map(real, exact))) if isinstance(exact, list) else real(exact)
        if term[0] == "E":
            values = [self.value(term[1], k) for k in range(OUTCOMES)]
            return rounded(sum(values[1:], values[0]) / OUTCOMES)
        a, *others = values = [self.value(operand, outcome) for operand in term[1:]]
        if term[0] in ("^", "sqrt"):
            k = others[0] if others else 0.5
            if (a == 0 and k < 0) or (a < 0 and k != int(k)):
                raise ArithmeticError
            return rounded(a**k)
        if term[0] == "log" and a <= 0:
            raise ArithmeticError
        operations = {
            "+": lambda: sum(others, a),
            "*": lambda: reduce(mul, values),
            "max": lambda: max(values),
            "min": lambda: min(values),
            "abs": lambda: abs(a),
            "dot": lambda: mpmath.fdot(*values),
        }
        return rounded(operations.get(term[0], lambda: getattr(mpmath, term[0])(a))())

    def holds(self, condition, outcome):
        if condition[0] in ("and", "or"):
            return (all if condition[0] == "and" else any)(self.holds(c, outcome) for c in condition[1:])
        try:
            term, relation = difference(condition)
            gap = self.value(term, outcome)
        except ArithmeticError:
            return False
        return not mpmath.norm(gap) if relation == "=" else gap > 0 if relation == ">" else gap >= 0

    def truth(self, outcomes):
        while True:
            condition = (self.choice(["<", "<=", "=", ">=", ">"]), self.number(self.choice([0, 1, 2, 3])), 0)
            if all(self.holds(condition, k) for k in outcomes):
                return condition

    def step(self, context):
        terms = [*(fact.term for fact in context.facts.values()), self.number(1), self.number(2)]
        a, b, c = (to_json(self.choice(terms)) for _ in range(3))
        if (name := self.choice(list(KNOWN))) == "cauchy-schwarz":
            pair = [to_json(self.vector(1)), to_json(self.vector(1))]
        else:
            pair = [a, b]
        weak = {"weight": "1", "positive": [], "nonnegative": [a], "square": ["^", c, "2"]}
        return self.choice(
            [
                {"rule": "known", "name": name, "terms": pair},
                {"rule": "average", "term": a, "relation": self.choice([">", ">=", "="])},
                {"rule": "integer", "name": self.choice("xn"), "at_most": to_json(self.choice(SMALL))},
                {"rule": "squares", "sum": [weak], "equations": [[a, ["*", "-1", c, c]]]},
                {"rule": "squares", "sum": [weak | {"positive": [b]}], "equations": []},
                {
                    "rule": "substitute",
                    "name": "t",
                    "function": to_json(self.number(2, "tx")),
                    "from": a,
                    "to": "0",
                },
            ]
        )

    def compare(self, context, outcome):
        for atom in context.atoms:
            self.value(atom.term, outcome)
        for fact in context.facts.values():
            assert self.holds((fact.relation, fact.term, 0), outcome), fact
            self.compare_translation(context, fact.term, fact.polynomial, outcome)
        assert all(self.holds(choice, outcome) for choice in context.alternatives)

    def compare_translation(self, context, term, polynomial, outcome):
        monomials = (("*", c, *(context.atoms[i].term for i in m)) for m, c in polynomial.items())
        assert self.holds(("=", term, ("+", 0, *monomials)), outcome), term


class TooLarge(Exception):
    """The sample has left the range in which noise can be told from a value."""


def real(number):
    return (
        mpmath.mpf(number.numerator) / number.denominator
        if isinstance(number, Fraction)
        else mpmath.mpf(number)
    )


def rounded(value):
    if isinstance(value, mpmath.matrix):
        return value.apply(rounded)
    if abs(value - mpmath.nint(value)) < NOISE and abs(value) < 1e6:
        return mpmath.nint(value)
    if abs(value) > 1e6 or abs(value - mpmath.nint(value)) < 1e-12:
        raise TooLarge
    return value


def facts_stay_true(seed):
    sample, context = Sample(seed), Context(SORTS)
    for outcomes in (range(OUTCOMES), [0]):
        for _ in range(8):
            trial = context.branch()
            trial.is_outermost = context.is_outermost
            with suppress(Invalid):
                if (share := sample.generator.random()) < 0.35:
                    trial.assume(sample.truth(outcomes))
                elif share < 0.6:
                    term = sample.number(sample.choice([1, 2, 3]))
                    sample.compare_translation(trial, term, trial.translate(term), 0)
                else:
                    assert not follow(trial, [sample.step(trial)])
                context = trial
        for outcome in outcomes:
            sample.compare(context, outcome)
        context = context.branch()


def enclosures_hold_the_value(seed):
    sample = Sample(seed)
    point = {name: exactly(value) for name, value in sample.point.items()}
    valuation = read_point(Statement(SORTS, (), ()), point, sample.choice([1, 2, 30]))[0]
    term = sample.number(3)
    try:
        ((low, high),) = valuation.of(term)
    except Undefined:
        assert not sample.holds(("=", term, term), 0), term
    except Invalid:
        return
    else:
        assert real(low) - NOISE <= sample.value(term, 0) <= real(high) + NOISE, term
        is_true = sample.holds(condition := (sample.choice(["<", "<=", "="]), term, 0), 0)
        assert not valuation.holds(negation(condition, SORTS) if is_true else condition)


def exactly(value):
    return list(map(exactly, value)) if isinstance(value, list) else str(value)


def a_term_is_read_as_it_is_written(seed):
    sample = Sample(seed)
    table = {
        "numbers": "x y n",
        "vectors": "u",
        "random": "g h",
        "claim": f"{written(term := sample.number(3))} = 0",
    }
    try:
        again = tree(Lemma.from_table(table).problem["claim"][0][1])
    except InputError as error:
        assert "expectation" in str(error), term
        return
    assert (
        sample.holds(("=", term, again), 0)
        == sample.holds(("=", term, term), 0)
        == sample.holds(("=", again, again), 0)
    )


def a_defined_derivative_is_the_slope(seed):
    sample = Sample(seed)
    f, x = sample.number(sample.choice([1, 2, 3])), sample.point["x"]
    with suppress(Invalid, ArithmeticError):
        value, slope = sample.value(f, 0), sample.value(derivative(f, "x"), 0)
        for step in (Fraction(1, 10**10), Fraction(-1, 10**10)):
            sample.point["x"] = x + step
            assert abs((sample.value(f, 0) - value) / real(step) - slope) < 1e-2 * (1 + abs(slope)), f


@pytest.mark.parametrize(
    "experiment",
    [
        facts_stay_true,
        enclosures_hold_the_value,
        a_term_is_read_as_it_is_written,
        a_defined_derivative_is_the_slope,
    ],
)
def test_against_mpmath(experiment):
    for seed in range(200):
        with suppress(TooLarge):
            experiment(seed)
