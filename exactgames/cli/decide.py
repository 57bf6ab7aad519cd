"""`exactgames decide`."""

from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from exactgames.cli import common
from exactgames.exact.errors import located

if TYPE_CHECKING:
    from exactgames.approach.decision import Decision
    from exactgames.model.problem import Problem
    from exactgames.model.target import Target
    from exactgames.reductions import Answer

Subset = Annotated[
    str | None,
    typer.Option(
        metavar="FORMULA_OR_FILE",
        help="A B-set that you propose inside a non-convex target: a formula, or a file with that target.",
    ),
]


class _Answered(NamedTuple):
    """A file's question, with the decision on which the answer rests."""

    answer: "Answer"
    decision: "Decision"

    def to_json(self) -> dict[str, Any]:
        return self.decision.to_json() | {"answer": self.answer.to_json()}

    def __str__(self) -> str:
        return f"{self.answer}\n\n{self.decision}"


def run(
    file: common.File,
    certificate: common.CertificatePath = None,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    regret: common.Regret = None,
    subset: Subset = None,
    player: common.Player = 1,
    time_limit: common.TimeLimit = common.DEFAULT_TIME_LIMIT,
    jobs: common.Jobs = 1,
    scheduler: common.Scheduler = None,
    rationalize: common.Rationalize = False,
    as_json: common.AsJson = False,
) -> None:
    """Decide whether the target is approachable, with a proof either way."""
    from exactgames.approach import decide

    problem = common.load_problem(file, assignments, rationalize, target, regret)
    with located(file):
        goal = problem.required_target()
    proposal = {} if subset is None else {"subset": _read_subset(subset, problem, rationalize)}
    common.require_writable(certificate, file)
    with common.cluster(scheduler) as executor, common.progress_display() as progress:
        options = {"time_limit": time_limit, "jobs": jobs, "executor": executor, "progress": progress}
        decision = decide(problem.game, goal, player=player, **options, **proposal)
    result = _Answered(problem.reduction.answer(decision), decision) if problem.reduction else decision
    common.write_certificate(certificate, decision.certificate)
    common.finish(result, as_json, common.answered(decision.approachable))


def _read_subset(subset: str, problem: "Problem", rationalize: bool) -> "Target":
    from exactgames.model.targets import read_target

    with located("--subset"):
        is_formula = any(sign in subset for sign in "=<>≤≥") and not subset.endswith((".toml", ".json"))
        written = subset if is_formula else common.load_problem(subset, None, rationalize).required_target()
        return read_target(written, problem.game.coordinates, problem.parameters)
