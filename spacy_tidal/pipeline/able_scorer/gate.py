"""The paper scores a text 0 only if it has no group and no dictionary word (ABLE 3.1).

The learnt gate knows the groups of its training texts, and the lexicon knows many more.
"""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span
from thinc.api import Ops, to_numpy

from ...models.architectures import ABLE_OUTPUTS, class_probabilities
from ..base.member import is_english
from ..detected import detected
from ..mentions import mentions

# These have many words for anyone at all, such as "clients", so the learnt gate decides.
_NOT_GROUPS = ("FAMILY", "POLITICS")


def gated_classes(ops: Ops, logits: Any, docs: Sequence[Doc]) -> Any:
    """The probabilities by text, dimension and class. A mention holds the gate open."""
    classes = to_numpy(class_probabilities(ops, logits))
    if logits.shape[1] > ABLE_OUTPUTS and is_english(docs[0].lang_):
        named = list(map(_names_a_group, detected(docs, roles=True)))
        classes[named] = to_numpy(class_probabilities(ops, logits[:, :ABLE_OUTPUTS]))[named]
    return classes


def _names_a_group(doc: Doc) -> bool:
    return any(map(_is_sure, mentions(doc)))


def _is_sure(span: Span) -> bool:
    """The detector too often takes a program's "editor" or "driver" for a person."""
    is_doubtful = span.label_ == "OCCUPATION" and span._.identity.ambiguous
    return not (is_doubtful or span.label_ in _NOT_GROUPS)
