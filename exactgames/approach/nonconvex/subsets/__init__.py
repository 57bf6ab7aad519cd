"""Searches for a B-set inside the target, which makes it approachable (Perchet 2014, Thm 1.2).

`parts` and `faces` suggest subsets, and `proposals` turns one, theirs or the user's, into a proof.
"""
