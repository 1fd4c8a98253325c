"""The wheel, in an environment of its own and away from the checkout."""

import json
import re
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

CORE = """
import sys, spacy, spacy_tidal

for names in (["tidal_matcher", "person_disambiguator"], ["identity_ner"]):
    nlp = spacy.blank("en")
    for name in names:
        nlp.add_pipe(name)
    doc = nlp("A Black woman drove a white car.")
    print(doc._.identities)
print(spacy_tidal.counterfactuals(doc, to="asian")[0].text)
print(spacy_tidal.audit([doc.text]).to_html().count("<html"),
      bool({"torch", "pandas"} & set(sys.modules)))
try:
    nlp.add_pipe("able_scorer")
except ImportError as error:
    print(error)
"""


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(root, tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    shutil.copytree(
        root / "spacy_tidal", source / "spacy_tidal", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("setup.cfg", "pyproject.toml", "MANIFEST.in", "README.md", "LICENSE"):
        shutil.copy(root / name, source)
    output(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
    return next(source.glob("dist/*.whl"))


def test_the_wheel_holds_every_file_of_the_package(root, wheel):
    files = (path for path in (root / "spacy_tidal").rglob("*") if path.is_file())
    expected = {path.relative_to(root).as_posix() for path in files if path.suffix != ".pyc"}
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()
    assert wheel.stat().st_size < 50e6


@pytest.fixture(scope="module", params=["oldest", "newest"])
def python(request, wheel, tmp_path_factory):
    """A core install, with every dependency at its lower bound, or as pip resolves it today."""
    pins = []
    if request.param == "oldest":
        archive = zipfile.ZipFile(wheel)
        metadata = archive.read(next(n for n in archive.namelist() if n.endswith("METADATA")))
        core = re.findall(r"^Requires-Dist: ([^;\n]+)$", metadata.decode(), re.M)
        pins = [re.sub(r"([\w-]+).*>=([\d.]+).*", r"\1==\2", line) for line in core]
        assert len(pins) > 10 and all("==" in pin for pin in pins)
    folder = tmp_path_factory.mktemp("env")
    venv.create(folder)
    python = folder / "bin" / "python"
    output(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", wheel, *pins)
    return python


def test_the_core_commands_run(python, root, tmp_path):
    shutil.copy(root / "assets" / "sample.csv", tmp_path / "in.csv")
    (tmp_path / "raters.csv").write_text("rater_1,rater_2\na,a\na,b\n")
    (tmp_path / "model.py").write_text("def f(texts): return [.9 * ('Muslim' in t) for t in texts]")
    commands = {
        "annotate in.csv -o out.parquet --jobs 2": 0,
        "annotate out.parquet --text-column text -o out.xlsx": 0,
        "counterfactuals out.xlsx --text-column text -o swapped.jsonl.gz": 0,
        "audit swapped.jsonl.gz --text-column counterfactual --json swapped.json": 0,
        "audit in.csv --model model.py:f --fail-over flip_rate=0.01 -o a.html": 1,
        "audit in.csv --seed 1 --seed 2": 2,
        "debias in.csv --label-column toxic -o debiased.csv": 0,
        "prelabel in.csv --sample 5 -o tasks.json": 0,
        "agreement raters.csv -o agreement.json": 0,
        "portray in.csv --fast --min-size 5 -o map.html": 0,
        "annotate in.csv --able --portrayal --fast -o parts/": 0,
        "audit in.csv --score-column toxic --model model.py:f --json both.json": 0,
        "lexicon convert default -o lexicon.xml": 0,
        "lexicon check lexicon.xml": 0,
    }
    script = f"from spacy_tidal.cli import main; print([main(c.split()) for c in {[*commands]}])"
    codes = output(python, "-c", script, cwd=tmp_path).splitlines()[-1]
    assert json.loads(codes) == list(commands.values())
    assert "FAILED: --fail-over flip_rate=0.01" in (tmp_path / "a.html").read_text("utf-8")
    assert json.loads((tmp_path / "swapped.json").read_text())["rows"] > 100


def test_the_core_install_works_without_torch_or_pandas(python, tmp_path):
    *lines, refusal = output(python, "-c", CORE, cwd=tmp_path).splitlines()
    assert lines == [
        "[Black, woman]",
        "[Black, woman]",
        "An Asian woman drove a white car.",
        "1 False",
    ]
    assert 'pip install ".[transformers]"' in refusal and "--fast" in refusal
    (tmp_path / "in.txt").write_text("A Sikh spoke.\n")
    row = json.loads(output(python.with_name("spacy-tidal"), "annotate", "in.txt", cwd=tmp_path))
    assert [mention["subgroups"] for mention in row["identities"]] == [["sikh"]]
