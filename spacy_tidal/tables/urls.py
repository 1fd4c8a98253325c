"""Names such as s3://bucket/key, as paths that the rest of the package can treat as its own."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from ..errors import InputError, require_extra
from .values import printable, quote

# A Path has made one slash of the two. A single letter is a drive.
_URL = re.compile(r"([a-z][a-z0-9+]+):/+(.*)", re.DOTALL)
_SECRETS = re.compile(r"(?<=://)[^/]*@|\?\w[\w-]*=.*")


def to_path(name: Any) -> Path:
    """A local path, or a `UPath` in a store that has been found to answer."""
    if not is_name(name):
        raise InputError(f"A file's name was expected, and not {quote(name)}.")
    if not is_remote(name):
        url = _URL.fullmatch(str(name))
        if not url or os.path.lexists(name):
            return Path(name).expanduser()
        if url[1] in ("file", "local"):
            return Path("/", unquote(url[2]))
        require_extra("remote", "A URL")
        name = f"{url[1]}://{url[2]}"
    from upath import UPath

    with reaching(name):
        # Made anew, since a connection does not survive a fork.
        path: Any = UPath(str(name), **getattr(name, "storage_options", {}))
        path.fs.invalidate_cache()  # another run may have written since this process last looked
        path.exists()
    return path


def is_remote(path: Any) -> bool:
    return hasattr(path, "storage_options") and not isinstance(path, os.PathLike)


def is_path(name: Any) -> bool:
    return isinstance(name, os.PathLike) or is_remote(name)


def is_name(value: Any) -> bool:
    """Whether a value can name one file, folder or glob."""
    return isinstance(value, str) or is_path(value)


def without_secrets(name: Any) -> str:
    """A name for a report or a message. A URL loses its password and its signature."""
    url = _URL.fullmatch(str(name))
    return _SECRETS.sub("", f"{url[1]}://{url[2]}") if url and url[1] != "file" else str(name)


def address(path: Any) -> str:
    """The same for all names of one place, such as s3:// and s3a://, or a link and its target."""
    if is_remote(path):
        return without_secrets(path.fs.unstrip_protocol(path.path)).rstrip("/")
    return Path(path).resolve().as_posix().rstrip("/")


def open_bytes(path: Any, *, seeks: bool) -> IO[bytes]:
    if not is_remote(path):
        return path.open("rb")
    # Not every web server can send part of a file.
    is_streamed = path.protocol.startswith("http") and not seeks
    with reaching(path):
        return path.fs.open(path.path, "rb", block_size=0 if is_streamed else None)


@contextmanager
def reaching(url: Any) -> Iterator[None]:
    """Each store's library has errors of its own."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {_SECRETS.sub('', str(error))}"
        raise InputError(printable(f"Cannot reach {without_secrets(url)} ({cause}).")) from None


def require_bucket(path: Any) -> None:
    """A store has no folders, but the bucket must be there before long work is done for it."""
    with reaching(path):
        path.fs.info(path.anchor)


@contextmanager
def upload(path: Any) -> Iterator[IO[bytes]]:
    """A local file that is sent if the block ends well. An object store shows it only then."""
    with tempfile.TemporaryFile() as file:
        yield file
        file.seek(0)
        with reaching(path), path.fs.transaction, path.open("wb") as remote:
            shutil.copyfileobj(file, remote, 1 << 23)
