"""`exactgames threshold`."""

from pathlib import Path
from typing import Annotated

import typer

from exactgames.cli import common
from exactgames.exact.errors import InputError

VERDICT_KEYS = ("lower", "upper", "exact")


def run(
    file: common.File,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The parameter that varies.")],
    between: Annotated[tuple[str, str], typer.Option(metavar="LO HI", help="The interval to search.")],
    precision: Annotated[str, typer.Option(metavar="EPS", help="The greatest width of the result.")] = "1e-9",
    exact: Annotated[bool, typer.Option(help="Try to prove the exact value.")] = True,
    certificates: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="LOWER UPPER", help="Write the certificates of the two ends to these files."),
    ] = None,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    time_limit: common.TimeLimit = common.DEFAULT_TIME_LIMIT,
    as_json: common.AsJson = False,
) -> None:
    """Find the value of a parameter at which the verdict changes."""
    from exactgames.thresholds.search import threshold

    for path in certificates or ():
        common.require_writable(path, file)
    if certificates and certificates[0].resolve() == certificates[1].resolve():
        raise InputError("--certificates: the two ends need two files")
    problem = common.load_problem(file, assignments, rationalize, target, read=read)
    with common.progress_display() as progress:
        result = threshold(
            problem,
            name,
            *between,
            precision=precision,
            time_limit=time_limit,
            exact=exact,
            progress=progress,
        )
    for path, decision in zip(certificates or (), result.decisions):
        common.write_certificate(path, decision.certificate)
    common.finish(
        common.AsRead(problem.reading, result),
        as_json,
        common.Status.ANSWERED if result.settled else common.Status.UNDECIDED,
    )
