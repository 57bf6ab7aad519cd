"""A lemma and its proof as LaTeX, to paste into a paper."""

import re

from exactgames.lemmas.result import LemmaResult
from exactgames.reports.content.lemmas import failure, proof, statement, verdict
from exactgames.reports.document import Paragraph
from exactgames.reports.writers.latex import body

# A paper need not load the T1 fonts, and the default ones lack these signs.
_ONLY_IN_T1 = re.compile(r"\\(?:textquotedbl|quotedblbase|guillemot\w+|dj|DJ|dh|DH|th|TH)\{\}|\\k\{\w\}")


def lemma_fragment(result: LemmaResult) -> str:
    """Only what has a proof is set as a lemma."""
    lemma = result.lemma
    if result.holds and result.proof:
        title = f"[{{{body([Paragraph(lemma.title)])}}}]" if lemma.title.strip() else ""
        lines = [
            rf"\begin{{lemma}}{title}",
            body([Paragraph(statement(lemma))]),
            r"\end{lemma}",
            r"\begin{proof}\setlength{\parindent}{0pt}\setlength{\emergencystretch}{4em}",
            body(list(proof(lemma, result.proof))),
            r"\end{proof}",
        ]
    else:
        why = [" ", failure(result)] if result.holds is False else ""
        lines = [
            body([Paragraph(["Consider this statement. ", statement(lemma), " ", verdict(result), why])])
        ]
    return _ONLY_IN_T1.sub(r"{\\fontencoding{T1}\\selectfont\g<0>}", "\n".join(lines)) + "\n"
