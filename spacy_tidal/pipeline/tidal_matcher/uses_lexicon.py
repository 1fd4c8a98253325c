"""What the two detectors share: a lexicon that is read once and saved with the pipeline."""

import zlib
from contextlib import suppress
from functools import cached_property
from typing import Any

from ...errors import InputError
from ...lexicon import Lexicon, LexiconSource, files
from .scanner import Scanner


class UsesLexicon:
    spans_key: str

    def __init__(
        self, source: LexiconSource, groups: list[str] | None = None, *, by_lemma: bool = False
    ) -> None:
        if groups is not None and not groups:
            raise InputError("groups is empty, so nothing would match. Leave it out to have all.")
        self.groups = groups
        self._source = source
        self._by_lemma = by_lemma
        if source is not None:
            # Read the file now, as it is. Any error waits for first use, because `spacy.load`
            # also comes through here, before it hands over the pipeline's own copy.
            with suppress(InputError):
                self.use_lexicon(Lexicon.load(source))

    def use_lexicon(self, lexicon: Lexicon) -> None:
        self._whole = lexicon
        for derived in ("lexicon", "_scanner"):
            vars(self).pop(derived, None)

    @cached_property
    def _whole(self) -> Lexicon:
        return Lexicon.load(self._source)

    @cached_property
    def lexicon(self) -> Lexicon:
        return self._whole if self.groups is None else self._whole.select(self.groups)

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(self.lexicon, by_lemma=self._by_lemma)

    def _dump_lexicon(self) -> dict[str, Any]:
        return {"lexicon": files.to_stored(self._whole), "setting": self._setting()}

    def _restore_lexicon(self, state: dict[str, Any]) -> None:
        """The saved copy wins, unless the `lexicon` setting was overridden on loading."""
        if self._setting() in (None, state.get("setting")):
            self.use_lexicon(Lexicon(files.from_stored(state["lexicon"])))

    def _setting(self) -> int | None:
        # A checksum, so that the state holds no path.
        return None if self._source is None else zlib.crc32(str(self._source).encode())

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_scanner"}
