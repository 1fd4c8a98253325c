"""Saving and loading, for components whose whole state fits in one message."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly

from ...errors import InputError


class Stored:
    """Gives a component spaCy's four serialization methods, around `_dump` and `_restore`."""

    FORMAT: ClassVar[int] = 1
    _FILE: ClassVar[str] = "state.msgpack"

    def _dump(self) -> dict[str, Any]:
        raise NotImplementedError

    def _restore(self, state: dict[str, Any]) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({"format": self.FORMAT, **self._dump()})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        state = srsly.msgpack_loads(data)
        if state["format"] > self.FORMAT:
            raise InputError(
                f"The saved {type(self).__name__} has format {state['format']}, and this "
                f"spacy_tidal reads up to {self.FORMAT}. Upgrade spacy_tidal."
            )
        self._restore(state)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / self._FILE).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / self._FILE).read_bytes())
