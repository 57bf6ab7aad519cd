"""Problem files, chain files, CSV and Gambit's .nfg, and sets given in cvxpy or sympy."""

from exactgames.formats.problems import load, load_problem
from exactgames.formats.shipped import gallery

__all__ = ["gallery", "load", "load_problem"]
