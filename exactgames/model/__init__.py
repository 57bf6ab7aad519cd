"""The immutable objects that questions are about: a `Game`, a `NormalForm` and a `Chain`.

Each is made from any table, and holds exact numbers with their labels. Public functions pass their arguments through
`question`, which gives them these objects, and their proofs through `certificates`, which calls the checker.
"""
