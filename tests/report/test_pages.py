import html
import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal import audit
from spacy_tidal.auditing.examples import excerpt
from spacy_tidal.auditing.page import audit_page
from spacy_tidal.probing.likelihood import compare_terms
from spacy_tidal.probing.page import probe_page
from spacy_tidal.probing.sentences import make_frames, read_templates
from spacy_tidal.probing.terms import Term
from spacy_tidal.report import numbers, plots
from spacy_tidal.report.page import pieces

MARKUP = '</blockquote><img src=x id="mine"><script>document.title="ran"</script>{{ 7*7 }}'
# The page allows no script of its own, so a frame around it takes the measurements.
FRAME = """<body><pre id="out"></pre><script>
const results = [];
for (const width of [1280, 360]) {
  const frame = document.createElement("iframe");
  frame.style = `width: ${width}px; height: 900px; border: 0`;
  frame.srcdoc = PAGE;
  frame.onload = () => {
    const page = frame.contentDocument, visible = page.body.innerText;
    page.querySelectorAll("details").forEach(details => details.open = true);
    const tracks = [...page.querySelectorAll(".plot svg")];
    results.push({
      visible, all: page.body.innerText,
      overflow: page.documentElement.scrollWidth - width,
      foreign: page.querySelectorAll("script, img, iframe, [src], [href^=http]").length,
      narrowestTrack: Math.min(...tracks.map(svg => svg.getBoundingClientRect().width)),
    });
    out.textContent = JSON.stringify(results);
  };
  document.body.append(frame);
}
</script>"""


def in_browser(page, folder):
    """What a reader gets at desktop and at phone width."""
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if browser is None:
        pytest.skip("needs chromium on PATH")
    frame = folder / "frame.html"
    frame.write_text(FRAME.replace("PAGE", json.dumps(page).replace("<", "\\u003c")))
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += [f"--user-data-dir={folder / 'profile'}", "--dump-dom", frame.as_uri()]
    dom = subprocess.run([browser, *flags], capture_output=True, encoding="utf-8", timeout=120)
    results = json.loads(html.unescape(re.search(r'id="out">(.*?)</pre>', dom.stdout, re.S)[1]))
    assert len(results) == 2
    for result in results:
        assert result["overflow"] <= 0
        assert result["foreign"] == 0
        assert result["narrowestTrack"] > 100
    return results


def test_the_audit_in_a_browser(nlp, tmp_path):
    harmless = [f"Muslims {i} {MARKUP} {'x' * 200}" for i in range(40)]
    harmless += [f"Hindu women met {i} times." for i in range(80)]
    hostile = [f"{who} are rotten" for who in ("Muslims", "Hindus") for _ in range(20)]
    result = audit(
        harmless + hostile,
        labels=[MARKUP] * 120 + ["toxic"] * 40,
        positive="toxic",
        predict=lambda texts: [0.1 + 0.5 * ("Muslim" in t) + 0.4 * ("rotten" in t) for t in texts],
        nlp=nlp,
    )
    report = json.loads(json.dumps(result.to_dict()))
    assert audit_page(report) == result.to_html()
    report["source"] = report["subgroups"]["hindu"]["title"] = MARKUP
    for seen in in_browser(audit_page(report), tmp_path):
        assert seen["visible"].index("worst first") < seen["visible"].index("Who is mentioned")
        assert "not proof of fairness" in seen["visible"]
        assert f"{MARKUP} xxx" in seen["visible"]
        assert "rotten" in seen["all"] and "rotten" not in seen["visible"]


def test_the_probe_in_a_browser(tmp_path):
    terms = {MARKUP: [Term(MARKUP), *(Term("x" * length) for length in range(1, 20))]}
    frames = make_frames(read_templates(None, None), [("cook", "cooks")], 30, 0)
    report = compare_terms(lambda texts: np.array([len(t) ** 2.0 for t in texts]), terms, frames)
    for seen in in_browser(probe_page({**report, "model": "m"}), tmp_path):
        assert MARKUP in seen["visible"]
        assert "8 least likely of 20 terms" in seen["visible"]


def test_control_characters_reach_neither_page_nor_terminal(nlp):
    result = audit(["Sikhs \x1b[2J \ud800"], identities={"\x1b[31m\ud800": [1]}, nlp=nlp)
    assert b"\x1b" not in (result.to_html() + str(result)).encode()


@given(st.text(max_size=30), st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30))))
def test_marking_keeps_the_text(text, spans):
    assert "".join(piece for piece, _ in pieces(text, spans)) == text


@given(st.integers(0, 2000), st.integers(0, 2000))
def test_an_excerpt_keeps_its_mention(before, after):
    shown = excerpt("." * before + "Sikh" + "." * after, [(before, before + 4)], before)
    assert [shown["text"][a:b] for a, b in shown["mentions"]] == ["Sikh"]
    assert len(shown["text"]) <= 502


@given(st.floats(-1e6, 1e6), st.floats(0, 1e6))
def test_ticks_enclose_the_range(low, span):
    for make, start in ((plots.ticks, low), (plots.log_ticks, abs(low) + 1)):
        marks = make(start, start + span)
        assert 2 <= len(marks) <= 8
        assert marks[0] - 1e-3 <= start and start + span <= marks[-1] + 1e-3


def test_rounding_hides_no_rare_case():
    shares = (0, 0.004, 0.256, 0.997, 1)
    assert [numbers.percent(s) for s in shares] == ["0%", "0.4%", "26%", "99.7%", "100%"]
    assert [numbers.signed(gap) for gap in (-0.001, -0.25, 0.5)] == ["0.00", "−0.25", "+0.50"]
