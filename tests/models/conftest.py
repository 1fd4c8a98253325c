"""Tiny transformers with random weights, saved as real ones are."""

import pytest

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abcdefgh"]
SIZES = {
    "Bert": {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 64},
    "XLNet": {"d_model": 16, "d_inner": 16, "d_head": 8},
    "GPT2": {"n_embd": 16, "n_positions": 64, "bos_token_id": 2, "eos_token_id": 3},
}
SIZES["Roberta"] = SIZES["Bert"]


@pytest.fixture
def tiny(tmp_path):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    tokenizers = pytest.importorskip("tokenizers")

    def save(family, head, *, dtype="float32", tokenizer=True, **settings):
        torch.manual_seed(0)
        usual = {"num_hidden_layers": 1, "num_attention_heads": 2, "initializer_range": 0.3}
        config = getattr(transformers, f"{family}Config")(
            vocab_size=len(WORDS), **{"pad_token_id": 0} | usual | SIZES[family] | settings
        )
        folder = tmp_path / f"{family}{head}"
        model = getattr(transformers, family + head)(config)
        model.to(getattr(torch, dtype)).save_pretrained(folder)
        if tokenizer:
            words = {word: number for number, word in enumerate(WORDS)}
            inner = tokenizers.Tokenizer(tokenizers.models.WordLevel(words, "[UNK]"))
            inner.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
            inner.post_processor = tokenizers.processors.TemplateProcessing(
                single="[CLS] $A [SEP]:1", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
            )
            names = ["input_ids", "token_type_ids", "attention_mask"]
            special = {f"{word[1:-1].lower()}_token": word for word in WORDS[:5]}
            transformers.PreTrainedTokenizerFast(
                tokenizer_object=inner, model_input_names=names, **special
            ).save_pretrained(folder)
        return str(folder)

    return save
