"""The work that needs a pipeline, as functions of a chunk of texts that return plain data."""

from typing import NamedTuple

from ..corpus import Pipeline
from ..pipeline.mentions import mentions
from ..swaps import Risk, Source, Swapper, attack_risk, keeps_label, keeps_sense

Choice = dict[str, str]  # what each subgroup of a text becomes


class Profile(NamedTuple):
    """What planning needs to know of a text."""

    mentioned: dict[str, set[str]]  # as `Source.mentioned`
    axes: dict[str, str]  # of each subgroup that a swap could rewrite, pronouns' too
    has_slur: bool = False
    safe_labels: tuple[bool, ...] = ()  # those under which it may be rewritten
    risk: Risk = Risk.NO_SIGN

    @property
    def subgroups(self) -> set[str]:
        return set().union(*self.mentioned.values())


def read_profiles(pipeline: Pipeline, texts: list[str]) -> list[Profile]:
    docs = pipeline.pipe(texts, scoring=False)
    if pipeline.is_english:
        return list(map(_profile, map(Swapper(pipeline.lexicon).read, docs)))
    found = ([span._.identity.subgroups for span in mentions(doc)] for doc in docs)
    return [Profile({names[0]: set(names) for names in own}, {}) for own in found]


def write_swaps(
    pipeline: Pipeline, items: list[tuple[str, list[Choice]]]
) -> list[dict[str, Choice]]:
    """For each text, the rewrites that make sense, with the choice that gave each."""
    swapper, written = Swapper(pipeline.lexicon), []
    docs = pipeline.pipe((text for text, _ in items), scoring=False)
    for source, (_, choices) in zip(map(swapper.read, docs), items, strict=True):
        swaps = (source.rewrite({s: swapper.wording(t) for s, t in c.items()}) for c in choices)
        pairs = zip(swaps, choices, strict=True)
        written.append({s.text: c for s, c in pairs if s.edits and keeps_sense(source, s)})
    return written


def _profile(source: Source) -> Profile:
    if not (mentioned := source.mentioned):
        return Profile({}, {}, source.has_slur)
    safe = tuple(y for y in (False, True) if keeps_label(source, y) and keeps_sense(source))
    return Profile(mentioned, source.subgroups, source.has_slur, safe, attack_risk(source))
