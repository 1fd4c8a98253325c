"""numpy's BLAS threads spin between small products, which doubles CPU time for no more speed."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock

from threadpoolctl import ThreadpoolController

# The setting is the whole process's, so two threads could each restore the other's limit.
_LOCK = RLock()


@contextmanager
def one_thread() -> Iterator[None]:
    with _LOCK, _libraries().limit(limits=1):
        yield


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
