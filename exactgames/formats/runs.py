"""Runs as CSV and JSON Lines, written stage by stage; and a worst Nature as CSV."""

import json
from collections.abc import Iterable
from typing import Any, TextIO

from exactgames.exact.balls import Ball, written
from exactgames.exact.words import text
from exactgames.formats.csv.cells import write_rows
from exactgames.replay.inequality import Bound, Inequality
from exactgames.replay.run import StageRecord
from exactgames.replay.stage import Stage
from exactgames.replay.wording import check_json


def _stage_cells(at: Stage) -> dict[str, Any]:
    """Names of quantities are put in brackets, so that none can be taken for a fixed heading."""
    quantities = {f"[{name}]": value for name, value in at.strategy.quantities(at.state).items()}
    return {"n": at.n, "d2": at.squared_distance} | quantities


def _line(cells: Iterable[Any]) -> list[Any]:
    return [written(cell) if isinstance(cell, Ball) else cell for cell in cells]


class CsvExport:
    """An observer for `replay` that writes a line for each n: the stage, its mix, the move and the checks."""

    def __init__(self, stream: TextIO, claims: Iterable[Bound]) -> None:
        self.stream = stream
        self.names = [claim.name for claim in claims if isinstance(claim, Inequality)]

    def __call__(self, record: StageRecord) -> None:
        at, strategy = record.at, record.at.strategy
        cells = _stage_cells(at)
        if not at.n:
            sides = [f"{name} {side}" for name in self.names for side in ("left", "right", "slack")]
            write_rows(
                self.stream, [[*cells, *(f"P({row})" for row in strategy.rows), "row", "column", *sides]]
            )
        move = (
            (strategy.rows[record.move[0]], strategy.columns[record.move[1]]) if record.move else (None, None)
        )
        line = [*cells.values(), *at.mix, *move]
        for name in self.names:
            line += (
                [check.left, check.right, check.slack] if (check := record.checks.get(name)) else [None] * 3
            )
        write_rows(self.stream, [_line(line)])


class JsonLinesExport:
    """An observer for `replay` that writes a JSON object for each n."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def __call__(self, record: StageRecord) -> None:
        at, strategy = record.at, record.at.strategy
        line = {
            "n": at.n,
            "squared_distance": written(at.squared_distance),
            "quantities": {name: written(value) for name, value in strategy.quantities(at.state).items()},
            "mix": list(map(text, at.mix)),
            "row": record.move and strategy.rows[record.move[0]],
            "column": record.move and strategy.columns[record.move[1]],
            "checks": {name: check_json(strategy, check) for name, check in record.checks.items()},
        }
        self.stream.write(json.dumps(line) + "\n")


def write_nature(stream: TextIO, moves: Iterable[tuple[Stage, int, int | None]]) -> None:
    """The column of a worst Nature at each stage that can arise, and the row where she picks a free move."""
    for at, b, a in moves:
        cells = _stage_cells(at)
        if not at.n:
            write_rows(stream, [[*cells, "row", "column"]])
        write_rows(
            stream,
            [_line([*cells.values(), None if a is None else at.strategy.rows[a], at.strategy.columns[b]])],
        )
