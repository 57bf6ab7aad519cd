"""Tables and vectors, from whatever holds them in Python.

`containers` turns lists, arrays and frames into a `Labelled` table, as `formats` does for files. `edge_lists` and
`totals` recognise lists of edges and margins, and `labels` matches rows with columns. The outcome is a game's
`payoffs` or a chain's `square` matrix. What was interpreted is noted in its `reading`, and a table with two readings
is refused until the user's `choices` settle it. `arguments` and `keys` read the arguments of functions and files.
"""
