"""`exactgames bset`."""

from exactgames.cli import common
from exactgames.exact.errors import located

VERDICT_KEYS = ("b_set", "evidence", "point", "normal")


def run(
    file: common.File,
    certificate: common.CertificatePath = None,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    regret: common.Regret = None,
    player: common.Player = 1,
    time_limit: common.TimeLimit = common.DEFAULT_TIME_LIMIT,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    as_json: common.AsJson = False,
) -> None:
    """Decide whether the target is a B-set, with a proof or a normal that has no answer."""
    from exactgames.approach.nonconvex.bsets.decide import bset

    problem = common.load_problem(file, assignments, rationalize, target, regret, read)
    with located(file):
        goal = problem.required_target()
    common.require_writable(certificate, file)
    answer = bset(problem.game, goal, time_limit=time_limit, player=player)
    common.write_certificate(certificate, answer.certificate)
    common.finish(common.AsRead(problem.reading, answer), as_json, common.answered(answer.b_set))
