"""The counterfactuals that textcat_clp pairs each text with (TIDE 4.2.1).

They reach the component through spaCy's registry, since it sits below the code that makes them.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from spacy.util import registry

from ..corpus import Pipeline
from ..errors import InputError
from ..swaps.keywords import Keywords

if TYPE_CHECKING:
    from ..swaps import Swapper

STRATEGIES = ("both", "ablation", "replacement", "least_similar", "keyword_ablation")


@registry.misc("spacy_tidal.Counterfactuals.v1")
def make_pairing(
    n: int = 3,
    seed: int = 0,
    subgroups: list[str] | None = None,
    keywords: list[str] | None = None,
    lexicon: list[str] | str | None = None,
) -> Callable[[str], "Pairing"]:
    """Up to `n` replacements a text, toward `subgroups` or else the commonly mentioned ones."""
    return _Options(n, seed, subgroups, keywords, lexicon)


class _Options:
    def __init__(
        self,
        n: int,
        seed: int,
        subgroups: list[str] | None,
        keywords: list[str] | None,
        lexicon: list[str] | str | None,
    ) -> None:
        if n < 1:
            raise InputError(f"counterfactuals.n is {n}; it must be 1 or more.")
        self.n, self.seed, self.subgroups, self.lexicon = n, seed, subgroups, lexicon
        self.keywords = None if keywords is None else Keywords(keywords)

    def __call__(self, strategy: str) -> "Pairing":
        if strategy not in STRATEGIES:
            raise InputError(f"The strategy is {strategy!r}; use {', '.join(STRATEGIES)}.")
        if (strategy == "keyword_ablation") != (self.keywords is not None):
            raise InputError(
                'counterfactuals.keywords and strategy "keyword_ablation" go together.'
            )
        return Pairing(strategy, self)


class Pairing:
    """The detector loads on the first call, so a trained classifier never needs it."""

    def __init__(self, strategy: str, options: _Options) -> None:
        self.strategy, self.options = strategy, options

    def __call__(self, texts: Sequence[str]) -> list[list[str]]:
        """The counterfactuals of each text that make sense. With a slur, its label could change."""
        from ..swaps import keeps_sense, sensible_swaps

        if keywords := self.options.keywords:
            return [[keywords.remove(text)] if keywords.find(text) else [] for text in texts]
        found = []
        for source in map(self._swapper.read, self._pipeline.pipe(texts)):
            removals = [source.ablate()] if self.strategy in ("ablation", "both") else []
            results = [removal for removal in removals if keeps_sense(source, removal)]
            if self.strategy != "ablation":
                results += sensible_swaps(source, self.options.n, self.options.seed)
            found.append([] if source.has_slur else [r.text for r in results if r.edits])
        return found

    def __reduce__(self) -> tuple[type["Pairing"], tuple[str, _Options]]:
        return Pairing, (self.strategy, self.options)

    @cached_property
    def _pipeline(self) -> Pipeline:
        return Pipeline(lexicon=self.options.lexicon)

    @cached_property
    def _swapper(self) -> "Swapper":
        from ..swaps import Swapper

        return Swapper(
            self._pipeline.lexicon,
            strategy="least_similar" if self.strategy == "least_similar" else "common",
            among=self.options.subgroups,
        )
