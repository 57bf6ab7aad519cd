"""Values of zero-sum games, the Hannan set and correlated equilibria, each with a certificate.

A function reads its game as a `NormalForm`. `value` and `optimum` then solve an exact linear program, and `membership`
adds up the gains of deviations. The solution is the proof, which `games` passes through the checker.
"""
