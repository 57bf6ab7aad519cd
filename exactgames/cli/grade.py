"""`exactgames grade`."""

from pathlib import Path
from typing import Annotated

import typer

from exactgames.cli import common
from exactgames.exact.errors import InputError, located
from exactgames.formats.output import output_file


def run(
    file: common.File,
    answers: Annotated[
        Path, typer.Argument(metavar="ANSWER_OR_FOLDER", help="One answer, or a folder of them.")
    ],
    csv: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Also write the grades to this file.")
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
    from exactgames.formats import load_problem, read_chain
    from exactgames.formats.answers import GradeSheet, grade_folder, is_answer_in, read_answer
    from exactgames.formats.problems import holds_chain
    from exactgames.grading import Grader

    common.require_writable(csv, file, str(answers))
    if csv and is_answer_in(answers, csv):
        raise InputError(f"{csv}: the output would replace one of the answers")
    values = common.parameters(assignments)
    is_chain = (
        origin is not None or holds_chain(file, read) is not False
    )  # a CSV matrix, unless it has a target
    problem = (
        read_chain(file, parameters=values, rationalize=rationalize, origin=origin, read=read)
        if is_chain and target is None
        else load_problem(file, values, rationalize, target=target, read=read)
    )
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
            )
    else:
        grader = Grader(problem, time_limit=time_limit, player=player)
        with located(str(answers)):
            result = grader.grade(read_answer(answers, rationalize))
        sheet = GradeSheet({answers.name: result})
    if csv:
        with output_file(csv) as stream:
            sheet.write_csv(stream)
    counts = sheet.counts
    status = common.Status.UNDECIDED if counts["undecided"] else common.Status.ANSWERED
    common.finish(
        common.AsRead(problem.reading, result),
        as_json,
        common.Status.FALSE if counts["wrong"] or counts["unreadable"] else status,
    )
