"""The work that needs a pipeline, as functions of a chunk of texts that return plain data."""

from typing import NamedTuple

from spacy.language import Language

from ..pipeline.defaults import lexicon_of
from ..swaps import Swapper


class Profile(NamedTuple):
    """What planning needs to know of a text."""

    axes: dict[str, str]  # of each subgroup that a swap could rewrite, pronouns' too
    mentioned: dict[str, set[str]]  # as `Source.mentioned`
    has_slur: bool

    @property
    def subgroups(self) -> set[str]:
        return set().union(*self.mentioned.values())


def read_profiles(nlp: Language, texts: list[str]) -> list[Profile]:
    sources = map(Swapper(lexicon_of(nlp)).read, nlp.pipe(texts))
    return [Profile(source.subgroups, source.mentioned, source.has_slur) for source in sources]


def write_swaps(nlp: Language, items: list[tuple[str, list[dict[str, str]]]]) -> list[list[str]]:
    """Each text, rewritten for each of its choices of targets."""
    swapper = Swapper(lexicon_of(nlp))
    wordings = swapper.vocabulary.wordings
    written = []
    for doc, choices in nlp.pipe(items, as_tuples=True):
        source = swapper.read(doc)
        targets = ({old: wordings[new] for old, new in choice.items()} for choice in choices)
        written.append([source.rewrite(target).text for target in targets])
    return written
