"""Exact numbers, formulas, linear algebra and linear programs."""
