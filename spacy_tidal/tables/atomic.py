"""Output that is written whole or not at all, and never over an input."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import InputError
from .urls import address, is_remote, require_bucket, upload, without_secrets
from .values import printable, without_surrogates

_DISK_FULL = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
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
    """Refuse outputs that cannot be written, or that would replace an input, a file in an input
    folder, or each other. Call it before long work whose result is written at the end."""
    files = [path for path in paths if path is not None and not is_stream(path)]
    inputs = list(inputs)
    read = {_identity(name) for name in inputs if not is_remote(name)} - {None}
    for index, path in enumerate(files):
        name, target = printable(without_secrets(path)), path.resolve()
        if path.is_dir():
            raise InputError(f"{name} is a folder. Name a file for the output.")
        if is_remote(path):
            if address(path) in map(address, filter(is_remote, (*inputs, *files[:index]))):
                raise InputError(f"{name} is also an input or another output. Name a new one.")
            require_bucket(path)
            continue
        if not target.parent.is_dir():
            raise InputError(
                f"Cannot write {name}: the folder {printable(path.parent)} does not exist."
            )
        if not os.access(path if path.exists() else target.parent, os.W_OK):
            raise InputError(f"Cannot write {name}: permission denied.")
        # A model's folder may hold links to files that lie elsewhere.
        link = path.parent.resolve() / path.name
        if path.exists() and read.intersection(
            map(_identity, [link, *link.parents, *target.parents])
        ):
            raise InputError(f"{name} is also an input, or part of one. Name another output.")
        if any(target == other.resolve() for other in files[:index]):
            raise InputError(f"{name} is named for two outputs. Give each its own file.")


def _identity(path: str | Path) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if str(path) == "-" else Path(path).stat()
        return status.st_dev, status.st_ino
    return None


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
    if is_remote(path):
        with upload(path) as file:
            yield file
        return
    # One fixed name, so that the next run clears away what a killed run left.
    target, partial = path.resolve(), beside(path, "partial")
    if target in _open_now:
        raise InputError(f"{printable(path)} is named for two outputs. Give each its own file.")
    # The rows that --skip-bad sets aside are as private as the output that they are missing from.
    output = target.with_name(target.name.removesuffix(".bad.jsonl") or target.name)
    earlier = [each.stat() for each in (target, output) if each.is_file()]
    with open_working_file(partial, private=bool(earlier)) as file:
        _lock(file, path)
        _open_now.add(target)
        try:
            file.truncate(0)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "win32":  # which cannot rename an open file
                file.close()
            elif earlier:
                with suppress(OSError):  # not every disk has owners and modes
                    os.fchown(file.fileno(), -1, earlier[-1].st_gid)
                with suppress(OSError):
                    partial.chmod(earlier[0].st_mode & earlier[-1].st_mode & 0o777)
            partial.replace(target)
        except BaseException as error:
            with suppress(OSError):
                file.close()
            partial.unlink(missing_ok=True)
            if isinstance(error, OSError) and error.errno in _DISK_FULL:
                error.filename = error.filename or printable(path)
            raise
        finally:
            _open_now.discard(target)


def open_working_file(path: Path, *, private: bool = True) -> IO[bytes]:
    """Open or create a file for its owner alone, but not through a link left under its name."""
    flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
    descriptor = os.open(path, flags, 0o600 if private else 0o666)
    if private:
        with suppress(OSError):
            path.chmod(0o600)  # an earlier run may have left it
    return os.fdopen(descriptor, "r+b", buffering=1 << 18)


def _lock(file: IO[bytes], path: Path) -> None:
    if sys.platform == "win32":
        return
    import fcntl

    try:
        # Unlike flock, this lock does not pass to forked workers, which may outlive a kill.
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EAGAIN):  # others mean a disk without locks
            raise InputError(
                f"Another run is writing {printable(path)}. Name another output."
            ) from None


def write_text(path: Path | None, text: str, *, inputs: Iterable[str | Path] = ()) -> None:
    """Write a whole document, such as a report, as UTF-8. None is standard output."""
    with atomic_output(path, inputs=inputs) as file:
        file.write(without_surrogates(text).encode())
