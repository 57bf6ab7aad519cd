"""A game with its target and parameters, as a file states them.

`Problem.from_table` reads a file's keys. If they hold a `question`, `builders` turns it into a game and a target.
The table is kept, so that it can be read again at other values of the parameters, or with one of them left free.
"""
