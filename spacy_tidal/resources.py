"""Where the packaged data lives."""

from pathlib import Path

DATA = Path(__file__).parent / "data"


def read_words(path: Path) -> list[str]:
    """The entries of a list with one on each line, without blank lines and # comments."""
    lines = (line.strip() for line in path.read_text("utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]
