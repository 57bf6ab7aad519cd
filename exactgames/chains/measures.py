"""Every extreme invariant measure of a matrix, with a certificate."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, overload

from flint import fmpz

from exactgames.chains.balance import balanced_flows, polynomial_flows
from exactgames.chains.classes import classes_of
from exactgames.checker.chain import depths, period
from exactgames.exact.errors import InputError
from exactgames.exact.linear import from_coprime
from exactgames.exact.result import Json, Result
from exactgames.exact.words import plain
from exactgames.limits.deadline import Deadline
from exactgames.limits.watchdog import apart, time_limited
from exactgames.model.certificates import certify
from exactgames.model.chain import Chain, written
from exactgames.model.question import to_chain
from exactgames.model.rational_functions import bounded
from exactgames.tables.choices import Read, Reading

Measure = tuple[Any, ...]

MAX_LISTED_ENTRIES = 50_000_000
_MOST_LINES = 100  # the `repr` of a chain with more states is a summary
# With no more terms than this in a class's rates, each product of polynomials is quick.
_FEW_TERMS = 40


@dataclass(frozen=True, repr=False, eq=False)
class InvariantMeasures(Sequence[Measure], Result):
    """The extreme invariant measures, one for each closed class, ordered by the class's smallest state.

    It is a sequence of tuples with an entry for each state; `masses[c]` has only those on `classes[c]`.
    A symbolic chain's entries are sympy expressions, which are the measures wherever `conditions` hold.
    """

    chain: Chain
    classes: tuple[tuple[int, ...], ...]
    masses: tuple[Measure, ...]
    certificate: Json
    evidence = "certificate"

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        """All the measures, each with an entry for every state."""
        if len(self) * len(self.states) > MAX_LISTED_ENTRIES:
            raise InputError(f"the measures have more entries than the limit of {MAX_LISTED_ENTRIES}")
        return tuple(self)

    @property
    def states(self) -> tuple[str, ...]:
        return self.chain.states

    @property
    def reading(self) -> Reading:
        return self.chain.reading

    @cached_property
    def transient(self) -> tuple[int, ...]:
        """The states in no closed class."""
        return tuple(sorted(set(range(len(self.states))).difference(*self.classes)))

    @cached_property
    def periods(self) -> tuple[int, ...]:
        """For each class, the gcd of its cycles' lengths. A diagonal entry other than 0 is a loop."""
        return tuple(
            period(self.chain.rates, depths(self.chain.rates, states[:1])) for states in self.classes
        )

    @cached_property
    def conditions(self) -> tuple[Any, ...]:
        """That each symbolic rate off the diagonal is positive, as sympy relations."""
        if not self.chain.symbols:
            return ()
        from sympy import Gt

        rates = (entry for i, j, entry in self.chain.edges() if i != j and entry.free_symbols)
        return tuple(dict.fromkeys(Gt(rate.as_content_primitive()[1], 0, evaluate=False) for rate in rates))

    def at(self, **parameters: Any) -> "InvariantMeasures":
        """The measures for these values of the symbols, found afresh, so the conditions need not hold."""
        return invariant_measures(self.chain.at(parameters))

    @overload
    def __getitem__(self, index: int) -> Measure: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Measure, ...]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return self.measures[index]
        measure = [0 * self.masses[index][0]] * len(self.states)
        for i, mass in zip(self.classes[index], self.masses[index]):
            measure[i] = mass
        return tuple(measure)

    def __len__(self) -> int:
        return len(self.classes)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple | InvariantMeasures):
            return NotImplemented
        return list(self) == [tuple(measure) if isinstance(measure, list) else measure for measure in other]

    def __bool__(self) -> bool:
        return True  # as a sequence, for there is always a measure

    def content(self) -> Json:
        return {
            "measures": [list(map(written, measure)) for measure in self.measures],
            **{key: getattr(self, key) for key in ("states", "classes", "periods", "transient")},
            "conditions": list(map(str, self.conditions)),
        }

    def headline(self) -> str:
        count = f"{len(self)} extreme invariant measures" if len(self) > 1 else "One invariant measure"
        where = f", wherever {', '.join(map(str, self.conditions))}" if self.conditions else ""
        return plain(f"{count}{where}.")

    def reasons(self) -> Iterator[str]:
        if self.transient:
            yield plain("Transient: " + ", ".join(self.states[i] for i in self.transient))
        for number, (states, masses, length) in enumerate(zip(self.classes, self.masses, self.periods), 1):
            yield f"Closed class {number}, {'aperiodic' if length == 1 else f'of period {length}'}:"
            yield from (plain(f"  {self.states[i]}: {written(mass)}") for i, mass in zip(states, masses))

    __str__ = Result.__repr__

    def __repr__(self) -> str:
        if len(self.states) <= _MOST_LINES:
            return str(self)
        summary = f"{self.headline()} There are {len(self.states)} states: use print() to see them all."
        return "\n".join([*map(plain, self.reading), summary])


