"""The `exactgames` command. Each subcommand is the function `run` of the module with its name."""

import gc
import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from exactgames.cli.common import guarded

COMMANDS = (
    "decide", "verify", "show", "check", "examples", "margin", "threshold", "bset", "weak-value",
    "invariant", "value", "equilibrium", "convert", "replay", "worst-case", "self-play", "score", "grade",
    "report",
)  # fmt: skip


def application(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_overview)
    for name in names:
        app.command(name)(guarded(import_module(f"{__name__}.{name.replace('-', '_')}").run))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"exactgames {version('exactgames')}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Exact answers, with proofs, on approachability, regret and calibration.

    Start with `exactgames examples` and `exactgames decide two-machines`.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # labels may hold letters that the terminal's encoding lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    # Loading only the command that was asked for keeps start-up short.
    first = sys.argv[1] if len(sys.argv) > 1 else ""
    try:
        application((first,) if first in COMMANDS else () if first == "--version" else COMMANDS)()
    finally:
        gc.freeze()  # spares the last collection, which takes as long as a small problem
