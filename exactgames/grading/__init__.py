"""Checking someone's claimed answer, with a small counterexample when it is wrong."""

from exactgames.grading.grader import Grader, grade
from exactgames.grading.result import Grade

__all__ = ["Grade", "Grader", "grade"]
