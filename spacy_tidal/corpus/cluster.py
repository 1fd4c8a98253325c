"""Running chunks on a Dask cluster, whose workers run exactly what the client has."""

import logging
import pickle
import site
import sys
import sysconfig
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from types import ModuleType
from typing import Any

from ..errors import InputError, require_extra
from ..resources import versions
from .work import AHEAD, Executor, Work

logger = logging.getLogger("spacy_tidal")

CONNECT_SECONDS = 10
GRACE_SECONDS = 30  # for a worker to come back, once the last has gone


@contextmanager
def start(work: Work, address: str) -> Iterator[Executor]:
    require_extra("dask", "--scheduler")
    from concurrent.futures import CancelledError

    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    work.load(scoring=False)
    name, plugin = f"spacy-tidal-{uuid.uuid4().hex}", _as_plugin(_Shipment(work))
    client = _connect(address)

    def submit(items: list[Any]) -> Any:
        # Inside a partial, Dask does not search the texts for the names of its own tasks.
        return partial(_wait, client, client.submit(partial(_run, name, items), pure=False))

    try:
        with client:
            if not client.nthreads():
                logger.warning(f"Waiting for a worker to join {address}.")
                client.wait_for_workers(1)
            client.register_plugin(plugin, name=name)  # which reaches later workers too
            try:
                # Asked each time, since workers come and go.
                yield Executor(submit, lambda: AHEAD * max(1, len(client.nthreads())))
            finally:
                with suppress(Exception):  # the scheduler may be what was lost
                    client.unregister_worker_plugin(name)
    except KilledWorker:
        raise InputError(
            "One chunk stopped several workers in turn, most often for lack of memory. "
            "Give them more with `dask worker --memory-limit`."
        ) from None
    except (CancelledError, CommClosedError) as error:
        raise InputError(f"Lost the Dask scheduler at {address} ({error}).") from None
    except ImportError as error:
        raise InputError(f"A worker lacks what this machine has installed: {error}.") from None


def holds_everywhere(test: Callable[[], bool], address: str) -> bool:
    """Whether the cluster has workers, and each of them passes a test."""
    with _connect(address) as client, suppress(Exception):  # `start` says what a worker lacks
        answers = client.run(test)
        return bool(answers) and all(answers.values())
    return False


def _connect(address: str) -> Any:
    require_extra("dask", "--scheduler")
    from distributed import Client

    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and pass the address that it prints."
        ) from None


def users_modules() -> list[ModuleType]:
    """The modules in use that are the user's own code, and not installed libraries or ours."""
    libraries = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
    return [
        module
        for name, module in sys.modules.copy().items()
        if isinstance(module, ModuleType)
        and not (vars(module).get("__file__") or libraries[0]).startswith(libraries)
        and name == module.__name__
        and name.partition(".")[0] not in ("spacy_tidal", "__main__")
    ]


class _Shipment:
    """The work as bytes, which a worker opens only if it has the client's libraries."""

    def __init__(self, work: Work) -> None:
        import cloudpickle

        self.versions = versions()
        with ExitStack() as stack:
            for module in users_modules():  # by name, a worker would import its own copy
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
            try:
                self.work: Work | bytes = cloudpickle.dumps(work)
            except (pickle.PicklingError, TypeError) as error:
                raise InputError(f"The pipeline cannot be sent to a worker: {error}.") from None

    def __call__(self, items: list[Any]) -> Any:
        if isinstance(self.work, bytes):
            for name, version in versions().items():
                if self.versions.get(name, version) != version:
                    raise InputError(
                        f"A worker has {name} {version}, and this machine {self.versions[name]}. "
                        "Install the same on every machine, and restart the workers."
                    )
            self.work = pickle.loads(self.work)
        return self.work(items)


def _as_plugin(shipment: _Shipment) -> Any:
    from distributed import WorkerPlugin

    plugin: Any = WorkerPlugin()
    plugin.shipment = shipment
    return plugin


_one_at_a_time = threading.Lock()  # a worker may have several threads; a pipeline serves one


def _run(name: str, items: list[Any]) -> Any:
    from distributed import get_worker

    plugin: Any = get_worker().plugins[name]
    with _one_at_a_time:
        return plugin.shipment(items)


def _wait(client: Any, future: Any) -> Any:
    alone_since = None
    while True:
        with suppress(TimeoutError):
            return future.result(timeout=1)
        if client.nthreads():
            alone_since = None
        elif alone_since is None:
            alone_since = time.monotonic()
            logger.warning(f"No worker is left. Waiting {GRACE_SECONDS} seconds for one to join.")
        elif time.monotonic() - alone_since > GRACE_SECONDS:
            raise InputError("No worker is left on the cluster. Start one with `dask worker`.")
