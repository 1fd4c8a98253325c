"""Output that is written whole or not at all, and never over an input."""

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import InputError
from .values import without_surrogates

_open_now: set[Path] = set()  # a process's own locks do not stop it


def is_stream(path: Path | None) -> bool:
    """Whether output goes to standard output, a pipe or a device, and so cannot be taken back."""
    if path is None or str(path) in ("-", "/dev/stdout", "/dev/stderr"):
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


def beside(path: Path, suffix: str) -> Path:
    """A hidden working file next to an output, on the same disk."""
    target = path.resolve()
    return target.with_name(f".{target.name}.{suffix}")


def check_output(*paths: Path | None, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse outputs that cannot be written, or that are an input or each other.

    Call it before long work whose result is written at the end.
    """
    files = [path for path in paths if path is not None and not is_stream(path)]
    sources = [Path(source) for source in inputs]
    for index, path in enumerate(files):
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file for the output.")
        if not path.resolve().parent.is_dir():
            raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
        if not os.access(path if path.exists() else path.resolve().parent, os.W_OK):
            raise InputError(f"Cannot write {path}: permission denied.")
        if path.exists() and any(_is_same_file(path, source) for source in sources):
            raise InputError(f"{path} is also an input. Name another file for the output.")
        if any(path.resolve() == other.resolve() for other in files[:index]):
            raise InputError(f"{path} is named for two outputs. Give each its own file.")


def _is_same_file(path: Path, source: Path) -> bool:
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if str(source) == "-" else source.stat()
        return os.path.samestat(path.stat(), status)
    return False


@contextmanager
def atomic_output(path: Path | None, *, inputs: Iterable[str | Path] = ()) -> Iterator[IO[bytes]]:
    """A binary file that takes the name `path` if the block ends well. None is standard output."""
    if path is None or str(path) in ("-", "/dev/stdout"):
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if is_stream(path):
        with path.open("ab") as stream:
            yield stream
        return
    check_output(path, inputs=inputs)
    # One fixed name, so that the next run clears away what a killed run left.
    target, partial = path.resolve(), beside(path, "partial")
    if target in _open_now:
        raise InputError(f"{path} is named for two outputs. Give each its own file.")
    file = open_working_file(partial)
    try:
        _lock(file, path)
    except InputError:
        file.close()
        raise
    _open_now.add(target)
    try:
        file.truncate(0)
        if target.exists():
            shutil.copymode(target, partial)
        yield file
        file.flush()
        os.fsync(file.fileno())
        if sys.platform == "win32":  # which cannot rename an open file
            file.close()
        partial.replace(target)
    except BaseException as error:
        with suppress(OSError):
            file.close()
        partial.unlink(missing_ok=True)
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            error.filename = error.filename or str(path)
        raise
    finally:
        _open_now.discard(target)
        file.close()


def open_working_file(path: Path) -> IO[bytes]:
    """Open or create a file to read and write, but not through a link left under its name."""
    flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
    return os.fdopen(os.open(path, flags, 0o666), "r+b", buffering=1 << 18)


def _lock(file: IO[bytes], path: Path) -> None:
    if sys.platform == "win32":
        return
    import fcntl

    try:
        # Unlike flock, this lock does not pass to forked workers, which may outlive a kill.
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EAGAIN):  # others mean a disk without locks
            raise InputError(f"Another run is writing {path}. Name another output.") from None


def write_text(path: Path | None, text: str, *, inputs: Iterable[str | Path] = ()) -> None:
    """Write a whole document, such as a report, as UTF-8. None is standard output."""
    with atomic_output(path, inputs=inputs) as file:
        file.write(without_surrogates(text).encode())
