"""Exact arithmetic, and the words and errors that every layer shares.

Users' values become fractions in `numbers` and `decimals`, and their text becomes trees in `expressions`. `vectors`,
`linear`, `polynomials`, `algebraic` and `balls` compute with them. `rounding` and `mixes` turn a search's guesses
into simple fractions. Answers leave as a `result`, written by `words`.
"""
