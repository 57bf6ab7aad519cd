"""`exactgames verify`."""

from pathlib import Path
from typing import Annotated

import typer

from exactgames.checker import Verification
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
    unlimited: Annotated[
        bool, typer.Option("--unlimited", help="Lift the limits on time and memory.")
    ] = False,
    as_json: common.AsJson = False,
) -> None:
    """Check a certificate, and say what it proves or at which step it fails."""
    from exactgames.formats import verify

    if problem is None and (assignments or target is not None or regret is not None):
        raise InputError("--set, --target and --regret change the problem, so they need --problem FILE")
    if origin is not None and (problem is None or target is not None or regret is not None):
        raise InputError("--from is for a chain, given with --problem FILE")
    parameters = common.parameters(assignments)
    try:
        with limited(certificate, unlimited=unlimited):
            if problem is not None and origin is not None:
                verification = _verify_chain(certificate, problem, origin, parameters, rationalize)
            elif problem is None or (target is None and regret is None):  # it may be a chain
                verification = verify(certificate, problem, parameters=parameters, rationalize=rationalize)
            else:
                changed = common.load_problem(problem, assignments, rationalize, target, regret)
                verification = verify(certificate, changed)
    except TooCostly as stop:
        undecided = common.Output({"valid": None, "statement": str(stop)}, str(stop))
        common.finish(undecided, as_json, common.Status.UNDECIDED)
    status = common.Status.ANSWERED if verification.valid else common.Status.FALSE
    common.finish(common.Output(verification._asdict(), str(verification)), as_json, status)


def _verify_chain(
    path: Path, problem: str, origin: str, parameters: dict[str, str], rationalize: bool
) -> Verification:
    """Tie a certificate to a file that does not itself say which states are "from"."""
    from exactgames.checker.__main__ import read_certificate
    from exactgames.formats import chains, verify

    if not (verification := verify(path)).valid:
        return verification
    certificate = read_certificate(path)
    if certificate["kind"] == "chain" and chains.certificate_is_about(
        certificate, problem, parameters, rationalize, origin
    ):
        return verification
    return Verification(
        False, f"The certificate is about another problem. It proves: {verification.statement}"
    )
