"""The options of a play, and the strategy, the Nature and the inequalities that they name."""

from dataclasses import dataclass
from inspect import Parameter, getdoc, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import exactgames as eg
from exactgames.cli.options import read_with
from exactgames.exact.errors import InputError, located, unknown

if TYPE_CHECKING:
    from exactgames.replay.inequality import Bound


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


StrategyName = Annotated[
    str | None,
    typer.Option(
        "--strategy", metavar="NAME", help="Such as regret-matching or FILE.py:Name. By default blackwell."
    ),
]
NatureName = Annotated[
    str | None,
    typer.Option("--nature", metavar="NAME", help="Such as random, greedy, cycle:L,R or recorded:FILE."),
]
ReadHistory = Annotated[
    list[str] | None, typer.Option(metavar="WORD", help="As --read, for a recorded history: sheet=NAME.")
]
StrategyOptions = Annotated[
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


@dataclass
class PlayOptions:
    """Who plays against whom, and what is checked. An option that was not given is None."""

    strategy_name: StrategyName = None
    strategy_options: StrategyOptions = None
    nature_name: NatureName = None
    read_history: ReadHistory = None
    formulas: Formulas = None
    skipped: Skipped = None
    listing: Listing = False

    @property
    def inputs(self) -> list[str]:
        """What may be the files of the strategy and of Nature, which no output may replace."""
        return [
            (self.strategy_name or "").rpartition(":")[0].strip(),
            (self.nature_name or "").partition(":")[2].strip(),
            (self.nature_name or "").rpartition(":")[0].strip(),
        ]

    def strategy(self, problem: "eg.Problem", player: int) -> "eg.Strategy":
        from exactgames.strategies.catalog import find_builder
        from exactgames.strategies.machine import game_as_given

        name = self.strategy_name or "blackwell"
        given: dict[str, str] = {}
        for option in self.strategy_options or ():
            key, equals, value = (part.strip() for part in option.partition("="))
            conflicts = given.setdefault(key.lower().replace("-", "_"), value) != value
            if not equals or key in ("game", "target") or conflicts:
                raise InputError(
                    f"--option {option[:60]}: give each option of the strategy once, as NAME=VALUE"
                )
        takes_target = "target" in signature(find_builder(name)).parameters
        game = problem.game if takes_target else game_as_given(problem)
        return eg.make_strategy(
            name, game.for_player(player), problem.target if takes_target else None, **given
        )

    def nature(self, problem: "eg.Problem", strategy: "eg.Strategy") -> Any:
        """Her name, or the Nature herself if she comes from a file."""
        from exactgames.formats.documents import read_document

        kind, _, path = (part.strip() for part in (self.nature_name or "").partition(":"))
        if kind.lower() == "recorded":
            if not path:
                raise InputError("recorded: needs a CSV file, as in recorded:history.csv")
            with read_with("--read-history"):
                return eg.read_history(path, strategy, read=self.read_history)
        if kind.lower() == "excluding" and path:
            with located(path):
                if not (verification := eg.verify(path, problem)):
                    raise InputError(verification.statement)
                return eg.Excluding(strategy, read_document(Path(path)))
        return self.nature_name or "random"

    def bounds(self, strategy: "eg.Strategy") -> list["Bound"]:
        """The bounds of the strategy's proof, less those of --skip, and then those of --check."""
        from exactgames.replay.inequalities import claims_on

        left_out = {name.strip().casefold() for name in self.skipped or ()}
        standard = [] if "all" in left_out else claims_on(strategy)
        names = [bound.name for bound in standard]
        if standard and (misspelt := left_out.difference(map(str.casefold, names))):
            raise unknown("inequality", min(misspelt), names)
        kept = [bound for bound in standard if bound.name.casefold() not in left_out]
        return claims_on(strategy, kept, self.formulas or ())

    def bounds_of_one_run(self, strategy: "eg.Strategy") -> list["Bound"]:
        for bound in (bounds := self.bounds(strategy)):
            if isinstance(bound, eg.Rate) and bound.name in (self.formulas or ()):
                raise InputError(
                    f"--check {bound.name!r}: one run cannot check an expectation; use worst-case"
                )
        return bounds

    def __post_init__(self) -> None:
        if self.read_history and not (self.nature_name or "").strip().lower().startswith("recorded"):
            raise InputError("--read-history needs --nature recorded:FILE")
