"""The balance equations of a closed class whose rates are polynomials."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.limits.deadline import Deadline
from exactgames.model.rational_functions import bounded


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
