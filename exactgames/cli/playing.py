"""What `replay` and `worst-case` share: the strategy, the Nature and the inequalities that options name."""

from collections.abc import Sequence
from inspect import Parameter, getdoc, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from exactgames.cli.common import AsRead, Result
from exactgames.exact.errors import InputError, located, unknown

if TYPE_CHECKING:
    from exactgames.problems.problem import Problem
    from exactgames.replay.inequality import Bound
    from exactgames.strategies.machine import Strategy


def _list_names(wanted: bool) -> None:
    if not wanted:
        return
    from exactgames.replay.catalog import NATURES
    from exactgames.strategies.catalog import STRATEGIES, options_of

    def summary(builder: Any) -> str:
        return " ".join((getdoc(builder) or "").partition("\n\n")[0].split())

    print("Strategies, with their options:")
    for name, builder in STRATEGIES.items():
        options = (
            key if default in (None, Parameter.empty) else f"{key}={default}"
            for key, default in options_of(builder).items()
        )
        print(f"  {' '.join([name, *(f'[{option}]' for option in options)])}\n      {summary(builder)}")
    print("Natures:")
    for name, nature in NATURES.items():
        print(f"  {name}\n      {summary(nature)}")
    print("  recorded:FILE\n      A history from a CSV file.")
    raise typer.Exit


Name = Annotated[
    str, typer.Option("--strategy", metavar="NAME", help="Such as blackwell or regret-matching.")
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="An option of the strategy. May be repeated."),
]
Formulas = Annotated[
    list[str] | None,
    typer.Option(
        "--check",
        metavar="FORMULA",
        help="Also check this, such as 'next_d2 <= d2 + 4/n^2'. May be repeated.",
    ),
]
Skipped = Annotated[
    list[str] | None,
    typer.Option("--skip", metavar="NAME", help="Leave out an inequality, or 'all'. May be repeated."),
]
Listing = Annotated[
    bool, typer.Option("--list", is_eager=True, callback=_list_names, help="List the strategies and Natures.")
]
TimeLimit = Annotated[
    float | None, typer.Option("--time-limit", metavar="SECONDS", min=0, help="Stop after this long.")
]


def strategy_for(problem: "Problem", name: str, options: Sequence[str] | None, player: int) -> "Strategy":
    from exactgames.strategies.catalog import find_builder, make_strategy

    given: dict[str, str] = {}
    for option in options or ():
        key, equals, value = (part.strip() for part in option.partition("="))
        if (
            not equals
            or key in ("game", "target")
            or given.setdefault(key.lower().replace("-", "_"), value) != value
        ):
            raise InputError(f"--option {option[:60]}: give each option of the strategy once, as NAME=VALUE")
    if (
        problem.reduction
        and "payoffs" in problem.source
        and "target" not in signature(find_builder(name)).parameters
    ):
        # A strategy without a target builds its own vector game from the payoffs that the file gives.
        problem = problem.from_table(
            {key: value for key, value in problem.source.items() if key != "question"}
        )
    return make_strategy(name, problem.game.for_player(player), problem.target, **given)


def nature_for(problem: "Problem", strategy: "Strategy", nature: str) -> tuple[Any, list[str]]:
    """Her name, or the Nature herself if she comes from a file; and that file."""
    name, _, path = (part.strip() for part in nature.partition(":"))
    if name.lower() == "recorded":
        from exactgames.formats.histories import read_history

        if not path:
            raise InputError("recorded: needs a CSV file, as in recorded:history.csv")
        return read_history(path, strategy), [path]
    if name.lower() == "excluding" and path:
        from exactgames.formats.certificates import verify
        from exactgames.formats.documents import read_document
        from exactgames.replay import Excluding

        with located(path):
            if not (verification := verify(path, problem)):
                raise InputError(verification.statement)
            return Excluding(strategy, read_document(Path(path))), [path]
    return nature, []


def as_read(problem: Any, nature: Any, result: Result, as_json: bool) -> AsRead:
    """A history's reading is for people: in JSON, the replay of an exported run is that run."""
    return AsRead((*problem.reading, *(() if as_json else getattr(nature, "reading", ()))), result)


def claims_for(
    strategy: "Strategy", formulas: Sequence[str] | None, skipped: Sequence[str] | None
) -> list["Bound"]:
    from exactgames.replay.inequalities import claims_on, standard_inequalities

    left_out = {name.strip().casefold() for name in skipped or ()}
    standard = [] if "all" in left_out else standard_inequalities(strategy)
    names = [claim.name for claim in standard]
    for name in left_out - {"all", *map(str.casefold, names)} if standard else ():
        raise unknown("inequality", name, names)
    return claims_on(
        strategy, [claim for claim in standard if claim.name.casefold() not in left_out], formulas or ()
    )
