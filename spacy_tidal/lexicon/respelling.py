"""Guessing which of a lexicon's words a disguised or misspelt English word stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice, product
from string import ascii_lowercase

from .folding import fold_word
from .known_words import COMMON, SPELLING, level
from .schema import Sense

LOOKALIKES = {ord(c): letter for letter, row in SPELLING["lookalikes"].items() for c in row}
_STARRED = SPELLING["words"]["starred"].split()
_REPEATED = re.compile(r"(.)(?=\1)")
_STRETCH = re.compile(r"(.)\1\1+")
_I_OR_L = re.compile(f"[{SPELLING['lookalikes']['i']}]")
_NO_DISGUISE = re.compile(
    r"""
      [\u0370-\u052f]+                                   # a Greek or Cyrillic word
    | \d\d.* | \d\w{,3} | [A-Z\d]{,4} | [A-Za-z]{,3}\d    # a measure or a code: 4ce, M4N, Sam1
    """,
    re.VERBOSE | re.ASCII,
)
_DISGUISED = re.compile(r"[a-z][\d@$*]+[a-z]")
_I_FOR_L = re.compile(r"(?<=[A-Za-z])I(?=[a-z]+$)")


class Respeller:
    """The shorter, rarer or more hurtful a term is, the more evidence a guess needs."""

    def __init__(self, words: Mapping[str, tuple[Sense, ...]]) -> None:
        """`words` has each word of each term, with its senses if it is a term by itself."""
        self.words = words

    def __call__(self, written: str) -> str | None:
        word = fold_word(written)
        if word in self.words:
            return word
        if word.isascii() and word.isalpha():
            return None if level(word) else self.of_unknown(word, written)
        return self._unmask(written)

    def of_unknown(self, word: str, written: str) -> str | None:
        """The term behind plain letters that spell no word."""
        if "I" in written and _I_FOR_L.search(written) and sum(map(str.isupper, written[1:])) == 1:
            return self._unmask(_I_FOR_L.sub("1", written))
        return self._unstretch(word) or self._correct(word, written[0].isupper())

    def is_slur(self, word: str) -> bool:
        return any("PEJORATIVE" in sense.entry.connotations for sense in self.words.get(word, ()))

    def is_ambiguous(self, word: str) -> bool:
        return any(sense.other_meanings for sense in self.words.get(word, ()))

    def is_distinct(self, word: str) -> bool:
        """Whether a word is unlikely to come about by chance, as "Ewe" and "Baka" do."""
        if len(word) == 4 and self.is_slur(word) and not self.is_ambiguous(word):
            return level(word) >= COMMON
        return len(word) > 4 or (len(word) > 2 and level(word) > COMMON)

    def _unmask(self, written: str) -> str | None:
        """Digits, symbols, stars and other alphabets for letters: "Mu$l1m", "bl*ck"."""
        letters = sum(map(str.isalpha, written))
        if letters < 2 or len(written) > 2 * self._longest or _NO_DISGUISE.fullmatch(written):
            return None
        # Each sign for "i" may be an "l".
        first, *rest = (fold_word(part.translate(LOOKALIKES)) for part in _I_OR_L.split(written))
        choices = islice(product(*(("i" + part, "l" + part) for part in rest)), 32)
        words = [first + "".join(choice) for choice in choices]
        for word in words:
            if "*" in word:
                found = self._fill(word)
            else:
                found = word if word in self.words else self._unstretch(word)
            if found and self.is_distinct(found):
                return found
        is_mostly_letters = letters > len(written) / 2 and written[0].isalpha()
        if is_mostly_letters and words[0].isalpha() and written.isascii() and not level(words[0]):
            return self._correct(words[0], is_capitalised=True)
        return None

    def _fill(self, word: str) -> str | None:
        def fits(other: str) -> bool:
            pairs = zip(word, other, strict=True)
            return len(other) == len(word) and all(c in ("*", d) for c, d in pairs)

        found = filter(fits, self._by_ends.get((word[0], word[-1], len(word)), ()))
        best = max(filter(self.is_distinct, found), key=self._need_to_hide, default=None)
        if not best or any(map(fits, _STARRED)):
            return None
        stars = word.count("*")
        if stars > len(word) / 2 and not self.is_slur(best):
            return None
        return best if stars == 1 or level(best) >= COMMON else None

    def _weight(self, word: str) -> tuple[bool, int]:
        return bool(self.words[word]), level(word)

    def _need_to_hide(self, word: str) -> tuple[bool, bool, int]:
        """So "g*y" is "gay", of which the lexicon lists disguises, though "guy" is more common."""
        variants = (variant for sense in self.words[word] for variant in sense.entry.variants)
        return any(_DISGUISED.search(variant) for variant in variants), *self._weight(word)

    def _unstretch(self, word: str) -> str | None:
        """A letter three times or more: "gaaaay"."""
        if not _STRETCH.search(word):
            return None
        doubled = _STRETCH.sub(r"\1\1", word)
        if level(doubled) >= COMMON and doubled not in self.words:
            return None
        found = (t for t in self._by_letters.get(_squeeze(word), ()) if _is_within(t, word))
        return max(filter(self.is_distinct, found), key=self._weight, default=None)

    def _correct(self, word: str, is_capitalised: bool) -> str | None:
        """One letter dropped, doubled or swapped with the next, in a longer term."""
        if not 4 <= len(word) <= self._longest + 1:
            return None
        found = [
            term
            for term in self._by_ends.get((word[0], word[-1], len(word) + 1), ())
            if (term[1] == word[1] or term[2] == word[1]) and _is_within(word, term)
        ]
        if _alphabet(word) in self._alphabets:
            found += filter(self.words.__contains__, _slips(word))
        if not found:
            return None
        best = max(found, key=self._weight)
        if len(best) < (5 if self.words[best] else 7):
            return None
        # The rarer the term, the likelier it is that this is a name or word that the table lacks.
        needed = COMMON + max(7 - len(best), is_capitalised)
        is_slight = len(word) >= len(best) or _consonants(word) == _consonants(best)
        is_listed_slip = all(sense.form.role == "variant" for sense in self.words[best])
        if level(best) < needed and not (len(best) >= 8 and is_slight and not is_listed_slip):
            return None
        added = (word[:i] + c + word[i:] for i in range(1, len(word) + 1) for c in ascii_lowercase)
        rival = max(level(other) for other in (*added, *_slips(word)) if other not in self.words)
        if self.is_slur(best):
            return best if rival < COMMON else None
        # The disambiguator has the last word on an ambiguous term.
        return best if rival <= level(best) + self.is_ambiguous(best) else None

    @cached_property
    def _plain(self) -> list[str]:
        return [word for word in self.words if word.isascii() and word.isalpha()]

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._plain), default=0)

    @cached_property
    def _by_ends(self) -> dict[tuple[str, str, int], list[str]]:
        table = defaultdict(list)
        for word in self._plain:
            table[word[0], word[-1], len(word)].append(word)
        return table

    @cached_property
    def _alphabets(self) -> set[frozenset[str]]:
        return set(map(_alphabet, self._plain))

    @cached_property
    def _by_letters(self) -> dict[str, list[str]]:
        table = defaultdict(list)
        for key, word in zip(_squeeze(" ".join(self._plain)).split(), self._plain, strict=True):
            table[key].append(word)
        return table


def _alphabet(word: str) -> frozenset[str]:
    """What no slip changes: the letters that a word uses, and its first."""
    return frozenset(word + word[0].upper())


def _squeeze(word: str) -> str:
    return _REPEATED.sub("", word)


def _consonants(word: str) -> str:
    return _squeeze(re.sub("[aeiouy]", "", word))


def _is_within(short: str, long: str) -> bool:
    letters = iter(long)
    return all(letter in letters for letter in short)


def _slips(word: str) -> Iterator[str]:
    """The word with a doubled letter made single, or two letters swapped, the first apart."""
    for i in range(1, len(word)):
        if word[i] == word[i - 1]:
            yield word[:i] + word[i + 1 :]
        elif i > 1:
            yield word[: i - 1] + word[i] + word[i - 1] + word[i + 1 :]
