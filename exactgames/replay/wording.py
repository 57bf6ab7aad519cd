"""The results of runs and worst cases, as text and as JSON."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from exactgames.exact.balls import Ball, Real, written
from exactgames.exact.words import aligned, plain, rounded
from exactgames.replay.inequality import Check, History, Tally
from exactgames.strategies.machine import Strategy

_EXACT_WIDTH = 14
_RUNS_SHOWN = 40


def short(value: Real, width: int = _EXACT_WIDTH) -> str:
    """A number exactly if that fits the width, and else as ≈ and six digits."""
    if isinstance(value, Ball):
        return value.to_digits(6)
    brief = value.numerator.bit_length() + value.denominator.bit_length() < 4 * width
    if brief and len(exact := written(value)) <= width:
        return exact
    return "≈" + rounded(Fraction(value), 6, up=False)


def in_full(value: Real) -> str:
    """A number exactly, if it fits a line, and as a decimal."""
    exact, decimal = short(value, 80), short(value, 0)
    return exact if exact == decimal or "/" not in exact else f"{exact} ({decimal})"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    return aligned([header, *([plain(cell) for cell in row] for row in rows)])


def cited(claim: Any) -> str:
    """A claim's name, statement and source on one line."""
    statement = "" if claim.statement in ("", claim.name) else f": {claim.statement}"
    return plain(claim.name + statement + (f" [{claim.source}]" if claim.source else ""))


def history_text(strategy: Strategy, history: History) -> str:
    runs = [(move, len(list(repeats))) for move, repeats in groupby(history)]
    words = [
        f"({strategy.rows[a]}, {strategy.columns[b]})" + f"×{count}" * (count > 1)
        for (a, b), count in runs[-_RUNS_SHOWN:]
    ]
    return plain("… " * (len(runs) > _RUNS_SHOWN) + " ".join(words)) or "none"


def violation_text(strategy: Strategy, tally: Tally, check: Check) -> list[str]:
    where = f"After {check.n:,} stage{'s' * (check.n != 1)}"
    where += "" if check.row is None else f", with row {strategy.rows[check.row]!r}"
    where += "" if check.column is None else f", against {strategy.columns[check.column]!r}"
    return [
        f"First violation: {cited(tally.inequality)}",
        plain(f"  {where}: left {short(check.left, 40)}, right {short(check.right, 40)}."),
        f"  History: {history_text(strategy, check.history)}",
    ]


def tallies_text(strategy: Strategy, tallies: Mapping[str, Tally], scope: str) -> list[str]:
    """A headline, each inequality with its tightest check, and the first violation."""
    checks, undecided = (
        sum(getattr(tally, count) for tally in tallies.values()) for count in ("checks", "undecided")
    )
    violated = [(tally, tally.violation) for tally in tallies.values() if tally.violation]
    if violated:
        names = plain(", ".join(check.name for _, check in violated))
        headline = f"Violated: {names} ({checks:,} checks on {scope})."
    elif not checks:
        headline = f"No stage inequality was checked on {scope}."
    else:
        headline = (
            f"No violation in {checks:,} checks on {scope}"
            + f", but {undecided:,} are too close to call" * bool(undecided)
            + "."
        )
    rows = [
        [name, tally.status, f"{tally.checks:,}"]
        + (
            [str(check.n), *map(short, (check.left, check.right, check.slack))]
            if (check := tally.tightest)
            else [""] * 4
        )
        for name, tally in tallies.items()
    ]
    lines = [headline]
    if rows:
        lines += [
            "",
            *table(["inequality", "status", "checks", "tightest at n", "left", "right", "slack"], rows),
            "",
        ]
        lines += [*(cited(tally.inequality) for tally in tallies.values() if tally.inequality.source), ""]
    if violated:
        lines += [*violation_text(strategy, *min(violated, key=lambda pair: pair[1].n)), ""]
    return [line for line, before in zip(lines, ["start", *lines]) if line or before]


def check_json(strategy: Strategy, check: Check) -> dict[str, Any]:
    return {
        "n": check.n,
        "row": None if check.row is None else strategy.rows[check.row],
        "column": None if check.column is None else strategy.columns[check.column],
        "left": written(check.left),
        "right": written(check.right),
        "slack": written(check.slack),
        "holds": check.holds,
    }


def claim_json(claim: Any) -> dict[str, Any]:
    return {"name": claim.name, "statement": claim.statement, "source": claim.source}


def tallies_json(strategy: Strategy, tallies: Mapping[str, Tally]) -> dict[str, Any]:
    violations = sorted(
        ((tally.violation, tally) for tally in tallies.values() if tally.violation),
        key=lambda pair: pair[0].n,
    )
    return {
        "checks": sum(tally.checks for tally in tallies.values()),
        "violations": [
            claim_json(tally.inequality)
            | check_json(strategy, check)
            | {"history": [[strategy.rows[a], strategy.columns[b]] for a, b in check.history]}
            for check, tally in violations
        ],
        "undecided": sum(tally.undecided for tally in tallies.values()),
        "inequalities": [
            claim_json(tally.inequality)
            | {
                "status": tally.status,
                "checks": tally.checks,
                "tightest": tally.tightest and check_json(strategy, tally.tightest),
            }
            for tally in tallies.values()
        ],
    }
