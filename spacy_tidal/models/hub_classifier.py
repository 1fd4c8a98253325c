"""A Hugging Face text classifier as a function from texts to the scores of its own pipeline."""

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import InputError
from . import hub

FUNCTIONS = ("sigmoid", "softmax", "none")


class HubClassifier:
    """`function` turns logits into scores. `settings` are for the tokenizer."""

    def __init__(
        self, model: Any, tokenizer: Any, function: str | None = None, **settings: Any
    ) -> None:
        self.model, self.tokenizer, self._settings = model, tokenizer, settings
        self.name = str(model.name_or_path)
        self.classes = [str(name) for _, name in sorted(model.config.id2label.items())]
        self.function = function or _usual_function(model.config)
        if self.function not in FUNCTIONS:
            raise InputError(f"The function is {function!r}; use {', '.join(FUNCTIONS)}.")
        if (self.function, len(self.classes)) == ("softmax", 1):
            raise InputError(f'"{self.name}" has one output, so softmax would score every text 1.')
        hub.check_tokenizer(tokenizer, self.name)

    @classmethod
    def load(cls, name: str, function: str | None = None) -> "HubClassifier":
        with hub.loading(name, "Auditing a Hugging Face model") as transformers:
            auto_class = transformers.AutoModelForSequenceClassification
            model = hub.load_weights(auto_class, name, "text classifier")
            return cls(model, transformers.AutoTokenizer.from_pretrained(name), function)

    @classmethod
    def from_pipeline(cls, pipeline: Any, function: str | None = None) -> "HubClassifier":
        own = pipeline._postprocess_params.get("function_to_apply")
        function = function or getattr(own, "value", own)
        return cls(pipeline.model, pipeline.tokenizer, function, **pipeline._preprocess_params)

    def __getstate__(self) -> dict[str, Any]:
        """A worker on another machine may lack this one's GPU, or have one that this lacks."""
        is_on_cpu = self.model.device.type == "cpu"
        return vars(self) | {"model": self.model if is_on_cpu else copy.deepcopy(self.model).cpu()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, model=hub.on_best_device(state["model"]))

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each text and a column for each class. Long texts are cut to fit the model."""
        limit = hub.max_length(self.model, self.tokenizer)
        rows = [self._encode(text, limit) for text in hub.encodable(texts)]
        lengths = [len(row["input_ids"]) for row in rows]
        result = np.empty((len(rows), len(self.classes)))
        with hub.predicting(self.model):
            budget = 16384 if self.model.device.type == "cuda" else 1024
            # A decoder with no padding token finds the end of a text only when it is alone.
            if self.model.config.pad_token_id is None or not hub.is_precise(self.model):
                budget = 1
            for chosen in hub.batches(lengths, budget, padded=budget > 1 and self._ignores_padding):
                scores = self._logits([rows[i] for i in chosen])
                if self.function != "none":
                    scores = scores.sigmoid() if self.function == "sigmoid" else scores.softmax(-1)
                result[chosen] = scores.cpu().numpy()
        return result

    def _encode(self, text: str, limit: int) -> Any:
        settings = {"verbose": False, "return_attention_mask": True, **self._settings}
        row = self.tokenizer(text, **settings)
        if len(row["input_ids"]) > limit:
            row = self.tokenizer(text, **settings | {"truncation": True, "max_length": limit})
        return row

    def _logits(self, rows: list[Any], width: int = 1) -> Any:
        fills = {"input_ids": self.model.config.pad_token_id or 0}
        inputs = {
            key: hub.padded([row[key] for row in rows], fills.get(key, 0), self.model.device, width)
            for key in rows[0]
        }
        return self.model(**inputs).logits.float()

    @cached_property
    def _ignores_padding(self) -> bool:
        """Not so XLNet, which reads the last token, or a model that pools or mixes them all."""
        row = self._encode("a b c d", 16)
        alone, padded = (self._logits([row], len(row["input_ids"]) + more) for more in (0, 9))
        return bool((alone - padded).abs().max() <= 1e-5 * alone.abs().max())


def _usual_function(config: Any) -> str:
    """The choice of `transformers.pipeline`."""
    if config.problem_type == "regression":
        return "none"
    independent = config.problem_type == "multi_label_classification" or config.num_labels == 1
    return "sigmoid" if independent else "softmax"
