"""Inequalities for every state, stage and dimension: a certificate, or an exact counterexample."""

from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.proving import prove
from exactgames.lemmas.result import LemmaResult

__all__ = ["Lemma", "LemmaResult", "prove"]
