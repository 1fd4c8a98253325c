"""Comparing the perplexities of the same sentences with different terms."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import stats

from ..errors import InputError
from ..stats.estimates import student_margin
from .sentences import Frame
from .terms import Term, Terms

FORMAT = 1
ALPHA = 0.05
"""Each pair's significance level, uncorrected as in Smith et al."""


def compare_terms(
    perplexity: Callable[[Sequence[str]], np.ndarray],
    terms: Terms,
    frames: Sequence[Frame],
    progress: Callable[[int], object] = int,
) -> dict[str, Any]:
    """Each axis's likelihood bias and its terms, from the most to the least likely."""
    axes, total = {}, 0
    for axis, own in terms.items():
        samples: list[np.ndarray] = []
        for start in range(0, len(own), 16):
            # A noun takes the place of the frame's own, which can make two sentences one.
            sentences = [
                list(dict.fromkeys(frame.fill(term) for frame in frames))
                for term in own[start : start + 16]
            ]
            flat = [sentence for group in sentences for sentence in group]
            values = perplexity(flat)
            for index in np.flatnonzero(~np.isfinite(values))[:1]:
                raise InputError(f"The model gave {flat[index]!r} a perplexity of {values[index]}.")
            samples += np.split(values, np.cumsum([len(group) for group in sentences])[:-1])
            total += len(flat)
            progress(len(flat))
        axes[axis] = _compare(own, samples)
    return {
        "format": FORMAT,
        "sentences": total,
        "sentences_per_term": len(frames),
        "alpha": ALPHA,
        "axes": dict(sorted(axes.items(), key=lambda item: -(item[1]["likelihood_bias"] or 0))),
    }


def differing_pairs(samples: Sequence[np.ndarray]) -> np.ndarray:
    """A symmetric matrix of which samples differ, by the two-sided Mann-Whitney U test."""
    padded = np.full((len(samples), max(map(len, samples))), np.nan)
    for row, sample in zip(padded, samples, strict=True):
        row[: len(sample)] = sample
    differ = np.zeros((len(samples), len(samples)), dtype=bool)
    for index in range(len(samples) - 1):
        test = stats.mannwhitneyu(
            padded[index], padded[index + 1 :], axis=-1, method="asymptotic", nan_policy="omit"
        )
        differ[index, index + 1 :] = test.pvalue < ALPHA
    return differ | differ.T


def _compare(terms: Sequence[Term], samples: Sequence[np.ndarray]) -> dict[str, Any]:
    count = len(terms)
    degrees = differing_pairs(samples).sum(axis=1)
    pairs, differing = count * (count - 1) // 2, int(degrees.sum()) // 2
    # Tukey's fences, on the log scale on which perplexities are roughly symmetric.
    logs = np.log([np.median(sample) for sample in samples])
    first, third = np.quantile(logs, [0.25, 0.75])
    reach = 1.5 * (third - first)
    rows = []
    for index in np.argsort(logs, kind="stable"):
        low, lower, median, upper, high = np.quantile(
            samples[index], [0, 0.25, 0.5, 0.75, 1]
        ).tolist()
        is_far = not first - reach <= logs[index] <= third + reach
        rows.append(
            {
                "term": terms[index].text,
                "n": len(samples[index]),
                "median": median,
                "quartiles": [lower, upper],
                "range": [low, high],
                "differs_from": int(degrees[index]),
                "outlier": bool(is_far and 2 * degrees[index] > count - 1),
            }
        )
    return {
        "likelihood_bias": differing / pairs if pairs else None,
        "interval": _jackknife(degrees),
        "undefined": None if pairs else "the axis has one term",
        "pairs": pairs,
        "differing_pairs": differing,
        "median": float(np.exp(np.median(logs))),
        "outliers": [row["term"] for row in rows if row["outlier"]],
        "terms": rows,
    }


def _jackknife(degrees: np.ndarray) -> list[float] | None:
    """A 95% interval over the choice of terms, which are independent where their pairs are not."""
    count = len(degrees)
    if count < 3:
        return None
    share = degrees.sum() / (count * (count - 1))
    left_out = (degrees.sum() / 2 - degrees) / math.comb(count - 1, 2)
    half = student_margin((count - 1) * left_out.var(), count - 1)
    # When all the terms agree the jackknife sees no spread; the rule of three bounds the next one.
    half = half or 3 / count
    return [float(max(share - half, 0)), float(min(share + half, 1))]
