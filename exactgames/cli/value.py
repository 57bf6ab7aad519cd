"""`exactgames value`."""

from exactgames.cli import common
from exactgames.exact.errors import located

VERDICT_KEYS = ("value", "evidence")


def run(
    file: common.File,
    certificate: common.CertificatePath = None,
    assignments: common.Assignments = None,
    time_limit: common.TimeLimit = common.DEFAULT_TIME_LIMIT,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    as_json: common.AsJson = False,
) -> None:
    """Find the value of a zero-sum game, and an optimal mix for each player."""
    from exactgames.equilibria.value import zero_sum_value
    from exactgames.formats.games import read_normal_form

    common.require_writable(certificate, file)
    game = read_normal_form(
        file, parameters=common.parameters(assignments), rationalize=rationalize, read=read
    )
    with located(file):
        result = zero_sum_value(game, time_limit=time_limit)
    common.write_certificate(certificate, result.certificate)
    common.finish(common.AsRead(game.reading, result), as_json)
