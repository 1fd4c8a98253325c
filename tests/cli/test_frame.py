import subprocess
import sys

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
