"""Each report builds in each format, and users' text stays text."""

import re
import shutil
import subprocess
from base64 import b64decode
from functools import cache
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings, strategies as st
from markdown_it import MarkdownIt

from exactgames import Game, bset, decide, gallery, invariant_measures, load
from exactgames.problems.problem import Problem
from exactgames.replay import replay
from exactgames.reports import Code, Document, Paragraph, Section, Strong, Table, render, report
from exactgames.reports.content.results import document_of
from exactgames.strategies import make_strategy
from tests.reports.reading import Page, compiled, needs_latex

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=f()>',
    r"\input{absent} \end{document}",
    "$x$ 100% a_b #1 &amp; ^^5c ~{",
    "[a](b) *c* `d` | --- <!--",
    "</text></svg></title>",
    "1. -- ,, ?` [3em]",
    "naïve Łódź α≤β Ж 雨 🙂",
]


def documents(problem):
    if hasattr(problem, "chain"):
        return [document_of(invariant_measures(problem.chain), problem)]
    run = replay(make_strategy("blackwell", problem.game, problem.target), "random", 4, keep=True)
    results = decide(problem.game, problem.target), bset(problem.game, problem.target), run
    return [document_of(result, problem) for result in results]


@cache
def gallery_documents(name):
    return documents(load(name))


def labelled(first, second):
    """Reports of every kind, with the two texts wherever a user's text can go."""
    table = {"title": first, "notes": second, "payoffs": [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]}
    table |= {key: [first, second] for key in ("rows", "columns", "coordinates")}
    boxes = [{"box": {"upper": ["1/4", "1/4"]}}, {"box": {"upper": ["1/5", "1/5"]}}]
    problems = [Problem.from_table(table | {"target": box}) for box in boxes]
    chain = document_of(invariant_measures([[1, 1], [1, 0]], [first, second]), title=first)
    return [*documents(problems[0]), *documents(problems[1]), chain]


@cache
def hostile_documents():
    return [d for first, second in zip(HOSTILE[::2], HOSTILE[1::2]) for d in labelled(first, second)]


def together(parts):
    return Document("Together", [Section(part.title, part.blocks) for part in parts])


@pytest.mark.parametrize("name", gallery())
def test_each_report_of_each_example_builds(name):
    for document in gallery_documents(name):
        page = Page(html := render(document, "html"))
        assert document.title in page.text and "math" in page.tags
        assert not {"src", "href"} & page.attributes and not re.search(r"url\(|@import", html)
        for formula in re.findall(r"<math.*?</math>", html):
            assert "\\" not in "".join(ElementTree.fromstring(formula).itertext())
        markdown = render(document, "md")
        assert Page(MARKDOWN.render(markdown)).tags.count("img") == page.tags.count("svg")
        assert render(document, "tex").isascii()


@needs_latex
def test_the_gallery_compiles_and_fits_the_page(tmp_path):
    report(together(d for name in gallery() for d in gallery_documents(name)), tmp_path / "all.tex")
    assert not re.search(r"Overfull \\[hv]box \(\d\d", compiled(tmp_path / "all.tex"))


def test_labels_add_no_markup_to_html_or_markdown():
    harmless = labelled("the first", "the second") * (len(HOSTILE) // 2)
    for k, (document, expected) in enumerate(zip(hostile_documents(), harmless, strict=True)):
        labels = HOSTILE[k // 7 * 2 :][:2]
        for read in (lambda d: Page(render(d, "html")), lambda d: Page(MARKDOWN.render(render(d, "md")))):
            page, plain_page = read(document), read(expected)
            assert [tag for tag in page.tags if tag != "span"] == plain_page.tags
            assert page.attributes == plain_page.attributes
            assert all(label in page.text for label in labels)
        for data in re.findall(r"base64,([^\"]+)", render(document, "md")):
            tags = {element.tag.split("}")[1] for element in ElementTree.fromstring(b64decode(data)).iter()}
            assert tags <= {"svg", "rect", "path", "circle", "text"}


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"\\`*_[]()<>&|$~#!-+=:.1a; ", "&lt;", "<b>", "http://a.b"]), min_size=1).map(
        "".join
    )
)
def test_any_text_comes_back_from_markdown(text):
    cells = [text, [Strong(text), " "], Code(text), ["a", Strong(text), "a"]]
    blocks = [*(Paragraph(cell) for cell in cells), Table(cells, [])]
    page = Page(MARKDOWN.render(render(Document(text, blocks), "md")))
    assert "".join(page.text.split()) == "".join((text + 2 * (text * 3 + f"a{text}a")).split())
    assert set(page.tags) <= {"h1", "p", "strong", "code", "table", "thead", "tr", "th"}


@needs_latex
def test_labels_print_as_themselves_in_latex(tmp_path):
    report(together(hostile_documents()), tmp_path / "labels.tex")
    compiled(tmp_path / "labels.tex")
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    printed = subprocess.run(["pdftotext", "labels.pdf", "-"], cwd=tmp_path, capture_output=True).stdout
    for label in [*HOSTILE[:-1], "[U+96E8]"]:
        assert "".join(label.split()) in "".join(printed.decode().split())


@needs_latex
def test_every_character_compiles(tmp_path):
    codes = [*range(0x530), *range(0x1D00, 0x2B00), *range(0x2B00, 0x20000, 97), 0xD800]
    lines = ["".join(map(chr, codes[k : k + 40])) for k in range(0, len(codes), 40)]
    marked = [
        base + mark
        for base in ("", " ", "a", "θ", "{", "-", "²", "雨")
        for mark in "\u0301\u0304\u0328\u0338"
    ]
    blocks = [*map(Paragraph, lines), *(Section(text, [Table([text], [[Code(text)]])]) for text in marked)]
    report(Document(lines[1], blocks), tmp_path / "letters.tex")
    compiled(tmp_path / "letters.tex")


@needs_latex
def test_extreme_problems_compile(tmp_path):
    long, big = "W" * 50_000, 10**400
    cases = [
        (Game([[[big, 0], [0, 0]], [[0, 0], [0, 7 * big + 1]]], [long, "b"], [long, ""]), "z1 + z2 <= 1"),
        (Game([[[big, 1], [big + 1, 1]]]), "z1^2 + z2^2 <= 1"),
        (Game([[["1e-400", 0], [0, "1e-400"]]]), "z1 >= 1 or z2 >= 1"),
        (Game([[[3, 3]]], coordinates=["x", "y"]), "x = 3 and y = 3"),
        (Game([[5]]), "z1 <= -1e500"),
        (Game([[list(range(40))] * 10] * 30), {"box": {"upper": [0] * 40}}),
    ]
    results = [ask(game, target) for game, target in cases for ask in (decide, bset)]
    results += [replay(make_strategy("blackwell", *case), "random", n) for case in cases[:4] for n in (0, 2)]
    results.append(invariant_measures([[(7 * i + j * j) % 11 for j in range(60)] for i in range(60)]))
    document = together(
        [*(document_of(result, title=long) for result in results), Document("", [Paragraph(long)])]
    )
    assert not re.search(r"\b(nan|inf)\b", render(document, "html"))
    report(document, tmp_path / "extreme.tex")
    compiled(tmp_path / "extreme.tex")
