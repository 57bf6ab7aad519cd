"""What sentences mean beside one another: headings, yes and no, and weights that come one by one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from exactgames.grading.reading.claims import (
    Asked,
    Assertion,
    ClaimedVector,
    ClaimedVerdict,
    Heading,
    Remark,
    Unread,
    YesOrNo,
)


def in_context(claims: Sequence[Assertion], is_convex: bool) -> tuple[str, list[Assertion]]:
    """The student's name, and the claims, with no Heading, Asked or YesOrNo left among them."""
    claims = list(_with_names(claims))
    students = [claim.text for claim in claims if isinstance(claim, Heading) and claim.kind == "student"]
    claims = list(_with_replies(claims, is_convex))
    made = _joined([claim for claim in claims if not isinstance(claim, Heading | Asked)])
    last = next((c for c in reversed(claims) if not isinstance(c, Heading) or c.kind == "solution"), None)
    if made and isinstance(last, Heading):  # what stands above it may be the exercise
        made.append(Unread("nothing follows it", quote=last.quote))
    if not made:  # an exercise that is only copied out is no answer, but neither is the page empty
        made = [
            Unread("it claims nothing", quote=claim.quote) for claim in claims if isinstance(claim, Asked)
        ]
    if len({c.text for c in claims if isinstance(c, Heading) and c.kind == "exercise"}) > 1:
        made = [replace(claim, tentative=True) for claim in made]  # some may be about another problem
    return students[-1] if students else "", made


def _with_names(claims: Sequence[Assertion]) -> Iterator[Assertion]:
    """Words that no key calls a name are one only as a full name above the answer, or after a sign-off."""
    is_top, is_signed = True, False
    for i, claim in enumerate(claims):
        if isinstance(claim, Heading) and claim.kind == "name":
            before = claims[i - 1] if i else None
            closes = isinstance(before, Heading) and before.kind == "closing" and i == len(claims) - 1
            parts = claim.text.split()
            is_full = len(parts) > 1 and parts[0][0].isupper() and parts[-1][0].isupper()
            is_name = (is_top and is_full and not is_signed) or (closes and claim.text[0].isupper())
            claim = replace(claim, kind="student") if is_name else Unread(quote=claim.quote)
        is_top &= isinstance(claim, Heading)
        is_signed |= isinstance(claim, Heading) and claim.kind == "student"
        yield claim


def _with_replies(claims: Sequence[Assertion], is_convex: bool) -> Iterator[Assertion]:
    """Yes and no answer the question before them, or else agree with the verdict beside them."""
    verdicts = [claim for claim in claims if isinstance(claim, ClaimedVerdict) and claim.where is None]
    has_pair = any(isinstance(claim, ClaimedVector) and claim.role == "point" for claim in claims)
    replying = {claim.quote for claim in claims if isinstance(claim, YesOrNo)}
    asked, has_claimed, is_deniable = None, False, False
    for claim in claims:
        if isinstance(claim, Asked):
            asked, has_claimed, is_deniable = claim.verdict, False, False
        # After "it is excludable" or "Claim: ...", a no may deny just that.
        is_deniable |= isinstance(claim, Heading) and claim.kind == "claim"
        is_deniable |= isinstance(claim, ClaimedVerdict) and claim.answer and claim.quote not in replying
        if not isinstance(claim, YesOrNo):
            has_claimed |= not isinstance(claim, Heading | Asked)
            yield claim
        elif (has_claimed and not claim.yes and (claim.opens or is_deniable)) or (asked and not asked.answer):
            yield Unread(quote=claim.quote)
        elif asked or all(verdict.answer != claim.yes for verdict in verdicts):
            question = asked.question if asked else "b_set" if has_pair else "approachable"
            # Whether a convex set is approachable and whether it is a B-set are one question.
            is_clear = bool(asked or has_pair or is_convex)
            has_claimed = True
            yield ClaimedVerdict(
                question, claim.yes, quote=claim.quote, tentative=claim.tentative or not is_clear
            )


def _joined(claims: Sequence[Assertion]) -> list[Assertion]:
    """With "x1 = 1/4" and "x2 = 3/4" as one vector, lists of measures whole, and "which is optimal" applied."""
    joined: list[Assertion] = []
    for claim in claims:
        last = joined[-1] if joined else None
        if isinstance(last, ClaimedVector) and isinstance(claim, Remark) and _describes(claim, last):
            optimal = last.optimal or claim.name == "optimal"
            joined[-1] = replace(last, optimal=optimal, tentative=last.tentative or claim.tentative)
        elif isinstance(last, ClaimedVector) and isinstance(claim, ClaimedVector) and _continues(last, claim):
            quote = last.quote if last.quote.endswith(claim.quote) else f"{last.quote} {claim.quote}"
            both = replace(last, written={**last.written, **claim.written}, quote=quote)
            joined[-1] = replace(both, tentative=last.tentative or claim.tentative)
        elif isinstance(last, ClaimedVector) and isinstance(claim, ClaimedVector) and last.role == "measures":
            joined.append(replace(claim, role="measures"))
        else:
            joined.append(claim)
    return joined


def _describes(fact: Remark, witness: ClaimedVector) -> bool:
    return fact.name in ("works", "optimal") and fact.where in (None, witness.where)


def _continues(first: ClaimedVector, second: ClaimedVector) -> bool:
    return (
        isinstance(first.written, Mapping)
        and isinstance(second.written, Mapping)
        and first.written.keys().isdisjoint(second.written)
        and not first.supposed
        and second.role in (first.role, "mix")
        and (second.where is None or (second.where, second.unless) == (first.where, first.unless))
    )
