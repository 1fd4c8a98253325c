"""Refusing texts that are mostly not English, in which English terms would find next to nothing."""

import re

from ..errors import InputError

_SAMPLE = 250
_CHARACTERS = 300  # of each text in it
# Fewer say little of a language, however often they are repeated.
_FEWEST_BYTES, _FEWEST_WORDS = 200, 15


class LanguageSample:
    """Keeps the starts of evenly spaced texts, however many come."""

    def __init__(self) -> None:
        self.count = 0
        self._step = 1
        self._kept: list[str] = []

    def add(self, text: str) -> None:
        if self.count % self._step == 0:
            self._kept.append(text[:_CHARACTERS])
            if len(self._kept) == 2 * _SAMPLE:
                self._kept, self._step = self._kept[::2], 2 * self._step
        self.count += 1

    def near(self, number: int) -> str:
        """The text that stands for the one at this place, from 1."""
        return self._kept[(number - 1) // self._step]

    def require_english(self, name: str) -> None:
        import pycld2

        sample = "".join(c if c.isprintable() else " " for c in " ".join(self._kept))
        is_reliable, size, found = pycld2.detect(sample, isPlainText=True)
        others = [language for language in found if language[1] not in ("en", "un")]
        words = set(re.findall(r"[^\W\d]+", sample.lower()))
        is_evidence = is_reliable and size >= _FEWEST_BYTES and len(words) >= _FEWEST_WORDS
        if is_evidence and sum(language[2] for language in others) > 50:
            title, code, percent, _ = others[0]
            raise InputError(
                f"{name} is mostly not English: {percent}% of a sample of {self.count:,} texts is "
                f"{title.title()}. The lexicon, models and grammar are English. To match terms of "
                f"your own, pass --language {code} and --lexicon FILE; if the texts are English "
                "after all, pass --language en."
            )
