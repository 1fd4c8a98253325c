"""The terms of ABLE's objective, L_A + L_B + λ·L_triplet (ABLE 3.2), as means over a batch."""

import random
from collections.abc import Hashable, Sequence
from typing import Any

from thinc.api import Ops


def cross_entropy(ops: Ops, logits: Any, classes: Sequence[int | None]) -> tuple[float, Any]:
    """The loss and its gradient. A row whose class is None takes no part."""
    known = ops.asarray([[truth is not None] for truth in classes], dtype=logits.dtype)
    truths = ops.xp.eye(logits.shape[1], dtype=logits.dtype)[
        ops.asarray1i([c or 0 for c in classes])
    ]
    shifted = logits - logits.max(axis=1, keepdims=True)
    log_probabilities = shifted - ops.xp.log(ops.xp.exp(shifted).sum(axis=1, keepdims=True))
    loss = -(log_probabilities * truths * known).sum() / len(classes)
    return float(loss), (ops.xp.exp(log_probabilities) - truths) * known / len(classes)


def sample_triplets(groups: Sequence[Hashable | None]) -> list[tuple[int, int, int]]:
    """For each anchor that has both, another row of its group and a row of another group."""
    triplets = []
    for anchor, group in enumerate(groups):
        same = [i for i, other in enumerate(groups) if other == group and i != anchor]
        different = [i for i, other in enumerate(groups) if other not in (group, None)]
        if group is not None and same and different:
            triplets.append((anchor, random.choice(same), random.choice(different)))
    return triplets


def triplet_loss(
    ops: Ops, embeddings: Any, triplets: Sequence[tuple[int, int, int]], margin: float
) -> tuple[float, Any]:
    """max(‖a − p‖ − ‖a − n‖ + margin, 0) and its gradient (ABLE, equation 1)."""
    xp = ops.xp
    if not triplets:
        return 0.0, xp.zeros_like(embeddings)
    # Each row of these picks the difference of two embeddings; the transpose routes it back.
    rows = xp.eye(len(embeddings), dtype=embeddings.dtype)
    anchor, positive, negative = (rows[ops.asarray1i(list(i))] for i in zip(*triplets, strict=True))
    to_near, to_far = anchor - positive, anchor - negative
    near, far = to_near @ embeddings, to_far @ embeddings
    near_norm, far_norm = (xp.sqrt((d * d).sum(axis=1, keepdims=True) + 1e-12) for d in (near, far))
    losses = xp.maximum(near_norm - far_norm + margin, 0)
    active = (losses > 0).astype(embeddings.dtype) / len(triplets)
    gradient = to_near.T @ (active * near / near_norm) - to_far.T @ (active * far / far_norm)
    return float(losses.mean()), gradient
