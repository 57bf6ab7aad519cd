"""Verifying a certificate, and tying it to a problem."""

from pathlib import Path
from typing import Any

from exactgames.checker import Verification, check
from exactgames.checker.__main__ import read_certificate
from exactgames.exact.errors import InputError
from exactgames.tables.choices import Read, Reading
from exactgames.tables.keys import Keys


def verify(
    certificate: Any,
    problem: Any = None,
    *,
    parameters: Keys | None = None,
    rationalize: bool = False,
    origin: str | None = None,
    read: Read = None,
) -> Verification:
    """Check a certificate, or the file that holds one, and say in words what it proves.

    With a `problem`, which is a file or what `load` gave, it is valid only if it speaks of that game and that
    set, or of that chain or lemma. Labels play no part. The other options are for reading the problem.

    >>> import exactgames
    >>> problem = exactgames.load("pennies")
    >>> certificate = exactgames.decide(problem.game, problem.target).certificate
    >>> verify(certificate, problem).valid, verify(certificate, problem.with_parameters(t=1)).valid
    (True, False)
    """
    return verify_as_read(certificate, problem, parameters, rationalize, origin, read)[0]


def verify_as_read(
    certificate: Any,
    problem: Any,
    parameters: Keys | None = None,
    rationalize: bool = False,
    origin: str | None = None,
    read: Read = None,
) -> tuple[Verification, Reading]:
    """As `verify`, with the sentences on how the problem's table was read."""
    if isinstance(certificate, str | Path):
        certificate = _read(Path(certificate))
    elif certificate is None:
        raise InputError("there is no certificate: a result has one only if its evidence is 'certificate'")
    verification = check(certificate)
    if problem is None or not verification.valid:
        return verification, ()
    from exactgames.formats.subjects import as_subject, difference  # the readers take long to import

    problem = as_subject(certificate, problem, parameters, rationalize, origin, read)
    if other := difference(certificate, problem):
        statement = f"The certificate is about {other}. It proves: {verification.statement}"
        verification = Verification(False, statement)
    return verification, getattr(problem, "reading", ())


def _read(path: Path) -> Any:
    try:
        return read_certificate(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', error)}") from None
