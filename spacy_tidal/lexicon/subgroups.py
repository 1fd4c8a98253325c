"""What a report calls each subgroup."""

from .folding import slug
from .lexicon import Lexicon


def describe_subgroups(lexicon: Lexicon) -> dict[str, tuple[str, str]]:
    """Each subgroup's title and axis. The title is its slug, in the lexicon's letter case."""
    axes: dict[str, str] = {}
    titles: dict[str, str] = {}
    for entry in lexicon:
        axes.setdefault(entry.subgroups[0], entry.axis)
        titles.setdefault(slug(entry.term), entry.term)
    for entry in lexicon:
        for name in entry.subgroups[1:]:
            axes.setdefault(name, entry.axis)
    return {name: (titles.get(name, name.replace("_", " ")), axis) for name, axis in axes.items()}
