"""Which of a run's bounds stand. A published rate rests on the lines of its proof holding at every history."""

from functools import lru_cache
from inspect import signature

from exactgames.approach.margins import margin
from exactgames.approach.nonconvex.bsets.decide import bset
from exactgames.replay.inequalities import claims_on, standard_inequalities
from exactgames.replay.inequality import Rate
from exactgames.replay.run import Run
from exactgames.sets.convex import ConvexSet
from exactgames.strategies.blackwell import Biased
from exactgames.strategies.guided import Guided
from exactgames.strategies.machine import Averaging, Strategy

_SECONDS = 1.5  # a bound that is not refuted by then is drawn, as a conditional one


def standing_rates(run: Run) -> tuple[list[Rate], str | None]:
    """The run's rates without the published ones if their hypothesis is known to fail, and then the reason."""
    published = {claim.name for claim in claims_on(run.strategy, standard_inequalities(run.strategy))}
    own = [rate for rate in run.rates if rate.name not in published]
    if len(own) == len(run.rates):
        return own, None
    violated = next((check.name for check in run.violations if check.name in published), None)
    reason = _fault_of_target(run.strategy) or (violated and f"the inequality {violated} is violated")
    return (own, reason) if reason else (list(run.rates), None)


@lru_cache(maxsize=1)  # each picture of a run asks
def _fault_of_target(strategy: Strategy) -> str | None:
    """A run may miss the histories at which the proof fails. A target that the strategy built has none."""
    if not isinstance(strategy, Averaging) or "target" not in signature(type(strategy)).parameters:
        return None
    judged = strategy.guide if isinstance(strategy, Guided) else strategy
    game, target, is_convex = judged.game, judged.target, isinstance(judged.target, ConvexSet)
    if isinstance(judged, Biased):
        is_too_far = is_convex and margin(game, target, time_limit=_SECONDS).lower > judged.margin
        return "Nature can keep the average farther than δ from the target" if is_too_far else None
    if bset(game, target, time_limit=_SECONDS).b_set is False:
        return "the target is not approachable" if is_convex else "the target is not a B-set"
    return None
