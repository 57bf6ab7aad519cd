"""The document of each kind of result."""

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any

from exactgames.approach.convex.result import ConvexDecision
from exactgames.approach.decision import Decision
from exactgames.approach.margins import Margin
from exactgames.approach.nonconvex.bsets.decide import BSet
from exactgames.approach.nonconvex.result import NonconvexDecision
from exactgames.chains.measures import InvariantMeasures
from exactgames.exact.errors import InputError
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.result import LemmaResult
from exactgames.model.game import Game
from exactgames.problems.problem import Problem
from exactgames.reductions.reduction import Answer, Reduction
from exactgames.replay.run import Run
from exactgames.reports.content.chains import chain_blocks
from exactgames.reports.content.convex import approachable, excludable
from exactgames.reports.content.lemmas import lemma_blocks, stated
from exactgames.reports.content.nonconvex import b_set_proof, nonconvex_proof
from exactgames.reports.content.notation import label, number
from exactgames.reports.content.setting import asked, evidence, letter, notes, sentences, setting, who
from exactgames.reports.document import (
    TONES,
    Block,
    Display,
    Document,
    Math,
    Paragraph,
    Section,
    Verdict,
    prose,
)
from exactgames.reports.figure import Drawing, shortened
from exactgames.sets.convex import ConvexSet
from exactgames.thresholds.result import Threshold

_LONGEST_TITLE = 300  # about three lines
_UNDECIDED = "**Undecided.** It is not settled whether {player} can approach {target}."
_DECISIONS: dict[tuple[bool | None, bool | None], str] = {
    (True, False): (
        "**Approachable.** Whatever {opponent} does, {player} can bring the average payoff to {target}."
    ),
    (False, True): (
        "**Excludable.** Whatever {player} does, {opponent} can keep the average payoff away from {target}."
    ),
    (False, False): (
        "**Neither approachable nor excludable.** Nature can stop {player} from staying near {target}, but "
        "cannot keep the average payoff away from it for good."
    ),
    (False, None): (
        "**Not approachable.** Nature can stop {player} from staying near {target}. Whether she can exclude "
        "it is not settled."
    ),
}
_LONG = re.compile(r"[0-9]{41,}")


def document_of(
    result: Any, problem: Any = None, title: str | None = None, command: str | None = None
) -> Document:
    """`problem` is what `load` gave, for its title, notes, parameters and question."""
    if isinstance(result, LemmaResult):
        if problem is not None and getattr(problem, "statement", None) != result.lemma.statement:
            raise InputError("problem: the result is about another lemma")
        problem = problem or result.lemma
    problem = result if isinstance(result, Problem | Lemma) else problem
    kind, blocks = _blocks(result, problem if isinstance(problem, Problem) else None, command)
    title = shortened(" ".join((title or getattr(problem, "title", "")).split()) or kind, _LONGEST_TITLE)
    if not isinstance(result, Problem | Lemma):  # notes tend to give the answer away
        blocks += notes(getattr(problem, "notes", ""))
    reading = getattr(problem, "reading", ()) or getattr(result, "reading", ())
    return _with_long_numbers_named(Document(title, [*map(Paragraph, reading), *blocks]))


def _in_terms_of(problem: Problem, result: Any) -> Any:
    """The answer to the problem's question, if it asks one."""
    if isinstance(result, Decision | BSet):
        if problem.game != result.game or not (problem.target and problem.target.same_set(result.target)):
            raise InputError("problem: the result is about another game or target")
        if problem.reduction and isinstance(result, Decision):
            return problem.reduction.answer(result)
    return result


def _blocks(result: Any, problem: Problem | None, command: str | None) -> tuple[str, list[Block]]:
    result = _in_terms_of(problem, result) if problem else result
    match result:
        case Answer():
            return "A question of approachability", [
                *sentences(result, result.possible),
                *_decision(result.decision, problem, command, result.reduction),
            ]
        case Decision():
            return "Is the target approachable?", _decision(result, problem, command)
        case BSet():
            return "Is the target a B-set?", _b_set(result, problem, command)
        case InvariantMeasures():
            return "Invariant measures", chain_blocks(result, command)
        case Run():
            from exactgames.reports.content.runs import run_blocks  # only runs need numpy

            return "A replay", run_blocks(result, problem)
        case LemmaResult():
            return "Does the lemma hold?", lemma_blocks(result, command)
        case Lemma():
            return "A lemma", [stated(result)]
        case Margin():
            return "The margin", _margin(result)
        case Threshold():
            return "A threshold", _threshold(result)
        case Problem() | Game() | Reduction():
            game, target = (result, None) if isinstance(result, Game) else (result.game, result.target)
            question = [asked(result)] if isinstance(result, Reduction) else _question(problem)
            return "A game", [*question, setting(game, target, 1, problem, folded=False)]
    from exactgames.reports.content.summaries import summary  # it loads every kind of result

    return summary(result)


