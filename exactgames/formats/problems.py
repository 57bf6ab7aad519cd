"""Loading a file of any kind, by its path or its name in the gallery. Only the reader that it needs is imported."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.exact.words import shown
from exactgames.formats.documents import is_lemma, read_subject
from exactgames.formats.files import is_nfg, is_table, locate
from exactgames.formats.nfg import read_nfg
from exactgames.model.game import Game
from exactgames.model.normal_form import NormalForm
from exactgames.model.question import to_normal_form
from exactgames.problems.problem import LABELS, Problem
from exactgames.tables.choices import Read, Reading, to_choices
from exactgames.tables.keys import Keys


def load(
    path: str | Path, parameters: Keys | None = None, rationalize: bool = False, *, read: Read = None
) -> Any:
    """What a file, or the gallery's example of this name, holds.

    That is a `Problem` for a problem file, a `ChainFile` for a file with the key `matrix`, a `Lemma` for one
    with the key `claim`, and a `NormalForm` for Gambit's .nfg.
    A table gives a `Problem`, which the functions on chains take too, unless it can only be
    a chain. `parameters` override the file's own. With `rationalize`, a decimal such as 0.3333333333333333 is
    read as the fraction that was rounded to it. `read` chooses between a table's readings, as --read does.

    >>> load("two-machines", parameters={"t": "1/5"}).target
    <Polyhedron {5 z1 <= 1, 5 z2 <= 1}>
    """
    file = locate(path)
    if is_nfg(file) and not parameters:
        return read_nfg(file)
    if not is_table(file):
        table, _ = _read_keys(path, rationalize, read)
        with located(str(path)):
            return from_table({**table, "read": read} if read and "matrix" in table else table, parameters)
    if not _said_chain(read):
        try:
            return load_problem(path, parameters, rationalize, read=read)
        except InputError:
            if not holds_chain(path, read):
                raise
    from exactgames.formats.chains import read_chain

    return read_chain(path, parameters=parameters, rationalize=rationalize, read=read)


def from_table(table: Keys, parameters: Keys | None = None) -> Any:
    """The lemma, the chain or the problem that a file's keys describe."""
    if is_lemma(table):
        from exactgames.lemmas.lemma import Lemma

        return Lemma.from_table(table, parameters)
    if "matrix" in table:
        from exactgames.formats.chains import chain_from_document

        return chain_from_document(table, parameters)
    return Problem.from_table(table, parameters)


def load_problem(
    path: str | Path,
    parameters: Keys | None = None,
    rationalize: bool = False,
    *,
    target: Any = None,
    regret: int | str | None = None,
    read: Read = None,
) -> Problem:
    """As `load`, but always a `Problem`. `target`, a formula or a table, replaces the file's.

    In a .nfg game the first player chooses rows, Nature chooses for all the others, and the coordinates
    u1, u2, ... are the players' payoffs. `regret`, a player's number or name, asks instead whether that
    player can have no external regret.
    """
    if regret is not None:
        if target is not None:
            raise InputError("a question on regret has its own target; give one of the two")
        form = load_normal_form(path, parameters, rationalize, read)
        game = _as_keys(form.player_game(regret), form.title)
        problem = Problem.from_table(game | {"question": "external-regret"}).with_reading(form.reading)
        return _for_player(problem, form, regret)
    table, reading = _read_keys(path, rationalize, read)
    with located(str(path)):
        if "matrix" in table:
            raise InputError("this is a chain, and a game is needed; `exactgames invariant` takes chains")
        if is_lemma(table):
            raise InputError("this is a lemma, and a game is needed; `exactgames prove` takes lemmas")
        if target is not None:
            table = {**table, "target": target, "expect": {}}
        problem = Problem.from_table(table, parameters)
    return problem.with_reading(reading)


def load_normal_form(path: str | Path, parameters: Keys | None, rationalize: bool, read: Read) -> NormalForm:
    """`read_normal_form` without its shortcut for bare tables."""
    if is_nfg(file := locate(path)) and not parameters:
        return read_nfg(file)
    problem = load_problem(path, parameters, rationalize, read=read)
    with located(str(path)):
        return to_normal_form(problem)


def _for_player(problem: Problem, form: NormalForm, player: int | str) -> Problem:
    """Say whose payoffs the table holds, since for any player but the first it has been turned."""
    name = shown(form.players[form.player_index(player)])
    whose = f"The row player is {name}, and Nature chooses for all the others."
    assert problem.reduction
    return replace(problem, reduction=replace(problem.reduction, step=f"{whose} {problem.reduction.step}"))


def holds_lemma(path: str | Path) -> bool:
    file = locate(path)
    return not (is_table(file) or is_nfg(file)) and is_lemma(_read_keys(path, False, None)[0])


def holds_chain(path: str | Path, read: Read = None) -> bool | None:
    """Whether the file is a chain, or a game. None for a table that can be either, such as a square of counts.

    A table is a chain if it names from and to, or its rows are probabilities. It is a game if it is not
    square, has a negative entry off the diagonal, or names its rows and its columns apart.
    """
    if not is_table(file := locate(path)):
        return "matrix" in _read_keys(path, False, None)[0]
    if (said := _said_chain(read)) is not None:
        return said
    from exactgames.formats.csv.cells import read_table
    from exactgames.formats.csv.chains import table_holds_chain

    with located(str(path)):
        return table_holds_chain(read_table(file, rationalize=True, read=read), to_choices(read))


def _said_chain(read: Read) -> bool | None:
    choices = to_choices(read)
    return True if choices.says("counts") is not None else choices.says("chain")


def _read_keys(path: str | Path, rationalize: bool, read: Read) -> tuple[Keys, Reading]:
    file = locate(path)
    if is_nfg(file):
        form = read_nfg(file)
        return _as_keys(form.vector_game(), form.title), ()
    if is_table(file):
        from exactgames.formats.csv.games import read_csv_game

        game = read_csv_game(path, rationalize=rationalize, read=read)
        return _as_keys(game), game.reading
    with located(str(path)):
        return read_subject(file, rationalize), ()


def _as_keys(game: Game, title: str = "") -> dict[str, Any]:
    return {"title": title} | {key: getattr(game, key) for key in (*LABELS, "payoffs")}
