"""How spaCy stores span groups and extension values. No other module knows.

After a component such as `merge_entities`, spaCy leaves a group's token indices as they were, so
that reading it gives the wrong words or an IndexError. Its character offsets stay right.
"""

import struct
from collections.abc import Iterator
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

# How a span is serialized: id, kb_id, label, start, end, start_char, end_char
_STORED_SPAN = struct.Struct(">QQQllll")
_span_at = SpanGroup.__getitem__


def group_of(doc: Doc, key: str) -> Any:
    """`doc.spans.get(key)`, several times faster."""
    return doc.spans.data.get(key)


def set_spans(doc: Doc, key: str, spans: list[Span], attrs: dict[str, str] | None = None) -> Any:
    """Replace a group, and return it. Unless given others, it keeps its attributes."""
    groups = doc.spans.data
    if attrs is None:
        attrs = groups[key].attrs if key in groups else {}
    group = groups[key] = AlignedGroup(doc, name=key, attrs=attrs, spans=spans)
    return group


def is_made_by(doc: Doc, key: str, maker: str) -> bool:
    """Whether a group is as the default "matcher" or "detector" left it, on the same tokens."""
    group = doc.spans.data.get(key)
    return group is not None and getattr(group, "origin", None) == (maker, len(doc), len(group))


def drop_spans(doc: Doc, key: str) -> None:
    doc.spans.data.pop(key, None)


def extension_key(owner: Doc | Span, name: str) -> Any:
    """An extension's key in `doc.user_data`, which `Doc.from_docs` and `to_json` can move."""
    if isinstance(owner, Span):
        return "._.", name, owner.start_char, owner.end_char
    return "._.", name, None, None


def values_within(span: Span, name: str) -> list[Any]:
    """An extension's values on the spans inside this one, in the order of the text."""
    start, end = span.start_char, span.end_char
    stored: dict[Any, Any] = span.doc.user_data
    keys = (key for key in stored if isinstance(key, tuple) and key[:2] == ("._.", name))
    inside = (key for key in keys if key[2] is not None and start <= key[2] <= key[3] <= end)
    return [stored[key] for key in sorted(inside)]


def aligned_spans(group: Any, *, is_fresh: bool = False) -> list[Span]:
    """The spans of a group, after mending the group if it needs it. A fresh one cannot.

    Where a term comes several times in one token, `span.id` counts its spans from 0.
    """
    read = _span_at if is_fresh else _sound_span
    spans = [read(group, index) for index in range(len(group))]
    if any(span is None for span in spans):
        for index, stored in enumerate(srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]):
            span_id, kb_id, label, _, _, start, end = _STORED_SPAN.unpack(stored)
            if spans[index] is None:
                spans[index] = group[index] = group.doc.char_span(
                    start, end, label, kb_id, alignment_mode="expand", span_id=span_id
                )
    if len(spans) > 1:
        seen: dict[tuple[int, int], int] = {}
        for span in spans:
            key = span.start, span.kb_id
            count = seen[key] = seen.get(key, -1) + 1
            if count and not span.id:
                span.id = count
    return spans


class AlignedGroup(SpanGroup):
    """Mends itself when it is read or stored."""

    # What made the group, for later components of the same run. It is not stored.
    __slots__ = ("origin",)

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
