"""Files in and out: problems, chains, games, certificates and runs.

`files` finds a file and decodes it. `documents` parses TOML and JSON, `nfg` Gambit's games, and the package `csv`
any table. `problems`, `chains` and `games` choose among these by the file's name, and build the library's objects.
"""
