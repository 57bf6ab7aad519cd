"""Solving the balance equations of one closed class, by the method that suits its shape.

rates[i][j] > 0 is an integer, or a polynomial, for each edge from i to another state j, and each state reaches all
others. The answer is the positive flows y with Σ_i y_i·rates[i][j] = y_j·Σ_k rates[j][k] for every j, up to scale.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import Any, cast

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from exactgames.chains.elimination import Elimination, Rates, balance_matrix, elimination_order
from exactgames.exact.errors import InputError
from exactgames.limits.deadline import Deadline
from exactgames.limits.watchdog import apart
from exactgames.model.rational_functions import bounded

MAX_ANSWER_BITS = 4 * 10**9
FIRST_PRIME = 2**61 - 1  # it fits in a machine word
_PRIMES_IN_A_DIGIT = 14  # a digit is to base prime^14: long digits spread Python's cost for each operation
_LARGEST_ALWAYS_DENSE = 100  # up to this many states, a search for sparsity would not pay
_FEWEST_LIFTED = 11  # fewer states go to flint, however long their numbers
_STATES_BETWEEN_LOOKS = 64  # at the deadline
# Costs are states³·words². What would take flint some ten seconds is lifted digit by digit.
_COST_OF_A_SECOND, _COST_TO_LIFT = 3 * 10**8, 3 * 10**9


def balanced_flows(rates: Rates, deadline: Deadline) -> Sequence[fmpz]:
    if flows := _reversible_flows(rates, deadline):
        return flows
    order = elimination_order(rates, deadline) if len(rates) > _LARGEST_ALWAYS_DENSE else []
    words = 1 + sum(sum(row.values()).bit_length() for row in rates) // (30 * len(rates))
    dense_cost = len(rates) ** 3 * words**2
    is_sparse = 3 * len(order) > len(rates)  # a third of the states can be eliminated cheaply
    if is_sparse or (len(rates) >= _FEWEST_LIFTED and dense_cost > _COST_TO_LIFT):
        core_cost = (len(rates) - len(order)) ** 3
        return apart(partial(lifted_flows, rates, order, deadline), needed=core_cost > _COST_OF_A_SECOND)
    return apart(partial(_dense_flows, rates), needed=dense_cost > _COST_OF_A_SECOND)


def _reversible_flows(rates: Rates, deadline: Deadline) -> list[fmpz] | None:
    """If each edge can balance its own reverse, as in birth and death, y follows from ratios along a tree."""
    ratios, queue, denominator = {0: fmpq(1)}, [0], fmpz(1)
    for position, i in enumerate(queue):
        for j, rate in rates[i].items():
            if i not in rates[j]:
                return None
            if j not in ratios:
                ratios[j] = ratios[i] * fmpq(rate, rates[j][i])
                queue.append(j)
            elif i < j and ratios[i] * rate != ratios[j] * rates[j][i]:
                return None
        denominator = denominator.lcm(ratios[i].q)
        if not position % _STATES_BETWEEN_LOOKS:
            deadline.check()
            _require_small(len(rates), ratios[i].height_bits())
    return [ratios[i].p * (denominator // ratios[i].q) for i in range(len(rates))]


def _dense_flows(rates: Rates) -> list[fmpz]:
    """State 0 is given the flow 1, so its rates are the sources of the others' equations."""
    others = range(1, len(rates))
    sources = fmpz_mat([[rates[0].get(j, 0)] for j in others])
    solution = cast(fmpq_mat, balance_matrix(rates, others).transpose().solve(sources))
    flows, denominator = solution.numer_denom()
    return [denominator, *flows.entries()]


