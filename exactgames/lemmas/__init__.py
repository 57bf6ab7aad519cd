"""Inequalities for every state, stage and dimension: a certificate, or an exact counterexample.

The names are loaded on first use, so that a search that only wants `search.plain` does not wait for the grammar.
"""

from typing import TYPE_CHECKING, Any

import exactgames

if TYPE_CHECKING:
    from exactgames.lemmas.lemma import Lemma
    from exactgames.lemmas.proving import prove
    from exactgames.lemmas.result import LemmaResult

__all__ = ["Lemma", "LemmaResult", "prove"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(exactgames, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
