"""`exactgames report`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from exactgames.cli import common, playing
from exactgames.cli.invariant import Symbols
from exactgames.exact.errors import InputError, located
from exactgames.exact.words import plain
from exactgames.formats.output import output_file

if TYPE_CHECKING:
    from exactgames.problems.problem import Problem

_DEFAULT_STAGES = 100
_MOST_STAGES_KEPT = 2000
"""Up to here a replay keeps its records, from which the report has the moves."""

_Answer = tuple[Any, common.Status]

Output = Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="A .html, .tex or .md file.")]
IsBSet = Annotated[bool, typer.Option("--bset", help="Ask whether the target is a B-set.")]
Strategy = Annotated[
    str | None, typer.Option(metavar="NAME", help="Replay this strategy, such as blackwell.")
]
Nature = Annotated[
    str | None, typer.Option(metavar="NAME", help="Replay against this Nature; by default random.")
]
Stages = Annotated[
    int | None, typer.Option(min=0, help=f"Replay this many stages; by default {_DEFAULT_STAGES}.")
]
Seed = Annotated[int | None, typer.Option(min=0, help="Replay with this seed; by default 0.")]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="The title, in place of the file's.")]

VERDICT_KEYS = ("output",)


def run(
    file: common.File,
    output: Output,
    title: Title = None,
    is_b_set: IsBSet = False,
    strategy: Strategy = None,
    nature: Nature = None,
    stages: Stages = None,
    seed: Seed = None,
    options: playing.Options = None,
    formulas: playing.Formulas = None,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    regret: common.Regret = None,
    player: common.Player = 1,
    origin: common.Origin = None,
    symbols: Symbols = "",
    time_limit: common.TimeLimit = common.DEFAULT_TIME_LIMIT,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    as_json: common.AsJson = False,
) -> None:
    """Write the answer and its proof as HTML, LaTeX or Markdown.

    The question is the file's: whether its target is approachable, or the invariant measures of its chain.
    """
    from exactgames.formats.problems import holds_chain
    from exactgames.formats.tables import is_table
    from exactgames.model.display import own_lines
    from exactgames.reports.reporting import format_of, render

    kind = format_of(output)
    common.require_writable(output, file)
    is_replay = any(given is not None for given in (strategy, nature, stages, seed, options, formulas))
    if is_replay and is_b_set:
        raise InputError("--bset and the options of a replay ask for different reports; give one of the two")
    of_game = is_replay or is_b_set or target is not None or regret is not None or player != 1
    is_chain = not of_game and (holds_chain(file, read) is not False or bool(origin and is_table(file)))
    if not is_chain and (origin or symbols):
        raise InputError("--from and --symbols are for a chain, and this report is on a game")
    problem: Any
    opponent = None
    if is_chain:
        from exactgames.chains.measures import invariant_measures
        from exactgames.formats.chains import read_chain

        names, values = symbols.replace(",", " ").split(), common.parameters(assignments)
        problem = read_chain(
            file, parameters=values, rationalize=rationalize, origin=origin, symbols=names, read=read
        )
        with located(file):
            answer: _Answer = invariant_measures(problem.chain, time_limit=time_limit), common.Status.ANSWERED
    else:
        problem = common.load_problem(file, assignments, rationalize, target, regret, read=read)
        if is_replay:
            strategy, nature = strategy or "blackwell", nature or "random"
            title = title or f"{problem.title or 'A replay'}: {strategy} against {nature}"
            played = playing.strategy_for(problem, strategy, options, player)
            opponent, inputs = playing.nature_for(problem, played, nature)
            common.require_writable(output, *inputs)
            answer = _replayed(played, opponent, stages, seed or 0, formulas, time_limit)
        else:
            answer = _settled(file, problem, is_b_set, player, time_limit)
    result, status = answer
    asking = {
        "--set": assignments,
        "--target": target and " ".join(target.split()),
        "--regret": regret,
        "--player": None if player == 1 else player,
        "--from": origin,
        "--symbols": symbols,
        "--rationalize": rationalize,
        "--read": read,
        "--time-limit": time_limit if time_limit > common.DEFAULT_TIME_LIMIT else None,
    }
    command = _command("invariant" if is_chain else "bset" if is_b_set else "decide", file, asking)
    text = render(result, kind, problem=problem, title=title, command=command)
    with output_file(output) as stream:
        stream.write(text)
    content = (result.to_json() if as_json else {}) | {"output": str(output)}
    reduction = None if is_chain or is_replay or is_b_set else problem.reduction
    headline = own_lines(reduction.answer(result) if reduction else result)[0]
    words = f"{headline}\nWrote {plain(str(output))}."
    common.finish(playing.as_read(problem, opponent, common.Output(content, words), as_json), as_json, status)


def _command(name: str, file: str, options: dict[str, Any]) -> str:
    """The command line with those of the options that were given."""
    words = ["exactgames", name, file]
    for option, given in options.items():
        for value in filter(None, given if isinstance(given, list) else [given]):
            words += [option] if value is True else [option, str(value)]
    return shlex.join(words)


def _replayed(
    strategy: Any, nature: Any, stages: int | None, seed: int, formulas: list[str] | None, time_limit: float
) -> _Answer:
    from exactgames.replay import Rate, replay

    if stages is None:
        stages = getattr(nature, "length", None) or _DEFAULT_STAGES
    claims, keep = playing.claims_for(strategy, formulas, None), stages <= _MOST_STAGES_KEPT
    if any(isinstance(claim, Rate) and claim.name in (formulas or ()) for claim in claims):
        raise InputError("--check: one run cannot check an expectation; use worst-case")
    with common.progress_display() as progress:
        result = replay(
            strategy,
            nature,
            stages,
            seed=seed,
            inequalities=claims,
            keep=keep,
            time_limit=time_limit,
            progress=progress,
        )
    status = common.Status.UNDECIDED if result.out_of_time else common.Status.ANSWERED
    return result, common.Status.FALSE if result.violations else status


def _settled(file: str, problem: "Problem", is_b_set: bool, player: int, time_limit: float) -> _Answer:
    from exactgames.approach.decide import decide
    from exactgames.approach.nonconvex.bsets.decide import bset

    with located(file):
        goal = problem.required_target()
    if is_b_set:
        answer = bset(problem.game, goal, time_limit=time_limit, player=player)
        return answer, common.answered(answer.b_set)
    with common.progress_display() as progress:
        decision = decide(problem.game, goal, time_limit=time_limit, player=player, progress=progress)
    return decision, common.answered(decision.approachable)
