"""What is said about each kind of result, once for all formats."""
