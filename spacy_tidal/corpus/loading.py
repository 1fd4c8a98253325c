"""The one pipeline loader: what `nlp`, `lexicon` and `language` mean to every task."""

import copy
import gc
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from ..errors import InputError
from ..lexicon import Lexicon, LexiconSource
from ..lexicon.lexicon import PACKAGED_LEXICONS
from ..tables.limits import MAX_TEXT
from ..tables.values import quote
from .long_runs import tokenize

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from ..pipeline.mentions import Mention
    from .unit_codes import UnitCodes

PipelineSource = Union["Language", str, PathLike[str], None]

# spaCy keeps every word that it has seen, at some 600 bytes each.
MAX_STRINGS = 200_000
_DETECTORS = ("tidal_matcher", "identity_ner")


class Pipeline:
    """A user's pipeline or a blank one, followed by those of our components that it lacks.

    Nothing loads before it is needed, and the user's own pipeline is never changed.
    """

    def __init__(
        self,
        nlp: PipelineSource = None,
        *,
        lexicon: LexiconSource = None,
        language: str | None = None,
        able: bool = False,
        portrayal: bool = False,
        fast: bool = False,
        only_finds: bool = False,
    ) -> None:
        """`only_finds` promises that no caller reads a token's shape, norm or the like."""
        if not (nlp is None or isinstance(nlp, str | PathLike) or hasattr(nlp, "pipe_names")):
            raise InputError(f"nlp must be a spaCy pipeline or the name of one, not {quote(nlp)}.")
        self.source = nlp
        self.stated_language = language and re.split("[-_]", language.lower())[0]
        self.scorers = ["able_scorer"] * able + ["portrayal_scorer"] * portrayal
        if fast and not self.scorers:
            raise InputError(
                "--fast picks the scorers, but no score, such as --portrayal, is asked for."
            )
        self.fast, self._only_finds = fast, only_finds
        self.lexicons: list[Any] = (
            list(lexicon)
            if isinstance(lexicon, list | tuple)
            else ["default" if lexicon is None else lexicon]
        )

    @property
    def files(self) -> list[Path]:
        """What the user named for it on disk, which no output may replace."""
        names = (self.source, *(part for part in self.lexicons if part not in PACKAGED_LEXICONS))
        return [Path(name) for name in names if isinstance(name, str | PathLike)]

    @property
    def is_english(self) -> bool:
        return (self.stated_language or ("en" if self.source is None else self.nlp.lang)) == "en"

    @property
    def has_fast_scorer(self) -> bool:
        own = (self.nlp.get_pipe_meta(name).factory for name in self.nlp.pipe_names)
        is_added = self.fast and not set(self.scorers) <= dict(self._steps).keys()
        return is_added or any(factory.endswith("_scorer_fast") for factory in own)

    def require_english(self, feature: str) -> None:
        if not self.is_english:
            language = quote(self.stated_language or self.nlp.lang)
            raise InputError(f"{feature} can be done in English only, and not in {language}.")

    @cached_property
    def nlp(self) -> "Language":
        from ..pipeline.base.member import widen_cache
        from .tokenizing import english

        if self.source is None:
            language = self.stated_language or "en"
            nlp = english(only_finds=self._only_finds) if language == "en" else _blank(language)
            widen_cache(nlp)
        elif isinstance(self.source, str | PathLike):
            widen_cache(nlp := _load(self.source))
        else:
            nlp = self.source
        if self.stated_language and self.source is not None and nlp.lang != self.stated_language:
            raise InputError(
                f"--language is {quote(self.stated_language)}, but the pipeline's is "
                f"{quote(nlp.lang)}. Name a pipeline of that language, or none."
            )
        self._strings_at_start = len(nlp.vocab.strings)
        return nlp

    @cached_property
    def lexicon(self) -> Lexicon:
        """The lexicon that it detects with."""
        return next(component.lexicon for name, component in self._steps if name in _DETECTORS)

    def make_doc(self, text: str) -> "Doc":
        if len(text) > self._max_length:
            raise InputError(
                f"The text that starts {quote(text)} has {len(text):,} characters, and this "
                f"pipeline takes {self._max_length:,}. Split the text, or leave out --pipeline."
            )
        return tokenize(self.nlp, text)

    def pipe(self, texts: Iterable[str], *, scoring: bool = True) -> Iterator["Doc"]:
        """The annotated Docs. Without `scoring`, the two scorers do not run."""
        steps = self._steps + self._added_scorers if scoring else self._steps
        docs: Iterator[Doc] = map(self.make_doc, texts)
        for name, component in steps:
            if not scoring and name in ("able_scorer", "portrayal_scorer"):
                continue
            if hasattr(component, "pipe"):
                docs = component.pipe(docs, batch_size=self.nlp.batch_size)
            else:
                docs = map(component, docs)
        return docs

    def find(self, texts: Sequence[str]) -> list[list["Mention"]]:
        """Each text's mentions. Our own detector tokenizes only around what may be one."""
        from ..pipeline.mentions import Mention, mentions
        from . import skimming

        if self.source is not None or not self.is_english:
            return [list(map(Mention.of, mentions(doc))) for doc in self.pipe(texts, scoring=False)]
        with _no_collector():
            excerpts = list(skimming.excerpts(texts, self._unit_codes))
            docs = self.pipe((excerpt.text for excerpt in excerpts if excerpt.text), scoring=False)
            return [
                [Mention.of(span, excerpt.shift(span.start_char)) for span in mentions(next(docs))]
                if excerpt.text
                else []
                for excerpt in excerpts
            ]

    def __call__(self, text: str) -> "Doc":
        """One text, with its mentions and no scores."""
        return next(self.pipe([text], scoring=False))

    def component(self, factory: str) -> Any:
        return dict(self._steps + self._added_scorers)[factory]

    def bounded_memory(self) -> AbstractContextManager[Any]:
        """A block whose Docs must not outlive it. Once the vocabulary is large, it stops growing.

        Words read in spaCy's memory zone miss the tokenizer's cache, so the common ones come first.
        """
        is_full = len(self.nlp.vocab.strings) - self._strings_at_start > MAX_STRINGS
        return self.nlp.memory_zone() if is_full else nullcontext()

    @cached_property
    def _unit_codes(self) -> "UnitCodes":
        from .unit_codes import UnitCodes

        tokenizer: Any = self.nlp.tokenizer
        return UnitCodes(self.lexicon, tokenizer.rules)

    @cached_property
    def _max_length(self) -> int:
        # spaCy's own limit guards the memory of a parser or a statistical recogniser.
        is_heavy = {"parser", "ner"} & set(self.nlp.pipe_names)
        return self.nlp.max_length if is_heavy else max(self.nlp.max_length, MAX_TEXT)

    @cached_property
    def _steps(self) -> list[tuple[str, Any]]:
        """Each component with the name of its factory. A fast scorer counts as the usual one."""
        from ..pipeline.mentions import DEFAULT_KEY

        meta = self.nlp.get_pipe_meta
        steps = [(meta(n).factory.removesuffix("_fast"), part) for n, part in self.nlp.pipeline]
        detectors: list[Any] = [part for name, part in steps if name in _DETECTORS]
        if not detectors:
            return steps + self._default_detector()
        if all(detector.spans_key != DEFAULT_KEY for detector in detectors):
            raise InputError(
                f'The pipeline puts its mentions in doc.spans["{detectors[0].spans_key}"], but '
                f'this reads doc.spans["{DEFAULT_KEY}"]. Give it the default spans_key.'
            )
        return [
            (name, self._extended(part) if name in _DETECTORS else part) for name, part in steps
        ]

    def _extended(self, detector: Any) -> Any:
        """To a pipeline's own detector, "default" is the lexicon that it has."""
        if self.lexicons == ["default"]:
            return detector
        parts = [detector.lexicon if part == "default" else part for part in self.lexicons]
        detector = copy.copy(detector)
        detector.use_lexicon(Lexicon.load(parts))
        return detector

    def _default_detector(self) -> list[tuple[str, Any]]:
        from ..pipeline.person_disambiguator import PersonDisambiguator
        from ..pipeline.tidal_matcher import TidalMatcher

        if not self.is_english and set(PACKAGED_LEXICONS) & set(self.lexicons):
            raise InputError(
                f"The packaged lexicon is English, and the texts' language is "
                f"{quote(self.nlp.lang)}. Pass terms of that language alone, with --lexicon FILE "
                "and --no-default-lexicon."
            )
        parts = self.lexicons
        matcher = TidalMatcher(lexicon=Lexicon.load(parts[0] if len(parts) == 1 else parts))
        disambiguator = [("person_disambiguator", PersonDisambiguator())] * self.is_english
        return [("tidal_matcher", matcher), *disambiguator]

    @cached_property
    def _added_scorers(self) -> list[tuple[str, Any]]:
        missing = [name for name in self.scorers if name not in dict(self._steps)]
        if missing:
            self.require_english("Scoring agency and beliefs")
        return [(name, self.nlp.create_pipe(name + "_fast" * self.fast)) for name in missing]


@contextmanager
def _no_collector() -> Iterator[None]:
    """Our detector makes no cycles, and looking for them takes a tenth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _blank(language: str) -> "Language":
    import spacy

    try:
        return spacy.blank(language)
    except ImportError as error:
        raise InputError(
            f"spaCy cannot tokenize --language {quote(language)}; give a code such as de. ({error})"
        ) from None


def _load(name: str | PathLike[str]) -> "Language":
    import spacy

    try:
        return spacy.load(str(name))
    except OSError as error:
        raise InputError(
            f"{quote(name, 200)} is neither an installed spaCy pipeline nor a folder written by "
            "nlp.to_disk."
        ) from error
