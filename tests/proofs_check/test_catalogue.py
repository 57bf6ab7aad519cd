"""Every claim of the catalogue earns its recorded status, and every check can fail."""

from collections import Counter
from pathlib import Path
from pkgutil import resolve_name

import pytest

from exactgames.reports import render
from proofs_check import NOT_CHECKABLE, REFUTED
from proofs_check.catalogue import claims
from proofs_check.pages import PAGES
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


@pytest.mark.parametrize("name", PAGES)
def test_the_generated_pages_are_current(name):
    page = Path(__file__).parents[2] / "docs" / name
    assert page.read_text(encoding="utf-8") == render(PAGES[name](), "md"), (
        "run `python -m proofs_check.pages docs`"
    )
