"""What all answers have in common: their evidence, and their forms as text, as JSON and in a notebook."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from importlib import import_module
from typing import Any, Literal

from exactgames.exact.words import plain, text

Json = dict[str, Any]
Evidence = Literal["certificate", "solver", "arithmetic"]
"""What an answer rests on: the checker; Z3's word; or exact arithmetic that the checker did not see."""

_EVIDENCE_IN_WORDS: dict[Evidence | None, str] = {
    "certificate": "Evidence: a certificate, accepted by the checker.",
    "solver": "Evidence: the Z3 solver. It is exact, but gives no certificate.",
}


class Displayed:
    """A notebook shows an instance as its report."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        # The reports are a higher layer, and are loaded only when a notebook asks.
        return {"text/html": import_module("exactgames.reports.reporting").notebook_html(self)}


class Result(Displayed):
    """An answer. `print` gives it in words, `to_json()` as data, and a notebook as formulas and figures.

    `evidence` is None while it is undecided, and `certificate` is the proof if the evidence is "certificate".
    It has no truth value, since undecided is neither true nor false. Printing it computes nothing.
    """

    evidence: Evidence | None = "arithmetic"
    certificate: Json | None = None

    @property
    def reading(self) -> tuple[str, ...]:
        """Sentences on how the table of its game was read, if something was set aside or interpreted."""
        return tuple(getattr(getattr(self, "game", None), "reading", ()))

    def headline(self) -> str:
        """The answer in one sentence."""
        raise NotImplementedError

    def reasons(self) -> Iterable[str]:
        """The lines that follow the headline, in the user's labels."""
        return ()

    def content(self) -> Mapping[str, Any]:
        """The keys of its JSON, with values as `to_json_value` takes them."""
        raise NotImplementedError

    def to_json(self) -> Json:
        """The answer as JSON data, with exact numbers as strings such as "-7/12"."""
        reading = {"reading": self.reading} if self.reading else {}
        content = {**self.content(), "evidence": self.evidence, **reading}
        return {key: to_json_value(value) for key, value in content.items()}

    def lines(self) -> list[str]:
        """Its text, without the `reading`."""
        evidence = [_EVIDENCE_IN_WORDS[self.evidence]] if self.evidence in _EVIDENCE_IN_WORDS else []
        return [self.headline(), *self.reasons(), *evidence]

    def __repr__(self) -> str:
        return "\n".join([*map(plain, self.reading), *self.lines()])

    def __bool__(self) -> bool:
        raise TypeError(f"a {type(self).__name__} has no truth value: test one of its attributes")


class TupleResult(Result):
    """A result that is first a named tuple, so that it unpacks, compares and prints as one."""

    def headline(self) -> str:
        return repr(self)

    def content(self: Any) -> Json:
        return dict(self._asdict())

    def __bool__(self) -> bool:
        return True


def to_json_value(value: Any) -> Any:
    """Fractions become strings, and tuples lists. An int stays a number, so it must be a count or an index."""
    if isinstance(value, Fraction):
        return text(value)
    if hasattr(value, "to_json"):
        return value.to_json()
    if isinstance(value, Mapping):
        return {key: to_json_value(entry) for key, entry in value.items()}
    return list(map(to_json_value, value)) if isinstance(value, list | tuple) else value
