"""Map a function over chunks of a stream, in order, with only a few chunks in memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from ..errors import InputError
from .executors import Executor, Result, cluster, processes, this_process
from .pipelines import PipelineSpec
from .progress import Progress
from .workers import Journal

if TYPE_CHECKING:
    from spacy.language import Language

T = TypeVar("T")
R = TypeVar("R")

CHUNK_ROWS = 1000
_CHUNK_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Workers:
    """Where the work runs: in `jobs` processes here, or on the Dask cluster at `scheduler`."""

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise InputError(f"--jobs is {self.jobs}; it must be 1 or more.")
        if self.scheduler and self.jobs > 1:
            raise InputError("Pass --jobs or --scheduler, not both: a cluster has its own workers.")


def map_chunks(
    function: Callable[["Language", list[Any]], R],
    items: Iterable[T],
    pipeline: PipelineSpec,
    workers: Workers | None = None,
    *,
    send: Callable[[T], Any] | None = None,
    size: int = CHUNK_ROWS,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> Generator[tuple[list[T], R], None, None]:
    """Yield `(chunk, function(nlp, chunk))` for each chunk of up to `size` items, in order.

    `function` must pickle (a module's function, or a `partial` of one), and return plain data,
    never a Doc. With `send`, it gets `send(item)` for each item and the rest stays here: pass
    the text alone. Chunks are the same wherever the work runs, and so are the results.
    """
    workers = workers or Workers()
    with ExitStack() as stack:
        executor: Executor
        if workers.scheduler:
            executor = stack.enter_context(cluster(function, pipeline, workers.scheduler))
        elif workers.jobs > 1:
            executor = stack.enter_context(processes(function, pipeline, workers.jobs))
        else:
            executor = this_process(function, pipeline)
        if progress:
            stack.enter_context(progress)
        waiting: deque[tuple[list[T], list[Any], Result]] = deque()

        def finish() -> tuple[list[T], R]:
            chunk, sent, wait = waiting.popleft()
            result = wait()
            if journal:
                journal.record(sent, result)
            if progress:
                progress.done(len(chunk))
            return chunk, result

        for chunk, sent in _chunks(items, send, size):
            if progress:
                progress.read(len(chunk))
            if journal and (saved := journal.replay(sent)) is not None:
                if progress:
                    progress.done(len(chunk))
                yield chunk, saved
                continue
            waiting.append((chunk, sent, executor.submit(sent)))
            while len(waiting) >= executor.capacity():
                yield finish()
        while waiting:
            yield finish()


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
