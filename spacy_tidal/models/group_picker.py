"""Which group a term names, where it has unrelated ones: "Indian", "Georgian", "Orthodox".

Each nearby word votes, with less force the further off it is. scripts/detectors/train_groups.py
learns the votes.
"""

import json
from functools import cache
from typing import Any

from spacy.attrs import LOWER
from spacy.tokens import Span

from ..resources import DATA

PACKAGED_VOTES = DATA / "weights" / "groups.json"
# Tokens seen on each side, and the distance at which a word counts half
REACH, _HALF = 50, 20

# A weight for each feature, by head term and then by subgroup. A term's usual subgroup is first.
Votes = dict[str, dict[str, dict[str, float]]]


@cache
def packaged_votes() -> Votes:
    return json.loads(PACKAGED_VOTES.read_bytes())


def features(span: Span) -> dict[str, float]:
    """The words around a span, with "<word" just before it, ">word" just after, and "=Itself"."""
    found = {"": 1.0, f"={span.text}": 1.0}
    doc: Any = span.doc
    before = doc[max(span.start - REACH, 0) : span.start]
    after = doc[span.end : span.end + REACH]
    for mark, side, step in (("<", before, -1), (">", after, 1)):
        words = map(doc.vocab.strings.__getitem__, side.to_array([LOWER])[::step, 0].tolist())
        for distance, word in enumerate(w for w in words if w != "-" and not w.isspace()):
            if not distance:
                found[mark + word] = 1.0
            found[word] = max(found.get(word, 0), _HALF / (_HALF + distance))
    return found


def pick(options: dict[str, dict[str, float]], span: Span) -> str:
    seen = features(span).items()
    return max(options, key=lambda name: sum(options[name].get(f, 0) * x for f, x in seen))
