"""The commands that play strategies or score a play: replay, worst-case, self-play and score."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

import exactgames as eg
from exactgames.cli.common import (
    PICTURES,
    finish,
    progress_display,
    require_suffix,
    require_writable,
    status_of,
)
from exactgames.cli.options import AsJson, File, FileOptions, Player, ProblemOptions, Rationalize, Read
from exactgames.cli.playing import PlayOptions
from exactgames.cli.running import guarded, verdict_keys
from exactgames.exact.errors import InputError
from exactgames.formats.files import output_file

DEFAULT_STAGES = 1000

Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same play.")]
StopAfter = Annotated[
    float | None, typer.Option("--time-limit", metavar="SECONDS", min=0, help="Stop after this long.")
]
Stages = Annotated[
    int | None, typer.Option(min=0, help=f"By default {DEFAULT_STAGES}, or all of a recorded history.")
]
Exports = Annotated[
    list[Path] | None,
    typer.Option(
        "--export", metavar="OUT", help="Write each stage to a .csv or .jsonl file. May be repeated."
    ),
]
Plot = Annotated[Path | None, typer.Option(metavar="OUT", help="Draw the run in a .png, .svg or .pdf file.")]
Eta = Annotated[
    str | None,
    typer.Option(metavar="DISTANCE", help="Also maximise the probability of this distance or more."),
]
Since = Annotated[
    int | None, typer.Option(min=1, metavar="STAGE", help="Count --eta at any stage from this one on.")
]
WorstFree = Annotated[
    bool, typer.Option("--worst-free-moves", help="Where the text leaves a move free, make the worst.")
]
Attaining = Annotated[
    Path | None, typer.Option(metavar="OUT", help="Write the Nature that attains the maximum, as CSV.")
]
Strategies = Annotated[
    list[str] | None,
    typer.Option(
        "--strategy", metavar="NAME", help="A regret strategy for all; or repeat it for each player."
    ),
]


@verdict_keys("stages", "checks", "violations")
def replay(
    file: File,
    play: PlayOptions,
    options: ProblemOptions,
    stages: Stages = None,
    seed: Seed = 0,
    exports: Exports = None,
    plot: Plot = None,
    player: Player = 1,
    time_limit: StopAfter = None,
    as_json: AsJson = False,
) -> None:
    """Play a strategy, by default against a random Nature, and check each line of its proof at each stage."""
    from exactgames.formats.runs import CsvExport, JsonLinesExport
    from exactgames.replay import replay

    problem = options.problem(file)
    strategy = play.strategy(problem, player)
    nature, bounds = play.nature(problem, strategy), play.bounds_of_one_run(strategy)
    require_suffix(plot, PICTURES)
    require_writable(plot, file, *play.inputs)
    for path in exports or ():
        require_suffix(path, (".csv", ".jsonl"))
        require_writable(path, file, *play.inputs)
    if stages is None:
        stages = getattr(nature, "length", None) or DEFAULT_STAGES
    with ExitStack() as files, progress_display() as progress:
        observers: list[Any] = []
        for path in exports or ():
            stream = files.enter_context(output_file(path))
            observers.append(
                CsvExport(stream, bounds) if path.suffix.lower() == ".csv" else JsonLinesExport(stream)
            )
        run = replay(
            strategy,
            nature,
            stages,
            seed=seed,
            inequalities=bounds,
            observers=observers,
            time_limit=time_limit,
            progress=progress,
        )
    if plot:
        from exactgames.reports.plots import plot_run
        from exactgames.strategies.protocol import explaining_mistakes

        with output_file(plot) as stream, explaining_mistakes():
            plot_run(run).savefig(stream.buffer, format=plot.suffix.lower()[1:])
    status = status_of(false=run.violations, undecided=run.out_of_time)
    finish(run, as_json, status, (*problem.reading, *getattr(nature, "reading", ())))


@verdict_keys("mean_square", "lower", "upper")
def worst_case(
    file: File,
    horizon: Annotated[int, typer.Option(min=1, help="The number of stages.")],
    play: PlayOptions,
    options: ProblemOptions,
    eta: Eta = None,
    since: Since = None,
    worst_free: WorstFree = False,
    attaining: Attaining = None,
    max_states: Annotated[int | None, typer.Option(min=1, help="Raise or lower the limit on states.")] = None,
    player: Player = 1,
    time_limit: StopAfter = None,
    as_json: AsJson = False,
) -> None:
    """Check a strategy on every play up to a horizon, and find Nature's exact best.

    With --nature, give the exact law of the play against her instead.
    """
    from exactgames.formats.runs import write_nature

    problem = options.problem(file)
    strategy = play.strategy(problem, player)
    if play.nature_name and any([play.formulas, play.skipped, eta, since, worst_free, attaining]):
        raise InputError(
            "--nature gives a law, and takes no options about inequalities, tails or the worst play"
        )
    require_writable(attaining, file, *play.inputs)
    with progress_display() as progress:
        limits: dict[str, Any] = {"max_states": max_states, "time_limit": time_limit, "progress": progress}
        if play.nature_name:
            nature = play.nature(problem, strategy)
            law = eg.law(strategy, nature, horizon, **limits)
            finish(law, as_json, reading=(*problem.reading, *getattr(nature, "reading", ())))
        bounds = play.bounds(strategy)
        free: Any = "worst" if worst_free else "uniform"
        result = eg.worst_case(
            strategy, horizon, inequalities=bounds, eta=eta, since=since, free_moves=free, **limits
        )
    if attaining:
        with output_file(attaining) as stream:
            write_nature(stream, result.nature)
    finish(result, as_json, status_of(false=result.violated), problem.reading)


@guarded
def self_play(
    file: File,
    options: FileOptions,
    strategy: Strategies = None,
    stages: Annotated[int, typer.Option(min=1, help="How many stages to play.")] = DEFAULT_STAGES,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Let every player learn, by default with regret matching, and check each one's inequalities."""
    game, names = options.normal_form(file), strategy or ["regret-matching"]
    with progress_display() as progress:
        result = eg.self_play(
            game, names if len(names) > 1 else names[0], stages, seed=seed, progress=progress
        )
    finish(result, as_json, status_of(false=result.violations), game.reading)


@guarded
def score(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table of forecasts and outcomes.")],
    forecast: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="The column of chances. Repeat it for each of many outcomes."),
    ] = None,
    outcome: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="The column of outcomes. Repeat it if each has a column of 0 and 1."
        ),
    ] = None,
    count: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column that says how often each line happened.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Set this column aside. May be repeated.")
    ] = None,
    event: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The outcome whose chance was forecast.")
    ] = None,
    epsilon: Annotated[str, typer.Option(metavar="EPS", help="The error that the ε-scores allow.")] = "1/20",
    grid: Annotated[
        int | None, typer.Option(metavar="STEPS", min=1, help="Round the forecasts to multiples of 1/STEPS.")
    ] = None,
    normalize: Annotated[
        bool, typer.Option("--normalize", help="Scale each row's chances to sum to 1.")
    ] = False,
    rationalize: Rationalize = False,
    read: Read = None,
    as_json: AsJson = False,
) -> None:
    """Score the calibration of a record of forecasts and outcomes, exactly."""
    record = eg.read_forecasts(
        file,
        forecast=forecast or (),
        outcome=outcome,
        count=count,
        ignore=ignore or (),
        event=event,
        normalize=normalize,
        rationalize=rationalize,
        read=read,
    )
    finish(eg.score(record, epsilon=epsilon, grid=grid), as_json)
