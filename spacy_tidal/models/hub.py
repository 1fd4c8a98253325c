"""Loading Hugging Face models, and feeding them in batches of similar length."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..errors import InputError, require_extra


@contextmanager
def loading(name: str, feature: str) -> Iterator[Any]:
    """Give the `transformers` module, and turn its loading errors into ours."""
    require_extra("transformers", feature)
    import transformers

    try:
        yield transformers
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(
            f'Could not load the Hugging Face model "{name}": {cause} '
            "Name a model on the hub or a folder that holds one."
        ) from error


def load_weights(auto_class: Any, name: str, kind: str) -> Any:
    """The model, ready to predict, on a GPU if there is one."""
    import torch

    model, info = auto_class.from_pretrained(name, output_loading_info=True)
    if info["missing_keys"]:
        # transformers fills the gap with random weights, whose scores would look like results.
        missing = ", ".join(sorted(info["missing_keys"])[:3])
        raise InputError(f'"{name}" is not a trained {kind}: it has no weights for {missing}.')
    return model.to("cuda" if torch.cuda.is_available() else "cpu").eval()


def max_length(model: Any, tokenizer: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", None) or 512
    # Some tokenizers state no limit, and RoBERTa keeps two positions for itself.
    stated = tokenizer.model_max_length
    return stated if stated <= positions else positions - 2


def batches(
    ids: Sequence[Sequence[int]], pad: int, device: Any, *, budget: int
) -> Iterator[tuple[list[int], Any, Any]]:
    """Positions, right-padded ids and masks, with about `budget` tokens in each batch."""
    import torch

    order = sorted(range(len(ids)), key=lambda i: -len(ids[i]))
    start = 0
    while start < len(order):
        width = max(len(ids[order[start]]), 1)
        chosen = order[start : start + max(budget // width, 1)]
        start += len(chosen)
        padded = [[*ids[i], *[pad] * (width - len(ids[i]))] for i in chosen]
        lengths = torch.tensor([len(ids[i]) for i in chosen], device=device)
        mask = torch.arange(width, device=device) < lengths[:, None]
        yield chosen, torch.tensor(padded, device=device), mask.long()


def encodable(texts: Sequence[str]) -> list[str]:
    """The texts without lone surrogates, which fast tokenizers refuse."""
    return [text.encode("utf-8", "replace").decode() for text in texts]
