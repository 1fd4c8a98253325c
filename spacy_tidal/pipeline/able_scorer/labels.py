"""ABLE's gold labels, which a training Doc keeps in `doc.cats` so that a DocBin holds them.

{"agency": -1.0, "beliefs": 1.0, "group:Athletes": 1.0, "target:football player": 1.0}

"named" is 0 for a text with no group and no dictionary word, and 1 for any other.
"""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from spacy.tokens import Doc
from spacy.training import Example

from ...errors import InputError

DIMENSIONS = ("agency", "beliefs")
CLASSES = ("-1", "0", "+1")


def class_of(doc: Doc, dimension: str) -> int | None:
    """The index in `CLASSES` of a Doc's label, if it has one."""
    score = doc.cats.get(dimension)
    if score not in (None, -1, 0, 1):
        raise InputError(f'cats["{dimension}"] must be -1, 0 or 1, not {score}: {doc.text[:60]!r}')
    return None if score is None else int(score) + 1


def is_named(doc: Doc) -> int | None:
    """The gate's label. A text that only scores 0 twice may or may not name a group."""
    if "named" in doc.cats:
        return int(doc.cats["named"] > 0)
    return 1 if tag_of(doc, "group") or any(map(doc.cats.get, DIMENSIONS)) else None


def tag_of(doc: Doc, kind: str) -> str | None:
    """The Doc's "group" or "target"."""
    return next((key.partition(":")[2] for key in doc.cats if key.startswith(f"{kind}:")), None)


def accuracy_by_target(examples: Iterable[Example], dimension: str) -> float | None:
    """Accuracy averaged within each target and then over targets (ABLE 4.2)."""
    hits = defaultdict(list)
    for example in examples:
        truth, able = class_of(example.reference, dimension), example.predicted._.able
        if truth is not None and able is not None:
            guess = max(CLASSES, key=able[dimension].get)
            hits[tag_of(example.reference, "target")].append(guess == CLASSES[truth])
    return fmean(map(fmean, hits.values())) if hits else None
