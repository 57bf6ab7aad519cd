"""Games, and one small instance of each learning strategy."""

from exactgames.model.game import Game
from exactgames.sets.shapes import box
from exactgames.strategies import make_strategy

ROCK_PAPER_SCISSORS = Game([["1/2", 0, 1], [1, "1/2", 0], [0, 1, "1/2"]])
MATCHING = Game([[1, 0], [0, 1]])
TALL = Game([[3, 0], [0, 2], ["3/2", "4/3"]])
MACHINES = Game([[[1, 0], [0, 0]], [[0, 0], [0, 1]]])
QUARTER = box(upper=["1/4", "1/4"])

CASES = {
    "regret-matching": (TALL, None, {}),
    "internal-regret-matching": (TALL, None, {}),
    "swap-regret-matching": (TALL, None, {}),
    "phi-regret-matching": (TALL, None, {"maps": "row 1->row 2, row 2->row 3; row 3->row 1"}),
    "projected-gradient": (TALL, None, {}),
    "exponential-weights": (TALL, None, {}),
    "exponential-weights internal": (TALL, None, {"maps": "internal"}),
    "experts": (TALL, None, {}),
    "external-to-phi": (TALL, None, {}),
    "external-to-phi perturbed": (TALL, None, {"rule": "perturbed-leader"}),
    "fictitious-play": (TALL, None, {}),
    "smooth-fictitious-play": (TALL, None, {}),
    "smooth-fictitious-play vanishing": (TALL, None, {"epsilon": 1, "decay": "1/2"}),
    "perturbed-leader": (TALL, None, {}),
    "from-regret": (MACHINES, QUARTER, {}),
    "foster": (MATCHING, None, {"cells": 3}),
    "grid-calibration": (MATCHING, None, {"grid": 3}),
    "grid-calibration weighted": (MATCHING, None, {"grid": "0, 1/3, 1", "weights": "0, 1/10, -1/10"}),
    "grid-calibration exponential": (MATCHING, None, {"grid": 2, "rule": "exponential-weights"}),
    "grid-calibration three": (ROCK_PAPER_SCISSORS, None, {"grid": 2}),
    "neighbour-calibration": (ROCK_PAPER_SCISSORS, None, {"grid": 2}),
    "minimax-calibration": (MATCHING, None, {"epsilon": "1/6"}),
    "minimax-calibration three": (ROCK_PAPER_SCISSORS, None, {"epsilon": "1/2"}),
    "box-calibration": (MATCHING, None, {"grid": 3}),
    "checking-rules": (ROCK_PAPER_SCISSORS, None, {}),
    "random-checking-rules": (MATCHING, None, {"grid": 6}),
    "smooth-calibration": (MATCHING, None, {}),
    "smooth-calibration three": (ROCK_PAPER_SCISSORS, None, {"grid": 3}),
    "rounded-calibration": (MATCHING, None, {}),
    "from-calibration": (MACHINES, QUARTER, {}),
}


def build(case):
    game, target, options = CASES[case]
    return make_strategy(case.split()[0], game, target, **options)


def after(strategy, history):
    state = strategy.start
    for a, b in history:
        state = strategy.step(state, a, b)
    return state
