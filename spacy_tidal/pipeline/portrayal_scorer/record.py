"""The `portrayal` extension of Docs and Spans. In training data it holds the gold labels."""

from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc, Span

from ...errors import InputError
from ..span_storage import extension_key, values_within

DIMENSIONS = ("agency", "beliefs", "warmth")


class Portrayal(dict[str, Any]):
    """What the wording says, each in [-1, 1]. A dict too, so that it goes into JSON as it is."""

    @property
    def agency(self) -> float:
        return self["agency"]

    @property
    def beliefs(self) -> float:
        """Positive is conservative, traditional or religious."""
        return self["beliefs"]

    @property
    def warmth(self) -> float | None:
        """From hostile to warm. None from weights that were not trained on it."""
        return self.get("warmth")


def portrayal_of(owner: Doc | Span) -> Portrayal | None:
    stored = owner.doc.user_data.get(extension_key(owner, "portrayal"))
    if stored is None and isinstance(owner, Span) and owner.kb_id:
        stored = _before_merging(owner)
    return None if stored is None else Portrayal(stored)


def set_portrayal(owner: Doc | Span, scores: Mapping[str, float | None] | None) -> None:
    """Store plain floats, which survive DocBin, JSON, pickle and `n_process`."""
    if scores is None:
        owner.doc.user_data.pop(extension_key(owner, "portrayal"), None)
        return
    given = {name: float(score) for name, score in scores.items() if score is not None}
    if not all(name in DIMENSIONS and -1 <= score <= 1 for name, score in given.items()):
        raise InputError(
            f"The portrayal of {owner.text[:60]!r} is {dict(scores)}. Give agency, beliefs or "
            'warmth from -1 to 1, as in {"agency": 0.5, "beliefs": 0.0}.'
        )
    owner.doc.user_data[extension_key(owner, "portrayal")] = {
        name: given.get(name) for name in DIMENSIONS if name != "warmth" or name in given
    }


def _before_merging(span: Span) -> Any:
    """A mention widens when its tokens are merged, and its score stays under the old offsets."""
    start, end, inside = span.start_char, span.end_char, values_within(span, "portrayal")
    for group in span.doc.spans.values() if inside else ():
        # Several mentions can end up on one token, and they keep their order.
        merged = [s.kb_id for s in group if start <= s.start_char and s.end_char <= end]
        if span.kb_id in merged and len(merged) == len(inside):
            return inside[merged.index(span.kb_id)]
    return None


for _owner in (Doc, Span):
    if not _owner.has_extension("portrayal"):
        _owner.set_extension("portrayal", getter=portrayal_of, setter=set_portrayal)
