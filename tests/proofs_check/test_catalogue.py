"""Every claim of the catalogue earns its recorded status, and every check can fail."""

import re
from collections import Counter
from pathlib import Path
from pkgutil import resolve_name

import pytest

from proofs_check import NOT_CHECKABLE, REFUTED
from proofs_check.catalogue import claims
from proofs_check.pages import manual_pages
from proofs_check.testing import assert_can_fail, assert_claim

CLAIMS = claims()
CHECKED = [id for id, claim in CLAIMS.items() if claim.status is not NOT_CHECKABLE]


@pytest.mark.parametrize("id", CLAIMS)
def test_the_outcome_is_the_recorded_one(id):
    assert_claim(CLAIMS[id])


@pytest.mark.parametrize("id", CHECKED)
def test_a_broken_variant_is_refuted(id):
    assert_can_fail(CLAIMS[id])


@pytest.mark.parametrize("id", CLAIMS)
def test_the_declaration_is_complete(id):
    claim = CLAIMS[id]
    assert claim.reference and claim.check.statement and claim.surviving.statement
    assert (claim.correction is not None) == (claim.status is REFUTED)
    assert claim.note or claim.status not in (REFUTED, NOT_CHECKABLE)
    assert not claim.step_of or claim.step_of in CLAIMS
    if claim.computed_by:
        assert callable(resolve_name(claim.computed_by))


def test_both_texts_are_covered():
    assert Counter(id.split(".")[0] for id in CLAIMS) == {"sorin": 36, "perchet": 255}
    assert len(CHECKED) >= 240


DOCS = Path(__file__).parents[2] / "docs"


def test_the_generated_pages_are_current():
    files = [DOCS / "catalogue.md", DOCS / "errata.md", *DOCS.glob("catalogue/*")]
    written = {file.relative_to(DOCS).as_posix(): file.read_text(encoding="utf-8") for file in files}
    assert written == manual_pages(), (
        "run `python -m proofs_check.pages docs`, and delete pages that are left over"
    )


def test_each_claim_is_on_one_page_that_the_contents_link_to():
    linked = re.findall(r"\((catalogue/[^)]+)\)", (DOCS / "catalogue.md").read_text(encoding="utf-8"))
    text = "".join((DOCS / path).read_text(encoding="utf-8") for path in linked)
    assert re.findall(r"^## (\S+): ", text, re.MULTILINE) == list(CLAIMS)
