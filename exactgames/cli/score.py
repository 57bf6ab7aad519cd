"""`exactgames score`."""

from pathlib import Path
from typing import Annotated

import typer

from exactgames.cli.common import AsJson, Rationalize, Read, finish


def run(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table of forecasts and outcomes.")],
    forecast: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="The column of chances. Repeat it for each of many outcomes."),
    ] = None,
    outcome: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="The column of outcomes. Repeat it if each has a column of 0 and 1."
        ),
    ] = None,
    count: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column that says how often each line happened.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Set this column aside. May be repeated.")
    ] = None,
    event: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The outcome whose chance was forecast.")
    ] = None,
    epsilon: Annotated[str, typer.Option(metavar="EPS", help="The error that the ε-scores allow.")] = "1/20",
    grid: Annotated[
        int | None, typer.Option(metavar="STEPS", min=1, help="Round the forecasts to multiples of 1/STEPS.")
    ] = None,
    normalize: Annotated[
        bool, typer.Option("--normalize", help="Scale each row's chances to sum to 1.")
    ] = False,
    rationalize: Rationalize = False,
    read: Read = None,
    as_json: AsJson = False,
) -> None:
    """Score the calibration of a record of forecasts and outcomes, exactly."""
    from exactgames.formats.forecasts import read_forecasts
    from exactgames.strategies.calibration.summary import score

    record = read_forecasts(
        file,
        forecast=forecast or (),
        outcome=outcome,
        count=count,
        ignore=ignore or (),
        event=event,
        normalize=normalize,
        rationalize=rationalize,
        read=read,
    )
    finish(score(record, epsilon=epsilon, grid=grid), as_json)
