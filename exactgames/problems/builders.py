"""The `question` of a problem file: which builder it names, and with what arguments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from exactgames import reductions
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.words import text
from exactgames.formulas.targets import read_target
from exactgames.model.game import Game
from exactgames.reductions.reduction import Reduction
from exactgames.sets.target import Target
from exactgames.tables.containers import is_sequence, listed
from exactgames.tables.keys import read_number


class _Kind(NamedTuple):
    """A builder, the file's own keys that it takes, and the question's keys that it needs and allows."""

    builder: Callable[..., Reduction]
    takes: tuple[str, ...]
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


_GAME, _BOTH, _REGRET = ("payoffs",), ("payoffs", "target"), ("tolerance", "losses")
KINDS = {
    "external-regret": _Kind(reductions.external_regret_game, _GAME, (), _REGRET),
    "internal-regret": _Kind(reductions.internal_regret_game, _GAME, (), _REGRET),
    "swap-regret": _Kind(reductions.swap_regret_game, _GAME, (), _REGRET),
    "phi-regret": _Kind(reductions.phi_regret_game, _GAME, ("maps",), _REGRET),
    "blackwell": _Kind(reductions.blackwell_game, _GAME, (), ("form", *_REGRET)),
    "calibration": _Kind(
        reductions.calibration_game, (), ("grid",), ("outcomes", "tolerance", "norm", "weights")
    ),
    "incomplete-information": _Kind(reductions.incomplete_information_game, _GAME, ("guarantee",)),
    "activation": _Kind(reductions.activation_game, _BOTH, ("active",)),
    "durations": _Kind(reductions.duration_game, _BOTH, ("durations",)),
    "polytopes": _Kind(reductions.polytope_game, _BOTH, (), ("player", "nature")),
    "information": _Kind(reductions.information_game, _BOTH),
}
_NUMERIC = ("tolerance", "grid", "weights", "guarantee", "active", "durations", "player", "nature")


def build(
    table: Any, game: Game | None, target: Target | None, parameters: Mapping[str, Fraction]
) -> Reduction:
    """The reduction that a table asks for: its `kind` names the builder, and other keys are arguments.

    `game` and `target` are those of the file, if it has them. Numbers and sets may use its `parameters`.

    >>> build({"kind": "calibration", "grid": 2, "tolerance": "1/4"}, None, None, {}).question
    'Can the forecaster keep the frequencies after each forecast within 1/4 of it?'
    """
    with located("question"):
        name, kind, arguments = _read_keys(table)
        for key, value in arguments.items():
            if key in ("player", "nature") and game and not is_sequence(value):
                with located(key):
                    arguments[key] = read_target(
                        value, game.rows if key == "player" else game.columns, parameters
                    )
            elif key in _NUMERIC:
                arguments[key] = _numbers(value, key, parameters)
        given = {"payoffs": game, "target": target}
        for key, value in given.items():
            if (value is None) == (key in kind.takes):
                raise InputError(f"{name} {'needs' if value is None else 'does not use'} the file's `{key}`")
        reduction = kind.builder(*(given[key] for key in kind.takes), **arguments)
    if name == "blackwell" or not {"tolerance", "guarantee"} & arguments.keys() or not _has_fixed_grid(table):
        return reduction
    written_out = partial(_written_out, reduction.game, table, arguments.get("tolerance"))
    return replace(reduction, written_out=written_out)


def _has_fixed_grid(table: Mapping[str, Any]) -> bool:
    try:
        _numbers(table.get("grid", ()), "grid", {})
    except InputError:
        return False
    return True


def _written_out(game: Game, table: Mapping[str, Any], tolerance: Any) -> dict[str, Any]:
    bound = table.get("tolerance", table.get("guarantee"))
    if "norm" in table:
        return {"payoffs": game.payoffs, "target": {"ball": {"radius": bound, "norm": table["norm"]}}}
    if "grid" not in table:
        return {"payoffs": game.payoffs, "target": {"box": {"upper": bound}}}
    block = game.dimension // len(game.rows)  # each forecast pays its tolerance in its own coordinates

    def moving(a: int, payoff: Sequence[Fraction]) -> list[Any]:
        return [f"{text(z + tolerance)} - ({bound})" if k // block == a else z for k, z in enumerate(payoff)]

    payoffs = [[moving(a, payoff) for payoff in row] for a, row in enumerate(game.payoffs)]
    return {"payoffs": payoffs, "target": {"box": {"upper": 0}}}


def _read_keys(table: Any) -> tuple[str, _Kind, dict[str, Any]]:
    arguments = dict(table) if isinstance(table, Mapping) else {"kind": table}
    if not isinstance(written := arguments.pop("kind", None), str):
        raise InputError(f"its `kind` is needed, one of {', '.join(KINDS)}")
    name = "-".join(written.lower().replace("_", " ").replace("φ", "phi").split())
    if name not in KINDS:
        raise unknown("kind", written, KINDS)
    kind = KINDS[name]
    for key in arguments:
        if key not in (allowed := (*kind.required, *kind.optional)):
            # In TOML, a key of the file that is typed below [question] lands in this table.
            raise InputError(
                f"{unknown('key', str(key), allowed)} (keys of the file itself go above [question])"
            )
    if missing := [key for key in kind.required if key not in arguments]:
        raise InputError(f"{name} needs the key `{missing[0]}`")
    if not isinstance(arguments.get("losses", False), bool):
        raise InputError("losses: must be true or false")
    return name, kind, arguments


def _numbers(value: Any, place: str, parameters: Mapping[str, Fraction], depth: int = 3) -> Any:
    if depth and is_sequence(value):
        entries = enumerate(listed(value, place))
        return [_numbers(entry, f"{place}[{i}]", parameters, depth - 1) for i, entry in entries]
    with located(place):
        return value if isinstance(value, bool) else read_number(value, parameters)
