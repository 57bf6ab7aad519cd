"""Inequalities for every state, stage and dimension: a certificate, or an exact counterexample."""
