"""From an answer to what it claims. Nothing is checked here.

`submission` cuts the answer into sentences, once `notation` has made its LaTeX and Markdown plain. `tokens` and
`grammar` parse each sentence whole, `meaning` turns its tree into `claims`, and `context` reads those side by side.
"""
