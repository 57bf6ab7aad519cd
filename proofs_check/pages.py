"""The pages docs/catalogue.md and docs/errata.md. `python -m proofs_check.pages docs` writes them."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from exactgames.cli.common import output_file
from proofs_check.catalogue import TEXTS, claims, sections
from proofs_check.claims import MEANINGS, Claim, Status
from proofs_check.wording import details

_GENERATED = "<!-- Written by `python -m proofs_check.pages docs`. Edit the claims, not this page. -->"
_SOURCES = """\
- S. Sorin, *Topics on strategic learning I: unilateral procedures*, slides, Singapore, November 2015.
- V. Perchet, *Approachability, regret and calibration: implications and equivalences*, a preprint of the article
  in the Journal of Dynamics and Games 1 (2014), 181–254."""
_CAUTION = """\
This page is about machine transcriptions of the two texts, one a preprint and the other a set of slides. A slip
may be the transcription's, or come from our reading, and not be the author's. The published version of the article
was not consulted, and may differ. Most entries concern a constant, an index or an unstated hypothesis, and each
comes with a form that holds. The statements are in our words, and the entries are model-written.

`proofs-check run ID` computes an entry's counterexample again and checks the corrected form, on the instances or to
the horizon that it prints. Unless it says "proved", that check is no proof of the correction."""


def catalogue_page() -> str:
    """What is covered: every claim, by section."""
    recorded = [status for status in Status if any(claim.status is status for claim in claims().values())]
    counts = Counter((section.text, claim.status) for section in sections() for claim in section.claims)
    summary = [[s, MEANINGS[s], *(str(counts[text, s]) for text in TEXTS.values())] for s in recorded]
    parts = [
        "# The catalogue of statements",
        _GENERATED,
        f"`proofs-check` covers {len(claims())} statements of two texts, each restated in our words:",
        _SOURCES,
        "[theorems.md](theorems.md) is the guide, and [errata.md](errata.md) has the refuted statements with their\n"
        "corrections and the cautions that apply. `proofs-check run ID` names the instances and horizons of a check.",
        _table(["status", "meaning", *TEXTS.values()], summary),
    ]
    for section in sections():
        rows = ([f"`{c.id}`<br>{_escaped(c.reference)}", _cell(c), c.status] for c in section.claims)
        parts += [f"## {section.text}: {section.title}", _table(["claim", "statement", "status"], rows)]
    return "\n\n".join(parts) + "\n"


def _cell(claim: Claim) -> str:
    left_to_errata = ("Counterexample", "Corrected", "Its hypotheses")
    notes = (
        f"*{heading}:* {_escaped(words)}"
        for heading, words in details(claim)
        if heading not in left_to_errata
    )
    return "<br>".join([_escaped(claim.check.statement), *notes])


def errata_page() -> str:
    """The refuted statements, the refuted steps of proofs, and the readings."""
    refuted = [claim for claim in claims().values() if claim.status is Status.REFUTED]
    readings = ([f"`{c.id}`", _escaped(c.reading)] for c in claims().values() if c.reading)
    parts = [
        "# Errata to the transcriptions",
        _GENERATED,
        _SOURCES,
        _CAUTION,
        "## Statements that fail as transcribed",
        *_entries(claim for claim in refuted if not claim.step_of),
        "## Steps of proofs that fail as transcribed",
        "A step that fails does not refute the statement that it serves.",
        *_entries(claim for claim in refuted if claim.step_of),
        "## Readings",
        "Where the notation is ambiguous or looks misprinted, the catalogue checks this reading.",
        _table(["claim", "reading"], readings),
    ]
    return "\n\n".join(parts) + "\n"


def _entries(refuted: Iterable[Claim]) -> Iterator[str]:
    for claim in refuted:
        yield f"### `{claim.id}`: {_escaped(claim.reference)}"
        parts = [("As transcribed", claim.check.statement), *details(claim)]
        yield "\n".join(f"- **{heading}.** {_escaped(words)}" for heading, words in parts)


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join("| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows])


def _escaped(words: str) -> str:
    """Formulas with no Markdown in them. An underscore between two letters or digits is none."""
    return re.sub(r"[\\`*|$~]|<(?=[A-Za-z/])|\](?=\()|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", words)


PAGES: dict[str, Callable[[], str]] = {"catalogue.md": catalogue_page, "errata.md": errata_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        with output_file(Path(sys.argv[1], name)) as stream:
            stream.write(page())
