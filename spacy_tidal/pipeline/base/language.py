"""Keeping what is English out of pipelines of other languages."""

from collections.abc import Sequence
from typing import Self

from spacy.language import Language
from spacy.tokens import Doc

from ...errors import InputError


def is_english(language: str) -> bool:
    # A bare Vocab has no language. "xx" stands for any mix of them, so it is not English.
    return language in ("en", "")


class EnglishParts:
    """A component that may hold an English lexicon, weights or grammar."""

    name: str

    def _english_part(self) -> tuple[str, str] | None:
        """What is English as the component is set up, and what else to use."""
        raise NotImplementedError

    def added_to(self, nlp: Language) -> Self:
        """Check the language. A pipeline that is being loaded may yet bring parts of its own."""
        # The public `nlp.meta` would overwrite the saved list with the components made so far.
        if self.name not in getattr(nlp, "_meta", {}).get("components", ()):
            self._check_language(nlp.lang or "")
        return self

    def _check_docs(self, docs: Sequence[Doc]) -> None:
        if docs:
            self._check_language(docs[0].lang_)

    def _check_language(self, language: str) -> None:
        if not is_english(language) and (found := self._english_part()):
            raise InputError(
                f"{self.name} has {found[0]} for English, but the pipeline's language is "
                f'"{language}". {found[1]} For English texts, start from spacy.blank("en").'
            )
