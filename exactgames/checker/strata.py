"""Whether a set is a B-set, by its proximal normals (Perchet 2014, Def 1.3 and Lemma 1.2)."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any, NamedTuple

from .cones import Ray
from .cover import check_cover
from .games import Game
from .pieces import Piece, affine, substitute
from .polynomials import Polynomial, combine
from .reading import Rational, at, dot, index, integers, items, mix, primitive, require, vector
from .regions import Region, dual, read_forms
from .sets import Conic, Form, opposite


def supporting_forms(point: Ray, regions: Sequence[Region]) -> list[Form]:
    """Generators of the affine forms that vanish at the point and are >= 0 on the regions, which contain it.

    Each is z ↦ ⟨p, point − z⟩ for a p that is normal to all the regions there.
    """
    *e, height = point
    rays = (ray for region in regions for ray in region.generators)
    offsets = dict.fromkeys(primitive([height * v - ray[-1] * c for v, c in zip(ray, e)]) for ray in rays)
    return [
        primitive([*(height * q for q in normal), -dot(normal, e)]) for normal in dual([*offsets], len(e))
    ]


def sides(stratum: Region, form: Form) -> list[Region]:
    """The closures of the parts of a relatively open stratum where a form is negative, zero and positive."""
    require(stratum.straddles(form), "a split does not cross its stratum")
    return [stratum.cut(opposite(form)), stratum.cut(form, opposite(form)), stratum.cut(form)]


class Factor(NamedTuple):
    """Actions are alike if some forms cannot tell their payoffs apart. `game` has the first of each kind."""

    game: Game
    columns: list[int]
    kinds: list[int]


def factor(game: Game, rows: Sequence[int], forms: Sequence[Form]) -> Factor:
    seen = [tuple(tuple(dot(form, g) for form in forms) for g in game.payoffs[a]) for a in rows]
    kinds, by_column = list(map(seen.index, seen)), list(zip(*seen))
    columns = sorted(set(map(by_column.index, by_column)))
    payoffs = [[game.payoffs[rows[k]][b] for b in columns] for k in sorted(set(kinds))]
    return Factor(Game(payoffs, game.denominator), columns, kinds)


def are_independent(factors: Sequence[Factor]) -> bool:
    """Whether some row is of any given kind in each factor, so that mixes for the factors can be combined."""
    return len(set(zip(*(f.kinds for f in factors)))) == prod(len(set(f.kinds)) for f in factors)


def approachable_set(game: Game, entry: Any) -> tuple[Form, ...]:
    """The inequalities of a polyhedron that has a cover, or whose independent factors each have one."""
    count, _, dimension = game.shape
    if "factors" not in entry:
        forms = read_forms(entry["inequalities"], dimension)
        check_cover(game, Conic(dimension, forms), entry["cover"])
        return forms
    rows, written = [index(a, count) for a in items(entry["rows"])], items(entry["factors"])
    factors = [factor(game, rows, read_forms(part["inequalities"], dimension)) for part in written]
    require(rows and are_independent(factors), "the factors are not independent")
    require(not any("factors" in part for part in written), "a factor has factors")
    return sum((approachable_set(f.game, part) for f, part in zip(factors, written)), ())


class Strata:
    """A union of polyhedra, and the convex sets that a proof has shown to be approachable."""

    def __init__(
        self, pieces: Sequence[Sequence[Form]], approachable: Sequence[Sequence[Form]], d: int
    ) -> None:
        self.pieces, self.approachable, self.dimension = pieces, approachable, d
        self.piece = cache(lambda k: Region.of(pieces[k], d))

    def check_support(self, forms: Sequence[Form], step: Any) -> None:
        """The forms are >= 0 on the approachable set that the step names."""
        stated = self.approachable[index(step["set"], len(self.approachable))]
        if others := [form for form in forms if form not in stated]:
            convex = Region.of(stated, self.dimension)
            require(all(map(convex.satisfies, others)), "a normal does not support the approachable set")

    def check_stratum(self, stratum: Region, step: Any) -> None:
        """Every proximal normal at a point of the stratum's relative interior has an answer."""
        if "split" in step:
            form = tuple(integers(step["split"], self.dimension + 1))
            for part, branch in zip(sides(stratum, form), items(step["parts"], 3)):
                self.check_stratum(part, branch)
            return
        through = [index(k, len(self.pieces)) for k in items(step["pieces"])]
        require(
            all(stratum.satisfies(f) for k in through for f in self.pieces[k]), "a piece misses the stratum"
        )
        if forms := supporting_forms(stratum.centre(), list(map(self.piece, through))):
            self.check_support(forms, step)


def check_b_set(game: Game, pieces: Sequence[Sequence[Form]], proof: Any) -> None:
    """Every point of every piece is in a stratum whose proximal normals all support one approachable set."""
    dimension, approachable, has_point = game.shape[2], [], False
    for number, entry in enumerate(items(proof["sets"]), 1):
        with at(f"convex set {number}"):
            approachable.append(approachable_set(game, entry))
    strata = Strata(pieces, approachable, dimension)
    for k, entry in enumerate(items(proof["pieces"], len(pieces))):
        with at(f"piece {k + 1}"):
            if "set" in entry:
                strata.check_support(pieces[k], entry)
                has_point = True
                continue
            steps = {tuple(items(step["face"])): step for step in items(entry["faces"])}
            for active, face in strata.piece(k).faces():
                require(tuple(active) in steps, f"the face where inequalities {active} are tight is left out")
                strata.check_stratum(face, steps[tuple(active)])
                has_point = True
    require(has_point, "the set is empty")


def negative_on_ball(f: Polynomial, e: Sequence[Rational], p: Sequence[Rational]) -> bool:
    """A sufficient test that f < 0 on the open ball of centre e + p and radius |p|; exact if f is affine."""
    shifted = substitute(f, [affine([*(i == j for j in range(len(e))), e[i]]) for i in range(len(e))])
    # At e + v in the ball, |v|² < 2⟨p, v⟩ and |v| <= reach, so f <= constant + ⟨slope, v⟩.
    reach = 2 * sum(max(entry, -entry) for entry in p)
    curvature = sum(max(w, -w) * reach ** (len(m) - 2) for m, w in shifted.items() if len(m) > 1)
    slope = [shifted.get((i,), 0) + 2 * curvature * p[i] for i in range(len(p))]
    at_centre = shifted.get((), 0) + dot(slope, p)
    return bool(shifted) and at_centre <= 0 and at_centre**2 >= dot(slope, slope) * dot(p, p)


def check_failing_pair(
    game: Game, pieces: Sequence[Piece], proof: Any
) -> tuple[Sequence[Rational], Sequence[Rational], Sequence[Rational], Fraction]:
    """p is a proximal normal at e, and ⟨p, g(a, y) − e⟩ >= gap > 0 for every a. Returns e, p, y and gap."""
    _, columns, dimension = game.shape
    e, p = vector(proof["point"], dimension), vector(proof["normal"], dimension)
    nature = mix(proof["nature"], columns)
    require(any(piece.contains(e) for piece in pieces), "the point is not in the set")
    gap = Fraction(min(dot(p, payoff) for payoff in game.against(nature)) - dot(p, e))
    require(gap > 0, "some action answers the normal")
    for k, (piece, written) in enumerate(zip(pieces, items(proof["multipliers"], len(pieces)))):
        with at(f"piece {k + 1}"):
            constraints = piece.constraints
            weights = vector(written, len(constraints))
            require(min(weights, default=0) >= 0, "a multiplier is negative")
            require(negative_on_ball(combine(zip(weights, constraints)), e, p), "the ball may meet it")
    return e, p, nature, gap
