"""The keys of an answer, under the names that people give them."""

import re
from collections.abc import Mapping
from typing import Any

from exactgames.exact.errors import InputError, unknown
from exactgames.grading.vectors import key

_NAMES = {
    "student": "student, name, author",
    "verdict": "verdict, claim, conclusion",
    "approachable": "approachable",
    "excludable": "excludable",
    "b_set": "b_set",
    "response": "response, x, x(y), cases, fixed mix, player, play, best response",
    "mix": "mix, answer, strategy, solution",
    "nature": "nature, y, excluding mix, nature's mix",
    "point": "point, e",
    "normal": "normal, p, direction",
    "measure": "measure, mu, μ, pi, π, invariant measure, stationary distribution, distribution",
    "measures": "measures, invariant measures, extreme measures",
    "notes": "notes, note, proof, reason, because, comment, comments",
    "heading": "heading, title, date, id, course, exercise",
}
KEYS = {key(name): canonical for canonical, names in _NAMES.items() for name in names.split(", ")}
VERDICT = re.compile(
    r"(?:^\s*(?:(?:so|yes|no),? )?|"
    r"(?<!each )(?<!if )(?<!whether )\b(?:the |(?<!the ))(?:target set|target|set|it|[CE]) is )"
    r"(?P<denied>not |non-? ?|un)?(?:a )?(?P<question>approachable|excludable|b.?set)\b",
    re.IGNORECASE,
)
_TRUTH = {"yes": True, "true": True, "no": False, "false": False}
WITNESSES = ("response", "mix", "nature", "point", "normal", "measure", "measures")
QUESTIONS = ("approachable", "excludable", "b_set")


def read_verdict(written: Any) -> tuple[str, bool] | None:
    """The question that a sentence such as "The set is not a B-set" answers, and its answer."""
    if match := VERDICT.fullmatch(re.sub(r"(?i)^(?:so|yes|no),? |\W+$", "", " ".join(str(written).split()))):
        return KEYS[key(match["question"])], not match["denied"]
    return None


def read_submission(answer: Any) -> dict[str, Any]:
    """The answer under canonical keys, with each verdict as True or False under its question."""
    if not isinstance(answer, Mapping):
        raise InputError('an answer is a table, such as {"x": ["1/2", "1/2"]}')
    parts: dict[str, Any] = {}
    for name, value in answer.items():
        if (canonical := KEYS.get(key(str(name)))) is None:
            raise unknown("key", str(name), KEYS)
        if canonical in ("verdict", "mix") and (verdict := read_verdict(value)):
            canonical, value = verdict
        elif canonical in ("verdict", *QUESTIONS):
            if (value := _TRUTH.get(key(str(value)).rstrip("."))) is None:
                raise InputError(f"{name}: write yes or no, or a verdict such as 'not approachable'")
            canonical = canonical.replace("verdict", "approachable")
        if (
            canonical not in ("notes", "heading")
            and value is not None
            and parts.setdefault(canonical, value) is not value
        ):
            raise InputError(f"{name}: the {canonical} is given twice")
    return parts
