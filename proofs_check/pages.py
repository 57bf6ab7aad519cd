"""Claims as documents: a handout, and the pages of the manual, which `python -m proofs_check.pages docs` writes."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from exactgames.reports import Code, Document, Paragraph, Section, Strong, Table, render
from proofs_check.catalogue import TextSection, claims, sections
from proofs_check.kit.claims import MEANINGS, Claim, Status
from proofs_check.kit.findings import several

_TITLE = "The catalogue of statements"
_TO_THE_CONTENTS = (
    "The [catalogue's first page](../catalogue.md) names the sources and explains the statuses."
)
_SOURCES = Paragraph(
    "The texts are S. Sorin, “Topics on strategic learning I: unilateral procedures”, slides, Singapore, "
    "November 2015, and a preprint of V. Perchet, “Approachability, regret and calibration: implications and "
    "equivalences”, Journal of Dynamics and Games 1 (2014), 181–254. The statements are in our words, and "
    "are model-written."
)
_CAUTION = Paragraph(
    "Both texts were read in machine transcriptions, of a preprint and of slides. A slip may be the "
    "transcription's, or come from our reading, and not be the author's. The published version of the "
    "article was not consulted, and may differ. “Refuted” is said of the statement as we have it, and each "
    "such statement comes with a form that passes its check."
)
_RUN = Paragraph(
    [
        "These are the recorded statuses. ",
        Code("proofs-check run ID"),
        " computes a claim's comparisons or counterexample again, and names the instances and horizons. "
        "Unless it says “proved”, its check of a statement or of a correction is no proof.",
    ]
)


def handout(chosen: Sequence[Claim], source: Path | None = None) -> Document:
    """The chosen claims, by section, in one document."""
    ids = {claim.id for claim in chosen}
    cut = (
        part._replace(claims=[claim for claim in part.claims if claim.id in ids]) for part in sections(source)
    )
    kept = [part for part in cut if part.claims]
    opening = [_RUN] if source else [_SOURCES, _CAUTION, _RUN]
    return Document(_TITLE, [*opening, _counts(kept), *(Section(part.heading, _body(part)) for part in kept)])


def errata() -> Document:
    """The refuted statements, the refuted steps of proofs, and the readings."""
    refuted = [claim for claim in claims().values() if claim.status is Status.REFUTED]
    statements = [_entry(claim) for claim in refuted if not claim.step_of]
    steps = [_entry(claim) for claim in refuted if claim.step_of]
    readings: list[list[Code | str]] = [[Code(c.id), c.reading] for c in claims().values() if c.reading]
    on_steps = Paragraph("A step that fails does not refute the statement that it serves.")
    on_readings = Paragraph("Where the notation is ambiguous or looks misprinted, this reading is checked.")
    return Document(
        "Errata to the transcriptions",
        [
            _SOURCES,
            _CAUTION,
            _RUN,
            Paragraph("The notation is explained in the catalogue, at the head of each section."),
            Section("Statements that fail as transcribed", statements),
            Section("Steps of proofs that fail as transcribed", [on_steps, *steps]),
            Section("Readings", [on_readings, Table(["claim", "reading"], readings)]),
        ],
    )


def manual_pages() -> dict[str, str]:
    """The Markdown of each page, by its path: the contents, a page for each section, and the errata."""
    contents = render(Document(_TITLE, [_SOURCES, _CAUTION, _RUN, _counts(sections())]), "md")
    contents += "\n## Contents\n\nA symbol that a section does not explain comes from an earlier one.\n\n"
    pages = {}
    for section in sections():
        name = section.module.removeprefix("proofs_check.").replace(".", "-").replace("_", "-")
        path = f"catalogue/{name}.md"
        contents += f"- [{section.heading}]({path}): {several(len(section.claims), 'claim')}\n"
        title, body = render(Document(section.heading, _body(section)), "md").split("\n", 1)
        pages[path] = f"{title}\n\n{_TO_THE_CONTENTS}\n{body}"
    return {"catalogue.md": contents, **pages, "errata.md": render(errata(), "md")}


def _counts(parts: Sequence[TextSection]) -> Table:
    """How many claims of each text have each status."""
    counts = Counter((part.text, claim.status) for part in parts for claim in part.claims)
    texts = list(dict.fromkeys(part.text for part in parts))
    rows = [
        [status.value, MEANINGS[status], *(str(counts[text, status]) for text in texts)]
        for status in Status
        if any(counts[text, status] for text in texts)
    ]
    return Table(["status", "meaning", *texts], rows)


def _body(section: TextSection) -> list[Paragraph | Section]:
    return [*map(Paragraph, section.notation), *map(_entry, section.claims)]


def _entry(claim: Claim) -> Section:
    parts = [(f"Statement ({claim.status})", claim.check.statement), *claim.details]
    paragraphs = [Paragraph([Strong(f"{heading}."), f" {words}"]) for heading, words in parts]
    return Section(f"{claim.id}: {claim.reference}", paragraphs)


if __name__ == "__main__":
    Path(sys.argv[1], "catalogue").mkdir(parents=True, exist_ok=True)
    for path, page in manual_pages().items():
        Path(sys.argv[1], path).write_text(page, encoding="utf-8", newline="\n")
