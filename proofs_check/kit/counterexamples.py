"""Looking for a small instance on which a check fails."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random

from exactgames import Game, Target
from proofs_check.kit.claims import StatementCheck, Status
from proofs_check.kit.domains import Arguments, Draw, Instance
from proofs_check.kit.findings import Finding, examine

_UNTESTED = (Status.INAPPLICABLE, Status.UNDECIDED)


def counterexample(check: StatementCheck, draw: Draw, examples: int, seed: int) -> Finding:
    """The finding on a shrunk counterexample or, if `examples` instances pass, a count of how they fared."""
    import hypothesis
    from hypothesis.errors import NoSuchExample, Unsatisfiable

    seen: dict[str, Finding] = {}

    def finding(arguments: Arguments) -> Finding:
        drawn = Instance("the smallest instance found", arguments)
        if (key := str(drawn)) not in seen:
            seen[key] = examine(check, [drawn])
        return seen[key]

    def fails(arguments: Arguments) -> bool:
        hypothesis.assume(finding(arguments).status not in _UNTESTED)
        return finding(arguments).is_false

    phases = hypothesis.Phase.generate, hypothesis.Phase.shrink
    settings = hypothesis.settings(
        max_examples=examples, phases=phases, database=None, deadline=None, derandomize=False
    )
    with suppress(NoSuchExample, Unsatisfiable):
        found = hypothesis.find(draw(), fails, settings=settings, random=Random(seed))
        return finding(_without_idle_actions(found, lambda arguments: finding(arguments).is_false))
    counts = Counter(found.status for found in seen.values())
    best = next(filter(counts.get, (Status.VERIFIED, Status.VACUOUS, Status.UNDECIDED)), Status.INAPPLICABLE)
    listed = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    return Finding(best, f"No counterexample in {len(seen)} random instances: {listed}.")


def _without_idle_actions(arguments: Arguments, fails: Callable[[Arguments], bool]) -> Arguments:
    """Shrinking misses these deletions when the target is drawn from the game, and changes with it."""
    game, *rest = arguments
    # Any other kind of argument may have an entry for each action.
    if not isinstance(game, Game) or not all(isinstance(part, Target) for part in rest):
        return arguments
    smaller = next(filter(fails, ((part, *rest) for part in _subgames(game))), None)
    return _without_idle_actions(smaller, fails) if smaller else arguments


def _subgames(game: Game) -> Iterator[Game]:
    table, rows, columns = game.payoffs, len(game.rows), len(game.columns)
    yield from (Game(table[:a] + table[a + 1 :]) for a in range(rows) if rows > 1)
    yield from (Game([row[:b] + row[b + 1 :] for row in table]) for b in range(columns) if columns > 1)
