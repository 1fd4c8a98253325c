"""Install en_core_web_sm, which some tests use: by `spacy download`, or else from conda-forge."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

NAME = "en_core_web_sm"


def _succeeds(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True, timeout=300).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def _from_conda_forge() -> bool:
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if tool is None:
        return False
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder) / "model"
        options = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge"]
        if not _succeeds(
            tool, "create", "--prefix", str(prefix), *options, f"spacy-model-{NAME}=3.8"
        ):
            return False
        # The package is pure Python, so it can be copied into any environment.
        for metadata in prefix.rglob(f"{NAME}-*.dist-info"):
            for part in (metadata.parent / NAME, metadata):
                shutil.copytree(
                    part, Path(sysconfig.get_path("purelib")) / part.name, dirs_exist_ok=True
                )
            return True
    return False


def main() -> None:
    if find_spec(NAME) or _succeeds(sys.executable, "-m", "spacy", "download", NAME):
        return
    if not _from_conda_forge():
        print(f"Could not get {NAME} from GitHub or conda-forge. The tests that need it will skip.")


if __name__ == "__main__":
    main()
