"""Finding the English words in letters that run together: "blacklivesmatter", "Muslimsare"."""

from .known_words import COMMON, SPELLING, TOP, level
from .respelling import Respeller

_BEFORE, _AFTER, _COMPOUNDING, _SHORT = (
    set(SPELLING["words"][key].split()) for key in ("before", "after", "compounding", "short")
)
# No word is looked for past this length, which keeps the work linear.
_LONGEST = 24
# The cost of a word of level 0. Each level takes 1 off, so few and common words win.
_COST = TOP + 3


def segment(letters: str, terms: Respeller) -> list[str]:
    """The likeliest words of a hashtag or of spaced letters, if it splits into words at all."""
    if level(letters) or letters in terms.words:
        return [letters]
    # For each length of prefix: the least cost, and where its last word starts
    best = {0: (0, 0)}
    for start in range(len(letters)):
        if start in best:
            for end in range(start + 1, min(start + _LONGEST, len(letters)) + 1):
                if rank := _rank(letters[start:end], terms):
                    option = best[start][0] + _COST - rank, start
                    best[end] = min(best.get(end, option), option)
    if len(letters) not in best:
        return _around_long_term(letters, terms)
    words, end = [], len(letters)
    while end:
        words.append(letters[best[end][1] : end])
        end = best[end][1]
    return words[::-1]


def _rank(word: str, terms: Respeller) -> int:
    if len(word) < 3:
        return TOP - 2 if word in _SHORT else 0
    rank = level(word)
    if terms.words.get(word):
        return max(rank, 1) if _is_safe(word, terms) else 0
    # Three letters spell some rare word or name too easily.
    return rank if rank >= COMMON or len(word) > 4 else 0


def _around_long_term(letters: str, terms: Respeller) -> list[str]:
    """A long term is no accident, even beside letters that are no word: "muslimsfordjt"."""
    for size in range(min(len(letters) - 3, _LONGEST), 5, -1):
        for cut, word in ((size, letters[:size]), (-size, letters[-size:])):
            if _stands_out(word, terms) and not terms.is_slur(word):
                return [letters[:cut], letters[cut:]]
    return [letters]


def unglue(letters: str, terms: Respeller) -> list[str]:
    """A term and its neighbour, where a dropped space made an unknown word of them."""
    words = terms.words
    for cut in range(len(letters) - 2, 1, -1) if 6 <= len(letters) <= 2 * _LONGEST else ():
        left, right = letters[:cut], letters[cut:]
        if (left in words and _may_join(left, right, _AFTER, terms)) or (
            right in words and _may_join(right, left, _BEFORE, terms)
        ):
            return [left, right]
    return [letters]


def _may_join(term: str, neighbour: str, usual: set[str], terms: Respeller) -> bool:
    if not terms.words.get(term):
        return False
    if neighbour in usual:
        return _is_safe(term, terms) and (level(term) >= COMMON or _is_plural(term, terms))
    if term in _COMPOUNDING:
        return False
    if len(neighbour) < 3:
        return neighbour in _SHORT and _is_plural(term, terms) and _stands_out(term, terms)
    return level(neighbour) >= TOP - 2 and _stands_out(term, terms)


def _is_plural(term: str, terms: Respeller) -> bool:
    return any(sense.form.is_plural for sense in terms.words[term])


def _is_safe(term: str, terms: Respeller) -> bool:
    return terms.is_distinct(term) and not (terms.is_slur(term) and terms.is_ambiguous(term))


def _stands_out(word: str, terms: Respeller) -> bool:
    is_sure = bool(terms.words.get(word)) and not terms.is_ambiguous(word)
    return is_sure and len(word) > 4 and (len(word) > 7 or level(word) > COMMON)
