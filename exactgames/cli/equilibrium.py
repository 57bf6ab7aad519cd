"""`exactgames equilibrium`."""

from typing import Annotated

import typer

from exactgames.cli import common
from exactgames.exact.errors import InputError

Hannan = Annotated[bool, typer.Option("--hannan", help="Use the Hannan set, not the correlated equilibria.")]
Distribution = Annotated[
    str | None,
    typer.Option(metavar="FILE_OR_ROWS", help='Test this joint distribution, such as "1/3, 1/3; 1/3, 0".'),
]
Objective = Annotated[
    str | None,
    typer.Option(
        metavar="FORMULA", help="A linear formula in the payoffs u1, u2, ... The default is their sum."
    ),
]
OnlyPlayer = Annotated[
    str | None, typer.Option(metavar="NAME_OR_NUMBER", help="Count only this player's deviations.")
]

VERDICT_KEYS = ("value", "evidence")


def run(
    file: common.File,
    hannan: Hannan = False,
    distribution: Distribution = None,
    maximize: Objective = None,
    player: OnlyPlayer = None,
    certificate: common.CertificatePath = None,
    assignments: common.Assignments = None,
    time_limit: common.TimeLimit = common.DEFAULT_TIME_LIMIT,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    as_json: common.AsJson = False,
) -> None:
    """Find the best correlated equilibrium or element of the Hannan set, or test a distribution."""
    from exactgames.equilibria.games import EquilibriumSet
    from exactgames.equilibria.membership import Membership, membership
    from exactgames.equilibria.optimum import Optimum, optimum
    from exactgames.formats.games import read_distribution, read_normal_form

    if distribution is not None and maximize is not None:
        raise InputError("give --distribution to test one, or --maximize to find one, but not both")
    common.require_writable(certificate, file, distribution or file)
    game = read_normal_form(
        file, parameters=common.parameters(assignments), rationalize=rationalize, read=read
    )
    equilibria = EquilibriumSet.of(game, "hannan" if hannan else "correlated", player)
    result: Membership | Optimum
    reading = game.reading
    if distribution is not None:
        weights = read_distribution(distribution, game, rationalize=rationalize)
        reading += tuple(f"The distribution: {sentence}" for sentence in getattr(weights, "reading", ()))
        result = membership(equilibria, weights)
    else:
        result = optimum(equilibria, maximize, time_limit)
    common.write_certificate(certificate, result.certificate)
    common.finish(common.AsRead(reading, result), as_json)
