"""The options that several commands share. A dataclass stands for all its fields in a command's signature."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import exactgames as eg
from exactgames.exact.errors import InputError

if TYPE_CHECKING:
    from exactgames.formats.chains import ChainFile

DEFAULT_TIME_LIMIT = 60.0

File = Annotated[str, typer.Argument(metavar="FILE", help="A file, or the name of a gallery example.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Override a parameter. May be repeated."),
]
Rationalize = Annotated[
    bool, typer.Option("--rationalize", help="Read a rounded decimal such as 0.3333333333333333 as 1/3.")
]
Read = Annotated[
    list[str] | None,
    typer.Option(
        "--read",
        metavar="WORD",
        help="Choose between two readings of a table, such as header, no-header, counts, rates or sheet=NAME.",
    ),
]
TargetFormula = Annotated[
    str | None, typer.Option("--target", metavar="FORMULA", help="The target, in place of the file's.")
]
Regret = Annotated[
    str | None,
    typer.Option("--regret", metavar="PLAYER", help="Ask whether this player can have no external regret."),
]
Origin = Annotated[
    str | None,
    typer.Option("--from", metavar="rows|columns", help="Which are the states that a chain's step leaves."),
]
Symbols = Annotated[
    str, typer.Option(metavar="P,Q,...", help="The names that stand as symbols in the entries.")
]
TimeLimit = Annotated[
    float, typer.Option("--time-limit", metavar="SECONDS", help="Answer 'undecided' after this long.")
]
CertificatePath = Annotated[
    Path | None, typer.Option("--certificate", metavar="OUT", help="Write the certificate to this file.")
]
Player = Annotated[
    int, typer.Option("--player", min=1, max=2, help="Who approaches: 1 chooses rows, 2 chooses columns.")
]
Jobs = Annotated[int, typer.Option("--jobs", min=1, help="How many cores to use.")]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
]


def parameters(assignments: list[str] | None) -> dict[str, str]:
    """The values given with --set."""
    values: dict[str, str] = {}
    for assignment in assignments or ():
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"--set {assignment[:60]}: write NAME=VALUE, such as t=1/5")
        if values.setdefault(name, value) != value:
            raise InputError(f"--set: {name} is given two values")
    return values


@dataclass(eq=False, repr=False)
class FileOptions:
    """How to read a file of any kind."""

    assignments: Assignments = None
    rationalize: Rationalize = False
    read: Read = None

    def keywords(self) -> dict[str, Any]:
        """These options, as `load` and the other readers take them."""
        return {
            "parameters": parameters(self.assignments),
            "rationalize": self.rationalize,
            "read": self.read,
        }

    def normal_form(self, file: str) -> "eg.NormalForm":
        return eg.read_normal_form(file, **self.keywords())


@dataclass(eq=False, repr=False)
class ProblemOptions(FileOptions):
    """How to read a game with a target."""

    target: TargetFormula = None
    regret: Regret = None

    @property
    def asks_of_a_game(self) -> bool:
        return self.target is not None or self.regret is not None

    def problem(self, file: str) -> "eg.Problem":
        from exactgames.formats.problems import load_problem

        return load_problem(file, target=self.target, regret=self.regret, **self.keywords())

    def lemma(self, file: str) -> "eg.Lemma | None":
        """The file's lemma, unless it holds something else or the options ask about a game."""
        from exactgames.formats.problems import holds_lemma

        if self.asks_of_a_game or not holds_lemma(file):
            return None
        lemma: eg.Lemma = eg.load(file, **self.keywords())
        return lemma


@dataclass(eq=False, repr=False)
class ChainOptions(FileOptions):
    """How to read a chain."""

    origin: Origin = None
    symbols: Symbols = ""

    @property
    def asks_of_a_chain(self) -> bool:
        return bool(self.origin or self.symbols)

    def chain(self, file: str) -> "ChainFile":
        symbols = self.symbols.replace(",", " ").split()
        return eg.read_chain(file, origin=self.origin, symbols=symbols, **self.keywords())


@dataclass(eq=False, repr=False)
class ProblemOrChainOptions(ChainOptions, ProblemOptions):
    """How to read a file that may hold either."""

    def __post_init__(self) -> None:
        if self.asks_of_a_game and self.asks_of_a_chain:
            raise InputError("--from and --symbols are for a chain, but --target and --regret are for a game")

    def lemma(self, file: str) -> "eg.Lemma | None":
        if (lemma := super().lemma(file)) and self.asks_of_a_chain:
            raise InputError(f"{file}: this is a lemma, and --from and --symbols are for a chain")
        return lemma


@contextmanager
def read_with(option: str) -> Iterator[None]:
    """While a command reads its second table, advice to give --read names this option instead."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error).replace("--read ", f"{option} ")) from None


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"exactgames {version('exactgames')}")
        raise typer.Exit


def overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Exact answers, with proofs, on approachability, regret and calibration.

    Start with `exactgames examples` and `exactgames decide two-machines`.
    """
