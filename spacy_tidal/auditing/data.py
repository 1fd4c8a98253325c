"""What an audit works on."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from math import isfinite

import numpy as np

from ..errors import InputError
from ..stats.design import Design
from .filters import Removals
from .slices import MentionTable

DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True, kw_only=True)
class Settings:
    threshold: float | None = None
    at_fpr: float | None = None
    label_threshold: float = 0.5
    label_name: str | None = None
    min_size: int = 30
    sample: int = 500
    seed: int = 0

    def __post_init__(self) -> None:
        for name, is_valid, wanted in (
            ("threshold", isfinite(self.threshold or 0), "a finite number"),
            ("at_fpr", 0 <= (self.at_fpr or 0) < 1, "a share, such as 0.05"),
            ("min_size", self.min_size >= 1, "1 or more"),
            ("sample", self.sample >= 0, "0 or more"),
            ("seed", self.seed >= 0, "0 or more"),
        ):
            if not is_valid:
                shown = name.replace("_", "-")
                raise InputError(f"--{shown} is {getattr(self, name)}; it must be {wanted}.")
        if self.threshold is not None and self.at_fpr is not None:
            raise InputError("Pass --threshold or --at-fpr, not both: --at-fpr sets the threshold.")


@dataclass(kw_only=True)
class Data:
    """One item a row in each column. Slices come from `identities` if given, or `mentions`."""

    texts: Sequence[str]
    """May be empty, unless a model or a scorer is to read them."""
    fetch: Callable[[Collection[int]], Iterator[tuple[int, str]]]
    """Some rows with their texts. It may cost a pass over the files, so ask once."""
    hashes: np.ndarray
    """Of the texts, to tell copies."""
    mentions: MentionTable
    design: Design
    numbers: Sequence[int]
    """Each row's place in the input, from 1. Skipped rows leave gaps."""
    identities: dict[str, np.ndarray]
    attacks: np.ndarray | None
    parts: np.ndarray | None
    """Each row's value of --by."""
    part_order: Sequence[str] = ()
    is_matched: bool
    """Whether the clusters are the cases of --pair-column."""
    removals: Removals | None
    notes: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class View:
    """What is audited at one time: one model, or one class of a model, against its labels."""

    name: str
    labels: np.ndarray | None = None
    scores: np.ndarray | None = None
    """NaN where the model gave none."""
    positive: str | None = None
    threshold: float | None = None
    """None for scores that are no probabilities, until the user says where they flag a text."""
    predict: Callable[[Sequence[str]], np.ndarray] | None = None
    inputs: dict[str, object] = field(default_factory=dict)
    """The report's account of its columns and model."""
    removals: Removals | None = None
