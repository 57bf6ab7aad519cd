"""A problem or a lemma at one value of the parameter whose threshold is sought."""

from fractions import Fraction
from typing import TypeVar

from exactgames.exact.errors import located
from exactgames.exact.words import text
from exactgames.lemmas.lemma import Lemma
from exactgames.problems.problem import Problem

Subject = TypeVar("Subject", Problem, Lemma)


def at_value(subject: Subject, name: str, value: Fraction) -> Subject:
    with located(f"at {name} = {text(value)[:60]}"):
        return subject.with_parameters(**{name: value})
