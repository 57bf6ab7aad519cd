"""Learners against each other (Perchet 2014, Section 2.3.1)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from io import BytesIO
from itertools import product
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.exact.result import Json, Result
from exactgames.exact.vectors import Vector
from exactgames.exact.words import plain
from exactgames.limits.deadline import Progress
from exactgames.limits.watchdog import time_limited
from exactgames.model.normal_form import NormalForm, nested
from exactgames.model.question import to_normal_form
from exactgames.replay import wording
from exactgames.replay.catalog import make_learner
from exactgames.replay.inequality import Check
from exactgames.replay.natures import OtherPlayers, Recorded
from exactgames.replay.run import LARGEST_BATCH, Run, Sampler, replay
from exactgames.strategies.machine import State
from exactgames.strategies.protocol import explaining_mistakes
from exactgames.tables.arguments import to_count
from exactgames.tables.containers import is_sequence

MAX_STAGES = 5_000_000  # the whole history is kept, to be replayed for each player
_PROFILES_SHOWN = 12  # they fit a screen


@dataclass(frozen=True, repr=False)
class SelfPlay(Result):
    """One play of all the learners: how often each profile occurred, and each player's checked run.

    The largest external regret is how far `distribution` is from the Hannan set's constraints, and the
    largest internal regret how far it is from those of a correlated equilibrium.
    """

    game: NormalForm
    stages: int
    distribution: Vector
    """In the order of `game.profiles()`."""
    runs: tuple[Run, ...]
    external_regrets: Vector
    internal_regrets: Vector

    @property
    def violations(self) -> list[Check]:
        return [check for run in self.runs for check in run.violations]

    def content(self) -> Json:
        players: list[Json] = [
            {"player": name, "external_regret": external, "internal_regret": internal} | run.content()
            for name, external, internal, run in self._by_player()
        ]
        return {
            "stages": self.stages,
            "checks": sum(run.checks for run in self.runs),
            "violations": [
                found | {"player": one["player"]} for one in players for found in one["violations"]
            ],
            "distribution": nested(self.distribution, self.game.shape),
            "players": players,
        }

    def _by_player(self) -> Iterator[tuple[str, Fraction, Fraction, Run]]:
        return zip(self.game.players, self.external_regrets, self.internal_regrets, self.runs)

    def headline(self) -> str:
        return f"{self.stages:,} stages of self-play."

    def reasons(self) -> Iterator[str]:
        players = [
            (name, *map(wording.short, (external, internal)), f"{run.checks:,}", str(len(run.violations)))
            for name, external, internal, run in self._by_player()
        ]
        header = ["player", "external regret", "internal regret", "checks", "violations"]
        yield from ["", *wording.table(header, players)]
        commonest = sorted(zip(self.distribution, product(*self.game.actions)), key=lambda pair: -pair[0])
        played = [(", ".join(names), wording.short(share)) for share, names in commonest if share]
        yield from ["", *wording.table(["profile", "frequency"], played[:_PROFILES_SHOWN])]
        if len(played) > _PROFILES_SHOWN:
            yield f"and {len(played) - _PROFILES_SHOWN:,} more"
        for name, run in zip(self.game.players, self.runs):
            if run.violations:
                yield from ["", f"{plain(name)}: {run.headline()}", *run.reasons()]


class _Drawn(Recorded):
    """A history whose rows the strategy itself has drawn, so that they need no second look."""

    def row(self, n: int, state: State) -> int | None:
        return self.moves[n][0]


@time_limited
@explaining_mistakes()
def self_play(
    game: Any, strategies: Any, stages: int, *, seed: int = 0, progress: Progress | None = None
) -> SelfPlay:
    """Let each player follow a regret strategy, and check each one's inequalities at each stage.

    `strategies` is one for all, or a list with one for each player: a name, "file.py:Name", or a class or
    function that takes the player's scalar game, whose columns are the profiles of the others.

    >>> chicken = NormalForm([[[6, 2], [7, 0]], [[6, 7], [2, 0]]])
    >>> result = self_play(chicken, "internal-regret-matching", 500)
    >>> result.violations, max(result.internal_regrets) < 0.1
    ([], True)
    """
    game = to_normal_form(game)
    size, stages = len(game.players), to_count(stages, "stages", 1, MAX_STAGES)
    given = list(strategies) if is_sequence(strategies) else [strategies] * size
    if len(given) != size:
        raise InputError(f"strategies: one is needed for all, or one for each of the {size} players")
    games = [game.player_game(i + 1) for i in range(size)]
    first, *rest = learners = list(map(make_learner, given, games))
    others, report = OtherPlayers(first, game, rest), progress or (lambda share, words: None)
    play, profiles = Sampler(first, others, to_count(seed, "seed", 0), BytesIO()), list[int]()
    while play.n < stages:
        _, _, moves = play.advance(min(LARGEST_BATCH, stages - play.n))
        profiles += [a * len(first.columns) + b for a, b in moves]
        report(play.n / stages / 2, f"stage {play.n:,}")

    counts, runs, external, internal = Counter(profiles), [], [], []
    for i, strategy in enumerate(learners):
        report((1 + i / size) / 2, f"checking {game.players[i]}")
        views = [view[i] for view in others.views]
        runs.append(replay(strategy, _Drawn(strategy, map(views.__getitem__, profiles))))
        payoffs, unit = games[i].scaled
        gains = [[0] * len(payoffs) for _ in payoffs]  # [a][c]: from having played c whenever a was played
        for profile, count in counts.items():
            a, b = views[profile]
            gains[a] = [old + count * (row[b][0] - payoffs[a][b][0]) for old, row in zip(gains[a], payoffs)]
        external.append(Fraction(max(map(sum, zip(*gains))), stages * unit))
        internal.append(Fraction(max(map(max, gains)), stages * unit))
    distribution = tuple(Fraction(counts[k], stages) for k in range(len(others.views)))
    return SelfPlay(game, stages, distribution, tuple(runs), tuple(external), tuple(internal))
