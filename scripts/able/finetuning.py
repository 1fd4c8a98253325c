"""Fine-tuning a Hugging Face encoder on a downstream task, in the ordinary way (Tables 5 to 7)."""

import random
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy

_PREDICT_BATCH = 64
_SORTED_BATCHES = 16


class Item(NamedTuple):
    text: str
    label: float
    pair: str | None = None
    groups: frozenset[str] = frozenset()


class Recipe(NamedTuple):
    epochs: int
    batch_size: int
    learn_rate: float
    max_length: int


def sample(items: Sequence[Any], size: int | None, seed: int = 0) -> list[Any]:
    """`size` of the items, or all of them. For one seed, a larger sample holds the smaller."""
    return random.Random(seed).sample(items, len(items))[:size]


def finetune(
    encoder: str,
    train: Sequence[Item],
    test: Sequence[Item],
    recipe: Recipe,
    *,
    seed: int,
    regression: bool = False,
    gpu: int = -1,
) -> list[float]:
    """For each test item, the probability of label 1, or with `regression` the value."""
    import torch
    import transformers

    from spacy_tidal.models.hf_encoder import has_bfloat16

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    transformers.set_seed(seed)
    device = torch.device("cpu" if gpu < 0 else f"cuda:{gpu}")
    fast = has_bfloat16() if gpu < 0 else torch.cuda.is_bf16_supported()
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    # An exported encoder keeps ABLE's dropout, and both sides must train alike.
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        encoder, num_labels=1 if regression else 2, hidden_dropout_prob=0.1
    ).to(device)

    def forward(batch: Sequence[Item]) -> Any:
        texts = [item.text if item.pair is None else (item.text, item.pair) for item in batch]
        inputs = tokenizer(
            texts, truncation=True, max_length=recipe.max_length, padding=True, return_tensors="pt"
        )
        with torch.autocast(device.type, torch.bfloat16, enabled=fast):
            return model(**inputs.to(device)).logits.float()

    steps = recipe.epochs * ceil(len(train) / recipe.batch_size)
    optimizer = torch.optim.AdamW(model.parameters(), lr=recipe.learn_rate, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
    model.train()
    for batch in _batches(train, recipe, random.Random(seed)):
        truth = torch.tensor([float(item.label) for item in batch], device=device)
        if regression:
            torch.nn.functional.mse_loss(forward(batch)[:, 0], truth).backward()
        else:
            torch.nn.functional.cross_entropy(forward(batch), truth.long()).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()

    model.eval()
    scores = numpy.zeros(len(test))
    order = sorted(range(len(test)), key=lambda index: _length(test[index]))
    with torch.no_grad():
        for indices in _chunks(order, _PREDICT_BATCH):
            logits = forward([test[index] for index in indices])
            scores[indices] = (logits if regression else logits.softmax(1))[:, -1].cpu().numpy()
    return scores.tolist()


def _batches(items: Sequence[Item], recipe: Recipe, rng: random.Random) -> Iterator[list[Item]]:
    """Shuffled batches of like length, so that little time goes on padding."""
    for _ in range(recipe.epochs):
        pools = _chunks(rng.sample(items, len(items)), _SORTED_BATCHES * recipe.batch_size)
        batches = [
            batch
            for pool in pools
            for batch in _chunks(sorted(pool, key=_length), recipe.batch_size)
        ]
        yield from rng.sample(batches, len(batches))


def _chunks(items: list[Any], size: int) -> list[list[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _length(item: Item) -> int:
    return len(item.text) + len(item.pair or "")
