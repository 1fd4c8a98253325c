"""Loading Hugging Face models, and feeding them in batches of similar length."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..errors import InputError, require_extra
from .paths import portable

# The limit for a model with none of its own, such as XLNet. Memory grows with its square.
_ENDLESS = 4096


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
    model, info = auto_class.from_pretrained(name, output_loading_info=True)
    if info["missing_keys"]:
        # transformers fills the gap with random weights, whose scores would look like results.
        missing = ", ".join(sorted(info["missing_keys"])[:3])
        raise InputError(f'"{name}" is not a trained {kind}: it has no weights for {missing}.')
    if model.config.model_type == "xlnet":  # whose code crashes in half precision
        model.float()
    return on_best_device(model).eval()


def on_best_device(model: Any) -> Any:
    import torch

    return model.to("cuda" if torch.cuda.is_available() else "cpu")


def load_tokenizer(name: str, **settings: Any) -> Any:
    with loading(name, "A Hugging Face model") as transformers:
        return check_tokenizer(transformers.AutoTokenizer.from_pretrained(name, **settings), name)


def check_tokenizer(tokenizer: Any, name: str) -> Any:
    """Where a folder has no tokenizer files, transformers makes one of special tokens alone."""
    words = (
        set(tokenizer.get_vocab()) - set(tokenizer.get_added_vocab())
        if tokenizer is not None
        else ()
    )
    if not any(word[:1] not in "<[" and any(map(str.isalnum, word)) for word in words):
        raise InputError(
            f'"{name}" has no tokenizer, so it would read every word as unknown. Save the '
            "model's tokenizer in the same folder, with tokenizer.save_pretrained."
        )
    return tokenizer


def make_sound(shim: Any) -> None:
    """Give the transformer of a thinc layer full precision, and a name that can be saved."""
    transformer, tokenizer = shim._hfmodel.transformer, shim._hfmodel.tokenizer
    if transformer is not None:
        config = transformer.float().config
        check_tokenizer(tokenizer, config.name_or_path or "The saved encoder")
        config.dtype, config.name_or_path = transformer.dtype, portable(config.name_or_path)


def max_length(model: Any, tokenizer: Any) -> int:
    """The most tokens that a model reads."""
    stated = tokenizer.model_max_length if tokenizer.model_max_length > 0 else _ENDLESS
    positions = getattr(model.config, "max_position_embeddings", None) or -1
    if positions < 0:
        return stated if stated < 1_000_000 else _ENDLESS
    # RoBERTa counts its positions from after the padding token's.
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return min(stated, positions if padding is None else positions - padding - 1)


def is_precise(model: Any) -> bool:
    """Whether a model has 32 bits or more. With fewer, a text's score depends on its batch."""
    quantized = any("quantized" in type(module).__module__ for module in model.modules())
    return not quantized and all(weights.element_size() >= 4 for weights in model.parameters())


@contextmanager
def predicting(model: Any) -> Iterator[None]:
    """No dropout and no gradients. The model may be the user's, so it is left as it was."""
    import torch

    learning = [module for module in model.modules() if module.training]
    model.eval()
    try:
        with torch.inference_mode():
            yield
    finally:
        for module in learning:
            module.training = True


def batches(lengths: Sequence[int], budget: int, *, padded: bool = True) -> Iterator[list[int]]:
    """The positions of rows of like length, or else of one length, with about `budget` tokens."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        is_full = (len(batch) + 1) * max(lengths[index], 1) > budget
        if batch and (is_full or not (padded or lengths[index] == lengths[batch[0]])):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def padded(rows: Sequence[Sequence[int]], fill: int, device: Any, width: int = 1) -> Any:
    """One tensor, filled on the right to the longest row or to `width`."""
    import torch

    width = max(width, *map(len, rows))
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows], device=device)


def encodable(texts: Sequence[str]) -> list[str]:
    """The texts without lone surrogates, which fast tokenizers refuse."""
    return [text.encode("utf-8", "replace").decode() for text in texts]