@time_limited
def invariant_measures(
    matrix: Any,
    states: Sequence[Hashable] | None = None,
    *,
    parameters: Mapping[str, Any] | None = None,
    origin: str | None = None,
    read: Read = None,
    weight: str | int | None = None,
    rationalize: bool = False,
    time_limit: float | None = None,
) -> InvariantMeasures:
    """Every extreme point of {μ in the simplex : Σ_i μ_i·M[i][j] = μ_j·Σ_k M[j][k] for every j}.

    This is invariance as in Perchet 2014, Sect. 4.1, and Sorin 2015. Rows are "from", they need not sum to 1,
    and the diagonal plays no part, so M may be stochastic, a generator or a regret matrix. `matrix` is a
    `Chain`, or what makes one with these options, and a sparse one stays sparse. The certificate proves
    balance, and that no measure is missing. Past `time_limit` seconds, OutOfTime is raised.

    >>> invariant_measures([["1/2", "1/2", 0], [1, 0, 0], [0, "1/4", "3/4"]], ["sun", "rain", "snow"])
    One invariant measure.
    Transient: snow
    Closed class 1, aperiodic:
      sun: 2/3
      rain: 1/3
    Evidence: a certificate, accepted by the checker.
    >>> invariant_measures([["1 - p", "p"], ["q", "1 - q"]])[0]
    (q/(p + q), p/(p + q))
    """
    deadline = Deadline.after(time_limit)
    chain = to_chain(
        matrix, states, parameters, origin=origin, read=read, weight=weight, rationalize=rationalize
    )
    classes = classes_of(chain)
    solved = [_solve_class(chain, members, deadline) for members in classes]
    proof = [
        {"states": list(members), "flows": chain.values_json(flows)}
        for members, (flows, _) in zip(classes, solved)
    ]
    certificate = certify("chain", "measures", chain.to_json(), {"classes": proof})
    return InvariantMeasures(chain, tuple(classes), tuple(masses for _, masses in solved), certificate)


def _solve_class(chain: Chain, members: Sequence[int], deadline: Deadline) -> tuple[list[Any], Measure]:
    """The flows y that balance the rates' numerators, and the measure: y·denominators, up to scale."""
    local = {i: position for position, i in enumerate(members)}
    rates = [{local[j]: rate for j, rate in chain.rates[i].items() if j != i} for i in members]
    denominators = [chain.denominators[i] for i in members]
    flows: Sequence[Any]
    if chain.symbols:
        is_large = sum(len(rate) for row in rates for rate in row.values()) > _FEW_TERMS
        flows = apart(partial(polynomial_flows, rates, denominators[0] ** 0, deadline), needed=is_large)
        weights = [bounded(y * d) for y, d in zip(flows, denominators)]
        if not (total := sum(weights)):
            raise InputError("matrix: its entries off the diagonal cannot all be positive at once")
        return flows, tuple(chain.quotient(weight, total) for weight in weights)
    flows = balanced_flows(rates, deadline)
    return list(map(int, flows)), _normalized([y * d for y, d in zip(flows, denominators)])


def _normalized(weights: Sequence[fmpz]) -> Measure:
    """One long gcd, with the weights' product, leaves only short ones for the weights themselves."""
    total, product = sum(weights, fmpz(0)), fmpz(1)
    for weight in weights:
        product = product * weight % total
    shared = total.gcd(product)
    return tuple(
        from_coprime(weight // common, total // common)
        for weight, common in zip(weights, map(shared.gcd, weights))
    )
