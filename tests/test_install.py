"""The wheel, in an environment of its own and away from the checkout."""

import json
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
print(spacy_tidal.audit([doc.text]).to_html().count("<html"), "torch" in sys.modules)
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


def test_the_core_install_works_without_torch(wheel, tmp_path):
    venv.create(tmp_path / "env")
    python = tmp_path / "env" / "bin" / "python"
    output(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", wheel)
    *lines, refusal = output(python, "-c", CORE, cwd=tmp_path).splitlines()
    assert lines == [
        "[Black, woman]",
        "[Black, woman]",
        "An Asian woman drove a white car.",
        "1 False",
    ]
    assert 'pip install ".[transformers]"' in refusal
    (tmp_path / "in.txt").write_text("A Sikh spoke.\n")
    row = json.loads(output(python.with_name("spacy-tidal"), "annotate", "in.txt", cwd=tmp_path))
    assert [mention["subgroups"] for mention in row["identities"]] == [["sikh"]]
