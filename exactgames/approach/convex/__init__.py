"""Blackwell's condition for a convex target: every mix y of Nature has a reply x with g(x, y) in the target.

A `restatement` makes it a claim about every point of an orthant. `search` tries the `shortcuts`, and then lets
each `subdivision` of an orthant take turns with `z3`. A subdivision splits cells until `leaves` finds a response
on each, which makes a cover, or until `exclusion` finds a mix without a reply. All that is untrusted: `result`
has the checker confirm the proof. docs/walkthrough.md follows one decision from start to end.

`tree` holds the cells, `scaling` turns a restatement into floats, `tight_points` keeps the points at which the best
reply has almost no slack, and `response` reads replies off a finished cover. A target has *room* if it stays
approachable when narrowed. It has *zero margin* if it is approachable without room, and then splitting may not end.
"""
