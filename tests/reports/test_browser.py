"""The page of a replay in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from exactgames import Game
from exactgames.replay import replay
from exactgames.reports import render
from exactgames.strategies import make_strategy

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = """
--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --dump-dom
"""
# Acts as a student would, and leaves what could be seen after each action in the page.
STUDENT = """<script>
const visible = (query) => [...document.querySelectorAll(query)].filter((e) => e.getClientRects().length);
const [back, next] = document.querySelectorAll("button"), slider = document.querySelector("input");
const slide = () => { slider.value = slider.max; slider.dispatchEvent(new Event("input")); };
const seen = [() => {}, () => back.click(), () => next.click(), () => next.click(), () => back.click(),
              slide, () => next.click()].map((act) => {
  act();
  return {
    titles: visible(".frames h3").map((e) => e.textContent),
    cells: visible(".frames td").map((e) => e.textContent),
    dots: visible(".layer circle").length,
  };
});
const [top_, bottom] = [...visible("mfrac")[0].children].map((e) => e.getBoundingClientRect());
document.body.textContent = JSON.stringify({
  seen, stacked: top_.bottom <= bottom.top, requests: performance.getEntriesByType("resource").length,
  injected: "injected" in window,
});
</script>"""


@pytest.mark.skipif(not BROWSER, reason="no Chromium is on PATH")
def test_a_student_steps_through_a_replay(tmp_path):
    label = "<script>window.injected = 1</script>"
    game = Game([[[1, 0], [0, 0]], [[0, 0], [0, 1]]], [label, "b"], ["L", label])
    run = replay(make_strategy("blackwell", game, "max(z1, z2) <= 1/4"), "greedy", 12, keep=True)
    page = tmp_path / "run.html"
    page.write_text(
        render(run, "html", title=label).replace("</body>", STUDENT + "</body>"), encoding="utf-8"
    )
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [BROWSER, *FLAGS.split(), *as_root, f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, timeout=120, check=True).stdout.decode()
    result = json.loads(html.unescape(re.search(r"<body>(\{.*\})", dom, re.DOTALL)[1]))
    seen = result.pop("seen")
    assert result == {"stacked": True, "requests": 0, "injected": False}
    stages = [0, 0, 1, 2, 1, 12, 12]
    assert [view["titles"] for view in seen] == [[f"After {n} stage{'s' * (n != 1)}"] for n in stages]
    assert [view["dots"] for view in seen] == [2 * (n > 0) for n in stages]
    check, cells = run.records[2].checks["one-step"], seen[3]["cells"]
    row = cells.index(run.tallies["one-step"].inequality.statement)
    assert cells[row + 2 : row + 5] == [
        str(check.left).replace("/", ""),
        "≤",
        str(check.right).replace("/", ""),
    ]
