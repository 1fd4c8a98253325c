"""What a method of disambiguation is asked, and how a match that it refuses is recorded."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Protocol

from spacy.tokens import Doc, Span

from ...lexicon.identity import decode, encode

# A match of an ambiguous term: the index of its Doc in the batch, its span, and its head term
Doubt = tuple[int, Span, str]


class Method(Protocol):
    def check(self, doc: Doc) -> None:
        """Raise an error that names any annotation that the method needs and the Doc lacks."""

    def judge(self, docs: Sequence[Doc], doubts: Sequence[Doubt]) -> list[str | None]:
        """For each doubt, None if it is a mention, or else the reason why not."""

    def dump(self) -> dict[str, Any]: ...

    def restore(self, state: dict[str, Any]) -> None: ...


@lru_cache(maxsize=1 << 15)
def with_reason(group: str, kb_id: str, reason: str) -> str:
    return encode(replace(decode(group, kb_id), reason=reason))
