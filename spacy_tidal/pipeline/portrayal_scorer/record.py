"""The `portrayal` extension of Docs and Spans. In training data it holds the gold labels."""

from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc, Span

from ...errors import InputError
from ..able_scorer.labels import DIMENSIONS


class Portrayal(dict[str, Any]):
    """What the wording says, each in [-1, 1]. A dict too, so that it goes into JSON as it is."""

    @property
    def agency(self) -> float:
        return self["agency"]

    @property
    def beliefs(self) -> float:
        """Positive is conservative, traditional or religious."""
        return self["beliefs"]


def portrayal_of(owner: Doc | Span) -> Portrayal | None:
    stored = _store(owner).get(_key(owner))
    if stored is None and isinstance(owner, Span) and owner.kb_id:
        stored = _before_merging(owner)
    return None if stored is None else Portrayal(stored)


def set_portrayal(owner: Doc | Span, scores: Mapping[str, float | None] | None) -> None:
    """Store plain floats, which survive DocBin, JSON, pickle and `n_process`."""
    if scores is None:
        _store(owner).pop(_key(owner), None)
        return
    given = {name: float(score) for name, score in scores.items() if score is not None}
    if not all(name in DIMENSIONS and -1 <= score <= 1 for name, score in given.items()):
        raise InputError(
            f"The portrayal of {owner.text[:60]!r} is {dict(scores)}. Give agency and beliefs "
            'from -1 to 1, as in {"agency": 0.5, "beliefs": 0.0}.'
        )
    _store(owner)[_key(owner)] = {name: given.get(name) for name in DIMENSIONS}


def _store(owner: Doc | Span) -> dict[Any, Any]:
    return owner.doc.user_data


def _key(owner: Doc | Span) -> tuple[Any, ...]:
    # spaCy's own key for an extension, which `Doc.from_docs` and `to_json` know how to move.
    if isinstance(owner, Span):
        return "._.", "portrayal", owner.start_char, owner.end_char
    return "._.", "portrayal", None, None


def _before_merging(span: Span) -> Any:
    """A mention widens when its tokens are merged, and its score stays under the old offsets."""
    start, end, stored = span.start_char, span.end_char, _store(span)
    keys = (key for key in stored if isinstance(key, tuple) and key[:2] == ("._.", "portrayal"))
    inside = sorted(key for key in keys if key[2] is not None and start <= key[2] <= key[3] <= end)
    for group in span.doc.spans.values() if inside else ():
        # Several mentions can end up on one token, and they keep their order.
        merged = [s.kb_id for s in group if start <= s.start_char and s.end_char <= end]
        if span.kb_id in merged and len(merged) == len(inside):
            return stored[inside[merged.index(span.kb_id)]]
    return None


for _owner in (Doc, Span):
    if not _owner.has_extension("portrayal"):
        _owner.set_extension("portrayal", getter=portrayal_of, setter=set_portrayal)
