"""Blackwell's strategy, and those that differ from it only in the mix or in the average.

Let π be the target point nearest to the average payoff ḡ. If some mix keeps the expected payoff on the far side
of the hyperplane through π orthogonal to ḡ − π, whatever Nature plays, then E d² falls like 1/n. Such a mix is
optimal in the scalar game ⟨ḡ − π, g⟩ (Perchet 2014, Section 1.1).
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from math import comb, gcd
from typing import Any

from flint import fmpz_mat

from exactgames.exact.balls import root_above
from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import constant
from exactgames.exact.numbers import to_fraction
from exactgames.exact.vectors import Rational, Vector, dot, over_common_denominator, primitive
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.sets.combinations import intersect
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.shapes import box, hull
from exactgames.solvers.lp import solve_game
from exactgames.strategies.machine import STATES_CACHED, Averaging, State, Weights, game_as_given
from exactgames.tables.arguments import to_flag, to_move, to_positive

# Listing the vertices of a larger polytope would take longer than a sharper constant is worth.
_FEW_BASES = 5000
# Many states share a direction, and each new one costs a linear program. This bounds the memory.
_DIRECTIONS_KEPT = 2**15


class ProjectedGame:
    """For each direction p, a mix x that minimises the largest ⟨p, g(x, b)⟩ over the columns b."""

    def __init__(self, payoffs: Sequence[Sequence[Sequence[int]]]) -> None:
        self.width = len(payoffs[0])
        self.losses = -fmpz_mat([list(g) for row in payoffs for g in row])
        self._known = lru_cache(_DIRECTIONS_KEPT)(self._solve)

    def mix(self, direction: Sequence[int]) -> Weights:
        """The optimal mix. If there are several, the choice depends on the direction alone."""
        divisor = gcd(*direction) or 1
        return self._known(tuple([entry // divisor for entry in direction]))

    def _solve(self, direction: tuple[int, ...]) -> Weights:
        entries = list(map(int, (self.losses * fmpz_mat(len(direction), 1, list(direction))).entries()))
        matrix = [entries[i : i + self.width] for i in range(0, len(entries), self.width)]
        return primitive(solve_game(matrix).row)


class Blackwell(Averaging):
    """Play optimally in the game projected on the line from the nearest target point to the average payoff.

    The move is free at stage 1 and inside the target; `free` fixes it as a row or a mix. With `restrict`, the
    target is first cut to the hull of the payoffs, as in Perchet 2014, Cor 1.1. `kappa` replaces the constant
    of the proof.

    >>> strategy = Blackwell([[[1, 0], [0, 0]], [[0, 0], [0, 1]]], box(upper=["1/4", "1/4"]))
    >>> strategy.mixed(strategy.step(strategy.start, "row 1", "column 1"))
    (Fraction(0, 1), Fraction(1, 1))
    """

    by_direction = True

    def __init__(
        self, game: Any, target: Any = None, free: Any = None, restrict: Any = False, kappa: Any = None
    ) -> None:
        if to_flag(restrict, "restrict"):
            game, target = read_question(game, target)
            target = intersect(target, hull([g for row in game.payoffs for g in row]))
        super().__init__(game, target)
        self.projected = ProjectedGame(self.payoffs)
        self.free = (0,) * len(self.rows) if free is None else to_move(free, self.rows, "free")
        if kappa is not None:
            self.kappa = to_positive(kappa, "kappa")

    def weights(self, state: State) -> Weights:
        offset, _ = self.projector.offset(*self.position(state))
        return self.projected.mix(offset) if state[0] and any(offset) else self.free

    @cached_property
    def kappa(self) -> Fraction:
        """κ = (M + ρ)², rounded up, where ρ bounds the nearest points that are used; M² for a cone."""
        target = self.target
        if isinstance(target, Polyhedron) and not any(form[-1] for form in target.inequalities):
            return self.squared_norm
        # Under separation, π lies in the ball that has two points of norm <= M as a diameter, so ‖π‖² <= 2M².
        squared = self.squared_norm * (1 if isinstance(target, ConvexSet) and not self.squared_gap else 2)
        return self.squared_reach(max(self.within_target(squared), self.squared_gap))

    @cached_property
    def squared_gap(self) -> Fraction:
        """The squared norm of the target point nearest to the origin."""
        offset, denominator = self.projector.offset((0,) * self.game.dimension, 1)
        return Fraction(dot(offset, offset), denominator**2)

    def within_target(self, squared: Fraction) -> Fraction:
        """A squared norm, lowered to that of the target if it is a small polytope."""
        norms = [Fraction(0)]
        for piece in getattr(self.target, "polyhedra", [self.target]):
            if not isinstance(piece, Polyhedron) or piece.auxiliary:
                return squared
            if comb(len(piece.inequalities), piece.dimension) > _FEW_BASES or any(piece.generators[1:]):
                return squared
            norms += [dot(vertex, vertex) for vertex in piece.generators.vertices]
        return min(squared, max(norms))

    def squared_reach(self, squared: Fraction) -> Fraction:
        """(M + √squared)², rounded up."""
        return self.squared_norm + squared + 2 * root_above(self.squared_norm * squared)


class Biased(Blackwell):
    """Blackwell's strategy for a convex set that it cannot approach: it comes within the margin δ.

    δ is max_y min_x of the distance from g(x, y) to the set (Perchet 2014, Cor 1.6). The strategy does not
    need it; its inequalities use `margin`, by default a proved upper bound on δ.
    """

    def __init__(self, game: Any, target: Any = None, margin: Any = None) -> None:
        super().__init__(game, target)
        if not isinstance(self.target, ConvexSet):
            raise InputError("the target must be convex")
        if margin is not None:
            with located("margin"):
                self.margin = to_fraction(margin)
                if self.margin < 0:
                    raise InputError("must not be negative")

    @cached_property
    def margin(self) -> Fraction:
        from exactgames.approach.margins import margin

        upper = margin(self.game, self.target).upper
        if upper is None:
            raise InputError("no upper bound on the margin was found; give one as the option margin")
        return upper

    @cached_property
    def kappa(self) -> Fraction:
        """Without separation, ‖π‖ <= M + ‖π(0)‖ still holds, since projections do not expand."""
        return self.squared_reach(self.within_target(self.squared_reach(self.squared_gap)))


class Custom(Blackwell):
    """Your own rule, held to the lines of Blackwell's proof.

    `choose(n, average)` returns a row (its label or index), a mix, or None for a free move. It must depend on
    its arguments alone. For a strategy that remembers more, subclass `Averaging` or `Strategy`.

    >>> Custom([[1, -1], [-1, 1]], box(0, 0), lambda n, average: ["1/3", "2/3"]).mixed((0, 0))
    (Fraction(1, 3), Fraction(2, 3))
    """

    def __init__(self, game: Any, target: Any = None, choose: Any = None) -> None:
        super().__init__(game, target)
        if not callable(choose):
            raise InputError("choose: a function of n and the average is needed")
        self.choose = choose

    def weights(self, state: State) -> Weights:
        move = self.choose(state[0], self.average(state))
        return self.free if move is None else to_move(move, self.rows, f"the move at stage {state[0] + 1}")


class Constant(Blackwell):
    """Play one row or mix for ever, by default the uniform mix, held to the lines of Blackwell's proof."""

    def __init__(self, game: Any, target: Any = None, mix: Any = None) -> None:
        super().__init__(game, target)
        self.fixed = (1,) * len(self.rows) if mix is None else to_move(mix, self.rows, "mix")

    def weights(self, state: State) -> Weights:
        return self.fixed


