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
    """The spans of a group, after mending the group if it needs it."""
    spans = [_sound_span(group, index) for index in range(len(group))]
    if any(span is None for span in spans):
        for index, stored in enumerate(srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]):
            span_id, kb_id, label, _, _, start, end = _STORED_SPAN.unpack(stored)
            if spans[index] is None:
                spans[index] = group[index] = group.doc.char_span(
                    start, end, label, kb_id, alignment_mode="expand", span_id=span_id
                )
    return spans


class AlignedGroup(SpanGroup):
    """Mends itself when it is read or stored."""

    __slots__ = ()

    def __getitem__(self, index: int) -> Span:
        span = _sound_span(self, index)
        return aligned_spans(self)[index] if span is None else span

    def __iter__(self) -> Iterator[Span]:
        return iter(aligned_spans(self))

    def to_bytes(self) -> Any:
        aligned_spans(self)
        return super().to_bytes()


def _sound_span(group: SpanGroup, index: int) -> Any:
    """The span, or None if its tokens are no longer where its characters are."""
    try:
        span = _span_at(group, index)
    except IndexError:
        return None
    if not len(span):
        return span
    last = span.doc[span.end - 1]
    first = last if len(span) == 1 else span.doc[span.start]
    return span if (first.idx, last.idx + len(last)) == (span.start_char, span.end_char) else None