def lifted_flows(rates: Rates, order: Sequence[int], deadline: Deadline) -> list[fmpz]:
    """p-adic lifting (Dixon 1982), in which the conditioning of the chain plays no part.

    The root is given the flow 1. Each modular solve gives the next digit of the others' flows, and continued
    fractions recover them from enough digits.
    """
    size, outflows = len(rates), [sum(row.values()) for row in rates]
    equations = _elimination(rates, order, deadline)
    residual = [fmpz(rates[equations.root].get(j, 0)) for j in range(size)]
    flows, modulus = [fmpz(i == equations.root) for i in range(size)], fmpz(1)
    # From this size on, flows that are small and balanced modulo `modulus` are balanced outright.
    next_attempt = 2 * sum(outflows).bit_length() + 4
    while True:
        deadline.check()
        for i, (digit, row) in enumerate(zip(equations.solve(residual), rates)):
            flows[i] += digit * modulus
            residual[i] -= digit * outflows[i]
            for j, rate in row.items():
                residual[j] += digit * rate
        residual = [value // equations.base for value in residual]
        modulus *= equations.base
        if modulus.bit_length() >= next_attempt:
            if recovered := _recovered(flows, modulus, deadline):
                return recovered
            _require_small(size, modulus.bit_length() // 2)
            next_attempt = modulus.bit_length() * 9 // 8


def _elimination(rates: Rates, order: Sequence[int], deadline: Deadline) -> Elimination:
    """Modulo a power of the first prime, counting down, that divides no pivot."""
    candidate = FIRST_PRIME
    while True:
        if fmpz(candidate).is_prime():
            with suppress(ZeroDivisionError):
                return Elimination(rates, order, candidate, _PRIMES_IN_A_DIGIT, deadline)
        candidate -= 2


def _recovered(residues: Sequence[fmpz], modulus: fmpz, deadline: Deadline) -> list[fmpz] | None:
    """Integers up to √(modulus/2) that are proportional to the residues, if there are any."""
    bound = (modulus // 2).isqrt()
    flows: list[fmpz] = []
    denominator = fmpz(1)
    for residue in residues:
        deadline.check()
        # Euclid's algorithm finds the factor that the denominator lacks, which is mostly 1.
        previous, flow = modulus, residue * denominator % modulus
        previous_factor, factor = fmpz(0), fmpz(1)
        while flow > bound:
            quotient, remainder = divmod(previous, flow)
            previous, flow = flow, remainder
            previous_factor, factor = factor, previous_factor - quotient * factor
        denominator *= factor
        if not 0 < denominator <= bound:
            return None
        if factor != 1:
            flows = [earlier * factor for earlier in flows]
        flows.append(flow)
    return flows if max(flows) <= bound else None


def _require_small(states: int, bits: int) -> None:
    if states * bits > MAX_ANSWER_BITS:
        raise InputError(f"the exact measure would pass the limit of {MAX_ANSWER_BITS // 8_000_000} MB")


def polynomial_flows(rates: Sequence[dict[int, Any]], one: Any, deadline: Deadline) -> list[Any]:
    """Coprime polynomials y with Σ_i y_i·rates[i][j] = y_j·Σ_k rates[j][k]. `one` is the polynomial 1.

    States are eliminated from the last, and each step divides exactly by the pivot before it (Bareiss 1968).
    What remains for the first state is its sum over spanning trees, so the others' flows are polynomials too.
    """
    rows, pivot, zero = [dict(row) for row in rates], one, 0 * one
    steps = []
    while len(rows) > 1:
        leaving = rows.pop()
        if not (outflow := sum(leaving.values(), zero)):
            raise InputError("matrix: its entries off the diagonal cannot all be positive at once")
        inflows = [row.pop(len(rows), zero) for row in rows]
        for i, (row, inflow) in enumerate(zip(rows, inflows)):
            deadline.check()
            for j in {*row, *(leaving if inflow else ())} - {i}:
                row[j] = bounded((row.get(j, zero) * outflow + inflow * leaving.get(j, zero)) / pivot)
        steps.append((inflows, outflow))
        pivot = outflow
    flows = [bounded(pivot)]
    for inflows, outflow in reversed(steps):
        deadline.check()
        flows.append(bounded(sum((y * inflow for y, inflow in zip(flows, inflows)), zero) / outflow))
    common = reduce(lambda left, right: left.gcd(right), flows)
    return [flow / common for flow in flows]
