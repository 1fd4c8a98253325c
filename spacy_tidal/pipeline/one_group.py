"""Narrowing a mention to the one group that its context names. Both detectors do this."""

from dataclasses import replace

from spacy.tokens import Span

from ..lexicon import Lexicon
from ..lexicon.lexicon import summarize
from ..models.group_picker import Votes, pick
from .mentions import read_record, write_record


def narrow(span: Span, votes: Votes, lexicon: Lexicon) -> None:
    """Drop the senses that lose the vote. If the lexicon lacks the winner, reject the span."""
    identity = read_record(span.label_, span.kb_id_)
    options = votes.get(identity.term, {})
    senses = lexicon.lookup(identity.term) if options else ()
    named = [sense for sense in senses if sense.entry.subgroups[0] in identity.subgroups]
    rivals = {sense.entry.subgroups[0] for sense in named} & options.keys()
    if not rivals:
        return
    winner = pick(options, span)
    if kept := [sense for sense in named if sense.entry.subgroups[0] not in rivals - {winner}]:
        identity = replace(summarize(kept), term=identity.term, ambiguous=identity.ambiguous)
    elif identity.ambiguous and all(sense.entry.subgroups[0] != winner for sense in senses):
        identity = replace(identity, reason=f"another group: {winner}")
    span.label_, span.kb_id_ = identity.groups[0], write_record(identity)
