import subprocess
import sys

import pytest

from spacy_tidal import __version__
from spacy_tidal.cli import COMMANDS, main

HEAVY = {"spacy", "thinc", "torch", "numpy", "scipy", "pyarrow", "sklearn", "matplotlib", "dask"}


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from spacy_tidal.cli import COMMANDS, main\n"
        "for words in [[], *([name] for name in COMMANDS)]:\n"
        "    assert main([*words, '--help']) == 0\n"
        f"    assert not {HEAVY} & sys.modules.keys(), f'{{words}} imports too much'"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_no_command_lists_them_all(capsys):
    assert main([]) == 2
    listed = capsys.readouterr().err
    assert all(name in listed for name in COMMANDS)


def test_a_wrong_command_is_bad_usage(capsys):
    assert main(["anotate"]) == 2
    assert "No such command" in capsys.readouterr().err


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"spacy-tidal {__version__}\n"


@pytest.mark.parametrize(
    "flags",
    [
        ["--weight-column", "a", "--weight-column=b"],
        ["-o", "a.html", "--output", "b.html"],
        ["--threshold", "0.2", "--threshold", "0.9"],
    ],
)
def test_a_flag_given_twice_is_refused(capsys, flags):
    assert main(["audit", "in.csv", *flags]) == 2
    assert "is given 2 times" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["audit", "portray", "probe"])
def test_a_page_is_not_written_under_a_pictures_name(capsys, tmp_path, command):
    assert main([command, "in.csv", "-o", tmp_path / "map.png"]) == 2
    assert 'cannot be written as ".png"' in capsys.readouterr().err


def test_file_names_reach_the_terminal_as_text(capsys, tmp_path):
    name = tmp_path / "a\x1b]0;title\x07.csv"
    assert main(["annotate", name]) == 2
    name.write_text("text\n")
    assert main(["annotate", name]) == 0
    shown = capsys.readouterr().err
    assert "\x1b" not in shown and shown.count(r"a\x1b]0;title\x07.csv") >= 2
