"""A question posed as a game and a target, and its answer in the terms in which it was asked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from exactgames.approach.decision import Decision, mix_in_words
from exactgames.exact.errors import InputError
from exactgames.exact.result import Displayed, Json
from exactgames.exact.vectors import Matrix, Vector
from exactgames.exact.words import text
from exactgames.model.game import Game
from exactgames.sets.target import Target

MAX_COORDINATES = 5000
MAX_ENTRIES = 2_000_000


class Obstacle(NamedTuple):
    """What defeats the player: a sentence, and the vectors that it speaks of, by name."""

    sentence: str
    witness: dict[str, Vector]


@dataclass(frozen=True, kw_only=True, repr=False)
class Answer(Displayed):
    """Whether the goal can be reached (None is undecided), and the `decision` that this rests on."""

    possible: bool | None
    statement: str
    decision: Decision
    reduction: "Reduction" = field(compare=False)
    assumption: str | None = None
    witness: dict[str, Vector] = field(default_factory=dict)

    def to_json(self) -> Json:
        vectors = {name: list(map(text, vector)) for name, vector in self.witness.items()}
        return {
            "possible": self.possible,
            "statement": self.statement,
            "assumption": self.assumption,
        } | vectors

    def __bool__(self) -> bool:
        raise TypeError("an answer may be undecided: test its `possible` attribute")

    def __repr__(self) -> str:
        return self.statement + (f"\nAssumption: {self.assumption}" if self.assumption else "")


@dataclass(frozen=True, kw_only=True, repr=False)
class Reduction(Displayed):
    """`who` can reach `goal` if and only if the row player can approach `target` in `game`.

    `given` and `given_target` are the user's own, and `step` says how they become `game` and `target`.
    An `assumption` is needed for "if" only: where the target is not approachable, the goal is out of reach.
    `written_out` gives the `payoffs` and `target` of an ordinary problem file, with a file's formulas for the
    tolerance or the guarantee left standing, so that `threshold` sees how they depend on a parameter.
    """

    game: Game
    target: Target
    goal: str
    who: str = "the player"
    opponent: str = "Nature"
    given: Game | None = None
    given_target: Target | None = None
    step: str = ""
    assumption: str | None = None
    written_out: Callable[[], Json] | None = field(default=None, compare=False)

    @property
    def question(self) -> str:
        return f"Can {self.who} {self.goal}?"

    def decide(self, **options: Any) -> Answer:
        """Decide the game, with the options of `exactgames.decide`, and answer the question."""
        from exactgames.approach.decide import decide

        return self.answer(decide(self.game, self.target, **options))

    def answer(self, decision: Decision) -> Answer:
        """Map a decision on this game and target back to the question."""
        if decision.player != 1:
            raise InputError(
                f"the question is about {self.who}, who chooses rows: leave out the choice of player"
            )
        if decision.game.payoffs != self.game.payoffs or not decision.target.same_set(self.target):
            raise InputError("the decision is about another game or target than this question")
        if decision.approachable is None:
            statement = f"Undecided: it is not settled whether {self.who} can {self.goal}."
            return Answer(reduction=self, possible=None, statement=statement, decision=decision)
        if decision.approachable:
            statement = f"Yes: {self.who} can {self.goal}."
            return Answer(
                reduction=self,
                possible=True,
                statement=statement,
                decision=decision,
                assumption=self.assumption,
            )
        statement = f"No: {self.who} cannot {self.goal}."
        if decision.nature is None:
            return Answer(reduction=self, possible=False, statement=statement, decision=decision)
        sentence, witness = self.obstacle(decision.nature)
        return Answer(
            reduction=self,
            possible=False,
            statement=f"{statement}\n{sentence}",
            decision=decision,
            witness=witness,
        )

    def obstacle(self, nature: Vector) -> Obstacle:
        """What the mix `nature`, which excludes the target, means for the question."""
        mix = mix_in_words(nature, self.game.columns)
        return Obstacle(f"Nature prevents it by playing ({mix}) at every stage.", {"nature": nature})

    def __repr__(self) -> str:
        shape = f"{len(self.game.rows)} x {len(self.game.columns)} game in dimension {self.game.dimension}"
        return f"<Reduction to a {shape}: {self.question}>"


def identity(size: int) -> Matrix:
    zero, one = Fraction(0), Fraction(1)
    return tuple((zero,) * i + (one,) + (zero,) * (size - 1 - i) for i in range(size))


def check_size(rows: int, columns: int, dimension: int) -> None:
    """Refuse, before it is built, a game that would not fit."""
    if dimension > MAX_COORDINATES:
        raise InputError(f"the game would have more coordinates than the limit of {MAX_COORDINATES}")
    if rows * columns * dimension > MAX_ENTRIES:
        raise InputError(f"the game would have more payoff entries than the limit of {MAX_ENTRIES}")
