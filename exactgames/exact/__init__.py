"""Exact numbers, formulas, linear algebra and linear programs."""

from exactgames.exact.errors import InputError
from exactgames.exact.lp import game_value, linear_program
from exactgames.exact.numbers import rationalize

__all__ = ["InputError", "game_value", "linear_program", "rationalize"]
