"""A lemma, its verdict, and its proof or its counterexample."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from exactgames.checker.lemma.terms import SORTS, Condition, is_random
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.readable import Formula, Line
from exactgames.lemmas.result import LemmaResult
from exactgames.reports.content.notation import left_out, number
from exactgames.reports.content.setting import evidence
from exactgames.reports.content.terms import Typesetter
from exactgames.reports.document import (
    TONES,
    Block,
    Display,
    Inline,
    Math,
    Paragraph,
    Section,
    Strong,
    Table,
    Verdict,
    joined,
)

_MOST_LINES = 400  # of a proof in a report: some twenty pages
_SORT_WORDS = ("real", "integers", "vectors", "random vectors")


def lemma_blocks(result: LemmaResult, command: str | None = None) -> list[Block]:
    blocks: list[Block] = [stated(result.lemma), Verdict(verdict(result), TONES[result.holds])]
    if result.proof:
        lines = proof(result.lemma, result.proof[:_MOST_LINES])
        blocks.append(Section("Proof", [*lines, *left_out(len(result.proof), "steps", _MOST_LINES)]))
    if result.holds is False:
        blocks.append(Section("Counterexample", _counterexample(result)))
    return blocks + evidence(result.evidence, command, has_figures=False)


def stated(lemma: Lemma) -> Paragraph:
    values = [[Typesetter(()).inline(("=", name, value))] for name, value in lemma.parameters.items()]
    return Paragraph([statement(lemma), [" Here ", joined(values), "."] if values else ""])


def statement(lemma: Lemma) -> Inline:
    sorts, given, claim = lemma.statement
    typesetter = Typesetter(sorts)

    def listed(conditions: tuple[Condition, ...]) -> Inline:
        whole = ("and", *conditions)
        return [typesetter.inline(whole), " almost surely" if is_random(whole, sorts) else ""]

    groups: list[Inline] = [
        [f"{word} ", Math(", ".join(map(typesetter.formula, names)))]
        for sort, word in zip(SORTS, _SORT_WORDS)
        if (names := [name for name in sorts if sorts[name] == sort])
    ]
    space = " of a real inner-product space" if "vectors" in sorts.values() else ""
    if "random" in sorts.values():
        space = " of a real Hilbert space, with finite second moments"
    opening = "if " if given else "we have "
    return [
        ["For all ", joined(groups, " and "), f"{space}, {opening}"] if groups else opening.capitalize(),
        [listed(given), ", then "] if given else "",
        [listed(claim), "."],
    ]


def verdict(result: LemmaResult) -> Inline:
    note = f" Note: {result.reason}." if result.reason else ""
    if result.holds is None:
        return [Strong("Undecided"), f": {result.reason}."]
    if result.is_contradictory:
        return [Strong("True"), result.headline().removeprefix("True")]
    if result.holds:
        example = [" The hypotheses hold, for example, at ", _point(result), "."] if result.point else ""
        rests = ", with a certificate." if result.certificate else ", by Z3, without a certificate."
        return [Strong("True"), rests, example, note]
    fault = "a term is not defined" if result.undefined else "the claim fails"
    place = ["The hypotheses hold at ", _point(result), f", and {fault} there."] if result.point else ""
    return [Strong("False"), ". ", place, note]


def failure(result: LemmaResult) -> Inline:
    """What goes wrong at the counterexample."""
    if result.undefined:
        return f"The term {result.undefined} is not defined."
    sides = (
        [" The left side is ", _side(result.sides[0]), " and the right side is ", _side(result.sides[1]), "."]
        if result.sides
        else ""
    )
    return ["We do not have ", _failing_link(result), ".", sides]


def _failing_link(result: LemmaResult) -> Inline:
    assert result.link
    return Typesetter(result.lemma.statement.sorts).inline(result.lemma.statement.claim[result.link - 1])


def _counterexample(result: LemmaResult) -> list[Block]:
    if not result.sides or not result.link:
        return [Paragraph(failure(result))]
    sorts, _, claim = result.lemma.statement
    typesetter, link = Typesetter(sorts), claim[result.link - 1]
    rows = [
        [side, typesetter.inline(term), _side(value)]
        for side, term, value in zip(("left", "right"), link[1:], result.sides)
    ]
    which = f"Link {result.link} of the claim" if len(claim) > 1 else "The claim"
    at = [" at ", _point(result)] if result.point else ""
    return [
        Paragraph([f"{which}, ", _failing_link(result), ", has these sides", at, "."]),
        Table(["side", "term", "value"], rows),
    ]


def _side(value: str) -> Inline:
    """A value as `LemmaResult.sides` has it."""
    source = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", value.removeprefix("about "))
    source = re.sub(r"e\+?(-?\d+)", r" ⋅ 10^{\1}", source).replace("-", "−")
    if "about" in source:  # an entry of a vector
        return value
    return ["about " if value.startswith("about") else "", Math(source)]


def _point(result: LemmaResult) -> Inline:
    typesetter = Typesetter(result.lemma.statement.sorts)

    def shown(name: str, value: Any) -> Inline:
        is_drawn = result.lemma.statement.sorts[name] == "random"
        first, *others = map(_entries, value if is_drawn else [value])
        options = joined([Math(f"{typesetter.formula(name)} = {first}"), *map(Math, others)], " or ")
        return [options, " (equally likely)" if others else ""]

    return joined([shown(*entry) for entry in (result.counterexample or result.example or {}).items()])


def _entries(value: Fraction | Sequence[Fraction]) -> str:
    return number(value) if isinstance(value, Fraction) else f"({', '.join(map(number, value))})"


def proof(lemma: Lemma, lines: Sequence[Line]) -> Iterator[Block]:
    typesetter = Typesetter(lemma.statement.sorts)
    for depth, parts in lines:
        words: list[Inline] = []
        for part in parts:
            if isinstance(part, Formula) and part.is_displayed:
                yield from (Paragraph(words, depth), Display(typesetter.inline(part.term)))
                words = []
            else:
                words.append(part if isinstance(part, str) else typesetter.inline(part.term))
        yield Paragraph(words, depth)
