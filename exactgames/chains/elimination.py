"""The balance equations of a sparse class, solved modulo a power of a prime, so that no entry grows.

Eliminating a state sends its inflow straight on to its ends (Grassmann, Taksar and Heyman 1985). That goes on
while it makes few new edges. The states that remain, the core, are then so well linked that flint takes over.
"""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from operator import mul
from typing import Any, NamedTuple

from flint import fmpz, fmpz_mat, nmod_mat

from exactgames.checker.chain import reversed_graph
from exactgames.limits.deadline import Deadline

Rates = Sequence[dict[int, int]]

# A state costs less in the core once eliminating it takes this many products for each state that remains.
_PRODUCTS_PER_STATE = 6


def elimination_order(rates: Rates, deadline: Deadline) -> list[int]:
    """The states outside the core, those that make the fewest new edges first (Markowitz 1957)."""
    if min(map(len, rates)) ** 2 > _PRODUCTS_PER_STATE * len(rates):
        return []
    ends, starts = list(map(set, rates)), list(map(set, reversed_graph(rates)))
    costs = {k: len(starts[k]) * len(ends[k]) for k in range(len(rates))}
    heapify(heap := [(cost, k) for k, cost in costs.items()])
    order = []
    while len(costs) > 1 and heap[0][0] <= _PRODUCTS_PER_STATE * len(costs):
        cost, k = heappop(heap)
        if costs.get(k) != cost:
            continue
        deadline.check()
        del costs[k]
        order.append(k)
        for near, far in ((starts, ends), (ends, starts)):
            for i in near[k]:
                far[i] |= far[k]
                far[i] -= {i, k}
        for i in starts[k] | ends[k]:
            costs[i] = len(starts[i]) * len(ends[i])
            heappush(heap, (costs[i], i))
    return order


def balance_matrix(rows: Sequence[dict[int, Any]], states: Sequence[int]) -> fmpz_mat:
    """D − A on `states`, where A holds the rates and D the outflows, including those to other states."""
    dense = [[-rows[i].get(j, 0) for j in states] for i in states]
    for position, i in enumerate(states):
        dense[position][position] = sum(rows[i].values())
    return fmpz_mat(dense)


class _Step(NamedTuple):
    """A state as it was eliminated: the inverse of its outflow, and the edges that it then had."""

    state: int
    inverse: fmpz
    ends: list[int]
    shares: list[fmpz]
    starts: list[int]
    inflows: list[fmpz]


class Elimination:
    """The equations y·(D − A) = sources modulo prime^length, at all states but `root`, where y = 0.

    Making one raises ZeroDivisionError if the prime divides a pivot.
    """

    def __init__(
        self, rates: Rates, order: Sequence[int], prime: int, length: int, deadline: Deadline
    ) -> None:
        self.prime, self.length, self.base = prime, length, fmpz(prime) ** length
        self.root, *self.core = sorted(set(range(len(rates))).difference(order))
        rows = [{j: fmpz(rate) for j, rate in row.items()} for row in rates]
        starts = list(map(set, reversed_graph(rates)))
        self.steps = []
        for k in order:
            deadline.check()
            self.steps.append(self._eliminate(k, rows, starts))
        for i in self.core:
            rows[i] = {j: rate % self.base for j, rate in rows[i].items()}
        if self.core:
            self.core_matrix = balance_matrix(rows, self.core).transpose()
            self.core_inverse = nmod_mat(self.core_matrix, prime).inv()

    def _eliminate(self, k: int, rows: list[dict[int, fmpz]], starts: list[set[int]]) -> _Step:
        base, outflow = self.base, fmpz(sum(rows[k].values()))
        if not outflow % self.prime:
            raise ZeroDivisionError
        inverse = pow(outflow, -1, base)
        shares = {j: rate * inverse % base for j, rate in rows[k].items()}
        inflows = {i: rows[i].pop(k) % base for i in starts[k]}
        for i, inflow in inflows.items():
            row = rows[i]
            for j, share in shares.items():
                row[j] = row[j] + inflow * share if j in row else inflow * share
            row.pop(i, None)
        for j in shares:
            starts[j] |= starts[k]
            starts[j] -= {j, k}
        return _Step(k, inverse, [*shares], [*shares.values()], [*inflows], [*inflows.values()])

    def solve(self, sources: Sequence[fmpz]) -> list[fmpz]:
        base, carried, flows = self.base, list(sources), [fmpz(0)] * len(sources)
        for k, _, ends, shares, _, _ in self.steps:
            carried[k] = source = carried[k] % base
            for j, share in zip(ends, shares):
                carried[j] += source * share
        if self.core:
            for i, flow in zip(self.core, self._solve_core([carried[i] % base for i in self.core])):
                flows[i] = flow
        for k, inverse, _, _, starts, inflows in reversed(self.steps):
            flows[k] = sum(map(mul, map(flows.__getitem__, starts), inflows), carried[k]) * inverse % base
        return flows

    def _solve_core(self, sources: list[fmpz]) -> list[fmpz]:
        """One digit in base `prime` at a time, since flint is fastest modulo a machine word."""
        size = len(sources)
        residual, flows = fmpz_mat(size, 1, sources), fmpz_mat(size, 1)
        for place in range(self.length):
            reduced = self.core_inverse * nmod_mat(residual, self.prime)
            digits = fmpz_mat(size, 1, list(map(int, reduced.entries())))
            flows += digits * self.prime**place
            residual = (residual - self.core_matrix * digits) / self.prime
        return list(flows.entries())
