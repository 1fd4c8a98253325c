"""Getting small matrix products done quickly."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock

from thinc.api import Model, NumpyOps
from threadpoolctl import ThreadpoolController

# The setting is the whole process's, so two threads could each restore the other's limit.
_LOCK = RLock()


@contextmanager
def one_thread() -> Iterator[None]:
    """numpy's BLAS threads spin between them, which doubles CPU time for no more speed."""
    with _LOCK, _libraries().limit(limits=1):
        yield


def without_blis(model: Model) -> Model:
    """thinc's own BLIS falls back to slow code on processors that are newer than it is."""
    if type(model.ops) is NumpyOps:
        ops = NumpyOps(use_blis=False)
        for node in model.walk():
            node.ops = ops
    return model


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
