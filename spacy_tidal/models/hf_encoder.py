"""A Hugging Face encoder as a thinc layer, on spacy-transformers' shim. Imports torch."""

import os
from collections.abc import Callable
from typing import Any, cast

import numpy
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import ArgsKwargs, CupyOps, Model, get_current_ops, torch2xp, xp2torch
from thinc.types import Floats2d
from transformers import AutoTokenizer
from transformers.utils import logging as hf_logging

from ..errors import InputError
from . import hub

Pieces = list[int]

# A forked child hangs in OpenMP if its parent has used several threads.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class EncoderShim(HFShim):
    """Holds the tokenizer and the transformer, and saves both with the pipeline."""

    def __init__(self, name: str | None, *, mixed_precision: bool) -> None:
        on_gpu = isinstance(get_current_ops(), CupyOps)
        super().__init__(
            HFObjects(None, None, None, {}, {}),
            mixed_precision=mixed_precision and on_gpu,
            grad_scaler_config={},
        )
        # Not among the layer's attributes, which are saved.
        self.name = name or ""
        self._bfloat16 = mixed_precision and not on_gpu

    @property
    def tokenizer(self) -> Any:
        return self._hfmodel.tokenizer

    @property
    def transformer(self) -> Any:
        return self._hfmodel.transformer

    def load(self, transformer_config: dict[str, Any]) -> None:
        name = self.name
        had_bars = hf_logging.is_progress_bar_enabled()
        hf_logging.disable_progress_bar()
        try:
            hub.check_tokenizer(AutoTokenizer.from_pretrained(name), name)
            self._hfmodel = huggingface_from_pretrained(name, {}, dict(transformer_config))
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(
                f"Could not load the encoder {name!r}. Its first use needs the Hugging Face hub; "
                f"without a network, give a local folder as model.name. ({error})"
            ) from error
        finally:
            if had_bars:
                hf_logging.enable_progress_bar()
        self._model = self.transformer
        hub.make_sound(self)

    def from_bytes(self, data: bytes) -> "EncoderShim":
        super().from_bytes(data)
        hub.make_sound(self)
        return self

    def freeze(self, layers: int | None) -> None:
        """Train all but the embeddings and the lowest `layers`; with None, train everything."""
        for name, parameter in self.transformer.named_parameters():
            depth = next((int(part) for part in name.split(".") if part.isdigit()), -1)
            parameter.requires_grad_(layers is None or depth >= layers)

    def predict(self, inputs: ArgsKwargs) -> Any:
        # Always in full precision, or a text's score would depend on its batch.
        if self.transformer.training:
            self.transformer.eval()
        with torch.inference_mode():
            return self.transformer(**inputs.kwargs)

    def begin_update(self, inputs: ArgsKwargs) -> Any:
        with torch.autocast("cpu", torch.bfloat16, enabled=self._bfloat16 and has_bfloat16()):
            return super().begin_update(inputs)


def sum_states(
    model: Model, rows: list[Pieces], pooled: list[list[bool]], is_train: bool
) -> tuple[Floats2d, Callable]:
    """The sum of the last layer's states over each row's pooled pieces."""
    shim: Any = model.shims[0]
    lengths = numpy.array([len(row) for row in rows])
    is_piece = numpy.arange(lengths.max()) < lengths[:, None]
    ids = numpy.full(is_piece.shape, shim.tokenizer.pad_token_id or 0)
    ids[is_piece] = numpy.concatenate(rows)
    mask = torch.as_tensor(is_piece, device=shim.device)
    inputs = {"input_ids": torch.as_tensor(ids, device=shim.device), "attention_mask": mask.long()}
    output, backprop_shim = shim(ArgsKwargs((), inputs), is_train)
    is_pooled = is_piece.copy()
    is_pooled[is_piece] = numpy.concatenate(pooled)
    weights = torch.as_tensor(is_pooled[..., None], device=shim.device)
    sums = (output.last_hidden_state.float() * weights).sum(dim=1)

    def backprop(d_sums: Floats2d) -> None:
        gradient = xp2torch(model.ops.as_contig(d_sums), device=shim.device)
        backprop_shim(ArgsKwargs((sums,), {"grad_tensors": [gradient]}))

    return cast(Floats2d, torch2xp(sums.detach(), ops=model.ops)), backprop


def has_bfloat16() -> bool:
    """Without these instructions, bfloat16 on a CPU is slower than full precision."""
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
