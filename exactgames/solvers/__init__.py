"""The numerical and exact methods that the searches call.

`lp` solves linear programs and matrix games exactly, by `simplex` and `highs`. `conic` guesses conic optima in floats,
and `newton` sharpens such guesses. `z3` settles polynomial conditions, exactly but without a certificate. `turns`
shares the processor between searches.
"""
