"""A claim as plain data, and as the text that `list` and `show` print."""

import inspect
import textwrap
from collections import Counter
from collections.abc import Iterable
from typing import Any

from exactgames.exact.words import plain
from proofs_check.claims import MEANINGS, Claim, Status
from proofs_check.outcomes import can_be_searched, takes_problems

_WIDTH = 100


def record(claim: Claim) -> dict[str, Any]:
    """Everything that is declared about a claim, for JSON and for reports."""
    correction = claim.correction
    return {
        "id": claim.id,
        "status": claim.status,
        "reference": claim.reference,
        "statement": claim.check.statement,
        "hypotheses": claim.check.hypotheses,
        "case": claim.case,
        "reading": claim.reading,
        "note": claim.note,
        "step_of": claim.step_of,
        "computed_by": claim.computed_by,
        "corrected": correction and {"statement": correction.statement, "hypotheses": correction.hypotheses},
        "takes_problem": takes_problems(claim),
        "searchable": can_be_searched(claim),
    }


def details(claim: Claim) -> list[tuple[str, str]]:
    """What stands beside the statement, under headings."""
    correction = claim.correction
    changed = correction and correction.hypotheses != claim.check.hypotheses
    note = {Status.REFUTED: "Counterexample", Status.NOT_CHECKABLE: "Reason"}.get(claim.status, "Note")
    parts = [
        ("Hypotheses", "; ".join(claim.check.hypotheses)),
        ("Reading", claim.reading),
        ("A step of", claim.step_of),
        ("Finite case", claim.case),
        (note, claim.note),
        ("Corrected", correction.statement if correction else ""),
        ("Its hypotheses", "; ".join(correction.hypotheses) if correction and changed else ""),
        ("Computed by", claim.computed_by),
    ]
    return [(heading, words) for heading, words in parts if words]


def card(claim: Claim) -> str:
    """The text of `show`."""
    function = claim.check.function
    options = ["--problem FILE"] * takes_problems(claim) + ["--search"] * can_be_searched(claim)
    parts = [
        ("Statement", claim.check.statement),
        *details(claim),
        ("Recorded", f"{claim.status}: {MEANINGS[claim.status]}"),
        ("Check", f"{inspect.getfile(function)}:{function.__code__.co_firstlineno}"),
        *[("Also takes", ", ".join(options))] * bool(options),
    ]
    lines = (wrapped(words, f"  {heading + ':':16}") for heading, words in parts)
    return "\n".join([plain(f"{claim.id} ({claim.reference})"), *lines])


def wrapped(words: str, opening: str) -> str:
    """A paragraph that hangs from its opening."""
    return textwrap.fill(
        plain(words),
        _WIDTH,
        initial_indent=opening,
        subsequent_indent=" " * len(opening),
        break_long_words=False,
        break_on_hyphens=False,
    )


def totals(statuses: Iterable[Status]) -> str:
    """Such as "3 claims: 2 proved, 1 refuted"."""
    counts = Counter(statuses)
    parts = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    return f"{counts.total()} claim{'s' * (counts.total() != 1)}: {parts}"
