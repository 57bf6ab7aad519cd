"""Loading a file of any kind, by its path or its name in the gallery."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.formats import tables
from exactgames.formats.chains import chain_from_document
from exactgames.formats.documents import read_subject
from exactgames.formats.matrices import read_csv_game
from exactgames.formats.nfg import read_nfg
from exactgames.formats.shipped import locate
from exactgames.model.game import Game
from exactgames.model.labels import shown
from exactgames.model.normal_form import NormalForm
from exactgames.model.problem import LABELS, Problem
from exactgames.model.tables import Table


def load(path: str | Path, parameters: Table | None = None, rationalize: bool = False) -> Any:
    """What a file, or the gallery's example of this name, holds.

    That is a `Problem` for a problem file or a CSV matrix, a `ChainFile` for a file with the key `matrix`,
    and a `NormalForm` for Gambit's .nfg. `parameters` override the file's own. With `rationalize`, a decimal
    such as 0.3333333333333333 is read as the fraction that was rounded to it.

    >>> load("two-machines", parameters={"t": "1/5"}).target
    <Polyhedron {5 z1 <= 1, 5 z2 <= 1}>
    """
    file = locate(path)
    if file.suffix.lower() == ".nfg" and not parameters:
        return read_nfg(file)
    table = _read_table(path, rationalize)
    with located(str(path)):
        return from_table(table, parameters)


def from_table(table: Table, parameters: Table | None = None) -> Any:
    """The chain or the problem that a file's table describes."""
    if "matrix" in table:
        return chain_from_document(table, parameters)
    return Problem.from_table(table, parameters, _build)


def load_problem(
    path: str | Path,
    parameters: Table | None = None,
    rationalize: bool = False,
    *,
    target: Any = None,
    regret: int | str | None = None,
) -> Problem:
    """As `load`, but always a `Problem`. `target`, a formula or a table, replaces the file's.

    In a .nfg game the first player chooses rows, Nature chooses for all the others, and the coordinates
    u1, u2, ... are the players' payoffs. `regret`, a player's number or name, asks instead whether that
    player can have no external regret.
    """
    if regret is not None:
        from exactgames.formats.games import read_normal_form

        if target is not None:
            raise InputError("a question on regret has its own target; give one of the two")
        form = read_normal_form(path, parameters=parameters, rationalize=rationalize)
        game = _as_table(form.player_game(regret), form.title)
        return _for_player(
            Problem.from_table(game | {"question": "external-regret"}, None, _build), form, regret
        )
    table = _read_table(path, rationalize)
    with located(str(path)):
        if "matrix" in table:
            raise InputError("this is a chain, and a game is needed; `exactgames invariant` takes chains")
        if target is not None:
            table = {**table, "target": target, "expect": {}}
        return Problem.from_table(table, parameters, _build)


def _for_player(problem: Problem, form: NormalForm, player: int | str) -> Problem:
    """Say whose payoffs the table holds, since for any player but the first it has been turned."""
    name = shown(form.players[form.player_index(player)])
    whose = f"The row player is {name}, and Nature chooses for all the others."
    return replace(problem, reduction=replace(problem.reduction, step=f"{whose} {problem.reduction.step}"))


def holds_chain(path: str | Path) -> bool | None:
    """Whether the file is a chain, or a game. A CSV file can be either, and gives None."""
    return None if locate(path).suffix.lower() in tables.SUFFIXES else "matrix" in _read_table(path, False)


def _read_table(path: str | Path, rationalize: bool) -> Table:
    file = locate(path)
    if file.suffix.lower() == ".nfg":
        form = read_nfg(file)
        return _as_table(form.vector_game(), form.title)
    if file.suffix.lower() in tables.SUFFIXES:
        return _as_table(read_csv_game(file, rationalize=rationalize))
    with located(str(path)):
        return read_subject(file, rationalize)


def _as_table(game: Game, title: str = "") -> dict[str, Any]:
    return {"title": title} | {key: getattr(game, key) for key in (*LABELS, "payoffs")}


def _build(*arguments: Any, **options: Any) -> Any:
    from exactgames.reductions import build  # only files with a question need the builders

    return build(*arguments, **options)
