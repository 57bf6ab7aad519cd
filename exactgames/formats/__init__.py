"""Problem files, chain files, CSV and Gambit's .nfg, and sets given in cvxpy or sympy."""

from exactgames.formats.certificates import verify
from exactgames.formats.foreign import as_target
from exactgames.formats.problems import load, load_problem
from exactgames.formats.shipped import gallery
from exactgames.formats.suite import check_files

__all__ = ["as_target", "check_files", "gallery", "load", "load_problem", "verify"]
