"""Running chunks in a pool of processes on this machine."""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import InputError
from .work import AHEAD, Executor, Work

_work: Work  # of this process, if it is a worker


def can_fork() -> bool:
    """Forked workers start at once and share the weights, but CUDA does not survive a fork."""
    from thinc.compat import has_gpu

    torch = sys.modules.get("torch")
    uses_gpu = has_gpu or (torch and (torch.cuda.is_initialized() or torch.cuda.is_available()))
    return sys.platform == "linux" and not uses_gpu


@contextmanager
def start(work: Work, jobs: int) -> Iterator[Executor]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    import srsly

    forks = can_fork()
    work.load(scoring=forks)
    context = multiprocessing.get_context("fork" if forks else "spawn")
    others = set(multiprocessing.active_children())
    sent = work if forks else srsly.pickle_dumps(work)
    pool = ProcessPoolExecutor(jobs, context, initializer=_start_worker, initargs=(sent,))
    try:
        yield Executor(lambda items: pool.submit(_run, items).result, lambda: AHEAD * jobs)
    except BrokenProcessPool:
        guard = "" if forks else ' A script must start its work under if __name__ == "__main__".'
        raise InputError(
            f"A worker process died, most often for lack of memory. Use fewer --jobs.{guard}"
        ) from None
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()  # its chunk may have minutes to go
        # The pool would wait for ever for the rest of a result that was being sent.
        if results := getattr(pool, "_result_queue", None):
            results._writer.close()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _run(items: list[Any]) -> Any:
    return _work(items)


def _start_worker(work: Work | bytes) -> None:
    import multiprocessing

    from threadpoolctl import threadpool_limits

    global _work
    _work = pickle.loads(work) if isinstance(work, bytes) else work
    gc.freeze()  # or the collector would walk, and so copy, all that the parent loaded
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
