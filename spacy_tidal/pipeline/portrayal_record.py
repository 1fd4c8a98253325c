"""The `portrayal` extension of Docs and Spans. In training data it holds the gold labels."""

from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import InputError
from .able_labels import DIMENSIONS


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
    stored = owner.doc.user_data.get(_key(owner))
    if stored is None and isinstance(owner, Span) and owner.kb_id:
        stored = _before_merging(owner)
    return None if stored is None else Portrayal(stored)


def set_portrayal(owner: Doc | Span, scores: Mapping[str, float | None] | None) -> None:
    """Store plain floats, which survive DocBin, JSON, pickle and `n_process`."""
    if scores is None:
        owner.doc.user_data.pop(_key(owner), None)
        return
    given = {name: float(score) for name, score in scores.items() if score is not None}
    if not all(name in DIMENSIONS and -1 <= score <= 1 for name, score in given.items()):
        raise InputError(
            f"The portrayal of {owner.text[:60]!r} is {dict(scores)}. Give agency and beliefs "
            'from -1 to 1, as in {"agency": 0.5, "beliefs": 0.0}.'
        )
    owner.doc.user_data[_key(owner)] = {name: given.get(name) for name in DIMENSIONS}


def _key(owner: Doc | Span) -> tuple[Any, ...]:
    # spaCy's own key for an extension, which `Doc.from_docs` and `to_json` know how to move.
    if isinstance(owner, Span):
        return "._.", "portrayal", owner.start_char, owner.end_char
    return "._.", "portrayal", None, None


def _before_merging(span: Span) -> Any:
    """A mention widens when its tokens are merged, and its score stays under the old offsets."""
    for group in span.doc.spans.values():
        for old in group:
            inside = span.start_char <= old.start_char and old.end_char <= span.end_char
            if inside and old.kb_id == span.kb_id and _key(old) in span.doc.user_data:
                return span.doc.user_data[_key(old)]
    return None


for _owner in (Doc, Span):
    if not _owner.has_extension("portrayal"):
        _owner.set_extension("portrayal", getter=portrayal_of, setter=set_portrayal)
