"""Build the two tables of person nouns that TIDE's disambiguation methods need (TIDE 2.2.1).

First senses alone reject "community" and accept "dog", so every sense votes, by its frequency.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from spacy_tidal.resources import DATA

from ..common.running import run
from ..common.wordnet import load_wordnet, tag_counts, weighted_senses

PERSONS = ("person.n.01", "people.n.01", "social_group.n.01")
# WordNet files persons under objects and beside animals, so "object" and "thing" are not enough.
THINGS = (
    "object.n.01",
    "thing.n.12",
    "artifact.n.01",
    "animal.n.01",
    "plant.n.02",
    "abstraction.n.06",
)


def main() -> None:
    wordnet = load_wordnet()
    counts = tag_counts(wordnet)
    persons, things = ([wordnet.synset(name) for name in names] for names in (PERSONS, THINGS))

    @cache
    def distances(synset: Any) -> dict[Any, int]:
        return dict(sorted(synset.hypernym_distances(), key=lambda pair: -pair[1]))

    def path_length(synset: Any, anchors: list[Any]) -> int:
        up = distances(synset)
        return min(
            up[top] + down for a in anchors for top, down in distances(a).items() if top in up
        )

    def is_listed(synset: Any) -> bool:
        return synset.lexname() == "noun.person" or synset in persons[:2]

    def is_similar(synset: Any) -> bool:
        return path_length(synset, persons) < path_length(synset, things)

    def write(name: str, heading: str, is_person: Callable[[Any], bool]) -> None:
        words = []
        for word in sorted(filter(str.isalpha, wordnet.all_lemma_names("n"))):
            senses = list(weighted_senses(wordnet, counts, word, "n"))
            common = [(s, weight) for s, weight in senses if not s.instance_hypernyms()]
            if sum(w for s, w in common if is_person(s)) > sum(w for _, w in senses) / 2:
                words.append(word)
        text = f"# {heading}\n# From WordNet 3.0, by scripts/detectors/build_person_nouns.py.\n"
        (DATA / "persons" / name).write_text(text + "\n".join(words) + "\n", "utf-8")
        print(f"{name}: {len(words):,} nouns")

    write("listed.txt", "Nouns that mostly name a person.", is_listed)
    write(
        "similar.txt",
        "Nouns that lie nearer to persons and their groups than to things.",
        is_similar,
    )


if __name__ == "__main__":
    run(main)
