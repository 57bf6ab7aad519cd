"""The answer to "at which value of the parameter does the verdict change?"."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactgames.exact.algebraic import Algebraic
from exactgames.exact.result import Json, Result
from exactgames.exact.words import interval, plain, text
from exactgames.lemmas.result import LemmaResult
from exactgames.thresholds.lemmas.closed_forms import ClosedForm


@dataclass(frozen=True, kw_only=True, repr=False)
class Threshold(Result):
    """The decisions at two values of the parameter `name`, as close together as the search brought them.

    If their verdicts differ, the values are `lower` and `upper`; otherwise those are None. `exact` is a value
    between them at which the verdict is proved to change, for the reason `exact_proof`. `monotone_proof` is
    why it changes at most once in the interval that was searched, or None if that was not proved.

    The `decisions` on a game are `Decision`s, and those on a lemma `LemmaResult`s. For a lemma, `exact_lemmas`
    are the two certified lemmas that prove `exact`: that it holds there, and that it fails just beyond.
    """

    name: str
    values: tuple[Fraction, Fraction]
    decisions: tuple[Any, Any]
    precision: Fraction
    exact: Algebraic | ClosedForm | None = None
    exact_proof: str | None = None
    monotone_proof: str | None = None
    exact_lemmas: tuple[LemmaResult, ...] = ()

    def __post_init__(self) -> None:
        """The evidence is that of the weaker end."""
        kinds = [decision.evidence for decision in self.decisions]
        object.__setattr__(
            self, "evidence", None if None in kinds else "solver" if "solver" in kinds else "certificate"
        )

    @property
    def is_of_lemma(self) -> bool:
        return isinstance(self.decisions[0], LemmaResult)

    @property
    def verdicts(self) -> list[bool | None]:
        """At each end, whether the target is approachable, or the lemma holds."""
        return [d.holds if self.is_of_lemma else d.approachable for d in self.decisions]

    def _in_words(self, verdict: bool | None) -> str:
        return (("false", "true") if self.is_of_lemma else ("not approachable", "approachable"))[
            bool(verdict)
        ]

    @property
    def changes(self) -> bool | None:
        """Whether the two verdicts differ; None if one is undecided."""
        first, second = self.verdicts
        return None if first is None or second is None else first != second

    @property
    def lower(self) -> Fraction | None:
        return self.values[0] if self.changes else None

    @property
    def upper(self) -> Fraction | None:
        return self.values[1] if self.changes else None

    @property
    def monotone(self) -> bool:
        """Whether monotonicity was proved. False does not mean that it fails."""
        return self.monotone_proof is not None

    @property
    def settled(self) -> bool:
        """Whether both ends are decided and, if they differ, as close as was asked."""
        is_close = self.values[1] - self.values[0] <= self.precision
        return is_close if self.changes else self.changes is False

    def content(self) -> Json:
        return {
            "lower": self.lower,
            "upper": self.upper,
            "exact": self.exact and str(self.exact),
            "minimal_polynomial": getattr(self.exact, "minimal_polynomial", None),
            "exact_proof": self.exact_proof,
            "monotone": self.monotone,
            "monotone_proof": self.monotone_proof,
            "changes": self.changes,
            "settled": self.settled,
            "statement": self.headline(),
            "ends": [{"value": v} | d.to_json() for v, d in zip(self.values, self.decisions)],
        }

    def lines(self) -> list[str]:
        return [self.headline(), *self.reasons()]  # the reasons give the evidence

    def headline(self) -> str:
        name, (low, high) = plain(self.name), self.values
        if self.changes is None:
            return "Undecided: the verdict at an end is not settled."
        if not self.changes:
            verdict = f"{'lemma' if self.is_of_lemma else 'target'} is {self._in_words(self.verdicts[0])}"
            values = f"{name} = {text(low)} and {text(high)}"
            return f"No threshold found: the {verdict} at both {values}."
        if self.exact:
            return f"Threshold: the verdict changes at {name} = {self.exact}."
        return f"Threshold: the verdict changes for {name} {interval(low, high)}."

    def reasons(self) -> Iterator[str]:
        if isinstance(self.exact, Algebraic) and self.exact.degree > 1:
            yield f"It is the root of {self.exact.minimal_polynomial} {interval(*self.values)}."
        for value, decision, answer in zip(self.values, self.decisions, self.verdicts):
            verdict = "undecided" if answer is None else f"{self._in_words(answer)} ({decision.evidence})"
            yield f"At {plain(self.name)} = {text(value)}: {verdict}."
        if self.changes:
            if not self.settled:
                yield "The ends are further apart than was asked: the values between them stayed undecided."
            status = f"proved, since {self.exact_proof}" if self.exact else "not proved"
            yield f"Exact value: {status}."
        if self.monotone_proof:
            count = "only once" if self.changes else "nowhere in between"
            yield f"Monotone: proved, since {plain(self.monotone_proof)}. So it changes {count}."
        elif self.changes is not None:
            yield "Monotone: not proved, so the verdict may change elsewhere in the interval."
