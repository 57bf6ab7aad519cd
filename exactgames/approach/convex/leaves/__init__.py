"""Responses on one cell: `linear` for a polyhedron, `conic` for other sets, `polynomial` where the margin is zero."""
