"""What an audit works on, and the rules that turn a user's values into it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from os import PathLike
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..lexicon import Identity
from ..pipeline.defaults import make_pipeline
from ..pipeline.mentions import DEFAULT_KEY, identity_of, mentions
from ..tables.limits import MAX_TEXT
from ..tables.values import parse_label, parse_number, quote, without_surrogates
from .slices import MentionTable

UNKNOWN = -1


@dataclass(frozen=True, kw_only=True)
class Settings:
    threshold: float = 0.5
    label_threshold: float = 0.5
    positive: str | None = None
    label_name: str | None = None
    min_size: int = 30
    sample: int = 500
    seed: int = 0

    def __post_init__(self) -> None:
        for name, is_valid, wanted in (
            ("threshold", isfinite(self.threshold), "a finite number"),
            ("label_threshold", 0 < self.label_threshold <= 1, "above 0 and at most 1"),
            ("min_size", self.min_size >= 1, "1 or more"),
            ("sample", self.sample >= 0, "0 or more"),
            ("seed", self.seed >= 0, "0 or more"),
        ):
            if not is_valid:
                shown = name.replace("_", "-")
                raise InputError(f"The {shown} is {getattr(self, name)}; it must be {wanted}.")


@dataclass(kw_only=True)
class Data:
    """One item a row in each column. Slices come from `identities` if given, or `mentions`."""

    texts: Sequence[str]
    mentions: MentionTable
    labels: np.ndarray | None = None
    scores: np.ndarray | None = None
    identities: dict[str, np.ndarray] = field(default_factory=dict)
    attacks: np.ndarray | None = None
    numbers: Sequence[int] | None = None
    """Each row's place in the input, from 1, where some rows were skipped."""
    source: str | None = None
    notes: list[str] = field(default_factory=list)

    def number(self, index: int) -> int:
        return int(index) + 1 if self.numbers is None else self.numbers[index]


class LabelReader:
    """Reads 0/1, true/false and shares of raters, or else compares with a named positive class."""

    def __init__(self, settings: Settings, flag: str) -> None:
        self._threshold, self._positive, self._flag = (
            settings.label_threshold,
            settings.positive,
            flag,
        )
        self._wanted = _class_key(settings.positive)
        self._seen: Counter[str | float] = Counter()

    def __call__(self, value: Any, decimal: str | None = None) -> bool:
        if value is None or value != value or not str(value).strip():
            raise InputError("the label is empty")
        if self._positive is not None:
            self._seen[key := _class_key(value)] += 1
            return key == self._wanted
        try:
            share = parse_label(value, decimal)
        except InputError:
            share = None
        if share is None or not 0 <= share <= 1:
            raise InputError(
                f"the label {quote(value)} is not 0/1, true/false or a share of raters; if the "
                f"labels are classes, name the positive one with {self._flag}"
            )
        return share >= self._threshold

    def notes(self) -> list[str]:
        """Call after the last label. A misspelt class must not pass as a negative unseen."""
        others = [key for key, _ in self._seen.most_common() if key != self._wanted]
        listed = ", ".join(
            quote(f"{key:g}" if isinstance(key, float) else key) for key in others[:8]
        )
        if others and self._wanted not in self._seen:
            raise InputError(f"No label is {quote(self._positive)}; the labels include {listed}.")
        return [f"These labels all count as negative: {listed}."] if len(others) > 1 else []


def read_score(value: Any, decimal: str | None = None) -> float:
    score = parse_number(value, decimal)
    if score is None:
        raise InputError("the score is empty or NaN")
    return score


def read_membership(value: Any, decimal: str | None = None) -> int:
    """A cell of an identity column. Empty means unknown, never 0."""
    share = parse_label(value, decimal)
    if share is None:
        return UNKNOWN
    if not 0 <= share <= 1:
        raise InputError(f"{quote(value)} is not 0/1, true/false or a share of raters")
    return int(share >= 0.5)


def read_pipeline(nlp: object) -> Language:
    """The `nlp` argument: a pipeline, the name of one, or None for the default."""
    if isinstance(nlp, Language):
        return nlp
    if nlp is not None and not isinstance(nlp, str | PathLike):
        raise InputError(f"nlp must be a spaCy pipeline or the name of one, not {quote(nlp)}.")
    made = make_pipeline(None if nlp is None else str(nlp))
    if nlp is None:
        made.max_length = MAX_TEXT
    return made


def detect(nlp: Language, texts: Iterable[str]) -> list[tuple[Identity, ...]]:
    found = []
    for doc in nlp.pipe(texts):
        if DEFAULT_KEY not in doc.spans:
            raise InputError(
                f'The pipeline sets no doc.spans["{DEFAULT_KEY}"]. Add tidal_matcher and '
                "person_disambiguator to it, with the default spans_key."
            )
        found.append(tuple(filter(None, map(identity_of, mentions(doc)))))
    return found


def from_python(
    texts: Iterable[Any],
    labels: Iterable[Any] | None,
    scores: Iterable[Any] | None,
    identities: Mapping[str, Iterable[Any]] | None,
    settings: Settings,
) -> Data:
    """Check and convert the arguments of `audit`, before any slow work."""
    data = Data(texts=_column("texts", texts, _read_text), mentions=MentionTable())
    rows = len(data.texts)
    if labels is not None:
        read_label = LabelReader(settings, "positive=")
        data.labels = np.array(_column("labels", labels, read_label, rows), dtype=bool)
        data.notes += read_label.notes()
    if scores is not None:
        data.scores = np.array(_column("scores", scores, read_score, rows), dtype=float)
    for name, values in () if identities is None else identities.items():
        cells = _column(f"identities[{name!r}]", values, read_membership, rows)
        data.identities[str(name)] = np.array(cells, dtype=np.int8)
    return data


def _column(name: str, values: Any, read: Callable[[Any], Any], rows: int | None = None) -> list:
    if hasattr(values, "columns"):  # iterating over a data frame gives the names of its columns
        raise InputError(f'{name} is a whole table. Pass one of its columns: table["name"].')
    if isinstance(values, str | bytes | Mapping | Doc) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list with an item for each row, not {quote(values)}.")
    items = values.tolist() if hasattr(values, "tolist") else list(values)
    if rows is not None and len(items) != rows:
        raise InputError(f"{name} has {len(items):,} items but texts has {rows:,}.")
    column = []
    for index, item in enumerate(items):
        try:
            column.append(read(_plain(item)))
        except InputError as error:
            raise InputError(f"{name}[{index}] (row {index + 1}): {error}.") from None
    return column


def _plain(item: Any) -> Any:
    if type(item).__name__ == "NAType":  # pandas' missing value, which refuses to be compared
        return None
    return item.item() if isinstance(item, np.generic) else item


def _read_text(value: Any) -> str:
    if isinstance(value, str | Doc):
        return without_surrogates(str(value))
    if value is None or (isinstance(value, float) and value != value):
        return ""
    raise InputError(f"{quote(value)} is not text")


def _class_key(value: Any) -> str | float:
    """The same for "Toxic" and "toxic ", and for 2 and "2.0"."""
    text = str(value).strip().casefold()
    try:
        return float(text) if isfinite(float(text)) else text
    except ValueError:
        return text
