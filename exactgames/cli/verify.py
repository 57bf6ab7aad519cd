"""`exactgames verify`."""

from pathlib import Path
from typing import Annotated

import typer

from exactgames.checker.limits import TooCostly, limited
from exactgames.cli import common
from exactgames.exact.errors import InputError


def run(
    certificate: Annotated[Path, typer.Argument(metavar="CERTIFICATE", help="A certificate file.")],
    problem: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Accept the certificate only if it is about this problem."),
    ] = None,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    regret: common.Regret = None,
    origin: common.Origin = None,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    unlimited: Annotated[
        bool, typer.Option("--unlimited", help="Lift the limits on time and memory.")
    ] = False,
    as_json: common.AsJson = False,
) -> None:
    """Check a certificate, and say what it proves or at which step it fails."""
    from exactgames.formats.certificates import verify_as_read

    if problem is None and (assignments or target is not None or regret is not None):
        raise InputError("--set, --target and --regret change the problem, so they need --problem FILE")
    if origin is not None and (problem is None or target is not None or regret is not None):
        raise InputError("--from is for a chain, given with --problem FILE")
    parameters = common.parameters(assignments)
    try:
        with limited(certificate, unlimited=unlimited):
            if problem is None or (target is None and regret is None):  # it may be a chain
                verification, reading = verify_as_read(
                    certificate, problem, parameters, rationalize, origin, read
                )
            else:
                changed = common.load_problem(problem, assignments, rationalize, target, regret, read)
                verification, reading = verify_as_read(certificate, changed, None, False, None, None)
    except TooCostly as stop:
        undecided = common.Output({"valid": None, "statement": str(stop)}, str(stop))
        common.finish(undecided, as_json, common.Status.UNDECIDED)
    status = common.Status.ANSWERED if verification.valid else common.Status.FALSE
    output = common.Output(verification._asdict(), str(verification))
    common.finish(common.AsRead(reading, output), as_json, status)
