"""The trainable twin of `ContextModel`. Export folds its word and term layers into tables."""

from typing import Any

import numpy
import torch
from torch import nn
from torch.nn import functional

from spacy_tidal.models.context_model import BUCKETS, NEAR, phrase_buckets
from spacy_tidal.models.context_windows import OUTSIDE, REACH
from spacy_tidal.models.word_table import WordTable

WIDTH = 64
# Each phrase is seen only a few times, so its weight has to move faster than the others.
_PHRASE_GAIN = 8


class ContextNetwork(nn.Module):
    def __init__(self, table: WordTable, traits: numpy.ndarray, sources: int) -> None:
        """`traits` has a row of flags from the lexicon for each term."""
        super().__init__()
        self.keys = table.keys
        self.vectors = torch.tensor(table.vectors())
        self.traits = torch.tensor(traits, dtype=torch.float32)
        self.project = nn.Sequential(
            nn.Linear(self.vectors.shape[1], 128), nn.ReLU(), nn.Linear(128, WIDTH)
        )
        self.shapes = _zeros(OUTSIDE + 1, WIDTH)
        self.by_traits = nn.Linear(traits.shape[1], WIDTH)
        self.by_term = _zeros(len(traits), WIDTH)
        self.first = nn.Linear((2 * NEAR + 3) * WIDTH, 256)
        self.second = nn.Linear(256, 64)
        self.output = nn.Linear(64, 1)
        self.phrases = _zeros(BUCKETS, 1)
        # Written and swapped examples have their own share of mentions for each term. This bias
        # absorbs it, so that what remains fits real text, which is source 0.
        self.source_bias = _zeros(len(traits), sources)

    def forward(self, words: Any, shapes: Any, terms: Any, sources: Any) -> Any:
        def drop(values: Any, rate: float) -> Any:
            return functional.dropout(values, rate, self.training)

        distinct, places = words.unique(return_inverse=True)
        embedded = functional.embedding(places, self.project(drop(self.vectors[distinct], 0.03)))
        bag = ((shapes != OUTSIDE).float()[:, None] @ embedded)[:, 0] / words.shape[1]
        columns = slice(REACH - NEAR, REACH + NEAR + 1)
        near = drop(embedded[:, columns] + self.shapes(shapes[:, columns]), 0.05)
        known = terms * (torch.rand(len(terms)) > 0.15) if self.training else terms
        term = self.by_traits(self.traits[terms]) + self.by_term(known)
        hidden = self.first(torch.cat([near.flatten(1), bag, term], 1)).relu()
        logits = self.output(self.second(drop(hidden, 0.1)).relu())[:, 0]
        buckets = torch.tensor(phrase_buckets(words.numpy(), terms.numpy()))
        logits = logits + _PHRASE_GAIN * drop(self.phrases(buckets), 0.5).sum((1, 2))
        bias = self.source_bias(terms).gather(1, sources[:, None])[:, 0]
        return logits + 10 * bias * (sources > 0)

    def export(self, term_names: list[str]) -> dict[str, Any]:
        with torch.no_grad():
            words = self.project(self.vectors).numpy()
            terms = (self.by_traits(self.traits) + self.by_term.weight).numpy()
        weights = {name: value.numpy() for name, value in self.state_dict().items()}
        step = numpy.abs(words).max(axis=0) / 127
        return {
            "keys": self.keys,
            "word_steps": numpy.round(words / step).astype("int8"),
            "word_step": step,
            "shapes": weights["shapes.weight"],
            "term_names": "\n".join(term_names),
            "terms": terms,
            "first_W": weights["first.weight"].T.copy(),
            "first_b": weights["first.bias"],
            "second_W": weights["second.weight"].T.copy(),
            "second_b": weights["second.bias"],
            "output_W": weights["output.weight"][0],
            "output_b": weights["output.bias"],
            "phrases": weights["phrases.weight"][:, 0] * _PHRASE_GAIN,
        }


def _zeros(rows: int, width: int) -> Any:
    return nn.Embedding.from_pretrained(torch.zeros(rows, width), freeze=False)
