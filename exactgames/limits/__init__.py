"""Time limits, Ctrl-C and other processes."""
