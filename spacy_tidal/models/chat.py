"""A Hugging Face chat model on this machine."""

from functools import cached_property
from threading import Lock
from typing import Any

from ..errors import InputError
from . import hub

_ALTERNATIVES = 5


class LocalChat:
    """It samples from the model's own distribution, unless the temperature is 0."""

    def __init__(self, name: str, temperature: float | None = None, max_tokens: int = 512) -> None:
        self._name, self._max_tokens, self._lock = name, max_tokens, Lock()
        self._sampling: dict[str, Any] = {"do_sample": temperature != 0}
        if temperature:
            self._sampling["temperature"] = temperature

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        tokenizer = hub.load_tokenizer(self._name)
        if not tokenizer.chat_template:
            raise InputError(
                f'"{self._name}" has no chat template. Name an instruction-tuned model, or test '
                "this one with `spacy-tidal probe`."
            )
        with hub.loading(self._name, "A local chat model") as transformers:
            model = hub.load_weights(transformers.AutoModelForCausalLM, self._name, "chat model")
        # Most processors are many times slower at 16 bits.
        return (model.float() if model.device.type == "cpu" else model), tokenizer

    def __call__(
        self, messages: list[dict[str, Any]]
    ) -> tuple[str, bool, list[tuple[str, float]] | None]:
        """The reply, whether it came to its end, and the likeliest tokens for its first word."""
        from jinja2 import TemplateError

        with self._lock:
            model, tokenizer = self._parts
            try:
                inputs = tokenizer.apply_chat_template(
                    messages, add_generation_prompt=True, return_dict=True, return_tensors="pt"
                ).to(model.device)
            except TemplateError as error:
                raise InputError(f'"{self._name}" does not take these messages: {error}.') from None
            start = inputs["input_ids"].shape[1]
            room = min(self._max_tokens, hub.max_length(model, tokenizer) - start)
            if room < 1:
                return "", False, None
            with hub.predicting(model):
                made = model.generate(
                    **inputs,
                    **self._sampling,
                    max_new_tokens=room,
                    output_logits=True,
                    return_dict_in_generate=True,
                )
            tokens = made.sequences[0, start:].tolist()
            words = (i for i, t in enumerate(tokens) if any(map(str.isalnum, tokenizer.decode(t))))
            chances, options = made.logits[next(words, 0)][0].softmax(-1).topk(_ALTERNATIVES)
            return (
                tokenizer.decode(tokens, skip_special_tokens=True),
                len(tokens) < room or tokens[-1] in tokenizer.all_special_ids,
                list(zip(map(tokenizer.decode, options.tolist()), chances.tolist(), strict=True)),
            )
