"""A transformer that learns the labelled uses, so that it can label many more for the detectors.

It is far too slow to ship, and knows much that the small models can only pick up from examples.
"""

import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import torch
from transformers import AutoModel, AutoTokenizer

from spacy_tidal.models.hf_encoder import has_bfloat16

from ..common.running import run
from .senses import Labelled, read_corpus

ENCODER = "intfloat/e5-small-v2"
# The share of each source that it learns from. Made-up examples are many, and much alike.
_SHARES = {"real": 1.0, "written": 0.6, "semcor": 0.5, "phrase": 0.1, "swap": 0.03}
# Of the encoder's twelve layers, how many are kept, and how many of those stay as they are
_LAYERS, _FROZEN = 8, 3
_BATCH, _RATE, _WARMUP = 32, 1.5e-4, 100
_WORDS_BEFORE, _WORDS_AFTER = re.compile(r"\s*\S+\s*"), re.compile(r"\s*\S+")


class View(NamedTuple):
    pieces: list[int]
    term_at: int


class Teacher(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self.encoder = AutoModel.from_pretrained(ENCODER)
        del self.encoder.encoder.layer[_LAYERS:]
        for part in (self.encoder.embeddings, self.encoder.encoder.layer[:_FROZEN]):
            part.requires_grad_(False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, 1)

    def view(self, text: str, start: int, end: int) -> View:
        """A marked term and its neighbours. The encoder is uncased, so a mark shows a capital."""
        term = text[start:end]
        parts = [
            "".join(_WORDS_BEFORE.findall(text[max(start - 150, 0) : start])[-9:]),
            f"{'*' if term.istitle() else '|'} {term} |",
            "".join(_WORDS_AFTER.findall(text[end : end + 150])[:9]),
        ]
        left, marked, right = self.tokenizer(parts, add_special_tokens=False)["input_ids"]
        left = [self.tokenizer.cls_token_id, *left[-8:]]
        return View([*left, *marked, *right[:8], self.tokenizer.sep_token_id], len(left) + 1)

    def forward(self, views: Sequence[View]) -> Any:
        rows = [torch.tensor(view.pieces) for view in views]
        pieces = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16()):
            states = self.encoder(input_ids=pieces, attention_mask=pieces > 0).last_hidden_state
        return self.head(states[range(len(views)), [view.term_at for view in views]].float())[:, 0]

    def probabilities(self, views: Sequence[View]) -> numpy.ndarray:
        order = numpy.argsort([len(view.pieces) for view in views])
        found = numpy.zeros(len(views))
        self.eval()
        with torch.inference_mode():
            for batch in numpy.array_split(order, len(views) // _BATCH + 1):
                found[batch] = self([views[i] for i in batch]).sigmoid().numpy()
        return found

    def examples(self, texts: list[Labelled]) -> list[tuple[View, float]]:
        return [(self.view(t.text, *at), float(y)) for t in texts for at, y in t.labels.items()]

    def fit(self, examples: list[tuple[View, float]], rng: random.Random) -> None:
        """One pass, in batches of like length."""
        examples = sorted(examples, key=lambda pair: len(pair[0].pieces) * rng.uniform(0.8, 1.2))
        batches = [examples[i : i + _BATCH] for i in range(0, len(examples), _BATCH)]
        rng.shuffle(batches)
        trained = [p for p in self.parameters() if p.requires_grad]
        optimizer = torch.optim.AdamW(trained, _RATE, fused=True)
        self.train()
        for step, batch in enumerate(batches):
            falling = (len(batches) - step) / max(len(batches) - _WARMUP, 1)
            optimizer.param_groups[0]["lr"] = _RATE * min((step + 1) / _WARMUP, falling)
            views, truths = zip(*batch, strict=True)
            optimizer.zero_grad()
            torch.nn.BCEWithLogitsLoss()(self(views), torch.tensor(truths)).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1)
            optimizer.step()


def main(corpus: Path, output: Path) -> None:
    torch.manual_seed(0)
    rng, teacher, texts = random.Random(0), Teacher(), read_corpus(corpus)
    train = [t for t in texts if not t.is_validation and rng.random() < _SHARES.get(t.source, 0)]
    teacher.fit(teacher.examples(train), rng)
    for source in ("real", "written"):
        held = teacher.examples([t for t in texts if t.is_validation and t.source == source])
        views, truths = zip(*held, strict=True)
        accuracy = ((teacher.probabilities(views) >= 0.5) == truths).mean()
        print(f"{source} validation: {accuracy:.3f} of {len(held):,}")
    output.parent.mkdir(parents=True, exist_ok=True)
    torch.save(teacher.state_dict(), output)


if __name__ == "__main__":
    run(main)
