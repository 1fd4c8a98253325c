"""What the two detectors share: a lexicon that is read once and saved with the pipeline."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from ..errors import InputError
from ..lexicon import Lexicon, LexiconSource
from .scanner import Scanner


class UsesLexicon:
    def __init__(
        self, source: LexiconSource, groups: list[str] | None = None, *, by_lemma: bool = False
    ) -> None:
        self.groups = groups
        self._source = source
        self._by_lemma = by_lemma
        if source is not None:
            # Read the file now, as it is. Any error waits for first use, because `spacy.load`
            # also comes through here, before it hands over the pipeline's own copy.
            with suppress(InputError):
                self.use_lexicon(Lexicon.load(source))

    def use_lexicon(self, lexicon: Lexicon) -> None:
        self.lexicon = self._selected(lexicon)
        vars(self).pop("_scanner", None)

    @cached_property
    def lexicon(self) -> Lexicon:
        return self._selected(Lexicon.load(self._source))

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(self.lexicon, by_lemma=self._by_lemma)

    def _selected(self, lexicon: Lexicon) -> Lexicon:
        return lexicon if self.groups is None else lexicon.select(self.groups)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_scanner"}
