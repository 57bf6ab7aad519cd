"""Checking a folder of problems, and grading a folder of answers."""
