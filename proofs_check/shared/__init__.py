"""What the claims of both texts share.

`notation`, `instances` and `hypotheses` serve all claims. `blackwell`, `regret` and `calibration` hold the checks
of one subject each, which the claims call with the constants of their own text.
"""
