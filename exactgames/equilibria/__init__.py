"""Values of zero-sum games, the Hannan set and correlated equilibria, each with a certificate."""
