"""The `exactgames` command. Each subcommand is the function `run` of the module with its name.

A module whose command keeps to one time limit lists in `VERDICT_KEYS` the JSON keys that are null if it runs out.
"""

import gc
import io
import sys
from importlib import import_module
from signal import SIGINT
from typing import TYPE_CHECKING

from exactgames.cli import supervisor

if TYPE_CHECKING:
    import typer

COMMANDS = (
    "decide", "verify", "show", "check", "examples", "margin", "threshold", "bset", "weak-value",
    "invariant", "value", "equilibrium", "convert", "replay", "worst-case", "self-play", "score", "grade",
    "report",
)  # fmt: skip


def application(names: tuple[str, ...] = COMMANDS) -> "typer.Typer":
    # Imported here, so that `main` can catch a Ctrl-C that comes while they load.
    import typer

    from exactgames.cli.overview import overview
    from exactgames.cli.running import guarded

    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(overview)
    for name in names:
        module = import_module(f"{__name__}.{name.replace('-', '_')}")
        app.command(name)(guarded(module.run, getattr(module, "VERDICT_KEYS", ())))
    return app


def prepare_process() -> None:
    supervisor.continue_in_child()
    from exactgames.limits.processes import start_without_blas_threads

    start_without_blas_threads()
    if isinstance(sys.stdout, io.TextIOWrapper):  # labels may hold letters that the terminal's encoding lacks
        sys.stdout.reconfigure(errors="backslashreplace")


def main() -> None:
    # Loading only the command that was asked for keeps start-up short.
    first = sys.argv[1] if len(sys.argv) > 1 else ""
    try:
        prepare_process()
        application((first,) if first in COMMANDS else () if first == "--version" else COMMANDS)()
    except KeyboardInterrupt:
        sys.exit(128 + SIGINT)
    finally:
        gc.freeze()  # spares the last collection, which takes as long as a small problem
