"""Games in normal form and joint distributions, from files of any kind, and games written to any kind."""

import json
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, TextIO

from exactgames.checker.equilibrium import read_form
from exactgames.exact.errors import InputError, located
from exactgames.exact.words import text
from exactgames.formats.csv.cells import parse_table, read_table, write_rows
from exactgames.formats.csv.games import read_csv_game
from exactgames.formats.csv.layout import layout
from exactgames.formats.files import is_table, locate
from exactgames.model.normal_form import NormalForm
from exactgames.tables.choices import Read, to_choices


def read_normal_form(
    path: str | Path,
    *,
    parameters: Mapping[str, Any] | None = None,
    rationalize: bool = False,
    read: Read = None,
) -> NormalForm:
    """The game in a .nfg file; or in a table or a problem file, with a number (zero-sum) or a pair in each cell."""
    if is_table(locate(path)) and not parameters:  # a bare table needs none of the code on targets
        game = read_csv_game(path, rationalize=rationalize, read=read)
        with located(str(path)):
            return NormalForm.from_game(game)
    from exactgames.formats.problems import load_normal_form

    return load_normal_form(path, parameters, rationalize, read)


def certificate_is_about(certificate: Mapping[str, Any], game: NormalForm) -> bool:
    """Whether a valid certificate of kind "equilibrium" has this game's payoffs."""
    shape, payoffs = read_form(certificate["problem"])
    return tuple(shape) == game.shape and tuple(map(tuple, payoffs)) == game.tables


def read_distribution(source: str, game: NormalForm, *, rationalize: bool = False, read: Read = None) -> Any:
    """The array q[s1][s2]... in a file, or typed with semicolons between rows, as in "1/3, 1/3; 1/3, 0".

    A TOML or JSON file has it under the key `distribution`. A CSV file's labels are matched with the game's.
    """
    suffix = Path(source).suffix.lower()
    if suffix in (".json", ".toml"):
        from exactgames.formats.documents import read_document
        from exactgames.tables.keys import known_keys

        with located(source):
            document = known_keys(
                read_document(source, rationalize), ["distribution", "title", "notes"], ["distribution"]
            )
            return document["distribution"]
    if len(game.shape) != 2:
        raise InputError(f"for {len(game.shape)} players, give the distribution in a TOML or JSON file")
    with located(source[:60]):
        if is_table(source):
            table = read_table(source, rationalize=rationalize, read=read)
        else:
            rows = source if source.lstrip().startswith("[") else source.replace(";", "\n")
            table = parse_table(rows, rationalize=rationalize)
        choices = to_choices(read)
        for margins in ("keep-margins", "drop-margins"):  # the game's shape says which, unless the user has
            words = choices.words | {margins} if choices.says("drop-margins") is None else choices.words
            found = layout(table, choices._replace(words=words), fits=lambda *shape: shape == game.shape)
            if (shape := (len(found.rows), len(found.columns))) == game.shape:
                return found.read(table.number).in_order(*game.actions)
        raise InputError(f"it is {shape[0]} x {shape[1]}, but the game is {game.shape[0]} x {game.shape[1]}")


def write_game(
    stream: TextIO, suffix: str, game: NormalForm, player: int | str = 1, own: bool = False
) -> None:
    """Write the file that `suffix` names. Only .nfg holds a whole game of any number of players.

    The others set `player` against the rest. A problem file has everyone's payoffs or, with `own`, just that
    player's, which is all that a CSV file can hold.
    """
    if suffix == ".nfg":
        if own or game.player_index(player):
            raise InputError("a .nfg file holds the whole game, so no player can be singled out")
        from exactgames.formats.nfg import nfg_text

        stream.write(nfg_text(game))
        return
    if suffix not in (".csv", ".json", ".toml"):
        raise InputError("the name of the output file must end in .nfg, .csv, .toml or .json")
    played = game.player_game(player) if own or suffix == ".csv" else game.vector_game(player)
    if suffix == ".csv":
        body: Iterable[list[str | Fraction]] = (
            [label, *(cell[0] for cell in row)] for label, row in zip(played.rows, played.payoffs)
        )
        write_rows(stream, [["", *played.columns], *body])
        return
    document = {
        "title": game.title,
        "rows": played.rows,
        "columns": played.columns,
        "coordinates": played.coordinates,
        "payoffs": [[list(map(text, payoff)) for payoff in row] for row in played.payoffs],
        "notes": game.notes,
    }
    if suffix == ".json":
        stream.write(json.dumps(document) + "\n")
    else:  # JSON's strings and lists are TOML's too, except that TOML forbids a bare DEL
        for key, value in document.items():
            stream.write(f"{key} = {json.dumps(value, ensure_ascii=False)}\n".replace("\x7f", "\\u007f"))
