"""`exactgames show`."""

from typing import Any

from exactgames.cli import common
from exactgames.cli.invariant import Symbols


def run(
    file: common.File,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    regret: common.Regret = None,
    origin: common.Origin = None,
    symbols: Symbols = "",
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    as_json: common.AsJson = False,
) -> None:
    """Print a problem, a chain or a game as it was read."""
    from exactgames.formats.chains import read_chain
    from exactgames.formats.problems import holds_chain, load
    from exactgames.formats.tables import is_table

    values = common.parameters(assignments)
    subject: Any
    if target is not None or regret is not None:
        subject = common.load_problem(file, assignments, rationalize, target, regret, read)
    elif origin or symbols or (is_table(file) and holds_chain(file, read)):
        names = symbols.replace(",", " ").split()
        subject = read_chain(
            file, parameters=values, rationalize=rationalize, origin=origin, symbols=names, read=read
        )
    else:
        subject = load(file, values, rationalize, read=read)
    common.finish(common.AsRead(subject.reading, subject), as_json)
