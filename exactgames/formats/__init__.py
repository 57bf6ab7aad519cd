"""Problem files, chain files, CSV and Gambit's .nfg."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from exactgames.formats.certificates import verify
from exactgames.formats.chains import read_chain
from exactgames.formats.game_tables import read_csv_game
from exactgames.formats.games import read_normal_form
from exactgames.formats.nfg import nfg_text, parse_nfg, read_nfg
from exactgames.formats.problems import load, load_problem
from exactgames.formats.shipped import gallery
from exactgames.formats.suite import check_files

# These load the grader or the forecasters, which reading a problem should not wait for.
_LATE = {
    "GradeSheet": "answers", "grade_folder": "answers", "read_answer": "answers",
    "read_forecasts": "forecasts", "read_history": "histories",
}  # fmt: skip

if TYPE_CHECKING:
    from exactgames.formats.answers import GradeSheet, grade_folder, read_answer
    from exactgames.formats.forecasts import read_forecasts
    from exactgames.formats.histories import read_history
else:

    def __getattr__(name: str) -> Any:
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LATE[name]}"), name)


__all__ = [
    "GradeSheet",
    "check_files",
    "gallery",
    "grade_folder",
    "load",
    "load_problem",
    "nfg_text",
    "parse_nfg",
    "read_answer",
    "read_chain",
    "read_csv_game",
    "read_forecasts",
    "read_history",
    "read_nfg",
    "read_normal_form",
    "verify",
]
