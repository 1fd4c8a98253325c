"""A Hugging Face text classifier as a function from texts to probabilities."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import hub


class HubClassifier:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer
        self.name = str(model.name_or_path)
        self.classes = [str(name) for _, name in sorted(model.config.id2label.items())]

    @classmethod
    def load(cls, name: str) -> "HubClassifier":
        with hub.loading(name, "Auditing a Hugging Face model") as transformers:
            auto_class = transformers.AutoModelForSequenceClassification
            model = hub.load_weights(auto_class, name, "text classifier")
            return cls(model, transformers.AutoTokenizer.from_pretrained(name))

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each text and a column for each class. Long texts are cut to fit the model."""
        import torch

        model, limit = self.model, hub.max_length(self.model, self.tokenizer)
        ids = self.tokenizer(hub.encodable(texts), truncation=True, max_length=limit)["input_ids"]
        independent = (
            len(self.classes) == 1 or model.config.problem_type == "multi_label_classification"
        )
        pad = model.config.pad_token_id
        # A decoder with no padding token finds the end of a text only when it is alone.
        budget = 1 if pad is None else 16384 if model.device.type == "cuda" else 1024
        result = np.empty((len(texts), len(self.classes)))
        with torch.inference_mode():
            for chosen, batch, mask in hub.batches(ids, pad or 0, model.device, budget=budget):
                logits = model(input_ids=batch, attention_mask=mask).logits.float()
                chances = logits.sigmoid() if independent else logits.softmax(-1)
                result[chosen] = chances.cpu().numpy()
        return result
