"""A plain keyword list, the baseline that TIDE 4.2 and 4.3 compare annotation with."""

import re
from collections.abc import Iterable

from ..errors import InputError


class Keywords:
    """Matches whole words in any letter case, with no forms and no context."""

    def __init__(self, terms: Iterable[str]) -> None:
        if isinstance(terms, str):
            raise InputError(f'keywords must be a list of words, such as ["{terms}"].')
        if hasattr(terms, "columns"):
            raise InputError('keywords is a whole table. Pass one of its columns: table["name"].')
        unique = {" ".join(str(term).lower().split()) for term in terms} - {""}
        if not unique:
            raise InputError("The list of keywords is empty.")
        longest_first = sorted(unique, key=lambda term: (-len(term), term))
        either = "|".join(map(re.escape, longest_first))
        self._pattern = re.compile(rf"(?<!\w)({either})(?!\w) ?", re.IGNORECASE)

    def find(self, text: str) -> set[str]:
        return {term.lower() for term in self._pattern.findall(text)}

    def remove(self, text: str) -> str:
        return self._pattern.sub("", text)
