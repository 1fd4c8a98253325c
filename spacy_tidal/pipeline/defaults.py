"""The pipeline that the command line and the fairness tools use."""

from typing import Any

import spacy
from spacy.language import Language

from ..errors import InputError
from ..lexicon import Lexicon, LexiconSource
from .mentions import DEFAULT_KEY
from .tidal_matcher.uses_lexicon import UsesLexicon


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
    detectors = _lexicon_holders(nlp)
    if all(detector.spans_key != DEFAULT_KEY for detector in detectors):
        raise InputError(
            f'The pipeline {pipeline} puts its mentions in doc.spans["{detectors[0].spans_key}"], '
            f'but this reads doc.spans["{DEFAULT_KEY}"]. Save it with the default spans_key.'
        )
    if lexicon is not None:
        parts: Any = lexicon if isinstance(lexicon, list | tuple) else [lexicon]
        for detector in detectors:
            # To extend a saved pipeline is to extend its own lexicon.
            own = [detector.lexicon if part == "default" else part for part in parts]
            detector.use_lexicon(Lexicon.load(own))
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
