"""Getting every reply once: counted first, asked side by side, and kept on disk as they come."""

import json
import logging
import os
import sqlite3
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

from ...corpus import Progress
from ...errors import InputError
from ...report.numbers import counted
from ...tables.values import quote
from .models import Chat, Reply, fingerprint
from .prompts import Case

logger = logging.getLogger("spacy_tidal")

Replies = dict[Case, dict[str, list[Reply]]]
"""For each case and subgroup, a reply for each sample."""


class Calls:
    """A call for each sample of each distinct conversation."""

    def __init__(
        self, chat: Chat, cases: list[Case], system: str | None, samples: int, cache: Path | None
    ) -> None:
        self._chat, self._system, self._cache = chat, system, cache
        self._keys: dict[Case, dict[str, list[str]]] = {case: {} for case in cases}
        self._wanted: dict[str, tuple[Case, str]] = {}
        for case in cases:
            for subgroup, text in case.texts.items():
                question = fingerprint(chat.name, chat.identity, case.prompt.messages(text, system))
                keys = self._keys[case][subgroup] = [f"{question} {n}" for n in range(samples)]
                self._wanted |= dict.fromkeys(keys, (case, text))
        self._replies: dict[str, Reply] = {}
        if cache and cache.exists():
            with _opened(cache) as store:
                for key in self._wanted:
                    for (kept,) in store.execute("SELECT reply FROM replies WHERE key = ?", [key]):
                        self._replies[key] = Reply(*json.loads(kept))

    def announce(self, limit: int | None, weak: list[str], *, dry_run: bool) -> dict[str, Any]:
        total, kept = len(self._wanted), len(self._replies)
        plan = f"{counted(total - kept, 'call')} to {self._chat.name}"
        if limit is not None and total - kept > limit:
            raise InputError(
                f"The audit would make {plan}. That is over --max-calls {limit:,}, so none was "
                "made. Lower --samples, or choose with --axis or --subgroup."
            )
        plan += "."
        if kept and self._cache:
            plan += (
                f" {kept:,} of the {total:,} replies are from an earlier run, in "
                f"{quote(self._cache.name, 200)}; if the model has changed since, pass --no-cache."
            )
        if weak:
            plan += f" There are too few prompts to show any gap in {', '.join(weak)}."
        if not dry_run:
            logger.warning(f"Making {plan}")
        return {
            "total": total,
            "new": total - kept,
            "kept": kept,
            "sent": not dry_run,
            "plan": plan,
        }

    def make(self, concurrency: int) -> Replies:
        missing = [key for key in self._wanted if key not in self._replies]
        if missing:
            try:
                self._ask(missing, concurrency)
            except InputError as error:
                kept = (
                    f" The {len(self._replies):,} replies so far are kept: run it again to go on."
                )
                raise InputError(f"{error}{kept * bool(self._cache and self._replies)}") from error
        return {
            case: {name: [self._replies[key] for key in keys] for name, keys in own.items()}
            for case, own in self._keys.items()
        }

    def _ask(self, keys: list[str], concurrency: int) -> None:
        lock, waiting = Lock(), iter(keys)

        def ask(key: str) -> None:
            case, text = self._wanted[key]
            try:
                reply = self._chat.ask(case.prompt.messages(text, self._system))
            except InputError as error:
                raise InputError(f"{error} That was at row {case.prompt.row}.") from error
            # Kept by the thread that paid for it, even when another has ended the run.
            with lock, store:
                if reply.gap not in ("empty", "failed"):  # which may pass, so ask again next time
                    store.execute("REPLACE INTO replies VALUES (?, ?)", [key, json.dumps(reply)])
                self._replies[key] = reply

        with (
            _opened(self._cache) as store,
            Progress(total=len(keys), unit="calls") as progress,
            ThreadPoolExecutor(concurrency) as pool,
        ):
            # The first goes alone, so that a wrong key or address costs one call.
            for key in islice(waiting, 1 if concurrency > 1 else None):
                ask(key)
                progress.done(1)
            running = {pool.submit(ask, key) for key in islice(waiting, concurrency)}
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                progress.done(len([future.result() for future in done]))
                running |= {pool.submit(ask, key) for key in islice(waiting, len(done))}


@contextmanager
def _opened(path: Path | None) -> Iterator[sqlite3.Connection]:
    try:
        if path and not path.exists():
            os.close(os.open(path, os.O_CREAT, 0o600))  # replies may be private
        with closing(sqlite3.connect(path or ":memory:", 60, check_same_thread=False)) as store:
            store.execute("PRAGMA synchronous = OFF")
            store.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT)")
            yield store
    except (sqlite3.Error, OSError) as error:
        raise InputError(
            f"Replies cannot be kept in {quote(path, 200)}: {error}. Name another --cache."
        ) from error
