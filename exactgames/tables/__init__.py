"""Tables as users hold them in Python."""
