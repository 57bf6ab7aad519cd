"""Square matrices of rates: stochastic matrices, generators and regret matrices."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import TYPE_CHECKING, Any

from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.expressions import Node, quantity, quoted, substitute
from exactgames.exact.numbers import is_infinite, to_fraction
from exactgames.exact.result import Displayed
from exactgames.exact.words import text
from exactgames.model.rational_functions import Quotient, bounded, integer_ring
from exactgames.model.row_sums import RowSums, as_rates, check_direction
from exactgames.tables.arguments import rationalize, to_labels
from exactgames.tables.choices import Read, Reading, to_choices
from exactgames.tables.containers import is_sequence
from exactgames.tables.square import Square, read_square

if TYPE_CHECKING:
    from networkx import DiGraph

MAX_SYMBOLS = 200
# Longer integers are written in hexadecimal, since Python may refuse to write over 640 decimal digits.
_DECIMAL_BITS = 1900

_WHOLE = frozenset([int])
_EXACT = frozenset([int, Fraction])
_HAS_A_NAME = re.compile(r"[^\W\deE]|[eE](?![-+]?[0-9])|(?<![0-9.])[eE]")
_MISSING_VALUES = frozenset(["nan", "na", "null", "none", "true", "false"])


@dataclass(frozen=True, init=False)
class Chain(Displayed):
    """A matrix whose entry from state i to state j is a rate, which must not be negative unless i = j.

    `matrix` is any table, a list of {j: rate}, {state: {state: rate}}, a list of edges, or a networkx graph whose
    rates are the edge attribute `weight`. Entries may be quotients of polynomials, as text or in sympy;
    `parameters` gives some of their names values. `origin` says whether "rows" or "columns" are "from", and
    `read` chooses between other readings, such as "rates" and "counts". `reading` says what was interpreted.

    Row i is kept as rates[i][j]/denominators[i], without its zeros: integers, or polynomials in `symbols`.

    >>> weather = Chain({"sun": {"sun": 0.9, "rain": 0.1}, "rain": {"sun": 1}})
    >>> weather.states, weather.entry(0, 1)
    (('sun', 'rain'), Fraction(1, 10))
    """

    rates: tuple[dict[int, Any], ...]
    denominators: tuple[Any, ...]
    states: tuple[str, ...]
    symbols: tuple[Any, ...]
    reading: Reading = field(default=(), compare=False)

    def __init__(
        self,
        matrix: Any,
        states: Sequence[Hashable] | None = None,
        parameters: Mapping[str, Any] | None = None,
        *,
        origin: str | None = None,
        read: Read = None,
        weight: str | int | None = None,
        rationalize: bool = False,
    ) -> None:
        if states is not None and not is_sequence(states):
            raise InputError("states: a list of labels is needed")
        if origin is not None and str(origin).lower() not in ("rows", "columns"):
            raise InputError('from: must be "rows" or "columns"')
        choices = to_choices(read) if weight is None else to_choices(read)._replace(weight=str(weight))
        states = None if states is None else list(states)
        square = read_square(matrix, states, choices)
        reader = _Entries(parameters or {}, rationalize)
        rows = [reader.row(i, row) for i, row in enumerate(square.rows)]
        origin = origin.lower() if origin else square.origin
        symbols = reader.symbols()
        names = [symbol.name for symbol in symbols]
        scaled = [
            _in_polynomials(i, row, names) if names else _in_integers(row)
            for i, row in enumerate(_transposed(rows) if origin == "columns" else rows)
        ]
        given: Any = states if square.labels is None else square.labels
        vars(self).update(states=to_labels(given, "states", len(rows), ""), symbols=symbols)
        self._keep(scaled)
        self._require_non_negative()
        vars(self).update(reading=(*self._interpret(origin, choices.says("counts")), *square.reading))

    def _keep(self, scaled: Sequence[tuple[dict[int, Any], Any]]) -> None:
        rates, denominators = zip(*scaled)
        vars(self).update(rates=rates, denominators=denominators)

    def _interpret(self, origin: str | None, are_counts: bool | None) -> Reading:
        """Make the checks that the user's words have not settled, and scale counts."""
        if origin is None or are_counts is None:
            sums = RowSums(self)
            if origin is None:
                check_direction(sums)
            if are_counts is None:
                return as_rates(sums)
        if not are_counts:
            return ()
        if self.symbols or any(row.get(i, 0) < 0 for i, row in enumerate(self.rates)):
            raise InputError("matrix: counts are numbers that are not negative, on the diagonal too")
        self._keep(list(map(_as_shares, self.rates)))
        return ("Read as counts: each row was scaled to sum to 1.",)

    def _require_non_negative(self) -> None:
        for i, row in enumerate(self.rates):
            for j in row if self.symbols or min(row.values(), default=0) < 0 else ():
                entry = self.entry(i, j) if self.symbols else row[j]
                if j != i and (entry.is_negative if self.symbols else entry < 0):
                    raise InputError(
                        f"matrix[{i}][{j}]: the rate from {self.states[i]!r} to {self.states[j]!r} is "
                        f"{written(self.entry(i, j))[:60]}, and only the diagonal may be negative"
                    )

    def entry(self, i: int, j: int) -> Any:
        """A Fraction, or a sympy expression if there are symbols."""
        return self.quotient(self.rates[i].get(j, 0 * self.denominators[i]), self.denominators[i])

    def quotient(self, top: Any, bottom: Any) -> Any:
        """top/bottom, for integers or polynomials like those in `rates`, in the form that `entry` has."""
        return Quotient.reduced(top, bottom).to_sympy(self.symbols) if self.symbols else Fraction(top, bottom)

    def edges(self) -> Iterator[tuple[int, int, Any]]:
        """(i, j, entry) for the entries that are not zero."""
        return ((i, j, self.entry(i, j)) for i, row in enumerate(self.rates) for j in row)

    def graph(self) -> "DiGraph[str]":
        """The chain as a networkx graph on the states' labels, with each entry as its edge's `weight`."""
        from networkx import DiGraph

        if len(set(self.states)) < len(self.states):
            raise InputError("states: a graph needs a different label for each state")
        graph: DiGraph[str] = DiGraph()
        graph.add_nodes_from(self.states)
        graph.add_weighted_edges_from((self.states[i], self.states[j], rate) for i, j, rate in self.edges())
        return graph

    def transposed(self) -> "Chain":
        """The chain with every edge reversed."""
        return Chain(Square(self._rows()), self.states, origin="columns", read="rates")

    def _rows(self) -> list[dict[int, Any]]:
        return [{j: self.entry(i, j) for j in row} for i, row in enumerate(self.rates)]

    def at(self, parameters: Mapping[str, Any]) -> "Chain":
        """The chain with values for some or all of the symbols."""
        names = [symbol.name for symbol in self.symbols]
        for name in parameters:
            if str(name) not in names:
                raise unknown("symbol", str(name), names)
        return Chain(Square(self._rows(), None, "rows", self.reading), self.states, parameters, read="rates")

    def to_json(self) -> dict[str, Any]:
        """The `problem` of a certificate."""
        return {
            "states": list(self.states),
            "symbols": [symbol.name for symbol in self.symbols],
            "targets": list(map(list, self.rates)),
            "rates": [self.values_json(list(row.values())) for row in self.rates],
            "denominators": self.values_json(self.denominators),
        }

    def values_json(self, values: Sequence[Any]) -> list[Any]:
        """Integers or polynomials, as the checker reads them."""
        if self.symbols:
            from exactgames.exact.polynomials import from_mpoly, polynomial_json

            return [polynomial_json(from_mpoly(polynomial)) for polynomial in values]
        return list(map(str if max(map(int.bit_length, values), default=0) < _DECIMAL_BITS else hex, values))

    def __repr__(self) -> str:
        return f"<Chain on {len(self.states)} states>"


