"""The value of a term at a point or on a box, between two fractions."""

from collections.abc import Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ..reading import MAX_DIGITS, Invalid, Rational, require
from .notation import written
from .terms import HALF, Condition, Term, difference, unfolded

Interval = tuple[Rational, Rational]
Value = list[Interval]  # a vector's coordinates; a number has one

_MAX_EXPONENT = 10_000  # fractions as long as exp of this are still quick to work with


class Undefined(Invalid):
    """The term `args[0]` is certainly not defined. Any other `Invalid` leaves that open."""


class Valuation(NamedTuple):
    """Values of the names at equally likely outcomes, of which `current` is in force."""

    outcomes: Sequence[Mapping[str, Value]]
    digits: int
    current: int = 0

    def holds(self, condition: Condition) -> bool:
        """Whether the condition is certainly true. A comparison that is not defined is not true."""
        if condition[0] in ("and", "or"):
            return (all if condition[0] == "and" else any)(map(self.holds, condition[1:]))
        term, relation = difference(condition)
        try:
            value = self.of(term)
        except Invalid:
            return False
        if relation == "=":
            return all(entry == (0, 0) for entry in value)
        return value[0][0] > 0 if relation == ">" else value[0][0] >= 0

    def of(self, term: Term) -> Value:
        if not isinstance(term, tuple):
            return self.outcomes[self.current][term] if isinstance(term, str) else [(term, term)]
        operation, *operands = term
        match operation:
            case "+":
                return _sum(list(map(self.of, operands)))
            case "*":
                return reduce(lambda u, v: [_times(a, b) for a in u for b in v], map(self.of, operands))
            case "dot":
                return _sum([[_times(a, b)] for a, b in zip(*map(self.of, operands))])
            case "E":
                count = len(self.outcomes)
                total = _sum([self._replace(current=k).of(operands[0]) for k in range(count)])
                return [(Fraction(low, count), Fraction(high, count)) for low, high in total]
            case "max" | "min":
                lows, highs = zip(*(self.of(operand)[0] for operand in operands))
                return [(max(lows), max(highs)) if operation == "max" else (min(lows), min(highs))]
            case "norm":
                return self.of(("^", term, 1))
            case "^":
                return [self._power(term, operands[0], self.of(operands[1])[0])]
            case "exp" | "log":
                return [self._monotone(term, operation, self.of(operands[0])[0])]
        return self.of(unfolded(term))

    def _power(self, term: Term, base: Term, exponent: Interval) -> Interval:
        if isinstance(base, tuple) and base[0] == "norm":  # so that even powers are exact
            ((low, high),) = _sum([[_whole_power(entry, 2)] for entry in self.of(base[1])])
            exponent = _times(exponent, (HALF, HALF))
        else:
            ((low, high),) = self.of(base)
        top, bottom = exponent[0].numerator, exponent[0].denominator
        if exponent[0] != exponent[1]:
            require(low > 0, f"{written(term)} may not be defined")
        elif (high < 0 and bottom > 1) or (low == high == 0 and top < 0):
            raise Undefined(term)
        if low > 0 and (exponent[0] != exponent[1] or bottom > self.digits):
            return self._monotone(term, "exp", _times(exponent, self._monotone(term, "log", (low, high))))
        if bottom > 1:
            require(low >= 0 and bottom <= self.digits, f"{written(term)} cannot be enclosed")
            low, high = root(low, bottom, self.digits)[0], root(high, bottom, self.digits)[1]
        if top < 0:
            require(low > 0 or high < 0, f"{written(term)} may not be defined")
            low, high = 1 / Fraction(high), 1 / Fraction(low)
        return _whole_power((low, high), abs(top))

    def _monotone(self, term: Term, function: str, argument: Interval) -> Interval:
        low, high = argument
        if function == "log" and high <= 0:
            raise Undefined(term)
        is_enclosed = low > 0 if function == "log" else max(-low, high) <= _MAX_EXPONENT
        require(is_enclosed, "a value of exp or log cannot be enclosed")
        return self._end(function, low, False), self._end(function, high, True)

    def _end(self, function: str, x: Rational, upper: bool) -> Rational:
        """Decimal's exp and ln are correctly rounded, so the next decimal outwards is a bound."""
        if x == (0 if function == "exp" else 1):
            return 1 - x
        context = Context(self.digits, "ROUND_CEILING" if upper else "ROUND_FLOOR", -(10**7), 10**7)
        rounded = context.divide(Decimal(x.numerator), Decimal(x.denominator))
        value = context.exp(rounded) if function == "exp" else context.ln(rounded)
        if not value:  # the logarithm of exactly 1
            return 0
        return Fraction(context.next_plus(value) if upper else context.next_minus(value))


def root(x: Rational, degree: int, digits: int) -> Interval:
    """The root of x >= 0, exactly if it is rational."""
    scale = x.denominator * 10**digits
    whole = x.numerator * scale**degree // x.denominator
    floor = 1 << -(-whole.bit_length() // degree)
    while floor**degree > whole:  # Newton's method, from above
        floor = ((degree - 1) * floor + whole // floor ** (degree - 1)) // degree
    return Fraction(floor, scale), Fraction(floor if floor**degree == whole else floor + 1, scale)


def raised(x: Rational, exponent: int) -> Rational:
    bits = max(abs(x.numerator), x.denominator).bit_length() - 1
    require(bits * exponent <= 3 * MAX_DIGITS, f"a power passes the limit of {MAX_DIGITS} digits")
    power: Rational = x**exponent
    return power


def _whole_power(base: Interval, exponent: int) -> Interval:
    ends = [raised(end, exponent) for end in base]
    return 0 if exponent and exponent % 2 == 0 and base[0] < 0 < base[1] else min(ends), max(ends)


def _times(a: Interval, b: Interval) -> Interval:
    ends = [x * y for x in {*a} for y in {*b}]
    return min(ends), max(ends)


def _sum(values: list[Value]) -> Value:
    return [(sum(low for low, _ in column), sum(high for _, high in column)) for column in zip(*values)]
