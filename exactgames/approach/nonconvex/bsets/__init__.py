"""Is a set a B-set?"""
