"""The trusted core: it decides whether a certificate proves its claim.

It uses the standard library only and nothing else of the project. docs/certificates.md gives each rule with
the argument that it is sound.
"""

from html import escape
from importlib import import_module
from typing import Any, NamedTuple

from .reading import Invalid, at, require
from .wording import plain

FORMAT = "exactgames-certificate"
VERSION = 1
KINDS = ("convex", "nonconvex", "chain", "equilibrium", "lemma")


class Verification(NamedTuple):
    """What a certificate proves or, if it is not valid, the step at which it fails."""

    valid: bool
    statement: str

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        return f"{'Valid' if self.valid else 'Not valid'}. {self.statement}"

    @property
    def evidence(self) -> str | None:
        return "certificate" if self.valid else None

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "evidence": self.evidence}

    def _repr_html_(self) -> str:
        return f'<p class="tex2jax_ignore mathjax_ignore">{escape(str(self))}</p>'


def check(certificate: Any) -> Verification:
    """Check a certificate, given as parsed JSON."""
    try:
        with at("certificate"):
            require(certificate["format"] == FORMAT, "this is not an exactgames certificate")
            version = certificate["version"]
            require(type(version) is int and version == VERSION, f"this checker reads version {VERSION} only")
            require(certificate["kind"] in KINDS, "unknown kind of problem")
            rules = import_module(f"{__name__}.{certificate['kind']}")
            statement = rules.check(certificate["claim"], certificate["problem"], certificate["proof"])
    except Invalid as error:
        return Verification(False, plain(str(error)))
    return Verification(True, statement)