def written(entry: Any) -> str:
    """A Fraction or a sympy expression as text."""
    return text(entry) if isinstance(entry, int | Fraction) else str(entry)


class _Entries:
    """Turns entries into numbers or formulas, and collects the symbols that these use."""

    def __init__(self, parameters: Mapping[str, Any], undo_rounding: bool) -> None:
        self.exact = rationalize if undo_rounding else to_fraction
        self.values: dict[str, Fraction] = {}
        for name, value in parameters.items():
            with located(f"parameters.{name}"):
                self.values[str(name)] = to_fraction(value)
        self.seen: dict[str, Any] = {}
        self.number = lru_cache(maxsize=4096, typed=True)(self.exact)

    def row(self, i: int, row: dict[int, Any]) -> dict[int, Any]:
        if _EXACT.issuperset(map(type, row.values())):
            return row
        entries = {}
        try:
            for j, value in row.items():
                entries[j] = self.entry(value)
        except InputError as error:
            raise InputError(f"matrix[{i}][{j}]: {error}") from None
        return entries

    def entry(self, value: Any) -> Any:
        if isinstance(value, str) and _HAS_A_NAME.search(value):
            with located(quoted(value)):
                return self.formula(value)
        if isinstance(value, str | float):
            return self.number(value)
        return self.expression(value) if hasattr(value, "is_Symbol") else self.exact(value)

    def expression(self, value: Any) -> Any:
        """A sympy expression, with its floats read as any others are, before arithmetic can round them."""
        from sympy import Float, Rational

        from exactgames.formulas.sympy_sets import note_symbols

        note_symbols(value, self.seen)
        exact: dict[Any, Any] = {x: self.exact(x) for x in value.atoms(Float)}
        exact |= {x: self.values[x.name] for x in value.free_symbols if x.name in self.values}
        replaced = value.xreplace({x: Rational(number) for x, number in exact.items()})
        return replaced if replaced.free_symbols else to_fraction(replaced)

    def formula(self, source: str) -> Fraction | Node:
        if is_infinite(source) or re.sub(r"\W", "", source).lower() in _MISSING_VALUES:
            raise InputError("this is not a number")
        parsed = quantity(source)
        self.seen = dict.fromkeys(parsed.names) | self.seen
        parsed = substitute(parsed, {name: self.values.get(name) for name in parsed.names})
        if parsed.is_number or parsed.names:
            return parsed.value if parsed.is_number else parsed
        raise InputError("this is not a rational number")

    def symbols(self) -> tuple[Any, ...]:
        """The names without values, as sympy symbols: the user's own where there are any."""
        if not (free := sorted(self.seen.keys() - self.values.keys())):
            return ()
        if len(free) > MAX_SYMBOLS:
            raise InputError(f"matrix: has {len(free)} symbols, and the limit is {MAX_SYMBOLS}")
        from sympy import Symbol

        return tuple(Symbol(name) if self.seen[name] is None else self.seen[name] for name in free)


