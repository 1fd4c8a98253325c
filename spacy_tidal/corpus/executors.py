"""The three places where a chunk can run: this process, a pool of processes, a Dask cluster."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from ..errors import InputError, require_extra
from .pipelines import PipelineSpec, run_chunk

logger = logging.getLogger("spacy_tidal")

Result = Callable[[], Any]  # waits for a chunk's result

_AHEAD = 3  # chunks in hand for each worker, so that one slow chunk does not idle the others
CONNECT_SECONDS = 10


class Executor(NamedTuple):
    submit: Callable[[list[Any]], Result]
    capacity: Callable[[], int]  # how many chunks may be under way


def this_process(function: Callable[..., Any], spec: PipelineSpec) -> Executor:
    spec.load()
    return Executor(lambda items: partial(run_chunk, function, spec, items), lambda: 1)


@contextmanager
def processes(function: Callable[..., Any], spec: PipelineSpec, jobs: int) -> Iterator[Executor]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # Loading here reports a bad recipe once, and forked workers inherit the pipeline.
    spec.load()
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, context, initializer=_start_worker)
    try:
        yield Executor(
            lambda items: pool.submit(run_chunk, function, spec, items).result,
            lambda: _AHEAD * jobs,
        )
    except BrokenProcessPool:
        raise InputError(
            "A worker process died, most often for lack of memory. Run again with fewer --jobs."
        ) from None
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()  # its chunk may have minutes to go
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    import multiprocessing

    from threadpoolctl import threadpool_limits

    threadpool_limits(1)  # each worker has one core, and idle BLAS threads spin on the others
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    os.environ["OMP_NUM_THREADS"] = "1"
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # a forked child hangs on the thread pool of its parent

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


@contextmanager
def cluster(function: Callable[..., Any], spec: PipelineSpec, address: str) -> Iterator[Executor]:
    require_extra("dask", "--scheduler")
    from concurrent.futures import CancelledError

    from distributed import Client, KilledWorker
    from distributed.comm import CommClosedError

    spec = spec.portable()
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and pass the address that it prints."
        ) from None

    def submit(items: list[Any]) -> Result:
        # Inside a partial, Dask does not search the texts for the names of its own tasks.
        return client.submit(partial(run_chunk, function, spec, items), pure=False).result

    try:
        with client:
            if not client.nthreads():
                logger.warning(f"Waiting for a worker to join {address}.")
            # Asked each time, since workers come and go.
            yield Executor(submit, lambda: _AHEAD * max(1, len(client.nthreads())))
    except KilledWorker:
        raise InputError(
            "One chunk stopped several workers in turn, most often for lack of memory. "
            "Give them more with `dask worker --memory-limit`."
        ) from None
    except (CancelledError, CommClosedError) as error:
        raise InputError(f"Lost the Dask scheduler at {address} ({error}).") from None
