"""The loss of counterfactual logit pairing (Garg et al. 2019; TIDE 4.2), with its gradient."""

from typing import Any

from thinc.api import get_array_module

Array = Any  # numpy's or CuPy's


def probabilities(logits: Array, *, exclusive: bool) -> Array:
    xp = get_array_module(logits)
    if not exclusive:
        return 0.5 + 0.5 * xp.tanh(logits / 2)
    powers = xp.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def cross_entropy(
    logits: Array, truths: Array, known: Array, *, exclusive: bool
) -> tuple[float, Array]:
    """The mean over texts. `known` is 0 where a label is missing."""
    xp = get_array_module(logits)
    if exclusive:
        shifted = logits - logits.max(axis=1, keepdims=True)
        losses = truths * (xp.log(xp.exp(shifted).sum(axis=1, keepdims=True)) - shifted)
        known = truths.sum(axis=1, keepdims=True)
    else:
        losses = xp.logaddexp(0, logits) - truths * logits
    gradient = (probabilities(logits, exclusive=exclusive) - truths) * known
    return float((losses * known).sum()) / len(logits), gradient / len(logits)


def pairing_loss(
    logits: Array, paired: Array, owners: Array, *, exclusive: bool
) -> tuple[float, Array, Array]:
    """The L1 distance between each text's logits and its counterfactuals', and both gradients.

    `paired[i]` belongs to the text `owners[i]`. The distance is averaged over a text's
    counterfactuals and then over all texts, so that a text with many weighs no more.
    """
    xp = get_array_module(logits)
    gaps = paired - logits[owners]
    if exclusive:  # a shift of all logits changes no probability, so it is no distance
        gaps = gaps - gaps.mean(axis=1, keepdims=True)
    belongs = (owners[None, :] == xp.arange(len(logits))[:, None]).astype(logits.dtype)
    weights = 1 / (belongs.sum(axis=1)[owners, None] * len(logits))
    d_paired = xp.sign(gaps) * weights
    if exclusive:
        d_paired = d_paired - d_paired.mean(axis=1, keepdims=True)
    return float((abs(gaps) * weights).sum()), -belongs @ d_paired, d_paired