def _transposed(rows: Sequence[dict[int, Any]]) -> list[dict[int, Any]]:
    columns: list[dict[int, Any]] = [{} for _ in rows]
    for i, row in enumerate(rows):
        for j, entry in row.items():
            columns[j][i] = entry
    return columns


def _as_shares(counts: dict[int, int]) -> tuple[dict[int, int], int]:
    """A state that was never left keeps its empty row."""
    common = gcd(*counts.values())
    shares = {j: count // common for j, count in counts.items()}
    return shares, sum(shares.values()) or 1


def _in_integers(row: dict[int, Any]) -> tuple[dict[int, Any], Any]:
    if _WHOLE.issuperset(map(type, row.values())) and all(row.values()):
        return dict(row), 1
    # int() because a Fraction may hold numpy's integers, which wrap.
    ratios = [value.as_integer_ratio() for value in row.values()]
    common = lcm(*[bottom for _, bottom in ratios])
    return {j: int(top) * (common // int(bottom)) for j, (top, bottom) in zip(row, ratios) if top}, common


def _in_polynomials(i: int, row: dict[int, Any], names: Sequence[str]) -> tuple[dict[int, Any], Any]:
    quotients = {}
    for j, value in row.items():
        with located(f"matrix[{i}][{j}]"):
            quotients[j] = Quotient.of(value, names)
    common = integer_ring(len(names)).constant(1)
    for quotient in quotients.values():
        common = bounded(common * (quotient.bottom / common.gcd(quotient.bottom)))
    return {j: bounded(q.top * (common / q.bottom)) for j, q in quotients.items() if q.top}, common
