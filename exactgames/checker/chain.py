"""The extreme invariant measures of a non-negative matrix. docs/certificates-chains.md has the argument."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from math import gcd
from typing import Any

from .games import coordinate_names
from .polynomials import Polynomial, combine, product, read_polynomial
from .reading import at, index, integers, items, require
from .wording import combination, point

Graph = Sequence[Iterable[int]]

LARGEST_CHAIN_IN_WORDS = 12
MOST_BITS_IN_WORDS = 500_000
_DIGITS = re.compile("[-0-9]*")
_HEXADECIMAL = re.compile("-?0x[0-9a-f]+")


def check(claim: str, problem: Any, proof: Any) -> str:
    require(claim == "measures", "unknown claim")
    with at("problem"):
        rates, denominators, symbols = read_matrix(problem)
    with at("proof"):
        classes = [items(entry["states"]) for entry in items(proof["classes"])]
        periods = check_classes(rates, classes)
        flows = [_values(entry["flows"], len(c), symbols) for entry, c in zip(proof["classes"], classes)]
        if symbols:
            measures = [
                _symbolic_measure(rates, denominators, symbols, *pair) for pair in zip(classes, flows)
            ]
            return _symbolic_statement(rates, denominators, symbols, measures)
        check_balance(rates, dict(zip(chain(*classes), chain(*flows))))
    size = len(rates)
    conclusion = f"has exactly {len(classes)} extreme invariant measure{'s' * (len(classes) != 1)}"
    numbers = chain(denominators, *flows, *(row.values() for row in rates))
    if size > LARGEST_CHAIN_IN_WORDS or sum(map(int.bit_length, numbers)) > MOST_BITS_IN_WORDS:
        return (
            f"The {size} x {size} matrix that the certificate lists {conclusion}: on each class, "
            "up to scale, the listed flows times the denominators."
        )
    matrix = (point(Fraction(row.get(j, 0), d) for j in range(size)) for row, d in zip(rates, denominators))
    measures = []
    for states, flow, period in zip(classes, flows, periods):
        weights = {i: y * denominators[i] for i, y in zip(states, flow)}
        total = sum(weights.values())
        measures.append(
            f"{point(Fraction(weights.get(i, 0), total) for i in range(size))} of period {period}"
        )
    return f"The matrix with rows {', '.join(matrix)} {conclusion}: {'; '.join(measures)}."


def read_matrix(problem: Any) -> tuple[list[dict[int, Any]], list[Any], list[str]]:
    """The entry from i to j is rates[i][j]/denominators[i]: integers, or polynomials if there are symbols."""
    symbols = coordinate_names(items(problem["symbols"]))
    targets = [items(row) for row in items(problem["targets"])]
    size, ends = len(targets), list(chain.from_iterable(targets))
    require(size, "there are no states")
    require({*map(type, ends)} <= {int} and {*ends} <= {*range(size)}, "a target is not a state")
    written = (items(row, len(to)) for row, to in zip(items(problem["rates"], size), targets))
    values = _values(list(chain.from_iterable(written)), len(ends), symbols)
    denominators = _values(problem["denominators"], size, symbols)
    require(all(values) and all(denominators), "a listed rate or a denominator is zero")
    remaining = iter(values)
    rates = [dict(zip(to, remaining)) for to in targets]
    require(sum(map(len, rates)) == len(ends), "a row lists a target twice")
    if not symbols:
        require(min(denominators) > 0, "a denominator is negative")
        negative = sum(value < 0 for value in values)
        require(negative == sum(row.get(i, 0) < 0 for i, row in enumerate(rates)), "a rate is negative")
    return rates, denominators, symbols


def _values(written: Any, length: int, symbols: Sequence[str]) -> list[Any]:
    """Polynomials, or integers. Hexadecimal takes linear time to read, where decimal takes quadratic."""
    if symbols:
        return [read_polynomial(entry, len(symbols)) for entry in items(written, length)]
    if _DIGITS.fullmatch("".join(items(written, length))) and max(map(len, written), default=0) <= 600:
        return list(map(int, written))  # the common case, read without a call for each entry
    return [int(entry, 16) if _HEXADECIMAL.fullmatch(entry) else integers([entry])[0] for entry in written]


def check_classes(graph: Graph, classes: Sequence[Sequence[int]]) -> list[int]:
    """Each class is what its first state reaches, and every state reaches a first state. Returns periods."""
    recurrent = [index(i, len(graph)) for states in classes for i in states]
    require(len(set(recurrent)) == len(recurrent), "a state is listed twice")
    periods = []
    for states in classes:
        depth = depths(graph, states[:1])
        require(states and depth.keys() == set(states), "a class is not what its first state can reach")
        periods.append(period(graph, depth))
    reaching = depths(reversed_graph(graph), [states[0] for states in classes])
    require(len(reaching) == len(graph), "some state reaches no class's first state: a measure is missing")
    return periods


def check_balance(rates: Sequence[dict[int, int]], flows: dict[int, int]) -> None:
    """With weight flows[i]·denominators[i] > 0 on each recurrent state, as much flows in as out."""
    require(min(flows.values()) > 0, "a flow is not positive")
    excess = [0] * len(rates)
    for i, y in flows.items():
        excess[i] -= y * sum(rates[i].values())
        for j, rate in rates[i].items():
            excess[j] += y * rate
    require(not any(excess), "the flows into and out of some state differ")


def depths(graph: Graph, sources: Sequence[int]) -> dict[int, int]:
    """The least number of steps from `sources` to each state that they reach, in the order of reaching."""
    depth, queue = dict.fromkeys(sources, 0), list(sources)
    for i in queue:
        if len(depth) == len(graph):
            break
        for j in graph[i]:
            if j not in depth:
                depth[j] = depth[i] + 1
                queue.append(j)
    return depth


def reversed_graph(graph: Graph) -> list[list[int]]:
    starts: list[list[int]] = [[] for _ in graph]
    for i, ends in enumerate(graph):
        for j in ends:
            starts[j].append(i)
    return starts


def period(graph: Graph, depth: dict[int, int]) -> int:
    """The greatest common divisor of the lengths of a closed class's cycles, or 1 if it has none."""
    divisor = 0
    for i, steps in depth.items():
        if (divisor := gcd(divisor, *(steps + 1 - depth[j] for j in graph[i]))) == 1:
            break
    return divisor or 1


