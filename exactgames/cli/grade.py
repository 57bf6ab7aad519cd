"""`exactgames grade`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exactgames.cli import common
from exactgames.exact.errors import InputError, located
from exactgames.formats.output import output_file

if TYPE_CHECKING:
    from exactgames.formats.chains import ChainFile
    from exactgames.model.chain import Chain
    from exactgames.problems.problem import Problem


def _is_stochastic(chain: "Chain") -> bool:
    return all(sum(row.values()) == total for row, total in zip(chain.rates, chain.denominators))


def run(
    file: common.File,
    answers: Annotated[
        Path, typer.Argument(metavar="ANSWER_OR_FOLDER", help="One answer, or a folder of them.")
    ],
    csv: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Also write the grades to this file.")
    ] = None,
    require: Annotated[
        list[str] | None,
        typer.Option(
            metavar="witness|value|threshold", help="What a right answer must give. May be repeated."
        ),
    ] = None,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    origin: common.Origin = None,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    player: common.Player = 1,
    time_limit: common.TimeLimit = 20.0,
    as_json: common.AsJson = False,
) -> None:
    """Check claimed answers, and give a counterexample to each wrong one."""
    from exactgames.batch_jobs.grade import GradeSheet, grade_folder, is_answer_in, read_answer
    from exactgames.formats.chains import read_chain
    from exactgames.formats.problems import holds_chain, load_problem
    from exactgames.grading.grader import Grader

    common.require_writable(csv, file, str(answers))
    if csv and is_answer_in(answers, csv):
        raise InputError(f"{csv}: the output would replace one of the answers")
    values = common.parameters(assignments)
    is_chain = target is None and (origin is not None or holds_chain(file, read))
    problem: ChainFile | Problem
    if is_chain is False:
        problem = load_problem(file, values, rationalize, target=target, read=read)
    else:
        problem = read_chain(file, parameters=values, rationalize=rationalize, origin=origin, read=read)
        if is_chain is None and not (problem.chain.symbols or _is_stochastic(problem.chain)):
            raise InputError(f"{file}: the table may be a game or a chain: add --read game or --read chain")
    result: common.Result
    if answers.is_dir():
        with common.progress_display() as progress:
            result = sheet = grade_folder(
                problem,
                answers,
                rationalize=rationalize,
                skip=[Path(file), *filter(None, [csv])],
                progress=progress,
                time_limit=time_limit,
                player=player,
                require=require or (),
            )
    else:
        grader = Grader(problem, time_limit=time_limit, player=player, require=require or ())
        with located(str(answers)):
            result = grader.grade(read_answer(answers, rationalize))
        sheet = GradeSheet({answers.name: result})
    if csv:
        with output_file(csv) as stream:
            sheet.write_csv(stream)
    counts = sheet.counts
    status = common.Status.UNDECIDED if counts["review"] or counts["undecided"] else common.Status.ANSWERED
    if counts["wrong"] or counts["unreadable"]:
        status = common.Status.FALSE
    common.finish(common.AsRead(problem.reading, result), as_json, status)
