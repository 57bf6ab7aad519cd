"""The answer to "at which value of the parameter does the verdict change?"."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from exactgames.approach.decision import Decision
from exactgames.exact.algebraic import Algebraic
from exactgames.exact.result import Json, Result
from exactgames.exact.words import interval, plain, text


@dataclass(frozen=True, kw_only=True, repr=False)
class Threshold(Result):
    """The decisions at two values of the parameter `name`, as close together as the search brought them.

    If their verdicts differ, the values are `lower` and `upper`; otherwise those are None. `exact` is a value
    between them at which the verdict is proved to change, for the reason `exact_proof`. `monotone_proof` is
    why it changes at most once in the interval that was searched, or None if that was not proved.
    """

    name: str
    values: tuple[Fraction, Fraction]
    decisions: tuple[Decision, Decision]
    precision: Fraction
    exact: Algebraic | None = None
    exact_proof: str | None = None
    monotone_proof: str | None = None

    def __post_init__(self) -> None:
        """The evidence is that of the weaker end."""
        kinds = [decision.evidence for decision in self.decisions]
        object.__setattr__(
            self, "evidence", None if None in kinds else "solver" if "solver" in kinds else "certificate"
        )

    @property
    def changes(self) -> bool | None:
        """Whether the two verdicts differ; None if one is undecided."""
        first, second = (decision.approachable for decision in self.decisions)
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
            "minimal_polynomial": self.exact and self.exact.minimal_polynomial,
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
            verdict = "approachable" if self.decisions[0].approachable else "not approachable"
            values = f"{name} = {text(low)} and {text(high)}"
            return f"No threshold found: the target is {verdict} at both {values}."
        if self.exact:
            return f"Threshold: the verdict changes at {name} = {self.exact}."
        return f"Threshold: the verdict changes for {name} {interval(low, high)}."

    def reasons(self) -> Iterator[str]:
        if self.exact and self.exact.degree > 1:
            yield f"It is the root of {self.exact.minimal_polynomial} {interval(*self.values)}."
        for value, decision in zip(self.values, self.decisions):
            words = "approachable" if decision.approachable else "not approachable"
            verdict = "undecided" if decision.approachable is None else f"{words} ({decision.evidence})"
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
