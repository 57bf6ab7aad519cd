"""What `exactgames` says and accepts before the name of a command."""

from typing import Annotated

import typer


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