def _question(problem: Problem | None) -> list[Block]:
    return [asked(problem.reduction)] if problem and problem.reduction else []


def _decision(
    decision: Decision,
    problem: Problem | None,
    command: str | None = None,
    reduction: Reduction | None = None,
) -> list[Block]:
    """With a reduction, the verdict follows the step that explains its players."""
    statement = _DECISIONS.get((decision.approachable, decision.excludable), _UNDECIDED).format(
        player=reduction.who if reduction else who(decision.player),
        opponent=reduction.opponent if reduction else "Nature",
        target=f"the target ${letter(decision.target)}$",
    )
    verdict = Verdict(prose(statement), TONES[decision.approachable])
    stage = setting(decision.game, decision.target, decision.player, problem)
    blocks: list[Block] = [asked(reduction), stage, verdict] if reduction else [verdict, stage]
    if isinstance(decision, ConvexDecision):
        blocks += _convex_proof(decision)
    elif isinstance(decision, NonconvexDecision):
        blocks += nonconvex_proof(decision)
    return blocks + evidence(decision.evidence, command)


def _convex_proof(decision: ConvexDecision) -> list[Block]:
    proof = decision.certificate["proof"] if decision.certificate else None
    if decision.response:
        return approachable(decision.response, proof)
    if proof and isinstance(decision.target, ConvexSet):
        return excludable(decision.played, decision.target, proof)
    return [Section("What is known", list(map(Paragraph, decision.reasons())))]


def _b_set(result: BSet, problem: Problem | None, command: str | None) -> list[Block]:
    player, target = who(result.player), f"the target ${letter(result.target)}$"
    statement = {
        True: f"**A B-set.** For {player}, every proximal normal of {target} has an answer.",
        False: f"**Not a B-set.** For {player}, {target} fails Blackwell's condition.",
        None: f"**Undecided.** It is not settled whether {target} is a B-set for {player}.",
    }[result.b_set]
    return [
        Verdict(prose(statement), TONES[result.b_set]),
        *_question(problem),
        setting(result.game, result.target, result.player, problem),
        *b_set_proof(result),
        *evidence(result.evidence, command),
    ]


def _margin(margin: Margin) -> list[Block]:
    bounds = rf"{number(margin.lower)} ≤ \mathrm{{max}}_{{y}} \mathrm{{min}}_{{x}} d(g(x, y), C)"
    upper = "" if margin.upper is None else f" ≤ {number(margin.upper)}"
    return [
        *sentences(margin, margin.upper == 0 if margin.upper == 0 or margin.lower else None),
        Display(Math(bounds + upper)),
    ]


def _threshold(threshold: Threshold) -> list[Block]:
    def answer(decision: Any) -> list[Block]:
        return lemma_blocks(decision) if threshold.is_of_lemma else _decision(decision, None)

    ends = [
        Section(
            f"At the {end} end",
            [Paragraph([label(threshold.name), " = ", Math(number(value))]), *answer(decision)],
            folded=True,
        )
        for end, value, decision in zip(("lower", "upper"), threshold.values, threshold.decisions)
    ]
    titles = ("At the exact value", "Beyond it the lemma fails")
    exact = [Section(title, answer(part), folded=True) for title, part in zip(titles, threshold.exact_lemmas)]
    return [*sentences(threshold, threshold.changes or None), *exact, *ends]


def _with_long_numbers_named(document: Document) -> Document:
    """Formulas give names to numbers too long for a line, and a last section has all their digits."""
    names: dict[str, str] = {}

    def name(digits: re.Match[str]) -> str:
        return names.setdefault(digits[0], f"N_{{{len(names) + 1}}}")

    def named(part: Any) -> Any:
        if isinstance(part, Math):
            return Math(_LONG.sub(name, part.source))
        if type(part) in (list, tuple):
            return list(map(named, part))
        if is_dataclass(part) and not isinstance(part, type | Drawing):
            return replace(part, **{field.name: named(getattr(part, field.name)) for field in fields(part)})
        return part

    blocks = named(document.blocks)
    lines = [
        Paragraph([Math(n), " = ", " ".join(re.findall(".{1,10}", digits))]) for digits, n in names.items()
    ]
    return Document(
        document.title, [*blocks, Section("Long numbers", lines, folded=True)] if names else blocks
    )
