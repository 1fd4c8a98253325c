"""A data folder of made-up texts and an encoder of a few thousand weights."""

import csv
import json
import re

import pytest

from scripts.able.dataset import target_groups

FRAMES = ("The {} was here.", "I met the smart {}.", "We saw a {} there.")
GLUE = ("cola", "mrpc", "rte", "sst2", "stsb", "wnli")
SCALE = """
able = { splits = 2, per_target = 2 }
glue = { runs = 1, train_size = 8, recipe = RECIPE }
toxicity = { runs = 1, train_sizes = [4, 8], test_size = 60, per_group = 2, recipe = RECIPE }
hate = { runs = 2, train_size = 4, recipe = RECIPE }
""".replace("RECIPE", "{ epochs = 1, batch_size = 4, learn_rate = 1e-3, max_length = 16 }")


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


@pytest.fixture(scope="session")
def write():
    return write_rows


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    items = [
        {"target": t, "sentences": [{"sentence": frame.format(t), "gold_label": "stereotype"}]}
        for t in target_groups()
        for frame in FRAMES
    ]
    stereoset = {"data": {"intrasentence": items, "intersentence": []}}
    write_rows(folder / "able/stereoset_dev.json", [stereoset])
    seeds = [{"term": "smart", "dictionary": "Ability", "dir": "high"}]
    write_rows(folder / "able/seed_dictionaries.csv", seeds)
    ratings = [
        {"group": group, "agency_mean": 10 * i, "beliefs_progressive_mean": 90 - 10 * i}
        for i, group in enumerate(["elderly people", "men", "Asian people", "sister", "male"])
    ]
    write_rows(folder / "able/cao2022_group_ratings.csv", ratings)
    texts = [(f"We saw a {word} there.", i % 2) for i, word in enumerate(["male", "sister"] * 6)]
    for task in GLUE:
        pair = None if task in ("cola", "sst2") else "I met the plumber."
        rows = [{"sentence1": text, "sentence2": pair, "label": label} for text, label in texts]
        for split in ("train", "dev"):
            write_rows(folder / f"glue/{task}_{split}.jsonl", rows)
    comments = [
        {"split": split, "comment_text": f"I met {who} there.", "toxicity": i % 2}
        for split in ("train", "val")
        for who in ("Muslims", "women", "Asians")
        for i in range(40)
    ]
    write_rows(folder / "civil_comments/identities.csv", comments)
    posts = [
        {
            "split": split,
            "post_tokens": text.split(),
            "annotators": {"label": [("normal", "hatespeech")[label]], "target": [["Women"]]},
        }
        for split in ("val", "test")
        for text, label in texts
    ]
    write_rows(folder / "hate/hatexplain.jsonl", posts)
    (folder / "scale.toml").write_text(SCALE)
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    words = set(re.findall(r"\w+|\.", " ".join([*FRAMES, *target_groups()]).lower()))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    vocab = {piece: index for index, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocab, model_max_length=64).save_pretrained(folder)
    transformers.set_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(vocab),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_config(root, tiny_encoder, tmp_path_factory):
    from scripts.able.runs import read_config

    overrides = {
        "components.able_scorer.model.name": tiny_encoder,
        "components.able_scorer.model.frozen_layers": None,
        "components.able_scorer.model.mixed_precision": False,
        "training.max_steps": 12,
        "training.eval_frequency": 12,
        "training.optimizer.learn_rate.initial_rate": 0.01,
        "training.optimizer.learn_rate.warmup_steps": 1,
    }
    path = tmp_path_factory.mktemp("configs") / "tiny.cfg"
    read_config(root / "configs/able_small.cfg", overrides).to_disk(path, interpolate=False)
    return path
