"""Table files: CSV, spreadsheets and pasted matrices.

`cells` turns each into a `CsvTable` of text, helped by `sheets` and `pasted`. In a matrix, `layout` tells labels
from entries, and `games` or `chains` reads them. A log has one line for each stage, and is read by `logs`
or `forecasts`. A table that has two readings is refused, with the words of --read that choose between them.
"""
