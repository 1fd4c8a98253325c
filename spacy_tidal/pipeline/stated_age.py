"""In "6-year-old" and "nine years old", "old" says nothing of old age. Both detectors ask this."""

import re

from spacy.tokens import Span

from ..lexicon.known_words import SPELLING

STATED_AGE = "a stated age"
_NUMBERS, _UNITS = ("|".join(SPELLING["ages"][key].split()) for key in ("numbers", "units"))
_BEFORE = re.compile(rf"(?:\d|{_NUMBERS})\W{{0,3}}(?:{_UNITS})s?\W{{1,3}}old", re.IGNORECASE)


def is_stated_age(span: Span, term: str) -> bool:
    return term == "old" and bool(_BEFORE.search(span.doc[max(span.start - 4, 0) : span.end].text))
