"""Perchet 2014 and Sorin 2015 as executable theorems, and the means to declare one's own.

`perchet` and `sorin` hold the claims, one module for each section. They are declared with `kit`, whose public
names are those below, and call the checks in `shared` and `plays`. `catalogue` finds them; `cli` lists them and
has `runner` run them; `pages` writes them into the manual. `testing` brings the kit to pytest. All of it uses
only the public names of exactgames, as a user's theorems would.
"""

from proofs_check.kit.claims import (
    NOT_CHECKABLE,
    PROVED,
    REFUTED,
    VACUOUS,
    VERIFIED,
    Claim,
    Hypothesis,
    Status,
    claim,
)
from proofs_check.kit.domains import (
    Domain,
    Instance,
    chains,
    convex_problems,
    drawn,
    instance,
    problems,
    scalar_games,
    vector_games,
)
from proofs_check.kit.facts import (
    Fact,
    Facts,
    agree,
    at_most,
    below,
    beside,
    certified,
    equal,
    holds,
    misreading,
    provided,
)
from proofs_check.kit.outcomes import Outcome, run, run_on, search
from proofs_check.kit.symbolic import for_all, identity, vectors

__all__ = [
    "NOT_CHECKABLE", "PROVED", "REFUTED", "VACUOUS", "VERIFIED", "Claim", "Domain", "Fact", "Facts",
    "Hypothesis", "Instance", "Outcome", "Status", "agree", "at_most", "below", "beside", "certified",
    "chains", "claim", "convex_problems", "drawn", "equal", "for_all", "holds", "identity", "instance",
    "misreading", "problems", "provided", "run", "run_on", "scalar_games", "search", "vector_games",
    "vectors",
]  # fmt: skip
