"""The results of runs and worst cases, as text and as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

from exactgames.exact.balls import Ball, Real, written
from exactgames.exact.errors import InputError
from exactgames.exact.result import Result
from exactgames.exact.words import aligned, plain, rounded
from exactgames.replay.inequality import Check, History, Tally
from exactgames.strategies.machine import Strategy
from exactgames.tables.choices import Reading

_EXACT_WIDTH = 14  # characters, so that a table of checks fits a terminal
_RUNS_SHOWN = 40  # of equal moves, at the end of a history


@dataclass(frozen=True, repr=False)
class PlayResult(Result):
    """A result about the plays of one strategy."""

    strategy: Strategy

    @property
    def reading(self) -> Reading:
        return self.strategy.reading


def enclosure_json(name: str, lower: Fraction, upper: Fraction) -> dict[str, Any]:
    """A number that is only known to lie between two others is null."""
    return {name: lower if lower == upper else None, "lower": lower, "upper": upper}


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
    words = []
    for (a, b), repeats in groupby(history):
        move, count = f"({strategy.rows[a]}, {strategy.columns[b]})", len(list(repeats))
        words.append(move if count == 1 else f"{move}×{count}")
    shown = ["…", *words[-_RUNS_SHOWN:]] if len(words) > _RUNS_SHOWN else words
    return plain(" ".join(shown)) or "none"


def violations_in(tallies: Mapping[str, Tally]) -> tuple[Check, ...]:
    """The first violation of each inequality that has one, earliest first."""
    found = (tally.violation for tally in tallies.values() if tally.violation)
    return tuple(sorted(found, key=lambda check: check.n))


def tallies_headline(tallies: Mapping[str, Tally], scope: str) -> str:
    checks = sum(tally.checks for tally in tallies.values())
    if violated := [name for name, tally in tallies.items() if tally.violation]:
        return f"Violated: {plain(', '.join(violated))} ({checks:,} checks on {scope})."
    if not checks:
        return f"No stage inequality was checked on {scope}."
    if undecided := sum(tally.undecided for tally in tallies.values()):
        return f"No violation in {checks:,} checks on {scope}, but {undecided:,} are too close to call."
    return f"No violation in {checks:,} checks on {scope}."


def tallies_text(strategy: Strategy, tallies: Mapping[str, Tally]) -> list[str]:
    """Each inequality with its tightest check, the sources, and the first violation, each after a blank line."""
    rows = []
    for name, tally in tallies.items():
        check = tally.tightest
        tightest = [str(check.n), *map(short, (check.left, check.right, check.slack))] if check else [""] * 4
        rows.append([name, tally.status, f"{tally.checks:,}", *tightest])
    header = ["inequality", "status", "checks", "tightest at n", "left", "right", "slack"]
    lines = ["", *table(header, rows)] if rows else []
    if sources := [cited(tally.inequality) for tally in tallies.values() if tally.inequality.source]:
        lines += ["", *sources]
    for check in violations_in(tallies)[:1]:
        where = "After 1 stage" if check.n == 1 else f"After {check.n:,} stages"
        where += "" if check.row is None else f", with row {strategy.rows[check.row]!r}"
        where += "" if check.column is None else f", against {strategy.columns[check.column]!r}"
        lines += [
            "",
            f"First violation: {cited(tallies[check.name].inequality)}",
            plain(f"  {where}: left {short(check.left, 40)}, right {short(check.right, 40)}."),
            f"  History: {history_text(strategy, check.history)}",
        ]
    return lines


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
    return {
        "checks": sum(tally.checks for tally in tallies.values()),
        "violations": [
            claim_json(tallies[check.name].inequality)
            | check_json(strategy, check)
            | {"history": [[strategy.rows[a], strategy.columns[b]] for a, b in check.history]}
            for check in violations_in(tallies)
        ],
        "undecided": sum(tally.undecided for tally in tallies.values()),
        "inequalities": [
            claim_json(tally.inequality)
            | {"status": tally.status, "checks": tally.checks}
            | {"tightest": tally.tightest and check_json(strategy, tally.tightest)}
            for tally in tallies.values()
        ],
    }


def horizon_too_long(limit: str, largest: int) -> InputError:
    return InputError(f"horizon: is beyond the limit of {limit}; the largest horizon that fits is {largest}")
