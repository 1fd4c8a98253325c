"""What the two detectors share: a lexicon that is read once and saved with the pipeline."""

import zlib
from contextlib import suppress
from functools import cached_property
from typing import Any

from ...errors import InputError
from ...lexicon import Lexicon, LexiconSource, files
from ...lexicon.lexicon import PACKAGED_LEXICONS
from ...models.paths import portable
from ..base.member import Member
from ..mentions import Registration
from .scanner import Scanner


class UsesLexicon(Member):
    spans_key: str

    def __init__(
        self, source: LexiconSource, groups: list[str] | None = None, *, by_lemma: bool = False
    ) -> None:
        if groups is not None and not groups:
            raise InputError("groups is empty, so nothing would match. Leave it out to have all.")
        self.groups = groups
        self._source = source
        self._by_lemma = by_lemma
        if source is not None or groups is not None:
            # Read the file now, as it is. Any error waits for first use, because `spacy.load`
            # also comes through here, before it hands over the pipeline's own copy.
            with suppress(InputError):
                self.use_lexicon(Lexicon.load(source))

    def use_lexicon(self, lexicon: Lexicon) -> None:
        self._whole = lexicon
        for derived in ("lexicon", "_scanner", "_registration", "_has_packaged"):
            vars(self).pop(derived, None)
        # Now, because with `n_process` only other processes ever match.
        with suppress(InputError):
            self._registration = Registration(self.lexicon)

    @cached_property
    def _registration(self) -> Registration:
        return Registration(self.lexicon)

    @cached_property
    def _has_packaged(self) -> bool:
        """Whether the lexicon is mostly the packaged one, or holds most of it."""
        if "_whole" not in vars(self):
            parts = self._source if isinstance(self._source, list | tuple) else [self._source]
            return any(part in (None, *PACKAGED_LEXICONS) for part in parts)
        own = set(self._whole)
        packaged = (set(Lexicon.load(name)) for name in PACKAGED_LEXICONS)
        return any(len(own & terms) > min(len(own), len(terms)) / 2 for terms in packaged)

    def _english_part(self) -> tuple[str, str] | None:
        advice = 'Give it a lexicon of your own, without "default" or "roles".'
        return ("the packaged lexicon", advice) if self._has_packaged else None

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
        return {
            "lexicon": files.to_stored(self._whole),
            "setting": _checksum(self._source),
            "saved_setting": _checksum(portable(self._source)),
        }

    def _restore_lexicon(self, state: dict[str, Any]) -> None:
        """The saved copy wins, unless the `lexicon` setting was overridden on loading."""
        if _checksum(self._source) in (None, state.get("setting"), state.get("saved_setting")):
            self.use_lexicon(Lexicon(files.from_stored(state["lexicon"])))


def _checksum(source: LexiconSource) -> int | None:
    """Tells one setting from another, with no path in the state."""
    return None if source is None else zlib.crc32(str(source).encode())
