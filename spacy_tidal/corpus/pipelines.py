"""A recipe for a pipeline, which travels to the workers in place of the pipeline itself."""

import gc
import pickle
import threading
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import __version__
from ..resources import DATA
from ..tables.limits import MAX_TEXT
from .long_runs import make_doc

if TYPE_CHECKING:
    from spacy.language import Language

# spaCy keeps every word it has seen, at some 600 bytes each. Starting afresh now and then holds
# memory flat; `memory_zone` would too, but it turns off the tokenizer's cache.
MAX_NEW_STRINGS = 200_000
_TOKENIZER_CACHE = 200_000  # spaCy's own 10,000 is full within the first thousands of rows

_loaded: dict["PipelineSpec", tuple["Language", int]] = {}  # the last one, and its strings at load
_lock = threading.RLock()  # a Dask worker may have several threads; a pipeline serves one


@dataclass(frozen=True)
class PipelineSpec:
    """The arguments of `make_pipeline`."""

    pipeline: str | None = None
    lexicon: tuple[str, ...] | bytes | None = None  # bytes: see `portable`
    able: bool = False
    portrayal: bool = False

    def load(self) -> "Language":
        """This process's pipeline for the recipe, made on the first call. Leave it unchanged."""
        with _lock:
            if self not in _loaded:
                _loaded.clear()
                nlp = self._make()
                _loaded[self] = nlp, len(nlp.vocab.strings)
            return _loaded[self][0]

    def _make(self) -> "Language":
        from ..pipeline.defaults import make_pipeline

        lexicon: Any = self.lexicon
        if isinstance(lexicon, bytes):
            lexicon = pickle.loads(zlib.decompress(lexicon))
        nlp = make_pipeline(
            self.pipeline, lexicon=lexicon, able=self.able, portrayal=self.portrayal
        )
        # spaCy's own limit guards the memory of a parser or a statistical recogniser.
        if not {"parser", "ner"} & set(nlp.pipe_names):
            nlp.max_length = max(nlp.max_length, MAX_TEXT)
        if hasattr(nlp.tokenizer, "max_cache_size"):
            nlp.tokenizer.max_cache_size = _TOKENIZER_CACHE
        nlp.make_doc = partial(make_doc, nlp)  # type: ignore[method-assign]
        return nlp

    def portable(self) -> "PipelineSpec":
        """The recipe for another machine: with the lexicon itself in place of its files."""
        from ..lexicon import Lexicon

        spec = self
        if isinstance(self.lexicon, tuple):
            parts = [part if part == "default" else Lexicon.load(part) for part in self.lexicon]
            spec = replace(spec, lexicon=zlib.compress(pickle.dumps(parts)))
        if self.pipeline and Path(self.pipeline).exists():
            spec = replace(spec, pipeline=str(Path(self.pipeline).resolve()))
        return spec

    def fingerprint(self) -> list[Any]:
        """Changes whenever the pipeline's results might: with the recipe, or a file behind it."""
        names = [DATA, self.pipeline, *(self.lexicon if isinstance(self.lexicon, tuple) else ())]
        roots = [Path(name) for name in names if name]
        files = [file for root in roots for file in (root, *sorted(root.rglob("*")))]
        stamps = [(f.stat().st_size, f.stat().st_mtime_ns) for f in files if f.is_file()]
        return [__version__, repr(self), stamps]


def run_chunk(function: Callable[..., Any], spec: PipelineSpec, items: list[Any]) -> Any:
    """What a worker does with each chunk."""
    with _lock:
        if len(spec.load().vocab.strings) - _loaded[spec][1] > MAX_NEW_STRINGS:
            _loaded.clear()
            gc.collect()
        return function(spec.load(), items)
