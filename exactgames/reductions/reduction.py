"""A question posed as a game and a target, and its answer in the terms in which it was asked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from exactgames.approach.decision import Decision, mix_in_words
from exactgames.exact.errors import InputError
from exactgames.exact.result import Displayed, Json, Result
from exactgames.exact.vectors import Matrix, Vector
from exactgames.model.game import Game
from exactgames.sets.target import Target
from exactgames.tables.choices import Reading

# A built game must fit in memory: swap regret has A^A coordinates for A actions.
MAX_COORDINATES = 5000
MAX_ENTRIES = 2_000_000


class Obstacle(NamedTuple):
    """What defeats the player: a sentence, and the vectors that it speaks of, by name."""

    sentence: str
    witness: dict[str, Vector]


@dataclass(frozen=True, kw_only=True, repr=False)
class Answer(Result):
    """Whether the goal can be reached (None is undecided), and the `decision` that this rests on.

    `statement` says so in words. A "no" has a `witness` of named vectors, such as Nature's mix, and a "yes" may
    need an `assumption`. The evidence and the certificate are those of the decision.
    """

    possible: bool | None
    statement: str
    decision: Decision
    reduction: "Reduction" = field(compare=False)
    assumption: str | None = None
    witness: dict[str, Vector] = field(default_factory=dict)

    def __post_init__(self) -> None:
        vars(self).update(evidence=self.decision.evidence, certificate=self.decision.certificate)

    @property
    def reading(self) -> Reading:
        return self.reduction.game.reading

    def content(self) -> Json:
        return {key: getattr(self, key) for key in ("possible", "statement", "assumption")} | self.witness

    def headline(self) -> str:
        return self.statement.partition("\n")[0]

    def reasons(self) -> Iterator[str]:
        yield from self.statement.split("\n")[1:]
        if self.assumption:
            yield f"Assumption: {self.assumption}"

    def lines(self) -> list[str]:
        return [self.headline(), *self.reasons()]  # the evidence is about the game that was built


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
    given_as_losses: bool = False
    step: str = ""
    assumption: str | None = None
    written_out: Callable[[], Json] | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.given and self.given.reading and not self.game.reading:
            vars(self).update(game=self.game.with_reading(self.given.reading))

    @property
    def question(self) -> str:
        """The question in words."""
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
        answered = partial(Answer, reduction=self, decision=decision, possible=decision.approachable)
        if decision.approachable is None:
            return answered(statement=f"Undecided: it is not settled whether {self.who} can {self.goal}.")
        if decision.approachable:
            return answered(statement=f"Yes: {self.who} can {self.goal}.", assumption=self.assumption)
        statement = f"No: {self.who} cannot {self.goal}."
        if decision.nature is None:
            return answered(statement=statement)
        sentence, witness = self.obstacle(decision.nature)
        return answered(statement=f"{statement}\n{sentence}", witness=witness)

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
