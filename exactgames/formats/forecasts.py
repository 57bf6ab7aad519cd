"""A record of forecasts and outcomes, from CSV."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.numbers import Vector, normalized
from exactgames.formats.tables import Row, Table, folded, is_number, read_table
from exactgames.strategies.calibration.grids import as_forecast, point_masses
from exactgames.strategies.calibration.scores import Record

FORECAST_HEADINGS = ("forecast", "probability", "prediction", "predicted", "prob", "p", "y prob", "y pred")
OUTCOME_HEADINGS = ("outcome", "observed", "actual", "result", "label", "y", "y true")
_ANSWERS = {"no": 0, "false": 0, "n": 0, "yes": 1, "true": 1, "y": 1}


def read_forecasts(
    path: str | Path,
    *,
    forecast: Sequence[str] = (),
    outcome: str | None = None,
    event: str | None = None,
    normalize: bool = False,
    rationalize: bool = False,
) -> Record:
    """Read one forecast and its outcome from each row.

    With two outcomes, one column holds the chance of an event, and the outcome is 1 or 0, yes or no, true or
    false, or else is compared with `event`. With more, each outcome heads a column of chances, and the
    outcome column names one. `forecast` and `outcome` are headings, for when the usual ones are not used; a
    file with no header has the outcome last. `normalize` scales each row's chances to sum to 1.
    """
    with located(str(path)):
        table = read_table(path, rationalize=rationalize)
        rows, chances, happened, names = _layout(
            table, [forecast] if isinstance(forecast, str) else forecast, outcome
        )
        if not rows:
            raise InputError("there are no forecasts below the header")
        if normalize and not forecast and names:
            _check_complete(table, chances, happened)
        if event is not None and len(chances) > 1:
            raise InputError("--event goes with one column of forecasts")
        # Real records repeat their rows, so each different one is read once, where it first stands.
        keys = [tuple([row.cells[j] for j in (*chances, happened)]) for row in rows]
        first = dict(zip(reversed(keys), reversed(rows)))
        size, counts = max(len(chances), 2), dict[Vector, list[int]]()
        for key, times in Counter(keys).items():
            row = first[key]
            counts.setdefault(_forecast(table, row, chances, normalize), [0] * size)[
                _outcome(table, row, happened, names, event)
            ] += times
        if event is not None:
            _check_event(event, {folded(key[-1]) for key in first})
        return Record(counts, point_masses(size), tuple(names))


def _layout(
    table: Table, forecast: Sequence[str], outcome: str | None
) -> tuple[Sequence[Row], list[int], int, list[str]]:
    """The rows of data, the columns of the chances and of the outcome, and the outcomes' names."""
    header, *rows = table.rows
    *others, last = range(len(header.cells))
    if not others:
        raise InputError("a column of forecasts and a column of outcomes are needed")

    def named(heading: str) -> int:
        if (column := table.column(heading)) is None:
            raise unknown("column", heading, header.cells)
        return column

    happened = _usual(table, OUTCOME_HEADINGS, "--outcome") if outcome is None else named(outcome)
    if happened is None and not forecast and is_number(header.cells[0]):
        if len(others) > 1:
            raise InputError(f"line {header.line}: a file with more than two columns needs a header")
        return table.rows, others, last, []
    if happened is None:
        raise InputError(f"line {header.line}: no column is headed 'outcome'; name one with --outcome")
    if forecast:
        chances = list(dict.fromkeys(map(named, forecast)))
    elif (single := _usual(table, FORECAST_HEADINGS, "--forecast")) is not None:
        chances = [single]
    else:
        seen = set(map(folded, {row.cells[happened] for row in rows}))
        chances = [j for j, heading in enumerate(header.cells) if heading and folded(heading) in seen]
        if len(chances) < 2:
            raise InputError(f"line {header.line}: no column is headed 'forecast'; name one with --forecast")
    if happened in chances:
        raise InputError("the forecasts and the outcomes must be in different columns")
    return rows, chances, happened, [folded(header.cells[j]) for j in chances] if chances[1:] else []


def _usual(table: Table, headings: Sequence[str], option: str) -> int | None:
    if len(found := [heading for heading in headings if table.column(heading) is not None]) > 1:
        raise InputError(f"columns {found[0]!r} and {found[1]!r} could both be meant: name one with {option}")
    return table.column(*found)


def _forecast(table: Table, row: Row, columns: Sequence[int], normalize: bool) -> Vector:
    chances = tuple([table.number(row, j) for j in columns])
    scaled = normalize and len(chances) > 1
    for j, chance in zip(columns, chances):
        if chance.numerator < 0 or (chance.numerator > chance.denominator and not scaled):
            raise InputError(
                f"{table.place(row, j)}: {row.cells[j][:40]!r} is not between 0 and 1; "
                "a percentage needs its % sign"
            )
    if len(chances) == 1:
        return chances
    if sum(chances) != 1 and not (scaled and any(chances)):
        raise InputError(
            f"line {row.line}: the chances do not sum to 1; name each outcome's column with --forecast, "
            "or scale them with --normalize"
        )
    return as_forecast(normalized(chances))


def _outcome(table: Table, row: Row, column: int, names: Sequence[str], event: str | None) -> int:
    if not (cell := folded(row.cells[column])):
        raise InputError(f"{table.place(row, column)}: the outcome is missing")
    if names:
        if cell not in names:
            with located(table.place(row, column)):
                raise unknown("outcome", row.cells[column], names)
        return names.index(cell)
    if event is not None:
        return int(cell == folded(event))
    if cell in _ANSWERS:
        return _ANSWERS[cell]
    if not is_number(cell) or (value := table.number(row, column)) not in (0, 1):
        raise InputError(
            f"{table.place(row, column)}: the outcome {row.cells[column][:40]!r} is not 0, 1, yes or no; "
            "say with --event which outcome was forecast"
        )
    return int(value)


def _check_event(event: str, outcomes: set[str]) -> None:
    """An event that never happens beside two other outcomes is taken for a slip of the pen."""
    if folded(event) not in outcomes and len(outcomes) > 1:
        raise unknown("event", event, outcomes)


def _check_complete(table: Table, chances: Sequence[int], happened: int) -> None:
    """An outcome that never happened is not found by its heading, and scaling would hide the loss."""
    for j, (heading, cell) in enumerate(zip(table.rows[0].cells, table.rows[1].cells)):
        if j not in chances and j != happened and is_number(cell):
            raise InputError(f"column {heading[:40]!r} may hold chances too: name them all with --forecast")
