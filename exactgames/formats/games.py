"""Games in normal form and joint distributions, from files of any kind, and games written to any kind."""

import json
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, TextIO

from exactgames.checker.equilibrium import read_form
from exactgames.exact.errors import InputError, located
from exactgames.exact.words import text
from exactgames.formats import tables
from exactgames.formats.documents import read_document
from exactgames.formats.matrices import layout
from exactgames.formats.nfg import nfg_text, read_nfg
from exactgames.formats.problems import load_problem
from exactgames.formats.shipped import locate
from exactgames.model.normal_form import NormalForm
from exactgames.tables.choices import Read, to_choices
from exactgames.tables.keys import Keys, known_keys


def read_normal_form(
    path: str | Path, *, parameters: Keys | None = None, rationalize: bool = False, read: Read = None
) -> NormalForm:
    """The game in a .nfg file; or that of a CSV or problem file, as `NormalForm.from_game` takes it."""
    from exactgames.model.question import to_normal_form

    if (file := locate(path)).suffix.lower() == ".nfg" and not parameters:
        return read_nfg(file)
    problem = load_problem(path, parameters, rationalize, read=read)
    with located(str(path)):
        return to_normal_form(problem)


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
        with located(source):
            document = known_keys(
                read_document(source, rationalize), ["distribution", "title", "notes"], ["distribution"]
            )
            return document["distribution"]
    if len(game.shape) != 2:
        raise InputError(f"for {len(game.shape)} players, give the distribution in a TOML or JSON file")
    with located(source[:60]):
        if tables.is_table(source):
            table = tables.read_table(source, rationalize=rationalize, read=read)
        else:
            rows = source if source.lstrip().startswith("[") else source.replace(";", "\n")
            table = tables.parse_table(rows, rationalize=rationalize)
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
        stream.write(nfg_text(game))
        return
    if suffix not in (".csv", ".json", ".toml"):
        raise InputError("the name of the output file must end in .nfg, .csv, .toml or .json")
    played = game.player_game(player) if own or suffix == ".csv" else game.vector_game(player)
    if suffix == ".csv":
        body: Iterable[list[str | Fraction]] = (
            [label, *(cell[0] for cell in row)] for label, row in zip(played.rows, played.payoffs)
        )
        tables.write_rows(stream, [["", *played.columns], *body])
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
