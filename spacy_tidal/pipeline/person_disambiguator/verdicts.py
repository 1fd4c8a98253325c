"""What a method of disambiguation is asked."""

from collections.abc import Sequence
from typing import Any, Protocol

from spacy.tokens import Doc, Span

# A match of an ambiguous term: the index of its Doc in the batch, its span, and its head term
Doubt = tuple[int, Span, str]


class Method(Protocol):
    @property
    def is_default(self) -> bool: ...

    def check(self, doc: Doc) -> None:
        """Raise an error that names any annotation that the method needs and the Doc lacks."""

    def judge(self, docs: Sequence[Doc], doubts: Sequence[Doubt]) -> list[str | None]:
        """For each doubt, None if it is a mention, or else the reason why not."""

    def dump(self) -> dict[str, Any]: ...

    def restore(self, state: dict[str, Any]) -> None: ...