def _symbolic_measure(
    rates: Sequence[dict[int, Polynomial]],
    denominators: Sequence[Polynomial],
    symbols: Sequence[str],
    states: Sequence[int],
    flows: Sequence[Polynomial],
) -> str:
    """Balance holds as an identity of polynomials, and the weights do not add up to the zero polynomial."""
    excess: dict[int, list[tuple[int, Polynomial]]] = {i: [] for i in states}
    for i, y in zip(states, flows):
        for j, rate in rates[i].items():
            if j != i:
                excess[j].append((1, flow := product(y, rate)))
                excess[i].append((-1, flow))
    require(not any(map(combine, excess.values())), "the flows into and out of some state differ")
    weights = {i: product(y, denominators[i]) for i, y in zip(states, flows)}
    require(combine((1, weight) for weight in weights.values()), "the weights add up to zero")
    return ", ".join(f"{_in_words(weight, symbols)} on state {i + 1}" for i, weight in weights.items())


def _symbolic_statement(
    rates: Sequence[dict[int, Polynomial]],
    denominators: Sequence[Polynomial],
    symbols: Sequence[str],
    measures: Sequence[str],
) -> str:
    entries = ", ".join(
        f"({_in_words(rate, symbols)})/({_in_words(denominators[i], symbols)}) from {i + 1} to {j + 1}"
        for i, row in enumerate(rates)
        for j, rate in row.items()
        if j != i
    )
    return (
        f"Wherever the rates [{entries}] are positive, and no class's weights add up to 0, the chain on "
        f"{len(rates)} states with just those rates has exactly these extreme invariant measures, "
        f"up to scale: {'; '.join(measures)}."
    )


def _in_words(polynomial: Polynomial, symbols: Sequence[str]) -> str:
    return combination(polynomial.values(), (" ".join(symbols[i] for i in term) for term in polynomial))
