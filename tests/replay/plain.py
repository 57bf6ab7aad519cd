"""Small games, and a plain enumeration of histories that shares nothing with the engines."""

from fractions import Fraction

from hypothesis import strategies as st

from exactgames.model.game import Game
from exactgames.sets.shapes import box

PENNIES = Game([[1, -1], [-1, 1]], ["H", "T"], ["h", "t"])
ORIGIN = box(0, 0)
ROCK_PAPER_SCISSORS = Game([["1/2", 0, 1], [1, "1/2", 0], [0, 1, "1/2"]])
MACHINES = Game([[[1, 0], [0, 0]], [[0, 0], [0, 1]]], ["first", "second"], ["L", "R"], ["u", "v"])
QUARTERS = box(upper=["1/4", "1/4"])


@st.composite
def games(draw, dimension=2, scales=(1, Fraction(1, 3), 10**9, Fraction(1, 10**30), 10**400)):
    rows, columns, scale = draw(st.integers(1, 3)), draw(st.integers(1, 3)), draw(st.sampled_from(scales))
    payoff = st.lists(st.integers(-3, 3).map(lambda k: k * scale), min_size=dimension, max_size=dimension)
    line = st.lists(payoff, min_size=columns, max_size=columns)
    return Game(draw(st.lists(line, min_size=rows, max_size=rows))), scale


def average(game, history):
    return [sum(values) / len(history) for values in zip(*(game.payoffs[a][b] for a, b in history))]


def state_after(strategy, history):
    state = strategy.start
    for a, b in history:
        state = strategy.step(state, a, b)
    return state


def best_for_nature(strategy, horizon, value, worst_free=False, history=()):
    """The largest expectation of value(history), over all histories, none merged."""
    if len(history) == horizon:
        return value(history)
    state = state_after(strategy, history)
    mix, options = strategy.mixed(state), []
    for b in range(len(strategy.columns)):
        later = {
            a: best_for_nature(strategy, horizon, value, worst_free, (*history, (a, b)))
            for a, p in enumerate(mix)
            if p
        }
        free = worst_free and not any(strategy.weights(state))
        options.append(max(later.values()) if free else sum(mix[a] * later[a] for a in later))
    return max(options)
