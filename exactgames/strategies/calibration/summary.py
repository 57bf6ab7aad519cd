"""All the scores of a record at once."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Any

from exactgames.exact.balls import Ball, Real, enclosure
from exactgames.exact.errors import InputError
from exactgames.exact.result import Displayed
from exactgames.exact.words import aligned, plain, text
from exactgames.strategies.calibration.grids import Grid, label
from exactgames.strategies.calibration.scores import Record
from exactgames.tables.arguments import to_count, to_positive
from exactgames.tables.choices import reading_json

_BINS_SHOWN = 25
_LONGEST_SHOWN = 24
_MAX_GRID_SCORED = 500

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
class Scores(Displayed):
    """The scores of `MEANINGS` by name; None where one does not apply or is past its limit."""

    record: Record
    """After any rounding."""
    epsilon: Fraction
    steps: int | None
    scores: dict[str, Real | None]

    def __getitem__(self, name: str) -> Real | None:
        return self.scores[name]

    def to_json(self) -> dict[str, Any]:
        def written(value: Real | None) -> Any:
            if isinstance(value, Ball):
                return dict(zip(("lower", "upper"), map(text, enclosure(value))))
            return None if value is None else text(value)

        return {
            **reading_json(self.record.reading),
            "stages": self.record.stages,
            "outcomes": list(self.record.names) or None,
            "epsilon": text(self.epsilon),
            "grid": self.steps,
            **{name: written(value) for name, value in self.scores.items()},
            "bins": [
                {"forecast": list(map(text, p)), "mean": list(map(text, mean)), "stages": stages}
                for p, mean, stages in self.record.bins()
            ],
        }

    def heading(self) -> list[str]:
        """What was scored."""
        rounding = f", rounded to multiples of 1/{text(self.steps)}" if self.steps else ""
        made = f"{self.record.stages} forecasts with {len(self.record.counts)} different values{rounding}"
        as_given = ["brier and smooth_score are those of the forecasts as given."] if self.steps else []
        return [*map(plain, self.record.reading), f"{made}; ε = {text(self.epsilon)}.", *as_given]

    def __repr__(self) -> str:
        def exactly(value: Real) -> str:
            return "" if isinstance(value, Ball) or len(text(value)) > _LONGEST_SHOWN else text(value)

        lines = self.heading()
        rows = [
            (name, f"{float(v):.6f}", exactly(v), MEANINGS[name])
            for name, v in self.scores.items()
            if v is not None
        ]
        lines += ["", *aligned([("score", "about", "exactly", "meaning"), *rows]), ""]
        if len(self.record.counts) > _BINS_SHOWN:
            return "\n".join([*lines, "Scores by value need repeated forecasts: round them with --grid."])
        bins = [(label(p), text(stages), label(mean)) for p, mean, stages in self.record.bins()]
        names = (
            f" of {plain(', '.join(shown))}"
            if (shown := self.record.names[len(self.record.names) == 2 :])
            else ""
        )
        return "\n".join(lines + aligned([(f"forecast p{names}", "stages", "mean outcome ω̄"), *bins]))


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
