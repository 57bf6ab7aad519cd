"""`exactgames decide`."""

from typing import TYPE_CHECKING, Annotated

import typer

from exactgames.cli import common
from exactgames.exact.errors import located

if TYPE_CHECKING:
    from exactgames.approach.convex.response import Response
    from exactgames.problems.problem import Problem
    from exactgames.sets.target import Target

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

VERDICT_KEYS = ("approachable", "excludable", "evidence", "nature")


def run(
    file: common.File,
    certificate: common.CertificatePath = None,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    regret: common.Regret = None,
    subset: Subset = None,
    cases: Cases = False,
    player: common.Player = 1,
    time_limit: common.TimeLimit = common.DEFAULT_TIME_LIMIT,
    jobs: common.Jobs = 1,
    scheduler: common.Scheduler = None,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    as_json: common.AsJson = False,
) -> None:
    """Decide whether the target is approachable, with a proof either way."""
    from exactgames.approach.decide import decide
    from exactgames.model.display import own_lines

    problem = common.load_problem(file, assignments, rationalize, target, regret, read=read)
    with located(file):
        goal = problem.required_target()
    proposal = None if subset is None else _read_subset(subset, problem, rationalize)
    common.require_writable(certificate, file, subset or file)
    with common.cluster(scheduler, time_limit) as executor, common.progress_display() as progress:
        decision = decide(
            problem.game,
            goal,
            time_limit=time_limit,
            player=player,
            subset=proposal,
            jobs=jobs,
            executor=executor,
            progress=progress,
        )
    output = common.Output(decision.to_json(), "\n".join(own_lines(decision)))
    if problem.reduction:
        answer = problem.reduction.answer(decision)
        parts = (
            [answer, output]
            if problem.reduction.opponent == "Nature"
            else [answer, problem.reduction.step, output]
        )
        output = common.Output(output.content | {"answer": answer.to_json()}, "\n\n".join(map(str, parts)))
    common.write_certificate(certificate, decision.certificate)
    if cases:
        output = _with_cases(output, getattr(decision, "response", None), time_limit)
    common.finish(common.AsRead(problem.reading, output), as_json, common.answered(decision.approachable))


def _with_cases(output: common.Output, response: "Response | None", time_limit: float) -> common.Output:
    if response is None:
        lines = ["There are no cases: they are for a convex target that is approachable."]
    elif not (lines := response.table(time_limit)):
        lines, response = ["No table of cases was found within the time limit."], None
    return common.Output(output.content | {"cases": response and lines}, "\n".join([output.text, "", *lines]))


def _read_subset(subset: str, problem: "Problem", rationalize: bool) -> "Target":
    from exactgames.formulas.targets import read_target

    with located("--subset"):
        is_formula = any(sign in subset for sign in "=<>≤≥") and not subset.endswith((".toml", ".json"))
        written = subset if is_formula else common.load_problem(subset, None, rationalize).required_target()
        return read_target(written, problem.game.coordinates, problem.parameters)
