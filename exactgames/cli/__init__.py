"""The `exactgames` command. Each module here holds one subcommand, as a function named `run`."""

import sys
from importlib import import_module

import typer

COMMANDS = (
    "decide", "verify", "show", "check", "examples", "margin", "threshold", "bset", "weak-value",
    "invariant", "value", "equilibrium", "convert", "replay", "worst-case", "score", "report", "grade",
)  # fmt: skip


def application(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Exact answers, with proofs, on approachability, regret and calibration.")(lambda: None)
    for name in names:
        app.command(name)(import_module(f"{__name__}.{name.replace('-', '_')}").run)
    return app


def main() -> None:
    # Loading only the command that was asked for keeps start-up short.
    application(tuple(name for name in sys.argv[1:2] if name in COMMANDS) or COMMANDS)()
