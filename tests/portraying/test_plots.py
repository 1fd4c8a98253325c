import html
import json
import math
import re
import shutil
import subprocess
from base64 import b64decode
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from spacy_tidal import InputError
from spacy_tidal.portraying import PortrayalMap
from spacy_tidal.portraying.scatter import Point, Scatter, text_width

MARKUP = '</text><img src=x id="mine"><script>document.title="ran"</script>{{ 7*7 }}'
# A frame around the page takes the measurements.
FRAME = """<body><pre id="out"></pre><script>
const results = [];
onerror = message => out.textContent = JSON.stringify([message]);
for (const width of [1280, 360]) {
  const frame = document.createElement("iframe");
  frame.style = `width: ${width}px; height: 900px; border: 0`;
  frame.srcdoc = PAGE;
  frame.onload = () => {
    const page = frame.contentDocument, visible = page.body.innerText, wrong = [];
    page.querySelectorAll("details").forEach(details => details.open = true);
    for (const map of page.querySelectorAll(".map")) {
      map.scrollIntoView({behavior: "instant", block: "center"});
      for (const part of map.querySelectorAll("a circle, a text")) {
        const box = part.getBoundingClientRect(), link = part.closest("a");
        const name = link.querySelector("title").textContent.split(":")[0];
        const opened = page.querySelector(link.getAttribute("href")).previousElementSibling;
        const isHit = ([x, y]) =>
          page.elementFromPoint(box.x + x * box.width, box.y + y * box.height).closest("a") == link;
        const spots = [[.5, .5], [.15, .5], [.85, .5], [.5, .15], [.5, .85]];
        if (!spots.every(isHit) || !opened.textContent.startsWith(name + ",")) wrong.push(name);
      }
    }
    const sizes = [...page.querySelectorAll(".map text, .course text")].map(text => {
      const {a, b} = text.getScreenCTM();
      return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    });
    results.push({
      visible, wrong, all: page.body.innerText, smallest: Math.min(...sizes),
      points: page.querySelectorAll(".map a").length,
      overflow: page.documentElement.scrollWidth - width,
      foreign: page.querySelectorAll("img, iframe, [src], [href^=http]").length,
    });
    out.textContent = JSON.stringify(results);
  };
  document.body.append(frame);
}
</script>"""


@pytest.fixture(scope="module")
def result(speeches, report_of):
    texts = [
        (found, {**one, "value": one["value"].replace("Red", MARKUP)}) for found, one in speeches
    ]
    report = report_of(texts, time="year", by="party", unit="term")
    return PortrayalMap(report)


def test_each_plot_of_the_page_saves_as_the_same_svg(result, tmp_path):
    page = result.to_html()
    links = dict(re.findall(r'download="([^"]+)" href="data:image/svg\+xml;base64,([^"]+)"', page))
    files = {path.name: path.read_bytes() for path in result.save_plots(tmp_path / "plots")}
    assert files == {name: b64decode(data) for name, data in links.items()}
    assert page.count("<figure") + page.count('<div class="saved"><h4>') == page.count(" download=")
    kinds = "map-warmth ranking-agency by-sikh-warmth trend-hindu-rate words-sikh-modifiers"
    assert set(kinds.split()) <= set(result.plots)
    for content in files.values():
        tags = {element.tag.partition("}")[2] for element in ElementTree.fromstring(content).iter()}
        assert tags <= {"svg", "title", "rect", "g", "text", "path", "circle"}


def test_a_plot_saves_as_pdf_and_png(result, tmp_path):
    for name in ("trend.pdf", "trend.PNG"):
        result.save_plot("trend-hindu-rate", tmp_path / name)
    pdf, png = ((tmp_path / name).read_bytes() for name in ("trend.pdf", "trend.PNG"))
    assert pdf.startswith(b"%PDF") and b"/Font" in pdf
    assert png.startswith(b"\x89PNG") and int.from_bytes(png[16:20]) > 1200
    with pytest.raises(InputError, match="svg, pdf or png"):
        result.save_plot("map", tmp_path / "map.jpg")
    with pytest.raises(InputError, match="there are map, map-warmth"):
        result.save_plot("mop", tmp_path / "map.svg")
    with pytest.raises(InputError, match="is a file"):
        result.save_plots(tmp_path / "trend.pdf")


def test_every_subgroup_has_its_sentences_or_the_page_says_why_not(mention, report_of):
    texts = [([mention(0, (f"g{i}",), f"Sikhs won {i}.")], {}) for i in range(305)]
    page = PortrayalMap(report_of(texts)).to_html()
    assert len(set(re.findall(r"won (\d+)\.", page))) == 300
    assert "the sentences of 5 smaller subgroups are only in the JSON" in page


def test_the_page_in_a_browser(speeches, mention, report_of, tmp_path):
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if browser is None:
        pytest.skip("needs chromium on PATH")
    # Fourteen more subgroups: on one spot, in a corner, and in a crowd.
    random, texts = np.random.default_rng(0), []
    for found, fields in speeches[::4]:
        scores = {"warmth": 0, "stereotype_agency": 1, "stereotype_beliefs": 1}
        names = [(f"{i} women Mwami"[: 4 + i],) for i in range(14)]
        more = [mention(random.normal(0, 0.05), name, **scores) for name in names]
        texts.append((found + more, {**fields, "value": MARKUP[: 30 + fields["time"] % 8]}))
    page = PortrayalMap(report_of(texts, time="year", by="party", min_size=20)).to_html()
    frame = tmp_path / "frame.html"
    frame.write_text(FRAME.replace("PAGE", json.dumps(page).replace("<", "\\u003c")))
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += [f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", frame.as_uri()]
    dom = subprocess.run([browser, *flags], capture_output=True, encoding="utf-8", timeout=300)
    results = json.loads(html.unescape(re.search(r'id="out">(.*?)</pre>', dom.stdout, re.S)[1]))
    assert len(results) == 2, results
    for seen in results:
        assert (seen["points"], seen["wrong"], seen["foreign"]) == (48, [], 0)
        assert seen["overflow"] <= 0 and seen["smallest"] >= 10.5
        assert "“hindu” is mentioned more often over time" in seen["visible"]
        assert MARKUP[:30] in seen["visible"]
        assert "farmers met" in seen["all"] and "farmers met" not in seen["visible"]


@pytest.mark.parametrize("spread", [0, 0.02, 0.5])
@pytest.mark.parametrize("label", ["Native American women", "移民" * 10])
def test_the_longest_labels_find_room(spread, label):
    places = np.random.default_rng(0).normal(0, spread, (16, 2)).clip(-1, 1)
    points = [Point(label, x, y, None, None, "", False, "", "") for x, y in places]
    marks = Scatter("", "", points).marks
    assert len(marks) == 16 and all(len(mark.text) >= 8 for mark in marks)
    for a, b in combinations(marks, 2):
        assert math.dist(a.dot, b.dot) >= 11
        apart = np.abs(np.subtract(a.label, b.label))
        assert apart[0] >= (text_width(a.text) + text_width(b.text)) / 2 - 1 or apart[1] >= 15


def test_a_saved_plot_explains_itself(speeches, report_of, tmp_path):
    report = report_of(speeches, by="party", time="year", unit="term") | {"fast": True}
    for name, words in (("ranking-agency", "Dashed line: all"), ("trend-sikh-rate", "Hollow")):
        PortrayalMap(report).save_plot(name, tmp_path / "plot.svg")
        text = " ".join(
            " ".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()).split()
        )
        assert words in text and "over values of “term”" in text and "fast scorers" in text
