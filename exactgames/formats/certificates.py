"""Verifying a certificate, and tying it to a problem."""

from pathlib import Path
from typing import Any

from exactgames.checker import Verification, check
from exactgames.checker.__main__ import read_certificate
from exactgames.checker.games import read_setting
from exactgames.checker.sets import read_convex
from exactgames.exact.errors import InputError
from exactgames.formats import chains, games
from exactgames.formats.problems import holds_chain, load_problem
from exactgames.model.convex import convex_set
from exactgames.model.nonconvex import union_from_json
from exactgames.model.problem import Problem
from exactgames.model.tables import Table
from exactgames.model.target import Target

_READERS = {"chain": chains, "equilibrium": games}
_OTHER_KIND = "another kind of problem"


def verify(
    certificate: Any,
    problem: Problem | str | Path | None = None,
    *,
    parameters: Table | None = None,
    rationalize: bool = False,
) -> Verification:
    """Check a certificate, or the file that holds one, and say in words what it proves.

    With a `problem`, or its file, it is valid only if it speaks of that game and that set, or of that chain.
    Labels play no part.

    >>> import exactgames
    >>> problem = exactgames.load("pennies")
    >>> certificate = exactgames.decide(problem.game, problem.target).certificate
    >>> verify(certificate, problem).valid, verify(certificate, problem.with_parameters(t=1)).valid
    (True, False)
    """
    if isinstance(certificate, str | Path):
        certificate = _read(Path(certificate))
    elif certificate is None:
        raise InputError("there is no certificate: a result has one only if its evidence is 'certificate'")
    verification = check(certificate)
    if problem is None or not verification.valid:
        return verification
    if difference := _difference(certificate, problem, parameters, rationalize):
        return Verification(
            False, f"The certificate is about {difference}. It proves: {verification.statement}"
        )
    return verification


def _read(path: Path) -> Any:
    try:
        return read_certificate(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', error)}") from None


def _difference(
    certificate: Table, problem: Problem | str | Path, parameters: Table | None, rationalize: bool
) -> str | None:
    """What an accepted certificate speaks of, if that is not the problem."""
    kind = certificate["kind"]
    if isinstance(problem, Problem):
        problem = problem.with_parameters(**parameters) if parameters else problem
        return _OTHER_KIND if kind in _READERS else _other_game_or_set(certificate["problem"], problem)
    if not isinstance(problem, str | Path):
        raise InputError("problem: a Problem is needed, or the path of a file")
    if holds_chain(problem) == (kind != "chain"):
        return _OTHER_KIND
    if kind in _READERS:
        same = _READERS[kind].certificate_is_about(certificate, problem, parameters, rationalize)
        return None if same else "another problem"
    return _other_game_or_set(certificate["problem"], load_problem(problem, parameters, rationalize))


def _other_game_or_set(written: Table, problem: Problem) -> str | None:
    target = problem.required_target()
    if read_setting({**written, "player": 1}).game != problem.game.scaled:
        return "another game"
    if written["target"] == target.to_json() or _target(written["target"], target.dimension).same_set(target):
        return None
    return "another set, or one that is described too differently to be compared"


def _target(written: Table, dimension: int) -> Target:
    if "convex" in written:
        conic = read_convex(written["convex"], dimension)
        return convex_set(dimension, conic.inequalities, conic.auxiliary, conic.cones, conic.matrices)
    return union_from_json(written["union"], dimension)
