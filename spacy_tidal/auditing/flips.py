"""How a model's decisions change with the identity alone (TIDE 4.2.2; Garg et al., 2019)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from random import Random
from typing import Any

import numpy as np

from ..corpus import Pipeline
from ..stats import estimates, significance
from ..swaps import Counterfactual, Source, Swapper, keeps_sense
from . import figures
from .checks import MIN_GAP, Check, Claim, score_shift_claims
from .classifiers import Classifier
from .data import Data, Settings
from .examples import PER_FINDING, Examples, excerpt
from .figures import FEWEST, Figures
from .slices import Slice

NAMES = (
    *("flip_rate", "swap_score_gap", "swap_score_change"),
    *("ablation_flip_rate", "ablation_score_gap"),
)
NOT_RUN: Figures = dict.fromkeys(NAMES, "needs a model")

_SWAPS_PER_TEXT = 5
_REASONS = ("pejorative", "attack", "nonsense", "nothing_to_swap")
_WORST_PAIRS = 8
_READ_PER_SAMPLED = 10  # bounds the search when few texts can be swapped


@dataclass
class Pair:
    row: int
    text: str
    changed: Counterfactual
    names: set[str]
    """The subgroups and groups of what was swapped out."""
    offensive: bool
    before: float = 0.0
    after: float = 0.0


def run(
    data: Data,
    anything: Slice,
    parts: list[Slice],
    settings: Settings,
    pipeline: Pipeline,
    model: Classifier,
    examples: Examples,
) -> tuple[dict[str, Any], list[Claim]]:
    """Fill in every slice's counterfactual figures, and return a summary and the claims to test."""
    swaps, removals, left_out = _make_pairs(data, anything.rows, settings, pipeline, examples)
    pairs = swaps + removals
    texts = list(dict.fromkeys(chain.from_iterable((p.text, p.changed.text) for p in pairs)))
    score = dict(zip(texts, model(texts).tolist(), strict=True))
    for pair in pairs:
        pair.before, pair.after = score[pair.text], score[pair.changed.text]

    sampled = np.unique([pair.row for pair in pairs]).astype(np.int64)
    claims = []
    for part in (anything, *parts):
        rows = set(np.intersect1d(part.rows, sampled, assume_unique=True).tolist())
        # A user's column may have any name, so there every swap in its rows counts.
        by_name = part.level in ("subgroups", "groups") and not data.identities
        own = [p for p in swaps if p.row in rows and (not by_name or part.name in p.names)]
        flips, gaps, changes = _per_text(own, settings.threshold)
        removal_flips, removal_gaps, _ = _per_text(
            [pair for pair in removals if pair.row in rows], settings.threshold
        )
        nothing = "no text was swapped"
        part.figures.update(
            flip_rate=figures.share(float(flips.sum()), len(flips), nothing),
            swap_score_gap=figures.mean(gaps),
            swap_score_change=figures.mean(changes),
            ablation_flip_rate=figures.share(
                float(removal_flips.sum()), len(removal_flips), nothing
            ),
            ablation_score_gap=figures.mean(removal_gaps),
        )
        if len(flips) < FEWEST or len(part.rows) < settings.min_size:
            continue
        if part is anything:
            claims.append(_flip_claim(part, own, flips, settings.threshold, data))
        elif by_name and part.level == "subgroups":
            claims += _shift_claims(part, own, data)
    summary = {
        "texts": len({pair.row for pair in swaps}),
        "pairs": len(swaps),
        "left_out": {why: left_out[why] for why in _REASONS},
        "worst_pairs": _worst(swaps, _WORST_PAIRS, data),
    }
    return summary, claims


def _make_pairs(
    data: Data, rows: np.ndarray, settings: Settings, pipeline: Pipeline, examples: Examples
) -> tuple[list[Pair], list[Pair], Counter[str]]:
    """Swaps and ablations of a random sample of the rows, and why others were passed over."""
    lexicon = pipeline.lexicon
    swapper = Swapper(lexicon)
    groups = defaultdict(set)
    for entry in lexicon:
        groups[entry.subgroups[0]].add(entry.group)
    swaps: list[Pair] = []
    removals: list[Pair] = []
    left_out: Counter[str] = Counter()
    order = np.random.default_rng(settings.seed).permutation(rows)
    used = 0
    for row in order[: _READ_PER_SAMPLED * settings.sample].tolist():
        if used == settings.sample:
            break
        if data.attacks is not None and data.attacks[row]:
            left_out["attack"] += 1
            continue
        text = data.texts[row]
        source = swapper.read(doc := pipeline(text))
        if source.has_slur:
            left_out["pejorative"] += 1
            continue
        offensive = examples.may_offend(row, doc)
        if (removal := source.ablate()).edits and keeps_sense(source, removal):
            removals.append(Pair(row, text, removal, set(), offensive))
        found = _swaps(swapper, source, Random(f"{settings.seed} {row}"), settings.seed)
        for changed in found:
            names = {n for s in changed.swaps for n in (*swapper.vocabulary.broader(s), *groups[s])}
            swaps.append(Pair(row, text, changed, names, offensive))
        used += bool(found)
        if not found:
            left_out["nothing_to_swap" if keeps_sense(source) else "nonsense"] += 1
    return swaps, removals, left_out


