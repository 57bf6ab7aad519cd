"""The commands on approachability: decide, margin, threshold, bset and weak-value."""

from pathlib import Path
from typing import Annotated

import typer

import exactgames as eg
from exactgames.cli.common import (
    Output,
    cluster,
    finish,
    progress_display,
    require_writable,
    status_of,
    text_without,
    write_certificate,
)
from exactgames.cli.options import (
    DEFAULT_TIME_LIMIT,
    AsJson,
    CertificatePath,
    File,
    Jobs,
    Player,
    ProblemOptions,
    Scheduler,
    TimeLimit,
)
from exactgames.cli.running import verdict_keys
from exactgames.exact.errors import InputError, located

Subset = Annotated[
    str | None,
    typer.Option(
        metavar="FORMULA_OR_FILE",
        help="A B-set that you propose inside a non-convex target: a formula, or a file with that target.",
    ),
]
Cases = Annotated[
    bool, typer.Option("--cases", help="List the reply to each mix of Nature, however long the list.")
]
Precision = Annotated[str, typer.Option(metavar="EPS", help="How far apart the bounds may be.")]
Norm = Annotated[str, typer.Option(metavar="2|inf", help="2 for the Euclidean norm, inf for the sup norm.")]


def problem_with_target(file: str, options: ProblemOptions) -> "eg.Problem":
    problem = options.problem(file)
    with located(file):
        problem.required_target()
    return problem


@verdict_keys("approachable", "excludable", "evidence", "nature")
def decide(
    file: File,
    options: ProblemOptions,
    certificate: CertificatePath = None,
    subset: Subset = None,
    cases: Cases = False,
    player: Player = 1,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Decide whether the target is approachable, with a proof either way."""
    problem = problem_with_target(file, options)
    proposal = None if subset is None else _read_subset(subset, problem, options.rationalize)
    require_writable(certificate, file, subset or file)
    with cluster(scheduler, time_limit) as executor, progress_display() as progress:
        decision = eg.decide(
            problem.game,
            problem.target,
            time_limit=time_limit,
            player=player,
            subset=proposal,
            jobs=jobs,
            executor=executor,
            progress=progress,
        )
    write_certificate(certificate, decision.certificate)
    content, paragraphs = decision.to_json(), [text_without(problem.reading, decision)]
    if reduction := problem.reduction:  # the answer to the file's own question comes first
        answer = reduction.answer(decision)
        steps = [] if reduction.opponent == "Nature" else [reduction.step]
        content["answer"], paragraphs = answer.to_json(), [str(answer), *steps, *paragraphs]
    if cases:
        response = getattr(decision, "response", None)
        content["cases"] = (response.table(time_limit) or None) if response else None
        if response:
            paragraphs.append(
                "\n".join(content["cases"] or ["No table of cases was found within the time limit."])
            )
        else:
            paragraphs.append("There are no cases: they are for a convex target that is approachable.")
    status = status_of(undecided=decision.approachable is None)
    finish(Output(content, "\n\n".join(paragraphs)), as_json, status, problem.reading)


def _read_subset(subset: str, problem: "eg.Problem", rationalize: bool) -> "eg.Target":
    from exactgames.formats.problems import load_problem
    from exactgames.formulas.targets import read_target

    with located("--subset"):
        is_formula = any(sign in subset for sign in "=<>≤≥") and not subset.endswith((".toml", ".json"))
        written = subset if is_formula else load_problem(subset, None, rationalize).required_target()
        return read_target(written, problem.game.coordinates, problem.parameters)


@verdict_keys("lower", "upper")
def margin(
    file: File,
    options: ProblemOptions,
    precision: Precision = "1e-6",
    norm: Norm = "2",
    player: Player = 1,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    as_json: AsJson = False,
) -> None:
    """Bound how far a convex target is from being approachable, or how much room it has."""
    problem = options.problem(file)
    with located(file), progress_display() as progress:
        bounds = eg.margin(
            problem, precision=precision, norm=norm, player=player, time_limit=time_limit, progress=progress
        )
    finish(bounds, as_json, status_of(undecided=not bounds.settled), problem.reading)


@verdict_keys("lower", "upper", "exact")
def threshold(
    file: File,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The parameter that varies.")],
    between: Annotated[tuple[str, str], typer.Option(metavar="LO HI", help="The interval to search.")],
    options: ProblemOptions,
    precision: Precision = "1e-9",
    exact: Annotated[bool, typer.Option(help="Try to prove the exact value.")] = True,
    certificates: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="LOWER UPPER", help="Write the certificates of the two ends to these files."),
    ] = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    as_json: AsJson = False,
) -> None:
    """Find the value of a parameter at which the verdict changes, such as a lemma's best constant."""
    for path in certificates or ():
        require_writable(path, file)
    if certificates and certificates[0].resolve() == certificates[1].resolve():
        raise InputError("--certificates: the two ends need two files")
    problem = options.lemma(file) or options.problem(file)
    with progress_display() as progress:
        result = eg.threshold(
            problem,
            name,
            *between,
            precision=precision,
            time_limit=time_limit,
            exact=exact,
            progress=progress,
        )
    for path, decision in zip(certificates or (), result.decisions):
        write_certificate(path, decision.certificate)
    finish(result, as_json, status_of(undecided=not result.settled), getattr(problem, "reading", ()))


@verdict_keys("b_set", "evidence", "point", "normal")
def bset(
    file: File,
    options: ProblemOptions,
    certificate: CertificatePath = None,
    player: Player = 1,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    as_json: AsJson = False,
) -> None:
    """Decide whether the target is a B-set, with a proof or a pair at which the condition fails."""
    problem = problem_with_target(file, options)
    require_writable(certificate, file)
    result = eg.bset(problem, time_limit=time_limit, player=player)
    write_certificate(certificate, result.certificate)
    finish(result, as_json, status_of(undecided=result.b_set is None), problem.reading)


@verdict_keys("value")
def weak_value(
    file: File,
    horizon: Annotated[int, typer.Option(metavar="N", min=1, help="The number of stages.")],
    options: ProblemOptions,
    player: Player = 1,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    as_json: AsJson = False,
) -> None:
    """Solve the game of N stages whose payoff is the final squared distance to the target."""
    problem = problem_with_target(file, options)
    with located(file), progress_display() as progress:
        result = eg.finite_horizon_value(
            problem.game, problem.target, horizon, time_limit=time_limit, player=player, progress=progress
        )
    finish(result, as_json, status_of(undecided=result.value is None), problem.reading)
