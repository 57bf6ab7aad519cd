"""Linear and conic programs, Newton's method, and Z3."""