class Minimax(Blackwell):
    """Prove the minimax theorem with pure rows: answer the columns in proportion to their shortfall.

    The payoff of a row is its whole line of the matrix, less `level` (by default the value), and the target
    is the positive orthant. Nature has no part, so the frequencies of the rows tend to an optimal mix (Sorin
    2015).
    """

    def __init__(self, game: Game, level: Any = None) -> None:
        if (game := game_as_given(game)).dimension != 1:
            raise InputError(f"the payoffs must be numbers, not vectors of length {game.dimension}")
        matrix = [[entry for (entry,) in row] for row in game.payoffs]
        with located("level"):
            self.level = solve_game(matrix).value if level is None else to_fraction(level)
        lines = [[[entry - self.level for entry in row]] for row in matrix]
        super().__init__(Game(lines, game.rows, ["all"], game.columns), box(0, dimension=len(game.columns)))
        self.memory, self.reading = (0,) * len(self.rows), game.reading

    def weights(self, state: State) -> Weights:
        shortfall = [max(-total, 0) for total in state[self.summed]]
        best = max(range(len(self.rows)), key=lambda a: dot(shortfall, self.payoffs[a][0]))
        return [int(a == best) for a in range(len(self.rows))] if any(shortfall) else self.free

    def remember(self, state: State, a: int, b: int) -> tuple[int, ...]:
        return tuple(count + (row == a) for row, count in enumerate(self.remembered(state)))

    def frequencies(self, state: State) -> Vector:
        return tuple(Fraction(count, state[0] or 1) for count in self.remembered(state))

    def quantities(self, state: State) -> dict[str, Any]:
        shares = {f"x{a + 1}": share for a, share in enumerate(self.frequencies(state))}
        return {"guarantee": self.level + min(self.average(state))} | shares


class Weighted(Blackwell):
    """Blackwell's strategy on the average in which stage n has the weight ω_n (Perchet 2014, Prop 1.10).

    `weights` is a formula in n, or a function of n, with positive rational values. The state is (n, *sums,
    Ω_n).

    >>> strategy = Weighted([[1, -1], [-1, 1]], box(0, 0), weights="n^2")
    >>> strategy.average(strategy.step(strategy.step(strategy.start, 0, 0), 0, 1))
    (Fraction(-3, 5),)
    """

    def __init__(self, game: Any, target: Any = None, weights: Any = "n") -> None:
        super().__init__(game, target)
        self.rule, self.memory = weights, (0,)
        self.weight = lru_cache(STATES_CACHED)(self._weight)
        self.weight(1)

    def _weight(self, n: int) -> Rational:
        with located(f"weights at n = {n}"):
            given = self.rule(n) if callable(self.rule) else constant(str(self.rule), {"n": Fraction(n)})
        weight = to_positive(given, f"weights at n = {n}")
        return weight.numerator if weight.denominator == 1 else weight

    def step(self, state: State, a: int, b: int) -> State:
        weight = self.weight(state[0] + 1)
        sums = [total + weight * entry for total, entry in zip(state[self.summed], self.payoffs[a][b])]
        return (state[0] + 1, *sums, state[-1] + weight)

    def position(self, state: State) -> tuple[Sequence[int], int]:
        (*sums, mass), _ = over_common_denominator(state[1:])
        return sums, mass * self.denominator or 1
