"""A component that is quicker on many Docs at once."""

from collections.abc import Iterable, Iterator, Sequence

from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import minibatch

# Past this many, the Docs and their arrays outgrow the processor's cache.
_MOST_DOCS = 128


class BatchedPipe(Pipe):
    name: str

    def _annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = _MOST_DOCS) -> Iterator[Doc]:
        for docs in minibatch(stream, size=min(batch_size, _MOST_DOCS)):
            try:
                self._annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs
