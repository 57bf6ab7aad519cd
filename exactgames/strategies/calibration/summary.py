"""All the scores of a record at once."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Any

from exactgames.exact.balls import Ball, Real, enclosure, written
from exactgames.exact.errors import InputError
from exactgames.exact.result import Json, Result
from exactgames.exact.words import aligned, plain, text
from exactgames.strategies.calibration.grids import Grid, label
from exactgames.strategies.calibration.scores import Record
from exactgames.tables.arguments import to_count, to_positive
from exactgames.tables.choices import Reading

_BINS_SHOWN, _LONGEST_SHOWN = 25, 24  # lines and characters that fit a screen
_MAX_GRID_SCORED = 500  # `grid_score` compares each forecast with each point of the grid

MEANINGS = {
    "brier": "mean of ‖ω − p‖²",
    "squared_error": "Σ f‖ω̄ − p‖², the part of it that is miscalibration",
    "mean_error": "Σ f‖ω̄ − p‖",
    "largest_error": "max f‖ω̄ − p‖",
    "epsilon_score": "max f(‖ω̄ − p‖ − ε)⁺",
    "ball_score": "the same on the forecasts within ε of a centre",
    "box_score": "max ‖Σ(ω − p)‖∞/n on an interval or box of forecasts",
    "set_score": "the same on any set of forecasts",
    "smooth_score": "max ‖Σ g(p)(ω − p)‖/n on the grid's hat functions g",
    "grid_score": "max f(‖ω̄ − p‖² − the same for the nearest grid point)",
}


@dataclass(frozen=True, repr=False)
class Scores(Result):
    """The scores of `MEANINGS` by name; None where one does not apply or is past its limit."""

    record: Record
    """After any rounding."""
    epsilon: Fraction
    steps: int | None
    scores: dict[str, Real | None]

    def __getitem__(self, name: str) -> Real | None:
        return self.scores[name]

    @property
    def reading(self) -> Reading:
        return self.record.reading

    def content(self) -> Json:
        def exact(value: Real | None) -> Any:
            if isinstance(value, Ball):
                return dict(zip(("lower", "upper"), enclosure(value)))
            return None if value is None else Fraction(value)

        return {
            "stages": self.record.stages,
            "outcomes": self.record.names or None,
            "epsilon": self.epsilon,
            "grid": self.steps,
            **{name: exact(value) for name, value in self.scores.items()},
            "bins": [entry._asdict() for entry in self.record.bins()],
        }

    def headline(self) -> str:
        made = f"{self.record.stages} forecasts with {len(self.record.counts)} different values"
        if not self.steps:
            return f"{made}; ε = {text(self.epsilon)}."
        return (
            f"{made}, rounded to multiples of 1/{text(self.steps)}; ε = {text(self.epsilon)}.\n"
            "brier and smooth_score are those of the forecasts as given."
        )

    def reasons(self) -> list[str]:
        rows = [("score", "about", "exactly", "meaning")]
        for name, value in self.scores.items():
            if value is not None:
                is_short = not isinstance(value, Ball) and len(text(value)) <= _LONGEST_SHOWN
                rows.append((name, f"{float(value):.6f}", written(value) if is_short else "", MEANINGS[name]))
        lines = ["", *aligned(rows), ""]
        if len(self.record.counts) > _BINS_SHOWN:
            return [*lines, "Scores by value need repeated forecasts: round them with --grid."]
        bins = [(label(p), text(stages), label(mean)) for p, mean, stages in self.record.bins()]
        names = self.record.names[1:] if len(self.record.names) == 2 else self.record.names
        forecast = f"forecast p of {plain(', '.join(names))}" if names else "forecast p"
        return lines + aligned([(forecast, "stages", "mean outcome ω̄"), *bins])


def score(record: Record, *, epsilon: Any = "1/20", grid: Any = None) -> Scores:
    """The calibration scores of a record. With `grid`, those that need bins round to multiples of 1/grid.

    >>> score(Record.of([0.7, 0.7, 0.2], [1, 0, 0]))["mean_error"]
    Fraction(1, 5)
    """
    if not isinstance(record, Record):
        raise InputError(
            "a Record is needed: make one with read_forecasts(table), or Record.of(forecasts, outcomes)"
        )
    radius, size = to_positive(epsilon, "epsilon"), len(record.outcomes)
    steps = None if grid is None else to_count(grid, "grid")
    made = record.rounded(steps) if steps else record
    scored = steps and comb(steps + size - 1, size - 1) <= _MAX_GRID_SCORED
    scores = {
        "brier": record.brier(),
        "squared_error": made.squared_error(),
        "mean_error": made.mean_error(),
        "largest_error": made.largest_error(),
        "epsilon_score": made.largest_error(radius),
        "ball_score": made.ball_score(radius) if size == 2 else None,
        "box_score": made.box_score(),
        "set_score": made.set_score(),
        "smooth_score": record.smooth_score(steps) if steps else None,
        "grid_score": made.grid_score(Grid.regular(steps, size)) if steps and scored else None,
    }
    return Scores(made, radius, steps, scores)
