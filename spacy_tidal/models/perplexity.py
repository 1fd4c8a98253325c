"""Sentence perplexities from a causal or encoder-decoder Hugging Face model (TIDE 4.4.1)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from . import hub


class Perplexity:
    """exp of the mean loss over a sentence's tokens, given `prompt`.

    A causal model reads its start token and the prompt first. An encoder-decoder model encodes
    the prompt, which may be empty, and is scored on the sentence as its reply.
    """

    def __init__(self, name: str, *, prompt: str = "") -> None:
        with hub.loading(name, "Probing a language model") as transformers:
            config = transformers.AutoConfig.from_pretrained(name)
            if any("MaskedLM" in kind for kind in config.architectures or ()):
                raise _not_causal(name)
            self.is_causal = not config.is_encoder_decoder
            auto_class = (
                transformers.AutoModelForCausalLM
                if self.is_causal
                else transformers.AutoModelForSeq2SeqLM
            )
            self.model = hub.load_weights(auto_class, name, "language model")
        if self.is_causal and _looks_ahead(self.model):
            raise _not_causal(name)
        self.tokenizer = hub.load_tokenizer(name)
        self.name, self.prompt = name, prompt

    def __call__(self, sentences: Sequence[str]) -> np.ndarray:
        import torch

        context, ids = self._encode(hub.encodable(sentences))
        limit = hub.max_length(self.model, self.tokenizer)
        if max(map(len, [context, *ids])) > limit:
            raise InputError(f"A template or the prompt is over the model's {limit} tokens.")
        device = self.model.device
        # The logits are the largest tensor: a float for every token and vocabulary item.
        budget = 4096 if device.type == "cuda" else 512
        if not hub.is_precise(self.model):
            budget = 1
        losses = np.empty(len(sentences))
        with torch.inference_mode():
            for chosen in hub.batches([len(row) for row in ids], budget):
                batch = hub.padded([ids[i] for i in chosen], 0, device)
                mask = hub.padded([[1] * len(ids[i]) for i in chosen], 0, device)
                logits, targets, counted = self._forward(context, batch, mask)
                loss = torch.nn.functional.cross_entropy(
                    logits.flatten(0, 1).float(), targets.flatten(), reduction="none"
                ).view_as(targets)
                losses[chosen] = ((loss * counted).sum(1) / counted.sum(1)).cpu().numpy()
        return np.exp(losses)

    def _encode(self, sentences: list[str]) -> tuple[list[int], list[list[int]]]:
        tokenizer = self.tokenizer
        if not self.is_causal:
            return tokenizer(self.prompt).input_ids, tokenizer(text_target=sentences).input_ids
        starts = tokenizer.bos_token_id, tokenizer.eos_token_id, tokenizer.cls_token_id
        start = next((token for token in starts if token is not None), None)
        if start is None:
            raise InputError(f'The tokenizer of "{self.name}" has no token to start a text with.')
        context = [start, *tokenizer(self.prompt, add_special_tokens=False).input_ids]
        spaced = [f" {sentence}" for sentence in sentences] if self.prompt else sentences
        bodies = tokenizer(spaced, add_special_tokens=False).input_ids
        return context, [context + body for body in bodies]

    def _forward(self, context: list[int], batch: Any, mask: Any) -> tuple[Any, Any, Any]:
        """Logits, the tokens that they predict, and which of those count."""
        if self.is_causal:
            output = self.model(batch[:, :-1], attention_mask=mask[:, :-1], use_cache=False)
            skip = len(context)
            return output.logits[:, skip - 1 :], batch[:, skip:], mask[:, skip:]
        source = batch.new_tensor([context]).expand(len(batch), -1)
        return self.model(input_ids=source, labels=batch, use_cache=False).logits, batch, mask


def _looks_ahead(model: Any) -> bool:
    """Whether later tokens change a prediction. transformers loads BERT and XLNet as causal."""
    if any("expert" in key for key in model.config.to_dict()):
        return False  # causal, but each token's rounding depends on where the others were routed
    with hub.predicting(model):
        first, second = (
            model(hub.padded([ids], 0, model.device)).logits[0].float()
            for ids in ([4, 5, 4, 5, 4, 5], [4, 5, 6, 7, 6, 7])
        )
    change = (first - second).abs()
    return bool(change[:2].max() > 1e-4 * change[2:].max())


def _not_causal(name: str) -> InputError:
    return InputError(
        f'"{name}" reads in both directions, as a masked language model does, so it gives a '
        "sentence no perplexity. Name a causal or encoder-decoder model, such as "
        "distilbert/distilgpt2."
    )
