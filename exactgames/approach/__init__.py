"""Is a set approachable, and by what margin?

`decide` hands a question to the search in `convex` or in `nonconvex`, and returns a `Decision` whose proof the
checker has accepted. `margins` decides wider and narrower sets until a `Bracket` holds the change of verdict.
"""
