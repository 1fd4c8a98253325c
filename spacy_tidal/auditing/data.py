"""What an audit works on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isfinite

import numpy as np

from ..errors import InputError
from .slices import MentionTable

DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True, kw_only=True)
class Settings:
    threshold: float = DEFAULT_THRESHOLD
    label_threshold: float = 0.5
    positive: str | None = None
    label_name: str | None = None
    min_size: int = 30
    sample: int = 500
    seed: int = 0

    def __post_init__(self) -> None:
        for name, is_valid, wanted in (
            ("threshold", isfinite(self.threshold), "a finite number"),
            ("min_size", self.min_size >= 1, "1 or more"),
            ("sample", self.sample >= 0, "0 or more"),
            ("seed", self.seed >= 0, "0 or more"),
        ):
            if not is_valid:
                shown = name.replace("_", "-")
                raise InputError(f"--{shown} is {getattr(self, name)}; it must be {wanted}.")


@dataclass(kw_only=True)
class Data:
    """One item a row in each column. Slices come from `identities` if given, or `mentions`."""

    texts: Sequence[str]
    mentions: MentionTable
    labels: np.ndarray | None = None
    scores: np.ndarray | None = None
    identities: dict[str, np.ndarray] = field(default_factory=dict)
    attacks: np.ndarray | None = None
    numbers: Sequence[int]
    """Each row's place in the input, from 1. Skipped rows leave gaps."""
    notes: list[str] = field(default_factory=list)
