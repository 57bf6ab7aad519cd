"""The `exactgames` command: one module for each subject, and in it one function for each subcommand.

typer reads a function's parameters as its options, and `options` has those that are shared. The function loads
its file, calls the library and hands the result to `common.finish`. `running` holds it to its time limit and
turns each way of ending into words and a `status`; `supervisor` answers for it if it is stuck.
"""

import gc
import io
import sys
from collections.abc import Iterable
from importlib import import_module
from signal import SIGINT
from typing import TYPE_CHECKING

from exactgames.cli import supervisor

if TYPE_CHECKING:
    import typer

_SUBJECTS = {
    "approach": ("decide", "margin", "threshold", "bset", "weak-value"),
    "lemmas": ("prove",),
    "files": ("verify", "show", "check", "examples"),
    "games": ("value", "equilibrium", "convert", "invariant"),
    "plays": ("replay", "worst-case", "self-play", "score"),
    "classroom": ("grade", "report"),
}
COMMANDS = {command: subject for subject, commands in _SUBJECTS.items() for command in commands}
# Loading the libraries makes no garbage. Python's usual 700 spent a measured 8 to 14 ms of start-up looking for it.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def application(names: Iterable[str] = COMMANDS) -> "typer.Typer":
    # Imported here, so that `main` can catch a Ctrl-C that comes while they load.
    import typer

    from exactgames.cli.options import overview

    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(overview)
    for name in names:
        subject = import_module(f"{__name__}.{COMMANDS[name]}")
        app.command(name)(getattr(subject, name.replace("-", "_")))
    return app


def prepare_process() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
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
