"""Map a function over chunks of a stream, in order, with only a few chunks in memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any, Protocol, TypeVar

from ..errors import InputError
from . import cluster, processes
from .loading import Pipeline
from .progress import Progress
from .work import Executor, Work

T = TypeVar("T")
R = TypeVar("R")

CHUNK_ROWS = 1000
_CHUNK_CHARACTERS = 1_000_000


class Journal(Protocol):
    def replay(self, items: list[Any]) -> Any: ...

    def record(self, items: list[Any], result: Any) -> None: ...


@dataclass(frozen=True)
class Workers:
    """Where the work runs: in `jobs` processes here, or on the Dask cluster at `scheduler`."""

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.jobs, Integral) or self.jobs < 1:
            raise InputError(f"--jobs is {self.jobs!r}; it must be 1 or more.")
        if self.scheduler and self.jobs > 1:
            raise InputError("Pass --jobs or --scheduler, not both: a cluster has its own workers.")

    @property
    def share_memory(self) -> bool:
        """Whether the work runs in this process, or in copies of it."""
        return not self.scheduler and (self.jobs == 1 or processes.can_fork())

    def map(
        self,
        function: Callable[[Pipeline, list[Any]], R],
        items: Iterable[T],
        pipeline: Pipeline,
        *,
        send: Callable[[T], Any] | None = None,
        size: int | None = None,
        progress: Progress | None = None,
        journal: Journal | None = None,
        is_chunk: bool = True,
    ) -> Generator[tuple[list[T], R], None, None]:
        """Yield `(chunk, function(pipeline, chunk))` for each chunk of items, in order.

        `function` returns plain data, never a Doc. With `send`, it gets `send(item)` for each item
        and the rest stays here. Chunks are the same wherever the work runs, and so are the results.
        """
        # A transformer is slow, and progress is shown and saved only between chunks.
        size = size or (CHUNK_ROWS // 4 if pipeline.scorers else CHUNK_ROWS)
        waiting: deque[tuple[list[T], list[Any], Callable[[], Any]]] = deque()
        work = Work(function, pipeline, is_chunk)
        with self._start(work) as executor, progress or Progress() as shown:

            def finish() -> tuple[list[T], R]:
                chunk, sent, wait = waiting.popleft()
                result = wait()
                if journal:
                    journal.record(sent, result)
                shown.done(len(chunk))
                return chunk, result

            for chunk, sent in _chunks(items, send, size):
                shown.read(len(chunk))
                if journal and (saved := journal.replay(sent)) is not None:
                    shown.done(len(chunk))
                    yield chunk, saved
                    continue
                waiting.append((chunk, sent, executor.submit(sent)))
                while len(waiting) >= executor.capacity():
                    yield finish()
            while waiting:
                yield finish()

    def each(
        self,
        function: Callable[[Pipeline, list[Any]], list[R]],
        items: Iterable[T],
        pipeline: Pipeline,
        **options: Any,
    ) -> Generator[tuple[T, R], None, None]:
        """As `map`, for a function that gives a result for each item: the items with theirs."""
        with closing(self.map(function, items, pipeline, **options)) as chunks:
            for chunk, results in chunks:
                yield from zip(chunk, results, strict=True)

    def each_part(
        self, function: Callable[[Pipeline, T], R], parts: Sequence[T], pipeline: Pipeline
    ) -> Generator[tuple[T, R], None, None]:
        """Each part of an input, which `function` reads for itself, with its result."""
        progress = Progress(total=len(parts), unit="parts")
        options = {"size": 1, "progress": progress, "is_chunk": False}
        return self.each(partial(_apply, function), parts, pipeline, **options)

    def _start(self, work: Work) -> AbstractContextManager[Executor]:
        if self.scheduler:
            return cluster.start(work, self.scheduler)
        if self.jobs > 1:
            return processes.start(work, self.jobs)
        return nullcontext(Executor(lambda items: partial(work, items), lambda: 1))


def _apply(function: Callable[[Pipeline, T], R], pipeline: Pipeline, parts: list[T]) -> list[R]:
    return [function(pipeline, part) for part in parts]


def _chunks(
    items: Iterable[T], send: Callable[[T], Any] | None, size: int
) -> Iterator[tuple[list[T], list[Any]]]:
    """Each chunk with what is sent for it. Long texts make short chunks."""
    chunk: list[T] = []
    sent: list[Any] = []
    characters = 0
    for item in items:
        payload = send(item) if send else item
        chunk.append(item)
        sent.append(payload)
        parts = payload if isinstance(payload, tuple) else (payload,)
        characters += sum(len(part) for part in parts if isinstance(part, str))
        if len(chunk) == size or characters >= _CHUNK_CHARACTERS:
            yield chunk, sent
            chunk, sent, characters = [], [], 0
    if chunk:
        yield chunk, sent
