"""The pipeline that the command line and the fairness tools use."""

import spacy
from spacy.language import Language

from ..errors import InputError
from ..lexicon import Lexicon, LexiconSource
from .uses_lexicon import UsesLexicon


def make_pipeline(
    pipeline: str | None = None,
    *,
    lexicon: LexiconSource = None,
    able: bool = False,
    portrayal: bool = False,
) -> Language:
    """A blank English pipeline, or the one named, with our components added where it lacks them."""
    nlp = spacy.blank("en") if pipeline is None else _load(pipeline)
    present = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    if present.isdisjoint(("tidal_matcher", "identity_ner")):
        nlp.add_pipe("tidal_matcher")
        nlp.add_pipe("person_disambiguator")
    if lexicon is not None:
        loaded = Lexicon.load(lexicon)
        for component in _lexicon_holders(nlp):
            component.use_lexicon(loaded)
    for wanted, factory in ((able, "able_scorer"), (portrayal, "portrayal_scorer")):
        if wanted and factory not in present:
            nlp.add_pipe(factory)
    return nlp


def lexicon_of(nlp: Language) -> Lexicon:
    """The lexicon that a pipeline detects with."""
    return next((holder.lexicon for holder in _lexicon_holders(nlp)), None) or Lexicon.default()


def _load(name: str) -> Language:
    try:
        return spacy.load(name)
    except OSError as error:
        raise InputError(
            f"{name!r} is neither an installed spaCy pipeline nor a folder written by nlp.to_disk."
        ) from error


def _lexicon_holders(nlp: Language) -> list[UsesLexicon]:
    components: list[object] = [component for _, component in nlp.pipeline]
    return [component for component in components if isinstance(component, UsesLexicon)]
