"""`exactgames show`."""

from exactgames.cli import common


def run(
    file: common.File,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    regret: common.Regret = None,
    rationalize: common.Rationalize = False,
    as_json: common.AsJson = False,
) -> None:
    """Print a problem, a chain or a game as it was read."""
    from exactgames.formats import load

    if target is None and regret is None:
        common.finish(load(file, common.parameters(assignments), rationalize), as_json)
    common.finish(common.load_problem(file, assignments, rationalize, target, regret), as_json)
