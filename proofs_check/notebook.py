"""Facts and outcomes in Jupyter."""


def notebook_form(holds: bool | None, headline: str, *details: str) -> dict[str, str]:
    from exactgames.reports.document import TONES, Document, Paragraph, Verdict

    return Document(headline, [Verdict(headline, TONES[holds]), *map(Paragraph, details)])._repr_mimebundle_()
