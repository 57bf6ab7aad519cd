"""The commands for teaching: grade and report."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import exactgames as eg
from exactgames.cli.approach import problem_with_target
from exactgames.cli.common import Output, finish, progress_display, require_writable, status_of
from exactgames.cli.options import DEFAULT_TIME_LIMIT, AsJson, File, Player, ProblemOrChainOptions, TimeLimit
from exactgames.cli.playing import PlayOptions
from exactgames.cli.running import guarded, off_the_clock, on_the_clock, verdict_keys
from exactgames.cli.status import ExitStatus
from exactgames.exact.errors import InputError, located
from exactgames.exact.words import plain
from exactgames.formats.files import is_table, output_file
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.limits.watchdog import limited

if TYPE_CHECKING:
    from exactgames.formats.chains import ChainFile

_DEFAULT_STAGES = 100  # few enough to follow in a report
_MOST_STAGES_KEPT = 2000  # a longer replay keeps no records, so its report has no moves

Requirements = Annotated[
    list[str] | None,
    typer.Option(metavar="witness|value|threshold", help="What a right answer must give. May be repeated."),
]
IsBSet = Annotated[bool, typer.Option("--bset", help="Ask whether the target is a B-set.")]
Stages = Annotated[
    int | None, typer.Option(min=0, help=f"Replay this many stages; by default {_DEFAULT_STAGES}.")
]
Seed = Annotated[int | None, typer.Option(min=0, help="Replay with this seed; by default 0.")]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="The title, in place of the file's.")]


@guarded
def grade(
    file: File,
    answers: Annotated[
        Path, typer.Argument(metavar="ANSWER_OR_FOLDER", help="One answer, or a folder of them.")
    ],
    options: ProblemOrChainOptions,
    csv: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Also write the grades to this file.")
    ] = None,
    require: Requirements = None,
    player: Player = 1,
    time_limit: TimeLimit = 20.0,
    as_json: AsJson = False,
) -> None:
    """Check claimed answers, and give a counterexample to each wrong one.

    With a folder, loading the problem has the time limit to itself, and so has each answer.
    """
    from exactgames.batch_jobs.grade import is_answer_in

    require_writable(csv, file, str(answers))
    if csv and is_answer_in(answers, csv):
        raise InputError(f"{csv}: the output would replace one of the answers")
    terms: dict[str, Any] = {"time_limit": time_limit, "player": player, "require": require or ()}
    late = eg.Grade("undecided", "the time limit was reached. Raise --time-limit.")

    def load_and_grade_one() -> "tuple[Any, eg.Grade | None]":
        # Loading has no partial result to give, so it is stopped sooner than a whole command.
        problem = limited(
            Deadline.after(time_limit), lambda: options.lemma(file) or _problem_or_chain(file, options)
        )
        if answers.is_dir():
            return problem, None
        grader = eg.Grader(problem, **terms)
        with located(str(answers)):
            return problem, grader.grade(eg.read_answer(answers, options.rationalize))

    try:
        problem, only = on_the_clock(
            time_limit, json.dumps(late.to_json()) if as_json else "", load_and_grade_one
        )
    except OutOfTime:
        if answers.is_dir():
            finish(late, as_json, ExitStatus.UNDECIDED)
        problem, only = None, late
    off_the_clock()
    if only is None:
        skip = [Path(file), csv] if csv else [Path(file)]
        with progress_display() as progress:
            sheet = eg.grade_folder(
                problem, answers, rationalize=options.rationalize, skip=skip, progress=progress, **terms
            )
    else:
        sheet = eg.GradeSheet({answers.name: only})
    if csv:
        with output_file(csv) as stream:
            sheet.write_csv(stream)
    counts = sheet.counts
    status = status_of(
        false=counts["wrong"] or counts["unreadable"], undecided=counts["review"] or counts["undecided"]
    )
    finish(sheet if only is None else only, as_json, status, getattr(problem, "reading", ()))


def _problem_or_chain(file: str, options: ProblemOrChainOptions) -> "eg.Problem | ChainFile":
    from exactgames.formats.problems import holds_chain

    is_chain = not options.asks_of_a_game and (options.asks_of_a_chain or holds_chain(file, options.read))
    if is_chain is False:
        return options.problem(file)
    chain = (chain_file := options.chain(file)).chain
    is_stochastic = all(sum(row.values()) == total for row, total in zip(chain.rates, chain.denominators))
    if is_chain is None and not (chain.symbols or is_stochastic):
        raise InputError(f"{file}: the table may be a game or a chain: add --read game or --read chain")
    return chain_file


@verdict_keys("output")
def report(
    file: File,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="A .html, .tex or .md file.")],
    options: ProblemOrChainOptions,
    play: PlayOptions,
    stages: Stages = None,
    seed: Seed = None,
    is_b_set: IsBSet = False,
    title: Title = None,
    player: Player = 1,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    as_json: AsJson = False,
) -> None:
    """Write the answer and its proof as HTML, LaTeX or Markdown.

    The question is the file's: whether its target is approachable, the invariant measures of its chain, or
    whether its lemma holds. Any option of a play asks for a replay instead.
    """
    from exactgames.formats.problems import holds_chain
    from exactgames.reports.reporting import format_of

    kind = format_of(output)
    require_writable(output, file, *play.inputs)
    is_replay = any(vars(play).values()) or stages is not None or seed is not None
    if is_replay and is_b_set:
        raise InputError("--bset and the options of a replay ask for different reports; give one of the two")
    of_game = is_replay or is_b_set or options.asks_of_a_game or player != 1
    lemma = None if of_game else options.lemma(file)
    is_chain = not of_game and (
        holds_chain(file, options.read) is not False or bool(options.origin and is_table(file))
    )
    if not is_chain and options.asks_of_a_chain:
        raise InputError("--from and --symbols are for a chain, and this report is on a game")
    problem: Any
    result: Any
    question, history, status = "decide", (), ExitStatus.ANSWERED
    if lemma:
        question, problem = "prove", lemma
        result = eg.prove(lemma, time_limit=time_limit)
        status = status_of(undecided=result.holds is None)
    elif is_chain:
        question, problem = "invariant", options.chain(file)
        with located(file):
            result = eg.invariant_measures(problem.chain, time_limit=time_limit)
    elif is_replay:
        problem = options.problem(file)
        strategy = play.strategy(problem, player)
        nature = play.nature(problem, strategy)
        result = _replayed(strategy, nature, play, stages, seed or 0, time_limit)
        history = getattr(nature, "reading", ())
        status = status_of(false=result.violations, undecided=result.out_of_time)
        players = f"{play.strategy_name or 'blackwell'} against {play.nature_name or 'random'}"
        title = title or f"{problem.title or 'A replay'}: {players}"
    elif is_b_set:
        question, problem = "bset", problem_with_target(file, options)
        result = eg.bset(problem, time_limit=time_limit, player=player)
        status = status_of(undecided=result.b_set is None)
    else:
        problem = problem_with_target(file, options)
        with progress_display() as progress:
            result = eg.decide(
                problem.game, problem.target, time_limit=time_limit, player=player, progress=progress
            )
        status = status_of(undecided=result.approachable is None)
    command = _command_line(question, file, options, player, time_limit)
    from exactgames.strategies.protocol import explaining_mistakes

    with output_file(output) as stream, explaining_mistakes():
        stream.write(eg.render(result, kind, problem=problem, title=title, command=command))
    reduction = problem.reduction if question == "decide" and not is_replay else None
    answer = reduction.answer(result) if reduction else result
    content = (result.to_json() if as_json else {}) | {"output": str(output)}
    words = f"{answer.headline()}\nWrote {plain(str(output))}."
    finish(Output(content, words), as_json, status, (*getattr(problem, "reading", ()), *history))


def _replayed(
    strategy: "eg.Strategy", nature: Any, play: PlayOptions, stages: int | None, seed: int, time_limit: float
) -> "eg.Run":
    from exactgames.replay import replay

    if stages is None:
        stages = getattr(nature, "length", None) or _DEFAULT_STAGES
    with progress_display() as progress:
        return replay(
            strategy,
            nature,
            stages,
            seed=seed,
            inequalities=play.bounds_of_one_run(strategy),
            keep=stages <= _MOST_STAGES_KEPT,
            time_limit=time_limit,
            progress=progress,
        )


def _command_line(
    name: str, file: str, options: ProblemOrChainOptions, player: int, time_limit: float
) -> str:
    """The command with which a reader of the report can settle its question again."""
    values = {
        "--set": options.assignments,
        "--target": options.target and " ".join(options.target.split()),
        "--regret": options.regret,
        "--player": None if player == 1 else player,
        "--from": options.origin,
        "--symbols": options.symbols,
        "--rationalize": options.rationalize,
        "--read": options.read,
        "--time-limit": time_limit if time_limit > DEFAULT_TIME_LIMIT else None,
    }
    words = ["exactgames", name, file]
    for option, given in values.items():
        for value in filter(None, given if isinstance(given, list) else [given]):
            words += [option] if value is True else [option, str(value)]
    return shlex.join(words)
