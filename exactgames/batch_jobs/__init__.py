"""Many files at once: `check` compares problems with their `expect`, and `grade` grades a folder of answers.

Each file has the time limit to itself, and one that is late or unreadable does not stop the others.
"""