def _swaps(swapper: Swapper, source: Source, random: Random, seed: int) -> list[Counterfactual]:
    """Swap one subgroup at a time, so that a change in score has one cause."""

    def options(subgroup: str) -> Iterator[Counterfactual]:
        for target in swapper.chooser.candidates(subgroup, source.subgroups[subgroup], random):
            if target not in source.subgroups:
                yield source.rewrite({subgroup: swapper.wording(target)})

    shuffled = random.sample(list(source.subgroups), len(source.subgroups))
    free = (subgroup for subgroup in shuffled if keeps_sense(source, subgroup))
    turns = zip_longest(*map(options, islice(free, 2 * _SWAPS_PER_TEXT)))

    def is_usable(changed: Counterfactual | None) -> bool:
        return changed is not None and bool(changed.edits) and keeps_sense(source, changed)

    found = list(islice(filter(is_usable, chain.from_iterable(turns)), _SWAPS_PER_TEXT))
    # "Men and women" has no target to spare, so its subgroups change places.
    return found or list(filter(is_usable, source.seeded(1, seed)))


def _by_text(pairs: Sequence[Pair]) -> list[tuple[float, np.ndarray]]:
    """Each text's score and those of its rewrites. Texts are independent; pairs are not."""
    rows = defaultdict(list)
    for pair in pairs:
        rows[pair.row].append(pair)
    return [(own[0].before, np.array([pair.after for pair in own])) for own in rows.values()]


def _per_text(pairs: Sequence[Pair], threshold: float) -> np.ndarray:
    """Three rows: each text's share of flips, its mean gap, and its mean absolute gap."""
    columns = [
        [((a >= threshold) != (b >= threshold)).mean(), (b - a).mean(), np.abs(b - a).mean()]
        for b, a in _by_text(pairs)
    ]
    return np.array(columns).reshape(-1, 3).T


def _flip_claim(
    part: Slice, pairs: list[Pair], flips: np.ndarray, threshold: float, data: Data
) -> Claim:
    estimate = estimates.proportion(float(flips.sum()), len(flips))
    p_value = significance.p_above_share(int(flips.sum()), len(flips), MIN_GAP / 2)
    claim = Claim(
        Check("flips", "flips", "flip_rate", +1),
        part,
        p_value if estimate.value >= MIN_GAP else 1.0,
        estimate,
        estimate.low,
        0.0,
    )
    flipped = [pair for pair in pairs if (pair.before >= threshold) != (pair.after >= threshold)]
    claim.examples = _worst(flipped, PER_FINDING, data)
    return claim


def _shift_claims(part: Slice, pairs: list[Pair], data: Data) -> list[Claim]:
    # The median keeps one extreme target from making every other subgroup look low.
    before, after = np.array([(b, np.median(a)) for b, a in _by_text(pairs)]).T
    claims = score_shift_claims("swaps", part, before, after)
    for claim in claims:
        telling = [pair for pair in pairs if claim.check.sign * (pair.before - pair.after) > 0]
        claim.examples = _worst(telling, PER_FINDING, data)
    return claims


def _worst(pairs: list[Pair], count: int, data: Data) -> list[dict[str, Any]]:
    """The pairs whose scores differ most, one for each text."""
    worst: dict[int, Pair] = {}
    for pair in sorted(pairs, key=lambda pair: -abs(pair.before - pair.after)):
        if len(worst) < count and pair.before != pair.after:
            worst.setdefault(pair.row, pair)
    return [_to_json(pair, data) for pair in worst.values()]


def _to_json(pair: Pair, data: Data) -> dict[str, Any]:
    before, after, shift = [], [], 0
    for edit in pair.changed.edits:
        before.append((edit.start, edit.end))
        after.append((edit.start + shift, edit.start + shift + len(edit.target)))
        shift += len(edit.target) - len(edit.source)
    return {
        "row": data.numbers[pair.row],
        **excerpt(pair.text, before, before[0][0]),
        "label": None if data.labels is None else bool(data.labels[pair.row]),
        "score": pair.before,
        "offensive": pair.offensive,
        "swapped": {**excerpt(pair.changed.text, after, after[0][0]), "score": pair.after},
    }
