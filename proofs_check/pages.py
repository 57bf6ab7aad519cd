"""The catalogue and the errata as documents. `python -m proofs_check.pages docs` writes the manual's two
pages.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from exactgames.reports import Code, Document, Paragraph, Section, Strong, Table, report
from proofs_check.catalogue import claims, sections
from proofs_check.kit.claims import MEANINGS, Claim, Status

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


def catalogue(chosen: Sequence[Claim] | None = None, source: Path | None = None) -> Document:
    """What is covered: all claims or the chosen ones, by section."""
    ids = set(claims(source)) if chosen is None else {claim.id for claim in chosen}
    parts = [(section, [c for c in section.claims if c.id in ids]) for section in sections(source)]
    counts = Counter((section.text, claim.status) for section, kept in parts for claim in kept)
    texts = list(dict.fromkeys(text for text, _ in counts))
    used = [status for status in Status if any(counts[text, status] for text in texts)]
    summary = [
        [str(status), MEANINGS[status], *(str(counts[text, status]) for text in texts)] for status in used
    ]
    return Document(
        "The catalogue of statements",
        [
            *(() if source else (_SOURCES, _CAUTION)),
            _RUN,
            Table(["status", "meaning", *texts], summary),
            *(
                Section(f"{s.text}, {s.title}", [*map(Paragraph, s.notation), *_entries(kept)])
                for s, kept in parts
                if kept
            ),
        ],
    )


def errata() -> Document:
    """The refuted statements, the refuted steps of proofs, and the readings."""
    refuted = [claim for claim in claims().values() if claim.status is Status.REFUTED]
    steps = Paragraph("A step that fails does not refute the statement that it serves.")
    readings = Paragraph("Where the notation is ambiguous or looks misprinted, this reading is checked.")
    return Document(
        "Errata to the transcriptions",
        [
            _SOURCES,
            _CAUTION,
            _RUN,
            Paragraph("The notation is explained in the catalogue, at the head of each section."),
            Section("Statements that fail as transcribed", _entries(c for c in refuted if not c.step_of)),
            Section(
                "Steps of proofs that fail as transcribed",
                [steps, *_entries(c for c in refuted if c.step_of)],
            ),
            Section(
                "Readings",
                [
                    readings,
                    Table(
                        ["claim", "reading"],
                        [[Code(c.id), c.reading] for c in claims().values() if c.reading],
                    ),
                ],
            ),
        ],
    )


def _entries(chosen: Iterable[Claim]) -> list[Section]:
    def entry(claim: Claim) -> Section:
        parts = [(f"Statement ({claim.status})", claim.check.statement), *claim.details]
        return Section(
            f"{claim.id}: {claim.reference}",
            [Paragraph([Strong(f"{h}."), f" {words}"]) for h, words in parts],
        )

    return list(map(entry, chosen))


PAGES = {"catalogue.md": catalogue, "errata.md": errata}

if __name__ == "__main__":
    for name, page in PAGES.items():
        report(page(), Path(sys.argv[1], name))
