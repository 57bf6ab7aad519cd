"""Lemmas with known answers: the gallery, and the lists beside this file.

A line of a list is `name | + or - | declarations | hypotheses | claim`, with ` ; ` between hypotheses. Declarations
are like `vectors u v, integers n`; other names are real numbers. The answers are model-labelled, from the literature.
"""

from pathlib import Path

from exactgames.formats.files import lemma_gallery
from exactgames.formats.lemmas import load_lemma
from exactgames.lemmas.lemma import Lemma


def suite(name):
    if name == "gallery":
        return {title: load_lemma(path) for title, path in lemma_gallery().items()}
    lemmas = {}
    for line in (Path(__file__).parent / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        title, sign, declarations, given, claim = (part.strip() for part in line.split("|"))
        table = dict(part.strip().split(" ", 1) for part in declarations.split(",") if part)
        table |= {
            "given": [h for h in given.split(" ; ") if h],
            "claim": claim,
            "expect": {"holds": sign == "+"},
        }
        lemmas[title] = Lemma.from_table(table, infer=True)
    return lemmas
