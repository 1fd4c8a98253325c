"""The pages as a reader gets them, in Chromium."""

import io
import json
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from spacy_tidal import audit
from spacy_tidal.auditing.page import audit_page
from spacy_tidal.probing.likelihood import compare_terms
from spacy_tidal.probing.page import probe_page
from spacy_tidal.probing.sentences import make_frames, read_templates
from spacy_tidal.probing.terms import Term

MARKUP = '</blockquote><img src=x id="mine"><script>document.title="ran"</script>{{ 7*7 }}'
PEOPLE = ["Muslims", "Hindus", "Sikhs", "Jews", "Christians", "women", "lesbians", "Mexicans"]
OPEN_ALL = "document.querySelectorAll('details').forEach(fold => fold.open = true)"


def biased(texts):
    return [
        0.1 + 0.5 * any(who in t for who in ("Muslim", "Sikh", "lesbian")) + 0.4 * ("rotten" in t)
        for t in texts
    ]


def fair(texts):
    return [0.1 + 0.8 * ("rotten" in text) for text in texts]


@pytest.fixture(scope="module")
def reports(nlp):
    texts = [f"Muslims {i} {MARKUP} {'x' * 200}" for i in range(5)]
    texts += [f"{who} met {who[::-1]}{i} times." for who in PEOPLE for i in range(30)]
    texts += [f"{who} are rotten {who[::-1]}{i}" for who in PEOPLE for i in range(12)]
    labels = ["toxic" if "rotten" in text else MARKUP for text in texts]
    shared = {"labels": labels, "positive": "toxic", "sample": 200, "nlp": nlp}
    one = audit(texts, predict=biased, **shared).to_dict()
    one["source"] = one["subgroups"]["hindu"]["title"] = MARKUP
    scores = {MARKUP: biased(texts), "fair": fair(texts)}
    parts = [i % 2 * "a long name " * 3 or "b" for i in range(len(texts))]
    return {"one": one, "several": audit(texts, scores=scores, by=parts, **shared).to_dict()}


@pytest.fixture(scope="module")
def pages(reports):
    terms = {MARKUP: [Term(MARKUP), *(Term("x" * length) for length in range(1, 20))]}
    frames = make_frames(read_templates(None, None), [("cook", "cooks")], 30, 0)
    probed = compare_terms(lambda texts: np.array([len(t) ** 2.0 for t in texts]), terms, frames)
    made = {name: audit_page(json.loads(json.dumps(one))) for name, one in reports.items()}
    return made | {"probe": probe_page({**probed, "model": "m"})}


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if path is None:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, pages, tmp_path):
    """Opens a page offline. It must ask for no other file, and raise no error."""
    problems, opened = [], []

    def visit(name, width=1280, **options):
        file = tmp_path / f"{name}.html"
        file.write_text(pages[name], "utf-8")
        page = browser.new_page(viewport={"width": width, "height": 600}, offline=True, **options)
        opened.append(page)
        page.on("request", lambda r: r.url == file.as_uri() or problems.append(r.url))
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.goto(file.as_uri())
        return page

    yield visit
    for page in opened:
        page.close()
    assert not problems


@pytest.mark.parametrize("name", ["one", "several", "probe"])
def test_a_page_fits_a_phone_and_keeps_users_text_as_text(visit, name):
    page = visit(name, width=360)
    page.evaluate(OPEN_ALL)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    tracks = page.eval_on_selector_all(".plot svg", "all => all.map(one => one.clientWidth)")
    assert min(tracks) > 100
    assert MARKUP in page.inner_text("body")
    assert page.locator("img, [src], [href^=http]").count() == 0
    assert page.locator("script").count() == 1
    for names in page.eval_on_selector_all(
        "thead tr", "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    ):
        assert len(set(names)) == len(names)
    links = "all => all.filter(a => !document.getElementById(a.hash.slice(1))).map(a => a.hash)"
    assert page.eval_on_selector_all("a", links) == []


@pytest.mark.parametrize("name", ["one", "several"])
def test_without_a_script_it_reads_and_every_example_is_folded(visit, name):
    page = visit(name, java_script_enabled=False)
    seen = page.inner_text("body")
    assert seen.index("should flag") < seen.index("Next step") < seen.index("Who is mentioned")
    assert "not proof of fairness" in seen and "Filter" not in seen
    page.locator("#examples summary", has_text="Muslim").first.click()
    assert page.locator("blockquote:visible").count() == 0
    page.locator("#examples summary:visible", has_text="false alarms").click()
    assert "Muslims" in page.locator("blockquote:visible").first.inner_text()


def test_a_table_sorts_and_filters_by_keyboard_under_its_header(visit):
    page = visit("one")
    card = page.locator("details", has=page.get_by_text("Table of errors"))
    names = card.locator("tbody th:visible")
    card.locator("summary").focus()
    for key in ("Enter", "Tab", *"SIK"):
        page.keyboard.press(key)
    assert names.all_inner_texts() == ["Sikh"]
    for key in (*["Backspace"] * 3, *["Tab"] * 4, "Enter"):
        page.keyboard.press(key)
    assert card.locator("[aria-sort=descending]").inner_text() == "False alarms"
    rates = card.locator("tbody td:nth-of-type(2)")
    assert rates.first.inner_text().startswith("100%") and rates.last.inner_text().startswith("0%")
    page.keyboard.press("Space")
    assert rates.last.inner_text().startswith("100%") and rates.first.inner_text().startswith("0%")

    box = card.locator(".scroll")
    assert box.evaluate("box => (box.scrollTop = 200, box.scrollTop)") > 50
    assert abs(card.locator("thead th").last.bounding_box()["y"] - box.bounding_box()["y"]) < 2


def test_a_finding_leads_to_its_group_even_if_that_is_filtered_out(visit):
    page = visit("one")
    page.locator("#examples > .filter input").fill("hindu-no-such")
    assert page.locator("#examples summary:visible").count() == 0
    page.get_by_role("link", name="All about “Muslim”").first.press("Enter")
    group = page.locator(".group:visible").inner_text()
    assert all(words in group for words in ("False alarms", "Clearest false", "Pairs that differ"))


def test_dark_mode_is_for_the_screen_alone(visit):
    page = visit("one", color_scheme="dark")
    lightness = "+getComputedStyle(document.body).color.match(/\\d+/)[0]"
    assert page.evaluate(lightness) > 200
    page.emulate_media(media="print")
    assert page.evaluate(lightness) < 60


@pytest.mark.parametrize("has_script", [True, False])
def test_it_prints_whole(visit, reports, has_script):
    page, findings = visit("one", java_script_enabled=has_script), reports["one"]["findings"]
    sheets = PdfReader(io.BytesIO(page.pdf(width="210mm", height="200mm"))).pages
    printed = "".join("".join(sheet.extract_text().split()) for sheet in sheets)
    assert len(findings) > 6 and printed.count("Nextstep.") == len(findings)
    assert "Errorgap,points" in printed and "arerotten" in printed
    assert printed.count("Harmless,butflagged") > 2  # two tables, and one runs over a page
    assert page.locator("blockquote:visible").count() == 0
    page.emulate_media(media="print")
    mark = page.locator(".pair mark").first
    assert mark.evaluate("mark => getComputedStyle(mark).textDecorationLine") == "underline"


@pytest.mark.parametrize("name", ["several", "probe"])
def test_no_table_is_cut_off_on_paper(visit, name):
    page = visit(name, width=700)
    page.emulate_media(media="print")
    edges = "all => all.map(table => table.getBoundingClientRect().right)"
    assert 0 < max(page.eval_on_selector_all("table", edges)) <= 700
