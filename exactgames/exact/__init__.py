"""Exact numbers, formulas, linear algebra and linear programs."""

from exactgames.exact.balls import Ball, Real, between, enclosure, exp, log, sign, sqrt
from exactgames.exact.deadline import OutOfTime
from exactgames.exact.errors import InputError
from exactgames.exact.lp import game_value, linear_program
from exactgames.exact.numbers import Matrix, Vector, normalized, rationalize, to_matrix, to_vector

__all__ = [
    "Ball", "InputError", "Matrix", "OutOfTime", "Real", "Vector", "between", "enclosure", "exp", "game_value",
    "linear_program", "log", "normalized", "rationalize", "sign", "sqrt", "to_matrix", "to_vector",
]  # fmt: skip
