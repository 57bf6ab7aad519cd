"""Immutable exact objects: games, sets and problems."""

from exactgames.model.convex import ConvexSet
from exactgames.model.curved import CurvedSet, Projection
from exactgames.model.formulas import formula
from exactgames.model.game import Game
from exactgames.model.nonconvex import intersect, union
from exactgames.model.polyhedron import Polyhedron
from exactgames.model.problem import Problem
from exactgames.model.shapes import ball, box, halfspaces, hull
from exactgames.model.target import Target
from exactgames.model.targets import as_target, semidefinite
from exactgames.model.unions import PolyhedralUnion, PolynomialSet

__all__ = [
    "ConvexSet",
    "CurvedSet",
    "Game",
    "PolyhedralUnion",
    "Polyhedron",
    "PolynomialSet",
    "Problem",
    "Projection",
    "Target",
    "as_target",
    "ball",
    "box",
    "formula",
    "halfspaces",
    "hull",
    "intersect",
    "semidefinite",
    "union",
]
