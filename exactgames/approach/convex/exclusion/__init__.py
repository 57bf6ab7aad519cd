"""Finding a mix of Nature that has no reply.

From the open cells, `search` runs a quick `ascent`, and near a tie the precise one of `tightest`. A `witness` ends it.
"""
