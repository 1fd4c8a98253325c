"""Span groups that stay on the right tokens when tokens are merged or split.

After a component such as `merge_entities`, spaCy leaves a group's token indices as they were, so
that reading it gives the wrong words or an IndexError. Its character offsets stay right.
"""

import struct
from collections.abc import Iterator
from typing import Any

import srsly
from spacy.tokens import Span, SpanGroup

# How a span is serialized: id, kb_id, label, start, end, start_char, end_char
_STORED_SPAN = struct.Struct(">QQQllll")
_span_at = SpanGroup.__getitem__


def aligned_spans(group: Any) -> list[Span]:
    """The spans of a group that is in text order, after mending the group if it needs it."""
    if len(group) and _is_stale(group):
        for index, stored in enumerate(srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]):
            _, kb_id, label, _, _, start, end = _STORED_SPAN.unpack(stored)
            group[index] = group.doc.char_span(start, end, label, kb_id, alignment_mode="expand")
    return [_span_at(group, index) for index in range(len(group))]


class AlignedGroup(SpanGroup):
    """Mends itself when it is read or stored."""

    __slots__ = ()

    def __getitem__(self, index: int) -> Span:
        return aligned_spans(self)[index] if _is_stale(self) else _span_at(self, index)

    def __iter__(self) -> Iterator[Span]:
        return iter(aligned_spans(self))

    def to_bytes(self) -> Any:
        aligned_spans(self)
        return super().to_bytes()


def _is_stale(group: SpanGroup) -> bool:
    """Any change that moves a span moves the last one too."""
    try:
        span = _span_at(group, len(group) - 1)
    except IndexError:
        return True
    doc = span.doc
    last = doc[span.end - 1]
    return last.idx + len(last) != span.end_char or doc[span.start].idx != span.start_char
