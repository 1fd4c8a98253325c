"""Making counterfactuals of annotated texts (TIDE 4.2.1, C.2)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from numbers import Integral
from os import PathLike
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..lang.edits import Counterfactual
from ..lang.en.ablation import remove_mentions
from ..lang.en.grammar import OPPOSITE
from ..lang.en.inflection import Wording
from ..lang.en.names import Name, find_names, named_races, rename
from ..lang.en.replacement import Slot, clashing, find_slots, rewrite
from ..lang.en.they import THEY, write_they
from ..lang.en.words import Words
from ..lexicon import Lexicon, LexiconSource
from .mentions import UNPLACED, read_words
from .targets import Chooser, Strategy
from .wording import Vocabulary, is_slur

if TYPE_CHECKING:
    from spacy.tokens import Doc


class Swapper:
    """Rewrites Docs with one lexicon. `among` limits the subgroups that seeded swaps write."""

    def __init__(
        self,
        lexicon: LexiconSource = None,
        *,
        strategy: Strategy = "common",
        among: Sequence[str] | None = None,
        spans_key: str = "identities",
    ) -> None:
        among = None if among is None else tuple(among)
        self.chooser = _chooser(_load(lexicon), strategy, among)
        self.vocabulary = self.chooser.vocabulary
        self.spans_key = spans_key

    def wording(self, subgroup: str) -> Wording:
        """A subgroup as an adjective, a singular, a plural and an abstract noun."""
        return self.vocabulary.wording(subgroup)

    def common(self) -> dict[str, list[Wording]]:
        """The commonly mentioned subgroups of each axis."""
        pools = self.chooser.pools
        return {axis: [self.wording(name) for name in names] for axis, names in pools.items()}

    def read(self, doc: "Doc") -> "Source":
        """Analyse a Doc once, for any number of rewrites."""
        if self.spans_key not in getattr(doc, "spans", ()):
            raise InputError(
                f"Counterfactuals need a Doc with doc.spans[{self.spans_key!r}], and got "
                f"{'a Doc without it' if hasattr(doc, 'spans') else type(doc).__name__}. Add "
                '"tidal_matcher" and "person_disambiguator" to a pipeline, and pass nlp(text).'
            )
        if doc.lang_ not in ("en", ""):  # a bare Vocab, as DocBins are read with, has none
            raise InputError(
                f"Counterfactuals know only English grammar, and the pipeline's language is "
                f"{doc.lang_!r}. Use an English pipeline for English texts; in other languages "
                "mentions can be found and audited, but not rewritten."
            )
        return Source(read_words(doc, self.vocabulary, self.spans_key), self)


class Source:
    """A text that is ready to be rewritten."""

    def __init__(self, words: Words, swapper: Swapper) -> None:
        self.words = words
        self._swapper = swapper

    @property
    def has_slur(self) -> bool:
        """A swap takes the slur away, and with it the reason for the text's label."""
        return any(is_slur(self.words[i].senses) for i in self.words.mentions)

    @property
    def unknown(self) -> list[str]:
        """The mentions of subgroups that the lexicon lacks, which no swap can rewrite."""
        return [
            word.text
            for word in self.words
            if word.senses and word.senses[0].entry.source == UNPLACED
        ]

    @cached_property
    def subgroups(self) -> dict[str, str]:
        """The axis of each subgroup that a swap could rewrite, in text order."""
        return {slot.subgroup: slot.axis for slot in self._slots}

    @property
    def mentioned(self) -> dict[str, set[str]]:
        """For each subgroup that a mention names, all the subgroups that its mentions count for."""
        found: dict[str, set[str]] = defaultdict(set)
        for slot in self._slots:
            if senses := self.words[slot.index].senses:
                found[slot.subgroup].update(senses[0].entry.subgroups)
        return dict(found)

    def ablate(self) -> Counterfactual:
        return remove_mentions(self.words)

    def rewrite(
        self, targets: Mapping[str, Wording], renamed: Iterable[tuple[int, int, str]] = ()
    ) -> Counterfactual:
        """Write each of these subgroups as its target, and the names that are `renamed`."""
        # Only these can change or merge, and a text may have thousands of others.
        involved = {*targets, *(target.subgroup for target in targets.values())}
        places = sorted(place for name in involved for place in self._places.get(name, ()))
        return rewrite(self.words, [self._slots[place] for place in places], targets, renamed)

    def toward(self, subgroup: str, seed: int = 0, *, names: bool = False) -> list[Counterfactual]:
        """Every mention on a subgroup's axis as that subgroup: one result, or none."""
        if isinstance(subgroup, str) and subgroup.lower() == THEY:
            return [result] if (result := write_they(self.words)).edits else []
        target = self._swapper.wording(subgroup)
        slots = [
            slot
            for slot in self._slots
            if slot.axis == target.axis
            and (slot.counterpart or target.subgroup not in self.words[slot.index].subgroups)
            and slot.subgroup != target.subgroup
        ]
        targets = {slot.subgroup: target for slot in slots}
        staying = clashing(self.words, self._slots, targets)
        targets = {s: target for s in targets if s not in staying} or targets
        result = self.rewrite(targets, self._renamed([target], seed) if names else ())
        return [result] if result.edits else []

    def seeded(self, n: int = 5, seed: int = 0, *, names: bool = False) -> list[Counterfactual]:
        """Up to `n` different rewrites. They depend on the text and the seed alone."""
        if isinstance(n, bool) or not isinstance(n, Integral) or n < 0:
            raise InputError(f"n is {n!r}; give a number of counterfactuals such as 5.")
        random = Random(f"{seed} {self.words.text}".encode(errors="replace"))
        results = (
            self.rewrite(targets, self._renamed(targets.values(), seed, True) if names else ())
            for targets in self._swapper.chooser.draw(self.subgroups, int(n), random)
        )
        return list({result.text: result for result in results if result.edits}.values())

    def _renamed(
        self, targets: Iterable[Wording], seed: int, both_ways: bool = False
    ) -> Iterable[tuple[int, int, str]]:
        """The names that go with these targets. Of several races, the first decides."""
        broader = self._swapper.vocabulary.broader
        subgroups = [name for target in targets for name in broader(target.subgroup)]
        genders = {OPPOSITE[name]: name for name in subgroups if name in OPPOSITE}
        race = next((name for name in subgroups if name in named_races()), None)
        genders = OPPOSITE if genders and both_ways else genders
        return rename(self.words, self._names, genders, race, seed)

    @cached_property
    def _names(self) -> list[Name]:
        return find_names(self.words)

    @cached_property
    def _slots(self) -> list[Slot]:
        return find_slots(self.words, self._swapper.vocabulary.wordings)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, slot in enumerate(self._slots):
            places[slot.subgroup].append(place)
        return places


def _load(source: LexiconSource) -> Lexicon:
    """The same Lexicon for the same files, until one of them changes."""
    if source is None or isinstance(source, Lexicon) or source == "default":
        return Lexicon.load(source)
    parts: tuple[Any, ...] = (source,) if isinstance(source, str | PathLike) else tuple(source)
    paths = [Path(part).resolve() for part in parts if isinstance(part, str | PathLike)]
    stamps = tuple((p, p.stat().st_mtime_ns, p.stat().st_size) for p in paths if p.exists())
    return _load_unchanged(parts, stamps)


@lru_cache(maxsize=8)
def _load_unchanged(parts: tuple[Any, ...], _stamps: object) -> Lexicon:
    return Lexicon.load(parts)


@lru_cache(maxsize=8)
def _chooser(lexicon: Lexicon, strategy: str, among: tuple[str, ...] | None) -> Chooser:
    return Chooser(Vocabulary(lexicon), strategy, among)
