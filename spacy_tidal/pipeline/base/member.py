"""What a component asks of its pipeline: the right language, and a config with no private path."""

from collections.abc import Sequence
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc

from ...errors import InputError
from ...models.paths import forget_folders, portable

_PATH_SETTINGS = ("lexicon", "weights", "name")


def is_english(language: str) -> bool:
    # A bare Vocab has no language. "xx" stands for any mix of them, so it is not English.
    return language in ("en", "")


def widen_cache(nlp: Language) -> None:
    """spaCy's tokenizer remembers 10,000 words, which fill within the first hundreds of texts."""
    tokenizer: Any = nlp.tokenizer
    if getattr(tokenizer, "max_cache_size", None) == 10_000:
        tokenizer.max_cache_size = 200_000


class Member:
    """A component whose factory ends with `added_to(nlp)`."""

    name: str
    _nlp: Language | None = None

    def added_to(self, nlp: Language) -> Self:
        self._nlp = nlp
        # A pipeline that is being loaded may yet bring parts of its own, so it is checked on use.
        # The public `nlp.meta` would overwrite the saved list with the components made so far.
        if self.name not in getattr(nlp, "_meta", {}).get("components", ()):
            self._check_language(nlp.lang or "")
        return self

    @property
    def hide_labels(self) -> bool:
        """spaCy asks this just before it saves its config, and offers no other hook there.

        Until then the paths stay, since `spacy init fill-config` must give them back.
        """
        if self._nlp is not None and self.name in self._nlp.component_names:
            self._before_saving()
            _forget_paths(self._nlp.get_pipe_config(self.name))
        return False

    def _before_saving(self) -> None:
        if model := getattr(self, "model", None):
            forget_folders(model)

    def _english_part(self) -> tuple[str, str] | None:
        """What is English as the component is set up, and what else to use."""
        raise NotImplementedError

    def _check_docs(self, docs: Sequence[Doc]) -> None:
        if docs:
            self._check_language(docs[0].lang_)

    def _check_language(self, language: str) -> None:
        if not is_english(language) and (found := self._english_part()):
            raise InputError(
                f"{self.name} has {found[0]} for English, but the pipeline's language is "
                f'"{language}". {found[1]} For English texts, start from spacy.blank("en").'
            )


def _forget_paths(config: dict[str, Any]) -> None:
    for key, value in config.items():
        if isinstance(value, dict):
            config[key] = dict(value)
            _forget_paths(config[key])
        elif key in _PATH_SETTINGS:
            config[key] = portable(value)
