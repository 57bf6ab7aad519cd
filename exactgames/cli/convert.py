"""`exactgames convert`."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from exactgames.cli import common
from exactgames.exact.words import plain
from exactgames.formats.output import output_file

Output = Annotated[Path, typer.Argument(metavar="OUT", help="A .nfg, .csv, .toml or .json file.")]
RowPlayer = Annotated[
    str,
    typer.Option(metavar="NAME_OR_NUMBER", help="Who chooses rows, against all the others. Not for .nfg."),
]
Own = Annotated[
    bool, typer.Option("--own", help="Keep only that player's payoff, as a CSV file always does.")
]


class _Written(NamedTuple):
    path: Path

    def to_json(self) -> dict[str, Any]:
        return {"output": str(self.path)}

    def __str__(self) -> str:
        return plain(f"Wrote {self.path}.")


def run(
    file: common.File,
    output: Output,
    player: RowPlayer = "1",
    own: Own = False,
    assignments: common.Assignments = None,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    as_json: common.AsJson = False,
) -> None:
    """Write a game as Gambit's .nfg, as CSV or as a problem file."""
    from exactgames.formats.games import read_normal_form, write_game

    common.require_writable(output, file)
    game = read_normal_form(
        file, parameters=common.parameters(assignments), rationalize=rationalize, read=read
    )
    with output_file(output) as stream:
        write_game(stream, output.suffix.lower(), game, player, own)
    common.finish(common.AsRead(game.reading, _Written(output)), as_json)
