"""The default detector as an ordinary spaCy pipeline, to add to or to save."""

import spacy
from spacy.language import Language


def with_detector(nlp: Language | None = None) -> Language:
    nlp = spacy.blank("en") if nlp is None else nlp
    nlp.add_pipe("tidal_matcher")
    nlp.add_pipe("person_disambiguator")
    return nlp
