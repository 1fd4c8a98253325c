"""The default detector for a scorer's own use, which leaves the pipeline's Docs as they are."""

from collections.abc import Iterable, Iterator
from functools import cache

from spacy.tokens import Doc

from ..lexicon import Lexicon
from .person_disambiguator import PersonDisambiguator
from .tidal_matcher import TidalMatcher


def detected(docs: Iterable[Doc], *, roles: bool = False) -> Iterator[Doc]:
    """Copies of the Docs, with their tokens and mentions and nothing else."""
    matcher, disambiguator = _detector(roles)
    return disambiguator.pipe(matcher.pipe(map(_bare, docs)))


def _bare(doc: Doc) -> Doc:
    words, spaces = [token.text for token in doc], [bool(token.whitespace_) for token in doc]
    return Doc(doc.vocab, words=words, spaces=spaces)


@cache
def _detector(roles: bool) -> tuple[TidalMatcher, PersonDisambiguator]:
    lexicon = Lexicon.load(["default", "roles"]) if roles else None
    return TidalMatcher(lexicon=lexicon), PersonDisambiguator()
