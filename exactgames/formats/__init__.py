"""Problem files, chain files, CSV and Gambit's .nfg, and sets given in cvxpy or sympy."""

from exactgames.formats.certificates import verify
from exactgames.formats.chains import read_chain
from exactgames.formats.foreign import as_target
from exactgames.formats.games import read_normal_form
from exactgames.formats.matrices import read_csv_game
from exactgames.formats.nfg import nfg_text, parse_nfg, read_nfg
from exactgames.formats.problems import load, load_problem
from exactgames.formats.shipped import gallery
from exactgames.formats.suite import check_files

__all__ = [
    "as_target",
    "check_files",
    "gallery",
    "load",
    "load_problem",
    "nfg_text",
    "parse_nfg",
    "read_chain",
    "read_csv_game",
    "read_nfg",
    "read_normal_form",
    "verify",
]
