"""A seeded run."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from exactgames.replay.audit import Check, Tally
from exactgames.replay.inequalities import standard_inequalities
from exactgames.replay.inequality import Claim, Inequality
from exactgames.replay.natures import make_nature
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import Strategy, Weights


@dataclass(frozen=True)
class Run:
    stages: int
    final: Stage
    tallies: dict[str, Tally]
    violations: tuple[Check, ...]

    @property
    def checks(self) -> int:
        return sum(tally.checks for tally in self.tallies.values())


def _draw(random: Random, weights: Weights) -> int:
    ticket = random.randrange(sum(weights))
    return next(i for i, weight in enumerate(weights) if (ticket := ticket - weight) < 0)


def replay(
    strategy: Strategy,
    nature: Any,
    stages: int,
    *,
    seed: int = 0,
    inequalities: Iterable[Claim] | None = None,
) -> Run:
    claims = standard_inequalities(strategy) if inequalities is None else inequalities
    tallies = {claim.name: Tally(claim) for claim in claims if isinstance(claim, Inequality)}
    opponent, random = make_nature(nature, strategy), Random(seed)
    at, memory = Stage(strategy, 0, strategy.start), opponent.start
    history: list[tuple[int, int]] = []
    while True:
        for tally in tallies.values():
            if at.n < stages or tally.inequality.over == "state":
                tally.examine(at)
        violations = [replace(t.violation, history=tuple(history)) for t in tallies.values() if t.violation]
        if violations or at.n == stages:
            return Run(at.n, at, tallies, tuple(violations))
        move = opponent.move(at.n, at.state, memory)
        a, b = _draw(random, at.weights), move if isinstance(move, int) else _draw(random, move)
        history.append((a, b))
        at, memory = at.after(a, b), opponent.step(memory, a, b)
