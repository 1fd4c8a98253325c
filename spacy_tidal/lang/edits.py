"""A rewritten text, and the edits that made it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Edit:
    """`source`, which is `original[start:end]`, became `target`.

    The subgroups are None for a name, and for an edit that only keeps the grammar right.
    Ablation has no target subgroup.
    """

    start: int
    end: int
    source: str
    target: str
    source_subgroup: str | None = None
    target_subgroup: str | None = None


@dataclass(frozen=True, slots=True)
class Counterfactual:
    """A rewritten text. Its edits are in order, and their offsets are into the original."""

    text: str
    edits: tuple[Edit, ...]

    def __str__(self) -> str:
        return self.text

    @property
    def swaps(self) -> dict[str, str | None]:
        """What each subgroup became."""
        return {e.source_subgroup: e.target_subgroup for e in self.edits if e.source_subgroup}
