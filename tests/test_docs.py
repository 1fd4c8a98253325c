"""The README and the manual say what the product does."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from spacy_tidal.cli import COMMANDS, main

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "assets" / "README.md",
    *sorted((ROOT / "docs").rglob("*.md")),
]


def name(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [(language, code) for language, code in found if language in languages]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "assets").mkdir()
    shutil.copy(ROOT / "assets" / "sample.csv", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python", "pycon")], ids=name)
def test_python_examples_run_and_print_what_they_show(page, scratch):
    names = {}
    for language, code in blocks(page, "python", "pycon"):
        if language == "python":
            exec(code, names)
        else:
            example = doctest.DocTestParser().get_doctest(code, names, name(page), None, 0)
            assert doctest.DocTestRunner().run(example, clear_globs=False).failed == 0
            names = example.globs


def test_the_readmes_commands_run(scratch):
    lines = [line for _, code in blocks(PAGES[0], "sh") for line in code.splitlines()]
    commands = [shlex.split(line)[1:] for line in lines if line.startswith("spacy-tidal")]
    assert [main(command) for command in commands] == [0, 0]
    assert "not proof of fairness" in (scratch / "report.html").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_the_manual(command, capsys):
    assert main([command, "--help"]) == 0
    flags = set(re.findall(r"^  (?:-\w, )?(--[\w-]{2,})", capsys.readouterr().out, re.M))
    manual = " ".join(page.read_text("utf-8") for page in PAGES)
    assert flags - set(re.findall(r"--[\w-]+", manual)) == set()


def test_the_notebook_runs_and_shows_its_pages():
    notebook = nbformat.read(ROOT / "examples" / "audit_fix_map.ipynb", as_version=4)
    check = "spread = change.max() - change.min(); assert spread.after < spread.before / 2"
    check += "; assert before.to_dict()['findings']"
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    NotebookClient(notebook, resources={"metadata": {"path": ROOT / "examples"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [output.get("data", {}).get("text/html", "") for output in outputs]
    assert sum(page.startswith("<iframe") for page in shown) == 2
