"""The document of each kind of result."""

from typing import Any

from exactgames.approach.convex.result import ConvexDecision
from exactgames.approach.decision import Decision
from exactgames.approach.margin.result import Margin
from exactgames.approach.nonconvex import BSet, NonconvexDecision
from exactgames.approach.threshold.result import Threshold
from exactgames.chains import InvariantMeasures
from exactgames.exact.errors import InputError
from exactgames.model.convex import ConvexSet
from exactgames.model.game import Game
from exactgames.model.problem import Problem
from exactgames.reductions.reduction import Answer
from exactgames.replay.run import Run
from exactgames.reports.content.bsets import b_set_proof
from exactgames.reports.content.chains import chain_blocks
from exactgames.reports.content.exclusions import excludable
from exactgames.reports.content.nonconvex import nonconvex_proof
from exactgames.reports.content.notation import label, number
from exactgames.reports.content.numbers import with_long_numbers_named
from exactgames.reports.content.responses import approachable
from exactgames.reports.content.setting import evidence, letter, notes, setting, who
from exactgames.reports.document import (
    Block,
    Display,
    Document,
    Math,
    Paragraph,
    Section,
    Tone,
    Verdict,
    prose,
)
from exactgames.reports.figure import shortened

_TONES: dict[bool | None, Tone] = {True: "yes", False: "no", None: "open"}
_LONGEST_TITLE = 300
_LONGEST_SENTENCE = 1500
_UNDECIDED = "**Undecided.** It is not settled whether {player} can approach {target}."
_DECISIONS: dict[tuple[bool | None, bool | None], str] = {
    (
        True,
        False,
    ): "**Approachable.** Whatever Nature does, {player} can bring the average payoff to {target}.",
    (False, True): (
        "**Excludable.** Whatever {player} does, Nature can keep the average payoff away from {target}."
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


def document_of(result: Any, problem: Any = None, title: str | None = None) -> Document:
    """`problem` is what `load` gave, for its title, notes, parameters and question."""
    problem = result if isinstance(result, Problem) else problem
    kind, blocks = _blocks(result, problem if isinstance(problem, Problem) else None)
    title = shortened(" ".join((title or getattr(problem, "title", "")).split()) or kind, _LONGEST_TITLE)
    if not isinstance(result, Problem):  # notes tend to give the answer away
        blocks += notes(getattr(problem, "notes", ""))
    return with_long_numbers_named(Document(title, blocks))


def _blocks(result: Any, problem: Problem | None) -> tuple[str, list[Block]]:
    if isinstance(result, Decision | BSet) and problem:
        if problem.game != result.game or not (problem.target and problem.target.same_set(result.target)):
            raise InputError("problem: the result is about another game or target")
        if problem.reduction and isinstance(result, Decision):
            result = problem.reduction.answer(result)
    match result:
        case Answer():
            return "A question of approachability", [
                *_sentences(result, result.possible),
                *_decision(result.decision, problem),
            ]
        case Decision():
            return "Is the target approachable?", _decision(result, problem)
        case BSet():
            return "Is the target a B-set?", _b_set(result, problem)
        case InvariantMeasures():
            return "Invariant measures", chain_blocks(result)
        case Run():
            from exactgames.reports.content.runs import run_blocks  # only runs need numpy

            return "A replay", run_blocks(result, problem)
        case Margin():
            return "The margin", _margin(result)
        case Threshold():
            return "A threshold", _threshold(result)
        case Problem() | Game():
            game, target = (result, None) if isinstance(result, Game) else (result.game, result.target)
            return "A game", [setting(game, target, 1, problem, folded=False)]
    raise InputError(f"there is no report for a {type(result).__name__}")


def _sentences(result: object, verdict: bool | None) -> list[Block]:
    """A result in its own words, with the first line as the verdict."""
    first, *others = (shortened(line, _LONGEST_SENTENCE) for line in repr(result).splitlines())
    return [Verdict(first, _TONES[verdict]), *map(Paragraph, others)]


def _decision(decision: Decision, problem: Problem | None) -> list[Block]:
    statement = _DECISIONS.get((decision.approachable, decision.excludable), _UNDECIDED)
    statement = statement.format(
        player=who(decision.player), target=f"the target ${letter(decision.target)}$"
    )
    blocks: list[Block] = [
        Verdict(prose(statement), _TONES[decision.approachable]),
        setting(decision.game, decision.target, decision.player, problem),
    ]
    if isinstance(decision, ConvexDecision):
        blocks += _convex_proof(decision)
    elif isinstance(decision, NonconvexDecision):
        blocks += nonconvex_proof(decision)
    return blocks + evidence(decision.evidence, "decide")


def _convex_proof(decision: ConvexDecision) -> list[Block]:
    proof = decision.certificate["proof"] if decision.certificate else None
    if decision.response:
        return approachable(decision.response, proof)
    if proof and isinstance(decision.target, ConvexSet):
        return excludable(decision.played, decision.target, proof)
    return [Section("What is known", list(map(Paragraph, decision.reasons())))]


def _b_set(result: BSet, problem: Problem | None) -> list[Block]:
    player, target = who(result.player), f"the target ${letter(result.target)}$"
    statement = {
        True: f"**A B-set.** For {player}, every proximal normal of {target} has an answer.",
        False: f"**Not a B-set.** For {player}, {target} fails Blackwell's condition.",
        None: f"**Undecided.** It is not settled whether {target} is a B-set for {player}.",
    }[result.b_set]
    return [
        Verdict(prose(statement), _TONES[result.b_set]),
        setting(result.game, result.target, result.player, problem),
        *b_set_proof(result),
        *evidence(result.evidence, "bset"),
    ]


def _margin(margin: Margin) -> list[Block]:
    bounds = rf"{number(margin.lower)} ≤ \mathrm{{max}}_{{y}} \mathrm{{min}}_{{x}} d(g(x, y), C)"
    upper = "" if margin.upper is None else f" ≤ {number(margin.upper)}"
    return [
        *_sentences(margin, margin.upper == 0 if margin.upper == 0 or margin.lower else None),
        Display(Math(bounds + upper)),
    ]


def _threshold(threshold: Threshold) -> list[Block]:
    ends = [
        Section(
            f"At the {end} end",
            [Paragraph([label(threshold.name), " = ", Math(number(value))]), *_decision(decision, None)],
            folded=True,
        )
        for end, value, decision in zip(("lower", "upper"), threshold.values, threshold.decisions)
    ]
    return [*_sentences(threshold, threshold.changes or None), *ends]
