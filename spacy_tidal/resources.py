"""The packaged data, and what tells one install from another."""

import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


def read_words(path: Path) -> list[str]:
    """The entries of a list with one on each line, without blank lines and # comments."""
    lines = (line.strip() for line in path.read_text("utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


@cache
def versions() -> dict[str, str]:
    """What results depend on. Two clones can share a version number, so ours is a checksum."""
    from importlib.metadata import PackageNotFoundError, version
    from zipfile import ZipFile

    checksum = 0
    for path in sorted(DATA.parent.rglob("*")):
        if path.suffix in (".py", ".csv", ".toml", ".txt", ".json", ".npy"):
            checksum = zlib.crc32(path.read_bytes().replace(b"\r\n", b"\n"), checksum)
        elif path.suffix == ".npz":  # large, and it lists its parts' own checksums
            with ZipFile(path) as file:
                checksum = zlib.crc32(b"%r" % [part.CRC for part in file.infolist()], checksum)
    found = {"spacy_tidal": f"build {checksum:08x}"}
    for name in ("spacy", "thinc", "transformers"):
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found
