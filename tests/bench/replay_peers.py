"""What a replay is compared with: pyblackwell, OpenSpiel, Storm, and a plain recursion in Fractions."""

import warnings
from fractions import Fraction
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np


def pyblackwell_run(game, target, columns):
    """Blackwell's strategy in floats, with no history and its own validation off."""
    import pyblackwell

    from exactgames.sets.projection import BoxProjector, projector

    if isinstance(target, tuple):
        goal = pyblackwell.BallTarget(np.array(target[0], float), float(target[1]))
    elif isinstance(box := projector(target), BoxProjector):
        lower, upper = (
            np.array([far if end is None else end / box.denominator for end in ends])
            for ends, far in ((box.lower, -1e9), (box.upper, 1e9))
        )
        goal = pyblackwell.BoxTarget(lower, upper)
    else:
        forms = np.array(target.inequalities, float)
        forms /= np.linalg.norm(forms[:, :-1], axis=1, keepdims=True)
        goal = pyblackwell.PolytopeTarget(-forms[:, :-1], forms[:, -1])
    solver = pyblackwell.BlackwellApproachability(
        pyblackwell.MatrixGame(np.array(game.payoffs, float)),
        goal,
        store_history=False,
        validate_oracle_result=False,
    )
    random, payoffs = np.random.default_rng(0), np.array(game.payoffs, float)
    with warnings.catch_warnings(action="ignore"):
        for b in columns:
            a = min(np.searchsorted(solver.strategy().cumsum(), random.random()), len(payoffs) - 1)
            solver.update(payoffs[a, b])


def open_spiel_run(matrix, stages):
    """Regret matching in floats. An iteration moves both players, so it counts as two stages."""
    from open_spiel.python.algorithms.regret_matching import regret_matching

    payoffs = np.array(matrix, float)
    regret_matching([payoffs, -payoffs], iterations=stages // 2)


def fraction_recursion(matrix, horizon):
    """max E d² of regret matching, for integer payoffs, memoised on the stage and the regrets."""
    rows, columns = range(len(matrix)), list(zip(*matrix))

    @cache
    def value(n, regrets):
        weights = [max(r, 0) for r in regrets]
        if n == horizon:
            return Fraction(sum(w * w for w in weights), n * n)
        weights = weights if any(weights) else [1] * len(weights)
        return max(
            sum(
                weights[a] * value(n + 1, tuple(r + u - gains[a] for r, u in zip(regrets, gains)))
                for a in rows
                if weights[a]
            )
            for gains in columns
        ) / sum(weights)

    return value(0, (0,) * len(matrix))


def storm_exact(matrix, horizon):
    """The same maximum, as a reward in a decision process that Storm builds and solves in rationals."""
    import stormpy

    rows, reach = range(len(matrix)), horizon * int(np.ptp(matrix))
    lines = [
        "mdp",
        *(f"formula p{a} = max(r{a}, 0);" for a in rows),
        f"formula w = {' + '.join(f'p{a}' for a in rows)};",
    ]
    lines += [
        "module play",
        f"n : [0..{horizon + 1}];",
        *(f"r{a} : [-{reach}..{reach}] init 0;" for a in rows),
    ]
    for gains in zip(*matrix):
        moves = ["(n'=n+1)" + "".join(f" & (r{k}'=r{k}+({gains[k] - gains[a]}))" for k in rows) for a in rows]
        lines.append(f"[] n<{horizon} & w>0 -> " + " + ".join(f"p{a}/w : {moves[a]}" for a in rows) + ";")
        lines.append(
            f"[] n<{horizon} & w=0 -> " + " + ".join(f"1/{len(rows)} : {move}" for move in moves) + ";"
        )
    lines += [
        f"[] n>={horizon} -> (n'={horizon + 1})" + "".join(f" & (r{a}'=0)" for a in rows) + ";",
        "endmodule",
    ]
    lines += ["rewards", f"n={horizon} : {' + '.join(f'p{a}*p{a}' for a in rows)};", "endrewards"]
    with TemporaryDirectory() as folder:
        (path := Path(folder, "play.prism")).write_text("\n".join(lines))
        program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties(f"Rmax=? [F n={horizon + 1}]", program)
    model = stormpy.build_model[stormpy.Rational](program, properties)
    result = stormpy.model_checking(model, properties[0], only_initial_states=True)
    return Fraction(str(result.get_value(model.initial_states[0]))) / horizon**2
